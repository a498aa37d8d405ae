//! Stirring as an action, with the checks that a board leaves out. It is no alias of [`Spoon`], since
//! `cargo-semver-checks` takes a type that has moved to another crate for one that is gone.

use motes_core::glam::DVec3;
use motes_core::{Body, ForceLaw, Number, Particle, Spoon, Vector};

use crate::Error;
use crate::check::Range;

/// A spoon that drags the bodies near it along. The drag is greatest at its middle, and fades to exactly
/// nothing at its radius. The default has no radius, so it changes no bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stir {
    /// Its middle.
    pub at: DVec3,
    /// How far it reaches.
    pub radius: f64,
    /// The velocity towards which it drags bodies.
    pub velocity: DVec3,
    /// The share of the difference in velocity that it removes per unit of time. At most `1 / dt`.
    pub rate: f64,
    /// Zero for a ball. A unit vector makes it an endless rod, such as one along a line of sight.
    pub axis: DVec3,
}

impl Stir {
    /// A round spoon.
    pub const fn new(at: DVec3, radius: f64, velocity: DVec3, rate: f64) -> Self {
        Self { at, radius, velocity, rate, axis: DVec3::ZERO }
    }

    pub(super) fn check(&self, range: &Range, dt: f64) -> Result<(), Error> {
        let refuse = |why: &dyn std::fmt::Display| Err(Error::input(format!("cannot stir: {why}")));
        let mut spoon = Body::at(self.at);
        spoon.velocity = self.velocity;
        spoon.radius = self.radius;
        if let Err(complaint) = range.body(&spoon) {
            return refuse(&complaint);
        }
        if !(self.rate >= 0.0 && self.rate <= (1.0 / dt).max(0.0)) {
            return refuse(&format_args!("the rate must be from 0 to 1 / dt, not {}", self.rate));
        }
        if self.axis != DVec3::ZERO && !self.axis.is_normalized() {
            return refuse(&"the axis must be zero or a unit vector");
        }
        Ok(())
    }
}

impl From<Stir> for Spoon {
    #[inline(always)]
    fn from(Stir { at, radius, velocity, rate, axis }: Stir) -> Self {
        let mut spoon = Self::new(at, radius, velocity, rate);
        spoon.axis = axis;
        spoon
    }
}

impl ForceLaw for Stir {
    const NAME: &'static str = Spoon::NAME;

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
        Spoon::from(*self).force(body, time)
    }
}
