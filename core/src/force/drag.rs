//! Linear drag.

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// Friction against a medium at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drag {
    /// The share of its speed that a body loses per unit of time.
    pub rate: f64,
}

declare! {
    Drag::new(rate);
    1 rate = 0.0 => Field::of(Dimension::RATE, "The share of speed lost per unit of time.").required().not_negative(),
}

impl Drag {
    /// Drag at this rate.
    pub const fn new(rate: f64) -> Self {
        Self { rate }
    }
}

impl ForceLaw for Drag {
    const NAME: &'static str = "drag";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        body.velocity * (N::parameter(-self.rate) * body.mass)
    }
}

impl Physics for Drag {
    fn potential(&self, _body: &Body) -> f64 {
        0.0
    }

    fn acceleration(&self, _typical: &Typical) -> f64 {
        0.0
    }

    fn character(&self) -> Character {
        Character { damping: self.rate, ..Character::CONSERVATIVE }
    }
}
