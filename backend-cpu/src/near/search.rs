//! Each body's neighbours, in ascending id order.
//!
//! A body searches its own level and the coarser ones, which takes a few cells whatever the sizes. It tells
//! the larger bodies that it finds, since they could only find it by searching very many cells.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use motes_core::grid::{self, Lattice};
use motes_core::{Contact, Vector};
use rayon::prelude::*;

use super::hash::SpatialHash;
use super::{CHUNK, Grain, Pair};
use crate::Error;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::sort::Entry;
use crate::workers::{Workers, room};

/// The most pairs of neighbours. A heap of grains at one point would otherwise take all memory.
pub(crate) const MOST_PAIRS: usize = 1 << 27;

/// The neighbours of one chunk of the hash's order.
#[derive(Debug, Default)]
pub(super) struct List {
    /// By body, then by the partner's id.
    pub pairs: Vec<Pair>,
    /// Pairs for larger bodies, which may be in other chunks.
    for_larger: Vec<Pair>,
    found: Vec<u32>,
    touching: Vec<Entry>,
}

#[derive(Debug, Default)]
pub(super) struct Lists {
    pub chunks: Vec<List>,
    sorted: Vec<Entry>,
    spare: Vec<Entry>,
}

impl Lists {
    pub fn search<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        hash: &SpatialHash<T, D>,
    ) -> Result<(), Error> {
        let count = hash.order.len();
        self.chunks.resize_with(count.div_ceil(CHUNK), List::default);
        let listed = AtomicUsize::new(0);
        workers.each(self.chunks.par_iter_mut().enumerate(), |(chunk, list)| {
            let bodies = chunk * CHUNK..count.min((chunk + 1) * CHUNK);
            on_lanes!(workers.unit, search_chunk::<T, D>(hash, bodies, list, &listed));
        });
        if listed.into_inner() > 2 * MOST_PAIRS {
            self.chunks.clear();
            return Err(Error::TooManyPairs);
        }
        if !hash.has_one_level() {
            self.tell_larger(workers, &hash.order);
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

    /// The indices of the bodies that touch, the lower first, in ascending order.
    pub fn touching<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        order: &[Entry],
        grains: &[Grain<T, D>],
        pairs: &mut Vec<[u32; 2]>,
    ) {
        workers.each(self.chunks.par_iter_mut(), |list| {
            list.touching.clear();
            for pair in &list.pairs {
                let (body, partner) = (pair.body as usize, pair.partner as usize);
                if grains[body].touches(&grains[partner]) && order[body].index() < order[partner].index() {
                    list.touching.push(Entry::new(order[body].index() as u32, order[partner].index()));
                }
            }
        });
        self.sorted.clear();
        self.chunks.iter().for_each(|list| self.sorted.extend(&list.touching));
        // Each body's partners are in order already, which is all that the sort needs.
        let spare = room(&mut self.spare, self.sorted.len(), Entry::default());
        crate::sort::sort(workers, &mut self.sorted, spare, order.len().next_power_of_two().ilog2());
        pairs.clear();
        pairs.extend(self.sorted.iter().map(|entry| [entry.key(), entry.index() as u32]));
    }
}

#[inline(always)]
fn search_chunk<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    hash: &SpatialHash<T, D>,
    bodies: Range<usize>,
    list: &mut List,
    listed: &AtomicUsize,
) {
    let List { pairs, for_larger, found, .. } = list;
    pairs.clear();
    let one_level = hash.has_one_level();
    let level_of = |place: usize| if one_level { 0 } else { grid::level(hash.radii[place], hash.largest) };
    let mut counted = 0;
    for body in bodies {
        let (first, own_level) = (pairs.len(), level_of(body));
        for level in 0..=own_level {
            let Some(lattice) = &hash.levels[level] else { continue };
            let mut search = Search {
                hash,
                center: lanes::load(&hash.centers, body),
                radius: hash.radii[body],
                found,
                count: 0,
            };
            search.level::<L>(level, lattice);
            let count = search.count;
            for &partner in &found[..count] {
                if partner as usize != body && level_of(partner as usize) == level {
                    pairs.push(Pair { body: body as u32, partner });
                }
            }
        }
        sort_partners(pairs, first, &hash.order);
        if own_level > 0 {
            let larger = pairs[first..].iter().filter(|pair| level_of(pair.partner as usize) < own_level);
            for_larger.extend(larger.map(|pair| Pair { body: pair.partner, partner: pair.body }));
        }
        if pairs.len() - counted > 1 << 14 {
            if listed.fetch_add(pairs.len() - counted, Ordering::Relaxed) > 2 * MOST_PAIRS {
                return;
            }
            counted = pairs.len();
        }
    }
}

/// Puts the pairs from `first` on in order, and drops those met twice because two rows share a bucket.
#[inline(always)]
fn sort_partners(pairs: &mut Vec<Pair>, first: usize, order: &[Entry]) {
    let own = &mut pairs[first..];
    if own.len() < 2 {
        return;
    }
    own.sort_unstable_by_key(|pair| order[pair.partner as usize].index());
    let mut kept = 1;
    for at in 1..own.len() {
        own[kept] = own[at];
        kept += usize::from(own[kept].partner != own[kept - 1].partner);
    }
    pairs.truncate(first + kept);
}

/// The search for all that touch one body.
struct Search<'a, T, const D: usize> {
    hash: &'a SpatialHash<T, D>,
    center: Vector<T, D>,
    radius: T,
    found: &'a mut Vec<u32>,
    count: usize,
}

impl<T: Scalar, const D: usize> Search<'_, T, D> {
    #[inline(always)]
    fn level<L: Lanes<Real = T>>(&mut self, level: usize, lattice: &Lattice<T>) {
        let (first, last) = lattice.span(self.center, self.radius);
        let (starts, buckets) = (&self.hash.starts, 1 << self.hash.bits);
        let across = (first[0].abs_diff(last[0]) as usize + 1).min(buckets);
        for z in if D == 3 { first[D - 1]..last[D - 1] + 1 } else { 0..1 } {
            for y in first[1]..last[1] + 1 {
                let cell = std::array::from_fn(|axis| [first[0], y, z][axis]);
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
    fn run<L: Lanes<Real = T>>(&mut self, Range { mut start, end }: Range<usize>) {
        let found = room(self.found, self.count + (end - start) + WIDEST, 0);
        loop {
            let offset = lanes::load::<L, D>(&self.hash.centers, start) - lanes::splat(self.center);
            let reach = L::load(&self.hash.radii[start..]) + L::splat(self.radius);
            let bits = L::bits(Contact::touches(offset, reach)) & first_lanes(end - start);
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
