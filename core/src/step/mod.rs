//! One whole step. Its order is written here alone: a backend supplies the [`Stages`], and never asks which
//! integrator or kind of collision calls for them.

mod drag;
mod integrator;
mod pace;
mod stages;

pub use integrator::{Kick, MOST_KICKS, Moment, kicks};
pub use pace::Pace;
pub use stages::{Confinement, Path, Stages, Start, Walls};

use crate::backend::Accumulator;
use crate::features::{has, only_with};
use crate::radau::Clock;
use crate::wisdom_holman::Drift;
use crate::{Collisions, Integrator, Rules};

/// Takes one step, all but counting it.
#[inline(always)]
pub fn step<S: Stages>(stages: &mut S, rules: &Rules<'_>) -> Result<(), S::Error> {
    let pucks = rules.pucks().filter(|_| has!(S::Features, CURVY));
    let solids = has!(S::Features, SOLIDS) && rules.solids().is_some();
    let conductors = has!(S::Features, CONDUCTORS) && !rules.conductors.is_empty();
    let path = match rules.collisions {
        None | Some(Collisions::Merge) => Path::Line,
        Some(Collisions::Curvy(_)) => Path::Arc,
        Some(Collisions::Solid(_)) => Path::Sweep,
    };
    let start = Start {
        keeps_origins: conductors || pucks.is_some_and(|pucks| pucks.needs_origins()),
        keeps_velocities: solids,
        drift: None,
        kicks: 1,
        moves_apart: false,
    };
    match rules.integrator {
        Integrator::WisdomHolman if has!(S::Features, WISDOM_HOLMAN) => orbit_and_kick(stages, rules, start)?,
        Integrator::Radau if has!(S::Features, RADAU) => take_substeps(stages, rules, start)?,
        _ if has!(S::Features, BOUNDARY) && rules.boundary.is_some() => {
            travel_and_kick(stages, rules, start)?
        }
        _ => drift_and_kick(stages, rules, start, path)?,
    }

    match &rules.collisions {
        None => {}
        Some(Collisions::Curvy(pucks)) => only_with!(S::Features, CURVY, stages.collide_pucks(pucks)?),
        Some(Collisions::Solid(_)) => only_with!(S::Features, SOLIDS, stages.sweep_solids()?),
        Some(Collisions::Merge) => only_with!(S::Features, MERGE, stages.merge()?),
    }
    if has!(S::Features, BOUNDARY) && rules.boundary.is_some() && rules.merges() {
        // Two that merge across a face may leave their centre outside.
        stages.travel(0.0, Moment::End)?;
    }
    let walls = match (pucks, &rules.arena) {
        (Some(_), Some(arena)) => Walls::Bouncing(arena),
        _ => rules.reflecting_arena().map_or(Walls::Open, Walls::Reflecting),
    };
    stages.confine(Confinement { walls, path, escape: rules.escape })?;
    if has!(S::Features, RECOMBINATION) && rules.recombines() {
        stages.recombine()?;
    }
    if rules.removes_bodies() {
        stages.remove()?;
    }
    if has!(S::Features, EMITTERS) && !rules.emitters.is_empty() {
        stages.emit()?;
    }
    Ok(())
}

#[inline(always)]
fn drift_and_kick<S: Stages>(
    stages: &mut S,
    rules: &Rules<'_>,
    start: Start,
    path: Path,
) -> Result<(), S::Error> {
    let scheme = rules.integrator.scheme();
    let first_drift = scheme.first_drift(rules.dt).filter(|_| has!(S::Features, FIRST_DRIFT));
    let kicks = if has!(S::Features, SEVERAL_KICKS) { scheme.kick_count() } else { 1 };
    stages.start(Start { drift: first_drift, kicks, ..start })?;
    for (mut kick, drift) in scheme.legs(rules.dt) {
        // Euler's one kick is off centre, and so first order whatever it does.
        if (has!(S::Features, DRAG) || has!(S::Features, GAS)) && first_drift.is_some() {
            kick.dt = drag::shorten(kick.dt, drag::rate(rules));
        }
        let onward = has!(S::Features, SEVERAL_KICKS) && kick.index + 1 < scheme.kick_count();
        stages.kick_and_move(kick, if onward { Path::Onward } else { path }, drift)?;
        if !onward {
            break;
        }
    }
    Ok(())
}

/// In a box, each move is a stage of its own, which leaves every body inside.
#[inline(always)]
fn travel_and_kick<S: Stages>(stages: &mut S, rules: &Rules<'_>, start: Start) -> Result<(), S::Error> {
    let scheme = rules.integrator.scheme();
    let first_drift = scheme.first_drift(rules.dt);
    stages.start(Start { moves_apart: true, kicks: scheme.kick_count(), ..start })?;
    let mut time = first_drift.unwrap_or(0.0);
    for (mut kick, drift) in scheme.legs(rules.dt) {
        if first_drift.is_some() {
            kick.dt = drag::shorten(kick.dt, drag::rate(rules));
        }
        stages.travel(core::mem::replace(&mut time, drift), Moment::Kick(kick))?;
        stages.kick_and_move(kick, Path::Onward, 0.0)?;
    }
    stages.travel(time, Moment::End)
}

#[inline(always)]
fn orbit_and_kick<S: Stages>(stages: &mut S, rules: &Rules<'_>, start: Start) -> Result<(), S::Error> {
    stages.start(Start { moves_apart: true, ..start })?;
    // A loop, so that the Kepler solver is compiled once.
    for (half, drift) in Drift::halves(rules).iter().enumerate() {
        stages.orbit(drift)?;
        if half == 0 {
            let dt = drag::shorten(rules.dt, drag::rate(rules));
            stages.kick_and_move(
                Kick { index: 0, dt, after: 0.5 * rules.dt, perturbs: true },
                Path::Onward,
                0.0,
            )?;
        }
    }
    Ok(())
}

#[inline(always)]
fn take_substeps<S: Stages>(stages: &mut S, rules: &Rules<'_>, start: Start) -> Result<(), S::Error> {
    stages.start(start)?;
    let mut clock = Clock::new(rules);
    while stages.integrate(&mut clock)? {
        only_with!(S::Features, MERGE, stages.merge()?);
    }
    Ok(())
}

/// Adds the rules' forces in their order, which is part of the result. In a `step`, counted from 0, each keeps to its
/// [`Pace`]. With none they are added as they are.
#[inline(always)]
pub fn add_forces<A: Accumulator>(
    sums: &mut A,
    bodies: &A::Bodies,
    rules: &Rules<'_>,
    step: Option<u64>,
) -> Result<(), A::Error> {
    rules.forces.iter().try_for_each(|force| match step.zip(Pace::of(force)) {
        None => sums.add(bodies, force, rules),
        Some((step, (pace, gathered))) if pace.is_due(step) => sums.add(bodies, &gathered, rules),
        Some(_) => Ok(()),
    })
}
