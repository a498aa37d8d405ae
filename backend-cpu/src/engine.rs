//! A world of one precision and dimension, and the order of its step.

use motes_core::backend::{Accumulator, Broadphase};
use motes_core::charges::{Metal, emitted_bodies, ends_turn, recombination_reach, room_to_emit};
use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::solids::Impact;
use motes_core::{
    Body, Collisions, Event, EventKind, Fault, Force, Integrator, Mutual, Progress, Record, Rules,
};

use crate::bodies::Bodies;
use crate::far::FarField;
use crate::instructions::on_lanes;
use crate::lanes::{self, Scalar};
use crate::motion::{First, drift, flush, reflect};
use crate::near::Neighbours;
use crate::removal::Removal;
use crate::solid_bodies::SolidBodies;
use crate::sums::{Custom, Sums, Totals};
use crate::workers::Workers;
use crate::{Error, conductors, curvy};

#[derive(Debug)]
pub(crate) struct Engine<T: Scalar, const D: usize> {
    pub progress: Progress,
    pub bodies: Bodies<T, D>,
    workers: Workers,
    far: FarField<T, D>,
    near: Neighbours<T, D>,
    /// One for each force between bodies, in order.
    totals: Vec<Totals<T, D>>,
    /// The neighbours within the distance of recombination.
    close_charges: Neighbours<T, D>,
    pairs: Vec<[u32; 2]>,
    metals: Vec<Metal<T, D>>,
    removal: Removal,
    solids: SolidBodies<T, D>,
    /// Collects events while someone wants them.
    pub events: Option<Vec<Event>>,
}

impl<T: Scalar, const D: usize> Engine<T, D> {
    pub fn new(workers: Workers) -> Self {
        Self {
            progress: Progress::default(),
            bodies: Bodies::default(),
            workers,
            far: FarField::default(),
            near: Neighbours::new(workers),
            totals: Vec::new(),
            close_charges: Neighbours::new(workers),
            pairs: Vec::new(),
            metals: Vec::new(),
            removal: Removal::default(),
            solids: SolidBodies::default(),
            events: None,
        }
    }

    pub fn use_workers(&mut self, workers: Workers) {
        (self.workers, self.near.workers, self.close_charges.workers) = (workers, workers, workers);
    }

    pub fn load(&mut self, progress: Progress, bodies: &[Body]) {
        self.progress = progress;
        self.bodies.truncate(0);
        self.bodies.reserve(bodies.len());
        bodies.iter().for_each(|body| self.bodies.push(&Record::from(body)));
    }

    pub fn edit(&mut self, body: &Body) -> bool {
        self.bodies.index_of(body.id).map(|index| self.bodies.set(index, &Record::from(body))).is_some()
    }

    pub fn read(&self, visit: &mut dyn FnMut(&Body)) {
        (0..self.bodies.len()).for_each(|index| visit(&Body::from(&self.bodies.get(index))));
    }

    pub fn step(&mut self, rules: &Rules<'_>, custom: &dyn Custom<T, D>) -> Result<(), Fault<Error>> {
        let number = self.progress.step + 1;
        room_to_emit(rules.emitters, &self.progress, self.bodies.len(), usize::MAX)
            .map_err(|_| Error::OutOfIds)?;
        (self.near.dt, self.close_charges.dt) = (rules.dt, rules.dt);
        self.advance(rules, custom, number)?;
        self.collide(rules, number)?;
        self.settle(rules, number)?;
        for body in emitted_bodies(rules.emitters, number, self.progress.next_id) {
            self.bodies.push(&body);
            self.progress.next_id += 1;
            self.progress.emitted += 1;
        }
        self.progress.step = number;
        Ok(())
    }

    /// Forces and motion.
    fn advance(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn Custom<T, D>,
        number: u64,
    ) -> Result<(), Fault<Error>> {
        let unit = self.workers.unit;
        let leapfrog = rules.integrator == Integrator::Leapfrog;
        let pucks = if let Some(Collisions::Curvy(pucks)) = rules.collisions { Some(pucks) } else { None };
        let needs_origins = !rules.conductors.is_empty() || pucks.is_some_and(|pucks| pucks.needs_origins());
        if leapfrog || needs_origins {
            self.bodies.each_block(self.workers, |block| {
                if needs_origins {
                    block.origin = block.position;
                }
                if leapfrog {
                    on_lanes!(unit, drift::<T, D>(block, rules.drift_before()))
                } else {
                    First::NONE
                }
            });
        }
        self.sum_between_bodies(rules)?;
        let blown = self.bodies.each_block(self.workers, |block| {
            let mut sums = Sums::new(unit, rules.force_time(number - 1), &self.totals);
            sums.add_all(block, rules, custom);
            sums.spend(block, rules.dt);
            match pucks {
                Some(_) => curvy::advance(unit, block, rules.dt),
                None => on_lanes!(unit, drift::<T, D>(block, rules.drift_after())),
            }
        });
        blown.map_or(Ok(()), |index| Err(Fault::BlowUp { step: number, id: self.bodies.id(index) }))
    }

