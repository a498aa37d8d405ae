//! The GPU against the core's scalar step, bit for bit, on whichever adapter the environment selects.
//! `scripts/gpu-drivers` runs them on each software driver. They live inside the crate to shrink its limits.

mod charges;
mod collisions;
mod contacts;
mod contracts;
mod devices;
mod dispatches;
mod extras;
mod laws;
mod limits;
mod multipoles;
mod pyramids;
mod solids;
mod state;

use motes_core::charges::{MOST_CONDUCTORS, Metal, emissions};
use motes_core::extras::Layout;
use motes_core::glam::DVec3;
use motes_core::multipole::MOST_TERMS;
use motes_core::pyramid::most_cells;
use motes_core::scalar::{self, Everything, Extras, Keyed, Node, Pole, Scratch, World};
use motes_core::solids::{Mover, Pair};
use motes_core::{
    Backend, Body, CustomForces, Event, Fault, Features, Force, Mutual, Plummer, Progress, Record, Rules,
    Softening, Solver, Vector,
};
use pollster::block_on;

use crate::stages::bodies::push_row;
use crate::{Error, Gpu, Options};

const LAYOUT: Layout = Layout::of(Features::ALL);

/// A world on the GPU, and the same one in the core.
struct Twins<const D: usize> {
    gpu: Gpu,
    progress: Progress,
    records: Vec<Record<f32, D>>,
    /// Every optional column, as [`LAYOUT`] has them.
    rows: Vec<f32>,
}

impl<const D: usize> Twins<D> {
    fn new(bodies: &[Body]) -> Self {
        let mut twins = Self {
            gpu: Gpu::new(D, &Options::default()).unwrap(),
            progress: Progress::start(bodies.last().map_or(0, |body| body.id + 1)),
            records: bodies.iter().map(Record::from).collect(),
            rows: Vec::new(),
        };
        bodies.iter().for_each(|body| push_row(&mut twins.rows, LAYOUT, body));
        twins.gpu.load(twins.progress, bodies).unwrap();
        twins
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

    /// Steps both, and demands the same state and the same events. Returns those.
    #[track_caller]
    fn step_logged(&mut self, rules: &Rules<'_>, steps: u64) -> Vec<Event> {
        let (mut events, mut expected) = (Vec::new(), Vec::new());
        self.gpu.step_logged(rules, &(), steps, &mut |event| events.push(*event)).unwrap();
        self.in_core(rules, steps, |world, scratch| {
            let log = &mut |event: &Event| expected.push(*event);
            scalar::step_with::<Everything, _, D>(world, scratch, rules, &(), Some(log))
        })
        .unwrap();
        self.assert_same();
        assert!(events.is_sorted_by_key(|event| event.step));
        for list in [&mut events, &mut expected] {
            list.sort_by_key(|event| (event.step, event.ids, event.speed.to_bits()));
        }
        assert!(events == expected, "{} events, not {}", events.len(), expected.len());
        events
    }

    fn step_core(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        steps: u64,
    ) -> Result<(), Fault<scalar::Full>> {
        self.in_core(rules, steps, |world, scratch| scalar::step(world, scratch, rules, custom))
    }

    fn in_core<E>(
        &mut self,
        rules: &Rules<'_>,
        steps: u64,
        mut step: impl FnMut(&mut World<'_, f32, D>, &mut Scratch<'_, f32, D>) -> Result<(), E>,
    ) -> Result<(), E> {
        let count = self.records.len();
        let most = count + emissions(rules.emitters, self.progress.step, steps) as usize;
        self.records.resize(most, Record::from(&Body::default()));
        self.rows.resize(most * LAYOUT.width(), 0.0);
        let mut world = World {
            extras: Extras { layout: LAYOUT, rows: &mut self.rows },
            progress: &mut self.progress,
            storage: &mut self.records,
            count,
        };
        with_scratch(most, |scratch| (0..steps).try_for_each(|_| step(&mut world, scratch)))?;
        let count = world.count;
        self.records.truncate(count);
        Ok(())
    }

    /// How often the dispatches of a stage have had to run again.
    fn repeats(&self, stage: &str) -> u64 {
        self.gpu.runner.meter.repeats.get(stage).copied().unwrap_or(0)
    }

    #[track_caller]
    fn assert_same(&mut self) -> &mut Self {
        let mut bodies = Vec::new();
        self.gpu.read(&mut |body| bodies.push(*body)).unwrap();
        assert_eq!((self.gpu.progress(), bodies.len()), (self.progress, self.records.len()));
        for (index, body) in bodies.iter().enumerate() {
            let mut expected = Body::from(&self.records[index]);
            LAYOUT.unpack(&self.rows[LAYOUT.row(index)], &mut expected);
            // As text, because -0 equals 0.
            assert_eq!(format!("{body:?}"), format!("{expected:?}"));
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
        poles: &mut vec![Pole::BLANK; count / 2],
        terms: &mut vec![0.0; count * MOST_TERMS],
        buckets: &mut vec![0; 4 * count + 2],
        entries: &mut vec![0; count],
        links: &mut vec![0; count],
        metals: &mut [Metal::EMPTY].repeat(MOST_CONDUCTORS),
        kept: &mut vec![Vector::ZERO; count],
        reactions: &mut vec![Vector::ZERO; count],
        movers: &mut vec![Mover::EMPTY; count],
        pairs: &mut vec![Pair::EMPTY; (count * count / 2).min(1 << 18)],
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
