//! Each body's neighbours, in ascending id order.
//!
//! A body searches its own level and the coarser ones, which takes a few cells whatever the sizes. It tells
//! the larger bodies that it finds, since they could only find it by searching very many cells.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use motes_core::grid::{self, Lattice};
use motes_core::space::{Geometry, Space, separation};
use motes_core::{Contact, Vector};
use rayon::prelude::*;

use super::hash::SpatialHash;
use super::{CHUNK, Grain, Pair, in_geometry, sift};
use crate::Error;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::sort::Entry;
use crate::workers::{Workers, room};

/// The most pairs of neighbours. A heap of grains at one point would otherwise take all memory.
pub(crate) const MOST_PAIRS: usize = 1 << 27;
/// Set in the count of listed pairs when a list could not grow.
const NO_MEMORY: usize = 1 << (usize::BITS - 1);

/// The neighbours of one chunk of the hash's order.
#[derive(Debug, Default)]
pub(super) struct List {
    /// By body, then by the partner's id.
    pairs: Vec<Pair>,
    /// Those of them within the margin, if the lists have a skin.
    short: Vec<Pair>,
    is_shortened: bool,
    /// Pairs for larger bodies, which may be in other chunks.
    for_larger: Vec<Pair>,
    found: Vec<u32>,
    touching: Vec<Entry>,
}

impl List {
    /// The pairs that may touch now.
    pub fn candidates(&self) -> &[Pair] {
        if self.is_shortened { &self.short } else { &self.pairs }
    }
}

#[derive(Debug, Default)]
pub(super) struct Lists {
    pub chunks: Vec<List>,
    /// The pairs that touch, while `are_sorted`.
    sorted: Vec<Entry>,
    pub are_sorted: bool,
    spare: Vec<Entry>,
    /// The most entries that are known to find memory.
    provided_for: usize,
}

impl Lists {
    /// Fails, and leaves no lists, if they would take more than about `most` entries or more memory than there is.
    pub fn search<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        hash: &SpatialHash<T, D>,
        most: usize,
    ) -> Result<(), Error> {
        let count = hash.order.len();
        self.chunks.resize_with(count.div_ceil(CHUNK), List::default);
        let listed = AtomicUsize::new(0);
        workers.each(self.chunks.par_iter_mut().enumerate(), |(chunk, list)| {
            let bodies = chunk * CHUNK..count.min((chunk + 1) * CHUNK);
            on_lanes!(workers.unit, search_chunk::<T, D>(hash, bodies, list, &listed, most));
        });
        let outcome = match listed.into_inner() {
            NO_MEMORY.. => Err(Error::OutOfMemory),
            listed if listed > most => Err(Error::TooManyPairs),
            _ => self.provide(),
        };
        match outcome {
            Ok(()) if !hash.has_one_level() => self.tell_larger(workers, &hash.order),
            Ok(()) => {}
            Err(_) => self.chunks.clear(),
        }
        outcome
    }

    /// Checks that there is memory for the shorter lists that are drawn from these.
    fn provide(&mut self) -> Result<(), Error> {
        let entries: usize = self.chunks.iter().map(|list| list.pairs.len()).sum();
        if entries > self.provided_for.max(1 << 16) {
            let mut trial = Vec::<Pair>::new();
            std::hint::black_box(&mut trial)
                .try_reserve_exact(3 * entries)
                .map_err(|_| Error::OutOfMemory)?;
            // Once glibc has freed a large block whole, it stops giving blocks of that size back to the system.
            trial.shrink_to(1);
            self.provided_for = entries + entries / 4;
        }
        Ok(())
    }

    fn tell_larger(&mut self, workers: Workers, order: &[Entry]) {
        for from in 0..self.chunks.len() {
            while let Some(pair) = self.chunks[from].for_larger.pop() {
                self.chunks[pair.body as usize / CHUNK].pairs.push(pair);
            }
        }
        workers.each(self.chunks.par_iter_mut(), |list| {
            list.pairs
                .sort_unstable_by_key(|pair| Entry::new(pair.body, order[pair.partner as usize].index()));
        });
    }

    pub fn shorten<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        grains: &[Grain<T, D>],
        space: &Option<Space<T, D>>,
        margin: T,
    ) {
        workers.each(self.chunks.par_iter_mut(), |List { pairs, short, is_shortened, .. }| {
            on_lanes!(workers.unit, keep_within::<T, D>(margin, space, grains, pairs, short));
            *is_shortened = true;
        });
    }

    /// The indices of the bodies that touch, the lower as the key.
    pub fn touching<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        hash: &SpatialHash<T, D>,
        grains: &[Grain<T, D>],
    ) -> impl Iterator<Item = &Entry> {
        workers.each(self.chunks.par_iter_mut(), |list| {
            let mut touching = std::mem::take(&mut list.touching);
            touching.clear();
            let note = |pair: Pair| {
                let [body, partner] =
                    [pair.body, pair.partner].map(|place| hash.order[place as usize].index());
                if body < partner {
                    touching.push(Entry::new(body as u32, partner));
                }
            };
            in_geometry!(&hash.space, |space| {
                sift(list.candidates(), grains, |body, partner| body.touches(partner, space), note);
            });
            list.touching = touching;
        });
        self.chunks.iter().flat_map(|list| &list.touching)
    }

    /// The same, in ascending order.
    pub fn touching_in_order<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        hash: &SpatialHash<T, D>,
        grains: &[Grain<T, D>],
    ) -> &[Entry] {
        if !std::mem::replace(&mut self.are_sorted, true) {
            let mut sorted = std::mem::take(&mut self.sorted);
            sorted.clear();
            self.touching(workers, hash, grains).for_each(|&pair| sorted.push(pair));
            // Each body's partners are in order already, which is all that the sort needs.
            let spare = room(&mut self.spare, sorted.len(), Entry::default());
            crate::sort::sort(workers, &mut sorted, spare, hash.order.len().next_power_of_two().ilog2());
            self.sorted = sorted;
        }
        &self.sorted
    }
}

