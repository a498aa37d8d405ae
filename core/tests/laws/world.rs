//! A world on the heap, for the scalar step.

use std::borrow::Borrow;

use motes_core::charges::Metal;
use motes_core::glam::DVec3;
use motes_core::scalar::{self, Full, Keyed, Node, Scratch};
use motes_core::{Body, Fault, Progress, Real, Record, Rules, Vector, pyramid};

pub fn body(position: [f64; 3], change: impl FnOnce(&mut Body)) -> Body {
    let mut body = Body::at(position.into());
    change(&mut body);
    body
}

/// The bodies as a world holds them, with ids in order.
pub fn rounded<T: Real, const D: usize>(bodies: impl IntoIterator<Item: Borrow<Body>>) -> Vec<Record<T, D>> {
    let mut records: Vec<_> = bodies.into_iter().map(|body| Record::from(body.borrow())).collect();
    records.iter_mut().zip(0..).for_each(|(record, id)| record.id = id);
    records
}

pub struct World<T, const D: usize> {
    pub progress: Progress,
    pub bodies: Vec<Record<T, D>>,
    /// Room for fewer cells than the worst pyramid has.
    pub cells: Option<usize>,
}

impl<T: Real, const D: usize> World<T, D> {
    pub fn new(bodies: impl IntoIterator<Item: Borrow<Body>>) -> Self {
        let bodies = rounded(bodies);
        Self { progress: Progress::start(bodies.len() as u32), bodies, cells: None }
    }

    pub fn body(&self, index: usize) -> Body {
        Body::from(&self.bodies[index])
    }

    pub fn read(&self) -> Vec<Body> {
        self.bodies.iter().map(Body::from).collect()
    }

    #[track_caller]
    pub fn run(&mut self, rules: &Rules<'_>, steps: usize) -> &mut Self {
        self.step(rules, steps).unwrap();
        self
    }

    pub fn step(&mut self, rules: &Rules<'_>, steps: usize) -> Result<(), Fault<Full>> {
        self.step_in(self.bodies.len() + steps * rules.emitters.len(), rules, steps)
    }

    /// Takes steps with working storage for `room` bodies, other than their sums of forces.
    pub fn step_in(&mut self, room: usize, rules: &Rules<'_>, steps: usize) -> Result<(), Fault<Full>> {
        let count = self.bodies.len();
        self.bodies.resize(count.max(room), Record::new(0, Vector::ZERO, T::ZERO));
        let mut world = scalar::World {
            progress: &mut self.progress,
            storage: &mut self.bodies,
            extras: Default::default(),
            count,
        };
        let result = with_scratch(count.max(room), room, |scratch| {
            if let Some(cells) = self.cells {
                scratch.nodes = &mut std::mem::take(&mut scratch.nodes)[..cells];
            }
            (0..steps).try_for_each(|_| scalar::step(&mut world, scratch, rules, &()))
        });
        let left = world.count;
        self.bodies.truncate(left);
        result
    }

    pub fn forces(&self, rules: &Rules<'_>) -> Vec<DVec3> {
        with_scratch(self.bodies.len(), self.bodies.len(), |scratch| {
            let sums = scalar::net_forces(0, &self.bodies, scratch, rules, &()).unwrap();
            sums.iter().map(|&sum| sum.into()).collect()
        })
    }
}

fn with_scratch<T: Real, const D: usize, R>(
    bodies: usize,
    room: usize,
    work: impl FnOnce(&mut Scratch<'_, T, D>) -> R,
) -> R {
    work(&mut Scratch {
        sums: &mut vec![Vector::ZERO; bodies],
        origins: &mut vec![Vector::ZERO; room],
        kept: &mut vec![Vector::ZERO; room],
        order: &mut vec![Keyed::EMPTY; room],
        nodes: &mut vec![Node::EMPTY; pyramid::most_cells(room)],
        buckets: &mut [0; 128],
        entries: &mut vec![0; room],
        links: &mut vec![0; room],
        metals: &mut [Metal::EMPTY; 32],
        ..Scratch::default()
    })
}
