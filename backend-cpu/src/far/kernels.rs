//! The inner loops: one target a lane, one source at a time.

use motes_core::pyramid::{Cell, GROUP};
use motes_core::{Mutual, SofteningLaw, Vector, with_softening};

use super::Source;
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};

/// The most targets in one call.
pub(super) const TARGETS: usize = GROUP;

type Columns<T, const D: usize> = [Column<T, TARGETS>; D];

/// The cells that are far from a group.
#[derive(Clone, Copy)]
pub(super) struct Far<'a, T, const D: usize> {
    pub cells: &'a [Cell<T, D>],
    pub chosen: &'a [u32],
}

/// The field at each target: the sum over the far cells, if any, plus the sum over the sources.
#[inline(never)]
pub(super) fn fields<T: Scalar, const D: usize>(
    unit: Unit,
    force: &Mutual,
    targets: &[Source<T, D>],
    far: Option<Far<'_, T, D>>,
    sources: &[Source<T, D>],
    fields: &mut [Vector<T, D>],
) {
    // Spare lanes repeat a real target, which keeps them clear of subnormals and so at full speed.
    let mut positions = targets[0].position.0.map(|value| Column([value; TARGETS]));
    for (at, target) in (0..TARGETS).zip(targets) {
        lanes::store(target.position, &mut positions, at);
    }
    let mut sums = [Column::ZERO; D];
    let mut group = Group { positions: &positions, count: targets.len(), sums: &mut sums };
    with_softening!(force.softening, law => {
        match far {
            Some(far) if force.is_coulomb() => group.add(unit, &Cells::<_, T, D, true>(law, far)),
            Some(far) => group.add(unit, &Cells::<_, T, D, false>(law, far)),
            None => {}
        }
        group.add(unit, &Bodies(law, sources));
    });
    for (at, field) in (0..TARGETS).zip(fields) {
        *field = lanes::load(&sums, at);
    }
}

/// A list of things that pull.
trait Pulls<T, const D: usize> {
    /// The sum, from zero and in order, at each of `K` vectors of targets.
    fn sum<L: Lanes<Real = T>, const K: usize>(&self, targets: [Vector<L, D>; K]) -> [Vector<L, D>; K];
}

struct Bodies<'a, S, T, const D: usize>(S, &'a [Source<T, D>]);

impl<S: SofteningLaw, T: Scalar, const D: usize> Pulls<T, D> for Bodies<'_, S, T, D> {
    #[inline(always)]
    fn sum<L: Lanes<Real = T>, const K: usize>(&self, targets: [Vector<L, D>; K]) -> [Vector<L, D>; K] {
        let mut sums = [Vector::zero(); K];
        for source in self.1 {
            let (position, weight) = (lanes::splat(source.position), L::splat(source.weight));
            for k in 0..K {
                sums[k] += Mutual::pull(&self.0, targets[k], position, weight);
            }
        }
        sums
    }
}

struct Cells<'a, S, T, const D: usize, const SIGNED: bool>(S, Far<'a, T, D>);

impl<S: SofteningLaw, T: Scalar, const D: usize, const SIGNED: bool> Pulls<T, D>
    for Cells<'_, S, T, D, SIGNED>
{
    #[inline(always)]
    fn sum<L: Lanes<Real = T>, const K: usize>(&self, targets: [Vector<L, D>; K]) -> [Vector<L, D>; K] {
        let mut sums = [Vector::zero(); K];
        for &chosen in self.1.chosen {
            let cell = splat_cell::<L, T, D>(&self.1.cells[chosen as usize]);
            for k in 0..K {
                sums[k] += cell.pull(&self.0, SIGNED, targets[k]);
            }
        }
        sums
    }
}

#[inline(always)]
fn splat_cell<L: Lanes<Real = T>, T: Scalar, const D: usize>(cell: &Cell<T, D>) -> Cell<L, D> {
    let mut second = [Vector::zero(); D];
    for axis in 0..D {
        second[axis] = lanes::splat(cell.second[axis]);
    }
    Cell {
        center: lanes::splat(cell.center),
        far_squared: L::splat(cell.far_squared),
        weight: L::splat(cell.weight),
        net: L::splat(cell.net),
        dipole: lanes::splat(cell.dipole),
        second,
        half_trace: L::splat(cell.half_trace),
    }
}

struct Group<'a, T, const D: usize> {
    positions: &'a Columns<T, D>,
    count: usize,
    sums: &'a mut Columns<T, D>,
}

impl<T: Scalar, const D: usize> Group<'_, T, D> {
    fn add<P: Pulls<T, D>>(&mut self, unit: Unit, pulls: &P) {
        on_lanes!(unit, add_pulls::<T, D, P>(self, pulls));
    }

    #[inline(always)]
    fn add_vectors<L: Lanes<Real = T>, const K: usize>(
        &mut self,
        at: usize,
        pulls: &impl Pulls<T, D>,
    ) -> usize {
        let mut targets = [Vector::<L, D>::zero(); K];
        for k in 0..K {
            targets[k] = lanes::load(self.positions, at + k * L::WIDTH);
        }
        let sums = pulls.sum(targets);
        for k in 0..K {
            lanes::store(lanes::load(self.sums, at + k * L::WIDTH) + sums[k], self.sums, at + k * L::WIDTH);
        }
        at + K * L::WIDTH
    }
}

#[inline(always)]
fn add_pulls<L: Lanes<Real = T>, T: Scalar, const D: usize, P: Pulls<T, D>>(
    group: &mut Group<'_, T, D>,
    pulls: &P,
) {
    let mut at = 0;
    while at < group.count {
        at = match (group.count - at).div_ceil(L::WIDTH) {
            // Two vectors in flight hide the latency of the Newton steps. `f64` waits on its divider instead.
            2.. if const { L::WIDTH > 1 && size_of::<T>() == 4 } => group.add_vectors::<L, 2>(at, pulls),
            _ => group.add_vectors::<L, 1>(at, pulls),
        };
    }
}
