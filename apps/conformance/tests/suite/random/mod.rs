//! Everything combines. Random scenes run on the embedded backend a step at a time, where each step is
//! checked for truth, and on another backend in batches, with edits, rollbacks and checkpoints between.
//!
//! `MOTES_SEEDS=1000..9000` hunts through other scenes. A failure prints its seed and its scene, and so does a lone seed.

pub mod dice;
mod expression;
mod faint;
pub mod scene;
mod truths;

use std::fmt::Debug;
use std::ops::Range;

use motes::files::Checkpoint;
use motes::{
    BackendKind, Collisions, Error, Hardware, Instructions, Integrator, Precision, Scene, Simulation, State,
    verify,
};
use motes_embedded::HeapWorld;

use dice::Dice;

const LEGS: usize = 5;
const LONGEST_LEG: usize = 16;
/// On a GPU, this many seeds in a row share their laws, and so their kernels.
const OF_A_KIND: u64 = 10;

#[test]
fn the_cpu_agrees_on_random_scenes() {
    hunt(0..300, |seed| scene::write(seed, seed, true), &any_cpu);
}

#[test]
fn the_cpu_agrees_on_random_orbits() {
    hunt(0..100, |seed| scene::write_orbits(seed, seed, true, false), &any_cpu);
}

#[test]
fn the_gpu_agrees_on_random_orbits() {
    hunt(10..14, |seed| scene::write_orbits(seed / OF_A_KIND, seed, false, false), &|_| {
        BackendKind::Gpu.into()
    });
}

#[test]
fn the_cpu_agrees_on_random_grains() {
    hunt(0..200, |seed| scene::write_granular(seed, seed, true, false), &any_cpu);
}

#[test]
fn the_gpu_agrees_on_random_grains() {
    hunt(30..34, |seed| scene::write_granular(seed / OF_A_KIND, seed, false, false), &|_| {
        BackendKind::Gpu.into()
    });
}

#[test]
fn the_cpu_agrees_on_random_formulas() {
    hunt(0..250, |seed| scene::write_formulas(seed, seed, true, false), &any_cpu);
}

#[test]
fn the_gpu_agrees_on_random_formulas() {
    hunt(0..6, |seed| scene::write_formulas(seed, seed, false, false), &|_| BackendKind::Gpu.into());
}

fn any_cpu(dice: &mut Dice) -> Hardware {
    let mut hardware = Hardware::default();
    (hardware.threads, hardware.instructions) =
        (Some(dice.pick(&[1, 1, 3])), Some(dice.pick(&Instructions::available())));
    hardware
}

#[test]
fn the_gpu_agrees_on_random_scenes() {
    // Kernels are slow to compile, so these are all of one kind.
    hunt(350..356, |seed| scene::write(seed / OF_A_KIND, seed, false), &|_| BackendKind::Gpu.into());
}

/// These are too slow for a whole trial on the embedded backend, so they take their two steps and no more.
fn throngs_agree(usual: Range<u64>, backend: BackendKind) {
    let mut run = 0;
    for seed in seeds(usual) {
        let Ok(scene) = Scene::parse(&scene::write_throng(seed, backend != BackendKind::Gpu, false)) else {
            continue;
        };
        let mut pair =
            [reference(&scene), Simulation::builder(&scene).hardware(backend.into()).build().unwrap()];
        let [expected, found] =
            pair.each_mut().map(|simulation| simulation.step(2).and_then(|()| simulation.hash()));
        assert_eq!(expected, found, "seed {seed}");
        run += 1;
    }
    assert!(run > 0);
}

#[test]
fn the_cpu_agrees_on_random_throngs() {
    throngs_agree(0..16, BackendKind::Cpu);
}

#[test]
fn the_gpu_agrees_on_random_throngs() {
    throngs_agree(0..2, BackendKind::Gpu);
}

pub fn seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("MOTES_SEEDS").map_or(usual, |text| {
        let ends =
            text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
        ends.expect("MOTES_SEEDS is a range such as 1000..9000")
    })
}

