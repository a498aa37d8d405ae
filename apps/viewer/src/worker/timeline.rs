//! The moments that can be rewound to: many recent ones, and fewer the older they are.

use std::sync::Arc;

use super::Seen;
use super::platform::MOST_KEPT_BYTES;

const MOST_MOMENTS: usize = 600;

/// In order of step, and never empty.
pub struct Timeline(Vec<Arc<Seen>>);

fn step_of(seen: &Seen) -> u64 {
    seen.state().progress.step
}

/// How many moments of this size may be kept.
pub fn room_for(seen: &Seen) -> usize {
    (MOST_KEPT_BYTES / size_of_val(&seen.state().bodies[..]).max(1)).clamp(2, MOST_MOMENTS)
}

impl Timeline {
    pub fn new(start: Arc<Seen>) -> Self {
        Self(vec![start])
    }

    /// Adds a moment, in place of any of the same step.
    pub fn keep(&mut self, seen: Arc<Seen>) {
        let room = room_for(&seen);
        match self.0.binary_search_by_key(&step_of(&seen), |kept| step_of(kept)) {
            Ok(place) => self.0[place] = seen,
            Err(place) => self.0.insert(place, seen),
        }
        while self.0.len() > room {
            let steps: Vec<_> = self.0.iter().map(|kept| step_of(kept)).collect();
            self.0.remove(least_missed(&steps));
        }
    }

    pub fn forget_after(&mut self, step: u64) {
        self.0.truncate(self.0.partition_point(|kept| step_of(kept) <= step).max(1));
    }

    pub fn nearest(&self, step: u64) -> Arc<Seen> {
        self.0.iter().min_by_key(|kept| step_of(kept).abs_diff(step)).unwrap_or(&self.0[0]).clone()
    }

    pub fn last_step(&self) -> u64 {
        self.0.last().map_or(0, |kept| step_of(kept))
    }
}

/// The inner place whose loss leaves the smallest gap for its age.
fn least_missed(steps: &[u64]) -> usize {
    let now = steps[steps.len() - 1];
    let loss =
        |place: usize| (steps[place + 1] - steps[place - 1]) as f64 / ((now - steps[place]) as f64).sqrt();
    (1..steps.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1)
}

#[test]
fn thinning_keeps_both_ends_and_leaves_no_wide_gap() {
    let mut steps = Vec::new();
    for step in 0..=10_000 {
        steps.push(step);
        if steps.len() > 20 {
            steps.remove(least_missed(&steps));
        }
    }
    assert_eq!((steps[0], steps[19]), (0, 10_000));
    assert!(steps.windows(2).all(|pair| pair[1] - pair[0] < 2000), "{steps:?}");
}