#[inline(always)]
fn keep_within<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    margin: T,
    space: &Option<Space<T, D>>,
    grains: &[Grain<T, D>],
    pairs: &[Pair],
    short: &mut Vec<Pair>,
) {
    let (space, mut count) = (lanes::splat_space::<L, D>(space), 0);
    short.resize(pairs.len(), Pair::default());
    for pairs in pairs.chunks(L::WIDTH) {
        let last = pairs.len() - 1;
        let (body, radius) = Grain::spheres::<L>(
            #[inline(always)]
            |lane| &grains[pairs[lane.min(last)].body as usize],
        );
        let (partner, its_radius) = Grain::spheres::<L>(
            #[inline(always)]
            |lane| &grains[pairs[lane.min(last)].partner as usize],
        );
        let mut bits =
            L::bits(Contact::touches(space.offset(body, partner), radius + its_radius + L::splat(margin)));
        for &pair in pairs {
            short[count] = pair;
            count += (bits & 1) as usize;
            bits >>= 1;
        }
    }
    short.truncate(count);
}

#[inline(always)]
fn search_chunk<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    hash: &SpatialHash<T, D>,
    bodies: Range<usize>,
    list: &mut List,
    listed: &AtomicUsize,
    most: usize,
) {
    let List { pairs, for_larger, found, is_shortened, .. } = list;
    pairs.clear();
    *is_shortened = false;
    let one_level = hash.has_one_level();
    let level_of = |place: usize| if one_level { 0 } else { grid::level(hash.radii[place], hash.largest) };
    let mut counted = 0;
    if listed.load(Ordering::Relaxed) > most {
        return;
    }
    for body in bodies {
        let (first, own_level) = (pairs.len(), level_of(body));
        let mut search = Search::new(hash, body, found);
        for level in 0..own_level + 1 {
            let Some(lattice) = &hash.levels[level] else { continue };
            let before = search.count;
            search.level::<L>(level, lattice);
            if !one_level {
                // A cell of another level may share the bucket.
                for at in before..std::mem::replace(&mut search.count, before) {
                    search.found[search.count] = search.found[at];
                    search.count += usize::from(level_of(search.found[at] as usize) == level);
                }
            }
        }
        let count = search.count;
        let grows =
            |list: &mut Vec<Pair>| list.capacity() - list.len() >= count || list.try_reserve(count).is_ok();
        if !grows(pairs) || own_level > 0 && !grows(for_larger) {
            // Other threads need a little memory to stop.
            *pairs = Vec::new();
            listed.fetch_or(NO_MEMORY, Ordering::Relaxed);
            return;
        }
        in_order(&mut found[..count], &hash.order, |partner| pairs.push(Pair { body: body as u32, partner }));
        if own_level > 0 {
            let larger = pairs[first..].iter().filter(|pair| level_of(pair.partner as usize) < own_level);
            for_larger.extend(larger.map(|pair| Pair { body: pair.partner, partner: pair.body }));
        }
        if pairs.len() - counted > 1 << 14 {
            if listed.fetch_add(pairs.len() - counted, Ordering::Relaxed) > most {
                return;
            }
            counted = pairs.len();
        }
    }
}

