//! Where a cell's expansions are taken, and how large it is.

use crate::pyramid::Bounds;
use crate::space::separation;
use crate::{Number, Real, Vector, motion};

/// The most bodies in a cell whose radius is that of its farthest body. A larger one takes its farthest corner.
pub const MEASURED_UP_TO: usize = 256;

/// The centre and the units of a cell's expansions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell<N, const D: usize> {
    /// The centre of the absolute weight, rounded like a position.
    pub center: Vector<N, D>,
    /// Zero if all its bodies are at one point.
    pub radius: N,
    /// What that rounding lost. Without it, a cell far from the origin would have a dipole.
    pub residue: Vector<N, D>,
    /// The sum of its bodies' [sizes](crate::pyramid::Summing::size_of).
    pub weight: N,
}

impl<T: Real, const D: usize> Cell<T, D> {
    /// A cell of nothing, to fill storage with.
    pub const EMPTY: Self =
        Self { center: Vector::ZERO, radius: T::ZERO, residue: Vector::ZERO, weight: T::ZERO };
}

impl<N: Number, const D: usize> Cell<N, D> {
    /// From its centre to a position.
    #[inline(always)]
    pub fn offset_of(&self, position: Vector<N, D>) -> Vector<N, D> {
        separation(self.center, position) - self.residue
    }

    /// From its centre to another's. The way back is exactly the opposite.
    #[inline(always)]
    pub fn offset_of_cell(&self, other: &Self) -> Vector<N, D> {
        separation(self.center, other.center) + (other.residue - self.residue)
    }

    /// The same cell, with the radius whose square this is.
    #[inline(always)]
    pub fn reaching(self, farthest_squared: N) -> Self {
        let apart = farthest_squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT));
        Self { radius: farthest_squared.root().only_if(apart), ..self }
    }

    /// The square of the distance to the farthest corner of its bounds.
    #[inline(always)]
    pub fn corner_squared(&self, bounds: &Bounds<N, D>) -> N {
        (-self.offset_of(bounds.min)).larger(self.offset_of(bounds.max)).length_squared()
    }
}

/// What decides which of two cells is opened, for one that has halves. A leaf has size zero. Each cell is larger
/// than its halves, so a walk can tell its way back from sizes alone, and needs no stack.
#[inline(always)]
pub fn size<N: Number>(radius: N, [lower, upper]: [N; 2]) -> N {
    radius.larger(lower.larger(upper) * N::constant(1.001)).larger(N::constant(N::Real::SAME_POINT))
}

/// Finds a cell's centre from its bodies, or from its halves.
#[derive(Clone, Copy, Debug)]
pub struct Centering<N, const D: usize> {
    /// The cell's bounds.
    pub bounds: Bounds<N, D>,
    /// Its [`Cell::weight`].
    pub weight: N,
    /// The inverse of that.
    pub per_weight: N,
    /// The running centre, from the least corner.
    pub offset: Vector<N, D>,
}

impl<N: Number, const D: usize> Centering<N, D> {
    /// Starts a cell. `weight` is the sum from zero, in order, of its bodies' sizes or its halves' weights.
    #[inline(always)]
    pub fn new(bounds: Bounds<N, D>, weight: N) -> Self {
        Self { bounds, weight, per_weight: weight.inverse(), offset: Vector::zero() }
    }

    /// Adds a body of this size.
    #[inline(always)]
    pub fn add_body(&mut self, position: Vector<N, D>, size: N) {
        self.offset += (position - self.bounds.min) * (size * self.per_weight);
    }

    /// The cell, as yet with no radius. One with no weight is centred on its bounds.
    #[inline(always)]
    pub fn finish(&self) -> Cell<N, D> {
        let Bounds { min, max } = self.bounds;
        let middle = (max - min) * N::constant(0.5);
        let offset =
            motion::flush_vector(Vector::select(self.per_weight.equals(N::zero()), middle, self.offset));
        let center = min + offset;
        Cell { center, radius: N::zero(), residue: offset - (center - min), weight: self.weight }
    }

    /// The cell of two halves, as yet with no radius.
    #[inline(always)]
    pub fn of_halves(bounds: Bounds<N, D>, halves: &[Cell<N, D>; 2]) -> Cell<N, D> {
        let mut sum = Self::new(bounds, halves[0].weight + halves[1].weight);
        for half in halves {
            sum.offset += (half.center - bounds.min + half.residue) * (half.weight * sum.per_weight);
        }
        sum.finish()
    }
}