fn hunt(usual: Range<u64>, write: impl Fn(u64) -> String, hardware: &dyn Fn(&mut Dice) -> Hardware) {
    let seeds = seeds(usual);
    let (mut refused, mut failures) = (Vec::new(), Vec::new());
    for seed in seeds.clone() {
        let text = write(seed);
        if seeds.end == seeds.start + 1 {
            eprintln!("{text}");
        }
        match Scene::parse(&text).map(|scene| Trial::new(&scene, seed, hardware).run()) {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => {
                if failures.is_empty() {
                    println!("# The scene of seed {seed}\n{text}");
                }
                failures.push(format!("seed {seed}, {failure}"));
            }
            Err(error) => refused.push(format!("seed {seed}: {error}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    // Some units take a scene out of the range of `f32`.
    assert!(refused.len() <= 3 + seeds.count() / 3, "{}", refused.join("\n"));
}

struct Trial<'a> {
    scene: &'a Scene,
    hardware: &'a dyn Fn(&mut Dice) -> Hardware,
    dice: Dice,
    logging: bool,
    /// The reference, then the subject.
    pair: [Simulation; 2],
}

impl<'a> Trial<'a> {
    fn new(scene: &'a Scene, seed: u64, hardware: &'a dyn Fn(&mut Dice) -> Hardware) -> Self {
        let mut dice = Dice::new(seed, 2);
        let subject = Simulation::builder(scene).hardware(hardware(&mut dice)).build().unwrap();
        Self { scene, hardware, logging: dice.one_in(2), dice, pair: [reference(scene), subject] }
    }

    fn run(&mut self) -> Result<(), String> {
        for _ in 0..LEGS {
            let steps = 1 + self.dice.below(LONGEST_LEG) as u64;
            self.pair.iter_mut().for_each(|simulation| simulation.keep_events(self.logging));
            let expected = step_truly(&mut self.pair[0], steps)?;
            if expected.as_ref().is_err_and(|error| error.to_string().contains("contacts with friction")) {
                // Only the reference has a limit on those.
                break;
            }
            let found = self.pair[1].step(steps);
            self.same("outcome", [&expected, &found])?;
            self.both_list("events", Simulation::take_events)?;
            self.both("progress", |simulation| (simulation.progress(), simulation.body_count()))?;
            if found.is_err() {
                break;
            }
            self.same_state()?;
            self.detour().map_err(|error| format!("a detour failed: {error}"))?;
            self.edit()?;
            self.same_state()?;
        }
        Ok(())
    }

    fn same<T: PartialEq + Debug>(&self, what: &str, [expected, found]: [T; 2]) -> Result<(), String> {
        let step = self.pair[0].progress().step;
        let complaint = || format!("step {step}, {what}: expected {expected:?}, found {found:?}");
        (expected == found).then_some(()).ok_or_else(complaint)
    }

    fn both<T: PartialEq + Debug>(
        &mut self,
        what: &str,
        act: impl FnMut(&mut Simulation) -> T,
    ) -> Result<(), String> {
        let results = self.pair.each_mut().map(act);
        self.same(what, results)
    }

    fn both_list<T: PartialEq + Debug>(
        &mut self,
        what: &str,
        list: impl FnMut(&mut Simulation) -> Vec<T>,
    ) -> Result<(), String> {
        let [expected, found] = self.pair.each_mut().map(list);
        (0..expected.len().max(found.len()))
            .try_for_each(|at| self.same(what, [expected.get(at), found.get(at)]))
    }

    fn same_state(&mut self) -> Result<(), String> {
        let difference = verify(&mut self.pair, 0).map_err(|error| error.to_string())?;
        difference.map_or(Ok(()), |difference| Err(difference.to_string()))
    }

    /// Does something to the subject alone that must leave no trace.
    fn detour(&mut self) -> Result<(), Error> {
        let subject = &mut self.pair[1];
        match self.dice.below(6) {
            0 => {
                let checkpoint = Checkpoint::from_bytes(&subject.checkpoint()?.to_bytes())?;
                *subject =
                    Simulation::builder(self.scene).hardware((self.hardware)(&mut self.dice)).build()?;
                subject.resume(&checkpoint)?;
            }
            1 => {
                let saved = subject.save()?;
                // Going back undoes a blow-up too.
                subject.step(3).ok();
                subject.restore(&saved)?;
            }
            2 => subject.move_to((self.hardware)(&mut self.dice))?,
            _ => {}
        }
        Ok(())
    }

    /// Makes the same edit to both, or has both refuse it.
    fn edit(&mut self) -> Result<(), String> {
        let bodies = self.pair[0].state().unwrap().bodies;
        let mut body = if bodies.is_empty() { Default::default() } else { self.dice.pick(&bodies) };
        match self.dice.below(12) {
            0 | 1 => {
                (body.velocity, body.charge) = (-0.7 * body.velocity, -body.charge);
                (body.radius, body.mass) = (3.0 * body.radius, 0.9 * body.mass);
                body.kind = body.kind.wrapping_add(1);
                body.tracer ^= body.kind == 2;
                self.both("edit", |simulation| simulation.set_body(body))
            }
            2 => {
                body.position *= self.dice.pick(&[1.0, -0.6]);
                self.both("addition", |simulation| simulation.add_body(body))
            }
            3 => self.both("removal", |simulation| simulation.remove_body(body.id)),
            4 => self.both("pairs", Simulation::contact_count),
            5 => self.both_list("forces", |simulation| {
                // One that is not finite blows up in the next step.
                let forces = simulation.net_forces().unwrap().into_iter();
                forces.map(|force| force.is_finite().then_some(force)).collect()
            }),
            6 | 7 => {
                let choice = self.dice.below(7);
                self.both("settings", |simulation| change_settings(simulation, choice))
            }
            8 => {
                let force = -body.velocity * body.mass / self.pair[0].settings().dt;
                self.both("push", |simulation| simulation.apply_force(body.id, force))
            }
            9 => self.both("impulse", |simulation| {
                simulation.apply_impulse(body.id, -0.3 * body.velocity * body.mass)
            }),
            _ => Ok(()),
        }
    }
}

fn change_settings(simulation: &mut Simulation, choice: usize) -> Result<(), Error> {
    simulation.edit_settings(|settings| match choice {
        0 => settings.dt *= 0.7,
        1 => settings.forces.reverse(),
        2 => settings.charges.recombine *= 2.0,
        3 => settings.conductors.reverse(),
        4 => settings.integrator = Integrator::Leapfrog,
        5 => settings.integrator = Integrator::Yoshida4,
        _ => settings.collisions = settings.collisions.xor(Some(Collisions::Merge)),
    })
}

/// Steps one at a time. The outer error is an untruth, and the inner one the simulation's own.
fn step_truly(simulation: &mut Simulation, steps: u64) -> Result<Result<(), Error>, String> {
    let mut before = simulation.state().unwrap();
    for _ in 0..steps {
        let forces = simulation.net_forces().unwrap();
        let after = match simulation.step(1).and_then(|()| simulation.state()) {
            Ok(after) => after,
            Err(error) => return Ok(Err(error)),
        };
        let step =
            truths::Step { rules: simulation.rules(), before: &before, forces: &forces, after: &after };
        step.check().map_err(|untruth| format!("step {}: {untruth}", after.progress.step))?;
        before = after;
    }
    Ok(Ok(()))
}

/// The embedded backend with little room, which is quicker to open.
fn reference(scene: &Scene) -> Simulation {
    let State { precision, dimensions, ref bodies, .. } = *scene.state();
    let (builder, room) = (Simulation::builder(scene), 2 * (bodies.len() + LEGS * (LONGEST_LEG + 1)));
    let simulation = match (precision, dimensions) {
        (Precision::F32, 2) => builder.build_on("embedded", HeapWorld::<f32, 2>::with_capacity(room)),
        (Precision::F32, _) => builder.build_on("embedded", HeapWorld::<f32, 3>::with_capacity(room)),
        (_, 2) => builder.build_on("embedded", HeapWorld::<f64, 2>::with_capacity(room)),
        (_, _) => builder.build_on("embedded", HeapWorld::<f64, 3>::with_capacity(room)),
    };
    simulation.unwrap()
}
