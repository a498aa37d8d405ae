//! `verify` finds one wrong bit at one step.

use motes::glam::DVec3;
use motes::{Body, CustomForces, Progress, Rules, Simulation, verify};
use motes_core::{Backend, Event, Fault};
use motes_embedded::{HeapWorld, Lack};

use crate::simulation::cloud;

/// The reference backend, except that it flips the last bit of body 41's vy after one step.
struct Flawed {
    world: HeapWorld<f32, 2>,
    at_step: u64,
}

impl Backend for Flawed {
    type Error = Lack;

    fn step(&mut self, rules: &Rules<'_>, custom: &impl CustomForces, count: u64) -> Result<(), Fault<Lack>> {
        for _ in 0..count {
            self.world.step(rules, custom, 1)?;
            if self.progress().step == self.at_step {
                let vy = &mut self.world.body_mut(41).unwrap().velocity[1];
                *vy = f32::from_bits(vy.to_bits() ^ 1);
            }
        }
        Ok(())
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Lack>> {
        self.world.step_logged(rules, custom, count, log)
    }

    fn device(&self) -> &str {
        "a faulty chip"
    }

    fn progress(&self) -> Progress {
        self.world.progress()
    }

    fn body_count(&self) -> usize {
        self.world.bodies().len()
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Lack> {
        self.world.load(progress, bodies)
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Lack> {
        self.world.edit(body)
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Lack> {
        self.world.read(visit)
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Lack> {
        self.world.forces(rules, custom, visit)
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Lack> {
        self.world.inspect_pairs(visit)
    }
}

#[test]
fn one_wrong_bit_is_named_by_step_body_and_field() {
    let scene = cloud();
    let flawed = Flawed { world: HeapWorld::with_capacity(100), at_step: 17 };
    let mut pair =
        [Simulation::new(&scene), Simulation::builder(&scene).build_on("flawed", flawed)].map(Result::unwrap);
    assert_eq!(verify(&mut pair, 16), Ok(None));
    let found = verify(&mut pair, 30).unwrap().unwrap();
    assert_eq!(
        (found.step, found.body, found.field, found.backends),
        (17, Some(41), "vy", ["cpu", "flawed"])
    );
    assert_ne!(found.values[0], found.values[1]);
}

#[test]
fn a_missing_body_is_named() {
    let mut pair = [(); 2].map(|()| Simulation::new(&cloud()).unwrap());
    pair[1].remove_body(5).unwrap();
    let found = verify(&mut pair, 1).unwrap().unwrap();
    assert_eq!(found.to_string(), "step 0, body 5, field exists: cpu has true and cpu has false");
}
