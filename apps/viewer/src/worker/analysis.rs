//! Energy, clumps and colour scales, on a thread that neither the steps nor the window wait for.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use motes::{Body, Settings, State, measure};

use super::{Event, Outbox, Seen};

/// Bodies with greater ids are coloured as loose ones.
const MOST_LABELS: u32 = 1 << 24;

pub struct Job {
    pub serial: u64,
    pub seen: Arc<Seen>,
    pub settings: Settings,
}

pub struct Analysis {
    pub serial: u64,
    pub step: u64,
    pub energy: f64,
    pub clumps: usize,
    /// For each id, one more than the id of its clump, or zero.
    pub labels: Vec<u32>,
    pub scales: Scales,
}

/// The magnitudes that colour and light are measured against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    pub speeds: [f64; 2],
    pub masses: [f64; 2],
    /// The usual distance between bodies, seen along the z axis.
    pub spacing: f64,
    pub largest_radius: f64,
    pub has_boxes: bool,
}

/// The values that these shares of the values lie below.
pub fn quantiles(values: impl Iterator<Item = f64>, shares: [f64; 2]) -> [f64; 2] {
    let mut values: Vec<_> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return [0.0; 2] };
    shares
        .map(|share| *values.select_nth_unstable_by((last as f64 * share).round() as usize, f64::total_cmp).1)
}

impl Scales {
    pub fn of(state: &State) -> Self {
        let some: Vec<&Body> = state.bodies.iter().step_by(state.bodies.len() / 20_000 + 1).collect();
        let [width, height] = [0, 1].map(|axis| {
            let [low, high] = quantiles(some.iter().map(|body| body.position[axis]), [0.1, 0.9]);
            high - low
        });
        // Cells that hold about 16 bodies each; the spacing is that in one of the thinner cells.
        let side = (width.max(height) * 5.0 / (some.len().max(1) as f64).sqrt()).max(1e-30);
        let cell = |body: &Body| (body.position.truncate() / side).floor().to_array().map(|at| at as i64);
        let mut counts = HashMap::<_, f64>::new();
        some.iter().for_each(|body| *counts.entry(cell(body)).or_default() += 1.0);
        let [thin, _] = quantiles(some.iter().map(|body| counts[&cell(body)]), [0.2; 2]);
        let all = || state.bodies.iter();
        Self {
            speeds: quantiles(some.iter().map(|body| body.velocity.length()), [0.01, 0.99]),
            masses: quantiles(all().map(|body| body.mass), [0.01, 1.0]),
            spacing: side / (thin * all().len() as f64 / some.len().max(1) as f64).max(1.0).sqrt(),
            largest_radius: all().map(|body| body.radius).fold(0.0, f64::max),
            has_boxes: all().any(|body| body.half.max_element() > 0.0),
        }
    }
}

pub struct Analyst(Sender<Job>);

impl Analyst {
    pub(super) fn new(outbox: Outbox) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            while let Ok(job) = inbox.recv() {
                let start = Instant::now();
                outbox.send(Event::Analysed(analyse(&inbox.try_iter().last().unwrap_or(job))));
                // Leaves most of a core to the steps.
                std::thread::sleep(2 * start.elapsed());
            }
        });
        Self(jobs)
    }

    pub fn give(&self, job: Job) {
        self.0.send(job).ok();
    }
}

fn analyse(job: &Job) -> Analysis {
    let state = job.seen.state();
    let (mut labels, mut clumps) = (vec![0; state.progress.next_id.clamp(1, MOST_LABELS) as usize], 0);
    for (body, label) in state.bodies.iter().zip(measure::clump_labels_under(state, &job.settings.rules())) {
        clumps += usize::from(label == Some(body.id));
        if let (Some(place), Some(label)) = (labels.get_mut(body.id as usize), label) {
            *place = label + 1;
        }
    }
    let (energy, scales) = (measure::energy(state, &job.settings.rules()), Scales::of(state));
    Analysis { serial: job.serial, step: state.progress.step, energy, clumps, labels, scales }
}
