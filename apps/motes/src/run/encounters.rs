//! Watches a `wisdom-holman` run for a close encounter that is over too soon for its step.
//!
//! It looks again at the first step at which any body could have come near one of the heaviest. Those steps depend only
//! on the trajectory, so every backend gives the same warning. Where orbits cross all the time it has to look less
//! often than that, and may miss some encounters.

use motes_core::Integrator;

use crate::check::primary;
use crate::elements::Apsides;
use crate::settings::{gravitational_constant, massive, mutual_forces};
use crate::spread::BodyList;
use crate::{Body, Settings};

/// How many of the heaviest bodies are watched.
const PLANETS: usize = 16;
/// An encounter is close within this many Hill radii, and unresolved if it takes less than this many steps.
const HILL_RADII: f64 = 3.0;
const FEWEST_STEPS: f64 = 2.0;
/// Orbits that are this share apart cannot come to cross before the next look.
const MARGIN: f64 = 0.05;
const LONGEST_WAIT: u64 = 2000;
/// A look costs about as much as this many steps, and the watch may take this share of a run.
const COST: u64 = 20;
const SHARE: u64 = 20;
/// It may also spend this many steps of one body, which take a tenth of a second.
const ALLOWANCE: u64 = 10_000_000;

#[derive(Debug)]
pub struct EncounterWatch {
    /// `None` once it has warned, or under another integrator.
    next: Option<u64>,
    last: u64,
    /// In steps.
    credit: u64,
}

impl EncounterWatch {
    pub fn start(settings: &Settings, step: u64, bodies: usize) -> Self {
        let next = (settings.integrator == Integrator::WisdomHolman).then_some(step);
        Self { next, last: step, credit: ALLOWANCE / (bodies as u64 + 100) }
    }

    /// The step at which it next wants to look.
    pub fn next(&self) -> Option<u64> {
        self.next
    }

    /// Warns at most once in a run.
    pub fn look(&mut self, step: u64, bodies: &[Body], settings: &Settings) -> Option<String> {
        self.credit = (self.credit + step.saturating_sub(self.last) / SHARE).saturating_sub(COST);
        self.last = step;
        match quiet_steps(bodies, settings) {
            Ok(quiet) => {
                let least = if self.credit < COST { COST * SHARE } else { 1 };
                self.next = Some(step + (quiet as u64).clamp(least, LONGEST_WAIT));
                None
            }
            Err(Encounter { ids: [a, b], distance }) => {
                self.next = None;
                Some(format!(
                    "bodies {a} and {b} have a close encounter at step {step}, {distance:.1e} apart, which wisdom-holman \
                     cannot resolve, so their orbits are probably wrong from then on. To mend it: shorten dt, or set \
                     integrator = \"radau\""
                ))
            }
        }
    }
}

struct Encounter {
    ids: [u32; 2],
    distance: f64,
}

/// For how many steps no encounter can begin.
fn quiet_steps(bodies: &[Body], settings: &Settings) -> Result<f64, Encounter> {
    let mut quiet = f64::INFINITY;
    let (Some(g), Some((centre, id))) =
        (gravitational_constant(&settings.forces), primary(&settings.forces, BodyList::Here(bodies)))
    else {
        return Ok(quiet);
    };
    let gravities = mutual_forces(&settings.forces).filter(|mutual| !mutual.is_coulomb());
    let (softening, dt) =
        (gravities.map(|gravity| gravity.softening.length()).fold(f64::MAX, f64::min), settings.dt.abs());
    let mut planets: Vec<_> = massive(bodies).filter(|body| Some(body.id) != id).collect();
    planets.sort_by(|a, b| b.mass.total_cmp(&a.mass));
    let planets: Vec<_> =
        planets.into_iter().take(PLANETS).map(|planet| (planet, centre.apsides(planet))).collect();
    // As a share of the distance from the primary. The other body is no heavier, or is itself a planet.
    let zones: Vec<_> = planets
        .iter()
        .map(|(planet, _)| HILL_RADII * libm::cbrt(g * planet.mass / (3.0 * centre.gm)))
        .collect();

    for body in bodies.iter().filter(|body| Some(body.id) != id) {
        let orbit = centre.apsides(body);
        for (&(planet, its_orbit), zone) in planets.iter().zip(&zones) {
            if planet.id == body.id || !may_meet(orbit, its_orbit, zone + MARGIN) {
                continue;
            }
            let (offset, velocity) = (body.position - planet.position, body.velocity - planet.velocity);
            let (close, speed) = (zone * planet.position.distance(centre.position), velocity.length());
            // Along a straight line, within a step either way.
            let soon =
                if speed > 0.0 { (-offset.dot(velocity) / (speed * speed)).clamp(-dt, dt) } else { 0.0 };
            let distance = (offset + velocity * soon).length();
            let felt = distance.max(softening);
            let duration =
                (felt / speed).min((felt.powi(3) / (g * (planet.mass + body.active_mass()))).sqrt());
            let merges = settings.rules().merges() && distance < body.radius + planet.radius;
            if felt < close && duration < FEWEST_STEPS * dt && !merges {
                return Err(Encounter { ids: [planet.id.min(body.id), planet.id.max(body.id)], distance });
            }
            let to_zone = (offset.length() - close) / (orbit.fastest + its_orbit.fastest);
            quiet = quiet.min(if to_zone > 0.0 { to_zone } else { 0.25 * duration } / dt);
        }
    }
    Ok(quiet)
}

fn may_meet(orbit: Apsides, planet: Apsides, zone: f64) -> bool {
    orbit.nearest < planet.farthest * (1.0 + zone) && orbit.farthest > planet.nearest * (1.0 - zone)
}
