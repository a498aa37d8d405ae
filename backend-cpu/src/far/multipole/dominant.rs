//! Finds the [dominant](motes_core::multipole::dominant) bodies, and sums what the tree leaves out.

use motes_core::multipole::Method;
use motes_core::multipole::dominant::{self, BINADES_ABOVE, BLOCK, MOST, binade};
use motes_core::{Mutual, Softening, Vector};
use rayon::prelude::*;

use super::Input;
use super::rows::{Quad, pack, unpack};
use crate::bodies::Column;
use crate::far::Source;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::ranks::{Network, Parcel};
use crate::sort::Entry;
use crate::workers::Workers;

type Columns<T, const D: usize> = [Column<T, MOST>; D];

#[derive(Debug, Default)]
pub(super) struct Dominant<T, const D: usize> {
    places: Vec<usize>,
    bodies: Vec<Quad<T>>,
    /// The pull of each block on them.
    pulls: Vec<Columns<T, D>>,
    /// How many of them are on earlier ranks.
    earlier: usize,
}

impl<T: Scalar, const D: usize> Dominant<T, D> {
    /// Puts the sources in order, with no weight for those that are dominant.
    pub fn set_apart(
        &mut self,
        workers: Workers,
        sources: &[Source<T, D>],
        order: &[Entry],
        sorted: &mut Vec<Quad<T>>,
    ) {
        let [least, greatest] = arrange(workers, sources, order, sorted);
        self.take_from(sorted, (greatest >= least + BINADES_ABOVE).then(|| count_by_binade(sources)));
    }

    /// Without the count of all bodies in each binade, none is dominant.
    fn take_from(&mut self, sorted: &mut [Quad<T>], counts: Option<Vec<u64>>) {
        self.places.clear();
        self.bodies.clear();
        let Some(counts) = counts else { return };
        let from = |binade: u32| counts[binade as usize..].iter().sum::<u64>() as usize;
        let threshold = dominant::threshold::<T>(from(0), from);
        for (place, body) in sorted.iter_mut().enumerate().filter(|(_, body)| binade(body[3]) >= threshold) {
            self.places.push(place);
            self.bodies.push(*body);
            body[3] = T::ZERO;
        }
    }

    /// Replaces their own fields, and adds their pulls to all.
    pub fn add(&mut self, input: Input<'_, T>, fields: &mut [Vector<T, D>]) {
        if self.places.is_empty() {
            return;
        }
        self.sum_blocks(input, input.bodies);
        for (at, &place) in self.places.iter().enumerate() {
            fields[place] = self.pulls.iter().fold(Vector::ZERO, |sum, pulls| sum + lanes::load(pulls, at));
        }
        self.pull_on_all(input, fields);
    }

    /// Finds the pull on them of each block of some bodies.
    fn sum_blocks(&mut self, Input { workers, method, .. }: Input<'_, T>, bodies: &[Quad<T>]) {
        self.pulls.resize(bodies.len().div_ceil(BLOCK), [Column::ZERO; D]);
        workers.each(bodies.par_chunks(BLOCK).zip(&mut self.pulls), |(block, pulls)| {
            let (mut own, count) = ([Vector::ZERO; MOST], self.bodies.len());
            add_on(workers, method, &self.bodies, block, &mut own[..count]);
            own.iter().enumerate().for_each(|(at, &pull)| lanes::store(pull, pulls, at));
        });
    }

    fn pull_on_all(&self, Input { workers, method, bodies, .. }: Input<'_, T>, fields: &mut [Vector<T, D>]) {
        workers.each(bodies.par_chunks(BLOCK).zip(fields.par_chunks_mut(BLOCK)), |(block, fields)| {
            add_on(workers, method, block, &self.bodies, fields);
        });
    }
}

/// The same where the bodies are one rank's stretch of the order. It then holds the dominant bodies of all ranks, and
/// the places of its own.
impl<T: crate::ranks::Wired, const D: usize> Dominant<T, D> {
    pub fn set_apart_on_ranks(
        &mut self,
        (network, workers): (&Network, Workers),
        (sources, order): (&[Source<T, D>], &[Entry]),
        sorted: &mut Vec<Quad<T>>,
    ) {
        let [least, greatest] = arrange(workers, sources, order, sorted).map(f64::from);
        let [below, greatest] = network.maxima([-least, greatest]);
        let counts = (greatest + below >= BINADES_ABOVE.into()).then(|| {
            let mut counts = count_by_binade(sources);
            network.add_up(&mut counts);
            counts
        });
        self.take_from(sorted, counts);
        let all = network.gather(&self.bodies.iter().copied().collect());
        self.earlier = all[..network.rank()].iter().cloned().flat_map(Parcel::rest::<Quad<T>>).count();
        self.bodies = all.into_iter().flat_map(Parcel::rest).collect();
    }

