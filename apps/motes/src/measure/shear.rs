//! What rings are studied by: the random motions in a shearing box, and the stress that carries angular momentum out.

use motes_core::glam::DVec3;
use motes_core::{Body, Grade, Rules, SofteningLaw};
use rayon::prelude::*;

use super::contacts::links;
use super::exact::ExactSum;
use crate::State;
use crate::settings::{massive, mutual_forces};
use crate::spread::Question;
use crate::state::{Part, counts};
use crate::wrap::Wrap;

/// The stress of gravity is summed over the pairs of about this many bodies with all others.
const SAMPLE: usize = 2048;
/// Those others are taken this many at a time.
const PIECE: usize = 8192;

/// The flow in a shearing box. Each stress is the flux of y momentum along x, for each unit of the box's area. Their
/// sum over 1.5 · omega · surface density is the viscosity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShearFlow {
    /// The root mean square of the velocities along each axis, without the shear, weighted by mass.
    pub dispersion: DVec3,
    /// What the bodies carry as they move.
    pub kinetic_stress: f64,
    /// What passes through their contacts at this moment.
    pub contact_stress: f64,
    /// What gravity and Coulomb's law pass between bodies less than half the box apart. Beyond 2,048 bodies it is
    /// estimated from the pairs of so many.
    pub far_stress: f64,
}

/// Measures a state, if its rules have a shearing box.
pub fn shear_flow(state: &State, rules: &Rules<'_>) -> Option<ShearFlow> {
    let (boundary, wrap) = (rules.boundary?, Wrap::of(state, rules)?);
    let (omega, area) = (boundary.omega()?, (boundary.max - boundary.min).truncate().element_product());
    let bodies = || massive(state.list());
    let random = |body: &Body| body.velocity + DVec3::Y * (1.5 * omega * body.position.x);
    let squares: DVec3 = bodies().map(|body| random(&body) * random(&body) * body.mass).sum();
    let kinetic: f64 = bodies().map(|body| body.mass * random(&body).x * random(&body).y).sum();
    let contact = super::ask(Question::ContactStress, state, rules)[0];

    let count = bodies().count();
    let sample: Vec<_> = bodies().step_by(count.div_ceil(SAMPLE).max(1)).collect();
    let mut far = 0.0;
    for force in mutual_forces(rules.forces) {
        let amount = |body: &Body| force.amount(body.mass, body.charge);
        let of_pair = |body: &Body, other: &Body| {
            let offset = wrap.offset(body.position, other.position);
            let is_near = offset.truncate().length() < 0.5 * wrap.least_side();
            let pull =
                || force.softening.pull(offset.length_squared(), force.weight(amount(other)), Grade::Quick);
            if is_near { -offset.x * offset.y * pull() * amount(body) } else { 0.0 }
        };
        let (mut sums, mut others) = (vec![0.0; sample.len()], bodies());
        for _ in 0..count.div_ceil(PIECE) {
            let piece: Vec<_> = others.by_ref().take(PIECE).collect();
            sums.par_iter_mut()
                .zip(&sample)
                .for_each(|(sum, body)| piece.iter().for_each(|other| *sum += of_pair(body, other)));
        }
        far += 0.5 * sums.iter().sum::<f64>() * count as f64 / sample.len().max(1) as f64;
    }
    Some(ShearFlow {
        dispersion: (squares / super::total_mass(state).max(f64::MIN_POSITIVE)).map(f64::sqrt),
        kinetic_stress: kinetic / area,
        contact_stress: contact / area,
        far_stress: far / area,
    })
}

/// The flux of y momentum along x in all contacts together.
pub(super) fn through_contacts(&Part { state, ghosts, team, .. }: &Part<'_>, rules: &Rules<'_>) -> f64 {
    let own = links(state, rules).into_iter().filter(|link| counts(ghosts, link.ends[0], link.ends[1]));
    own.map(|link| -link.offset.x * link.force.y).collect::<ExactSum>().total(team)
}
