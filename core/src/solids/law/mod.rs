//! All the arithmetic of solids, without branches. The code round it only copies and compares numbers.

mod blow;
mod meeting;
mod room;

pub use blow::{Blow, Pool, Range, about_as_fast, rebound};
pub use meeting::{Block, Meeting, Stride, keep_apart, overlap};
pub use room::{Edges, Room};

use crate::vector::each_axis;
use crate::{Arena, Collisions, Number, Precision, Real, Rules, Shape, Vector, motion};

/// Stands for no limit and no time. It is finite, as a shader may assume that everything is.
#[inline(always)]
pub fn endless<N: Number>() -> N {
    N::constant(N::Real::LIMIT * N::Real::LIMIT)
}

/// A distance that rounding may hide among coordinates of this size: four to eight units in the last place.
#[inline(always)]
pub(super) fn slack<N: Number>(size: N) -> N {
    size * N::constant(match N::Real::PRECISION {
        Precision::F32 => 4.0 * f32::EPSILON as f64,
        Precision::F64 => 4.0 * f64::EPSILON,
    })
}

/// The time that a distance takes at a speed of either sign.
#[inline(always)]
fn time_for<N: Number>(distance: N, speed: N) -> N {
    (distance * speed.abs().larger(N::constant(N::Real::FLUSH)).inverse()).smaller(endless())
}

/// What solids need of the rules.
#[derive(Clone, Copy, Debug)]
pub struct Setting<N, const D: usize> {
    /// The length of a step.
    pub dt: N,
    /// The share of its speed that a hard blow gives back.
    pub restitution: N,
    /// A blow is hard if it is faster than what forces add in this many steps.
    pub soft_steps: N,
    /// The inside of a box arena, or all space.
    pub arena: Room<N, D>,
}

impl<N: Number, const D: usize> Setting<N, D> {
    /// Solids take no notice of a ball arena.
    #[inline(always)]
    pub fn new(rules: &Rules<'_>) -> Self {
        let restitution = match rules.collisions {
            Some(Collisions::Solid(solids)) => solids.restitution,
            _ => 0.0,
        };
        // Below 1 / (1 - e) steps, the integrator's error can give back all that a bounce loses.
        let soft_steps = if restitution < 1.0 { (1.0 / (1.0 - restitution)).clamp(2.0, 32.0) } else { 2.0 };
        let arena = match rules.arena {
            Some(Arena { shape: Shape::Box { min, max }, .. }) => {
                Room { min: Vector::parameter(min), max: Vector::parameter(max) }
            }
            _ => Room { min: Vector([-endless::<N>(); D]), max: Vector([endless(); D]) },
        };
        Self {
            dt: N::parameter(rules.dt),
            restitution: N::parameter(restitution),
            soft_steps: N::parameter(soft_steps),
            arena,
        }
    }
}

/// How a solid starts its sweep.
#[derive(Clone, Copy, Debug)]
pub struct Launch<N, const D: usize> {
    /// Zero if the solid has blown up. Its own velocity then stays, for the check after the move to find.
    pub velocity: Vector<N, D>,
    /// What forces added to the velocity in this step.
    pub kick: Vector<N, D>,
}

impl<N: Number, const D: usize> Launch<N, D> {
    /// From the velocities before and after the kick.
    #[inline(always)]
    pub fn new(position: Vector<N, D>, before: Vector<N, D>, after: Vector<N, D>) -> Self {
        let sound = !motion::blown_up(position, after);
        let velocity = motion::flush_vector(after).only_if(sound);
        Self { velocity, kick: (velocity - before).only_if(sound) }
    }
}

/// Where a solid will be after `time`, if no pair holds it back. A free one gets no farther out of the arena.
#[inline(always)]
pub fn aim<N: Number, const D: usize>(
    block: &Block<N, D>,
    fixed: N::Mask,
    time: N,
    arena: &Room<N, D>,
) -> Vector<N, D> {
    let Block { position, velocity, half } = *block;
    let straight = position + velocity * time;
    let (least, most) = ((arena.min + half).smaller(position), (arena.max - half).larger(position));
    each_axis!(axis => motion::flush(
        N::select(fixed, straight[axis], straight[axis].larger(least[axis]).smaller(most[axis]))
    ))
}

/// What is left of a step after a move.
#[inline(always)]
pub fn time_left<N: Number>(left: N, spent: N) -> N {
    left - spent
}
