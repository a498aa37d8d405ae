//! Morton keys, and where a sorted run of them divides.

use super::Bounds;
use crate::vector::each_axis;
use crate::{Number, Real, Vector};

/// The bits of a key: 15 an axis in two dimensions, 10 in three.
pub const KEY_BITS: u32 = 30;

/// Maps a cell's bounding cube onto the whole numbers that make up a key.
#[derive(Clone, Copy, Debug)]
pub struct Keying<N, const D: usize> {
    /// The cube's least corner.
    pub origin: Vector<N, D>,
    /// Divisions per unit of length.
    pub scale: N,
}

impl<N: Number, const D: usize> Keying<N, D> {
    const DIVISIONS: f64 = (1u32 << (KEY_BITS / D as u32)) as f64;

    /// The keying of a cell with these bounds.
    #[inline(always)]
    pub fn new(bounds: &Bounds<N, D>) -> Self {
        Self { origin: bounds.min, scale: bounds.longest_side().inverse() * N::constant(Self::DIVISIONS) }
    }

    /// Where in the cube a position is. The whole part of each component goes into the key.
    #[inline(always)]
    pub fn place(&self, position: Vector<N, D>) -> Vector<N, D> {
        let scaled = (position - self.origin) * self.scale;
        each_axis!(axis => scaled[axis].smaller(N::constant(Self::DIVISIONS - 1.0)))
    }
}

impl<T: Real, const D: usize> Keying<T, D> {
    /// The key of a position.
    #[inline(always)]
    pub fn key(&self, position: Vector<T, D>) -> u32 {
        interleave(self.place(position).0.map(T::to_i32))
    }
}

/// The key of a [place](Keying::place)'s whole parts: their bits interleaved, with x lowest.
#[inline(always)]
pub fn interleave<const D: usize>(place: [i32; D]) -> u32 {
    let mut key = 0;
    for axis in 0..D {
        key |= spread::<D>(place[axis] as u32) << axis;
    }
    key
}

/// Moves bit i to bit D·i.
#[inline(always)]
fn spread<const D: usize>(mut bits: u32) -> u32 {
    let stages = if D == 2 {
        [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)]
    } else {
        [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)]
    };
    for (shift, mask) in stages {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

/// How many of a cell's sorted bodies go to its lower half.
#[inline]
pub fn split<B>(sorted: &[B], key: impl Fn(&B) -> u32) -> usize {
    let differing = key(&sorted[0]) ^ key(&sorted[sorted.len() - 1]);
    match differing.checked_ilog2() {
        Some(bit) => sorted.partition_point(|body| key(body) >> bit & 1 == 0),
        None => sorted.len() / 2,
    }
}
