//! What solids that touch do to each other's velocities, along one axis.

use super::{Edges, endless};
use crate::{Number, motion};

/// One solid pressing on another, or on the arena, whose velocity and kick are zero.
#[derive(Clone, Copy, Debug)]
pub struct Blow<N: Number> {
    /// How fast they close. There is a blow only if it is positive.
    pub speed: N,
    /// Whether it is more than forces explain. A soft blow never bounces, which lets things come to rest.
    pub hard: N::Mask,
}

impl<N: Number> Blow<N> {
    /// Each pair of values is that of the one behind, then that of the one ahead.
    #[inline(always)]
    pub fn new(velocities: (N, N), kicks: (N, N), soft_steps: N) -> Self {
        let speed = Self::closing(velocities.0, velocities.1);
        Self { speed, hard: speed.greater((kicks.0 - kicks.1).abs() * soft_steps) }
    }

    /// How fast two velocities close.
    #[inline(always)]
    pub fn closing(behind: N, ahead: N) -> N {
        behind - ahead
    }
}

/// Whether a link joins its pools in this pass. Slower ones wait, as the faster may open them.
#[inline(always)]
pub fn about_as_fast<N: Number>(closing: N, fastest: N) -> N::Mask {
    closing.at_least(fastest * N::constant(0.9375))
}

/// The velocities that walls and pushers leave to a solid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Range<N> {
    /// The lower limit.
    pub least: N,
    /// The upper limit.
    pub most: N,
}

impl<N: Number> Range<N> {
    /// A solid's own range. A fixed one may be slowed from its `drive` to a halt, but is never pushed back.
    #[inline(always)]
    pub fn new(edges: &Edges<N>, fixed: N::Mask, drive: N) -> Self {
        Self {
            least: N::select(fixed, drive.smaller(N::zero()), (-endless::<N>()).only_if(!edges.at_min)),
            most: N::select(fixed, drive.larger(N::zero()), endless::<N>().only_if(!edges.at_max)),
        }
    }

    /// The nearest velocity in this range.
    #[inline(always)]
    pub fn limit(&self, velocity: N) -> N {
        motion::flush(velocity.larger(self.least).smaller(self.most))
    }
}

/// Solids that move as one along an axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool<N> {
    /// Their total mass.
    pub mass: N,
    /// The velocity of their centre of mass.
    pub mean: N,
    /// What their ranges have in common.
    pub range: Range<N>,
}

impl<N: Number> Pool<N> {
    /// This pool together with one ahead of it.
    #[inline(always)]
    pub fn join(&self, ahead: &Self) -> Self {
        let mass = self.mass + ahead.mass;
        // Starting from the heavier keeps the rounding small beside the momentum that changes hands.
        let heavier = self.mass.at_least(ahead.mass);
        let (base, other) =
            (N::select(heavier, self.mean, ahead.mean), N::select(heavier, ahead.mean, self.mean));
        let share = self.mass.smaller(ahead.mass) * mass.inverse();
        let (least, most) =
            (self.range.least.larger(ahead.range.least), self.range.most.smaller(ahead.range.most));
        Self { mass, mean: motion::flush(base + (other - base) * share), range: Range { least, most } }
    }

    /// The velocity of a member that has this range of its own.
    #[inline(always)]
    pub fn velocity(&self, own: &Range<N>) -> N {
        own.limit(self.range.limit(self.mean))
    }
}

/// The velocity of a free solid that had `before`, and would have `settled` without a bounce.
#[inline(always)]
pub fn rebound<N: Number>(before: N, settled: N, restitution: N) -> N {
    motion::flush(settled + (settled - before) * restitution)
}
