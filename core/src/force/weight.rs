//! Uniform gravity.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// The same acceleration for every body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// The acceleration.
    pub acceleration: DVec3,
}

declare! {
    Weight::new(acceleration);
    1 acceleration = DVec3::ZERO => Field::of(Dimension::ACCELERATION, "The acceleration of each body.").required(),
}

impl Weight {
    /// Weight with this acceleration.
    pub const fn new(acceleration: DVec3) -> Self {
        Self { acceleration }
    }
}

impl ForceLaw for Weight {
    const NAME: &'static str = "weight";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        Vector::parameter(self.acceleration) * body.mass
    }
}

impl Physics for Weight {
    fn potential(&self, body: &Body) -> f64 {
        -body.mass * self.acceleration.dot(body.position)
    }

    fn acceleration(&self, _typical: &Typical) -> f64 {
        self.acceleration.abs().max_element()
    }

    fn character(&self) -> Character {
        Character::CONSERVATIVE
    }
}
