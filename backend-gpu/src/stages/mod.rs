//! The stages of a step. Each is a Rust file that prints its laws and records its dispatches in a
//! [`Plan`], beside a WGSL file that moves the data.

pub mod bodies;
pub mod conductors;
mod confine;
pub mod contact;
mod curvy;
mod direct;
mod emission;
pub mod events;
mod merge;
mod motion;
mod partners;
pub mod pyramid;
mod recombination;
pub mod removal;
mod rounds;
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
    /// For a batch that starts with `count` bodies and adds some. If the count can change, `most` is rounded up
    /// towards `roomy`, which spares most changes from recording the step anew.
    pub fn during(rules: &Rules<'_>, count: u32, added: u32, roomy: u32) -> Self {
        if removal::is_possible(rules) || !rules.emitters.is_empty() {
            let most = count + added;
            Self { fewest: 0, most: most.next_multiple_of(64).min(roomy).max(most) }
        } else {
            Self { fewest: count, most: count }
        }
    }
}

fn has_solids(rules: &Rules<'_>) -> bool {
    matches!(rules.collisions, Some(Collisions::Solid(_)))
}

/// Records one step, in the order of [`motes_core::scalar::step`].
pub fn step<const D: usize>(plan: &mut Plan, mut counts: Counts, rules: &Rules<'_>, custom: &Law) {
    if !rules.conductors.is_empty()
        || matches!(rules.collisions, Some(Collisions::Curvy(pucks)) if pucks.needs_origins())
    {
        motion::keep_origins::<D>(plan);
    }
    if has_solids(rules) {
        solids::keep_velocities::<D>(plan);
    }
    if rules.integrator == Integrator::Leapfrog {
        motion::drift_before::<D>(plan, rules);
    }
    Sums::<D>::of_all(plan, &counts, rules, custom).spend(&mut counts, rules.dt);
    match &rules.collisions {
        Some(Collisions::Curvy(pucks)) => curvy::move_and_collide::<D>(plan, pucks, rules.dt),
        Some(Collisions::Merge) => merge::move_and_merge::<D>(plan, rules),
        Some(Collisions::Solid(_)) => {
            motion::check_drift::<D>(plan, rules);
            solids::sweep::<D>(plan, rules);
        }
        _ => {}
    }
    confine::confine::<D>(plan, rules);
    if let Some(reach) = recombination::reach(rules) {
        recombination::recombine::<D>(plan, reach);
    }
    if removal::is_possible(rules) {
        removal::remove(plan);
    }
    if !rules.emitters.is_empty() {
        emission::emit(plan, rules.emitters.len() as u32);
    }
}

/// Records work that leaves the net force on each body in `sums`.
pub fn net_forces<const D: usize>(plan: &mut Plan, rules: &Rules<'_>, custom: &Law) {
    let counts = Counts { fewest: plan.most, most: plan.most };
    Sums::<D>::of_all(plan, &counts, rules, custom).keep();
}
