//! [Forces of pairs](motes_core::pair), over Verlet lists with a skin. A vector holds a gang of neighbouring bodies,
//! and each row of its list has the next partner of each of them.

mod lists;
mod sum;

use motes_core::Vector;
use motes_core::grid::{self, Lattice};
use motes_core::space::{Geometry, Space};
use rayon::prelude::*;

use self::lists::{Cells, List};
pub(crate) use self::sum::{Factors, Inputs};
use crate::Error;
use crate::bodies::{BLOCK, Bodies};
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST};
use crate::sort::{self, Entry};
use crate::sums::Totals;
use crate::workers::{Workers, room};

/// Bodies in one list, which is one thread's piece of work.
const CHUNK: usize = 256;
/// How much farther than the cutoff the lists reach, as a share of it.
const SKIN: f64 = 0.14;
const WORTH_SHARING: usize = 1024;

/// A position, and an [ordinal](Scalar::ordinal) for the body's index.
type Row<T> = [T; 4];

/// What one force of pairs keeps from step to step.
#[derive(Debug, Default)]
pub(crate) struct PairLists<T, const D: usize> {
    /// The revision of the bodies, the cutoff and the boundary for which the lists hold.
    made_for: Option<(u64, f64, Option<Space<T, D>>)>,
    cells: Cells<T, D>,
    spare: Vec<Entry>,
    /// Where in the cells' order each body is.
    places: Vec<u32>,
    lists: Vec<List>,
    /// In the cells' order, and then copies of the last to fill its gang.
    rows: Vec<Row<T>>,
    /// Likewise the mass, the radius, the charge and the kind, for a law that reads any.
    traits: Vec<[T; 4]>,
}

impl<T: Scalar, const D: usize> PairLists<T, D> {
    /// The sum of each body's pulls. There is at least one body.
    pub fn sum(
        &mut self,
        workers: Workers,
        (bodies, space): (&Bodies<T, D>, Option<Space<T, D>>),
        (law, cutoff): (&dyn Factors<T>, f64),
        totals: &mut Totals<T, D>,
    ) -> Result<(), Error> {
        let (count, workers) = (bodies.len(), workers.shared_if(bodies.len() >= WORTH_SHARING));
        // No body's own move tells how far the copies of a shearing box have slid.
        let skin = if space.is_some_and(|space| space.shears()) { 0.0 } else { SKIN * cutoff };
        let occasion = Some((bodies.revision, cutoff, space));
        if self.made_for != occasion || !self.gather(workers, bodies, space, 0.5 * skin) {
            self.made_for = None;
            self.list(workers, bodies, space, cutoff + skin)?;
            self.gather(workers, bodies, space, 0.0);
            self.made_for = occasion;
        }
        self.traits.clear();
        if law.reads_traits() {
            self.traits.extend(self.cells.order.iter().map(|entry| {
                let (block, at) = (&bodies.blocks[entry.index() / BLOCK], entry.index() % BLOCK);
                [block.mass.0[at], block.radius.0[at], block.charge.0[at], block.kind.0[at]]
            }));
            self.traits.resize(self.rows.len(), [T::ZERO; 4]);
        }
        self.places.clone_into(&mut totals.places);
        let sums = room(&mut totals.values, count, Vector::ZERO);
        let world =
            &sum::World { unit: workers.unit, rows: &self.rows, traits: &self.traits, space, law, cutoff };
        workers.each(
            self.lists.par_iter().zip(sums.par_chunks_mut(CHUNK)).enumerate(),
            |(chunk, (list, sums))| {
                sum::sum(world, (chunk * CHUNK, list), sums);
            },
        );
        Ok(())
    }

    /// Brings the positions into the cells' order. Says whether all are within `leeway` of where they were listed.
    fn gather(
        &mut self,
        workers: Workers,
        bodies: &Bodies<T, D>,
        space: Option<Space<T, D>>,
        leeway: f64,
    ) -> bool {
        let Self { cells, rows, .. } = self;
        rows.resize(bodies.len().next_multiple_of(WIDEST), [T::ZERO; 4]);
        // A little less, to cover rounding.
        let leeway = T::constant(0.99 * leeway) - space.map_or(T::ZERO, |space| space.slack());
        let farthest = workers.fold(
            rows.par_chunks_mut(CHUNK).zip(cells.order.par_chunks(CHUNK)).enumerate(),
            T::ZERO,
            |(chunk, (rows, order))| {
                for (row, entry) in rows.iter_mut().zip(order) {
                    let position = bodies.position(entry.index());
                    *row = [position.x(), position.y(), position.z(), T::ordinal(entry.index())];
                }
                let last = rows[order.len() - 1];
                rows[order.len()..].fill(last);
                on_lanes!(workers.unit, farthest_move::<T, D>(rows, cells, chunk * CHUNK, &space))
            },
            T::larger,
        );
        leeway > T::ZERO && farthest <= leeway * leeway
    }

    fn list(
        &mut self,
        workers: Workers,
        bodies: &Bodies<T, D>,
        space: Option<Space<T, D>>,
        reach: f64,
    ) -> Result<(), Error> {
        let (count, half) = (bodies.len(), T::constant(0.5 * reach));
        let Cells { lattice, bits, order, starts, centers } = &mut self.cells;
        (*lattice, *bits) = (Lattice::new(half, half), (2 * count).next_power_of_two().ilog2().clamp(6, 28));
        order.resize(count, Entry::default());
        workers.each(bodies.blocks.par_iter().zip(order.par_chunks_mut(BLOCK)), |(block, order)| {
            for (at, entry) in order.iter_mut().enumerate() {
                let cell = lattice.cell::<D>(lanes::load(&block.position, at));
                *entry = Entry::new(grid::bucket(cell, 0, *bits), block.first + at);
            }
        });
        sort::sort(workers, order, room(&mut self.spare, count, Entry::default()), *bits);
        self.places.resize(count, 0);
        let lay_out = || {
            for (axis, center) in centers.0.iter_mut().enumerate() {
                center.clear();
                center.extend(order.iter().map(|entry| bodies.position(entry.index())[axis]));
                center.resize(count + WIDEST, center[count - 1]);
            }
        };
        workers.join(lay_out, || {
            sort::invert(order, &mut self.places);
            sort::starts(order, 0, room(starts, (1 << *bits) + 1, 0));
        });
        self.lists.resize_with(count.div_ceil(CHUNK), List::default);
        lists::search(workers, &self.cells, &space, &mut self.lists)
    }
}

/// The greatest square of how far any of some bodies is from where it was listed.
#[inline(always)]
fn farthest_move<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    rows: &[Row<T>],
    cells: &Cells<T, D>,
    first: usize,
    space: &Option<Space<T, D>>,
) -> T {
    let (mut farthest, space) = (L::zero(), lanes::splat_space::<L, D>(space));
    for at in (0..rows.len()).step_by(L::WIDTH) {
        let moved = space.offset(lanes::load(&cells.centers.0, first + at), sum::own(&rows[at..]).0);
        farthest = farthest.larger(moved.length_squared());
    }
    T::constant(lanes::greatest(farthest))
}

/// See [`Space::around`].
#[inline(always)]
fn around<L: Lanes, const D: usize>(
    space: &Option<Space<L, D>>,
    points: Vector<L, D>,
    reach: L,
) -> Option<Space<L, D>> {
    space.as_ref()?.around(points, reach)
}
