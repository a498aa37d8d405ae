//! The top of the tree that one process would build, which all ranks agree on without seeing each other's bodies:
//! bounds join exactly, and where a cell divides depends only on keys.
//!
//! A cell is divided only if the end of a rank's stretch falls in it. The others are *twigs*, each of one rank.

use std::ops::Range;

use motes_core::Vector;
use motes_core::pyramid::Bounds;

use crate::far::Source;
use crate::far::shape::{self, Shaper};
use crate::lanes::Scalar;
use crate::ranks::Network;
use crate::sort::Entry;
use crate::workers::Workers;

/// A stretch may miss its intended end by one part in this many of an even share.
const FINENESS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Branch {
    /// Its bodies' places in the order of all ranks together.
    pub places: Range<usize>,
    /// Those that this rank brought, by their places in its own order.
    pub brought: Range<usize>,
    pub halves: Option<[usize; 2]>,
    /// The ranks of its first twig and of its last.
    pub ranks: [usize; 2],
    /// The least and the greatest.
    keys: [u32; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Top {
    /// The root first, and each before its halves. Empty if there are no bodies.
    pub cells: Vec<Branch>,
    /// In order.
    pub twigs: Vec<usize>,
}

/// This rank's bodies: an entry for each of some sources, in id order until it is sorted.
pub(crate) struct Brought<'a, T, const D: usize> {
    pub sources: &'a [Source<T, D>],
    pub order: &'a mut [Entry],
    pub spare: &'a mut [Entry],
}

impl Top {
    /// Sorts what was brought as far as that needs. `ends` are those of the stretches, as shares of all bodies. A cell of
    /// at most `whole` bodies is never divided.
    pub fn agree<T: Scalar, const D: usize>(
        (network, workers): (&Network, Workers),
        mut brought: Brought<'_, T, D>,
        ends: &[f64],
        whole: usize,
    ) -> Self {
        let total = network.sums([brought.order.len() as u64])[0] as usize;
        let mut top = Self::default();
        if total == 0 {
            return top;
        }
        let cuts: Vec<_> =
            ends[..ends.len() - 1].iter().map(|end| (end * total as f64).round() as usize).collect();
        let whole = whole.max(total / (FINENESS * ends.len()));
        let rank_at = |place: usize| cuts.partition_point(|&cut| cut <= place);
        top.cells.push(Branch::new(0..total, 0..brought.order.len()));
        let mut level = 0..1;
        while !level.is_empty() {
            let is_cut = |Branch { places, .. }: &Branch| {
                places.len() > whole && rank_at(places.start) != rank_at(places.end - 1)
            };
            let mut open: Vec<_> = level.clone().filter(|&cell| is_cut(&top.cells[cell])).collect();
            top.key((network, workers), &open, &mut brought);
            // Bodies that are all at one point stay together.
            open.retain(|&cell| !top.cells[cell].is_alike());
            top.divide(network, &open, brought.order);
            level = level.end..top.cells.len();
        }
        top.deal(0, &rank_at);
        top
    }

    /// The twigs of one rank, in order.
    pub fn twigs_of(&self, rank: usize) -> impl Iterator<Item = &Branch> + Clone {
        self.twigs.iter().map(|&twig| &self.cells[twig]).filter(move |twig| twig.ranks[0] == rank)
    }

    /// Each cell that has halves, after those halves.
    pub fn branches_upwards(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        self.cells.iter().enumerate().rev().filter_map(|(cell, branch)| Some((cell, branch.halves?)))
    }

    /// Keys those of some cells whose keys are all equal, against their own bounds.
    fn key<T: Scalar, const D: usize>(
        &mut self,
        (network, workers): (&Network, Workers),
        cells: &[usize],
        Brought { sources, order, spare }: &mut Brought<'_, T, D>,
    ) {
        let alike: Vec<_> = cells.iter().copied().filter(|&cell| self.cells[cell].is_alike()).collect();
        if alike.is_empty() {
            return;
        }
        let own = |&cell: &usize| {
            let members = &order[self.cells[cell].brought.clone()];
            (!members.is_empty())
                .then(|| shape::bounds(members.iter().map(|entry| sources[entry.index()].position)))
        };
        for (&cell, bounds) in alike.iter().zip(join_bounds(network, alike.iter().map(own))) {
            let members = self.cells[cell].brought.clone();
            Shaper { workers, sources, leaf: 0 }.key(
                &mut order[members.clone()],
                &mut spare[members],
                &bounds,
            );
        }
        self.find_keys(network, &alike, order);
    }

    fn find_keys(&mut self, network: &Network, cells: &[usize], order: &[Entry]) {
        let own = |&cell: &usize| match order[self.cells[cell].brought.clone()] {
            [] => [f64::NEG_INFINITY; 2],
            [first @ last] | [first, .., last] => [-f64::from(first.key()), last.key().into()],
        };
        let mut keys: Vec<_> = cells.iter().map(own).collect();
        network.maximise(keys.as_flattened_mut());
        for (&cell, [least, greatest]) in cells.iter().zip(keys) {
            self.cells[cell].keys = [-least as u32, greatest as u32];
        }
    }

    /// As [`split`](motes_core::pyramid::split) does.
    fn divide(&mut self, network: &Network, cells: &[usize], order: &[Entry]) {
        if cells.is_empty() {
            return;
        }
        let below = |&cell: &usize| {
            let Branch { ref brought, keys: [least, greatest], .. } = self.cells[cell];
            order[brought.clone()].partition_point(|entry| entry.key() >> (least ^ greatest).ilog2() & 1 == 0)
                as u64
        };
        let own: Vec<_> = cells.iter().map(below).collect();
        let (mut all, first) = (own.clone(), self.cells.len());
        network.add_up(&mut all);
        for ((&cell, own), all) in cells.iter().zip(own).zip(all) {
            let Branch { places, brought, .. } = self.cells[cell].clone();
            let (middle, own_middle) = (places.start + all as usize, brought.start + own as usize);
            self.cells[cell].halves = Some([self.cells.len(), self.cells.len() + 1]);
            self.cells.push(Branch::new(places.start..middle, brought.start..own_middle));
            self.cells.push(Branch::new(middle..places.end, own_middle..brought.end));
        }
        self.find_keys(network, &Vec::from_iter(first..self.cells.len()), order);
    }

    /// Gives each twig to the rank whose stretch holds its middle.
    fn deal(&mut self, cell: usize, rank_at: &dyn Fn(usize) -> usize) -> [usize; 2] {
        let Branch { ref places, halves, .. } = self.cells[cell];
        self.cells[cell].ranks = match halves {
            Some([lower, upper]) => [self.deal(lower, rank_at)[0], self.deal(upper, rank_at)[1]],
            None => {
                self.twigs.push(cell);
                [rank_at(places.start.midpoint(places.end)); 2]
            }
        };
        self.cells[cell].ranks
    }
}

impl Branch {
    fn new(places: Range<usize>, brought: Range<usize>) -> Self {
        Self { places, brought, halves: None, ranks: [0; 2], keys: [0; 2] }
    }

    fn is_alike(&self) -> bool {
        self.keys[0] == self.keys[1]
    }
}

/// For each of some cells, the bounds of what all ranks have of it.
pub(crate) fn join_bounds<T: Scalar, const D: usize>(
    network: &Network,
    own: impl Iterator<Item = Option<Bounds<T, D>>>,
) -> Vec<Bounds<T, D>> {
    let corners = |bounds: Bounds<T, D>| [-bounds.min, bounds.max].map(|corner| corner.0.map(T::to_f64));
    let mut all: Vec<_> = own.map(|bounds| bounds.map_or([[f64::NEG_INFINITY; D]; 2], corners)).collect();
    network.maximise(all.as_flattened_mut().as_flattened_mut());
    let corner = |values: [f64; D]| Vector(values.map(T::constant));
    all.into_iter().map(|[min, max]| Bounds { min: -corner(min), max: corner(max) }).collect()
}
