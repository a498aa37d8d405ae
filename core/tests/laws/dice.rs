//! Chance that is the same on every run.

use motes_core::glam::DVec3;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(seed: u64, cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * ((self.0 >> 11) as f64 / (1u64 << 53) as f64)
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

/// Numbers from 0 to 1.
pub fn fractions(seed: u64) -> impl FnMut() -> f64 {
    let mut dice = Dice::new(seed);
    move || dice.between(0.0, 1.0)
}

/// Numbers from −1 to 1.
pub fn random(seed: u64) -> impl FnMut() -> f64 {
    let mut dice = Dice::new(seed);
    move || dice.between(-1.0, 1.0)
}
