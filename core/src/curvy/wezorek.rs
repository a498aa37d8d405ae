//! The addition of Joe Wezorek's published program.

use super::{CurvyVector, Twist, has_length, length_and_inverse, negate_if};
use crate::{Number, Real, Vector};

/// A curvy vector that adds as in Joe Wezorek's program, with lengths in puck radii.
///
/// Speeds add. Headings are weighted by speed squared, and curvatures by speed; the curvature is then wrapped
/// into [−1, 1). This is commutative, but neither associative nor invertible. Where the headings cancel
/// exactly, the result takes the first one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WezorekVector<N>(pub Twist<N>);

impl<N: Number> WezorekVector<N> {
    /// The sum for a `sign` of 1, and the difference for −1.
    #[inline(always)]
    fn combine(self, other: Self, sign: N) -> Self {
        let (first, per_first) = length_and_inverse(self.velocity());
        let (second, _) = length_and_inverse(other.velocity());
        let per_sum = (first + second).inverse();
        let blend = self.velocity() * (first * per_sum) + other.velocity() * (sign * second * per_sum);
        let blend = blend * per_sum;
        let (length, per_length) = length_and_inverse(blend);
        let heading =
            Vector::select(length.greater(N::zero()), blend * per_length, self.velocity() * per_first);

        let total = first + sign * second;
        let total = total.only_if(has_length(total * total));
        let turn = self.turn().only_if(first.greater(N::zero()))
            + sign * other.turn().only_if(second.greater(N::zero()));
        let curvature = turn * total.inverse();
        let wraps = (N::constant(0.5) * (curvature + N::constant(1.0))).floor();
        Self::new(heading * total.abs(), (curvature - N::constant(2.0) * wraps) * total.abs())
    }
}

impl<N: Number> CurvyVector<N> for WezorekVector<N> {
    #[inline(always)]
    fn new(velocity: Vector<N, 2>, turn: N) -> Self {
        Self(Twist { velocity, turn })
    }
    #[inline(always)]
    fn velocity(self) -> Vector<N, 2> {
        self.0.velocity
    }
    #[inline(always)]
    fn turn(self) -> N {
        self.0.turn
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.combine(other, N::constant(1.0))
    }
    #[inline(always)]
    fn subtract(self, other: Self) -> Self {
        self.combine(other, N::constant(-1.0))
    }

    #[inline(always)]
    fn from_world(motion: Twist<N>, radius: N) -> Self {
        Self::new(motion.velocity, motion.turn * radius)
    }

    #[inline(always)]
    fn to_world(self, radius: N) -> Twist<N> {
        Twist::new(self.velocity(), self.turn() * radius.larger(N::constant(N::Real::FLUSH)).inverse())
    }

    #[inline(always)]
    fn hand_over(self, impulse: Self) -> Self {
        // Only our mass factors make a puck give more than it has. His subtraction would then turn the puck
        // round and bend it off its circle, so take the lesser from the greater and run that backwards.
        let rebounds = impulse.velocity().length_squared().greater(self.velocity().length_squared());
        let greater = Self(Twist::select(rebounds, impulse.0, self.0));
        let lesser = Self(Twist::select(rebounds, self.0, impulse.0));
        greater.subtract(lesser).scale(negate_if(rebounds, N::constant(1.0)))
    }
}
