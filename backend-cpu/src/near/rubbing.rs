//! Sums each body's [granular](motes_core::granular) contacts with other grains, one body a lane.

use motes_core::granular::{Ball, Friction, Kept, Springs};
use motes_core::space::{Geometry, Space};
use motes_core::spin::Axial;
use motes_core::subnormal::add_force;
use motes_core::{Contact, Vector};
use rayon::prelude::*;

use super::springs::{GANG, Sheet, Table};
use super::{CHUNK, Neighbours};
use crate::Error;
use crate::bodies::Bodies;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::workers::room;

/// A [`Ball`] in rows of four, which are turned into lanes whole. Two dimensions need only the first two.
type Packed<T> = [[T; 4]; 3];
/// A force, and a torque over the radius.
type Total<T> = [[T; 4]; 2];

#[derive(Debug, Default)]
pub(crate) struct Rubbing<T, const D: usize> {
    /// The state.
    table: Table<T, D>,
    spare: Table<T, D>,
    /// Both in the hash's order.
    balls: Vec<Packed<T>>,
    totals: Vec<Total<T>>,
}

impl<T: Scalar, const D: usize> Rubbing<T, D> {
    pub fn load(&mut self, springs: &[Kept<T, D>]) -> Result<(), Error> {
        self.table = Table::of(springs)?;
        Ok(())
    }

    pub fn remembers(&self) -> bool {
        self.table.remembers()
    }

    pub fn forget(&mut self) {
        self.table = Table::default();
    }

    /// In order. Some may be of bodies that have gone.
    pub fn kept(&self) -> impl Iterator<Item = Kept<T, D>> {
        self.table.kept()
    }

    /// Sums the contacts as of the last rebuild. In a `step` of some length the springs stretch, and otherwise they
    /// stay as they are.
    pub fn sum(
        &mut self,
        near: &Neighbours<T, D>,
        bodies: &Bodies<T, D>,
        contact: &Contact,
        step: Option<f64>,
    ) -> Result<(), Error> {
        let (count, has) = (bodies.len(), [contact.friction > 0.0, contact.rolling > 0.0]);
        let workers = near.workers_for(4 * count);
        if step.is_none() || !self.table.is_for(near, has) {
            self.spare.follow(workers, &self.table, (near, bodies), has)?;
            if step.is_some() {
                std::mem::swap(&mut self.table, &mut self.spare);
            }
        }
        let (padded, spins) = (count.next_multiple_of(GANG), bodies.spins());
        let balls = room(&mut self.balls, padded, [[T::ZERO; 4]; 3]);
        let work = (
            balls[..count].par_chunks_mut(CHUNK),
            near.grains[..count].par_chunks(CHUNK),
            near.hash.order.par_chunks(CHUNK),
        );
        workers.each(work.into_par_iter(), |(balls, grains, order)| {
            for ((ball, grain), entry) in balls.iter_mut().zip(grains).zip(order) {
                let spin = spins.map_or(Axial::<T, D>::ZERO, |spins| spins.get(entry.index()));
                let (at, moving) = (grain.position, grain.velocity);
                ball[0] = [at.x(), at.y(), if D == 2 { spin.z } else { at.z() }, grain.radius];
                ball[1] = [moving.x(), moving.y(), moving.z(), grain.mobility];
                if D > 2 {
                    ball[2] = [spin.x, spin.y, spin.z, T::ZERO];
                }
            }
        });
        let table = if step.is_some() { &mut self.table } else { &mut self.spare };
        let (balls, totals) = (&*balls, room(&mut self.totals, padded, [[T::ZERO; 4]; 2]));
        let law = Law { contact, dt: step.unwrap_or(0.0), space: &near.hash.space };
        let work = (&mut table.sheets, balls.par_chunks(CHUNK), totals.par_chunks_mut(CHUNK));
        workers.each(work.into_par_iter(), |(sheet, own, totals)| {
            on_lanes!(workers.unit, sum_sheet::<T, D>(&law, [own, balls], sheet, totals));
        });
        Ok(())
    }

