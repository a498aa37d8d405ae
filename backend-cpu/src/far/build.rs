//! Builds the pyramid: first its shape, which counts the cells, then their moments into place.

use std::ops::Range;

use motes_core::pyramid::{
    Bounds, Cell, CellReport, GROUP, KEY_BITS, Keying, LEAF, Summing, interleave, split,
};
use motes_core::{Mutual, Vector};
use rayon::prelude::*;

use super::Source;
use crate::bodies::{BLOCK, Column};
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::sort::{self, Entry};
use crate::workers::{Workers, room};

/// Smaller cells are built by one thread.
const WORTH_SHARING: usize = 1024;

/// What a walk needs of a cell. Cells lie in depth-first order, so the lower half is the next one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link<T, const D: usize> {
    pub center: Vector<T, D>,
    pub far_squared: T,
    /// The upper half, or zero in a leaf.
    pub upper: u32,
    pub first: u32,
    pub count: u32,
}

impl<T, const D: usize> Link<T, D> {
    #[inline(always)]
    pub fn bodies(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

/// How a cell divides.
#[derive(Clone, Copy, Debug, Default)]
struct Division {
    lower_bodies: u32,
    lower_cells: u32,
}

#[derive(Debug, Default)]
pub(super) struct Pyramid<T, const D: usize> {
    order: Vec<Entry>,
    spare: Vec<Entry>,
    /// A cell of n bodies has n − 1 places: its own division first, then those of its halves.
    divisions: Vec<Division>,
    /// In sorted order, with a leaf's worth of spare places at the end.
    pub sources: Vec<Source<T, D>>,
    pub links: Vec<Link<T, D>>,
    pub cells: Vec<Cell<T, D>>,
    pub bounds: Vec<Bounds<T, D>>,
    /// The cells that are groups, in order.
    pub groups: Vec<u32>,
    cell_count: usize,
}

impl<T: Scalar, const D: usize> Pyramid<T, D> {
    pub fn order(&self) -> &[Entry] {
        &self.order[..self.links[0].count as usize]
    }

    pub fn reports(&self) -> impl Iterator<Item = CellReport> {
        (0..self.cell_count).map(|at| {
            CellReport::new(self.links[at].first, self.links[at].count, &self.bounds[at], &self.cells[at])
        })
    }

    pub fn build(
        &mut self,
        workers: Workers,
        sources: &[Source<T, D>],
        bounds: &Bounds<T, D>,
        force: &Mutual,
    ) {
        let count = sources.len();
        let order = room(&mut self.order, count, Entry::default());
        let spare = room(&mut self.spare, count, Entry::default());
        let divisions = room(&mut self.divisions, count - 1, Division::default());
        let shaper = Shaper { workers, sources };
        workers.each(order.par_chunks_mut(16 * BLOCK).enumerate(), |(chunk, order)| {
            (chunk * 16 * BLOCK..).zip(order).for_each(|(index, entry)| *entry = Entry::new(0, index));
        });
        if count > LEAF {
            shaper.key(order, spare, bounds);
        }
        let cells = shaper.divide(order, spare, divisions);
        self.cell_count = cells;

        let sorted = room(&mut self.sources, count + LEAF, Source::NONE);
        workers.each(order.par_chunks(4 * BLOCK).zip(sorted.par_chunks_mut(4 * BLOCK)), |(order, sorted)| {
            order.iter().zip(sorted).for_each(|(entry, source)| *source = sources[entry.index()]);
        });
        let link = Link { center: Vector::ZERO, far_squared: T::ZERO, upper: 0, first: 0, count: 0 };
        let places = Places {
            first: 0,
            links: room(&mut self.links, cells, link),
            cells: room(&mut self.cells, cells, Cell::EMPTY),
            bounds: room(&mut self.bounds, cells, *bounds),
        };
        let filler = Filler { workers, sources: sorted, theta: force.opening_angle(D) };
        match force.is_coulomb() {
            true => filler.fill::<true>(0..count, divisions, places),
            false => filler.fill::<false>(0..count, divisions, places),
        }
        self.groups.clear();
        self.find_groups(0);
    }

    fn find_groups(&mut self, cell: u32) {
        let Link { count, upper, .. } = self.links[cell as usize];
        if count as usize <= GROUP {
            return self.groups.push(cell);
        }
        self.find_groups(cell + 1);
        self.find_groups(upper);
    }
}

/// The bounds of one or more points.
#[inline(always)]
pub(super) fn bounds<T: Scalar, const D: usize>(points: impl Iterator<Item = Vector<T, D>>) -> Bounds<T, D> {
    points.map(Bounds::point).reduce(|a, b| a.join(&b)).expect("a cell is never empty")
}

struct Shaper<'a, T, const D: usize> {
    workers: Workers,
    sources: &'a [Source<T, D>],
}

impl<T: Scalar, const D: usize> Shaper<'_, T, D> {
    /// Sorts and divides a cell all the way down. Returns how many cells that makes, itself included.
    fn divide(&self, members: &mut [Entry], spare: &mut [Entry], divisions: &mut [Division]) -> usize {
        if members.len() <= LEAF {
            return 1;
        }
        let workers = self.workers.shared_if(members.len() > WORTH_SHARING);
        if members[0].key() == members[members.len() - 1].key() {
            let position = |entry: &Entry| self.sources[entry.index()].position;
            let first = Bounds::point(position(&members[0]));
            let bounds = workers.fold(
                members.par_chunks(4 * BLOCK),
                first,
                |part| bounds(part.iter().map(position)),
                |a, b| a.join(&b),
            );
            self.key(members, spare, &bounds);
        }
        let below = split(members, |entry| entry.key());
        let (own, divisions) = divisions.split_at_mut(1);
        let (members, spare, divisions) =
            (members.split_at_mut(below), spare.split_at_mut(below), divisions.split_at_mut(below - 1));
        let (lower, upper) = workers.join(
            || self.divide(members.0, spare.0, divisions.0),
            || self.divide(members.1, spare.1, divisions.1),
        );
        own[0] = Division { lower_bodies: below as u32, lower_cells: lower as u32 };
        1 + lower + upper
    }

