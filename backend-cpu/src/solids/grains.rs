//! Contacts between many grains and many solids, with the bits of [`motes_core::solids::add_grain_forces`].

use motes_core::solids::law::Room;
use motes_core::solids::{grain_force_on, is_solid};
use motes_core::subnormal::add_force;
use motes_core::{Contact, Real, Record, Rules, Vector};
use rayon::prelude::*;

use super::stage::fit;
use super::{SolidStage, SweptBins};
use crate::workers::Workers;

/// How many bodies one thread takes at a time.
const BATCH_SIZE: usize = 2048;

/// Up to this many solids, trying each is faster than asking the bins.
const FEW_SOLIDS: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Grains<T: Real, const D: usize> {
    bins: SweptBins<T, D>,
    /// For each solid, the index of its body and the total of the forces on it.
    solids: Vec<(usize, Vector<T, D>)>,
    batches: Vec<Batch<T, D>>,
}

#[derive(Debug, Default)]
struct Batch<T, const D: usize> {
    near: Vec<u32>,
    /// Each contact's solid and the force on its grain, in the grains' order.
    contacts: Vec<(u32, Vector<T, D>)>,
}

impl<T: Real, const D: usize> SolidStage<T, D> {
    /// [`motes_core::solids::add_grain_forces`], which here cannot run out of room.
    pub fn add_grain_forces(
        &mut self,
        workers: Workers,
        contact: &Contact,
        bodies: &[Record<T, D>],
        sums: &mut [Vector<T, D>],
        rules: &Rules<'_>,
    ) {
        let Grains { bins, solids, batches } = &mut self.grains;
        solids.clear();
        solids.extend((0..bodies.len()).filter(|&i| is_solid(&bodies[i])).map(|index| (index, Vector::ZERO)));
        fit(bins, rules);
        bins.hold(solids.iter().map(|&(index, _)| Room::outline(bodies[index].position, bodies[index].half)));
        batches.resize_with(bodies.len().div_ceil(BATCH_SIZE), Batch::default);

        let add = |Batch { near, contacts }: &mut Batch<T, D>,
                   some: &[Record<T, D>],
                   sums: &mut [Vector<T, D>]| {
            contacts.clear();
            for (grain, sum) in some.iter().zip(sums).filter(|(body, _)| !is_solid(body)) {
                let outline = Room::outline(grain.position, Vector([grain.radius; D]));
                near.clear();
                if solids.len() <= FEW_SOLIDS {
                    near.extend(
                        (0..).zip(&bins.boxes).filter(|(_, room)| room.meets(&outline)).map(|(i, _)| i),
                    );
                } else {
                    bins.search(&outline, |solid| near.push(solid));
                    near.sort_unstable();
                }
                let mut total = Vector::ZERO;
                for &solid in &*near {
                    if let Some(force) = grain_force_on(contact, grain, &bodies[solids[solid as usize].0]) {
                        total = add_force(total, force);
                        contacts.push((solid, force));
                    }
                }
                *sum = add_force(*sum, total);
            }
        };
        let work = (&mut *batches, bodies.par_chunks(BATCH_SIZE), sums.par_chunks_mut(BATCH_SIZE));
        workers.each(work.into_par_iter(), |(batch, some, sums)| add(batch, some, sums));
        for &(solid, force) in batches.iter().flat_map(|batch| &batch.contacts) {
            let total = &mut solids[solid as usize].1;
            *total = add_force(*total, -force);
        }
        solids.iter().for_each(|&(index, total)| sums[index] = add_force(sums[index], total));
    }
}
