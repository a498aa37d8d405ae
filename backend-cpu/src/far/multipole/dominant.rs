//! Finds the [dominant](motes_core::multipole::dominant) bodies, and sums what the tree leaves out.

use motes_core::multipole::dominant::{self, BINADES_ABOVE, BLOCK, MOST, binade};
use motes_core::{Mutual, Softening, Vector};
use rayon::prelude::*;

use super::Input;
use super::rows::{Quad, pack, unpack};
use crate::bodies::Column;
use crate::far::Source;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::sort::Entry;
use crate::workers::{Workers, room};

type Columns<T, const D: usize> = [Column<T, MOST>; D];

#[derive(Debug, Default)]
pub(super) struct Dominant<T, const D: usize> {
    places: Vec<usize>,
    bodies: Vec<Quad<T>>,
    /// The pull of each block on them.
    pulls: Vec<Columns<T, D>>,
}

impl<T: Scalar, const D: usize> Dominant<T, D> {
    /// Puts the sources in order, with no weight for those that are dominant.
    pub fn set_apart<'a>(
        &mut self,
        workers: Workers,
        sources: &[Source<T, D>],
        order: &[Entry],
        sorted: &'a mut Vec<Quad<T>>,
    ) -> &'a [Quad<T>] {
        let sorted = room(sorted, order.len(), [T::ZERO; 4]);
        let widen = |a: [u32; 2], b: [u32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let [least, greatest] = workers.fold(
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
        );
        self.places.clear();
        self.bodies.clear();
        if greatest >= least + BINADES_ABOVE {
            let mut counts = vec![0; dominant::binades::<T>() as usize];
            sources.iter().for_each(|source| counts[binade(source.weight) as usize] += 1);
            let threshold =
                dominant::threshold::<T>(sorted.len(), |from| counts[from as usize..].iter().sum());
            for (place, body) in
                sorted.iter_mut().enumerate().filter(|(_, body)| binade(body[3]) >= threshold)
            {
                self.places.push(place);
                self.bodies.push(*body);
                body[3] = T::ZERO;
            }
        }
        sorted
    }

    /// Replaces their own fields, and adds their pulls to all.
    pub fn add(&mut self, Input { workers, method, bodies, .. }: Input<'_, T>, fields: &mut [Vector<T, D>]) {
        if self.places.is_empty() {
            return;
        }
        let (dominant, softening) = (&self.bodies[..], &method.softening);
        let pulls = room(&mut self.pulls, bodies.len().div_ceil(BLOCK), [Column::ZERO; D]);
        workers.each(bodies.par_chunks(BLOCK).zip(&mut *pulls), |(block, pulls)| {
            let mut own = [Vector::ZERO; MOST];
            on_lanes!(
                workers.unit,
                add_pulls::<T, D>(softening, dominant, block, &mut own[..dominant.len()])
            );
            own.iter().enumerate().for_each(|(at, &pull)| lanes::store(pull, pulls, at));
        });
        for (at, &place) in self.places.iter().enumerate() {
            fields[place] = pulls.iter().fold(Vector::ZERO, |sum, pulls| sum + lanes::load(pulls, at));
        }
        workers.each(bodies.par_chunks(BLOCK).zip(fields.par_chunks_mut(BLOCK)), |(block, fields)| {
            on_lanes!(workers.unit, add_pulls::<T, D>(softening, block, dominant, fields));
        });
    }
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
