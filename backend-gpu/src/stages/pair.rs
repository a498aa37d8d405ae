//! [Forces of pairs](motes_core::pair).

use motes_core::scalar::Reach;
use motes_core::space::Geometry;
use motes_core::subnormal::add_force;
use motes_core::{Pair, Particle, pair};

use super::boundary;
use super::partners::Partners;
use crate::law::{Flag, Float, Law, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Records the [factor](pair::add_pull) of a law, given a pair and the time.
pub fn law<const D: usize>(factor: impl FnOnce(&Pair<Float>, Float) -> Float) -> Law {
    Law::record(
        "pair_factor",
        |squared: Float, both: [Particle<Float, D>; 2], in_order: Flag, time: Float| {
            factor(&Pair::of(squared, both.each_ref(), in_order), time)
        },
    )
}

/// Records the force. The shader has the sums.
pub fn add<const D: usize>(plan: &mut Plan, mut shader: Shader, law: &Law, cutoff: f64) {
    let space = boundary::declare::<D>(plan, &mut shader);
    shader.include(include_str!("pair.wgsl")).recorded(law);
    shader.law("pair_offset", |slide: Float, at: Vector<D>, other: Vector<D>| space(slide).offset(at, other));
    shader.law("pair_squared", pair::squared::<Float, D>).law("add_forces", add_force::<Float, D>);
    shader.law("add_pair_pull", |total: Vector<D>, offset: Vector<D>, squared: Float, factor: Float| {
        pair::add_pull(total, (offset, squared), factor, pair::reach(cutoff))
    });
    plan.reserve("fields", plan.most, 16);
    Partners::<D>::find(plan, Reach::Same(pair::reach(cutoff)), &mut shader).visit(
        &mut shader,
        "pair forces",
        "sum_pairs",
    );
}
