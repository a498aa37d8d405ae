//! From a tolerance to an order, and to the cells that count as far.

use super::terms::index;
use super::{Cell, kernel, term_count};
use crate::{Mutual, Number, Softening, Vector, motion};

/// How a force is summed to its tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The highest order of a local expansion. Moments go to one less.
    pub order: usize,
    /// The most bodies in a leaf.
    pub leaf: usize,
    /// Whether weights have either sign.
    pub signed: bool,
    /// The force's own.
    pub softening: Softening,
    /// The opening angle of a flat leaf whose field is as strong as any round it, and the widest of any cell.
    angles: [f64; 2],
    tolerance_root: f64,
}

/// A tolerance and its square root, then the order, the leaf and the angles in two and in three dimensions.
type Level = (f64, f64, [(usize, usize, [f64; 2]); 2]);

/// Each is the quickest that was found to meet its tolerance on all worlds of `benches/tests/multipole.rs`.
const LEVELS: [Level; 9] = [
    (1e-2, 0.1, [(4, 16, [0.62, 0.95]), (4, 16, [0.62, 0.98])]),
    (3e-3, 0.055, [(5, 24, [0.56, 0.9]), (5, 24, [0.57, 0.97])]),
    (1e-3, 0.032, [(7, 32, [0.6, 0.86]), (6, 32, [0.6, 0.95])]),
    (3e-4, 0.017, [(7, 32, [0.55, 0.75]), (6, 32, [0.5, 0.83])]),
    (1e-4, 0.01, [(7, 32, [0.48, 0.66]), (7, 32, [0.48, 0.8])]),
    (3e-5, 0.0055, [(7, 32, [0.41, 0.58]), (7, 32, [0.405, 0.68])]),
    (1e-5, 0.0032, [(7, 32, [0.35, 0.5]), (7, 32, [0.345, 0.61])]),
    (3e-6, 0.0017, [(7, 32, [0.3, 0.43]), (7, 32, [0.295, 0.51])]),
    (1e-6, 0.001, [(7, 32, [0.25, 0.37]), (7, 32, [0.255, 0.44])]),
];

/// The field of a cell at its own radius.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceField<N> {
    /// As if all its weights had one sign, and pulled from beyond the softening. Its errors go with this.
    pub gross: N,
    /// As they are.
    pub net: N,
}

impl Method {
    /// The one for the largest listed tolerance that is within the force's.
    pub const fn of(force: &Mutual, dimensions: usize) -> Self {
        let mut level = 0;
        while level + 1 < LEVELS.len() && LEVELS[level].0 > force.tolerance {
            level += 1;
        }
        let (_, tolerance_root, choices) = LEVELS[level];
        let (order, leaf, angles) = choices[dimensions - 2];
        Self { order, leaf, signed: force.is_coulomb(), softening: force.softening, angles, tolerance_root }
    }

    /// How many moments a cell has, and how many terms its local expansion.
    #[inline(always)]
    pub const fn term_counts(&self, dimensions: usize) -> [usize; 2] {
        [term_count(self.order - 1, dimensions), term_count(self.order, dimensions)]
    }

    /// Fields that [`Mutual::force`] would drop count as zero.
    #[inline(always)]
    pub fn surface_field<N: Number, const D: usize>(
        &self,
        cell: &Cell<N, D>,
        monopole: N,
    ) -> SurfaceField<N> {
        let length = N::parameter(self.softening.length());
        let inverse = (cell.radius * cell.radius + length * length).inverse_sqrt();
        let gross = motion::flush(cell.weight.abs() * inverse * inverse);
        let net = gross * (cell.radius * inverse);
        SurfaceField { gross, net: motion::flush(if self.signed { net * monopole.abs() } else { net }) }
    }

    /// A cell's radius over its opening angle. `ambient` is the greatest net surface field of the cells that hold
    /// it, and stands for the field that its bodies feel.
    ///
    /// The angle widens where the cell's own field is a small part of that. It narrows for a flat cell, whose
    /// errors add up where a round one's cancel, and for one of many bodies, since such cells are few.
    #[inline(always)]
    pub fn reach<N: Number, const D: usize>(
        &self,
        cell: &Cell<N, D>,
        moments: &[N],
        count: N,
        ambient: N,
    ) -> N {
        let gross = self.surface_field(cell, moments[0]).gross;
        let mut part = (gross * gross.larger(ambient).inverse()).larger(N::constant(1.0 / 4096.0));
        if D == 3 && !self.signed {
            part = part * (N::constant(1.0) - N::constant(0.75) * roundness(moments));
        }
        let crowd = (count * N::constant(1.0 / 16.0)).larger(N::constant(1.0));
        let mut root = (part * part) * (part * part) * crowd;
        for _ in 0..4 {
            root = root.inverse_sqrt_quick();
        }
        let mut reach = cell.radius
            * (root * N::parameter(1.0 / self.angles[0])).larger(N::parameter(1.0 / self.angles[1]));
        // Distances are judged between the rounded centres.
        for axis in 0..D {
            reach = reach + cell.residue[axis].abs();
        }
        reach.only_if(cell.radius.greater(N::zero()))
    }

    /// Whether two cells may interact, given the offset between their rounded centres and their reaches.
    #[inline(always)]
    pub fn are_far<N: Number, const D: usize>(&self, offset: Vector<N, D>, [one, other]: [N; 2]) -> N::Mask {
        // Two like cells seldom have bodies at their nearest edges at once. A compact source always does.
        let span = (one + other).larger(one.larger(other) * N::constant(1.6));
        kernel::converges(&self.softening, self.tolerance_root, offset.length_squared(), span)
    }
}

/// A cell's count of bodies for [`Method::reach`], capped where `f32` is still exact.
#[inline(always)]
pub fn crowd(count: u32) -> u32 {
    count.min(1 << 24)
}

/// From 0 for bodies in any one plane to 1 for those that fill space, by the determinant of their second moments.
#[inline(always)]
fn roundness<N: Number>(moments: &[N]) -> N {
    const SQUARES: [u8; 3] = [index([2, 0, 0], 3), index([0, 2, 0], 3), index([0, 0, 2], 3)];
    const MIXED: [u8; 3] = [index([0, 1, 1], 3), index([1, 0, 1], 3), index([1, 1, 0], 3)];
    let (mut squares, mut mixed) = ([N::zero(); 3], [N::zero(); 3]);
    let mut trace = N::constant(1e-6);
    for axis in 0..3 {
        trace = trace + moments[usize::from(SQUARES[axis])];
    }
    let per_trace = trace.inverse();
    for axis in 0..3 {
        squares[axis] = moments[usize::from(SQUARES[axis])] * per_trace;
        mixed[axis] = moments[usize::from(MIXED[axis])] * (N::constant(0.5) * per_trace);
    }
    let mut determinant =
        squares[0] * squares[1] * squares[2] + N::constant(2.0) * mixed[0] * mixed[1] * mixed[2];
    for axis in 0..3 {
        determinant = determinant - squares[axis] * mixed[axis] * mixed[axis];
    }
    // A ball has 1/27.
    (determinant * N::constant(8.0 * 27.0)).smaller(N::constant(1.0)).larger(N::zero())
}
