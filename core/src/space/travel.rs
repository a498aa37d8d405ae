//! How a body moves between kicks in a box: along a line, or in a shearing box along its epicycle.
//!
//! Hill's equations are linear, so that motion is exact. Each oscillation is turned by three shears, which keep areas
//! however their factors are rounded. Rein and Tremaine, *Symplectic integrators in the shearing sheet* (2011).

use super::Space;
use crate::subnormal::Flushed;
use crate::{Boundary, Number, Vector, motion};

/// One move of all bodies.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    time: f64,
    epicycle: Option<Epicycle>,
}

#[derive(Clone, Copy, Debug)]
struct Epicycle {
    omega: f64,
    /// tan(Ωt / 2) / Ω, which is about half the time.
    half: f64,
    /// sin(Ωt) / Ω, which is about the time.
    whole: f64,
}

impl Travel {
    /// A move that lasts this long: well under half an orbit.
    #[inline(always)]
    pub fn new(boundary: &Boundary, time: f64) -> Self {
        let epicycle = boundary.omega().map(|omega| {
            let (sine, cosine) = ((omega * time).sine(), (omega * time).cosine());
            Epicycle { omega, half: sine / (omega * (1.0 + cosine)), whole: sine / omega }
        });
        Self { time, epicycle }
    }

    /// The position and the velocity at its end, which are then checked for a [blow-up](motion::blown_up).
    #[inline(always)]
    pub fn follow<N: Number, const D: usize>(
        &self,
        [position, velocity]: [Vector<N, D>; 2],
    ) -> [Vector<N, D>; 2] {
        let Some(Epicycle { omega, half, whole }) = self.epicycle else {
            return [motion::drift(position, velocity, self.time), velocity];
        };
        let (mut at, mut moving) = (Flushed::wrap(position), Flushed::wrap(velocity));
        let factor = Flushed::<N>::parameter;
        let (x, vy, first) = (at[0], moving[1], moving[0] * factor(half));
        let pull = vy * factor(2.0 * omega) + (x * Number::constant(3.0) - first) * factor(omega * omega);
        moving[0] = moving[0] + pull * factor(whole);
        let outwards = first + moving[0] * factor(half);
        let along = vy * factor(4.0 * whole - 3.0 * self.time)
            + x * factor(6.0 * omega * (whole - self.time))
            - first * factor(2.0 * omega * whole);
        (at[0], at[1], moving[1]) = (x + outwards, at[1] + along, vy - outwards * factor(2.0 * omega));
        for z in 2..D {
            let first = moving[z] * factor(half);
            moving[z] = moving[z] - (at[z] + first) * factor(omega * omega * whole);
            at[z] = at[z] + (first + moving[z] * factor(half));
        }
        [Flushed::unwrap(at), Flushed::unwrap(moving)]
    }

    /// What is kept of those.
    #[inline(always)]
    pub fn end<N: Number, const D: usize>(
        space: &Space<N, D>,
        [position, velocity]: [Vector<N, D>; 2],
    ) -> [Vector<N, D>; 2] {
        let [position, velocity] = space.wrap([motion::flush_vector(position), velocity]);
        [motion::flush_vector(position), motion::flush_vector(velocity)]
    }
}
