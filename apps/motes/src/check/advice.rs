//! What is valid but unwise, and what probably went wrong.

use std::f64::consts::PI;

use motes_core::{Body, Force, Precision, Softening};

use super::scales::Scales;
use super::{Complaint, Range};
use crate::{Error, Settings};

/// With fewer steps than this in a contact, a bounce's restitution is visibly wrong.
const STEPS_IN_A_BOUNCE: f64 = 10.0;

/// Warnings about a valid scene.
pub fn advice(range: &Range, settings: &Settings, bodies: &[Body], steps: u64) -> Vec<Complaint> {
    let scales = Scales::of(settings, bodies, steps);
    let mut advice = Vec::new();
    let contact = settings.forces.iter().position(|force| matches!(force, Force::Contact(_)));
    for (index, force) in settings.forces.iter().enumerate() {
        let message = long_step(force, settings.dt, range.dimensions);
        advice.extend(message.map(|message| Complaint::new(format!("forces.{index}"), message)));
    }
    if let Some(index) = contact {
        if scales.radius == 0.0 && settings.arena.is_none() && !bodies.is_empty() {
            advice.push(Complaint::new(
                format!("forces.{index}"),
                "no body has a radius, so none will ever touch",
            ));
        }
        if settings.arena.is_some_and(|arena| arena.restitution != 1.0) {
            let message = "has no effect: with a contact force, the walls bounce as the contact does";
            advice.push(Complaint::new("arena.restitution", message));
        }
    }
    if range.precision == Precision::F32 {
        let grain = scales.distance * f64::from(f32::EPSILON);
        let radius = if contact.is_some() || settings.collisions.is_some() { scales.radius } else { 0.0 };
        for (what, size, least) in
            [("a radius", radius, 100.0), ("a step's move", scales.speed * settings.dt, 16.0)]
        {
            if size > 0.0 && size < least * grain {
                let message = format!(
                    "at {:.1e} from the origin f32 resolves only {grain:.1e}, too coarse for {what} of {size:.1e}; \
                     move the bodies nearer the origin or set precision = \"f64\"",
                    scales.distance
                );
                advice.push(Complaint::new("bodies", message));
            }
        }
    }
    advice
}

/// Says so if `dt` is too long for a force, and what `dt` would do.
fn long_step(force: &Force, dt: f64, dimensions: usize) -> Option<String> {
    let (stable, accurate) = match force {
        Force::Contact(contact) => {
            (contact.longest_step(dimensions), PI / (2.0 * contact.stiffness).sqrt() / STEPS_IN_A_BOUNCE)
        }
        Force::Leash(leash) => {
            (2.0 / leash.stiffness.sqrt(), PI / leash.stiffness.sqrt() / STEPS_IN_A_BOUNCE)
        }
        Force::Drag(drag) => (2.0 / drag.rate, 1.0 / drag.rate),
        Force::Gas(gas) => (2.0 / gas.rate, 1.0 / gas.rate),
        _ => return None,
    };
    let enough = stable.min(accurate);
    let harm = if dt > stable { "can blow up" } else { "will be inaccurate" };
    (dt > enough).then(|| {
        let unit = 10f64.powf(enough.log10().floor() - 1.0);
        let rounded = (enough / unit).floor() * unit;
        format!(
            "dt = {dt} is too long for this {}, and the run {harm}; dt = {rounded:.1e} would do",
            force.name()
        )
    })
}

/// The error for a body that passed the limit of the precision.
pub fn blow_up(range: &Range, settings: &Settings, custom: &[&str], step: u64, id: u32) -> Error {
    let unsoftened = |force: &&Force| match force {
        Force::Attractor(attractor) => attractor.softening == Softening::None,
        Force::Mutual(mutual) => mutual.softening == Softening::None,
        _ => false,
    };
    let forces = || settings.forces.iter();
    let cause =
        if let Some(cause) = forces().find_map(|force| long_step(force, settings.dt, range.dimensions)) {
            cause
        } else if let Some(force) = forces().find(unsoftened) {
            format!("a close pass under the unsoftened {}; give it a softening, or shorten dt", force.name())
        } else if !custom.is_empty() {
            format!("the force {} is too strong for dt, or is not finite", custom.join(" or "))
        } else {
            let wider = if range.precision == Precision::F32 { ", or set precision = \"f64\"" } else { "" };
            format!("it ran away; shorten dt, add an [escape] radius{wider}")
        };
    Error::run(format!("body {id} blew up in step {step}. Likely cause: {cause}"))
}
