//! The geometry of the space that bodies move in.

use crate::{Number, Vector};

/// The vector from one body to another. Every law of a pair starts from it.
#[inline(always)]
pub fn separation<N: Number, const D: usize>(from: Vector<N, D>, to: Vector<N, D>) -> Vector<N, D> {
    to - from
}
