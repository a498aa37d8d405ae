//! Emitters. The host knows which bodies each step of a batch adds, and lists them in a table.

use super::extras;
use crate::plan::Plan;
use crate::shader::Shader;

/// Records the adding of at most this many bodies from the buffer `newcomers`.
pub fn emit(plan: &mut Plan, emitters: u32) {
    let mut shader = Shader::plain(include_str!("emission.wgsl"));
    extras::declare(plan, &mut shader);
    plan.stage = "emission";
    plan.run(&shader, "place_newcomers", emitters);
    plan.run(&shader, "count_newcomers", 1);
}
