//! Random numbers that are the same on every platform and in every release.

use std::f64::consts::TAU;

use motes_core::glam::DVec3;

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(u64);

impl Random {
    /// A stream of its own for each path, so that one setting's draws never shift another's.
    pub fn new(path: [u64; 3]) -> Self {
        Self(path.into_iter().fold(0, |state, part| Self(state ^ part).next()))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// Strictly between 0 and 1.
    pub fn share(&mut self) -> f64 {
        ((self.next() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Strictly between −1 and 1.
    pub fn signed(&mut self) -> f64 {
        2.0 * self.share() - 1.0
    }

    pub fn gaussian(&mut self) -> f64 {
        libm::sqrt(-2.0 * libm::log(self.share())) * libm::cos(TAU * self.share())
    }

    /// One draw for each dimension.
    pub fn vector(&mut self, dimensions: usize, draw: fn(&mut Self) -> f64) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| if axis < dimensions { draw(self) } else { 0.0 }))
    }

    /// A unit vector in the plane or in space.
    pub fn direction(&mut self, dimensions: usize) -> DVec3 {
        let z = if dimensions == 3 { self.signed() } else { 0.0 };
        let (sin, cos) = libm::sincos(TAU * self.share());
        let across = libm::sqrt(1.0 - z * z);
        DVec3::new(across * cos, across * sin, z)
    }
}
