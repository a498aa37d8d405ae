//! A small world that runs the stages in the order of a step.

use motes_core::charges::Metal;
use motes_core::glam::DVec3;
use motes_core::scalar::{self, Keyed, Node, Scratch, net_forces};
use motes_core::{
    Body, Conductor, Force, Mutual, Plummer, Progress, Real, Record, Rules, Shape, Softening, Vector, pyramid,
};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Bench<T, const D: usize> {
    pub progress: Progress,
    pub bodies: Vec<Record<T, D>>,
}

impl<T: Real, const D: usize> Bench<T, D> {
    /// Gives the bodies ids in order.
    pub fn new(bodies: impl IntoIterator<Item = Body>) -> Self {
        let mut bodies: Vec<_> = bodies.into_iter().map(|body| Record::from(&body)).collect();
        bodies.iter_mut().zip(0..).for_each(|(body, id)| body.id = id);
        Self { progress: Progress::start(bodies.len() as u32), bodies }
    }

    pub fn body(&self, index: usize) -> Body {
        Body::from(&self.bodies[index])
    }

    pub fn read(&self) -> Vec<Body> {
        self.bodies.iter().map(Body::from).collect()
    }

    pub fn run(&mut self, rules: &Rules<'_>, steps: u64) -> &mut Self {
        (0..steps).for_each(|_| self.step(rules));
        self
    }

    pub fn forces(&self, rules: &Rules<'_>) -> Vec<DVec3> {
        with_scratch(self.bodies.len(), |scratch| {
            net_forces(0, &self.bodies, scratch, rules, &()).unwrap().iter().map(|&sum| sum.into()).collect()
        })
    }

    fn step(&mut self, rules: &Rules<'_>) {
        let count = self.bodies.len();
        self.bodies.resize(count + rules.emitters.len(), Record::new(0, Vector::ZERO, T::ZERO));
        let mut world = scalar::World { progress: &mut self.progress, storage: &mut self.bodies, count };
        with_scratch(count, |scratch| scalar::step(&mut world, scratch, rules, &())).unwrap();
        let left = world.count;
        self.bodies.truncate(left);
    }
}

fn with_scratch<T: Real, const D: usize, R>(
    count: usize,
    run: impl FnOnce(&mut Scratch<'_, T, D>) -> R,
) -> R {
    run(&mut Scratch {
        sums: &mut vec![Vector::ZERO; count],
        origins: &mut vec![Vector::ZERO; count],
        links: &mut vec![0; count],
        metals: &mut [Metal::EMPTY; 32],
        order: &mut vec![Keyed::EMPTY; count],
        nodes: &mut vec![Node::EMPTY; pyramid::most_cells(count)],
        buckets: &mut vec![0; 2 * count + 2],
        entries: &mut vec![0; count],
        ..Scratch::default()
    })
}

pub fn xy(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 0.0)
}

pub fn charge(position: DVec3, charge: f64) -> Body {
    let mut body = Body::at(position);
    body.charge = charge;
    body
}

/// A unit charge on the move.
pub fn shot(position: DVec3, velocity: DVec3) -> Body {
    let mut body = charge(position, 1.0);
    body.velocity = velocity;
    body
}

/// Coulomb's law with Plummer softening.
pub fn softened(k: f64, length: f64) -> Force {
    let mut law = Mutual::coulomb(k);
    law.softening = Softening::Plummer(Plummer::new(length));
    Force::Mutual(law)
}

pub fn ball(center: DVec3, radius: f64) -> Conductor {
    Conductor::new(Shape::Ball { center, radius })
}

pub fn slab(min: DVec3, max: DVec3) -> Conductor {
    Conductor::new(Shape::Box { min, max })
}

pub fn moving(mut conductor: Conductor, velocity: DVec3) -> Conductor {
    conductor.velocity = velocity;
    conductor
}

/// Two discs joined by a bar.
pub fn dumbbell() -> [Conductor; 3] {
    [ball(xy(0.0, 0.0), 1.0), slab(xy(0.5, -0.2), xy(3.5, 0.2)), ball(xy(4.0, 0.0), 1.0)]
}

pub fn with_metal<'a>(mut rules: Rules<'a>, conductors: &'a [Conductor]) -> Rules<'a> {
    rules.conductors = conductors;
    rules
}

#[track_caller]
pub fn assert_near(got: DVec3, want: DVec3, within: f64) {
    assert!(got.distance(want) <= within, "got {got}, want {want} within {within}");
}

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn sign(&mut self) -> f64 {
        self.between(-1.0, 1.0).signum()
    }

    /// Uniform in a ball, or a disc, about the origin.
    pub fn within(&mut self, radius: f64, dimensions: usize) -> DVec3 {
        loop {
            let mut point = DVec3::ZERO;
            (0..dimensions).for_each(|axis| point[axis] = self.between(-1.0, 1.0));
            if point.length() < 1.0 {
                return point * radius;
            }
        }
    }
}
