//! Drag in a protoplanetary disc.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// Friction against gas that circles the z axis anticlockwise, a little slower than an orbit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gas {
    /// The share of its speed through the gas that a body loses per unit of time.
    pub rate: f64,
    /// The constant of gravity times the mass that the gas orbits.
    pub gm: f64,
    /// The share of the orbital speed by which the gas falls behind.
    pub lag: f64,
    /// A point on the axis.
    pub at: DVec3,
}

declare! {
    Gas::new(rate, gm, lag);
    1 rate = 0.0 => Field::of(Dimension::RATE, "The share of speed lost per unit of time.").required().not_negative(),
    2 gm = 0.0 => Field::of(
        Dimension::GRAVITATIONAL_PARAMETER,
        "The constant of gravity times the mass that the gas orbits.",
    ).required().not_negative(),
    3 lag = 0.0 => Field::plain("The share of the orbital speed by which the gas falls behind."),
    4 at = DVec3::ZERO => Field::of(Dimension::LENGTH, "Where it is; the origin if absent."),
}

impl Gas {
    /// Gas that circles the origin.
    pub const fn new(rate: f64, gm: f64, lag: f64) -> Self {
        Self { rate, gm, lag, at: DVec3::ZERO }
    }
}

impl ForceLaw for Gas {
    const NAME: &'static str = "gas";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        let around = (body.position - Vector::parameter(self.at)).perp();
        let inverse = around.length_squared().inverse_sqrt();
        let speed = N::parameter(1.0 - self.lag) * (N::parameter(self.gm) * inverse).root();
        (around * inverse * speed - body.velocity) * (N::parameter(self.rate) * body.mass)
    }
}

impl Physics for Gas {
    fn potential(&self, _body: &Body) -> f64 {
        0.0
    }

    fn acceleration(&self, _typical: &Typical) -> f64 {
        0.0
    }

    fn character(&self) -> Character {
        Character { damping: self.rate, drives: self.rate > 0.0, ..Character::CONSERVATIVE }
    }
}
