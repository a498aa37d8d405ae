//! The shape of the tree that both solvers use: the bodies in sorted order, and where each cell divides.

use std::ops::Range;

use motes_core::Vector;
use motes_core::pyramid::{Bounds, KEY_BITS, Keying, interleave, split};
use rayon::prelude::*;

use super::Source;
use crate::bodies::{BLOCK, Column};
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::sort::{self, Entry};
use crate::workers::{Workers, room};

/// Smaller cells are built by one thread.
pub(super) const WORTH_SHARING: usize = 1024;

/// How a cell divides.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Division {
    pub lower_bodies: u32,
    pub lower_cells: u32,
}

/// A cell with all that is within it.
#[derive(Clone, Debug)]
pub(super) struct Twig {
    pub bodies: Range<usize>,
    pub cells: usize,
}

#[derive(Debug, Default)]
pub(super) struct Shape {
    order: Vec<Entry>,
    spare: Vec<Entry>,
    /// A cell of n bodies has n − 1 places: its own division first, then those of its halves.
    pub divisions: Vec<Division>,
    /// The root alone, unless the tree is spread over ranks. The divisions of each begin at its first body's place.
    pub twigs: Vec<Twig>,
    pub bodies: usize,
    pub cells: usize,
}

impl Shape {
    pub fn order(&self) -> &[Entry] {
        &self.order[..self.bodies]
    }

    /// Sorts one or more sources, which lie within `bounds`, and divides cells of more than `leaf`.
    pub fn find<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        sources: &[Source<T, D>],
        bounds: &Bounds<T, D>,
        leaf: usize,
    ) {
        let order = self.entries(sources.len());
        workers.each(order.par_chunks_mut(16 * BLOCK).enumerate(), |(chunk, order)| {
            (chunk * 16 * BLOCK..).zip(order).for_each(|(index, entry)| *entry = Entry::new(0, index));
        });
        if self.bodies > leaf {
            Shaper { workers, sources, leaf }.key(
                &mut self.order[..self.bodies],
                &mut self.spare[..self.bodies],
                bounds,
            );
        }
        self.divide(workers, sources, std::iter::once(0..sources.len()), leaf);
    }

    /// Makes room for so many bodies, and returns their entries to fill in.
    pub fn entries(&mut self, bodies: usize) -> &mut [Entry] {
        self.bodies = bodies;
        room(&mut self.spare, bodies, Entry::default());
        room(&mut self.divisions, bodies, Division::default());
        room(&mut self.order, bodies, Entry::default())
    }

    /// Divides some cells, whose entries are in order, all the way down.
    pub fn divide<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        sources: &[Source<T, D>],
        cells: impl Iterator<Item = Range<usize>>,
        leaf: usize,
    ) {
        let (shaper, Self { order, spare, divisions, twigs, .. }) =
            (Shaper { workers, sources, leaf }, &mut *self);
        twigs.clear();
        twigs.extend(cells.map(|bodies| {
            let divisions = &mut divisions[bodies.start..bodies.end - 1];
            Twig {
                cells: shaper.divide(&mut order[bodies.clone()], &mut spare[bodies.clone()], divisions),
                bodies,
            }
        }));
        self.cells = self.twigs.iter().map(|twig| twig.cells).sum();
    }
}

/// The bounds of one or more points.
#[inline(always)]
pub(super) fn bounds<T: Scalar, const D: usize>(points: impl Iterator<Item = Vector<T, D>>) -> Bounds<T, D> {
    points.map(Bounds::point).reduce(|a, b| a.join(&b)).expect("a cell is never empty")
}

pub(super) struct Shaper<'a, T, const D: usize> {
    pub workers: Workers,
    pub sources: &'a [Source<T, D>],
    pub leaf: usize,
}

impl<T: Scalar, const D: usize> Shaper<'_, T, D> {
    /// Sorts and divides a cell all the way down. Returns how many cells that makes, itself included.
    fn divide(&self, members: &mut [Entry], spare: &mut [Entry], divisions: &mut [Division]) -> usize {
        if members.len() <= self.leaf {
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

    /// Keys and sorts entries that are in index order.
    #[inline(never)]
    pub fn key(&self, members: &mut [Entry], spare: &mut [Entry], bounds: &Bounds<T, D>) {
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
