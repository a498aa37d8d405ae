//! A curvy world made from the core's parts, and what the tests share.

use std::fmt::Debug;

use motes_core::curvy::{CurvyVector, Puck, Twist};
use motes_core::glam::{DVec2, DVec3};
use motes_core::scalar::{self, Full, Scratch, World};
use motes_core::{
    Body, Collisions, Curvy, CurvyRules, Fault, Number, Progress, Real, Record, Rules, Transfer, Vector,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const DEFAULT: Curvy = Curvy::new(CurvyRules::Conserving);
pub const CURLS: Curvy = Curvy::new(CurvyRules::Curls);
pub const WEZOREK: Curvy = Curvy::new(CurvyRules::Wezorek);
pub const TRANSFERS: [Transfer; 6] = [
    Transfer::Linear,
    Transfer::Inversion,
    Transfer::Ratio,
    Transfer::StitchedAngle,
    Transfer::StitchedSine,
    Transfer::StitchedRoot,
];

pub fn with_transfer(mut curvy: Curvy, transfer: Transfer) -> Curvy {
    curvy.transfer = transfer;
    curvy
}

pub fn every_setting() -> impl Iterator<Item = Curvy> {
    [DEFAULT, CURLS, WEZOREK].into_iter().flat_map(|curvy| TRANSFERS.map(|each| with_transfer(curvy, each)))
}

pub struct Table<T> {
    pub curvy: Curvy,
    pub rules: Rules<'static>,
    pub bodies: Vec<Record<T, 2>>,
    progress: Progress,
}

impl<T: Real> Table<T> {
    pub fn new(curvy: Curvy, dt: f64, bodies: &[Body]) -> Self {
        let mut bodies: Vec<Record<T, 2>> = bodies.iter().map(Record::from).collect();
        bodies.iter_mut().zip(0..).for_each(|(body, id)| body.id = id);
        Self { curvy, rules: Rules::new(dt, &[]), bodies, progress: Progress::default() }
    }

    /// Takes a step with scratch for `room` pucks, other than the sums of forces.
    pub fn step_in(&mut self, room: usize) -> Result<(), Fault<Full>> {
        let count = self.bodies.len();
        let mut scratch = Scratch {
            sums: &mut vec![Vector::ZERO; count],
            origins: &mut vec![Vector::ZERO; if self.curvy.needs_origins() { room } else { 0 }],
            buckets: &mut [0; 64],
            entries: &mut vec![0; room],
            ..Scratch::default()
        };
        self.rules.collisions = Some(Collisions::Curvy(self.curvy));
        let mut world = World { progress: &mut self.progress, storage: &mut self.bodies, count };
        scalar::step(&mut world, &mut scratch, &self.rules, &())
    }

    pub fn run(&mut self, steps: usize) -> Vec<Body> {
        (0..steps).for_each(|_| self.step_in(self.bodies.len()).unwrap());
        self.bodies.iter().map(Body::from).collect()
    }
}

/// A unit puck.
pub fn body([x, y]: [f64; 2], [vx, vy, turn]: [f64; 3]) -> Body {
    let mut body = Body::at(DVec3::new(x, y, 0.0));
    (body.velocity, body.turn, body.radius) = (DVec3::new(vx, vy, 0.0), turn, 1.0);
    body
}

/// A puck of radius 1.01, so that two overlap at a distance of 2, which was far from others a step ago.
pub fn puck<T: Real>(at: [f64; 2], motion: [f64; 3], mass: f64) -> Puck<T> {
    let position = Vector(at.map(T::constant));
    Puck {
        position,
        origin: position * T::constant(100.0),
        motion: vector(motion),
        mass: T::constant(mass),
        radius: T::constant(1.01),
        fixed: false,
    }
}

pub fn vector<N: Number, V: CurvyVector<N>>(triple: [f64; 3]) -> V {
    let [x, y, turn] = triple.map(N::constant);
    V::new(Vector([x, y]), turn)
}

pub fn triple<T: Real>(vector: impl CurvyVector<T>) -> [f64; 3] {
    [vector.velocity().x(), vector.velocity().y(), vector.turn()].map(T::to_f64)
}

pub fn bits<T: Real>(motion: Twist<T>) -> [u64; 3] {
    triple(motion).map(f64::to_bits)
}

pub fn plane<T: Real>(vector: Vector<T, 2>) -> DVec2 {
    DVec3::from(vector).truncate()
}

#[track_caller]
pub fn assert_near<const K: usize>(got: [f64; K], wanted: [f64; K], within: f64, case: impl Debug) {
    let near = got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() <= within);
    assert!(near, "{case:?}: got {got:?}, wanted {wanted:?} within {within}");
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::with_cases(512)
    }
}

pub fn motions() -> impl Strategy<Value = [f64; 3]> {
    [-2.0..2.0, -2.0..2.0, -1.0..1.0]
}

/// Fractions spread evenly over [0, 1), the same on every run.
pub fn fractions(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    }
}
