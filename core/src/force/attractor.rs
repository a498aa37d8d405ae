//! A fixed point mass.

use glam::DVec3;

use crate::declare::{Character, Dimension, Field, Physics, Relation, Span, Typical, declare};
use crate::{Body, ForceLaw, Grade, Number, Particle, Softening, SofteningLaw, Vector};

/// The gravity of a point that nothing moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attractor {
    /// Where it is.
    pub at: DVec3,
    /// Its mass.
    pub mass: f64,
    /// The constant of gravity.
    pub g: f64,
    /// What becomes of the pull at close range.
    pub softening: Softening,
}

declare! {
    Attractor::new(at, mass);
    1 at = DVec3::ZERO => Field::of(Dimension::LENGTH, "Where it is; the origin if absent."),
    2 mass = 0.0 => Field::of(Dimension::MASS, "Its mass.").required().within(Span::Any),
    3 g = 1.0 => Field::of(Dimension::GRAVITATIONAL_CONSTANT, "The constant of gravity.").within(Span::Any),
    4 softening = Softening::None => Softening::FIELD,
    ; relations |point| [
        Relation::Within { key: "mass", what: "g times mass", value: point.g * point.mass, span: Span::Amount },
    ]
}

impl Attractor {
    /// An unsoftened point with `g` of 1.
    pub const fn new(at: DVec3, mass: f64) -> Self {
        Self { at, mass, g: 1.0, softening: Softening::None }
    }
}

impl ForceLaw for Attractor {
    const NAME: &'static str = "attractor";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        let offset = Vector::<N, D>::parameter(self.at) - body.position;
        let pull =
            self.softening.pull(offset.length_squared(), N::parameter(self.g * self.mass), Grade::Full);
        offset * pull * body.mass
    }
}

impl Physics for Attractor {
    fn potential(&self, body: &Body) -> f64 {
        self.g * self.mass * body.mass * self.softening.potential(body.position.distance(self.at))
    }

    fn acceleration(&self, typical: &Typical) -> f64 {
        let distance = typical.distance_from(self.at).max(self.softening.length());
        if distance > 0.0 { (self.g * self.mass).abs() / (distance * distance) } else { 0.0 }
    }

    fn character(&self) -> Character {
        Character { central: true, ..Character::CONSERVATIVE }
    }
}
