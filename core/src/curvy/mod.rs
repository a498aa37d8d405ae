//! Curvy physics: pucks that coast along circles, after Joe Wezorek's *On Curvy Physics*.
//!
//! [`CurvyVector`] is the arithmetic, and is useful by itself. The rest are the laws of a step. The order
//! in which pairs are resolved is part of the result, so every backend follows this definition.
//!
//! # A step
//!
//! 1. Forces [kick](crate::motion::kick) each tangent velocity. Turn rates stay.
//! 2. Each puck, fixed or not, [advances](advance) along its arc.
//! 3. The step fails at the lowest id that has [blown up](blown_up).
//! 4. The pairs (i, j) with i < j that [meet](crate::Curvy::meet) are taken in ascending i, then ascending
//!    j, where i and j are ids. Each [collides](crate::Curvy::collide) with puck i first, and sees the
//!    velocities and turn rates that the earlier pairs left.
//! 5. Each puck [bounces](bounce) off the arena.
//! 6. Positions, velocities and turn rates are [flushed](crate::motion::flush).
//!
//! Only 2 moves a puck, so the pairs of 4 can be listed before any is resolved. A pair that does not collide
//! keeps its bits, so the list may hold any others too. Pairs with no puck in common may be resolved at once:
//! firing, in rounds, each pair that is the first unresolved one for both its pucks gives the serial result.

mod arc;
mod arithmetic;
mod collision;
mod conserve;
mod scalar;
mod series;
mod transfer;
mod wezorek;

pub use arc::{advance, advance_gently, blown_up, bounce, turns_gently};
pub use arithmetic::{Circle, CurvyVector, Twist};
pub use collision::{Exchange, Puck};
pub(crate) use scalar::move_and_collide;
pub use wezorek::WezorekVector;

use crate::{Number, Real, Vector};

/// The least sum of products that counts. A subnormal term, which a device may drop, cannot change it.
#[inline(always)]
fn least_sum<N: Number>() -> N {
    N::constant(N::Real::TINY * (1 << 24) as f64)
}

/// The length of a vector and its inverse. Both are zero under [`Real::SAME_POINT`], so a puck that slow is
/// at rest and two that close coincide.
#[inline(always)]
fn length_and_inverse<N: Number>(vector: Vector<N, 2>) -> (N, N) {
    let squared = vector.length_squared();
    let inverse = squared.inverse_sqrt().only_if(has_length(squared));
    (squared * inverse, inverse)
}

#[inline(always)]
fn has_length<N: Number>(squared: N) -> N::Mask {
    squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT))
}

#[inline(always)]
fn cross<N: Number>(first: Vector<N, 2>, second: Vector<N, 2>) -> N {
    first.x() * second.y() - first.y() * second.x()
}

/// The value, brought within `limit` of zero.
#[inline(always)]
fn clamp<N: Number>(value: N, limit: N) -> N {
    value.smaller(limit).larger(-limit)
}

#[inline(always)]
fn negate_if<N: Number>(mask: N::Mask, value: N) -> N {
    N::select(mask, -value, value)
}
