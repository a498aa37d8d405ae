//! Sums each body's contacts, one pair a lane.

use motes_core::space::{Open, separation};
use motes_core::subnormal::add_force;
use motes_core::{Contact, Vector};
use rayon::prelude::*;

use super::{CHUNK, Grain, Neighbours, Pair, sift};
use crate::bodies::Column;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::sums::Totals;
use crate::workers::room;

/// Pairs that are sifted and then computed together.
const TILE: usize = 256;

impl<T: Scalar, const D: usize> Neighbours<T, D> {
    /// The sum of each body's contacts with other bodies, as of the last rebuild.
    pub fn sum(&self, contact: &Contact, totals: &mut Totals<T, D>) {
        let count = self.hash.order.len();
        let (workers, has_skin) = (self.workers_for(count), self.skin_for.is_some());
        let (sums, places) =
            (room(&mut totals.values, count, Vector::ZERO), room(&mut totals.places, count, 0));
        let work =
            self.lists.chunks.par_iter().zip(sums.par_chunks_mut(CHUNK)).zip(places.par_chunks_mut(CHUNK));
        workers.each(work.enumerate(), |(chunk, ((list, sums), places))| {
            places.copy_from_slice(&self.places[chunk * CHUNK..][..places.len()]);
            on_lanes!(
                workers.unit,
                sum_chunk::<T, D>(contact, &self.grains, list.candidates(), has_skin, sums)
            );
        });
    }
}

#[inline(always)]
fn sum_chunk<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    contact: &Contact,
    grains: &[Grain<T, D>],
    pairs: &[Pair],
    has_skin: bool,
    sums: &mut [Vector<T, D>],
) {
    sums.fill(Vector::ZERO);
    let zero = Column::<T, TILE>::ZERO;
    let (mut offsets, mut velocities, mut reaches, mut mobilities) = ([zero; D], [zero; D], zero, zero);
    let (mut forces, mut sifted) = ([zero; D], [Pair::default(); TILE]);
    for pairs in pairs.chunks(TILE) {
        let mut count = 0;
        let touching = if has_skin {
            sift(
                pairs,
                grains,
                |body, partner| body.touches(partner, &Open),
                |pair| {
                    sifted[count % TILE] = pair;
                    count += 1;
                },
            );
            &sifted[..count]
        } else {
            pairs
        };
        for (at, pair) in touching.iter().enumerate() {
            let (body, partner) = (&grains[pair.body as usize], &grains[pair.partner as usize]);
            lanes::store(separation(body.position, partner.position), &mut offsets, at);
            lanes::store(partner.velocity - body.velocity, &mut velocities, at);
            reaches.0[at] = body.radius + partner.radius;
            mobilities.0[at] = body.mobility + partner.mobility;
        }
        for at in (0..touching.len()).step_by(L::WIDTH) {
            let (offset, velocity) = (lanes::load::<L, D>(&offsets, at), lanes::load(&velocities, at));
            lanes::store(
                contact.between(offset, velocity, reaches.lanes(at), mobilities.lanes(at)),
                &mut forces,
                at,
            );
        }
        for (at, pair) in touching.iter().enumerate() {
            let sum = &mut sums[pair.body as usize % CHUNK];
            *sum = add_force(*sum, lanes::load(&forces, at));
        }
    }
}
