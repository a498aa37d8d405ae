//! A table of pucks, and what these tests share.

use std::fmt::Debug;

use motes_core::curvy::{CurvyVector, Puck, Twist};
use motes_core::glam::{DVec2, DVec3};
use motes_core::scalar::Full;
use motes_core::{Body, Collisions, Curvy, CurvyRules, Fault, Number, Real, Rules, Transfer, Vector};
use proptest::prelude::*;

use crate::world::World;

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
    pub rules: Rules<'static>,
    pub world: World<T, 2>,
}

impl<T: Real> Table<T> {
    pub fn new(curvy: Curvy, dt: f64, bodies: &[Body]) -> Self {
        let mut rules = Rules::new(dt, &[]);
        rules.collisions = Some(Collisions::Curvy(curvy));
        Self { rules, world: World::new(bodies) }
    }

    pub fn step_in(&mut self, room: usize) -> Result<(), Fault<Full>> {
        self.world.step_in(room, &self.rules, 1)
    }

    pub fn run(&mut self, steps: usize) -> Vec<Body> {
        self.world.run(&self.rules, steps).read()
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

pub fn motions() -> impl Strategy<Value = [f64; 3]> {
    [-2.0..2.0, -2.0..2.0, -1.0..1.0]
}
