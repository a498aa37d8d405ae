//! Puts a backend through a scene, and writes down what it does.

use std::error::Error;
use std::fmt::{self, Write};

use motes::Scene;
use motes_core::{
    Body, Event, Force, ForceLaw, Mutual, Number, Particle, Precision, Progress, Rules, Vector,
};

use crate::Subject;

type Outcome = Result<(), Box<dyn Error>>;

const PYRAMID_LABELS: [&str; 3] = ["  sort order: ", "  cell bounds: ", "  cell moments: "];

/// The force of a program's own with which each scene ends. It uses the operations that no built-in force does.
#[derive(Clone, Copy, Debug)]
struct Stir {
    strength: f64,
}

impl ForceLaw for Stir {
    const NAME: &'static str = "stir";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
        let band = (body.position.x() * N::constant(3.0) + time).floor().abs() + N::constant(2.0);
        body.position.perp().direction_and_length().0
            * (body.mass * N::parameter(self.strength) * band.inverse())
    }
}

/// FNV-1a, over a count of items.
struct Digest {
    items: usize,
    hash: u64,
}

impl Digest {
    const EMPTY: Self = Self { items: 0, hash: 0xCBF2_9CE4_8422_2325 };

    fn add(&mut self, item: impl IntoIterator<Item = f64>) {
        self.items += 1;
        // The sign of a zero never reaches the state.
        for byte in item.into_iter().flat_map(|value| (value + 0.0).to_le_bytes()) {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of them, digest {:016x}", self.items, self.hash)
    }
}

pub(crate) async fn write(scene: &Scene, backend: &mut impl Subject) -> String {
    let mut text = String::new();
    if let Err(error) = run(scene, backend, &mut text).await {
        text += &format!("failure: {error}");
    }
    text
}

async fn run(scene: &Scene, backend: &mut impl Subject, text: &mut String) -> Outcome {
    let (state, rules, steps) = (scene.state(), scene.rules(), scene.steps());
    backend.load(state.progress, &state.bodies).await?;
    let mut events = Vec::new();
    for stop in [0, 1, steps.div_ceil(4), steps.div_ceil(2), steps] {
        // Events are logged for half the run, so that both ways of stepping are tried.
        let count = stop - backend.progress().step;
        let log: &mut dyn FnMut(&Event) = &mut |event| events.push(*event);
        backend.step(&rules, &(), count, (stop < steps).then_some(log)).await?;
        if rules.is_rough() && stop == steps.div_ceil(2) {
            reload(backend).await?;
        }
        writeln!(text, "step {stop} hash {}", backend.hash().await?)?;
        if stop == 0 || stop == steps {
            stages(&rules, backend, text).await?;
        }
    }
    if rules.collisions.is_some() {
        writeln!(text, "events: {}", digest_of(events))?;
    }
    let bodies = backend.bodies().await?;
    writeln!(text, "{} bodies, {}", backend.body_count(), counters(&backend.progress()))?;
    for body in bodies.iter().step_by(bodies.len().div_ceil(3).max(1)) {
        writeln!(text, "{}", describe(body, state.precision, state.dimensions))?;
    }
    stir(&rules, bodies.last().copied(), backend, text).await
}

/// What resuming does, which must leave no trace. No scene starts with springs, so only this loads any.
async fn reload(backend: &mut impl Subject) -> Outcome {
    let (bodies, springs) = (backend.bodies().await?, backend.springs().await?);
    backend.load(backend.progress(), &bodies).await?;
    Ok(backend.load_springs(&springs).await?)
}

fn digest_of(mut events: Vec<Event>) -> Digest {
    events.sort_by_key(|event| (event.step, event.ids, event.speed.to_bits()));
    let mut digest = Digest::EMPTY;
    for Event { step, kind, ids: [a, b], speed, .. } in events {
        digest.add([step as f64, (kind as u8).into(), a.into(), b.into(), speed]);
    }
    digest
}

async fn stages(rules: &Rules<'_>, backend: &mut impl Subject, text: &mut String) -> Outcome {
    for force in rules.forces {
        if let Force::Mutual(mutual) = force
            && mutual.solver.uses_pyramid(backend.body_count())
        {
            pyramid(mutual, backend, text).await?;
        }
    }
    let (mut pairs, mut forces) = (Digest::EMPTY, Digest::EMPTY);
    backend.pairs(rules).await?.into_iter().for_each(|pair| pairs.add(pair.map(f64::from)));
    backend.forces(rules).await?.into_iter().for_each(|force| forces.add(force.to_array()));
    Ok(writeln!(text, "  pairs: {pairs}\n  forces: {forces}")?)
}

async fn pyramid(force: &Mutual, backend: &mut impl Subject, text: &mut String) -> Outcome {
    let (mut order, mut shape, mut moments) = (Digest::EMPTY, Digest::EMPTY, Digest::EMPTY);
    let (ids, cells) = backend.pyramid(force).await?;
    ids.into_iter().for_each(|id| order.add([id.into()]));
    for cell in cells {
        shape.add(
            [cell.first.into(), cell.count.into()]
                .into_iter()
                .chain(cell.min.to_array())
                .chain(cell.max.to_array()),
        );
        moments.add(cell.center.to_array().into_iter().chain([cell.weight, cell.half_trace]));
    }
    if order.items > 0 {
        for (label, digest) in PYRAMID_LABELS.iter().zip([order, shape, moments]) {
            writeln!(text, "{label}{digest}")?;
        }
    }
    Ok(())
}

pub(crate) fn is_about_pyramid(line: &str) -> bool {
    PYRAMID_LABELS.iter().any(|label| line.starts_with(label))
}

/// Edits a body, and goes on with a force whose parameter changes between steps.
async fn stir(
    rules: &Rules<'_>,
    last: Option<Body>,
    backend: &mut impl Subject,
    text: &mut String,
) -> Outcome {
    if let Some(mut body) = last {
        body.velocity = -0.3 * body.velocity;
        backend.edit(&body).await?;
    }
    for strength in [0.7, -1.3] {
        backend.step(rules, &Stir { strength }, 1, None).await?;
    }
    Ok(writeln!(text, "edited and stirred: {}", backend.hash().await?)?)
}

/// Leaves out the tallies that are zero, as the hash does, so that a new one changes no old snapshot.
fn counters(progress: &Progress) -> String {
    let tallies = [
        ("escaped", progress.escaped),
        ("recombined", progress.recombined),
        ("emitted", progress.emitted),
        ("merged", progress.merged),
        ("stalled", progress.stalled),
    ];
    let counted = tallies.iter().filter(|(_, count)| *count > 0);
    counted.fold(format!("step {}, next id {}", progress.step, progress.next_id), |text, (name, count)| {
        format!("{text}, {name} {count}")
    })
}

fn describe(body: &Body, precision: Precision, dimensions: usize) -> String {
    let number = |value: &f64| {
        if precision == Precision::F32 { format!("{:?}", *value as f32) } else { format!("{value:?}") }
    };
    let [position, velocity] = [body.position, body.velocity]
        .map(|vector| vector.to_array()[..dimensions].iter().map(number).collect::<Vec<_>>().join(" "));
    format!("body {}: at {position}, moving {velocity}", body.id)
}
