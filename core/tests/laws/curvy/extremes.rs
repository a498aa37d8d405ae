//! At any scale, no operation of a law overflows, and dropping subnormals changes no result.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Neg, Sub};

use motes_core::curvy::{self, Puck, Twist};
use motes_core::glam::DVec2;
use motes_core::portable::{Bits32, Sealed};
use motes_core::{Curvy, Number, Vector, motion};

use super::table::*;
use crate::dice::fractions;

/// An `f32` as a strict device might have it: it drops subnormals, and must stay finite.
#[derive(Clone, Copy, Debug)]
struct Strict(f32);

fn strict(value: f32) -> Strict {
    assert!(value.is_finite(), "an operation gave {value}");
    Strict(if value.is_subnormal() { 0f32.copysign(value) } else { value })
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Strict {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                strict(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl Neg for Strict {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sealed for Strict {}

impl Bits32 for Strict {
    fn guess(self, magic: u32, shift: u32) -> Self {
        Self(self.0.guess(magic, shift))
    }
}

impl Number for Strict {
    type Real = f32;
    type Mask = bool;

    fn constant(value: f64) -> Self {
        strict(value as f32)
    }
    fn less(self, other: Self) -> bool {
        self.0 < other.0
    }
    fn at_most(self, other: Self) -> bool {
        self.0 <= other.0
    }
    fn equals(self, other: Self) -> bool {
        self.0 == other.0
    }
    fn select(mask: bool, then: Self, otherwise: Self) -> Self {
        if mask { then } else { otherwise }
    }
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    motes_core::portable_roots!();
}

/// Position, velocity, turn rate, mass and radius.
type Row = [f64; 7];

/// Two collisions and a move, flushed as at the end of a step.
fn outcome<N: Number<Mask = bool>>(curvy: Curvy, rows: [Row; 2], fixed: bool, dt: f64) -> [[N; 5]; 2] {
    let [mut a, mut b] = rows.map(|row| {
        let [x, y, vx, vy, turn, mass, radius] = row.map(|value| motion::flush(N::constant(value)));
        let (position, origin) = (Vector([x, y]), Vector([x, y]) * N::constant(1e3));
        Puck { position, origin, motion: Twist { velocity: Vector([vx, vy]), turn }, mass, radius, fixed }
    });
    a.fixed = false;
    for _ in 0..2 {
        [a.motion, b.motion] = curvy.collide(&a, &b);
    }
    [a, b].map(|Puck { position, motion: Twist { velocity, turn }, .. }| {
        let (moved, _) = curvy::advance(position, velocity, motion::flush(turn), dt);
        [velocity.x(), velocity.y(), turn, moved.x(), moved.y()].map(motion::flush)
    })
}

#[test]
fn resting_coincident_and_nearly_straight_pucks_are_safe_at_every_scale() {
    let mut next = fractions(1);
    let mut pick = |choices: &[f64]| choices[(next() * choices.len() as f64) as usize];
    let mut angles = fractions(2);
    let settings: Vec<_> = every_setting().collect();
    for case in 0..60_000 {
        let [length, speed] = [(); 2].map(|()| pick(&[1e-6, 1e-3, 1.0, 1e3, 1e6]));
        let rows = [0.0, pick(&[0.0, 1e-16, 1e-10, 1e-4, 1.9, 1.9, 1.9, 1e4])].map(|distance| {
            let [at, heading] =
                [(); 2].map(|()| DVec2::from_angle(pick(&[0.0, 1e-12, 0.5 * TAU, TAU * angles()])));
            let (at, velocity) =
                (at * distance * length, heading * speed * pick(&[0.0, 1e-14, 1e-7, 1.0, 1.0]));
            let turn = pick(&[0.0, 1e-24, 1e-18, -1e-12, 1e-6, 0.2, -0.2, 1.0]) * speed / length;
            [
                at.x,
                at.y,
                velocity.x,
                velocity.y,
                turn,
                pick(&[1e-6, 1.0, 1.0, 1e6]),
                pick(&[0.0, 1.0, 2.0]) * length,
            ]
        });
        let (curvy, fixed, dt) = (settings[case % 18], case % 5 == 0, pick(&[0.01, 30.0]) * length / speed);
        let plain = outcome::<f32>(curvy, rows, fixed, dt).map(|row| row.map(f32::to_bits));
        let dropped = outcome::<Strict>(curvy, rows, fixed, dt).map(|row| row.map(|value| value.0.to_bits()));
        assert_eq!(plain, dropped, "{curvy:?} {rows:?} {fixed}");
    }
}

#[test]
fn a_collision_is_the_same_at_every_scale() {
    let at_scale = |curvy, length: f64, speed: f64| {
        let rate = speed / length;
        let rows = [
            [0.0, 0.0, 2.0 * speed, 0.0, 0.5 * rate, 1.0, 0.9 * length],
            [1.6 * length, 1.2 * length, -speed, 0.5 * speed, -0.2 * rate, 2.0, 1.2 * length],
        ];
        let scale = [speed, speed, rate, length, length];
        outcome::<f32>(curvy, rows, false, 1.0 / rate)
            .map(|row| [0, 1, 2, 3, 4].map(|k| f64::from(row[k]) / scale[k]))
    };
    for curvy in every_setting() {
        for (length, speed) in [(1e-6, 1e-6), (1e-6, 1e6), (1e6, 1e-6), (1e6, 1e6)] {
            for (got, wanted) in at_scale(curvy, length, speed).into_iter().zip(at_scale(curvy, 1.0, 1.0)) {
                assert_near(got, wanted, 2e-5, (curvy, length, speed));
            }
        }
    }
}
