//! Drag and gas to the order of the integrator.
//!
//! A kick holds the positions still, so with drag at a total rate γ a body follows v′ = a − γv, where `a` is
//! everything else. In a time t its velocity changes by the acceleration at the start times (1 − e^(−γt)) / γ. So
//! a shorter kick solves that exactly, for all bodies at once, and no backend need know.

use crate::{Force, Rules};

/// The sum of the rates at which the forces take away velocity, whatever a body's place.
#[inline(always)]
pub(super) fn rate(rules: &Rules<'_>) -> f64 {
    let rate = |force: &Force| match force {
        Force::Drag(drag) => drag.rate,
        Force::Gas(gas) => gas.rate,
        _ => 0.0,
    };
    rules.forces.iter().fold(0.0, |sum, force| sum + rate(force))
}

/// The length of that shorter kick, by the (2, 2) Padé form of the exponential. It is good to fourth order, undoes
/// itself when time runs backwards, never overshoots, and needs no library whose rounding could change.
#[inline(always)]
pub(super) fn shorten(time: f64, rate: f64) -> f64 {
    let decay = rate * time;
    time / (1.0 + decay * (0.5 + decay * (1.0 / 12.0)))
}
