//! Moves bodies in straight lines, and ends their step.

use motes_core::{Rules, motion};

use crate::law::{Flag, Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

fn drifting<const D: usize>(plan: &mut Plan, time: f64) -> Shader {
    plan.stage = "move";
    let mut shader = Shader::new::<D>(include_str!("motion.wgsl"));
    shader.law("drift", |position: Vector<D>, velocity: Vector<D>| motion::drift(position, velocity, time));
    shader
}

/// Records leapfrog's move before the forces.
pub fn drift_before<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let shader = drifting::<D>(plan, rules.drift_before());
    plan.run(&shader, "move_before", plan.most);
}

/// Records the check for a blow-up in the move after the forces, without the move.
pub fn check_drift<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let mut shader = drifting::<D>(plan, rules.drift_after());
    plan.run(shader.law("blown_up", motion::blown_up::<Float, D>), "check_move", plan.most);
}

/// Records the move after the forces, the check for a blow-up, the arena and the flush.
pub fn drift_after<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let mut shader = drifting::<D>(plan, rules.drift_after());
    shader.law("blown_up", motion::blown_up::<Float, D>);
    shader.constant("HAS_SOLIDS", super::has_solids(rules).into());
    shader.law("flush_vector", motion::flush_vector::<Float, D>);
    shader.law("settle", |mut position: Vector<D>, mut velocity: Vector<D>, radius: Float, fixed: Flag| {
        if let Some(arena) = rules.reflecting_arena() {
            (position, velocity) = motion::reflect(arena, position, velocity, radius, fixed, rules.dt);
        }
        [position, velocity].map(motion::flush_vector)
    });
    plan.run(&shader, "move_after", plan.most);
}
