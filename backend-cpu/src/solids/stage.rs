//! The move of solids on all cores, with the bits of [`motes_core::solids::sweep`].

use std::ops::Range;

use motes_core::solids::law::Setting;
use motes_core::solids::{Impact, Island, Mover, Pair, form_islands, is_solid};
use motes_core::{Real, Record, Rules, Vector};
use rayon::prelude::*;

use super::SweptBins;
use super::grains::Grains;
use super::sleep::{Sleep, WORTH_SLEEPING};
use crate::workers::Workers;

/// A thread takes islands until it has this many solids and pairs.
const BATCH_SIZE: usize = 512;

/// Shorter lists are sorted on one thread.
const PARALLEL_SORT: usize = 8192;

/// Storage for the solids of one world. It is only a cache, so the bodies may change in any way between calls.
#[derive(Debug, Default)]
pub(crate) struct SolidStage<T: Real, const D: usize> {
    bins: SweptBins<T, D>,
    movers: Vec<Mover<T, D>>,
    /// The island and index of each mover that is no wall, sorted.
    order: Vec<(u32, u32)>,
    pairs: Vec<Pair<T>>,
    batches: Vec<Batch<T, D>>,
    pub(super) grains: Grains<T, D>,
}

/// Whole islands, as ranges of the order and of the pairs, and one thread's copy of them.
#[derive(Debug, Default)]
struct Batch<T, const D: usize> {
    islands: Vec<(Range<usize>, Range<usize>)>,
    movers: Vec<Mover<T, D>>,
    members: Vec<u32>,
    pairs: Vec<Pair<T>>,
    impacts: Vec<Impact>,
    strayed: bool,
    sleep: Sleep<T>,
}

/// Gives bins the side that the rules ask for.
pub(super) fn fit<T: Real, const D: usize>(bins: &mut SweptBins<T, D>, rules: &Rules<'_>) {
    if let Some(solids) = rules.solids()
        && 1.0 / solids.bin != bins.per_bin
    {
        *bins = SweptBins::new(solids.bin).unwrap_or_default();
    }
}

fn sort<E: Send, K: Ord>(workers: Workers, list: &mut [E], key: impl Fn(&E) -> K + Sync) {
    if workers.threads == 1 || list.len() < PARALLEL_SORT {
        list.sort_unstable_by_key(key)
    } else {
        list.par_sort_unstable_by_key(key)
    }
}

impl<T: Real, const D: usize> SolidStage<T, D> {
    /// [`motes_core::solids::sweep`], which here cannot run out of room.
    pub fn sweep(
        &mut self,
        workers: Workers,
        bodies: &mut [Record<T, D>],
        before: &[Vector<T, D>],
        rules: &Rules<'_>,
        observe: Option<&mut dyn FnMut(Impact)>,
    ) -> u64 {
        let setting = Setting::new(rules);
        let solids = bodies.iter().enumerate().filter(|(_, body)| is_solid(body));
        self.movers.clear();
        self.movers.extend(solids.map(|(index, body)| Mover::new(index, body, before[index], &setting)));
        fit(&mut self.bins, rules);
        loop {
            self.find_islands(workers);
            if !self.resolve(workers, &setting, false).iter().any(|batch| batch.strayed) {
                break;
            }
        }
        if let Some(observe) = observe {
            self.resolve(workers, &setting, true)
                .iter()
                .flat_map(|batch| &batch.impacts)
                .copied()
                .for_each(observe);
        }
        self.movers.iter().for_each(|mover| mover.finish(&mut bodies[mover.body as usize]));
        self.movers.iter().filter(|mover| mover.stalled()).count() as u64
    }

    fn find_islands(&mut self, workers: Workers) {
        let Self { bins, movers, order, pairs, .. } = self;
        bins.hold(movers.iter().map(|mover| mover.room));
        bins.find_pairs(workers);
        let moving = bins.found().filter(|pair| !pair.iter().all(|&index| movers[index as usize].is_wall()));
        pairs.clear();
        pairs.extend(moving.map(|[one, other]| Pair::new(one, other)));
        form_islands(movers, pairs);
        sort(workers, pairs, |pair| (pair.island, pair.movers));
        order.clear();
        order.extend(
            (0..).zip(&*movers).filter(|(_, mover)| !mover.is_wall()).map(|(i, mover)| (mover.island, i)),
        );
        sort(workers, order, |&key| key);
    }

    /// Resolves the islands that have gained pairs, or all of them if their impacts are wanted.
    fn resolve(&mut self, workers: Workers, setting: &Setting<T, D>, observe: bool) -> &[Batch<T, D>] {
        let Self { movers, order, pairs, batches, .. } = self;
        batches.iter_mut().for_each(|batch| batch.islands.clear());
        let (mut members, mut own, mut used, mut size) = (0..0, 0..0, 0, BATCH_SIZE);
        for island in order.chunk_by(|one, other| one.0 == other.0) {
            let first = island[0].0;
            members = members.end..members.end + island.len();
            own = own.end..own.end + pairs[own.end..].iter().take_while(|pair| pair.island == first).count();
            if observe || !movers[first as usize].is_resolved_with(own.len()) {
                if size >= BATCH_SIZE {
                    (used, size) = (used + 1, 0);
                    batches.resize_with(used.max(batches.len()), Batch::default);
                }
                batches[used - 1].islands.push((members.clone(), own.clone()));
                size += members.len() + own.len();
            }
        }
        let batches = &mut batches[..used];
        workers.each(batches.par_iter_mut(), |batch| batch.resolve(movers, order, pairs, setting, observe));
        for batch in &*batches {
            let indices = batch.islands.iter().flat_map(|(members, _)| &order[members.clone()]);
            indices.zip(&batch.movers).for_each(|(&(_, index), mover)| movers[index as usize] = *mover);
        }
        batches
    }
}

impl<T: Real, const D: usize> Batch<T, D> {
    /// Leaves the members of all its islands in `self.movers`, in order.
    fn resolve(
        &mut self,
        all: &[Mover<T, D>],
        order: &[(u32, u32)],
        all_pairs: &[Pair<T>],
        setting: &Setting<T, D>,
        observe: bool,
    ) {
        let Self { islands, movers, members, pairs, impacts, strayed, sleep } = self;
        movers.clear();
        impacts.clear();
        *strayed = false;
        for (island, own) in
            islands.iter().map(|(island, own)| (&order[island.clone()], &all_pairs[own.clone()]))
        {
            let start = movers.len();
            movers.extend(island.iter().map(|&(_, index)| all[index as usize]));
            members.clear();
            members.extend(start as u32..movers.len() as u32);
            pairs.clear();
            for pair in own {
                let [one, other] = pair.movers.map(|index| {
                    // Whatever is no member is a wall, which is only read, so each pair may have a copy.
                    island.binary_search(&(pair.island, index)).map(|place| start + place).unwrap_or_else(
                        |_| {
                            movers.push(all[index as usize]);
                            movers.len() - 1
                        },
                    )
                });
                pairs.push(Pair::new(one as u32, other as u32));
            }
            let log: &mut dyn FnMut(Impact) = &mut |impact| impacts.push(impact);
            let (mut island, observe) = (Island { movers, members, pairs, setting }, observe.then_some(log));
            *strayed |= match island.members.len() {
                ..WORTH_SLEEPING => island.resolve(observe),
                _ => sleep.resolve(&mut island, observe),
            };
            movers.truncate(start + members.len());
        }
    }
}
