//! Each body's orbit round the central mass.

use motes_core::{Force, Rules};

use crate::elements::CentralMass;
use crate::settings::gravitational_constant;
use crate::{Elements, Error, State};

/// Each body's osculating orbit, in id order, round whichever pulls harder: the strongest attractor, or under gravity
/// the heaviest body. That body has none, and without either no body has.
pub fn elements(state: &State, rules: &Rules<'_>) -> Vec<Option<Elements>> {
    let primary = central_mass(state, rules);
    state.each_body().map(|body| primary?.orbit_of(&body)).collect()
}

/// Each body's osculating orbit, in id order, about the body with an id or the centre of mass of several, as a
/// group's `primary` means it. Those bodies have none. About all that are farther in, these are Jacobi's elements.
///
/// # Errors
///
/// If the rules have no gravity, if no id is given or one is no body's, or if those bodies do not attract.
pub fn elements_about(
    state: &State,
    rules: &Rules<'_>,
    primary: &[u32],
) -> Result<Vec<Option<Elements>>, Error> {
    let center = CentralMass::of_ids(primary, gravitational_constant(rules.forces), |id| {
        state.each_body().find(|body| body.id == id).ok_or_else(|| format!("no body has the id {id}"))
    });
    let center = center.map_err(|why| Error::input(format!("primary: {why}")))?;
    Ok(state.each_body().map(|body| center.orbit_of(&body).filter(|_| !primary.contains(&body.id))).collect())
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
