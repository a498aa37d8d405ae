//! The force accumulator. Forces on one body wait, so that a run of them shares one dispatch.

use std::convert::Infallible;

use motes_core::backend::Accumulator;
use motes_core::formula::{Program, Registers};
use motes_core::step::Pace;
use motes_core::subnormal::add_force;
use motes_core::{
    CustomForces, Force, Kind, Mutual, OneBody, Particle, Rules, Solver, Summation, boris, motion,
};

use super::{Counts, contact, direct, extras, granular, multipole, pair, pyramid, solids};
use crate::fusion::Access;
use crate::law::{Flag, Float, Law, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// A program's own forces, recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Custom {
    one_body: Law,
    /// With their cutoffs.
    pairs: Vec<(Law, f64)>,
}

impl Custom {
    /// It is all that depends on their type.
    pub fn record<const D: usize, U: CustomForces>(custom: &U) -> Self {
        let one_body =
            Law::record("add_custom", |mut sum: Vector<D>, body: Particle<Float, D>, time: Float| {
                custom.add_to(&mut sum, &body, time);
                sum
            });
        let of_pairs =
            |law| (pair::law::<D>(|pair, time| custom.pair_factor(law, pair, time)), custom.pair_cutoff(law));
        Self { one_body, pairs: (0..U::PAIR_LAWS).map(of_pairs).collect() }
    }
}

/// A force of one body.
enum Local<'a> {
    Law(OneBody),
    Formula(Program<'a>),
}

/// Registers that are ready for a program.
fn prepared(program: &Program<'_>, time: Float) -> Registers<Float> {
    let mut registers = Registers::default();
    registers.prepare(program, time);
    registers
}

/// Records the summing of forces.
pub struct Sums<'a, const D: usize> {
    plan: &'a mut Plan,
    custom: &'a Custom,
    /// They have the formulas and the magnetic fields.
    rules: &'a Rules<'a>,
    /// Which of the frame's times the forces see.
    kick: usize,
    /// The length of the step, if the sums are for one. Only then does friction change springs and spins.
    pub step: Option<f64>,
    waiting: Vec<Local<'a>>,
    /// Whether the buffer holds anything yet.
    begun: bool,
}

impl<'a, const D: usize> Sums<'a, D> {
    /// Sums of the pushes alone. The program's own forces join them when they are spent or kept.
    pub fn new(plan: &'a mut Plan, rules: &'a Rules<'a>, custom: &'a Custom, kick: usize) -> Self {
        plan.reserve("sums", plan.most, 16);
        plan.moment = kick;
        let mut sums = Self { plan, custom, rules, kick, step: None, waiting: Vec::new(), begun: false };
        if let Some(word) = sums.plan.push_word {
            let mut shader = sums.shader();
            sums.plan.stage = "local forces";
            extras::declare_pushes(sums.plan, &mut shader, word);
            sums.plan.run_each(&shader, "start_from_pushes", Access::OwnItems);
        }
        sums
    }

    /// Leaves the net forces in the buffer.
    pub fn keep(mut self) {
        let shader = self.last_shader();
        self.plan.run_each(&shader, "keep_sums", Access::OwnItems);
    }

    /// Adds the program's own forces of pairs, and returns a shader for the net force.
    fn last_shader(&mut self) -> Shader {
        for (law, cutoff) in &self.custom.pairs {
            let shader = self.next_shader();
            pair::add::<D>(self.plan, shader, law, *cutoff);
        }
        let mut shader = self.take_waiting();
        shader.recorded(&self.custom.one_body);
        shader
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
            let force = |local: &Local<'_>| match local {
                Local::Law(law) => law.force(&body, time),
                Local::Formula(program) => prepared(program, time).of_body(program, &body),
            };
            forces.iter().fold(sum, |sum, local| add_force(sum, force(local)))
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
            Kind::OneBody(law) => self.waiting.push(Local::Law(law)),
            Kind::Formula(law) => self.waiting.push(Local::Formula(self.rules.formulas.force(law.formula))),
            Kind::Pair(law) => {
                let (shader, program) = (self.next_shader(), rules.formulas.force(law.formula));
                let factor = pair::law::<D>(|pair, time| prepared(&program, time).of_pair(&program, pair));
                pair::add::<D>(self.plan, shader, &factor, law.cutoff);
            }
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
        let (mut shader, rules) = (self.last_shader(), self.rules);
        shader.law("kick", |body: Particle<Float, D>, mut force: Vector<D>, fixed: Flag, time: Float| {
            let mobility = motion::mobility(body.mass, fixed);
            if boris::sources(rules).next().is_some() {
                let field = boris::field(rules, &body, time, Some(&mut Registers::default()));
                force = boris::turned(force, field, [body.charge, mobility], dt);
            }
            motion::kick(body.velocity, force, mobility, dt)
        });
        self.plan.stage = "kick";
        self.plan.run_each(&shader, "spend_sums", Access::OwnBody);
        self.begun = false;
    }
}
