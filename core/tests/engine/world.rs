//! A world on the heap, for the scalar step.

use motes_core::glam::DVec3;
use motes_core::scalar::{self, Full, Keyed, Node, Scratch};
use motes_core::{Body, Fault, Progress, Real, Record, Rules, Vector};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Numbers from −1 to 1.
pub fn random(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }
}

pub fn body(position: [f64; 3], change: impl FnOnce(&mut Body)) -> Body {
    let mut body = Body::at(position.into());
    change(&mut body);
    body
}

pub struct World<T, const D: usize> {
    pub progress: Progress,
    pub bodies: Vec<Record<T, D>>,
}

impl<T: Real, const D: usize> World<T, D> {
    pub fn new(bodies: &[Body]) -> Self {
        let mut bodies: Vec<Record<T, D>> = bodies.iter().map(Record::from).collect();
        (0..).zip(&mut bodies).for_each(|(id, body)| body.id = id);
        Self { progress: Progress::start(bodies.len() as u32), bodies }
    }

    pub fn body(&self, index: usize) -> Body {
        Body::from(&self.bodies[index])
    }

    pub fn step(&mut self, rules: &Rules<'_>, count: usize) -> Result<(), Fault<Full>> {
        let mut world = scalar::World {
            progress: &mut self.progress,
            count: self.bodies.len(),
            storage: &mut self.bodies,
        };
        let result = with_scratch(world.count, |scratch| {
            (0..count).try_for_each(|_| scalar::step(&mut world, scratch, rules, &()))
        });
        let left = world.count;
        self.bodies.truncate(left);
        result
    }

    pub fn forces(&self, rules: &Rules<'_>) -> Vec<DVec3> {
        with_scratch(self.bodies.len(), |scratch| {
            scalar::net_forces(0, &self.bodies, scratch, rules, &())
                .unwrap()
                .iter()
                .map(|&force| force.into())
                .collect()
        })
    }
}

fn with_scratch<T: Real, const D: usize, R>(
    count: usize,
    work: impl FnOnce(&mut Scratch<'_, T, D>) -> R,
) -> R {
    work(&mut Scratch {
        sums: &mut vec![Vector::ZERO; count],
        origins: &mut vec![Vector::ZERO; count],
        order: &mut vec![Keyed::EMPTY; count],
        nodes: &mut vec![Node::EMPTY; motes_core::pyramid::most_cells(count)],
        buckets: &mut [0; 128],
        entries: &mut vec![0; count],
        ..Scratch::default()
    })
}
