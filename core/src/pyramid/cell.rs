//! A cell's bounds and moments, and its pull on a distant body.

use glam::DVec3;

use crate::space::separation;
use crate::vector::each_axis;
use crate::{Expansion, Number, Real, SofteningLaw, Vector};

/// The least box that holds some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<N, const D: usize> {
    /// The least coordinates.
    pub min: Vector<N, D>,
    /// The greatest.
    pub max: Vector<N, D>,
}

impl<N: Number, const D: usize> Bounds<N, D> {
    /// The bounds of one point.
    #[inline(always)]
    pub fn point(position: Vector<N, D>) -> Self {
        Self { min: position, max: position }
    }

    /// The bounds of both. Nothing is rounded, so the order of joining does not matter.
    #[inline(always)]
    pub fn join(&self, other: &Self) -> Self {
        Self { min: self.min.smaller(other.min), max: self.max.larger(other.max) }
    }

    /// The longest side.
    #[inline(always)]
    pub(super) fn longest_side(&self) -> N {
        let sides = self.max - self.min;
        let mut longest = sides[0];
        for axis in 1..D {
            longest = longest.larger(sides[axis]);
        }
        longest
    }

    /// Whether all inside is at [the same point](Real::SAME_POINT).
    #[inline(always)]
    pub fn is_point(&self) -> N::Mask {
        self.longest_side().less(N::constant(N::Real::SAME_POINT))
    }
}

/// What a distant body needs to know of a cell. Moments are per unit of `weight`, about `center`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell<N, const D: usize> {
    /// The centre of the absolute weight.
    pub center: Vector<N, D>,
    /// The square of the distance from `center` at which the cell becomes far.
    pub far_squared: N,
    /// The sum of the absolute weights, or for gravity of the weights as they are.
    pub weight: N,
    /// The sum of the signed weights. Unused for gravity, where it is 1.
    pub net: N,
    /// The first moment. Unused for gravity, where it is 0.
    pub dipole: Vector<N, D>,
    /// −3 times the second moment. It is symmetric, and only `[i][j]` with `j <= i` is used.
    pub second: [Vector<N, D>; D],
    /// Half the trace of `second`, which softening keeps from cancelling.
    pub half_trace: N,
}

impl<T: Real, const D: usize> Cell<T, D> {
    /// A cell of nothing, to fill storage with.
    pub const EMPTY: Self = Self {
        center: Vector::ZERO,
        far_squared: T::ZERO,
        weight: T::ZERO,
        net: T::ZERO,
        dipole: Vector::ZERO,
        second: [Vector::ZERO; D],
        half_trace: T::ZERO,
    };
}

impl<N: Number, const D: usize> Cell<N, D> {
    /// Whether a cell with this `center` and `far_squared` may count as one source for all in `group`.
    #[inline(always)]
    pub fn is_far(center: Vector<N, D>, far_squared: N, group: &Bounds<N, D>) -> N::Mask {
        let gap = (group.min - center).larger(center - group.max).larger(Vector::zero());
        gap.length_squared().at_least(far_squared)
    }

    /// The cell's field at `target`. `signed` is [`Mutual::is_coulomb`](crate::Mutual::is_coulomb).
    #[inline(always)]
    pub fn pull(&self, softening: &impl SofteningLaw, signed: bool, target: Vector<N, D>) -> Vector<N, D> {
        let offset = separation(target, self.center);
        self.pull_along(offset, &softening.expansion(offset.length_squared()), signed)
    }

    /// The rest of [`pull`](Self::pull), for a loop that works out inverse distances in a pass of their own.
    #[inline(always)]
    pub fn pull_along(&self, offset: Vector<N, D>, kernel: &Expansion<N>, signed: bool) -> Vector<N, D> {
        let unit = offset * kernel.inverse;
        let turned: Vector<N, D> =
            each_axis!(i => unit.dot(each_axis!(j => self.second[i.max(j)][i.min(j)])));
        let monopole = self.weight * kernel.strength;
        let bend = kernel.slope * self.half_trace + kernel.curve * unit.dot(turned);
        // Moments meet 1/r² first: together they are at most of order one, whatever the scale.
        let inverse_squared = kernel.inverse * kernel.inverse;
        let across = turned * (inverse_squared * kernel.slope);
        let shape = if signed {
            let dipole = self.dipole * kernel.inverse;
            let along =
                self.net - N::constant(3.0) * kernel.slope * unit.dot(dipole) + inverse_squared * bend;
            unit * along + across + dipole
        } else {
            unit * (N::constant(1.0) + inverse_squared * bend) + across
        };
        shape * monopole
    }
}

