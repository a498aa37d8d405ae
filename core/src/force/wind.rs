//! A steady push.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// The same force on every body, whatever its mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// The force.
    pub force: DVec3,
}

declare! {
    Wind::new(force);
    1 force = DVec3::ZERO => Field::of(Dimension::FORCE, "The force on each body.").required(),
}

impl Wind {
    /// A wind of this force.
    pub const fn new(force: DVec3) -> Self {
        Self { force }
    }
}

impl ForceLaw for Wind {
    const NAME: &'static str = "wind";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, _body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        Vector::parameter(self.force)
    }
}

impl Physics for Wind {
    fn potential(&self, body: &Body) -> f64 {
        -self.force.dot(body.position)
    }

    fn acceleration(&self, typical: &Typical) -> f64 {
        self.force.abs().max_element() / typical.mass
    }

    fn character(&self) -> Character {
        Character::CONSERVATIVE
    }
}
