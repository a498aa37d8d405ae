//! Runs simulations side by side, and finds where they first differ.

use std::panic::resume_unwind;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use motes_core::{Body, CustomForces, Progress, StateHash};

use crate::{Column, Error, Simulation, State};

/// A round of steps that takes longer than this repays the threads that are started for it.
const WORTH_THREADS: Duration = Duration::from_millis(1);

/// The first place where two simulations differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The first step after which they differ. 0 if they differ as loaded.
    pub step: u64,
    /// The lowest id that differs, unless only a tally does.
    pub body: Option<u32>,
    /// A column, a tally or `springs`; `exists` if only one has the body; `failure` if they fail differently.
    pub field: &'static str,
    /// The two backends.
    pub backends: [&'static str; 2],
    /// What each has, with digits enough to tell them apart.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, body, field, backends: [a, b], values: [ours, theirs] } = self;
        let body = body.map_or_else(String::new, |id| format!(", body {id}"));
        write!(f, "step {step}{body}, field {field}: {a} has {ours} and {b} has {theirs}")
    }
}

/// Compares each simulation with the first, now and after each of `steps` steps. Stops at the first
/// difference. They take each step at the same time, on threads of their own, unless steps are very short.
///
/// ```
/// use motes::{BackendKind, Scene, Simulation};
///
/// let scene = Scene::load("swarm")?;
/// let on = |backend| Simulation::builder(&scene).backend(backend).build();
/// assert_eq!(motes::verify(&mut [on(BackendKind::Cpu)?, on(BackendKind::Embedded)?], 20)?, None);
/// # Ok::<(), motes::Error>(())
/// ```
///
/// # Errors
///
/// If all of them fail in the same way. A failure that they do not share is a difference.
pub fn verify<U: CustomForces + Send>(
    simulations: &mut [Simulation<U>],
    steps: u64,
) -> Result<Option<Difference>, Error> {
    let Some(start) = simulations.first().map(|first| first.progress().step) else { return Ok(None) };
    let mut at_once = false;
    for taken in 0..=steps {
        let began = Instant::now();
        let outcomes = hashes_after(taken.min(1), simulations, at_once);
        at_once = began.elapsed() > WORTH_THREADS;
        if let Some(other) = outcomes.iter().position(|outcome| *outcome != outcomes[0]) {
            let (body, field, values) = match [&outcomes[0], &outcomes[other]] {
                [Ok(_), Ok(_)] => locate(&simulations[0].state()?, &simulations[other].state()?),
                pair => {
                    let shown = pair.map(|outcome| {
                        outcome.as_ref().map_or_else(|error| format!("\"{error}\""), |_| "none".into())
                    });
                    (None, "failure", shown)
                }
            };
            let backends = [0, other].map(|index| simulations[index].backend());
            return Ok(Some(Difference { step: start + taken, body, field, backends, values }));
        }
        outcomes[0].clone()?;
    }
    Ok(None)
}

fn hashes_after<U: CustomForces + Send>(
    steps: u64,
    simulations: &mut [Simulation<U>],
    at_once: bool,
) -> Vec<Result<StateHash, Error>> {
    let advance = |simulation: &mut Simulation<U>| simulation.step(steps).and_then(|()| simulation.hash());
    let each = simulations.iter_mut();
    if !at_once {
        return each.map(advance).collect();
    }
    // Not rayon's threads, which the CPU backend needs while the others wait for a device or hold a core.
    thread::scope(|scope| {
        let threads: Vec<_> = each.map(|simulation| scope.spawn(move || advance(simulation))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| resume_unwind(cause))).collect()
    })
}

type Field = (&'static str, String);

fn locate(ours: &State, theirs: &State) -> (Option<u32>, &'static str, [String; 2]) {
    let first_unequal = |ours: Vec<Field>, theirs: Vec<Field>| {
        ours.into_iter().zip(theirs).find(|(a, b)| a != b).map(|((field, a), (_, b))| (field, [a, b]))
    };
    for index in 0..ours.bodies.len().max(theirs.bodies.len()) {
        match [ours, theirs].map(|state| state.bodies.get(index)) {
            [Some(a), Some(b)] if a.id == b.id => {
                if let Some((field, values)) = first_unequal(fields(a), fields(b)) {
                    return (Some(a.id), field, values);
                }
            }
            pair => {
                let ids = pair.map(|body| body.map(|body| body.id));
                let lowest = ids.into_iter().flatten().min();
                return (lowest, "exists", ids.map(|id| (id == lowest).to_string()));
            }
        }
    }
    for index in 0..ours.springs.len().max(theirs.springs.len()) {
        let pair = [ours, theirs].map(|state| state.springs.get(index));
        if pair[0] != pair[1] {
            let body = pair.iter().flatten().map(|spring| spring.body).min();
            return (
                body,
                "springs",
                pair.map(|spring| spring.map_or("no more".into(), |spring| format!("{spring:?}"))),
            );
        }
    }
    let (field, values) = first_unequal(tallies(&ours.progress), tallies(&theirs.progress))
        .unwrap_or_else(|| ("hash", ["one hash".into(), "another, of the same state".into()]));
    (None, field, values)
}

/// As text, which tells −0 from 0.
fn fields(body: &Body) -> Vec<Field> {
    let columns = Column::ALL.iter().map(|column| (column.name(), format!("{:?}", column.get(body))));
    columns.chain([("parent", format!("{:?}", body.parent))]).collect()
}

fn tallies(progress: &Progress) -> Vec<Field> {
    let names = ["step", "next_id", "escaped", "recombined", "emitted", "merged", "stalled"];
    let Progress { step, next_id, escaped, recombined, emitted, merged, stalled, .. } = *progress;
    let counts = [step, next_id.into(), escaped, recombined, emitted, merged, stalled];
    names.into_iter().zip(counts.map(|count| count.to_string())).collect()
}
