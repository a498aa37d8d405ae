//! Curvy physics: pucks that coast along circles, after Joe Wezorek's *On Curvy Physics*.
//!
//! [`CurvyVector`] is the arithmetic, and needs no simulation. [`Twist`] and [`WezorekVector`] are its two
//! ways to add. An [`Exchange`] shows what happens in one collision.

mod arc;
mod arithmetic;
mod collision;
mod conserve;
pub(crate) mod series;
mod step;
mod transfer;
mod wezorek;

#[doc(hidden)]
pub use arc::{advance, advance_gently, blown_up, bounce, turns_gently};
pub use arithmetic::{Circle, CurvyVector, Twist};
pub use collision::Exchange;
#[doc(hidden)]
pub use collision::Puck;
#[doc(hidden)]
pub use step::collide;
pub use wezorek::WezorekVector;

use crate::vector::least_sum;
use crate::{Number, Real, Vector};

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
