//! The force accumulator. Forces between bodies are worked out as they are added. The sums themselves wait until
//! they are spent, and are then formed one block at a time, so they never leave the cache.

use motes_core::backend::{Accumulator, Broadphase};
use motes_core::space::Space;
use motes_core::step::Path;
use motes_core::subnormal::add_force;
use motes_core::{Contact, Force, Kind, Mutual, OneBody, Rules, Shape, Vector, motion};

use crate::Error;
use crate::bodies::{BLOCK, Block, Bodies, Column, Pushes};
use crate::custom::{Custom, CustomPairs};
use crate::far::{FarField, Source};
use crate::formula::Prepared;
use crate::granular::{Granular, Occasion};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::magnetism::Magnetism;
use crate::motion::{First, follow};
use crate::near::Neighbours;
use crate::pair::{Factors, PairLists};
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
    /// The field at each tracer, in place of that, where the sources are on several ranks.
    pub at_tracers: Vec<Vector<T, D>>,
    /// Where each copy of a box is that pulls. Empty in open space.
    pub shifts: Vec<Vector<T, D>>,
}

/// A force that has been added.
#[derive(Debug)]
enum Term {
    OneBody(OneBody),
    /// With its place among the totals.
    Between(Between, usize),
    Granular,
    /// With its place among the formulas.
    Formula(usize),
}

#[derive(Debug)]
enum Between {
    Far(Mutual),
    /// With the walls that push too.
    Near(Contact, Option<Shape>),
    Pairs,
}

/// The forces that have been added and not yet spent, in order.
#[derive(Debug, Default)]
pub(crate) struct Terms<T, const D: usize> {
    list: Vec<Term>,
    totals: Vec<Totals<T, D>>,
    totals_in_use: usize,
    /// Those of a term are at its place in the list.
    formulas: Vec<Prepared<T>>,
    /// Those of a force of pairs are at its place among such forces.
    pair_lists: Vec<PairLists<T, D>>,
    pair_lists_in_use: usize,
    magnetism: Magnetism<T>,
}

fn grown<I: Default>(items: &mut Vec<I>, place: usize) -> &mut I {
    items.resize_with(items.len().max(place + 1), I::default);
    &mut items[place]
}

impl<T: Scalar, const D: usize> Terms<T, D> {
    fn clear(&mut self) {
        self.list.clear();
        self.totals_in_use = 0;
        self.pair_lists_in_use = 0;
        self.magnetism.clear();
    }

    fn add_pairs(
        &mut self,
        workers: Workers,
        world: (&Bodies<T, D>, Option<Space<T, D>>),
        law: (&dyn Factors<T>, f64),
    ) -> Result<(), Error> {
        if world.0.len() == 0 {
            return Ok(());
        }
        self.push(Between::Pairs);
        self.pair_lists_in_use += 1;
        let lists = grown(&mut self.pair_lists, self.pair_lists_in_use - 1);
        lists.sum(workers, world, law, &mut self.totals[self.totals_in_use - 1])
    }

    /// Adds a term, and returns the totals to fill for it.
    fn push(&mut self, force: Between) -> &mut Totals<T, D> {
        let place = self.totals_in_use;
        self.totals_in_use += 1;
        self.list.push(Term::Between(force, place));
        let totals = grown(&mut self.totals, place);
        totals.sources.clear();
        totals.at_tracers.clear();
        totals
    }

    fn push_far(&mut self, force: &Mutual, rules: &Rules<'_>, time: f64) -> &mut Totals<T, D> {
        let totals = self.push(Between::Far(*force));
        totals.shifts.clear();
        if let Some((space, boundary)) = Space::at(rules, time).zip(rules.boundary) {
            totals.shifts.extend(boundary.copies(D).map(|copy| space.shift_to(copy)));
        }
        totals
    }

    /// The sum for each body of a block: its push, every term, and then the program's own forces.
    #[inline(always)]
    pub fn sum(
        &self,
        unit: Unit,
        (block, are_tracers, pushes): (&Block<T, D>, bool, Pushes<'_, T>),
        granular: &Granular<T, D>,
        custom: &dyn Custom<T, D>,
        time: f64,
    ) -> Columns<T, D> {
        let mut columns = [Column::ZERO; D];
        let sums = &mut columns;
        pushes.start(sums, block);
        for term in &self.list {
            match term {
                Term::Formula(place) => self.formulas[*place].add_to(unit, sums, block),
                Term::OneBody(law) => on_lanes!(unit, add_local::<T, D>(sums, block, law, time)),
                Term::Granular => on_lanes!(unit, add_granular::<T, D>(sums, block, granular, are_tracers)),
                Term::Between(force, place) if !are_tracers => {
                    on_lanes!(unit, add_totals::<T, D>(sums, block, &self.totals[*place], force));
                }
                Term::Between(Between::Pairs, _) => {}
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

    /// Adds the program's own forces of pairs, which follow the rules' forces.
    pub fn add_custom_pairs(&mut self, bodies: &Bodies<T, D>, rules: &Rules<'_>) -> Result<(), Error> {
        let Self { custom, time, .. } = *self;
        for (law, cutoff) in (0..).map_while(|law| Some((law, custom.cutoff(law)?))) {
            let world = (bodies, Space::at(rules, time));
            self.terms.add_pairs(self.workers, world, (&CustomPairs { custom, law, time }, cutoff))?;
        }
        Ok(())
    }

    /// Adds a mutual force whose totals the caller fills in, for the bodies and for these tracers.
    pub fn add_field(
        &mut self,
        force: &Mutual,
        rules: &Rules<'_>,
    ) -> (Workers, &Bodies<T, D>, &mut Totals<T, D>) {
        (self.workers, self.tracers, self.terms.push_far(force, rules, self.time))
    }

    /// Has the sums turned in the rules' magnetic fields before they are spent.
    pub fn turn(&mut self, bodies: &Bodies<T, D>, rules: &Rules<'_>) {
        self.terms.magnetism.prepare(self.workers, rules, self.time, bodies.len().max(self.tracers.len()));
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
            Kind::Formula(law) => {
                let (place, count) = (terms.list.len(), bodies.len().max(tracers.len()));
                let program = rules.formulas.force(law.formula);
                grown(&mut terms.formulas, place).prepare(*workers, &program, self.time, count);
                terms.list.push(Term::Formula(place));
            }
            Kind::Pair(law) => {
                let place = terms.list.len();
                let mut formula = std::mem::take(grown(&mut terms.formulas, place));
                formula.prepare(*workers, &rules.formulas.force(law.formula), self.time, BLOCK);
                terms.add_pairs(*workers, (bodies, space), (&formula, law.cutoff))?;
                terms.formulas[place] = formula;
            }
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
                let (totals, weightless) = (terms.push_far(mutual, rules, self.time), weightless.take());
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
            let first = bodies.each_pushed_block(cost, self.workers, |block, pushes| {
                let mut sums = terms.sum(unit, (block, are_tracers, pushes), granular, custom, time);
                terms.magnetism.turn(unit, &mut sums, block, dt);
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
            Between::Near(_, None) | Between::Pairs => total,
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