    /// What that found for the body at an index.
    #[inline(always)]
    pub fn total(&self, near: &Neighbours<T, D>, index: usize) -> &Total<T> {
        &self.totals[near.places[index] as usize]
    }
}

struct Law<'a, T, const D: usize> {
    contact: &'a Contact,
    dt: f64,
    space: &'a Option<Space<T, D>>,
}

#[inline(always)]
fn unpack<L: Lanes, const D: usize>(place: [L; 4], rest: impl Fn(usize) -> [L; 4]) -> Ball<L, D> {
    let ([x, y, z, radius], [vx, vy, vz, mobility]) = (place, rest(1));
    let spin = if D == 2 {
        Axial::about_z(z)
    } else {
        let [x, y, z, _] = rest(2);
        Axial { x, y, z }
    };
    Ball { position: Vector::new(x, y, z), velocity: Vector::new(vx, vy, vz), spin, radius, mobility }
}

#[inline(always)]
fn sum_sheet<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    law: &Law<'_, T, D>,
    [own, all]: [&[Packed<T>]; 2],
    Sheet { starts, counts, partners, shears, rolls }: &mut Sheet<T, D>,
    totals: &mut [Total<T>],
) {
    let friction = Friction::<L>::new(law.contact, law.dt);
    let space = lanes::splat_space::<L, D>(law.space);
    for first in (0..totals.len()).step_by(L::WIDTH) {
        let (gang, at, own) = (first / GANG, first % GANG, &own[first..][..L::WIDTH]);
        let place = L::gather(
            #[inline(always)]
            |lane| own[lane][0],
        );
        let body = unpack::<L, D>(
            place,
            #[inline(always)]
            |part| {
                L::gather(
                    #[inline(always)]
                    |lane| own[lane][part],
                )
            },
        );
        let (mut left, mut most) = (L::zero(), 0);
        for (left, &count) in left.values().iter_mut().zip(&counts[gang][at..]) {
            (*left, most) = (T::constant(count.into()), most.max(count));
        }
        let (mut force, mut rim) = (Vector::<L, D>::zero(), Axial::<L, D>::zero());
        for row in starts[gang]..starts[gang] + most as usize {
            let is_real = left.greater(L::zero());
            left = left - L::constant(1.0);
            let places = &partners[row][at..][..L::WIDTH];
            let [x, y, z, radius] = L::gather(
                #[inline(always)]
                |lane| all[places[lane] as usize][0],
            );
            let offset = space.offset(body.position, Vector::new(x, y, z));
            let mut springs = Springs::slack();
            if L::anywhere(is_real & Contact::touches(offset, body.radius + radius)) {
                if friction.slides {
                    springs.shear = lanes::load(&shears[row], at);
                }
                if friction.rolls {
                    springs.roll = lanes::load(&rolls[row], at);
                }
                let other = unpack(
                    [x, y, z, radius],
                    #[inline(always)]
                    |part| {
                        L::gather(
                            #[inline(always)]
                            |lane| all[places[lane] as usize][part],
                        )
                    },
                );
                let answer = friction.between(&space, [&body, &other], is_real, springs);
                (force, rim, springs) =
                    (add_force(force, answer.force), rim.plus(answer.rim), answer.springs);
            }
            if friction.slides {
                lanes::store(springs.shear, &mut shears[row], at);
            }
            if friction.rolls {
                lanes::store(springs.roll, &mut rolls[row], at);
            }
        }
        let totals = &mut totals[first..][..L::WIDTH];
        L::scatter(
            [force.x(), force.y(), force.z(), L::zero()],
            #[inline(always)]
            |lane, row| totals[lane][0] = row,
        );
        L::scatter(
            [rim.x, rim.y, rim.z, L::zero()],
            #[inline(always)]
            |lane, row| totals[lane][1] = row,
        );
    }
}
