//! Each body's orbit round the central mass.

use motes_core::{Force, Rules};

use crate::elements::CentralMass;
use crate::settings::gravitational_constant;
use crate::{Elements, State};

/// Each body's osculating orbit, in id order, round whichever pulls harder: the strongest attractor, or under gravity
/// the heaviest body. That body has none, and without either no body has.
pub fn elements(state: &State, rules: &Rules<'_>) -> Vec<Option<Elements>> {
    let primary = central_mass(state, rules);
    state.each_body().map(|body| primary?.orbit_of(&body)).collect()
}

pub(crate) fn central_mass(state: &State, rules: &Rules<'_>) -> Option<CentralMass> {
    let g = gravitational_constant(rules.forces).unwrap_or(0.0);
    let attractors = rules.forces.iter().filter_map(|force| match force {
        Force::Attractor(point) => Some(CentralMass::of_attractor(point.at, point.g * point.mass)),
        _ => None,
    });
    let bodies = state.each_body().map(|body| CentralMass::of_body(&body, g));
    attractors.chain(bodies).reduce(|best, next| if next.gm > best.gm { next } else { best })
}
