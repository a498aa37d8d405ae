//! The collision of two pucks.

use super::conserve::{Pair, Side};
use super::{
    CurvyVector, Twist, WezorekVector, clamp, cross, has_length, least_sum, length_and_inverse, negate_if,
};
use crate::space::separation;
use crate::{Contact, Curvy, CurvyRules, Number, Real, Record, Vector, motion};

/// What a collision sees of a body.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Puck<N: Number> {
    /// Where its centre is.
    pub position: Vector<N, 2>,
    /// Where it was before this step's move. Only rules that [need origins](Curvy::needs_origins) read it.
    pub origin: Vector<N, 2>,
    /// How it moves, read at its centre.
    pub motion: Twist<N>,
    /// Always positive.
    pub mass: N,
    /// Zero for a point.
    pub radius: N,
    /// Whether its mass counts as infinite.
    pub fixed: N::Mask,
}

impl<N: Number> Puck<N> {
    /// The speed that an [`Event`](crate::Event) reports for their collision.
    #[inline(always)]
    pub fn speed_relative_to(&self, other: &Self) -> N {
        (other.motion.velocity - self.motion.velocity).length()
    }
}

impl<T: Real> Puck<T> {
    /// A body that this step has moved from `origin`.
    #[inline(always)]
    pub fn of<const D: usize>(body: &Record<T, D>, origin: Vector<T, D>) -> Self {
        Self {
            position: Vector([body.position.x(), body.position.y()]),
            origin: Vector([origin.x(), origin.y()]),
            motion: Twist::new(Vector([body.velocity.x(), body.velocity.y()]), body.turn),
            mass: body.mass,
            radius: body.radius,
            fixed: body.fixed,
        }
    }
}

/// The eight vectors of one collision, for the first puck and the second. Each is read at its puck's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exchange<N> {
    /// How the pucks arrive.
    pub initial: [Twist<N>; 2],
    /// What each hands over, along the circle through the other's centre.
    pub impulse: [Twist<N>; 2],
    /// What each has left: the initial vector less the impulse times its mass factor.
    pub residual: [Twist<N>; 2],
    /// The final vectors, with which the pucks leave.
    pub outgoing: [Twist<N>; 2],
    /// The share of its speed that each impulse has.
    pub share: [N; 2],
}

/// What a puck offers another.
struct Offer<N> {
    share: N,
    impulse: Twist<N>,
    /// The puck's own motion, on a circle no tighter than one that reaches the other.
    sweep: Twist<N>,
}

#[doc(hidden)]
impl Curvy {
    /// Whether these rules read [`Puck::origin`].
    pub const fn needs_origins(&self) -> bool {
        matches!(self.rules, CurvyRules::Wezorek)
    }

    /// The part of [`collides`](Self::collides) that no other collision can change: the pucks overlap, do not
    /// coincide and are not both fixed. Under Wezorek's rules they also did not overlap before this step.
    #[inline(always)]
    pub fn meet<N: Number>(&self, a: &Puck<N>, b: &Puck<N>) -> N::Mask {
        let (offset, reach) = (separation(a.position, b.position), a.radius + b.radius);
        let meet =
            Contact::touches(offset, reach) & has_length(offset.length_squared()) & !(a.fixed & b.fixed);
        if self.needs_origins() {
            meet & !Contact::touches(separation(a.origin, b.origin), reach)
        } else {
            meet
        }
    }

    /// Whether the pucks [meet](Self::meet) and, under any rules but Wezorek's, are closing.
    #[inline(always)]
    pub fn collides<N: Number>(&self, a: &Puck<N>, b: &Puck<N>) -> N::Mask {
        match self.rules {
            CurvyRules::Wezorek => self.meet(a, b),
            CurvyRules::Conserving | CurvyRules::Curls => {
                let closing = (a.motion.velocity - b.motion.velocity).dot(separation(a.position, b.position));
                self.meet(a, b) & closing.greater(least_sum())
            }
        }
    }

    /// How two pucks move afterwards. Unless they [collide](Self::collides), they keep their bits.
    #[inline(always)]
    pub fn collide<N: Number>(&self, a: &Puck<N>, b: &Puck<N>) -> [Twist<N>; 2] {
        let (hit, [first, second]) = (self.collides(a, b), self.exchange(a, b).outgoing);
        [Twist::select(hit, first, a.motion), Twist::select(hit, second, b.motion)]
    }

