//! Sums each body's [granular](motes_core::granular) contacts with other grains, one body a lane.

use motes_core::granular::{Ball, Friction, Kept, Springs};
use motes_core::space::{Geometry, Space};
use motes_core::spin::Axial;
use motes_core::subnormal::add_force;
use motes_core::{Contact, Number, Vector};
use rayon::prelude::*;

use super::springs::{GANG, Row, Sheet, Table};
use super::{CHUNK, Neighbours};
use crate::Error;
use crate::abreast::{self, Abreast};
use crate::bodies::Bodies;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar};
use crate::workers::room;

/// As many as a close packing has.
const ROWS_AT_ONCE: usize = 12;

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

    pub fn copy_from(&mut self, other: &Self, is_kin: bool) {
        self.table.copy_from(&other.table, is_kin);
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

/// The bodies that a closure finds for each lane.
#[inline(always)]
fn unpack<'a, L: Lanes, const D: usize>(packed: impl Fn(usize) -> &'a Packed<L::Real>) -> Ball<L, D> {
    let [x, y, z, radius] = L::gather(
        #[inline(always)]
        |lane| packed(lane)[0],
    );
    let [vx, vy, vz, mobility] = L::gather(
        #[inline(always)]
        |lane| packed(lane)[1],
    );
    let spin = if D == 2 {
        Axial::about_z(z)
    } else {
        let [x, y, z, _] = L::gather(
            #[inline(always)]
            |lane| packed(lane)[2],
        );
        Axial { x, y, z }
    };
    Ball { position: Vector::new(x, y, z), velocity: Vector::new(vx, vy, vz), spin, radius, mobility }
}

#[inline(always)]
fn two_balls<L: Lanes, const D: usize>(a: &Ball<L, D>, b: &Ball<L, D>) -> Ball<Abreast<L>, D> {
    Ball {
        position: abreast::both(a.position, b.position),
        velocity: abreast::both(a.velocity, b.velocity),
        spin: Axial {
            x: Abreast(a.spin.x, b.spin.x),
            y: Abreast(a.spin.y, b.spin.y),
            z: Abreast(a.spin.z, b.spin.z),
        },
        radius: Abreast(a.radius, b.radius),
        mobility: Abreast(a.mobility, b.mobility),
    }
}

/// A row in which some body touches its partner.
#[derive(Clone, Copy)]
struct Met<L, const D: usize> {
    row: usize,
    partners: Ball<L, D>,
    springs: Springs<L, D>,
    /// How many partners each body has from this row on.
    left: L,
}