    fn collide(&mut self, rules: &Rules<'_>, number: u64) -> Result<(), Error> {
        let Self { workers, bodies, near, pairs, removal, solids, events, progress, .. } = self;
        let logging = events.is_some();
        let mut log = |kind, ids, speed| {
            events.iter_mut().for_each(|events| events.push(Event::new(number, kind, ids, speed)))
        };
        match &rules.collisions {
            Some(Collisions::Curvy(pucks)) => {
                near.touching(bodies, pairs)?;
                curvy::collide(pucks, bodies, pairs, |ids, speed| log(EventKind::Impact, ids, speed));
            }
            Some(Collisions::Merge) => {
                near.touching(bodies, pairs)?;
                progress.merged +=
                    removal.merge(bodies, pairs, |ids, speed| log(EventKind::Merge, ids, speed));
            }
            Some(Collisions::Solid(_)) => {
                let observe = &mut |impact: Impact| {
                    impact.ids().into_iter().for_each(|ids| log(EventKind::Impact, ids, impact.speed));
                };
                progress.stalled += solids.sweep(*workers, bodies, rules, logging.then_some(observe));
            }
            _ => {}
        }
        Ok(())
    }

    /// Walls, metal, the flush and removals.
    fn settle(&mut self, rules: &Rules<'_>, number: u64) -> Result<(), Error> {
        let Self { workers, bodies, metals, close_charges, pairs, removal, solids, progress, .. } = self;
        metals.clear();
        metals.extend(rules.conductors.iter().map(|conductor| Metal::place(conductor, number, rules.dt)));
        let holds = std::mem::replace(&mut bodies.may_have_parents, !metals.is_empty()) || !metals.is_empty();
        let escaped = bodies.each_block(*workers, |block| {
            if let Some(Collisions::Curvy(_)) = rules.collisions {
                curvy::settle(workers.unit, block, rules.arena.as_ref());
            } else if let Some(arena) = rules.reflecting_arena() {
                on_lanes!(workers.unit, reflect::<T, D>(block, arena, rules.dt));
            }
            if holds {
                conductors::hold(block, metals, ends_turn(&rules.charges, number));
            }
            solids.put_back(block);
            on_lanes!(workers.unit, flush::<T, D>(block, rules.escape))
        });
        if let (Some(first), Some(radius)) = (escaped, rules.escape) {
            progress.escaped += removal.escape(bodies, first, radius);
        }
        let reach: T = recombination_reach(&rules.charges);
        if reach > T::ZERO {
            close_charges.reach_for_all(reach);
            close_charges.touching(bodies, pairs)?;
            progress.recombined += removal.recombine(bodies, pairs, reach);
        }
        Ok(())
    }

    /// Runs the stage of each force between bodies.
    pub fn sum_between_bodies(&mut self, rules: &Rules<'_>) -> Result<(), Error> {
        let Self { workers, bodies, far, near, totals, solids, .. } = self;
        solids.gather(bodies, rules);
        let forces =
            || rules.forces.iter().filter(|force| matches!(force, Force::Mutual(_) | Force::Contact(_)));
        totals.resize_with(forces().count(), Totals::default);
        if bodies.len() == 0 {
            return Ok(());
        }
        let has_contacts = forces().any(|force| matches!(force, Force::Contact(_)));
        // Side by side, each stage's threads fill the gaps in the other's.
        let mut sum_fields = || {
            for (force, totals) in forces().zip(totals.iter_mut()) {
                if let Force::Mutual(mutual) = force {
                    far.sum(*workers, bodies, mutual, totals);
                }
            }
        };
        if !has_contacts {
            sum_fields();
            return Ok(());
        }
        workers.join(sum_fields, || near.rebuild(bodies)).1?;
        for (force, totals) in forces().zip(totals) {
            if let Force::Contact(contact) = force {
                near.sum(contact, totals);
                solids.sum_contacts(*workers, bodies, contact, rules, &mut totals.with_solids);
            }
        }
        Ok(())
    }

    /// Visits the net forces, once [`Self::sum_between_bodies`] has run.
    pub fn forces(&self, rules: &Rules<'_>, custom: &dyn Custom<T, D>, visit: &mut dyn FnMut(DVec3)) {
        for block in &self.bodies.blocks {
            let mut sums = Sums::new(self.workers.unit, self.progress.step as f64 * rules.dt, &self.totals);
            sums.add_all(block, rules, custom);
            (0..block.count).for_each(|at| visit(lanes::load::<T, D>(&sums.columns, at).into()));
        }
    }

    pub fn inspect_pyramid(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) {
        if self.bodies.len() > 0 {
            self.far.inspect(self.workers, &self.bodies, force, order, cell);
        }
    }

    pub fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        self.near.touching(&self.bodies, &mut self.pairs)?;
        self.pairs.iter().for_each(|&[a, b]| visit(self.bodies.id(a as usize), self.bodies.id(b as usize)));
        Ok(())
    }
}
