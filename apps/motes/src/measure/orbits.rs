//! Each body's orbit round the central mass.

use motes_core::glam::DVec3;
use motes_core::{Force, Rules};

use crate::settings::gravitational_constant;
use crate::{Elements, State};

/// Each body's osculating orbit, in id order, round whichever pulls harder: the strongest attractor, or under gravity
/// the heaviest body. That body has none, and without either no body has.
pub fn elements(state: &State, rules: &Rules<'_>) -> Vec<Option<Elements>> {
    let g = gravitational_constant(rules.forces).unwrap_or(0.0);
    let attractors = rules.forces.iter().filter_map(|force| match force {
        Force::Attractor(point) => {
            Some(Primary { position: point.at, velocity: DVec3::ZERO, gm: point.g * point.mass, recoil: 0.0 })
        }
        _ => None,
    });
    let bodies = state.bodies.iter().map(|body| Primary {
        position: body.position,
        velocity: body.velocity,
        gm: g * body.mass,
        recoil: if body.fixed { 0.0 } else { g },
    });
    let primary = attractors.chain(bodies).reduce(|best, next| if next.gm > best.gm { next } else { best });
    let orbit = |body: &crate::Body| {
        let Primary { position, velocity, gm, recoil } = primary?;
        Elements::from_motion(body.position - position, body.velocity - velocity, gm + recoil * body.mass)
    };
    state.bodies.iter().map(orbit).collect()
}

#[derive(Clone, Copy)]
struct Primary {
    position: DVec3,
    velocity: DVec3,
    gm: f64,
    /// g, if a body's own mass moves it.
    recoil: f64,
}
