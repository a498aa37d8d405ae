//! The force accumulator. Forces between bodies are worked out as they are added. The sums themselves wait until
//! they are spent, and are then formed one block at a time, so they never leave the cache.

use motes_core::backend::{Accumulator, Broadphase};
use motes_core::space::Space;
use motes_core::step::Path;
use motes_core::subnormal::add_force;
use motes_core::{Contact, CustomForces, Force, Kind, Mutual, OneBody, Rules, Shape, Vector, motion};

use crate::Error;
use crate::bodies::{Block, Bodies, Column};
use crate::far::{FarField, Source};
use crate::granular::{Granular, Occasion};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::motion::{First, follow};
use crate::near::Neighbours;
use crate::solid_bodies::SolidBodies;
use crate::tracers;
use crate::workers::Workers;

pub(crate) type Columns<T, const D: usize> = [Column<T>; D];

/// What a stage found for each body: a mutual force's field, or the sum of its contacts.
#[derive(Debug, Default)]
pub(crate) struct Totals<T, const D: usize> {
    /// In the stage's own order.
    pub values: Vec<Vector<T, D>>,
    /// Where in `values` each body is.
    pub places: Vec<u32>,
    /// The contacts between grains and solids, in id order. Empty in a world without solids.
    pub with_solids: Vec<Vector<T, D>>,
    /// What pulls on the tracers, if there are any.
    pub sources: Vec<Source<T, D>>,
    /// Where each copy of a box is that pulls. Empty in open space.
    pub shifts: Vec<Vector<T, D>>,
}

/// A program's own forces, behind a pointer so that the rest of the step is compiled once, in this crate.
pub(crate) trait Custom<T, const D: usize>: Sync {
    fn is_empty(&self) -> bool;
    fn add_to_block(&self, unit: Unit, sums: &mut Columns<T, D>, block: &Block<T, D>, time: f64);
}

impl<U: CustomForces, T: Scalar, const D: usize> Custom<T, D> for U {
    fn is_empty(&self) -> bool {
        U::COUNT == 0
    }

    fn add_to_block(&self, unit: Unit, sums: &mut Columns<T, D>, block: &Block<T, D>, time: f64) {
        if const { U::COUNT > 0 } {
            on_lanes!(unit, add_custom::<T, D, U>(sums, block, self, time));
        }
    }
}

/// A force that has been added.
#[derive(Debug)]
enum Term {
    OneBody(OneBody),
    /// With its place among the totals.
    Between(Between, usize),
    Granular,
}

#[derive(Debug)]
enum Between {
    Far(Mutual),
    /// With the walls that push too.
    Near(Contact, Option<Shape>),
}

/// The forces that have been added and not yet spent, in order.
#[derive(Debug, Default)]
pub(crate) struct Terms<T, const D: usize> {
    list: Vec<Term>,
    totals: Vec<Totals<T, D>>,
    totals_in_use: usize,
}

impl<T: Scalar, const D: usize> Terms<T, D> {
    fn clear(&mut self) {
        self.list.clear();
        self.totals_in_use = 0;
    }

    /// Adds a term, and returns the totals to fill for it.
    fn push(&mut self, force: Between) -> &mut Totals<T, D> {
        let place = self.totals_in_use;
        self.totals_in_use += 1;
        if self.totals.len() == place {
            self.totals.push(Totals::default());
        }
        self.list.push(Term::Between(force, place));
        self.totals[place].sources.clear();
        &mut self.totals[place]
    }

    /// The sum for each body of a block: every term, and then the program's own forces.
    #[inline(always)]
    pub fn sum(
        &self,
        unit: Unit,
        (block, are_tracers): (&Block<T, D>, bool),
        granular: &Granular<T, D>,
        custom: &dyn Custom<T, D>,
        time: f64,
    ) -> Columns<T, D> {
        let mut columns = [Column::ZERO; D];
        let sums = &mut columns;
        for term in &self.list {
            match term {
                Term::OneBody(law) => on_lanes!(unit, add_local::<T, D>(sums, block, law, time)),
                Term::Granular => on_lanes!(unit, add_granular::<T, D>(sums, block, granular, are_tracers)),
                Term::Between(force, place) if !are_tracers => {
                    on_lanes!(unit, add_totals::<T, D>(sums, block, &self.totals[*place], force));
                }
                Term::Between(Between::Far(force), place) => {
                    tracers::add_pulls(unit, sums, block, force, &self.totals[*place]);
                }
                Term::Between(Between::Near(contact, walls), _) => {
                    walls.iter().for_each(|walls| tracers::add_walls(unit, sums, block, contact, walls));
                }
            }
        }
        custom.add_to_block(unit, sums, block, time);
        columns
    }

