//! The stages of a step. Each is a Rust file that prints its laws and records its dispatches in a
//! [`Plan`], beside a WGSL file that moves the data.

pub mod bodies;
mod boundary;
pub mod conductors;
mod confine;
pub mod contact;
mod curvy;
mod direct;
mod emission;
pub mod events;
pub mod extras;
pub mod granular;
mod merge;
mod motion;
mod multipole;
mod orbit;
mod pair;
pub mod partners;
pub mod pyramid;
mod recombination;
pub mod removal;
mod rounds;
pub mod scan;
mod solids;
pub mod springs;
pub mod sums;
pub mod tracers;
mod tree;

use std::convert::Infallible;

use motes_core::backend::Accumulator;
use motes_core::features::Only;
use motes_core::radau::Clock;
use motes_core::step::{Confinement, Kick, Moment, Path, Stages, Start};
use motes_core::wisdom_holman::{Drift, perturbations};
use motes_core::{Curvy, Features, Force, Precision, Rules};

use crate::plan::Plan;
use sums::{Custom, Sums};

/// How many bodies there can be while a batch runs. The count itself is `status.count`, on the device.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub fewest: u32,
    pub most: u32,
}

impl Counts {
    /// For a batch that starts with `count` bodies and adds some. If the count can change, `most` is rounded up
    /// towards `roomy`, which spares most changes from recording the step anew.
    pub fn during(rules: &Rules<'_>, count: u32, added: u32, roomy: u32) -> Self {
        if rules.removes_bodies() || !rules.emitters.is_empty() {
            let most = count + added;
            Self { fewest: 0, most: most.next_multiple_of(64).min(roomy).max(most) }
        } else {
            Self { fewest: count, most: count }
        }
    }
}

/// Records one step. The core calls the stages, and so orders them.
pub fn step<const D: usize>(plan: &mut Plan, counts: Counts, rules: &Rules<'_>, custom: &Custom) {
    plan.boundary = rules.boundary;
    tracers::list_massive(plan);
    let recorder = &mut Recorder::<D> { plan, counts, rules, custom, has_fates: false };
    let Ok(()) = motes_core::step::step(recorder, rules);
}

/// Records work that leaves the net force on each body in `sums`.
pub fn net_forces<const D: usize>(plan: &mut Plan, rules: &Rules<'_>, custom: &Custom) {
    let counts = Counts { fewest: plan.most, most: plan.most };
    plan.boundary = rules.boundary;
    tracers::list_massive(plan);
    let mut sums = Sums::<D>::new(plan, rules, custom, 0);
    let Ok(()) = motes_core::step::add_forces(&mut sums, &counts, rules, None);
    sums.keep();
}

struct Recorder<'a, const D: usize> {
    plan: &'a mut Plan,
    counts: Counts,
    rules: &'a Rules<'a>,
    custom: &'a Custom,
    /// Whether a stage of this step has given every body a fate yet.
    has_fates: bool,
}

impl<const D: usize> Stages for Recorder<'_, D> {
    type Features = Only<{ Features::ALL.in_precision(Precision::F32).bits() }>;
    type Error = Infallible;

    fn start(&mut self, start: Start) -> Result<(), Infallible> {
        let Start { keeps_origins, keeps_velocities, drift, kicks: _, moves_apart: _ } = start;
        if keeps_origins {
            motion::keep_origins::<D>(self.plan);
        }
        if keeps_velocities {
            solids::keep_velocities::<D>(self.plan);
        }
        if let Some(time) = drift {
            motion::drift_unchecked::<D>(self.plan, time);
        }
        Ok(())
    }

    fn kick_and_move(&mut self, kick: Kick, path: Path, time: f64) -> Result<(), Infallible> {
        let mut sums = Sums::<D>::new(self.plan, self.rules, self.custom, kick.index);
        sums.step = Some(self.rules.dt);
        if kick.perturbs {
            for (force, without_primary) in perturbations(self.rules) {
                match force {
                    Force::Mutual(mutual) => sums.add_mutual(&self.counts, mutual, without_primary),
                    _ => sums.add(&self.counts, force, self.rules)?,
                }
            }
        } else {
            for force in self.rules.forces {
                sums.add_at_its_pace(&self.counts, force, self.rules)?;
            }
        }
        sums.spend(&mut self.counts, kick.dt);
        motion::follow::<D>(self.plan, path, time);
        Ok(())
    }

    fn travel(&mut self, time: f64, until: Moment) -> Result<(), Infallible> {
        self.plan.moment = until.index();
        boundary::travel::<D>(self.plan, time);
        Ok(())
    }

    fn orbit(&mut self, drift: &Drift<'_>) -> Result<(), Infallible> {
        orbit::drift::<D>(self.plan, drift);
        Ok(())
    }

    fn integrate(&mut self, _: &mut Clock) -> Result<bool, Infallible> {
        unreachable!("not among its features")
    }

    fn collide_pucks(&mut self, pucks: &Curvy) -> Result<(), Infallible> {
        curvy::collide::<D>(self.plan, pucks);
        Ok(())
    }

    fn sweep_solids(&mut self) -> Result<(), Infallible> {
        solids::sweep::<D>(self.plan, self.rules);
        Ok(())
    }

    fn merge(&mut self) -> Result<(), Infallible> {
        merge::merge::<D>(self.plan, self.rules.is_rough());
        self.has_fates = true;
        Ok(())
    }

    fn confine(&mut self, confinement: Confinement<'_>) -> Result<(), Infallible> {
        confine::confine::<D>(self.plan, self.rules, confinement, self.has_fates);
        Ok(())
    }

    fn recombine(&mut self) -> Result<(), Infallible> {
        recombination::recombine::<D>(self.plan, &self.rules.charges);
        Ok(())
    }

    fn remove(&mut self) -> Result<(), Infallible> {
        removal::remove(self.plan);
        Ok(())
    }

    fn emit(&mut self) -> Result<(), Infallible> {
        emission::emit(self.plan, self.rules.emitters.len() as u32);
        Ok(())
    }
}
