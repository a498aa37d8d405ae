//! All that ends a step and looks at one body: the arena, the conductors, the flush and the escape radius.

use motes_core::step::{Confinement, Path, Walls};
use motes_core::{Rules, curvy, motion};

use super::{conductors, extras, removal};
use crate::fusion::Access;
use crate::law::{Flag, Float, Vector};
use crate::plan::Plan;

/// `has_fates` says whether an earlier stage of the step has given every body a fate.
pub fn confine<const D: usize>(
    plan: &mut Plan,
    rules: &Rules<'_>,
    confinement: Confinement<'_>,
    has_fates: bool,
) {
    let Confinement { walls, path, escape } = confinement;
    let mut shader = super::motion::shader::<D>(plan);
    if let Some(word) = plan.push_word {
        let mut shader = shader.clone();
        extras::declare_pushes(plan, &mut shader, word);
        plan.run_each(&shader, "clear_pushes", Access::OwnItems);
    }
    shader.include(include_str!("confine.wgsl")).constant("HAS_FATES", has_fates.into());
    shader
        .constant("HAS_SOLIDS", (path == Path::Sweep).into())
        .constant("HAS_PUCKS", (path == Path::Arc).into());
    shader.law("meet_walls", |position: Vector<D>, velocity: Vector<D>, radius: Float, fixed: Flag| {
        match walls {
            Walls::Open => [position, velocity],
            Walls::Reflecting(arena) => {
                motion::reflect(arena, position, velocity, radius, fixed, rules.dt).into()
            }
            Walls::Bouncing(arena) => [position, curvy::bounce(arena, position, velocity, radius, fixed)],
        }
    });
    if rules.removes_bodies() {
        removal::declare_fates(plan, &mut shader);
    } else {
        shader.include("fn judge(index: u32, position: Vector) {}");
    }
    match escape {
        Some(radius) => shader.law("escaped", |position: Vector<D>| motion::escaped(position, radius)),
        None => shader.include("fn escaped(position: Vector) -> bool { return false; }"),
    };
    match rules.conductors.len() {
        0 => plan.run_each(&shader, "confine", Access::OwnBody),
        count => conductors::run_with_metal::<D>(plan, shader, "confine", count as u32),
    }
}