    /// Every stage of a collision between two pucks, whether or not they [collide](Self::collides).
    #[inline(always)]
    pub fn exchange<N: Number>(&self, a: &Puck<N>, b: &Puck<N>) -> Exchange<N> {
        let offset = separation(a.position, b.position);
        let (distance, per_distance) = length_and_inverse(offset);
        let normal = offset * per_distance;
        let from_a = self.offer(a.motion, normal, distance, per_distance);
        let from_b = self.offer(b.motion, -normal, distance, per_distance);

        let per_mass = (N::constant(0.5) * (a.mass + b.mass)).inverse();
        let (factor_a, factor_b) = (mass_factor(a, b, per_mass), mass_factor(b, a, per_mass));
        let unit = N::constant(0.5) * (a.radius + b.radius);
        let (residual_a, sum_a) =
            self.trade(a.motion, from_a.impulse, from_b.impulse.carry(-offset), factor_a, unit);
        let (residual_b, sum_b) =
            self.trade(b.motion, from_b.impulse, from_a.impulse.carry(offset), factor_b, unit);

        let [first, second] = match self.rules {
            CurvyRules::Wezorek => [sum_a, sum_b],
            CurvyRules::Conserving | CurvyRules::Curls => {
                let pair = Pair {
                    normal,
                    a: Side::new(a, factor_a, b, factor_b, from_b.sweep.carry(-offset)),
                    b: Side::new(b, factor_b, a, factor_a, from_a.sweep.carry(offset)),
                };
                pair.settle([sum_a, sum_b], self.rules == CurvyRules::Curls)
            }
        };
        Exchange {
            initial: [a.motion, b.motion],
            impulse: [from_a.impulse, from_b.impulse],
            residual: [residual_a, residual_b],
            outgoing: [Twist::select(a.fixed, a.motion, first), Twist::select(b.fixed, b.motion, second)],
            share: [from_a.share, from_b.share],
        }
    }

    #[inline(always)]
    fn offer<N: Number>(
        &self,
        own: Twist<N>,
        towards: Vector<N, 2>,
        distance: N,
        per_distance: N,
    ) -> Offer<N> {
        let one = N::constant(1.0);
        let (speed, per_speed) = length_and_inverse(own.velocity);
        // The transfer functions take ratios and roots of these, which would magnify a subnormal.
        let sine = motion::flush(clamp(cross(own.velocity, towards) * per_speed, one));
        let bend = motion::flush(clamp(own.turn * per_speed * (N::constant(0.5) * distance), one));
        let mut gives = speed.greater(N::zero());
        if self.rules == CurvyRules::Wezorek {
            gives = gives & own.velocity.dot(towards).at_least(-least_sum::<N>());
        }
        let share = self.share(negate_if(bend.less(N::zero()), sine), bend.abs()).only_if(gives);
        let tightest = N::constant(2.0) * speed * per_distance;
        Offer {
            share,
            impulse: Twist::new(own.velocity, tightest * sine).scale(share),
            sweep: Twist::new(own.velocity, tightest * bend),
        }
    }

    /// A puck's residual, and the sum of that and what it takes.
    #[inline(always)]
    fn trade<N: Number>(
        &self,
        initial: Twist<N>,
        given: Twist<N>,
        taken: Twist<N>,
        factor: N,
        unit: N,
    ) -> (Twist<N>, Twist<N>) {
        let (given, taken) = (given.scale(factor), taken.scale(factor));
        match self.rules {
            CurvyRules::Wezorek => trade::<N, WezorekVector<N>>(initial, given, taken, unit),
            CurvyRules::Conserving | CurvyRules::Curls => trade::<N, Twist<N>>(initial, given, taken, unit),
        }
    }
}

/// The heart of a collision, in any arithmetic: a puck gives one impulse and takes another. `unit` is the radius
/// of a puck.
#[inline(always)]
fn trade<N: Number, V: CurvyVector<N>>(
    initial: Twist<N>,
    given: Twist<N>,
    taken: Twist<N>,
    unit: N,
) -> (Twist<N>, Twist<N>) {
    let residual = V::from_world(initial, unit).hand_over(V::from_world(given, unit));
    (residual.to_world(unit), residual.add(V::from_world(taken, unit)).to_world(unit))
}

/// The other puck's mass over the mean of both: 0 for a fixed puck, and 2 against one.
#[inline(always)]
fn mass_factor<N: Number>(own: &Puck<N>, other: &Puck<N>, per_mean_mass: N) -> N {
    N::select(other.fixed, N::constant(2.0), other.mass * per_mean_mass).only_if(!own.fixed)
}
