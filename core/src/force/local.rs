//! The built-in forces that depend on one body alone.

use glam::DVec3;

use crate::{ForceLaw, Grade, Number, Particle, Softening, SofteningLaw, Vector};

/// The same force on every body, whatever its mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// The force.
    pub force: DVec3,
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

/// The same acceleration for every body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// The acceleration.
    pub acceleration: DVec3,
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

/// A uniform electric field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Electric {
    /// The force on a unit charge.
    pub field: DVec3,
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

/// Friction against a medium at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drag {
    /// The share of its speed that a body loses per unit of time.
    pub rate: f64,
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
