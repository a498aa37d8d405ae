//! Each body's partners in ascending id order. The bodies of a cell share their candidates, so those are sorted
//! once for them all.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use motes_core::Vector;
use motes_core::grid::{self, Lattice};
use motes_core::space::{Geometry, Space};
use rayon::prelude::*;

use super::{CHUNK, around};
use crate::Error;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::near::{MOST_PAIRS, in_geometry};
use crate::sort::{self, Entry};
use crate::workers::{Workers, room};

/// A column for each axis, with a vector's worth of spare places at the end.
#[derive(Debug)]
pub(super) struct Points<T, const D: usize>(pub [Vec<T>; D]);

impl<T, const D: usize> Default for Points<T, D> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

/// The bodies, sorted by the bucket of their [cell](motes_core::grid).
#[derive(Debug, Default)]
pub(super) struct Cells<T, const D: usize> {
    pub lattice: Lattice<T>,
    /// The table has `2^bits` buckets.
    pub bits: u32,
    pub order: Vec<Entry>,
    /// Where each bucket starts, and the last one ends.
    pub starts: Vec<u32>,
    pub centers: Points<T, D>,
}

/// The partners of one chunk of that order.
#[derive(Debug, Default)]
pub(super) struct List {
    /// Rows of places, a lane for each body of a gang. A body is its own partner, also once it has run out of others.
    pub partners: Vec<u32>,
    /// Where each gang's rows end.
    pub ends: Vec<usize>,
}

pub(super) fn search<T: Scalar, const D: usize>(
    workers: Workers,
    cells: &Cells<T, D>,
    space: &Option<Space<T, D>>,
    lists: &mut Vec<List>,
) -> Result<(), Error> {
    let listed = AtomicUsize::new(0);
    let has_memory = workers.fold(
        lists.par_iter_mut().enumerate(),
        true,
        |(chunk, list)| {
            let places = chunk * CHUNK..cells.order.len().min((chunk + 1) * CHUNK);
            on_lanes!(workers.unit, search_chunk::<T, D>(workers, (cells, space), places, list, &listed))
        },
        |a, b| a & b,
    );
    let outcome = match listed.into_inner() {
        _ if !has_memory => Err(Error::OutOfMemory),
        listed if listed > 2 * MOST_PAIRS => Err(Error::TooManyPairs),
        _ => return Ok(()),
    };
    lists.clear();
    outcome
}

/// Says whether there was memory for the list.
#[inline(always)]
fn search_chunk<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    workers: Workers,
    (cells, space): (&Cells<T, D>, &Option<Space<T, D>>),
    places: Range<usize>,
    list: &mut List,
    listed: &AtomicUsize,
) -> bool {
    list.partners.clear();
    list.ends.clear();
    let position = |place: usize| lanes::load::<T, D>(&cells.centers.0, place);
    let (reach, wide_space) = (cells.lattice.reach(cells.lattice.radius), lanes::splat_space::<L, D>(space));
    let (mut candidates, mut found) = (Candidates::<T, D>::default(), Vec::new());
    // Where each body of the present gang starts among those that were found.
    let mut starts = [0; WIDEST + 1];
    let mut end_of_cell = places.start;
    for place in places.clone() {
        if place == end_of_cell {
            let (cell, mut min, mut max) =
                (cells.lattice.cell(position(place)), position(place), position(place));
            // The numbers of cells wrap round, so a body that is very far away may have the same.
            let is_beside = |other: Vector<T, D>| {
                cells.lattice.cell(other) == cell
                    && (other - position(place)).length_squared() <= T::constant(4.0) * reach * reach
            };
            end_of_cell += 1;
            while end_of_cell < places.end && is_beside(position(end_of_cell)) {
                (min, max) = (min.smaller(position(end_of_cell)), max.larger(position(end_of_cell)));
                end_of_cell += 1;
            }
            candidates.find::<L>(workers, cells, space, [min, max], reach);
        }
        let (lane, center) = (place % L::WIDTH, lanes::splat(position(place)));
        let kept = &mut room(&mut found, starts[lane] + candidates.count + WIDEST, 0)[starts[lane]..];
        let count = starts[lane]
            + in_geometry!(&around(&wide_space, center, L::splat(reach)), |geometry| {
                candidates.keep_near(geometry, center, L::splat(reach * reach), kept)
            });
        starts[lane + 1..].fill(count);
        if lane + 1 == L::WIDTH || place + 1 == places.end {
            let Some(added) = list.add_gang(place - lane, &starts[..=L::WIDTH], &found) else { return false };
            if listed.fetch_add(added, Ordering::Relaxed) > 2 * MOST_PAIRS {
                break;
            }
        }
    }
    true
}

impl List {
    /// Lays out the partners of the bodies from a place on. Returns how many entries that took.
    #[inline(always)]
    fn add_gang(&mut self, first: usize, starts: &[usize], found: &[u32]) -> Option<usize> {
        let (width, old) = (starts.len() - 1, self.partners.len());
        let rows = starts.windows(2).map(|own| own[1] - own[0]).max()?;
        self.partners.try_reserve(rows * width).ok()?;
        self.partners.resize(old + rows * width, 0);
        for (lane, own) in starts.windows(2).enumerate() {
            let (own, mut rows) = (&found[own[0]..own[1]], self.partners[old..].chunks_exact_mut(width));
            own.iter().zip(&mut rows).for_each(|(&partner, row)| row[lane] = partner);
            rows.for_each(|row| row[lane] = (first + lane) as u32);
        }
        self.ends.push(self.partners.len() / width);
        Some(rows * width)
    }
}

