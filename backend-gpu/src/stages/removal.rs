//! Removes bodies, keeps the rest in order, and counts why they went.

use motes_core::{Progress, motion};

use super::bodies::COLUMN_BYTES;
use super::scan;
use crate::batch::TALLIES;
use crate::law::Vector;
use crate::plan::Plan;
use crate::shader::Shader;

/// What WGSL calls the places of `status.tallies`.
pub const TALLY_NAMES: [&str; TALLIES] = ["ESCAPED", "MERGED", "RECOMBINED", "STALLED"];

/// Adds what the device counted in a batch.
pub fn add_tallies(progress: &mut Progress, tallies: &[u32; TALLIES]) {
    let Progress { escaped, merged, recombined, stalled, .. } = progress;
    for (total, &more) in [escaped, merged, recombined, stalled].into_iter().zip(tallies) {
        *total += u64::from(more);
    }
}

/// Records the removal of each body for which the shader's `fn leaves(index: u32) -> bool` holds.
pub fn remove(plan: &mut Plan, mut shader: Shader) {
    let most = plan.most;
    plan.stage = "removal";
    plan.reserve("spare_bodies", most, COLUMN_BYTES);
    plan.reserve("spare_traits", most, COLUMN_BYTES);
    shader.include(include_str!("removal.wgsl")).word("most_bodies", most);
    plan.run(&shader, "mark_staying", most + 1);
    scan::exclusive(plan, "staying", most + 1);
    plan.run(&shader, "gather_staying", most);
    plan.run(&shader, "restore_staying", most);
}

/// Records the removal of bodies beyond a radius.
pub fn escape<const D: usize>(plan: &mut Plan, radius: f64) {
    let mut shader =
        Shader::new::<D>("fn leaves(index: u32) -> bool { return escaped(position_of(index)); }");
    shader.law("escaped", |position: Vector<D>| motion::escaped(position, radius));
    remove(plan, shader);
}
