//! What `wisdom-holman` and `radau` cannot do, and orbits that a step is too long for.

use std::f64::consts::TAU;

use motes_core::wisdom_holman::central_force;
use motes_core::{Body, Force, Integrator, Precision, Rules, Summation};

use super::{Advice, Checked, Complaint, Range, require};
use crate::Settings;
use crate::elements::CentralMass;
use crate::settings::{gravitational_constant, massive};
use crate::spread::BodyList;

/// Other bodies that have more than this share of the central mass are no small perturbation.
const SMALL: f64 = 0.1;
/// The fewest steps for a whole turn at a pericentre's rate: with exact Kepler motion, and without.
const STEPS_WITH_KEPLER: f64 = 6.0;
const STEPS_WITHOUT: f64 = 20.0;

impl Range {
    pub(super) fn integrator(&self, settings: &Settings) -> Checked {
        require((1e-15..=1e-3).contains(&settings.tolerance), "tolerance", "must be from 1e-15 to 1e-3")?;
        match settings.integrator {
            Integrator::WisdomHolman => has_one_centre(&settings.forces),
            Integrator::Radau => {
                require(self.precision == Precision::F64, "integrator", "radau needs precision = \"f64\"")?;
                is_smooth(settings)
            }
            _ => Ok(()),
        }
    }
}

fn has_one_centre(forces: &[Force]) -> Checked {
    let attractors = forces.iter().filter(|force| matches!(force, Force::Attractor(_))).count();
    let refuse =
        |message| Err(Complaint::new("integrator", format!("wisdom-holman follows orbits round {message}")));
    match central_force(forces).map(|place| &forces[place]) {
        _ if attractors > 1 => {
            refuse("one centre, and there are several attractors; use \"radau\" or \"yoshida4\"")
        }
        Some(Force::Attractor(point)) if point.g * point.mass > 0.0 => Ok(()),
        Some(Force::Mutual(gravity)) if gravity.constant > 0.0 => Ok(()),
        _ => refuse("a central mass, so it needs an attractor or a gravity that attracts"),
    }
}

fn is_smooth(settings: &Settings) -> Checked {
    let contact =
        settings.forces.iter().position(|force| matches!(force, Force::Contact(_) | Force::Pair(_)));
    let sudden = [
        contact.map(|index| format!("forces.{index}")),
        settings.arena.map(|_| "arena".into()),
        settings.conductors.first().map(|_| "conductors".into()),
        settings.rules().recombines().then(|| "charges.recombine".into()),
    ];
    let message = "radau's substeps could pass over this unseen, as it begins suddenly; use \"leapfrog\"";
    sudden.into_iter().flatten().next().map_or(Ok(()), |path| Err(Complaint::new(path, message)))
}

/// Radau takes the jumps in a tree's error for detail that it must resolve.
pub(super) fn sums_exactly(settings: &Settings, bodies: BodyList<'_>) -> Checked {
    if settings.integrator != Integrator::Radau {
        return Ok(());
    }
    let grows = settings.emitted_bodies().copied().any(|body| !body.tracer);
    let sources = if grows { usize::MAX } else { massive(bodies).count() };
    settings.forces.iter().enumerate().try_for_each(|(index, force)| {
        let rough =
            matches!(force, Force::Mutual(mutual) if mutual.solver.choose(sources) != Summation::Direct);
        require(!rough, &format!("forces.{index}.solver"), "radau needs exact sums; set solver = \"direct\"")
    })
}

/// What a Wisdom-Holman step drifts round, and the id of the body that it is.
pub fn primary(forces: &[Force], bodies: BodyList<'_>) -> Option<(CentralMass, Option<u32>)> {
    match &forces[central_force(forces)?] {
        Force::Attractor(point) => Some((CentralMass::of_attractor(point.at, point.g * point.mass), None)),
        Force::Mutual(gravity) => {
            let records = bodies.iter().map(|body| motes_core::Record::<f64, 3>::from(&body));
            let body = &bodies.iter().nth(motes_core::wisdom_holman::primary(records)?)?;
            Some((CentralMass::of_body(body, gravity.constant), Some(body.id)))
        }
        _ => None,
    }
}

pub(super) fn advise(advice: &mut Advice, settings: &Settings, bodies: BodyList<'_>) {
    let Settings { integrator, ref forces, .. } = *settings;
    if integrator != Integrator::Radau && settings.tolerance != Rules::TOLERANCE {
        advice.intent.push(Complaint::new("tolerance", "has no effect without integrator = \"radau\""));
    }
    let with_kepler = integrator == Integrator::WisdomHolman;
    // The watch on the energy cannot see a tracer go wrong.
    if integrator == Integrator::Radau || !with_kepler && !bodies.iter().any(|body| body.tracer) {
        return;
    }
    let Some((centre, id)) = primary(forces, bodies) else { return };
    let orbiters = || bodies.iter().filter(|body| Some(body.id) != id);
    let g = gravitational_constant(forces).unwrap_or(0.0);
    let others: f64 = orbiters().map(|body| g * body.active_mass()).sum();
    let softening = match central_force(forces).map(|place| &forces[place]) {
        Some(Force::Attractor(point)) => point.softening.length(),
        Some(Force::Mutual(gravity)) => gravity.softening.length(),
        _ => 0.0,
    };
    let is_perturbed = |body: &Body| others > g * body.active_mass() || forces.len() > 1 || softening > 0.0;
    if others > SMALL * centre.gm {
        let message = format!(
            "wisdom-holman needs one mass that far outweighs the rest, but they have {:.0}% of the central one; use \"radau\"",
            100.0 * others / centre.gm
        );
        let matters = with_kepler && orbiters().any(|body| is_perturbed(&body));
        return advice.accuracy.extend(matters.then(|| Complaint::new("integrator", message)));
    }
    let longest_step = |body: &Body| {
        let orbit = centre.apsides(body);
        let leaves = orbit.farthest.is_infinite()
            && (body.position - centre.position).dot(body.velocity - centre.velocity) > 0.0;
        let softened = if with_kepler { 0.0 } else { (softening.powi(3) / centre.gm).sqrt() };
        let turn = if leaves { f64::INFINITY } else { TAU * (orbit.nearest / orbit.fastest).max(softened) };
        (turn / if with_kepler { STEPS_WITH_KEPLER } else { STEPS_WITHOUT }, body.id)
    };
    let watched =
        orbiters().filter(|body| !body.fixed && if with_kepler { is_perturbed(body) } else { body.tracer });
    let hastiest = watched
        .map(|body| longest_step(&body))
        .filter(|&(longest, _)| settings.dt > longest)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    advice.accuracy.extend(hastiest.map(|(longest, id)| {
        let shorter =
            if longest > 0.0 { format!("dt = {:.0e} would do, or ", 0.5 * longest) } else { "use ".into() };
        let message =
            format!("body {id} passes its pericentre in too few steps; {shorter}integrator = \"radau\"");
        Complaint::new("dt", message)
    }));
}
