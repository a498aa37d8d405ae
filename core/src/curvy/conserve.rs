//! What our rules add to the swap of impulses: pucks part, and keep their energy and their turning.

use super::{CurvyVector, Puck, Twist, clamp, least_sum, negate_if};
use crate::{Number, Real, Vector};

/// A sum of squares that has fallen by this factor has too little direction left to scale back up.
const COLLAPSE: f64 = 1.0 / 1024.0;

/// One puck of a collision.
pub(super) struct Side<N> {
    initial: Twist<N>,
    radius: N,
    /// Its mass factor.
    factor: N,
    /// Its weight in the sums that are kept.
    weight: N,
    /// What its motion is measured against in those sums.
    frame: Twist<N>,
}

impl<N: Number> Side<N> {
    /// Two free pucks keep sums weighted by mass. A fixed puck would swamp those, so against one the free puck
    /// alone keeps its motion relative to `sweep`, the fixed puck's motion carried to its own centre.
    #[inline(always)]
    pub(super) fn new(own: &Puck<N>, factor: N, other: &Puck<N>, other_factor: N, sweep: Twist<N>) -> Self {
        Self {
            initial: own.motion,
            radius: own.radius,
            factor,
            weight: N::select(own.fixed | other.fixed, factor, other_factor),
            frame: Twist::select(other.fixed, sweep, Twist::line(Vector::zero())),
        }
    }

    #[inline(always)]
    fn energy(&self, velocity: Vector<N, 2>) -> N {
        self.weight * (velocity - self.frame.velocity).length_squared()
    }

    #[inline(always)]
    fn turning(&self, turn: N) -> N {
        let relative = turn - self.frame.turn;
        self.weight * relative * relative
    }

    #[inline(always)]
    fn scale(&self, motion: Twist<N>, factor: N) -> Twist<N> {
        self.frame.add(motion.subtract(self.frame).scale(factor))
    }

    /// This motion, on a circle no smaller than the puck.
    #[inline(always)]
    fn loosen(&self, motion: Twist<N>) -> Twist<N> {
        let speed = motion.magnitude().only_if(motion.velocity.length_squared().at_least(least_sum()));
        let limit = negate_if(motion.turn.less(N::zero()), speed * self.radius.inverse());
        let tight = (motion.turn.abs() * self.radius).greater(speed);
        Twist::new(motion.velocity, N::select(tight, limit, motion.turn))
    }
}

/// Both pucks of a collision.
pub(super) struct Pair<N> {
    /// The unit vector from `a` to `b`.
    pub(super) normal: Vector<N, 2>,
    pub(super) a: Side<N>,
    pub(super) b: Side<N>,
}

impl<N: Number> Pair<N> {
    /// The final vectors, from those that the swap of impulses left.
    #[inline(always)]
    pub(super) fn settle(&self, swapped: [Twist<N>; 2], curls: bool) -> [Twist<N>; 2] {
        let [a, b] = self.keep_energy(self.separate(swapped));
        if curls { [self.a.loosen(a), self.b.loosen(b)] } else { self.keep_turning([a, b]) }
    }

    /// A classical elastic collision, if the pucks are closing.
    #[inline(always)]
    fn separate(&self, [a, b]: [Twist<N>; 2]) -> [Twist<N>; 2] {
        let closing = (a.velocity - b.velocity).dot(self.normal).larger(N::zero());
        [
            Twist::new(a.velocity - self.normal * (self.a.factor * closing), a.turn),
            Twist::new(b.velocity + self.normal * (self.b.factor * closing), b.turn),
        ]
    }

    #[inline(always)]
    fn keep_energy(&self, [a, b]: [Twist<N>; 2]) -> [Twist<N>; 2] {
        let before = self.a.energy(self.a.initial.velocity) + self.b.energy(self.b.initial.velocity);
        let (scalable, factor) = restoring(before, self.a.energy(a.velocity) + self.b.energy(b.velocity));
        let [plain_a, plain_b] = self.separate([self.a.initial, self.b.initial]);
        [
            Twist::select(scalable, self.a.scale(a, factor), plain_a),
            Twist::select(scalable, self.b.scale(b, factor), plain_b),
        ]
    }

    #[inline(always)]
    fn keep_turning(&self, [a, b]: [Twist<N>; 2]) -> [Twist<N>; 2] {
        // Pucks that nearly coincide swap turn rates whose squares could overflow.
        let limit = N::constant(1.0 / N::Real::FLUSH);
        let (turn_a, turn_b) = (clamp(a.turn, limit), clamp(b.turn, limit));
        let before = self.a.turning(self.a.initial.turn) + self.b.turning(self.b.initial.turn);
        let (scalable, factor) = restoring(before, self.a.turning(turn_a) + self.b.turning(turn_b));
        let turn_a = self.a.frame.turn + (turn_a - self.a.frame.turn) * factor;
        let turn_b = self.b.frame.turn + (turn_b - self.b.frame.turn) * factor;
        [
            Twist::new(a.velocity, N::select(scalable, turn_a, self.a.initial.turn)),
            Twist::new(b.velocity, N::select(scalable, turn_b, self.b.initial.turn)),
        ]
    }
}

/// Whether scaling can bring a sum of squares back to what it was, and by what factor.
#[inline(always)]
fn restoring<N: Number>(before: N, after: N) -> (N::Mask, N) {
    let scalable =
        before.smaller(after).at_least(least_sum()) & after.greater(before * N::constant(COLLAPSE));
    (scalable, before.root() * after.inverse_sqrt().only_if(scalable))
}
