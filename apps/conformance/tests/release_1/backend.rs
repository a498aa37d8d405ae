//! Backends of the program's own, which implement only the methods that release 1 had.

use std::fmt;

use motes::backend::{Backend, Fault, PHYSICS_VERSION};
use motes::glam::DVec3;
use motes::{
    Body, CustomForces, Event, Force, ForceLaw, Integrator, Number, Precision, Progress, Record, Rules,
    Scene, Simulation, Vector,
};
use motes_conformance::{CASES, check};
use motes_core::backend::Accumulator;
use motes_cpu::{Cpu, Options};

#[derive(Debug)]
pub struct Unknown(&'static str);

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this backend lacks {}", self.0)
    }
}

impl std::error::Error for Unknown {}

struct Sums(Vec<Vector<f32, 2>>);

impl Accumulator for Sums {
    type Bodies = [Record<f32, 2>];
    type Error = Unknown;

    fn add(&mut self, bodies: &Self::Bodies, force: &Force, _: &Rules<'_>) -> Result<(), Unknown> {
        for (sum, body) in self.0.iter_mut().zip(bodies) {
            *sum += match force {
                Force::Wind(law) => law.force(&body.particle(), 0.0),
                Force::Weight(law) => law.force(&body.particle(), 0.0),
                Force::Attractor(law) => law.force(&body.particle(), 0.0),
                Force::Leash(law) => law.force(&body.particle(), 0.0),
                other => return Err(Unknown(other.name())),
            };
        }
        Ok(())
    }

    fn spend(&mut self, bodies: &mut Self::Bodies, dt: f64) {
        for (sum, body) in self.0.iter_mut().zip(bodies) {
            body.velocity += std::mem::replace(sum, Vector::ZERO) * body.mass.inverse() * dt as f32;
        }
    }
}

/// Free bodies in a plane, with a step of its own.
#[derive(Default)]
pub struct Flat {
    progress: Progress,
    bodies: Vec<Record<f32, 2>>,
}

impl Flat {
    fn sums(&self, rules: &Rules<'_>, custom: &impl CustomForces, time: f64) -> Result<Sums, Unknown> {
        let mut sums = Sums(vec![Vector::ZERO; self.bodies.len()]);
        rules.forces.iter().try_for_each(|force| sums.add(&self.bodies, force, rules))?;
        for (sum, body) in sums.0.iter_mut().zip(&self.bodies) {
            custom.add_to(sum, &body.particle(), time as f32);
        }
        Ok(sums)
    }

    fn drift(&mut self, time: f64) {
        self.bodies.iter_mut().for_each(|body| body.position += body.velocity * time as f32);
    }
}

impl Backend for Flat {
    type Error = Unknown;

    fn device(&self) -> &str {
        "a plane"
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Unknown> {
        *self = Self { progress, bodies: bodies.iter().map(Record::from).collect() };
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Unknown> {
        Ok(self.bodies.iter_mut().find(|old| old.id == body.id).map(|old| *old = body.into()).is_some())
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        _: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Unknown>> {
        let before = if rules.integrator == Integrator::Leapfrog { 0.5 * rules.dt } else { 0.0 };
        for _ in 0..count {
            self.drift(before);
            let time = self.progress.step as f64 * rules.dt + before;
            self.sums(rules, custom, time)?.spend(&mut self.bodies, rules.dt);
            self.drift(rules.dt - before);
            self.progress.step += 1;
        }
        Ok(())
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Unknown> {
        let sums = self.sums(rules, custom, self.progress.step as f64 * rules.dt)?;
        sums.0.into_iter().for_each(|sum| visit(sum.into()));
        Ok(())
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Unknown> {
        self.bodies.iter().for_each(|body| visit(&body.into()));
        Ok(())
    }

    fn inspect_pairs(&mut self, _: &mut dyn FnMut(u32, u32)) -> Result<(), Unknown> {
        Ok(())
    }
}

/// Hands its work to the CPU backend.
struct Relay(Cpu);

impl Backend for Relay {
    type Error = motes_cpu::Error;

    fn device(&self) -> &str {
        "a relay"
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Self::Error> {
        self.0.load(progress, bodies)
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Self::Error> {
        self.0.edit(body)
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Self::Error>> {
        self.0.step_logged(rules, custom, count, log)
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Self::Error> {
        self.0.forces(rules, custom, visit)
    }

    fn progress(&self) -> Progress {
        self.0.progress()
    }

    fn body_count(&self) -> usize {
        self.0.body_count()
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Self::Error> {
        self.0.read(visit)
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Self::Error> {
        self.0.inspect_pairs(visit)
    }
}

const _: u32 = PHYSICS_VERSION;

#[test]
fn a_backend_with_a_step_of_its_own_gives_the_bits_of_the_cpu() -> Result<(), motes::Error> {
    let text = "dt = 0.01\nbodies = [{ shape = 'ring', count = 20, dispersion = 0.5, mass = 3 }]
        forces = [{ type = 'weight', acceleration = [0, -1] }, { type = 'leash', radius = 1, stiffness = 9 },
                  { type = 'attractor', mass = 1, softening = { type = 'plummer', length = 0.2 } }]";
    for integrator in ["integrator=euler", "integrator=leapfrog"] {
        let scene = Scene::parse_with(text, &[integrator])?;
        let mine = Simulation::builder(&scene).build_on("flat", Flat::default())?;
        let mut both = [mine, Simulation::new(&scene)?];
        assert_eq!(motes::verify(&mut both, 200)?, None);
        assert_eq!((both[0].backend(), both[0].device()), ("flat", "a plane"));
        assert_eq!(both[0].net_forces()?, both[1].net_forces()?);
    }
    Ok(())
}

#[test]
fn a_backend_of_the_programs_own_passes_the_whole_suite() {
    let open = |precision: Precision, dimensions| {
        Cpu::new(precision, dimensions, &Options::default()).ok().map(Relay)
    };
    assert_eq!(check(open), Ok(CASES.len()));
    let case = CASES.iter().find(|case| case.name() == "decay").unwrap();
    assert_eq!(case.check(&mut open(Precision::F32, case.scene().state().dimensions).unwrap()), Ok(()));
}
