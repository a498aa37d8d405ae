//! A magnetic field from outside the world.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// A uniform magnetic field. It turns a velocity by Boris's rotation, and so keeps the speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Magnetic {
    /// B, in the force q v × B. In two dimensions only z may be other than zero.
    pub field: DVec3,
}

declare! {
    Magnetic::new(field);
    1 field = DVec3::ZERO => Field {
        axial: true,
        ..Field::of(Dimension::MAGNETIC_FIELD, "B in the force q v × B. In two dimensions it is one number, along z.").required()
    },
}

impl Magnetic {
    /// A field of this strength.
    pub const fn new(field: DVec3) -> Self {
        Self { field }
    }
}

impl ForceLaw for Magnetic {
    const NAME: &'static str = "magnetic";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        crate::boris::cross(body.velocity, Vector::parameter(self.field)) * body.charge
    }
}

impl Physics for Magnetic {
    fn potential(&self, _body: &Body) -> f64 {
        0.0
    }

    fn acceleration(&self, _typical: &Typical) -> f64 {
        0.0
    }

    fn character(&self) -> Character {
        Character { needs_charge: true, ..Character::CONSERVATIVE }
    }
}
