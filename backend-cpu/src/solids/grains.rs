//! Contacts between many grains and many solids, with the bits of [`motes_core::solids::add_grain_forces`].

use motes_core::solids::law::Room;
use motes_core::solids::surface::Tile;
use motes_core::solids::{Grain, is_solid};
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
    at_point: Vec<u32>,
    /// Each contact's solid and the force on its grain, in the grains' order.
    contacts: Vec<(u32, Vector<T, D>)>,
    /// With friction, the place in the batch of each grain that has not sunk, and each solid that pushes it.
    open: Vec<(usize, u32)>,
}

impl<T: Real, const D: usize> SolidStage<T, D> {
    /// The indices of the grain and the solid of each contact of the last sum that has friction, in order.
    pub fn open_contacts(&self) -> impl Iterator<Item = [usize; 2]> {
        let Grains { solids, batches, .. } = &self.grains;
        batches.iter().enumerate().flat_map(move |(number, batch)| {
            batch
                .open
                .iter()
                .map(move |&(place, slot)| [number * BATCH_SIZE + place, solids[slot as usize].0])
        })
    }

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

        let solid = |slot: u32| &bodies[solids[slot as usize].0];
        // Lists the solids whose outlines meet that of a ball, in order.
        let search = |center: Vector<T, D>, radius: T, found: &mut Vec<u32>| {
            let outline = Room::outline(center, Vector([radius; D]));
            found.clear();
            if solids.len() <= FEW_SOLIDS {
                found.extend(
                    (0..).zip(&bins.boxes).filter(|(_, room)| room.meets(&outline)).map(|(slot, _)| slot),
                );
            } else {
                bins.search(&outline, |slot| found.push(slot));
                found.sort_unstable();
            }
        };
        let add = |batch: &mut Batch<T, D>, some: &[Record<T, D>], sums: &mut [Vector<T, D>]| {
            let Batch { near, at_point, contacts, open } = batch;
            contacts.clear();
            open.clear();
            for (place, (body, sum)) in
                some.iter().zip(sums).enumerate().filter(|(_, (body, _))| !is_solid(body))
            {
                search(body.position, body.radius, near);
                let holder = near.iter().copied().find(|&slot| Tile::from(solid(slot)).holds(body.position));
                let grain = Grain::new(body, holder.map(solid), |point| {
                    search(point, T::ZERO, at_point);
                    at_point.iter().map(|&slot| solid(slot)).find(|&solid| Tile::from(solid).holds(point))
                });
                if let Some(holder) = holder {
                    search(grain.center(), body.radius, near);
                    if let Err(place) = near.binary_search(&holder) {
                        near.insert(place, holder);
                    }
                }
                let mut total = Vector::ZERO;
                for &slot in &*near {
                    if let Some(force) =
                        grain.force_from(contact, solid(slot), near.iter().map(|&slot| solid(slot)))
                    {
                        total = add_force(total, force);
                        contacts.push((slot, force));
                        open.extend((contact.is_rough() && !grain.is_sunk()).then_some((place, slot)));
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
