//! When two bodies first touch within a substep.

use super::Track;
use super::tables::NODES;
use crate::space::separation;
use crate::{Contact, Real, Vector};

/// The search aims this share of the reach inside it, so that it ends. A shallower graze may be missed.
const DEPTH: f64 = 1.0 / 1024.0;

/// A bound on the polynomial through a track's changes, in units of the greatest of them.
const OVERSHOOT: f64 = 4.0;

/// The share of a substep after which the first two bodies touch that can merge. Each comes with its radius, and
/// whether it is a tracer. Their order does not matter.
pub fn first_touch<'a, T: Real, const D: usize>(
    bodies: impl Iterator<Item = (&'a Track<T, D>, T, bool)> + Clone,
    length: f64,
) -> Option<f64> {
    let mut first = None;
    for (index, (track, radius, _)) in bodies.clone().enumerate().filter(|(_, (.., tracer))| !tracer) {
        for (other_index, (other, other_radius, tracer)) in bodies.clone().enumerate() {
            let reach = radius + other_radius;
            if (tracer || other_index > index) && reach > T::ZERO {
                first = track.first_touch(other, reach, length, first.unwrap_or(1.0)).or(first);
            }
        }
    }
    first
}

impl<T: Real, const D: usize> Track<T, D> {
    /// The same for two bodies with this sum of radii, if it is under `before`.
    fn first_touch(&self, other: &Self, reach: T, length: f64, before: f64) -> Option<f64> {
        let mut between =
            Self::new(separation(self.position, other.position), other.velocity - self.velocity);
        between.acceleration = other.acceleration - self.acceleration;
        let mut swerve = T::ZERO;
        for node in 0..NODES {
            between.changes[node] = other.changes[node] - self.changes[node];
            swerve = swerve.larger(between.changes[node].length_squared());
        }
        let acceleration = between.acceleration.length().to_f64() + OVERSHOOT * swerve.root().to_f64();
        let fastest = (between.velocity.length().to_f64() + acceleration * length.abs()) * length.abs();
        let (mut share, mut offset) = (0.0, between.position);
        while !Contact::touches(offset, reach) {
            // They cannot close the gap sooner. The least step is for bodies so small that time cannot resolve them.
            let gap = offset.length().to_f64() - reach.to_f64() * (1.0 - DEPTH);
            share += (gap / fastest).max(f64::EPSILON);
            if share >= before {
                return None;
            }
            offset = between.position_after(share, length);
        }
        Some(share)
    }

    fn position_after(&self, share: f64, length: f64) -> Vector<T, D> {
        let mut bend = Vector::ZERO;
        for (power, coefficient) in self.powers().into_iter().enumerate().rev() {
            let integrated = coefficient * T::constant(1.0 / ((power + 2) * (power + 3)) as f64);
            bend = (bend + integrated) * T::constant(share);
        }
        let time = T::constant(share * length);
        self.position + (self.velocity + (self.acceleration * T::constant(0.5) + bend) * time) * time
    }
}
