//! Removes bodies, keeps the rest in order, and counts why they went.

use motes_core::Progress;

use super::bodies::COLUMN_BYTES;
use super::{extras, scan};
use crate::fusion::Access;
use crate::plan::Plan;
use crate::shader::Shader;
use crate::status::TALLIES;

/// What WGSL calls the places of `status.tallies`.
pub const TALLY_NAMES: [&str; TALLIES] = ["ESCAPED", "MERGED", "RECOMBINED", "STALLED"];

/// Adds what the device counted in a batch.
pub fn add_tallies(progress: &mut Progress, tallies: &[u32; TALLIES]) {
    let Progress { escaped, merged, recombined, stalled, .. } = progress;
    for (total, &more) in [escaped, merged, recombined, stalled].into_iter().zip(tallies) {
        *total += u64::from(more);
    }
}

/// Adds `fates.wgsl` to a shader.
pub fn declare_fates(plan: &mut Plan, shader: &mut Shader) {
    plan.reserve("fates", plan.most, 4);
    shader.include(include_str!("fates.wgsl"));
}

/// Records the removal of each body that has been given a fate.
pub fn remove(plan: &mut Plan) {
    let (most, mut shader) = (plan.most, Shader::plain(include_str!("removal.wgsl")));
    plan.stage = "removal";
    plan.reserve("spare_bodies", most, COLUMN_BYTES);
    plan.reserve("spare_traits", most, COLUMN_BYTES);
    extras::declare(plan, &mut shader);
    declare_fates(plan, shader.word("most_bodies", most));
    plan.dispatch(&shader, "mark_staying", most + 1, 4, Access::OwnItems);
    scan::exclusive(plan, "staying", most + 1);
    plan.run(&shader, "gather_staying", most);
    plan.run(&shader, "restore_staying", most);
}
