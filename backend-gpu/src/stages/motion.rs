//! Moves bodies along lines and arcs, and checks them for a blow-up.

use motes_core::step::Path;
use motes_core::{curvy, motion};

use crate::fusion::Access;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// A shader with `origin_of(index)` and the flushes.
pub fn shader<const D: usize>(plan: &mut Plan) -> Shader {
    plan.stage = "move";
    let mut shader = Shader::new::<D>(include_str!("motion.wgsl"));
    shader.law("flush", motion::flush::<Float>).law("flush_vector", motion::flush_vector::<Float, D>);
    shader
}

fn drifting<const D: usize>(plan: &mut Plan, time: f64) -> Shader {
    let mut shader = shader::<D>(plan);
    shader.law("drift", |position: Vector<D>, velocity: Vector<D>| motion::drift(position, velocity, time));
    shader.law("blown_up", motion::blown_up::<Float, D>);
    shader
}

/// Records the keeping of where each body begins the step.
pub fn keep_origins<const D: usize>(plan: &mut Plan) {
    let shader = shader::<D>(plan);
    plan.reserve("origins", plan.most, 16);
    plan.run_each(&shader, "keep_origins", Access::OwnItems);
}

/// Records the move before the first kick.
pub fn drift_unchecked<const D: usize>(plan: &mut Plan, time: f64) {
    let shader = drifting::<D>(plan, time);
    plan.run_each(&shader, "drift_unchecked", Access::OwnBody);
}

/// Records the move after a kick.
pub fn follow<const D: usize>(plan: &mut Plan, path: Path, time: f64) {
    let mut shader = drifting::<D>(plan, time);
    match path {
        Path::Line => plan.run_each(&shader, "follow_line", Access::OwnBody),
        Path::Sweep => plan.run_each(&shader, "follow_line_unless_solid", Access::OwnBody),
        Path::Onward => {
            plan.run_each(&shader, "follow_line_onward", Access::OwnBody);
            // A body that blows up here comes before any that blows up after the next kick.
            plan.end_fusion();
        }
        Path::Arc => {
            shader.law("puck_blown_up", curvy::blown_up::<Float, D>);
            shader.law("along_arc", |position: Vector<D>, velocity: Vector<D>, turn: Float| {
                <[_; 2]>::from(curvy::advance(position, velocity, turn, time))
            });
            plan.run_each(&shader, "follow_arc", Access::OwnBody);
        }
    }
}
