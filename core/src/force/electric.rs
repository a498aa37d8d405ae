//! An electric field from outside the world.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// A uniform electric field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Electric {
    /// The force on a unit charge.
    pub field: DVec3,
}

declare! {
    Electric::new(field);
    1 field = DVec3::ZERO => Field::of(Dimension::ELECTRIC_FIELD, "The force on a unit charge.").required(),
}

impl Electric {
    /// A field of this strength.
    pub const fn new(field: DVec3) -> Self {
        Self { field }
    }
}

impl ForceLaw for Electric {
    const NAME: &'static str = "electric";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        Vector::parameter(self.field) * body.charge
    }
}

impl Physics for Electric {
    fn potential(&self, body: &Body) -> f64 {
        -body.charge * self.field.dot(body.position)
    }

    fn acceleration(&self, typical: &Typical) -> f64 {
        self.field.abs().max_element() * typical.charge / typical.mass
    }

    fn character(&self) -> Character {
        Character { needs_charge: true, ..Character::CONSERVATIVE }
    }
}
