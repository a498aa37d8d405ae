//! The GPU against the core's scalar step, bit for bit, on whichever adapter the environment selects.
//! `scripts/gpu-drivers` runs them on each software driver. They live inside the crate to shrink its limits.

mod contacts;
mod devices;
mod laws;
mod limits;
mod pyramids;
mod state;

use motes_core::glam::DVec3;
use motes_core::pyramid::most_cells;
use motes_core::scalar::{self, Keyed, Node, Scratch, World};
use motes_core::{
    Backend, Body, CustomForces, Fault, Force, Mutual, Plummer, Progress, Record, Rules, Softening, Solver,
    Vector,
};

use crate::{Error, Gpu, Options};

/// A world on the GPU, and the same one in the core.
struct Twins<const D: usize> {
    gpu: Gpu,
    progress: Progress,
    records: Vec<Record<f32, D>>,
}

impl<const D: usize> Twins<D> {
    fn new(bodies: &[Body]) -> Self {
        let mut twins = Self {
            gpu: Gpu::new(D, &Options::default()).unwrap(),
            progress: Progress::start(bodies.last().map_or(0, |body| body.id + 1)),
            records: bodies.iter().map(Record::from).collect(),
        };
        Backend::<()>::load(&mut twins.gpu, twins.progress, bodies).unwrap();
        twins
    }

    fn backend(&mut self) -> &mut dyn Backend<Error = Error> {
        &mut self.gpu
    }

    /// Steps both, and demands the same state.
    #[track_caller]
    fn step(&mut self, rules: &Rules<'_>, steps: u64) -> &mut Self {
        self.step_with(rules, &(), steps)
    }

    #[track_caller]
    fn step_with(&mut self, rules: &Rules<'_>, custom: &impl CustomForces, steps: u64) -> &mut Self {
        self.gpu.step(rules, custom, steps).unwrap();
        self.step_core(rules, custom, steps).unwrap();
        self.assert_same()
    }

    fn step_core(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        steps: u64,
    ) -> Result<(), Fault<scalar::Full>> {
        let count = self.records.len();
        let mut world = World { progress: &mut self.progress, storage: &mut self.records, count };
        with_scratch(count, |scratch| {
            (0..steps).try_for_each(|_| scalar::step(&mut world, scratch, rules, custom))
        })?;
        let count = world.count;
        self.records.truncate(count);
        Ok(())
    }

    #[track_caller]
    fn assert_same(&mut self) -> &mut Self {
        let mut bodies = Vec::new();
        self.backend().read(&mut |body| bodies.push(*body)).unwrap();
        assert_eq!((self.backend().progress(), bodies.len()), (self.progress, self.records.len()));
        for (body, record) in bodies.iter().zip(&self.records) {
            // As text, because -0 equals 0.
            assert_eq!(format!("{body:?}"), format!("{:?}", Body::from(record)));
        }
        self
    }
}

fn with_scratch<const D: usize, R>(count: usize, run: impl FnOnce(&mut Scratch<'_, f32, D>) -> R) -> R {
    run(&mut Scratch {
        sums: &mut vec![Vector::ZERO; count],
        origins: &mut vec![Vector::ZERO; count],
        order: &mut vec![Keyed::EMPTY; count],
        nodes: &mut vec![Node::EMPTY; most_cells(count)],
        buckets: &mut vec![0; 4 * count + 2],
        entries: &mut vec![0; count],
        ..Scratch::default()
    })
}

/// Bodies scattered from -1 to 1, with gaps in their ids, charges of both signs and a few of them fixed.
fn cloud(count: usize, radius: f64) -> Vec<Body> {
    let mut state = count as u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f64 / f64::from(1 << 23) - 1.0
    };
    let body = |index: usize| {
        let mut body = Body::at(DVec3::new(random(), random(), random()));
        body.id = 3 * index as u32 + 1;
        body.velocity = 0.3 * DVec3::new(random(), random(), random());
        body.mass = (1.5 + random()) / count as f64;
        body.charge = random() / count as f64;
        body.radius = radius * (1.0 + 0.3 * random());
        body.fixed = index % 17 == 5;
        body
    };
    (0..count).map(body).collect()
}

fn solved(mut force: Mutual, solver: Solver, softening: Softening) -> Mutual {
    (force.solver, force.softening) = (solver, softening);
    force
}

fn gravity(solver: Solver) -> Force {
    Force::Mutual(solved(Mutual::gravity(1.0), solver, Softening::Plummer(Plummer::new(0.05))))
}
