//! A world of one precision and dimension, with the caches of its stages.

use motes_core::backend::Broadphase;
use motes_core::charges::Metal;
use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{Body, Event, Fault, Mutual, Progress, Rules, step};

use crate::Error;
use crate::bodies::Bodies;
use crate::far::FarField;
use crate::lanes::Scalar;
use crate::near::Neighbours;
use crate::solid_bodies::SolidBodies;
use crate::stages::Step;
use crate::sums::{Custom, Sums, Terms};
use crate::workers::Workers;

#[derive(Debug)]
pub(crate) struct Engine<T: Scalar, const D: usize> {
    pub progress: Progress,
    pub bodies: Bodies<T, D>,
    pub workers: Workers,
    pub far: FarField<T, D>,
    pub near: Neighbours<T, D>,
    pub terms: Terms<T, D>,
    /// The neighbours within the distance of recombination.
    pub close_charges: Neighbours<T, D>,
    /// For merging and recombination, one for each body.
    pub links: Vec<u32>,
    pub metals: Vec<Metal<T, D>>,
    pub solids: SolidBodies<T, D>,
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
            terms: Terms::default(),
            close_charges: Neighbours::new(workers),
            links: Vec::new(),
            metals: Vec::new(),
            solids: SolidBodies::default(),
            events: None,
        }
    }

    pub fn use_workers(&mut self, workers: Workers) {
        self.workers = workers;
        self.near.workers = workers;
        self.close_charges.workers = workers;
    }

    pub fn load(&mut self, progress: Progress, bodies: &[Body]) {
        self.progress = progress;
        self.bodies.clear();
        self.bodies.reserve(bodies.len());
        bodies.iter().for_each(|body| self.bodies.push(body));
    }

    pub fn edit(&mut self, body: &Body) -> bool {
        self.bodies.index_of(body.id).map(|index| self.bodies.write(index, body)).is_some()
    }

    pub fn read(&self, visit: &mut dyn FnMut(&Body)) {
        (0..self.bodies.len()).for_each(|index| visit(&self.bodies.read(index)));
    }

    pub fn step(&mut self, rules: &Rules<'_>, custom: &dyn Custom<T, D>) -> Result<(), Fault<Error>> {
        let number = self.progress.step + 1;
        step::step(&mut Step { engine: self, rules, custom, number }, rules)?;
        self.progress.step = number;
        Ok(())
    }

    /// Sums of zero for forces that see this time, and the bodies that they are for.
    pub fn sums<'a>(
        &'a mut self,
        custom: &'a dyn Custom<T, D>,
        time: f64,
    ) -> (Sums<'a, T, D>, &'a mut Bodies<T, D>) {
        let Self { workers, bodies, far, near, terms, solids, .. } = self;
        (Sums::new(*workers, terms, far, near, solids, custom, time), bodies)
    }

    /// Sums the forces where the bodies are now, and leaves them for [`Self::visit_forces`].
    pub fn sum_forces(&mut self, rules: &Rules<'_>) -> Result<(), Error> {
        let (mut sums, bodies) = self.sums(&(), 0.0);
        step::add_forces(&mut sums, bodies, rules, None)
    }

    pub fn visit_forces(&self, rules: &Rules<'_>, custom: &dyn Custom<T, D>, visit: &mut dyn FnMut(DVec3)) {
        self.terms.visit(
            self.workers.unit,
            &self.bodies,
            custom,
            self.progress.step as f64 * rules.dt,
            visit,
        );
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
        let Self { bodies, near, .. } = self;
        near.rebuild(bodies)?;
        near.propose(bodies, &mut |index, partner| {
            if index < partner {
                visit(bodies.id(index), bodies.id(partner));
            }
        })
    }
}
