//! A soft bound on the distance from a point.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Typical, declare};
use crate::{Body, ForceLaw, Number, Particle, Vector};

/// A spring that pulls bodies back once they are beyond a radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leash {
    /// Bodies inside this distance feel nothing.
    pub radius: f64,
    /// Acceleration per unit of distance beyond the radius.
    pub stiffness: f64,
    /// Where it is tied.
    pub at: DVec3,
}

declare! {
    Leash::new(radius, stiffness);
    1 radius = 0.0 => Field::of(Dimension::LENGTH, "Bodies inside this distance feel nothing.")
        .required().not_negative(),
    2 stiffness = 0.0 => Field::of(Dimension::STIFFNESS, "Acceleration per unit of distance beyond the radius.")
        .required().not_negative(),
    3 at = DVec3::ZERO => Field::of(Dimension::LENGTH, "Where it is; the origin if absent."),
}

impl Leash {
    /// A leash tied at the origin.
    pub const fn new(radius: f64, stiffness: f64) -> Self {
        Self { radius, stiffness, at: DVec3::ZERO }
    }
}

impl ForceLaw for Leash {
    const NAME: &'static str = "leash";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        let (inwards, distance) = (Vector::<N, D>::parameter(self.at) - body.position).direction_and_length();
        let stretch = (distance - N::parameter(self.radius)).larger(N::zero());
        inwards * (N::parameter(self.stiffness) * stretch * body.mass)
    }
}

impl Physics for Leash {
    fn potential(&self, body: &Body) -> f64 {
        let stretch = (body.position.distance(self.at) - self.radius).max(0.0);
        0.5 * body.mass * self.stiffness * (stretch * stretch)
    }

    fn acceleration(&self, typical: &Typical) -> f64 {
        self.stiffness * (typical.distance_from(self.at) - self.radius).max(0.0)
    }

    fn character(&self) -> Character {
        Character { stiffness: self.stiffness, central: true, ..Character::CONSERVATIVE }
    }
}