/// Visits partners in id order, and once only if two rows of cells shared their bucket.
#[inline(always)]
pub(super) fn in_order(partners: &mut [u32], order: &[Entry], mut visit: impl FnMut(u32)) {
    const FEW: usize = 32;
    let index = |partner: u32| order[partner as usize].index() as u32;
    match *partners {
        [] => {}
        [only] => visit(only),
        // A partner's rank is the number of those before it. Counting them takes vectors and no branch.
        _ if partners.len() <= FEW => {
            let (mut indices, mut ranks, mut ranked) = ([0; FEW], [0u32; FEW], [0; FEW]);
            indices.iter_mut().zip(&*partners).for_each(|(place, &partner)| *place = index(partner));
            for &other in &indices[..partners.len()] {
                for at in 0..FEW {
                    ranks[at] += u32::from(other < indices[at]);
                }
            }
            let mut taken = 0u32;
            for (&partner, &rank) in partners.iter().zip(&ranks) {
                ranked[rank as usize % FEW] = partner;
                taken |= 1 << rank;
            }
            while taken != 0 {
                visit(ranked[taken.trailing_zeros() as usize]);
                taken &= taken - 1;
            }
        }
        _ => {
            partners.sort_unstable_by_key(|&partner| index(partner));
            partners.chunk_by(u32::eq).for_each(|same| visit(same[0]));
        }
    }
}

/// The search for all that touch one body.
pub(super) struct Search<'a, T, const D: usize> {
    hash: &'a SpatialHash<T, D>,
    body: usize,
    pub center: Vector<T, D>,
    pub radius: T,
    found: &'a mut Vec<u32>,
    pub count: usize,
}

impl<'a, T: Scalar, const D: usize> Search<'a, T, D> {
    #[inline(always)]
    pub fn new(hash: &'a SpatialHash<T, D>, body: usize, found: &'a mut Vec<u32>) -> Self {
        Self {
            hash,
            body,
            center: lanes::load(&hash.centers, body),
            radius: hash.radii[body],
            found,
            count: 0,
        }
    }

    #[inline(always)]
    pub fn level<L: Lanes<Real = T>>(&mut self, level: usize, lattice: &Lattice<T>) {
        self.cells::<L>(level, lattice);
        if self.hash.space.is_some() {
            self.across_faces(
                lattice.reach(self.radius),
                #[inline(always)]
                |search| search.cells::<L>(level, lattice),
            );
        }
    }

    /// Searches again from each copy of the body that is within `reach` of the box.
    #[inline(always)]
    pub fn across_faces(&mut self, reach: T, mut search: impl FnMut(&mut Self)) {
        let Some(space) = &self.hash.space else { return };
        let (center, radius) = (self.center, self.radius);
        self.radius = radius + space.slack();
        space.each_copy_near(
            center,
            reach,
            #[inline(always)]
            |copy| {
                self.center = copy;
                search(self);
            },
        );
        (self.center, self.radius) = (center, radius);
    }

    #[inline(always)]
    fn cells<L: Lanes<Real = T>>(&mut self, level: usize, lattice: &Lattice<T>) {
        let (first, sides) = lattice.span(self.center, self.radius);
        let (starts, buckets) = (&self.hash.starts, 1 << self.hash.bits);
        let across = (sides[0] as usize).min(buckets);
        let layers = self.hash.layers;
        let (lowest, high) = if D == 3 { layers.span(first[D - 1], sides[D - 1]) } else { (0, 1) };
        for z in 0..high {
            for y in 0..sides[1] {
                let cell =
                    [first[0], first[1].wrapping_add_unsigned(y), layers.wrapped(lowest.wrapping_add(z))];
                let cell = std::array::from_fn(|axis| cell[axis]);
                let start = grid::bucket::<D>(cell, level, self.hash.bits) as usize;
                self.run::<L>(starts[start] as usize..starts[buckets.min(start + across)] as usize);
                if start + across > buckets {
                    self.run::<L>(0..starts[start + across - buckets] as usize);
                }
            }
        }
    }

    /// Tests a run of the hash's order. Most are shorter than a vector, so the first test is made even if
    /// the run is empty.
    #[inline(always)]
    pub fn run<L: Lanes<Real = T>>(&mut self, Range { mut start, end }: Range<usize>) {
        let found = room(self.found, self.count + (end - start) + WIDEST, 0);
        loop {
            let offset =
                separation(lanes::splat(self.center), lanes::load::<L, D>(&self.hash.centers, start));
            let reach = L::load(&self.hash.radii[start..]) + L::splat(self.radius);
            let itself = 1 << self.body.wrapping_sub(start).min(WIDEST);
            let bits = L::bits(Contact::touches(offset, reach)) & first_lanes(end - start) & !itself;
            let places: [u32; WIDEST] = std::array::from_fn(|lane| (start + lane) as u32);
            L::keep(&places, bits, &mut found[self.count..]);
            self.count += bits.count_ones() as usize;
            start += L::WIDTH;
            if start >= end {
                return;
            }
        }
    }
}
