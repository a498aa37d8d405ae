//! The spatial hash: bodies sorted by the bucket of their [cell](motes_core::grid), and where each bucket starts.

use motes_core::grid::{self, LEVELS, Lattice};
use motes_core::space::Space;
use rayon::prelude::*;

use super::{CHUNK, Grain, Survey};
use crate::lanes::{Scalar, WIDEST};
use crate::sort::{self, Entry};
use crate::workers::{Workers, room};

/// Takes `2^n` cells along z as one layer, with the plane z = 0 in the middle of one. A patch of a ring is thin, and
/// a body there then searches three rows of cells in place of nine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layers(u32);

impl Layers {
    /// The layer of the cell so far along z, and how many hold that and the cells after it, `cells` in all.
    #[inline(always)]
    pub fn span(self, first: i32, cells: u32) -> (u32, u32) {
        let first = (first as u32).wrapping_add((1 << self.0) / 2);
        (first >> self.0, ((first % (1 << self.0) + cells - 1) >> self.0) + 1)
    }

    /// Layers wrap round where cells do.
    #[inline(always)]
    pub fn wrapped(self, layer: u32) -> i32 {
        (layer & u32::MAX >> self.0) as i32
    }
}

#[derive(Debug)]
pub(super) struct SpatialHash<T, const D: usize> {
    pub space: Option<Space<T, D>>,
    /// The table has `2^bits` buckets.
    pub bits: u32,
    /// The largest radius, skin included.
    pub largest: T,
    pub levels: [Option<Lattice<T>>; LEVELS],
    pub layers: Layers,
    pub order: Vec<Entry>,
    spare: Vec<Entry>,
    /// Where each bucket starts, and the last one ends.
    pub starts: Vec<u32>,
    /// In the hash's order, with a vector's worth of spare places at the end.
    pub centers: [Vec<T>; D],
    /// Likewise, with the skin.
    pub radii: Vec<T>,
}

impl<T: Scalar, const D: usize> Default for SpatialHash<T, D> {
    fn default() -> Self {
        Self {
            space: None,
            bits: 1,
            largest: T::ZERO,
            levels: [None; LEVELS],
            layers: Layers(0),
            order: Vec::new(),
            spare: Vec::new(),
            starts: Vec::new(),
            centers: std::array::from_fn(|_| Vec::new()),
            radii: Vec::new(),
        }
    }
}

impl<T: Scalar, const D: usize> SpatialHash<T, D> {
    pub fn has_one_level(&self) -> bool {
        self.levels[1..].iter().all(Option::is_none)
    }

    /// Chooses the cells, and sorts the grains by bucket. Each radius is scaled by `growth`.
    pub fn sort(&mut self, workers: Workers, grains: &[Grain<T, D>], survey: &Survey<T>, growth: T) {
        self.choose_levels(grains, survey, growth);
        self.bits = (2 * grains.len()).next_power_of_two().ilog2().clamp(6, 28);
        self.order.resize(grains.len(), Entry::default());
        let (bits, largest, one_level) = (self.bits, self.largest, self.has_one_level());
        let (levels, layers) = (self.levels.map(Option::unwrap_or_default), self.layers);
        workers.each(
            grains.par_chunks(CHUNK).zip(self.order.par_chunks_mut(CHUNK)).enumerate(),
            |(chunk, (grains, order))| {
                for (index, (grain, entry)) in (chunk * CHUNK..).zip(grains.iter().zip(order)) {
                    let level = if one_level { 0 } else { grid::level(grain.radius * growth, largest) };
                    let mut cell = levels[level].cell(grain.position);
                    cell.iter_mut().skip(2).for_each(|z| *z = layers.span(*z, 1).0 as i32);
                    *entry = Entry::new(grid::bucket(cell, level, bits), index);
                }
            },
        );
        sort::sort(workers, &mut self.order, room(&mut self.spare, grains.len(), Entry::default()), bits);
    }

    fn choose_levels(&mut self, grains: &[Grain<T, D>], survey: &Survey<T>, growth: T) {
        self.largest = survey.largest * growth;
        let mut radii = [None; LEVELS];
        radii[0] = Some(self.largest).filter(|&largest| largest > T::ZERO);
        if grid::level(survey.smallest * growth, self.largest) > 0 {
            for radius in grains.iter().map(|grain| grain.radius * growth) {
                let largest = &mut radii[grid::level(radius, self.largest)];
                *largest = Some(radius.larger(largest.unwrap_or(radius)));
            }
        }
        self.layers = Layers(if self.space.is_some_and(|space| space.shears()) { 4 } else { 0 });
        self.levels = radii.map(|radius| radius.map(|radius| Lattice::new(radius, self.largest)));
    }

    /// Lays the sorted grains out for searching, and notes where each bucket starts.
    pub fn index(&mut self, workers: Workers, grains: &[Grain<T, D>], growth: T) {
        let Self { centers, radii, starts, order, bits, .. } = self;
        let columns = || {
            fill_column(workers, radii, grains, |grain| grain.radius * growth);
            for (axis, center) in centers.iter_mut().enumerate() {
                fill_column(workers, center, grains, |grain| grain.position[axis]);
            }
        };
        let buckets = room(starts, (1 << *bits) + 1, 0);
        workers.join(columns, || {
            workers.each(buckets.par_chunks_mut(16 * CHUNK).enumerate(), |(chunk, starts)| {
                sort::starts(order, chunk * 16 * CHUNK, starts)
            });
        });
    }
}

fn fill_column<T: Scalar, const D: usize>(
    workers: Workers,
    column: &mut Vec<T>,
    grains: &[Grain<T, D>],
    value: impl Fn(&Grain<T, D>) -> T + Sync,
) {
    let column = room(column, grains.len() + WIDEST, T::ZERO);
    workers.each(grains.par_chunks(4 * CHUNK).zip(column.par_chunks_mut(4 * CHUNK)), |(grains, column)| {
        grains.iter().zip(column).for_each(|(grain, place)| *place = value(grain));
    });
}
