//! Energy, clumps and colour scales, worked out where neither the steps nor the window wait for them.

use std::collections::HashMap;
use std::sync::Arc;

use motes::editor::doubts;
use motes::measure::{self, Energies};
use motes::{Body, Settings, State};
use serde::{Deserialize, Serialize};

use super::Seen;
use crate::wire;

/// Bodies with greater ids are coloured as loose ones.
const MOST_LABELS: u32 = 1 << 22;
/// An edited world's accuracy is judged over this many steps.
const JUDGED_STEPS: u64 = 10_000;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub serial: u64,
    pub seen: Arc<Seen>,
    #[serde(with = "wire")]
    pub settings: Settings,
    /// Whether an edit may have spoilt its accuracy.
    pub is_in_doubt: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Analysis {
    pub serial: u64,
    pub step: u64,
    pub kinetic: f64,
    /// With what squeezed contacts hold.
    pub potential: f64,
    pub clumps: usize,
    /// For each id, one more than the id of its clump, or zero.
    pub labels: Vec<u32>,
    pub scales: Scales,
    pub doubts: Vec<String>,
}

/// The magnitudes that colour and light are measured against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

impl Job {
    pub fn analyse(&self) -> Analysis {
        let (state, rules) = (self.seen.state(), self.settings.rules());
        let (mut labels, mut clumps) = (vec![0; state.progress.next_id.clamp(1, MOST_LABELS) as usize], 0);
        for (body, label) in state.bodies.iter().zip(measure::clump_labels_under(state, &rules)) {
            clumps += usize::from(label == Some(body.id));
            if let (Some(place), Some(label)) = (labels.get_mut(body.id as usize), label) {
                *place = label + 1;
            }
        }
        let Energies { kinetic, potential, elastic, .. } = Energies::of(state, &rules);
        Analysis {
            serial: self.serial,
            step: state.progress.step,
            kinetic,
            potential: potential + elastic,
            clumps,
            labels,
            scales: Scales::of(state),
            doubts: if self.is_in_doubt { doubts(state, &self.settings, JUDGED_STEPS) } else { Vec::new() },
        }
    }
}
