//! The geometry of the spatial hash: integer cells anywhere in space, hashed into a power-of-two table.
//!
//! Teschner and others, *Optimized spatial hashing for collision detection of deformable objects* (2003).
//!
//! Bodies are sorted into levels by radius, each with cells to fit, so one large body does not coarsen the
//! grid for the rest. None of this shows in a result: a backend may use any broadphase that misses no pair.

use crate::{Precision, Real, Vector};

/// How many levels there are. Radii fall by a factor of four from each to the next.
pub const LEVELS: usize = 8;

/// The level of a radius, given the largest in the world. Level 0 is the coarsest.
#[inline(always)]
pub fn level<T: Real>(radius: T, largest: T) -> usize {
    let mut limit = largest;
    let mut level = 0;
    for _ in 1..LEVELS {
        limit = limit * T::constant(0.25);
        level += usize::from(radius < limit);
    }
    level
}

/// The cells of one level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lattice<T> {
    /// The largest radius on this level.
    pub radius: T,
    /// The inverse of a cell's side.
    pub per_cell: T,
}

impl<T: Real> Lattice<T> {
    /// Widens a search to cover the rounding of [`Contact::touches`](crate::Contact::touches).
    const MARGIN: f64 = 1.0 + 1.0 / 1024.0;
    /// Farther cells merge into the outermost. Out there, the numbers of this precision lie many cells apart.
    const OUTERMOST: f64 = match T::PRECISION {
        Precision::F32 => (1 << 29) as f64,
        Precision::F64 => (1u64 << 61) as f64,
    };

    /// Cells a little wider than a body of `radius`. Points get cells on the scale of the finest level.
    pub fn new(radius: T, largest: T) -> Self {
        let finest = largest * T::constant(1.0 / (1 << (2 * LEVELS)) as f64);
        Self {
            radius,
            per_cell: (radius.larger(finest) * T::constant(2.0 * Self::MARGIN * Self::MARGIN)).inverse(),
        }
    }

    /// The cell along one axis, modulo 2³². It never falls as the coordinate rises, so rounding cannot hide a pair.
    #[inline(always)]
    pub fn coordinate(&self, value: T) -> i32 {
        let scaled = (value * self.per_cell)
            .smaller(T::constant(Self::OUTERMOST))
            .larger(T::constant(-Self::OUTERMOST));
        let truncated = match T::PRECISION {
            Precision::F32 => scaled.to_i32(),
            Precision::F64 => scaled.to_f64() as i64 as i32,
        };
        truncated.wrapping_sub(i32::from(scaled < T::ZERO))
    }

    /// The cell that holds a position.
    #[inline(always)]
    pub fn cell<const D: usize>(&self, position: Vector<T, D>) -> [i32; D] {
        position.0.map(|value| self.coordinate(value))
    }

    /// How far from a body of `radius` the centre of a partner on this level can be.
    #[inline(always)]
    pub fn reach(&self, radius: T) -> T {
        (radius + self.radius) * T::constant(Self::MARGIN)
    }

    /// The first cell that can hold a partner of a body at `position`, and how many do along each axis.
    #[inline(always)]
    pub fn span<const D: usize>(&self, position: Vector<T, D>, radius: T) -> ([i32; D], [u32; D]) {
        let reach = Vector([self.reach(radius); D]);
        let (first, last) = (self.cell(position - reach), self.cell(position + reach));
        let mut sides = [0; D];
        for axis in 0..D {
            sides[axis] = last[axis].wrapping_sub(first[axis]) as u32 + 1;
        }
        (first, sides)
    }
}

/// The bucket of a cell in a table of `2^bits`, with `bits` from 1 to 31.
///
/// Rows are scattered by Fibonacci hashing, but neighbours along x get neighbouring buckets, so a search
/// reads one run of the table for each row.
#[inline(always)]
pub fn bucket<const D: usize>(cell: [i32; D], level: usize, bits: u32) -> u32 {
    let mut row = (level as u32).wrapping_mul(0x6A09_E667);
    for axis in 1..D {
        row = row.wrapping_add((cell[axis] as u32).wrapping_mul([0, 0x9E37_79B9, 0xC13F_A9A9][axis]));
    }
    (row >> (32 - bits)).wrapping_add(cell[0] as u32) & ((1 << bits) - 1)
}
