//! The force accumulator. It covers one block at a time, so the sums never leave the cache.

use std::convert::Infallible;

use motes_core::backend::Accumulator;
use motes_core::{CustomForces, Force, Mutual, Rules, Vector, motion};

use crate::bodies::{Block, Column};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};

type Columns<T, const D: usize> = [Column<T>; D];

/// What a stage found for each body: a mutual force's field, or the sum of its contacts.
#[derive(Debug, Default)]
pub(crate) struct Totals<T, const D: usize> {
    /// In the stage's own order.
    pub values: Vec<Vector<T, D>>,
    /// Where in `values` each body is.
    pub places: Vec<u32>,
    /// The contacts between grains and solids, in id order. Empty in a world without solids.
    pub with_solids: Vec<Vector<T, D>>,
}

/// A program's own forces, behind a pointer so that the rest of the step is compiled once, in this crate.
pub(crate) trait Custom<T, const D: usize>: Sync {
    fn add_to_block(&self, sums: &mut Sums<'_, T, D>, block: &Block<T, D>);
}

impl<U: CustomForces, T: Scalar, const D: usize> Custom<T, D> for U {
    fn add_to_block(&self, sums: &mut Sums<'_, T, D>, block: &Block<T, D>) {
        if const { U::COUNT > 0 } {
            on_lanes!(sums.unit, add_custom::<T, D, U>(&mut sums.columns, block, self, sums.time));
        }
    }
}

pub(crate) struct Sums<'a, T, const D: usize> {
    unit: Unit,
    time: f64,
    /// The totals of the forces between bodies that are still to be added, in order.
    totals: &'a [Totals<T, D>],
    pub columns: Columns<T, D>,
}

impl<'a, T: Scalar, const D: usize> Sums<'a, T, D> {
    #[inline(always)]
    pub fn new(unit: Unit, time: f64, totals: &'a [Totals<T, D>]) -> Self {
        Self { unit, time, totals, columns: [Column::ZERO; D] }
    }

    /// Adds the rules' forces in order, then the program's own.
    pub fn add_all(&mut self, block: &Block<T, D>, rules: &Rules<'_>, custom: &dyn Custom<T, D>) {
        for force in rules.forces {
            let Ok(()) = self.add(block, force, rules);
        }
        custom.add_to_block(self, block);
    }
}

impl<T: Scalar, const D: usize> Accumulator for Sums<'_, T, D> {
    type Bodies = Block<T, D>;
    type Error = Infallible;

    fn add(&mut self, block: &Block<T, D>, force: &Force, rules: &Rules<'_>) -> Result<(), Infallible> {
        if let Force::Mutual(_) | Force::Contact(_) = force {
            let totals = self.totals.split_off_first().expect("each force between bodies has had its stage");
            on_lanes!(self.unit, add_totals::<T, D>(&mut self.columns, block, totals, force, rules));
        } else {
            on_lanes!(self.unit, add_local::<T, D>(&mut self.columns, block, force, self.time));
        }
        Ok(())
    }

    fn spend(&mut self, block: &mut Block<T, D>, dt: f64) {
        on_lanes!(self.unit, kick::<T, D>(&mut self.columns, block, dt));
    }
}

#[inline(always)]
fn add_local<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    force: &Force,
    time: f64,
) {
    for at in block.vectors::<L>() {
        if let Some(force) = force.on_one_body(&block.particle::<L>(at), L::constant(time)) {
            lanes::store(lanes::load(sums, at) + force, sums, at);
        }
    }
}

#[inline(always)]
fn add_custom<L: Lanes<Real = T>, T: Scalar, const D: usize, U: CustomForces>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    custom: &U,
    time: f64,
) {
    for at in block.vectors::<L>() {
        let mut sum = lanes::load::<L, D>(sums, at);
        custom.add_to(&mut sum, &block.particle(at), L::constant(time));
        lanes::store(sum, sums, at);
    }
}

#[inline(always)]
fn add_totals<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    totals: &Totals<T, D>,
    force: &Force,
    rules: &Rules<'_>,
) {
    let mut gathered = [Column::<T>::ZERO; D];
    for (at, &place) in totals.places[block.first..][..block.count].iter().enumerate() {
        lanes::store(totals.values[place as usize], &mut gathered, at);
    }
    for at in block.vectors::<L>() {
        let (total, body) = (lanes::load::<L, D>(&gathered, at), block.particle::<L>(at));
        let force = match (force, &rules.arena) {
            (Force::Mutual(mutual), _) => Mutual::force(total, mutual.amount(body.mass, body.charge)),
            (Force::Contact(contact), Some(arena)) => total + contact.walls(&arena.shape, &body),
            _ => total,
        };
        lanes::store(lanes::load(sums, at) + force, sums, at);
    }
    if let (Force::Contact(_), Some(totals)) = (force, totals.with_solids.get(block.first..)) {
        for (at, &total) in (0..block.count).zip(totals) {
            lanes::store(lanes::load(sums, at) + total, sums, at);
        }
    }
}

#[inline(always)]
fn kick<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &mut Block<T, D>,
    dt: f64,
) {
    for at in block.vectors::<L>() {
        let velocity = lanes::load::<L, D>(&block.velocity, at);
        lanes::store(
            motion::kick(velocity, lanes::load(sums, at), block.mobility.lanes(at), dt),
            &mut block.velocity,
            at,
        );
        lanes::store(Vector::<L, D>::zero(), sums, at);
    }
}
