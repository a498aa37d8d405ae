//! Runs simulations side by side, and finds where they first differ.

use std::fmt;

use motes_core::{Body, CustomForces, Progress};

use crate::{Column, Error, Simulation, State};

/// The first place where two simulations differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The first step after which they differ. 0 if they differ as loaded.
    pub step: u64,
    /// The lowest id that differs, unless only a tally does.
    pub body: Option<u32>,
    /// A column or a tally; `exists` if only one has the body; `failure` if they fail differently.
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
/// difference. A failure that all of them share is an error, not a difference.
pub fn verify<U: CustomForces>(
    simulations: &mut [Simulation<U>],
    steps: u64,
) -> Result<Option<Difference>, Error> {
    let Some((first, others)) = simulations.split_first_mut() else { return Ok(None) };
    let start = first.progress().step;
    for taken in 0..=steps {
        let advance =
            |simulation: &mut Simulation<U>| simulation.step(taken.min(1)).and_then(|()| simulation.hash());
        let ours = advance(first);
        let outcomes: Vec<_> = others.iter_mut().map(advance).collect();
        if let Some((other, theirs)) = others.iter_mut().zip(outcomes).find(|(_, theirs)| *theirs != ours) {
            let (body, field, values) = match (ours, theirs) {
                (Ok(_), Ok(_)) => locate(&first.state()?, &other.state()?),
                (ours, theirs) => {
                    let shown = [ours, theirs].map(|outcome| {
                        outcome.map_or_else(|error| format!("\"{error}\""), |_| "none".into())
                    });
                    (None, "failure", shown)
                }
            };
            let backends = [first.backend(), other.backend()];
            return Ok(Some(Difference { step: start + taken, body, field, backends, values }));
        }
        ours?;
    }
    Ok(None)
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