    #[inline(never)]
    fn key(&self, members: &mut [Entry], spare: &mut [Entry], bounds: &Bounds<T, D>) {
        if !bounds.is_point() {
            let (keying, workers) =
                (Keying::new(bounds), self.workers.shared_if(members.len() > 4 * WORTH_SHARING));
            workers.each(members.par_chunks_mut(BLOCK), |members| {
                on_lanes!(workers.unit, key_block::<T, D>(members, self.sources, &keying));
            });
            sort::sort(workers, members, spare, KEY_BITS);
        }
    }
}

#[inline(always)]
fn key_block<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    members: &mut [Entry],
    sources: &[Source<T, D>],
    keying: &Keying<T, D>,
) {
    let keying = Keying::<L, D> { origin: lanes::splat(keying.origin), scale: L::splat(keying.scale) };
    let mut positions = [Column::<T>::ZERO; D];
    for (at, entry) in (0..BLOCK).zip(members.iter()) {
        lanes::store(sources[entry.index()].position, &mut positions, at);
    }
    let mut places = [[0; BLOCK]; D];
    for at in (0..members.len()).step_by(L::WIDTH) {
        let place = keying.place(lanes::load(&positions, at));
        for axis in 0..D {
            place[axis].truncate(&mut places[axis][at..]);
        }
    }
    for at in 0..members.len().min(BLOCK) {
        members[at] =
            Entry::new(interleave::<D>(std::array::from_fn(|axis| places[axis][at])), members[at].index());
    }
}

/// The places of a cell and of all within it.
struct Places<'a, T, const D: usize> {
    first: usize,
    links: &'a mut [Link<T, D>],
    cells: &'a mut [Cell<T, D>],
    bounds: &'a mut [Bounds<T, D>],
}

impl<T, const D: usize> Places<'_, T, D> {
    /// The places of the cell's halves.
    #[inline(always)]
    fn halves(&mut self, lower_cells: usize) -> (Places<'_, T, D>, Places<'_, T, D>) {
        let links = self.links[1..].split_at_mut(lower_cells);
        let cells = self.cells[1..].split_at_mut(lower_cells);
        let bounds = self.bounds[1..].split_at_mut(lower_cells);
        (
            Places { first: self.first + 1, links: links.0, cells: cells.0, bounds: bounds.0 },
            Places { first: self.first + 1 + lower_cells, links: links.1, cells: cells.1, bounds: bounds.1 },
        )
    }
}

struct Filler<'a, T, const D: usize> {
    workers: Workers,
    sources: &'a [Source<T, D>],
    theta: f64,
}

impl<T: Scalar, const D: usize> Filler<'_, T, D> {
    fn fill<const SIGNED: bool>(
        &self,
        bodies: Range<usize>,
        divisions: &[Division],
        mut places: Places<'_, T, D>,
    ) {
        let (mut sum, mut upper);
        if bodies.len() <= LEAF {
            let sources = &self.sources[bodies.clone()];
            let (mut bounds, mut weight) = (Bounds::point(sources[0].position), T::ZERO);
            for source in sources {
                bounds = bounds.join(&Bounds::point(source.position));
                weight = weight + Summing::<T, D>::size_of(source.weight, SIGNED);
            }
            (sum, upper) = (Summing::new(bounds, weight), 0);
            sources.iter().for_each(|source| sum.add_body(source.position, source.weight, SIGNED));
        } else {
            let (below, lower_cells) =
                (divisions[0].lower_bodies as usize, divisions[0].lower_cells as usize);
            let (middle, divisions, halves) =
                (bodies.start + below, divisions[1..].split_at(below - 1), places.halves(lower_cells));
            self.workers.shared_if(bodies.len() > WORTH_SHARING).join(
                || self.fill::<SIGNED>(bodies.start..middle, divisions.0, halves.0),
                || self.fill::<SIGNED>(middle..bodies.end, divisions.1, halves.1),
            );
            upper = 1 + lower_cells;
            let halves = [&places.cells[1], &places.cells[upper]];
            sum = Summing::new(
                places.bounds[1].join(&places.bounds[upper]),
                halves[0].weight + halves[1].weight,
            );
            halves.iter().for_each(|half| sum.add_cell(half, SIGNED));
            upper += places.first;
        }
        let cell = sum.finish(self.theta, SIGNED);
        let (first, count) = (bodies.start as u32, bodies.len() as u32);
        places.links[0] =
            Link { center: cell.center, far_squared: cell.far_squared, upper: upper as u32, first, count };
        places.cells[0] = cell;
        places.bounds[0] = sum.bounds;
    }
}