/// Sums the moments of a cell from its bodies, or from its halves.
///
/// Offsets are from the cell's own least corner and weights are shares of its own total, so the sums neither
/// lose digits far from the origin nor leave the range of `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Summing<N, const D: usize> {
    /// The cell's bounds.
    pub bounds: Bounds<N, D>,
    /// Its [`Cell::weight`].
    pub weight: N,
    /// The inverse of that.
    pub per_weight: N,
    /// The running centre, from the least corner.
    pub center: Vector<N, D>,
    /// The running signed weight.
    pub net: N,
    /// The running first moment.
    pub first: Vector<N, D>,
    /// The running second moment, `[i][j]` with `j <= i`.
    pub second: [Vector<N, D>; D],
}

impl<N: Number, const D: usize> Summing<N, D> {
    /// What a body of this weight adds to its cell's.
    #[inline(always)]
    pub fn size_of(weight: N, signed: bool) -> N {
        if signed { weight.abs() } else { weight }
    }

    /// Starts a cell. `weight` is the sum from zero, in order, of its bodies' [sizes](Self::size_of) or its
    /// halves' weights.
    #[inline(always)]
    pub fn new(bounds: Bounds<N, D>, weight: N) -> Self {
        let zero = Vector::zero();
        Self {
            bounds,
            weight,
            per_weight: weight.inverse(),
            center: zero,
            net: N::zero(),
            first: zero,
            second: [zero; D],
        }
    }

    /// Adds a body.
    #[inline(always)]
    pub fn add_body(&mut self, position: Vector<N, D>, weight: N, signed: bool) {
        let share = weight * self.per_weight;
        let offset = position - self.bounds.min;
        let lever = offset * share;
        if signed {
            self.center += offset * share.abs();
            self.net = self.net + share;
        }
        self.first += lever;
        for i in 0..D {
            for j in 0..=i {
                self.second[i][j] = self.second[i][j] + lever[i] * offset[j];
            }
        }
    }

    /// Adds a half.
    #[inline(always)]
    pub fn add_cell(&mut self, cell: &Cell<N, D>, signed: bool) {
        let share = cell.weight * self.per_weight;
        let offset = cell.center - self.bounds.min;
        let first = if signed { offset * cell.net + cell.dipole } else { offset };
        if signed {
            self.center += offset * share;
            self.net = self.net + cell.net * share;
        }
        self.first += first * share;
        for i in 0..D {
            for j in 0..=i {
                let mut moved = first[i] * offset[j] + N::constant(-1.0 / 3.0) * cell.second[i][j];
                if signed {
                    moved = moved + offset[i] * cell.dipole[j];
                }
                self.second[i][j] = self.second[i][j] + moved * share;
            }
        }
    }

    /// The finished cell, for an opening angle `theta`.
    #[inline(always)]
    pub fn finish(&self, theta: f64, signed: bool) -> Cell<N, D> {
        let offset = if signed { self.center } else { self.first };
        let net = if signed { self.net } else { N::constant(1.0) };
        let dipole = if signed { self.first - offset * net } else { Vector::zero() };
        let mut second = [Vector::zero(); D];
        let mut trace = N::zero();
        for i in 0..D {
            for j in 0..=i {
                let mut about_center = self.second[i][j] - self.first[i] * offset[j];
                if signed {
                    about_center = about_center - offset[i] * dipole[j];
                }
                second[i][j] = N::constant(-3.0) * about_center;
            }
            trace = trace + second[i][i];
        }
        let center = self.bounds.min + offset;
        let corner = (center - self.bounds.min).larger(self.bounds.max - center);
        // The margin keeps a cell from being far from its own bodies when theta is 1.
        let far_squared = corner.length_squared() * N::parameter(1.001 / (theta * theta));
        let needs_opening = !(self.bounds.is_point() | self.weight.equals(N::zero()));
        Cell {
            center,
            far_squared: far_squared.only_if(needs_opening),
            weight: self.weight,
            net,
            dipole,
            second,
            half_trace: N::constant(0.5) * trace,
        }
    }
}

/// A cell as [`Backend::inspect_pyramid`](crate::Backend::inspect_pyramid) shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellReport {
    /// The place of its first body in the sorted order.
    pub first: u32,
    /// How many bodies it holds.
    pub count: u32,
    /// The least corner of its bounds.
    pub min: DVec3,
    /// The greatest.
    pub max: DVec3,
    /// [`Cell::center`].
    pub center: DVec3,
    /// [`Cell::weight`].
    pub weight: f64,
    /// [`Cell::half_trace`].
    pub half_trace: f64,
}

impl CellReport {
    /// Describes a cell. Zeros lose their sign, which depends on the order of joining and affects nothing.
    pub fn new<T: Real, const D: usize>(
        first: u32,
        count: u32,
        bounds: &Bounds<T, D>,
        cell: &Cell<T, D>,
    ) -> Self {
        Self {
            first,
            count,
            min: DVec3::from(bounds.min) + 0.0,
            max: DVec3::from(bounds.max) + 0.0,
            center: DVec3::from(cell.center) + 0.0,
            weight: cell.weight.to_f64() + 0.0,
            half_trace: cell.half_trace.to_f64() + 0.0,
        }
    }
}
