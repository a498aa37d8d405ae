//! A world of one precision and dimension, and the order of its step.

use motes_core::backend::{Accumulator, Broadphase};
use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{Body, Fault, Force, Integrator, Mutual, Progress, Record, Rules};
use rayon::prelude::*;

use crate::Error;
use crate::bodies::{Block, Bodies};
use crate::far::FarField;
use crate::instructions::on_lanes;
use crate::lanes::{self, Scalar};
use crate::motion::{First, drift, settle};
use crate::near::Neighbours;
use crate::sums::{Custom, Sums, Totals};
use crate::workers::Workers;

/// With fewer bodies, a pass over them is over before another thread could join in.
const WORTH_SHARING: usize = 4096;

#[derive(Debug)]
pub(crate) struct Engine<T, const D: usize> {
    pub progress: Progress,
    pub bodies: Bodies<T, D>,
    workers: Workers,
    far: FarField<T, D>,
    near: Neighbours<T, D>,
    /// One for each force between bodies, in order.
    totals: Vec<Totals<T, D>>,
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
        }
    }

    pub fn use_workers(&mut self, workers: Workers) {
        (self.workers, self.near.workers) = (workers, workers);
    }

    pub fn load(&mut self, progress: Progress, bodies: &[Body]) {
        self.progress = progress;
        self.bodies.truncate(0);
        bodies.iter().for_each(|body| self.bodies.push(&Record::from(body)));
    }

    pub fn edit(&mut self, body: &Body) -> bool {
        self.bodies.index_of(body.id).map(|index| self.bodies.set(index, &Record::from(body))).is_some()
    }

    pub fn read(&self, visit: &mut dyn FnMut(&Body)) {
        (0..self.bodies.len()).for_each(|index| visit(&Body::from(&self.bodies.get(index))));
    }

    pub fn step(&mut self, rules: &Rules<'_>, custom: &dyn Custom<T, D>) -> Result<(), Fault<Error>> {
        let (workers, number) = (self.workers, self.progress.step + 1);
        if rules.integrator == Integrator::Leapfrog {
            each_block(workers, &mut self.bodies, |block| {
                on_lanes!(workers.unit, drift::<T, D>(block, rules.drift_before()))
            });
        }
        self.sum_between_bodies(rules)?;
        let blown = each_block(workers, &mut self.bodies, |block| {
            let mut sums = Sums::new(workers.unit, rules.force_time(number - 1), &self.totals);
            sums.add_all(block, rules, custom);
            sums.spend(block, rules.dt);
            on_lanes!(workers.unit, drift::<T, D>(block, rules.drift_after()))
        });
        if let Some(index) = blown {
            return Err(Fault::BlowUp { step: number, id: self.bodies.id(index) });
        }
        let escaped = each_block(workers, &mut self.bodies, |block| {
            on_lanes!(workers.unit, settle::<T, D>(block, rules))
        });
        if let (Some(first), Some(radius)) = (escaped, rules.escape) {
            self.progress.escaped +=
                self.bodies.remove(first, |_, body| motes_core::motion::escaped(body.position, radius));
        }
        self.progress.step = number;
        Ok(())
    }

    /// Runs the stage of each force between bodies.
    pub fn sum_between_bodies(&mut self, rules: &Rules<'_>) -> Result<(), Error> {
        let Self { workers, bodies, far, near, totals, .. } = self;
        let forces =
            || rules.forces.iter().filter(|force| matches!(force, Force::Mutual(_) | Force::Contact(_)));
        totals.resize_with(forces().count(), Totals::default);
        if bodies.len() == 0 {
            return Ok(());
        }
        near.dt = rules.dt;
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
        let mut pairs = Vec::new();
        self.near.rebuild(&self.bodies)?;
        self.near.propose(&self.bodies, &mut pairs)?;
        pairs.iter().for_each(|&[a, b]| visit(self.bodies.id(a as usize), self.bodies.id(b as usize)));
        Ok(())
    }
}

/// Runs a pass over all blocks, and returns the lowest index that it noted.
fn each_block<T: Scalar, const D: usize>(
    workers: Workers,
    bodies: &mut Bodies<T, D>,
    pass: impl Fn(&mut Block<T, D>) -> First + Sync + Send,
) -> Option<usize> {
    workers
        .shared_if(bodies.len() >= WORTH_SHARING)
        .fold(bodies.blocks.par_iter_mut(), First::NONE, pass, First::min)
        .index()
}