    /// How many pulls each tracer feels.
    pub fn pulls_on_tracer(&self) -> usize {
        self.totals[..self.totals_in_use]
            .iter()
            .map(|totals| totals.sources.len() * totals.shifts.len().max(1))
            .sum()
    }
}

pub(crate) struct Sums<'a, T: Scalar, const D: usize> {
    workers: Workers,
    terms: &'a mut Terms<T, D>,
    far: &'a mut FarField<T, D>,
    near: &'a mut Neighbours<T, D>,
    near_is_current: bool,
    granular: &'a mut Granular<T, D>,
    /// Whether there are torques to spend.
    turns: bool,
    solids: &'a mut SolidBodies<T, D>,
    tracers: &'a mut Bodies<T, D>,
    custom: &'a dyn Custom<T, D>,
    time: f64,
    /// The length of the step, if the sums are for one. Only then does friction change springs and spins.
    pub step: Option<f64>,
    /// A move that shares the pass in which the sums are spent, and how long it lasts.
    pub then_move: Option<(Path, f64)>,
    /// The lowest id that blew up in that move.
    pub blown: Option<u32>,
    /// The index of a body that the next mutual force sees as having no mass.
    pub weightless: Option<usize>,
}

impl<'a, T: Scalar, const D: usize> Sums<'a, T, D> {
    pub fn new(
        workers: Workers,
        terms: &'a mut Terms<T, D>,
        far: &'a mut FarField<T, D>,
        (near, granular): (&'a mut Neighbours<T, D>, &'a mut Granular<T, D>),
        solids: &'a mut SolidBodies<T, D>,
        tracers: &'a mut Bodies<T, D>,
        (custom, time): (&'a dyn Custom<T, D>, f64),
    ) -> Self {
        terms.clear();
        Self {
            workers,
            terms,
            far,
            near,
            near_is_current: false,
            granular,
            turns: false,
            step: None,
            solids,
            tracers,
            custom,
            time,
            then_move: None,
            blown: None,
            weightless: None,
        }
    }
}

impl<T: Scalar, const D: usize> Accumulator for Sums<'_, T, D> {
    type Bodies = Bodies<T, D>;
    type Error = Error;

    fn add(&mut self, bodies: &Bodies<T, D>, force: &Force, rules: &Rules<'_>) -> Result<(), Error> {
        let Self { workers, terms, far, near, near_is_current, solids, tracers, weightless, .. } = self;
        let space = Space::at(rules, self.time);
        near.enter(space);
        match force.kind() {
            Kind::OneBody(law) => terms.list.push(Term::OneBody(law)),
            Kind::Near(contact) if rules.is_granular() => {
                if bodies.len() > 0 {
                    if !std::mem::replace(near_is_current, true) {
                        near.rebuild(bodies)?;
                    }
                    near.list_all()?;
                }
                let occasion = Occasion { contact, rules, time: self.time, step: self.step };
                self.granular.sum(*workers, [bodies, tracers], (near, solids), occasion)?;
                terms.list.push(Term::Granular);
                self.turns = contact.is_rough();
            }
            Kind::Far(_) if bodies.len() == 0 => {}
            Kind::Near(contact) if bodies.len() == 0 => {
                terms.push(Between::Near(*contact, rules.arena.map(|arena| arena.shape)));
            }
            Kind::Far(mutual) => {
                let (totals, weightless) = (terms.push(Between::Far(*mutual)), weightless.take());
                totals.shifts.clear();
                if let Some((space, boundary)) = space.zip(rules.boundary) {
                    totals.shifts.extend(boundary.copies(D).map(|copy| space.shift_to(copy)));
                }
                let mut sum = || {
                    let sources = far.sum(*workers, bodies, mutual, weightless, totals);
                    if tracers.len() > 0 {
                        // A source of no weight would only add zero.
                        totals.sources.extend(sources.iter().filter(|source| source.weight != T::ZERO));
                    }
                };
                if rules.has_near_forces() && !std::mem::replace(near_is_current, true) {
                    // Side by side, each stage's threads fill the gaps in the other's.
                    workers.join(sum, || near.rebuild(bodies)).1?;
                } else {
                    sum();
                }
            }
            Kind::Near(contact) => {
                if !std::mem::replace(near_is_current, true) {
                    near.rebuild(bodies)?;
                }
                near.list_all()?;
                let totals = terms.push(Between::Near(*contact, rules.arena.map(|arena| arena.shape)));
                near.sum(contact, totals);
                solids.sum_contacts(*workers, bodies, contact, rules, &mut totals.with_solids);
            }
        }
        Ok(())
    }

