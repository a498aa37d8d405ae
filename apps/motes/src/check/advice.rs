//! What is valid but unwise.

use std::f64::consts::PI;

use motes_core::declare::Character;
use motes_core::{Body, Collisions, Force, Integrator, Kind, Shape};

use super::idle::idle;
use super::rounding::rounding;
use super::soft::too_soft;
use super::{Complaint, Range};
use crate::Settings;
use crate::spread::BodyList;

/// With fewer steps than this in a contact, a bounce's restitution is visibly wrong.
const STEPS_IN_A_BOUNCE: f64 = 10.0;
/// Passing speeds are compared among about this many bodies.
const SAMPLE: usize = 128;

/// Warnings about a valid scene.
pub struct Advice {
    /// What is probably not meant.
    pub intent: Vec<Complaint>,
    /// Why the result will probably be wrong.
    pub accuracy: Vec<Complaint>,
}

impl Advice {
    /// What it says of the accuracy, for a world that has no file to point into.
    pub fn doubts(&self) -> Vec<String> {
        self.accuracy.iter().map(ToString::to_string).collect()
    }
}

pub fn advice(range: &Range, settings: &Settings, bodies: BodyList<'_>, steps: u64) -> Advice {
    let settings = &*settings.forwards();
    let mut intent = idle(settings, bodies);
    intent.extend(outside(settings, bodies));
    intent.extend(super::packing::overlapping(settings, bodies));
    let mut accuracy = Vec::new();
    for (index, force) in settings.forces.iter().enumerate() {
        let message = long_step(force, settings, range.dimensions);
        accuracy.extend(message.map(|message| Complaint::new(format!("forces.{index}"), message)));
    }
    accuracy.extend(too_fast(settings, bodies).or_else(|| too_soft(settings, bodies, range.dimensions)));
    accuracy.extend(dying_bounce(settings));
    accuracy.extend(whirled_star(settings, bodies));
    accuracy.extend(sinking(settings, bodies));
    accuracy.extend(rounding(range, settings, bodies, steps));
    let mut advice = Advice { intent, accuracy };
    super::solver::advise(&mut advice, range, settings, bodies);
    super::formulas::advise(&mut advice, range, settings, bodies);
    super::integrator::advise(&mut advice, settings, bodies);
    advice
}

/// Bodies that start beyond the walls or the escape radius.
fn outside(settings: &Settings, bodies: BodyList<'_>) -> impl Iterator<Item = Complaint> {
    let tally = |path: &str, fate: &str, beyond: &dyn Fn(&Body) -> bool| {
        let found = bodies.iter().filter(beyond).map(|body| (1, body.id));
        let ((count, first), all) = (found.reduce(|a, b| (a.0 + b.0, a.1.min(b.1)))?, bodies.len());
        let message = format!("{count} of {all} bodies start outside it{fate}; the first is body {first}");
        Some(Complaint::new(path, message))
    };
    let walls = settings.arena.and_then(|arena| {
        tally("arena", "", &|body| match arena.shape {
            _ if body.fixed => false,
            Shape::Box { min, max } => body.position.cmplt(min).any() || body.position.cmpgt(max).any(),
            Shape::Ball { center, radius } => body.position.distance(center) > radius,
            _ => false,
        })
    });
    let fate = ", and will be removed at once";
    let escape = |radius| tally("escape.radius", fate, &|body| body.position.length() > radius);
    let planes = settings.walls.iter().enumerate().filter_map(|(index, wall)| {
        let is_behind = |body: &Body| !body.fixed && (body.position - wall.at).dot(wall.normal) < 0.0;
        tally(&format!("walls.{index}"), ", on the side away from its normal", &is_behind)
    });
    Vec::from_iter(walls.into_iter().chain(planes).chain(settings.escape.and_then(escape))).into_iter()
}

/// Round bodies that would pass through each other if they met at their first speeds.
fn too_fast(settings: &Settings, bodies: BodyList<'_>) -> Option<Complaint> {
    // Bodies in orbit meet only their neighbours, which move much as they do.
    let orbits = |force: &Force| match force {
        Force::Mutual(mutual) => !mutual.is_coulomb(),
        force => matches!(force, Force::Attractor(_)),
    };
    let shears = settings.boundary.is_some_and(|boundary| boundary.omega().is_some());
    if shears || settings.forces.iter().any(orbits) || settings.integrator == Integrator::Radau {
        return None;
    }
    let emitted = settings.emitted_bodies().copied().take(SAMPLE);
    let sample = bodies.iter().step_by(bodies.len() / SAMPLE + 1).chain(emitted);
    let sample: Vec<_> = sample.filter(|body| body.radius > 0.0 && !body.tracer).collect();
    let pairs = sample.iter().filter(|a| !a.fixed).flat_map(|a| sample.iter().map(move |b| (a, b)));
    // One over the shortest time from a first touch until two centres coincide.
    let haste =
        pairs.map(|(a, b)| a.velocity.distance(b.velocity) / (a.radius + b.radius)).fold(0.0, f64::max);

    let stiffness = |force: &Force| if let Force::Contact(contact) = force { contact.stiffness } else { 0.0 };
    let stiffness: f64 = settings.forces.iter().map(stiffness).sum();
    let (path, cure) = match settings.collisions {
        Some(Collisions::Curvy(_) | Collisions::Merge) if haste * settings.dt > 1.0 => {
            ("dt".to_owned(), format!("dt = {:.0e}", 0.1 / haste))
        }
        Some(Collisions::Merge) => return None,
        _ if haste * haste > 2.0 * stiffness => {
            let index = settings.forces.iter().position(|force| matches!(force, Force::Contact(_)))?;
            (format!("forces.{index}.stiffness"), format!("stiffness = {:.0e}", 50.0 * haste * haste))
        }
        _ => return None,
    };
    let message = format!("some bodies are fast enough to pass through each other; {cure} would do");
    Some(Complaint::new(path, message))
}

