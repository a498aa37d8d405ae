//! Rough grains that start inside each other. Smooth ones are left alone: a cloud of dust is meant to start at random.

use motes_core::{Body, Force};

use super::Complaint;
use crate::Settings;
use crate::spread::BodyList;

/// So many grains are tried against all others.
const SAMPLE: usize = 32;
/// An overlap that no settled heap has, as a share of the smaller radius.
const DEEP: f64 = 0.3;

pub fn overlapping(settings: &Settings, bodies: BodyList<'_>) -> Option<Complaint> {
    settings.forces.iter().find(|force| matches!(force, Force::Contact(contact) if contact.is_rough()))?;
    let grains = || bodies.iter().filter(|body| body.radius > 0.0 && !body.tracer);
    let free = grains().step_by(bodies.len() / SAMPLE + 1).filter(|body| !body.fixed);
    let mut sample: Vec<(Body, Option<u32>)> = free.map(|body| (body, None)).collect();
    for other in grains() {
        for (body, partner) in &mut sample {
            let reach = body.radius + other.radius - DEEP * body.radius.min(other.radius);
            if body.position.distance_squared(other.position) < reach * reach && body.id != other.id {
                partner.get_or_insert(other.id);
            }
        }
    }
    let deep: Vec<_> = sample.iter().filter_map(|(body, partner)| Some((body.id, (*partner)?))).collect();
    let (body, partner) = deep.first().filter(|_| 4 * deep.len() >= sample.len())?;
    let message = format!(
        "many grains start deep inside another, as bodies {body} and {partner} do, and will fly apart; \
         use shape = \"lattice\", with room for them all"
    );
    Some(Complaint::new("bodies", message))
}
