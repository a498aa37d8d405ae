//! The force accumulator. Forces on one body wait, so that a run of them shares one dispatch.

use std::convert::Infallible;

use motes_core::backend::Accumulator;
use motes_core::step::Pace;
use motes_core::subnormal::add_force;
use motes_core::{CustomForces, Force, Kind, Mutual, OneBody, Particle, Rules, Solver, Summation, motion};

use super::{Counts, contact, direct, granular, multipole, pyramid, solids};
use crate::fusion::Access;
use crate::law::{Flag, Float, Law, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Records a program's own forces. It is all that depends on their type.
pub fn custom_law<const D: usize>(custom: &impl CustomForces) -> Law {
    Law::record("add_custom", |mut sum: Vector<D>, body: Particle<Float, D>, time: Float| {
        custom.add_to(&mut sum, &body, time);
        sum
    })
}

/// Records the summing of forces.
pub struct Sums<'a, const D: usize> {
    plan: &'a mut Plan,
    custom: &'a Law,
    /// Which of the frame's times the forces see.
    kick: usize,
    /// The length of the step, if the sums are for one. Only then does friction change springs and spins.
    pub step: Option<f64>,
    waiting: Vec<OneBody>,
    /// Whether the buffer holds anything yet.
    begun: bool,
}

impl<'a, const D: usize> Sums<'a, D> {
    /// Sums of zero. The program's own forces join them when they are spent or kept.
    pub fn new(plan: &'a mut Plan, custom: &'a Law, kick: usize) -> Self {
        plan.reserve("sums", plan.most, 16);
        plan.moment = kick;
        Self { plan, custom, kick, step: None, waiting: Vec::new(), begun: false }
    }

    /// Leaves the net forces in the buffer.
    pub fn keep(mut self) {
        let mut shader = self.take_waiting();
        self.plan.run_each(shader.recorded(self.custom), "keep_sums", Access::OwnItems);
    }

    /// A shader that can add to the sums.
    fn shader(&mut self) -> Shader {
        let mut shader = Shader::new::<D>(include_str!("sums.wgsl"));
        shader.word("sums_begun", std::mem::replace(&mut self.begun, true).into());
        shader.word("kick_index", self.kick as u32);
        shader
    }

    fn take_waiting(&mut self) -> Shader {
        self.plan.stage = "local forces";
        let forces = std::mem::take(&mut self.waiting);
        let mut shader = self.shader();
        shader.law("add_local", |sum: Vector<D>, body: Particle<Float, D>, time: Float| {
            forces.iter().fold(sum, |sum, law| add_force(sum, law.force(&body, time)))
        });
        shader
    }

    /// A shader for a force that comes after those that wait.
    fn next_shader(&mut self) -> Shader {
        if !self.waiting.is_empty() {
            let shader = self.take_waiting();
            self.plan.run_each(&shader, "local_forces", Access::OwnItems);
        }
        self.shader()
    }

    /// Adds gravity or Coulomb's law, perhaps as if the primary had no mass.
    pub fn add_mutual(&mut self, counts: &Counts, force: &Mutual, without_primary: bool) {
        let mut shader = self.next_shader();
        mutual_laws::<D>(&mut shader, force, without_primary);
        let add = |plan: &mut Plan, count: u32, shader: Shader| {
            let summation = force.solver.choose(count as usize);
            if summation == Summation::Direct || plan.has_tracers {
                direct::add::<D>(plan, shader.clone(), summation != Summation::Direct);
            }
            match summation {
                Summation::Direct => {}
                Summation::Pyramid => pyramid::add::<D>(plan, shader, force),
                Summation::Multipole => multipole::add::<D>(plan, shader, force),
            }
        };
        let (fewest, most) = (if self.plan.has_tracers { 0 } else { counts.fewest }, counts.most);
        if force.solver.choose(fewest as usize) == force.solver.choose(most as usize) {
            return add(self.plan, most, shader);
        }
        let last = Solver::DIRECT_UP_TO as u32;
        self.plan.when_count(0..=last, |plan| add(plan, fewest, shader.clone()));
        self.plan.when_count(last + 1..=u32::MAX, |plan| add(plan, most, shader));
    }

    /// One recording serves every step, so a force that skips steps is recorded whole, and left out when it is run.
    pub fn add_at_its_pace(
        &mut self,
        counts: &Counts,
        force: &Force,
        rules: &Rules<'_>,
    ) -> Result<(), Infallible> {
        let Some((pace, gathered)) = Pace::of(force) else { return self.add(counts, force, rules) };
        // What comes before must be in the buffer in every step.
        if !self.begun || !self.waiting.is_empty() {
            let shader = self.take_waiting();
            self.plan.run_each(&shader, "local_forces", Access::OwnItems);
        }
        self.plan.keep_pace(Some(pace));
        self.add(counts, &gathered, rules)?;
        self.plan.keep_pace(None);
        Ok(())
    }
}

/// The laws that every solver uses.
pub(super) fn mutual_laws<const D: usize>(shader: &mut Shader, force: &Mutual, without_primary: bool) {
    shader.constant("WITHOUT_PRIMARY", without_primary.into());
    shader.law("source_weight", |mass: Float, charge: Float| force.weight(force.amount(mass, charge)));
    shader.law("add_pull", |field: Vector<D>, target: Vector<D>, source: Vector<D>, weight: Float| {
        field + Mutual::pull(&force.softening, target, source, weight)
    });
    shader.law("add_field", |sum: Vector<D>, field: Vector<D>, mass: Float, charge: Float| {
        add_force(sum, Mutual::force(field, force.amount(mass, charge)))
    });
}

impl<const D: usize> Accumulator for Sums<'_, D> {
    type Bodies = Counts;
    type Error = Infallible;

    fn add(&mut self, counts: &Counts, force: &Force, rules: &Rules<'_>) -> Result<(), Infallible> {
        match force.kind() {
            Kind::OneBody(law) => self.waiting.push(law),
            Kind::Far(mutual) => self.add_mutual(counts, mutual, false),
            Kind::Near(law) if rules.is_granular() => {
                let shader = self.next_shader();
                granular::add::<D>(self.plan, shader, law, rules, self.step);
            }
            Kind::Near(law) => {
                let shader = self.next_shader();
                contact::add::<D>(self.plan, shader, law, rules);
                if rules.solids().is_some() {
                    let shader = self.shader();
                    solids::add_grain_forces::<D>(self.plan, shader, law, false);
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, _: &mut Counts, dt: f64) {
        let mut shader = self.take_waiting();
        shader.recorded(self.custom).law(
            "kick",
            |body: Particle<Float, D>, force: Vector<D>, fixed: Flag| {
                motion::kick(body.velocity, force, motion::mobility(body.mass, fixed), dt)
            },
        );
        self.plan.stage = "kick";
        self.plan.run_each(&shader, "spend_sums", Access::OwnBody);
        self.begun = false;
    }
}
