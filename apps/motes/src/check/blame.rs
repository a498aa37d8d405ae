//! The likely cause of a run that went wrong, and its cure.

use motes_core::radau::MOST_SUBSTEPS;
use motes_core::{Body, Collisions, Force, Integrator, Kind, Precision, Softening, Summation};

use super::Range;
use super::advice::{long_step, longest_steps};
use crate::settings::{character, massive, mutual_forces};
use crate::spread::BodyList;
use crate::{Error, Settings};

/// An instability must have had time to grow by this factor, to be blamed for a blow-up.
const GROWTH: f64 = 1e4;

/// The error for a body that passed the limit of the precision. `bodies` are as the blow-up left them, so only
/// what a step leaves alone can be trusted: radii, charges and whether they are fixed.
pub fn blow_up(
    range: &Range,
    settings: &Settings,
    custom: &[&str],
    bodies: BodyList<'_>,
    step: u64,
    id: u32,
) -> Error {
    let body = bodies.iter().find(|body| body.id == id);
    let felt = || {
        settings.forces.iter().filter(|force| body.is_none_or(|body| feels(&body, force, settings, bodies)))
    };
    let unstable = |force: &&Force| {
        // Each step multiplies the error by no more than about this.
        let factor =
            (2.0 * settings.dt / longest_steps(force, settings.integrator, range.dimensions).0).powi(2);
        factor > 4.0 && step as f64 * factor.ln() >= GROWTH.ln()
    };
    let mut causes =
        Vec::from_iter(felt().find(unstable).and_then(|force| long_step(force, settings, range.dimensions)));
    // A shorter step only lets the bodies come closer.
    let close_pass =
        |force: &Force| format!("a close pass under the unsoftened {}; give it a softening", force.name());
    causes.extend(felt().find(is_unsoftened).map(close_pass));
    if settings.integrator == Integrator::Radau {
        causes.push(format!("radau needed more than {MOST_SUBSTEPS} substeps in one step; shorten dt"));
    }
    let too_strong = |force: &Force| match force {
        Force::Pair(_) => Some(
            "two bodies came too close for dt under the pair's potential; start them farther apart, or shorten dt",
        ),
        Force::Formula(_) => {
            Some("a formula's force is too strong for dt; soften it where it is singular, or shorten dt")
        }
        _ => None,
    };
    causes.extend(felt().find_map(too_strong).map(String::from));
    if !custom.is_empty() {
        causes.push(format!("the force {} is too strong for dt, or is not finite", custom.join(" or ")));
    }
    if causes.is_empty() {
        let wider = if range.precision == Precision::F32 { ", or set precision = \"f64\"" } else { "" };
        causes.push(format!("it ran away; shorten dt, add an [escape] radius{wider}"));
    }
    Error::run(format!("body {id} blew up in step {step}. Likely cause: {}", causes.join(". Or else: ")))
}

fn feels(body: &Body, force: &Force, settings: &Settings, bodies: BodyList<'_>) -> bool {
    let mut others = massive(bodies).filter(|other| other.id != body.id);
    match force.kind() {
        _ if body.fixed => false,
        Kind::OneBody(_) => body.charge != 0.0 || !character(force).is_some_and(|law| law.needs_charge),
        Kind::Far(mutual) => others.any(|other| mutual.amount(1.0, body.charge * other.charge) != 0.0),
        Kind::Formula(_) => true,
        Kind::Pair(_) => !body.tracer && others.next().is_some(),
        Kind::Near(_) => {
            settings.arena.is_some()
                || others.any(|other| body.radius + other.radius + body.half.x + other.half.x > 0.0)
        }
    }
}

fn is_unsoftened(force: &&Force) -> bool {
    match force {
        Force::Attractor(attractor) => attractor.softening == Softening::None,
        Force::Mutual(mutual) => mutual.softening == Softening::None,
        _ => false,
    }
}

/// What to try when the energy has gone wrong, suddenly or little by little.
pub fn energy_cure(range: &Range, settings: &Settings, bodies: BodyList<'_>, sudden: bool) -> String {
    if settings.integrator == Integrator::Radau {
        return "lower `tolerance`, or give the pulls a softening".into();
    }
    // Any one free body will do to tell which forces act at all, and a charged one feels the most.
    let free = || bodies.iter().filter(|body| !body.fixed);
    let body = free().find(|body| body.charge != 0.0).or(free().next());
    let felt = || {
        settings.forces.iter().filter(|force| body.is_some_and(|body| feels(&body, force, settings, bodies)))
    };
    let mut cures = Vec::from_iter(felt().find_map(|force| long_step(force, settings, range.dimensions)));
    if let Some(force) = felt().find(is_unsoftened).filter(|_| sudden) {
        let name = force.name();
        let suits = range.integrator(&Settings { integrator: Integrator::Radau, ..settings.clone() }).is_ok();
        let radau = if suits { ", or set integrator = \"radau\"" } else { "" };
        cures.push(format!(
            "a close pass under the unsoftened {name} is likely; give it a softening, or shorten dt{radau}"
        ));
    }
    if !cures.is_empty() {
        return cures.join(". Or else: ");
    }
    let splits = matches!(settings.collisions, None | Some(Collisions::Merge));
    let by = |way| {
        mutual_forces(&settings.forces).any(|mutual| mutual.solver.choose(massive(bodies).count()) == way)
    };
    let others = [
        (settings.integrator == Integrator::Euler && splits, ", or set integrator = \"leapfrog\""),
        (mutual_forces(&settings.forces).any(|mutual| mutual.every > 1), ", or lower `every`"),
        (by(Summation::Pyramid) && !sudden, ", or lower theta"),
        (by(Summation::Multipole) && !sudden, ", or lower the tolerance"),
        (range.precision == Precision::F32 && !sudden, ", or set precision = \"f64\""),
    ];
    others.into_iter().filter(|&(helps, _)| helps).fold("shorten dt".into(), |cure, (_, other)| cure + other)
}