/// The bodies that are within reach of a box, in id order.
#[derive(Default)]
struct Candidates<T, const D: usize> {
    count: usize,
    places: Vec<u32>,
    centers: Points<T, D>,
    /// Their indices and places, and as many again to sort them.
    entries: [Vec<Entry>; 2],
}

impl<T: Scalar, const D: usize> Candidates<T, D> {
    #[inline(always)]
    fn find<L: Lanes<Real = T>>(
        &mut self,
        workers: Workers,
        cells: &Cells<T, D>,
        space: &Option<Space<T, D>>,
        [min, max]: [Vector<T, D>; 2],
        reach: T,
    ) {
        self.count = 0;
        self.add_near::<L>(cells, [min, max], reach);
        if let Some(space) = space {
            let (size, reach) = (max - min, reach + space.slack());
            space.each_copy_near(
                min,
                reach + size.0.into_iter().fold(T::ZERO, T::larger),
                #[inline(always)]
                |copy| self.add_near::<L>(cells, [copy, copy + size], reach),
            );
        }
        self.put_in_order(workers, cells);
    }

    #[inline(always)]
    fn add_near<L: Lanes<Real = T>>(&mut self, cells: &Cells<T, D>, [min, max]: [Vector<T, D>; 2], reach: T) {
        let margin = Vector([reach; D]);
        let (first, last) = (cells.lattice.cell(min - margin), cells.lattice.cell(max + margin));
        let side =
            |axis: usize| if axis < D { last[axis].wrapping_sub(first[axis]) as u32 as usize + 1 } else { 1 };
        let (buckets, rows) = (1 << cells.bits, side(1).saturating_mul(side(2)));
        if rows.saturating_mul(side(0)) > buckets {
            return self.add_run::<L>(cells, 0..cells.order.len(), [min, max], reach);
        }
        for row in 0..rows {
            let steps = [0, row % side(1), row / side(1)];
            let cell = std::array::from_fn(|axis| first[axis].wrapping_add(steps[axis] as i32));
            let start = grid::bucket::<D>(cell, 0, cells.bits) as usize;
            let end = start + side(0);
            for [from, to] in [[start, end.min(buckets)], [0, end.saturating_sub(buckets)]] {
                self.add_run::<L>(
                    cells,
                    cells.starts[from] as usize..cells.starts[to] as usize,
                    [min, max],
                    reach,
                );
            }
        }
    }

    #[inline(always)]
    fn add_run<L: Lanes<Real = T>>(
        &mut self,
        cells: &Cells<T, D>,
        run: Range<usize>,
        [min, max]: [Vector<T, D>; 2],
        reach: T,
    ) {
        let kept = room(&mut self.places, self.count + run.len() + WIDEST, 0);
        for at in run.clone().step_by(L::WIDTH) {
            let center = lanes::load::<L, D>(&cells.centers.0, at);
            let gap = (lanes::splat(min) - center).larger(center - lanes::splat(max)).larger(Vector::zero());
            let bits =
                L::bits(gap.length_squared().at_most(L::splat(reach * reach))) & first_lanes(run.end - at);
            let places: [u32; WIDEST] = std::array::from_fn(|lane| (at + lane) as u32);
            L::keep(&places, bits, &mut kept[self.count..]);
            self.count += bits.count_ones() as usize;
        }
    }

    /// Packs the places of those within the root of `limit` of a point into `kept`. Returns how many they are.
    #[inline(always)]
    fn keep_near<L: Lanes<Real = T>>(
        &self,
        geometry: &impl Geometry<L, D>,
        center: Vector<L, D>,
        limit: L,
        kept: &mut [u32],
    ) -> usize {
        let padded = self.count.next_multiple_of(L::WIDTH);
        let (centers, mut count) = (self.centers.0.each_ref().map(|center| &center[..padded]), 0);
        for (vector, places) in self.places[..padded].chunks_exact(L::WIDTH).enumerate() {
            let offset = geometry.offset(center, lanes::load::<L, D>(&centers, vector * L::WIDTH));
            let bits = L::bits(offset.length_squared().less(limit));
            L::keep(places, bits, &mut kept[count..]);
            count += bits.count_ones() as usize;
        }
        count
    }

    /// Also drops those that were found twice, from two copies or through two cells with one bucket.
    fn put_in_order(&mut self, workers: Workers, cells: &Cells<T, D>) {
        let [entries, spare] = &mut self.entries;
        let by_index = |&place: &u32| Entry::new(cells.order[place as usize].index() as u32, place as usize);
        entries.clear();
        entries.extend(self.places[..self.count].iter().map(by_index));
        let bits = cells.order.len().next_power_of_two().ilog2();
        sort::sort(workers.shared_if(false), entries, room(spare, self.count, Entry::default()), bits);
        entries.dedup();
        self.count = entries.len();
        self.places.iter_mut().zip(&*entries).for_each(|(place, entry)| *place = entry.index() as u32);
        for (own, all) in self.centers.0.iter_mut().zip(&cells.centers.0) {
            let own = room(own, self.count + WIDEST, T::ZERO);
            own.iter_mut().zip(&*entries).for_each(|(value, entry)| *value = all[entry.index()]);
            // No test of a distance passes these.
            own[self.count..].fill(T::constant(f64::NAN));
        }
    }
}
