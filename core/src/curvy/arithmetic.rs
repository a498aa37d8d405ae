//! Curvy vectors, and the default way to add them.

use super::{arc, cross, length_and_inverse, negate_if};
use crate::{Number, Vector};

/// A circle fixed in the plane with a speed and a sense of rotation, read at one of its points.
///
/// There it is a tangent velocity and a turn rate, so a straight line is the ordinary case of a turn rate of
/// zero. The caller keeps track of the point. Implementations differ in how they add.
///
/// ```
/// use motes_core::Vector;
/// use motes_core::curvy::{Circle, CurvyVector, Twist};
///
/// let here = Vector([0.0, 0.0]);
/// let left = Twist::from_circle(Circle::new(Vector([0.0, 5.0]), 5.0, 1.0, 3.0), here);
/// let sum = left.add(Twist::new(Vector([0.0, 4.0]), -0.4));
/// let circle: Circle<f64> = sum.to_circle(here);
/// assert!((circle.center - Vector([-20.0, 15.0])).length() < 1e-12);
/// ```
pub trait CurvyVector<N: Number>: Copy {
    /// From a tangent velocity and a turn rate, in radians per unit of time, anticlockwise.
    fn new(velocity: Vector<N, 2>, turn: N) -> Self;
    /// The tangent velocity.
    fn velocity(self) -> Vector<N, 2>;
    /// The turn rate.
    fn turn(self) -> N;
    /// The sum of two vectors read at the same point.
    fn add(self, other: Self) -> Self;
    /// The difference of two vectors read at the same point.
    fn subtract(self, other: Self) -> Self;

    /// Motion along a straight line.
    #[inline(always)]
    fn line(velocity: Vector<N, 2>) -> Self {
        Self::new(velocity, N::zero())
    }

    /// Motion along a circle, read at its point `at`.
    #[inline(always)]
    fn from_circle(circle: Circle<N>, at: Vector<N, 2>) -> Self {
        let turn = circle.orientation * circle.magnitude * circle.radius.inverse();
        let straight = circle.orientation.equals(N::zero());
        let tangent = (at - circle.center).perp() * turn;
        Self::new(Vector::select(straight, circle.heading * circle.magnitude, tangent), turn)
    }

    /// The circle of this vector, if it is read at `at`.
    #[inline(always)]
    fn to_circle(self, at: Vector<N, 2>) -> Circle<N> {
        let (heading, magnitude) = self.velocity().direction_and_length();
        let per_turn = self.turn().inverse();
        let sense = negate_if(per_turn.less(N::zero()), N::constant(1.0));
        Circle {
            center: at + self.velocity().perp() * per_turn,
            radius: magnitude * per_turn.abs(),
            orientation: sense.only_if(!per_turn.equals(N::zero())),
            magnitude,
            heading,
        }
    }

    /// The speed along the circle.
    #[inline(always)]
    fn magnitude(self) -> N {
        self.velocity().length()
    }

    /// The inverse of the radius, negative if clockwise. Zero on a line or at rest.
    #[inline(always)]
    fn curvature(self) -> N {
        self.turn() * length_and_inverse(self.velocity()).1
    }

    /// The same circle at `factor` times the speed. A negative factor runs it backwards.
    #[inline(always)]
    fn scale(self, factor: N) -> Self {
        Self::new(self.velocity() * factor, self.turn() * factor)
    }

    /// The same rotation of the plane, read `offset` away. At another point of the circle, that is the same
    /// circle and speed.
    #[inline(always)]
    fn carry(self, offset: Vector<N, 2>) -> Self {
        Self::new(self.velocity() + offset.perp() * self.turn(), self.turn())
    }

    /// Where a puck at `at` is after coasting for `time`, and this vector read there.
    #[inline(always)]
    fn advance(self, at: Vector<N, 2>, time: f64) -> (Vector<N, 2>, Self) {
        let (position, velocity) = arc::advance(at, self.velocity(), self.turn(), time);
        (position, Self::new(velocity, self.turn()))
    }

    /// The same tangent velocity, on the circle that also passes through the point `offset` away. With no
    /// offset that is a line.
    #[inline(always)]
    fn impulse_circle(self, offset: Vector<N, 2>) -> Self {
        let (_, per_distance) = length_and_inverse(offset);
        let sideways = cross(self.velocity(), offset * per_distance);
        Self::new(self.velocity(), N::constant(2.0) * sideways * per_distance)
    }

    /// A puck's motion in this arithmetic, which may measure lengths in units of the puck's radius.
    #[doc(hidden)]
    #[inline(always)]
    fn from_world(motion: Twist<N>, _radius: N) -> Self {
        Self::new(motion.velocity, motion.turn)
    }

    /// The way back.
    #[doc(hidden)]
    #[inline(always)]
    fn to_world(self, _radius: N) -> Twist<N> {
        Twist { velocity: self.velocity(), turn: self.turn() }
    }

    /// What a puck has left once it has given an impulse.
    #[doc(hidden)]
    #[inline(always)]
    fn hand_over(self, impulse: Self) -> Self {
        self.subtract(impulse)
    }
}

/// A curvy vector as a place in the plane. A straight line has orientation 0, and no centre or radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle<N> {
    /// Its middle.
    pub center: Vector<N, 2>,
    /// Never negative.
    pub radius: N,
    /// 1 for anticlockwise, −1 for clockwise, 0 for a line.
    pub orientation: N,
    /// The speed along it.
    pub magnitude: N,
    /// A line's direction, as a unit vector.
    pub heading: Vector<N, 2>,
}

impl<N: Number> Circle<N> {
    /// A circle with an orientation of 1 (anticlockwise) or −1.
    #[inline(always)]
    pub fn new(center: Vector<N, 2>, radius: N, orientation: N, magnitude: N) -> Self {
        Self { center, radius, orientation, magnitude, heading: Vector::zero() }
    }

    /// A straight line along a unit vector.
    #[inline(always)]
    pub fn line(heading: Vector<N, 2>, magnitude: N) -> Self {
        Self { heading, ..Self::new(Vector::zero(), N::zero(), N::zero(), magnitude) }
    }
}

/// The default curvy vector: a rigid motion of the plane. Velocities add and turn rates add, so these form a
/// vector space in which lines are ordinary vectors. Its methods are those of [`CurvyVector`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twist<N> {
    /// The tangent velocity.
    pub velocity: Vector<N, 2>,
    /// The turn rate, anticlockwise.
    pub turn: N,
}

impl<N: Number> Twist<N> {
    #[inline(always)]
    pub(super) fn select(mask: N::Mask, then: Self, otherwise: Self) -> Self {
        Self::new(
            Vector::select(mask, then.velocity, otherwise.velocity),
            N::select(mask, then.turn, otherwise.turn),
        )
    }
}

impl<N: Number> CurvyVector<N> for Twist<N> {
    #[inline(always)]
    fn new(velocity: Vector<N, 2>, turn: N) -> Self {
        Self { velocity, turn }
    }
    #[inline(always)]
    fn velocity(self) -> Vector<N, 2> {
        self.velocity
    }
    #[inline(always)]
    fn turn(self) -> N {
        self.turn
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.velocity + other.velocity, self.turn + other.turn)
    }
    #[inline(always)]
    fn subtract(self, other: Self) -> Self {
        Self::new(self.velocity - other.velocity, self.turn - other.turn)
    }
}