/// Euler's velocity lags its position by half a step, and a reflection turns that lag into a loss.
fn dying_bounce(settings: &Settings) -> Option<Complaint> {
    let elastic = settings.arena.is_some_and(|arena| arena.restitution == 1.0);
    let weight = |force: &Force| matches!(force, Force::Weight(_));
    let falling = !settings.forces.is_empty() && settings.forces.iter().all(weight);
    (elastic && falling && settings.collisions.is_none() && settings.integrator == Integrator::Euler).then(
        || {
            let message = "each bounce will lose dt times the acceleration of its speed; \
                       integrator = \"leapfrog\" keeps the energy";
            Complaint::new("arena", message)
        },
    )
}

/// Gas goes round ever faster towards its axis, and drags a star that lies there as it does any body.
fn whirled_star(settings: &Settings, bodies: BodyList<'_>) -> Option<Complaint> {
    let (index, gas) = settings.forces.iter().enumerate().find_map(|(index, force)| match force {
        Force::Gas(gas) if gas.rate > 0.0 && gas.gm > 0.0 => Some((index, gas)),
        _ => None,
    })?;
    let (centre, Some(id)) = super::primary(&settings.forces, bodies)? else { return None };
    let from_axis = |body: &Body| (body.position - gas.at).truncate().length();
    let star = bodies.iter().find(|body| body.id == id && !body.fixed)?;
    let mean = bodies.iter().map(|body| from_axis(&body)).sum::<f64>() / bodies.len() as f64;
    (centre.gm > 0.5 * gas.gm && from_axis(&star) < 0.1 * mean).then(|| {
        let message = format!(
            "it will whirl body {id}, the star on its axis, away; make that `fixed`, or an attractor"
        );
        Complaint::new(format!("forces.{index}"), message)
    })
}

/// Walls that turn a body back, but may not move it.
fn sinking(settings: &Settings, bodies: BodyList<'_>) -> Option<Complaint> {
    let round = matches!(settings.arena?.shape, Shape::Ball { .. });
    let falling = settings.forces.iter().any(|force| matches!(force, Force::Weight(_)));
    let message = match settings.collisions? {
        Collisions::Solid(_) if round && bodies.iter().any(|body| body.half.x > 0.0 && !body.fixed) => {
            "a round wall sees only a solid's centre, and one that is pressed against it can sink through; \
             use shape = \"box\", or fixed solids"
        }
        Collisions::Curvy(_) if falling => {
            "walls never shift a puck, so one that comes to rest on a wall slowly sinks through"
        }
        _ => return None,
    };
    Some(Complaint::new("arena", message))
}

/// The longest steps at which a force is stable, and at which it is accurate.
pub(super) fn longest_steps(force: &Force, integrator: Integrator, dimensions: usize) -> (f64, f64) {
    match force.kind() {
        // It chooses its own substeps.
        _ if integrator == Integrator::Radau => (f64::INFINITY, f64::INFINITY),
        Kind::OneBody(law) => {
            let Character { stiffness, damping, .. } = law.physics().character();
            let frequency = stiffness.sqrt();
            // The other integrators shorten their kicks for friction, which is then stable at any rate.
            let explicit = if integrator == Integrator::Euler { damping } else { 0.0 };
            (2.0 / frequency.max(explicit), (PI / frequency / STEPS_IN_A_BOUNCE).min(1.0 / damping))
        }
        Kind::Far(_) | Kind::Formula(_) | Kind::Pair(_) => (f64::INFINITY, f64::INFINITY),
        Kind::Near(contact) => {
            (contact.longest_step(dimensions), PI / (2.0 * contact.stiffness).sqrt() / STEPS_IN_A_BOUNCE)
        }
    }
}

/// Says so if `dt` is too long for a force, and what `dt` would do.
pub(super) fn long_step(force: &Force, settings: &Settings, dimensions: usize) -> Option<String> {
    let (dt, (stable, accurate)) = (settings.dt.abs(), longest_steps(force, settings.integrator, dimensions));
    let enough = stable.min(accurate);
    let harm = if dt > stable { "can blow up" } else { "will be inaccurate" };
    (dt > enough).then(|| {
        let unit = 10f64.powf(enough.log10().floor() - 1.0);
        let rounded = (enough / unit).floor() * unit;
        // `tuned_for` makes a `dt` of seventeen digits.
        let dt = format!("{dt:.3e}").parse().unwrap_or(dt);
        format!(
            "dt = {dt} is too long for this {}, and the run {harm}; dt = {rounded:.1e} would do",
            force.name()
        )
    })
}
