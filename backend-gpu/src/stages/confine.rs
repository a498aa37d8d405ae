//! All that ends a step and looks at one body: the move, unless a collision stage has made it, the arena,
//! the conductors, the flush and the escape radius.

use motes_core::{Collisions, Rules, curvy, motion};

use super::motion::drifting;
use super::{conductors, has_solids, removal};
use crate::fusion::Access;
use crate::law::{Flag, Float, Vector};
use crate::plan::Plan;

pub fn confine<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let pucks = matches!(rules.collisions, Some(Collisions::Curvy(_)));
    let merges = matches!(rules.collisions, Some(Collisions::Merge));
    let mut shader = drifting::<D>(plan, rules.drift_after());
    shader.include(include_str!("confine.wgsl")).constant("HAS_SOLIDS", has_solids(rules).into());
    shader.constant("HAS_PUCKS", pucks.into()).constant("MERGES", merges.into());
    shader.law("flush", motion::flush::<Float>).law("flush_vector", motion::flush_vector::<Float, D>);
    shader.law("meet_walls", |position: Vector<D>, velocity: Vector<D>, radius: Float, fixed: Flag| {
        match (&rules.arena, rules.reflecting_arena()) {
            (Some(arena), _) if pucks => [position, curvy::bounce(arena, position, velocity, radius, fixed)],
            (_, Some(arena)) => motion::reflect(arena, position, velocity, radius, fixed, rules.dt).into(),
            _ => [position, velocity],
        }
    });
    if removal::is_possible(rules) {
        removal::declare_fates(plan, &mut shader);
    } else {
        shader.include("fn judge(index: u32, position: Vector) {}");
    }
    match rules.escape {
        Some(radius) => shader.law("escaped", |position: Vector<D>| motion::escaped(position, radius)),
        None => shader.include("fn escaped(position: Vector) -> bool { return false; }"),
    };
    match rules.conductors.len() {
        0 => plan.run_each(&shader, "confine", Access::OwnBody),
        count => conductors::run_with_metal::<D>(plan, shader, "confine", count as u32),
    }
}
