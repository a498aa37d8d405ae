//! The stages of a step. Each is a Rust file that prints its laws and records its dispatches in a
//! [`Plan`], beside a WGSL file that moves the data.

pub mod bodies;
pub mod contact;
mod direct;
pub mod events;
mod motion;
mod partners;
pub mod pyramid;
pub mod removal;
pub mod scan;
mod solids;
pub mod sums;

use motes_core::backend::Accumulator;
use motes_core::{Collisions, Integrator, Rules};

use crate::law::Law;
use crate::plan::Plan;
use sums::Sums;

/// How many bodies there can be while a batch runs. The count itself is `status.count`, on the device.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub fewest: u32,
    pub most: u32,
}

impl Counts {
    /// For a batch that starts with `count` bodies.
    pub fn during(rules: &Rules<'_>, count: u32) -> Self {
        // Rounding up spares most removals from recording the step anew.
        match rules.escape {
            Some(_) => Self { fewest: 0, most: count.next_multiple_of(64) },
            None => Self { fewest: count, most: count },
        }
    }
}

fn has_solids(rules: &Rules<'_>) -> bool {
    matches!(rules.collisions, Some(Collisions::Solid(_)))
}

/// Records one step, in the order of [`motes_core::scalar::step`].
pub fn step<const D: usize>(plan: &mut Plan, mut counts: Counts, rules: &Rules<'_>, custom: &Law) {
    if has_solids(rules) {
        solids::keep_velocities::<D>(plan);
    }
    if rules.integrator == Integrator::Leapfrog {
        motion::drift_before::<D>(plan, rules);
    }
    Sums::<D>::of_all(plan, &counts, rules, custom).spend(&mut counts, rules.dt);
    if has_solids(rules) {
        motion::check_drift::<D>(plan, rules);
        solids::sweep::<D>(plan, rules);
    }
    motion::drift_after::<D>(plan, rules);
    if let Some(radius) = rules.escape {
        removal::escape::<D>(plan, radius);
    }
}

/// Records work that leaves the net force on each body in `sums`.
pub fn net_forces<const D: usize>(plan: &mut Plan, rules: &Rules<'_>, custom: &Law) {
    let counts = Counts { fewest: plan.most, most: plan.most };
    Sums::<D>::of_all(plan, &counts, rules, custom).keep();
}
