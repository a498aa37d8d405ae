//! The force of a hand in the dust.

use glam::DVec3;

use crate::{ForceLaw, Number, Particle, Vector};

/// Drags the bodies near it along. The drag is greatest at its middle, and fades to exactly nothing at its radius. The
/// default has no radius, so it changes no bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spoon {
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

impl Spoon {
    /// A round spoon.
    pub const fn new(at: DVec3, radius: f64, velocity: DVec3, rate: f64) -> Self {
        Self { at, radius, velocity, rate, axis: DVec3::ZERO }
    }
}

impl ForceLaw for Spoon {
    const NAME: &'static str = "stir";

    #[inline(always)]
    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        let Self { at, radius, velocity, rate, axis } = *self;
        let (reach, rate) = (N::parameter(radius * radius), N::parameter(rate));
        let [at, velocity, axis] =
            [Vector::parameter(at), Vector::parameter(velocity), Vector::parameter(axis)];
        if !N::anywhere(reach.greater(N::zero())) {
            return Vector::zero();
        }
        let offset = body.position - at;
        let across = (offset - axis * offset.dot(axis)).length_squared();
        if !N::anywhere(across.less(reach)) {
            return Vector::zero();
        }
        let nearness =
            (N::constant(1.0) - across.smaller(reach) * reach.inverse()).only_if(across.less(reach));
        (velocity - body.velocity) * (nearness * nearness * rate * body.mass)
    }
}
