//! Moves bodies in straight lines.

use motes_core::{Rules, motion};

use crate::fusion::Access;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// A shader with `checked_move(index)`, for a move that lasts this long, and `origin_of(index)`.
pub fn drifting<const D: usize>(plan: &mut Plan, time: f64) -> Shader {
    plan.stage = "move";
    let mut shader = Shader::new::<D>(include_str!("motion.wgsl"));
    shader.law("drift", |position: Vector<D>, velocity: Vector<D>| motion::drift(position, velocity, time));
    shader.law("blown_up", motion::blown_up::<Float, D>);
    shader
}

/// Records the keeping of where each body begins the step.
pub fn keep_origins<const D: usize>(plan: &mut Plan) {
    let shader = drifting::<D>(plan, 0.0);
    plan.reserve("origins", plan.most, 16);
    plan.run_each(&shader, "keep_origins", Access::OwnItems);
}

/// Records leapfrog's move before the forces.
pub fn drift_before<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let shader = drifting::<D>(plan, rules.drift_before());
    plan.run_each(&shader, "move_before", Access::OwnBody);
}

/// Records the check for a blow-up in the move after the forces, without the move.
pub fn check_drift<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let shader = drifting::<D>(plan, rules.drift_after());
    plan.run_each(&shader, "check_move", Access::OwnItems);
}