    fn spend(&mut self, bodies: &mut Bodies<T, D>, dt: f64) {
        let (terms, custom, unit) = (&*self.terms, self.custom, self.workers.unit);
        let (time, then_move, granular) = (self.time, self.then_move, &*self.granular);
        if let Some(step) = self.step.filter(|_| std::mem::take(&mut self.turns)) {
            granular.turn(self.workers, bodies, step);
        }
        let blown = [(bodies, 1), (&mut *self.tracers, 1 + terms.pulls_on_tracer())].map(|(bodies, cost)| {
            let are_tracers = bodies.are_tracers;
            let first = bodies.each_block_costing(cost, self.workers, |block| {
                let sums = terms.sum(unit, (block, are_tracers), granular, custom, time);
                on_lanes!(unit, kick::<T, D>(&sums, block, dt));
                then_move.map_or(First::NONE, |(path, time)| follow(unit, block, path, time))
            });
            first.map(|index| bodies.id(index))
        });
        self.blown = blown.into_iter().flatten().min();
        self.terms.clear();
        self.near_is_current = false;
    }
}

#[inline(always)]
fn add_local<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    law: &OneBody,
    time: f64,
) {
    for at in block.vectors::<L>() {
        let force = law.force(&block.particle::<L>(at), L::constant(time));
        lanes::store(add_force(lanes::load(sums, at), force), sums, at);
    }
}

#[inline(always)]
fn add_granular<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    granular: &Granular<T, D>,
    are_tracers: bool,
) {
    granular.add_to::<L>(sums, block, are_tracers);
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
    force: &Between,
) {
    let mut gathered = [Column::<T>::ZERO; D];
    for (at, &place) in totals.places[block.first..][..block.count].iter().enumerate() {
        lanes::store(totals.values[place as usize], &mut gathered, at);
    }
    for at in block.vectors::<L>() {
        let (total, body) = (lanes::load::<L, D>(&gathered, at), block.particle::<L>(at));
        let force = match force {
            Between::Far(mutual) => Mutual::force(total, mutual.amount(body.mass, body.charge)),
            Between::Near(contact, Some(walls)) => add_force(total, contact.walls(walls, &body)),
            Between::Near(_, None) => total,
        };
        lanes::store(add_force(lanes::load(sums, at), force), sums, at);
    }
    if let (Between::Near(..), Some(totals)) = (force, totals.with_solids.get(block.first..)) {
        for (at, &total) in (0..block.count).zip(totals) {
            lanes::store(add_force(lanes::load(sums, at), total), sums, at);
        }
    }
}

#[inline(always)]
pub(crate) fn kick<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &Columns<T, D>,
    block: &mut Block<T, D>,
    dt: f64,
) {
    for at in block.vectors::<L>() {
        let velocity = lanes::load::<L, D>(&block.velocity, at);
        let velocity = motion::kick(velocity, lanes::load(sums, at), block.mobility.lanes(at), dt);
        lanes::store(velocity, &mut block.velocity, at);
    }
}
