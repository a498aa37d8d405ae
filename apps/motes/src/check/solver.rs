//! Advice on how gravity and Coulomb's law are summed.

use motes_core::multipole::dominant::{binade, binades, threshold};
use motes_core::{Body, Force, Integrator, Mutual, Precision, Solver};

use super::scales::Scales;
use super::{Advice, Complaint, Range};
use crate::Settings;
use crate::settings::massive;
use crate::spread::BodyList;

/// The most of an orbit, in radians, that one kick should span.
const WIDEST_KICK: f64 = 0.3;
/// Lighter bodies than this share of the whole shape nothing that the pyramid gets wrong.
const WEIGHTY: f64 = 0.01;

pub fn advise(advice: &mut Advice, range: &Range, settings: &Settings, bodies: BodyList<'_>) {
    for (index, force) in settings.forces.iter().enumerate() {
        let Force::Mutual(mutual) = force else { continue };
        let at = |key: &str, message: String| Complaint::new(format!("forces.{index}.{key}"), message);
        if mutual.solver != Solver::Multipole && mutual.tolerance != Mutual::gravity(1.0).tolerance {
            advice.intent.push(at("tolerance", "has no effect without solver = \"multipole\"".into()));
        }
        if mutual.solver == Solver::Multipole && mutual.theta.is_some() {
            advice.intent.push(at("theta", "has no effect on the multipole solver; set `tolerance`".into()));
        }
        if mutual.solver == Solver::Multipole && mutual.tolerance < 1e-5 && range.precision == Precision::F32
        {
            let message = "f32 rounds too coarsely for a tolerance under 1e-5; set precision = \"f64\"";
            advice.accuracy.push(at("tolerance", message.into()));
        }
        if mutual.solver == Solver::Auto && mutual.solver.uses_pyramid(massive(bodies).count()) {
            advice.accuracy.extend(dominant(mutual, bodies).map(|id| {
                let message = format!(
                    "body {id} far outweighs the rest, and the pyramid can get the pulls on it wrong by several per cent; \
                     solver = \"multipole\" sums them directly"
                );
                at("solver", message)
            }));
        }
        if mutual.every > 1 {
            let longest = WIDEST_KICK / Scales::of(settings, bodies, 1).frequency(mutual, &settings.forces);
            advice.accuracy.extend(pace(mutual.every, settings, longest).map(|message| at("every", message)));
        }
    }
}

fn pace(every: u32, settings: &Settings, longest: f64) -> Option<String> {
    let fit = (longest / settings.dt) as u32;
    if every > fit {
        let (span, odd) = (f64::from(every) * settings.dt, (fit.max(1) - 1) | 1);
        return Some(format!(
            "a kick that spans {span:.2e} is too long for these orbits; every = {odd} would do"
        ));
    }
    (settings.integrator == Integrator::Leapfrog && every.is_multiple_of(2)).then(|| {
        format!(
            "an even number is off centre under leapfrog, and so first order; use {} or {}",
            every - 1,
            every + 1
        )
    })
}

/// The id of the weightiest body, if the multipole solver would set it apart.
fn dominant(mutual: &Mutual, bodies: BodyList<'_>) -> Option<u32> {
    let amount = |body: &Body| mutual.amount(body.mass, body.charge).abs();
    let bodies = || massive(bodies);
    let greatest = bodies().max_by(|a, b| amount(a).total_cmp(&amount(b)))?;
    if amount(&greatest) <= WEIGHTY * bodies().map(|body| amount(&body)).sum::<f64>() {
        return None;
    }
    let mut counts = vec![0; binades::<f64>() as usize];
    bodies().for_each(|body| counts[binade(amount(&body)) as usize] += 1);
    let from = |least: u32| counts[least as usize..].iter().sum();
    (binade(amount(&greatest)) >= threshold::<f64>(from(0), from)).then_some(greatest.id)
}