    /// `first` is the place of the stretch in the whole order. A block may begin on one rank and end on another.
    pub fn add_on_ranks(
        &mut self,
        network: &Network,
        input: Input<'_, T>,
        first: usize,
        fields: &mut [Vector<T, D>],
    ) {
        if self.bodies.is_empty() {
            return;
        }
        let (head, rest) =
            input.bodies.split_at((first.next_multiple_of(BLOCK) - first).min(input.bodies.len()));
        self.sum_blocks(input, rest);
        // The sum over the blocks before the last one that has begun, and that one's so far.
        let zeros = vec![Vector::<T, D>::ZERO; self.bodies.len()];
        let mut sums = network.relay(Parcel::of(&[zeros.clone(), zeros]), |mut parcel| {
            let [mut closed, mut open]: [Vec<Vector<T, D>>; 2] = parcel.take();
            add_on(input.workers, input.method, &self.bodies, head, &mut open);
            for pulls in &self.pulls {
                for (at, (closed, open)) in closed.iter_mut().zip(&mut open).enumerate() {
                    *closed += std::mem::replace(open, lanes::load(pulls, at));
                }
            }
            Parcel::of(&[closed, open])
        });
        let [closed, open]: [Vec<Vector<T, D>>; 2] = sums.take();
        (self.earlier..).zip(&self.places).for_each(|(at, &place)| fields[place] = closed[at] + open[at]);
        self.pull_on_all(input, fields);
    }
}

/// Puts the sources in order, and returns the least and the greatest binade of their weights.
fn arrange<T: Scalar, const D: usize>(
    workers: Workers,
    sources: &[Source<T, D>],
    order: &[Entry],
    sorted: &mut Vec<Quad<T>>,
) -> [u32; 2] {
    sorted.resize(order.len(), [T::ZERO; 4]);
    let widen = |a: [u32; 2], b: [u32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    workers.fold(
        order.par_chunks(BLOCK).zip(sorted.par_chunks_mut(BLOCK)),
        [u32::MAX, 0],
        |(order, sorted)| {
            order.iter().zip(sorted).fold([u32::MAX, 0], |range, (entry, body)| {
                let Source { position, weight } = sources[entry.index()];
                *body = pack(position, weight.unless_subnormal());
                widen(range, [binade(weight); 2])
            })
        },
        widen,
    )
}

fn count_by_binade<T: Scalar, const D: usize>(sources: &[Source<T, D>]) -> Vec<u64> {
    let mut counts = vec![0; dominant::binades::<T>() as usize];
    sources.iter().for_each(|source| counts[binade(source.weight) as usize] += 1);
    counts
}

/// Carries on each target's sum with some sources.
fn add_on<T: Scalar, const D: usize>(
    workers: Workers,
    method: &Method,
    targets: &[Quad<T>],
    sources: &[Quad<T>],
    fields: &mut [Vector<T, D>],
) {
    on_lanes!(workers.unit, add_pulls::<T, D>(&method.softening, targets, sources, fields));
}

#[inline(always)]
fn add_pulls<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    softening: &Softening,
    targets: &[Quad<T>],
    sources: &[Quad<T>],
    fields: &mut [Vector<T, D>],
) {
    let softening = *softening;
    for (targets, fields) in targets.chunks(L::WIDTH).zip(fields.chunks_mut(L::WIDTH)) {
        let last = targets.len() - 1;
        let (target, _) = unpack::<L, D>(L::gather(|lane| targets[lane.min(last)]));
        let (mut field, _) = unpack::<L, D>(L::gather(|lane| pack(fields[lane.min(last)], T::ZERO)));
        for &source in sources {
            let (position, weight) = unpack::<T, D>(source);
            field += Mutual::pull(&softening, target, lanes::splat(position), L::splat(weight));
        }
        L::scatter(pack(field, L::zero()), |lane, field| fields[lane.min(last)] = unpack(field).0);
    }
}