/// Reading partners waits for memory, and the law for its own long chain of operations. So several rows are read
/// first, and then worked out two at a time.
#[inline(always)]
fn sum_sheet<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    law: &Law<'_, T, D>,
    [own, all]: [&[Packed<T>]; 2],
    Sheet { starts, members, counts, partners, shears, rolls, .. }: &mut Sheet<T, D>,
    totals: &mut [Total<T>],
) {
    let (friction, space) =
        (Friction::<Abreast<L>>::new(law.contact, law.dt), lanes::splat_space::<L, D>(law.space));
    let mut two_spaces = None;
    if let Some(space) = &space {
        two_spaces = Some(space.map(
            #[inline(always)]
            |value| Abreast(value, value),
        ));
    }
    let blank = Met {
        row: 0,
        springs: Springs::slack(),
        partners: unpack::<L, D>(
            #[inline(always)]
            |_| &all[0],
        ),
        left: L::zero(),
    };
    let mut met = [blank; ROWS_AT_ONCE + 1];
    for first in (0..totals.len()).step_by(L::WIDTH) {
        let (gang, at, members) = (first / GANG, first % GANG, &members[first..][..L::WIDTH]);
        if starts[gang] == starts[gang + 1] {
            members.iter().for_each(|&member| totals[usize::from(member)] = [[T::ZERO; 4]; 2]);
            continue;
        }
        let body = unpack::<L, D>(
            #[inline(always)]
            |lane| &own[usize::from(members[lane])],
        );
        let (mut left, mut most) = (L::zero(), 0);
        for (left, &count) in left.values().iter_mut().zip(&counts[first..]) {
            (*left, most) = (T::constant(count.into()), most.max(count));
        }
        let (mut force, mut rim) = (Vector::<L, D>::zero(), Axial::<L, D>::zero());
        let mut rows = starts[gang]..starts[gang] + most as usize;
        let next = first + L::WIDTH;
        let mut coming = starts[next / GANG]..starts.get(next / GANG + 1).copied().unwrap_or(0);
        while !rows.is_empty() {
            let mut count = 0;
            while count < ROWS_AT_ONCE
                && let Some(row) = rows.next()
            {
                let places = &partners[row][at..][..L::WIDTH];
                let other = unpack::<L, D>(
                    #[inline(always)]
                    |lane| &all[places[lane] as usize],
                );
                let touches =
                    Contact::touches(space.offset(body.position, other.position), body.radius + other.radius);
                if L::anywhere(left.greater(L::zero()) & touches) {
                    let springs = Springs { shear: load(shears, row, at), roll: load(rolls, row, at) };
                    met[count] = Met { row, partners: other, springs, left };
                    count += 1;
                } else {
                    store(Vector::<L, D>::zero(), shears, row, at);
                    store(Vector::<L, D>::zero(), rolls, row, at);
                }
                left = left - L::constant(1.0);
            }
            // An odd row's companion has no partners, and no place to be stored in.
            (met[count].row, met[count].left) = (usize::MAX, L::zero());
            for [a, b] in met[..count.next_multiple_of(2)].as_chunks().0 {
                for row in coming.by_ref().take(2) {
                    for &place in &partners[row][next % GANG..][..L::WIDTH] {
                        all.get(place as usize).into_iter().for_each(|ball| L::prefetch(&ball[1]));
                    }
                    for springs in [&*shears, &*rolls] {
                        springs.get(row).into_iter().flatten().for_each(L::prefetch);
                    }
                    partners.get(row + ROWS_AT_ONCE).into_iter().for_each(L::prefetch);
                }
                let springs = Springs {
                    shear: abreast::both(a.springs.shear, b.springs.shear),
                    roll: abreast::both(a.springs.roll, b.springs.roll),
                };
                let pair = [&two_balls(&body, &body), &two_balls(&a.partners, &b.partners)];
                let is_real = Abreast(a.left, b.left).greater(Number::zero());
                let answer = friction.between(&two_spaces, pair, is_real, springs);
                let Axial { x, y, z } = answer.rim;
                force = add_force(
                    add_force(force, abreast::half(answer.force, false)),
                    abreast::half(answer.force, true),
                );
                rim = rim.plus(Axial { x: x.0, y: y.0, z: z.0 }).plus(Axial { x: x.1, y: y.1, z: z.1 });
                for (row, is_second) in [(a.row, false), (b.row, true)] {
                    store(abreast::half(answer.springs.shear, is_second), shears, row, at);
                    store(abreast::half(answer.springs.roll, is_second), rolls, row, at);
                }
            }
        }
        L::scatter(
            [force.x(), force.y(), force.z(), L::zero()],
            #[inline(always)]
            |lane, row| totals[usize::from(members[lane])][0] = row,
        );
        L::scatter(
            [rim.x, rim.y, rim.z, L::zero()],
            #[inline(always)]
            |lane, row| totals[usize::from(members[lane])][1] = row,
        );
    }
}

/// Springs that are not kept are slack.
#[inline(always)]
fn load<L: Lanes, const D: usize>(springs: &[Row<L::Real, D>], row: usize, at: usize) -> Vector<L, D> {
    match springs.get(row) {
        Some(row) => lanes::load(row, at),
        None => Vector::zero(),
    }
}

#[inline(always)]
fn store<L: Lanes, const D: usize>(
    value: Vector<L, D>,
    springs: &mut [Row<L::Real, D>],
    row: usize,
    at: usize,
) {
    if let Some(row) = springs.get_mut(row) {
        lanes::store(value, row, at);
    }
}
