//! [Conductors](motes_core::charges). The host places them for each step of a batch, in a table.

use bytemuck::{Pod, Zeroable};
use motes_core::Rules;
use motes_core::charges::{self, MISS, Metal};
use motes_core::glam::DVec3;

use super::bodies::widen;
use crate::fusion::Access;
use crate::law::{Float, Vector, structure};
use crate::plan::Plan;
use crate::shader::Shader;

structure!(Metal {
    min: Vector<D>,
    max: Vector<D>,
    min_before: Vector<D>,
    max_before: Vector<D>,
    velocity: Vector<D>,
    radius: Float,
    inner: Float,
});

/// An item of the buffer `metals`. Its twin is in `conductors.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    vectors: [[f32; 4]; 5],
    radius: f32,
    inner: f32,
    padding: [f32; 2],
}

/// Whether each step needs its own part of the table.
pub fn any_moves(rules: &Rules<'_>) -> bool {
    rules.conductors.iter().any(|conductor| conductor.velocity != DVec3::ZERO)
}

/// Adds the conductors to a table, as they are in the step with this number.
pub fn place<const D: usize>(table: &mut Vec<Placed>, rules: &Rules<'_>, number: u64) {
    table.extend(rules.conductors.iter().map(|conductor| {
        let Metal { min, max, min_before, max_before, velocity, radius, inner } =
            Metal::<f32, D>::place(conductor, number, rules.dt);
        let vectors = [min, max, min_before, max_before, velocity].map(widen).map(|[x, y, z]| [x, y, z, 0.0]);
        Placed { vectors, radius, inner, padding: [0.0; 2] }
    }));
}

/// Records a kernel that calls `hold`. With more conductors than a loop may visit, it runs several times:
/// first to look for the one that a body meets, and then for the one that it passes to.
pub fn run_with_metal<const D: usize>(plan: &mut Plan, mut shader: Shader, entry: &'static str, count: u32) {
    shader.include(include_str!("conductors.wgsl")).constant("MISS_BITS", (MISS as f32).to_bits());
    shader.law("trappable", charges::trappable::<Float>);
    shader.law("metal_entry", |metal: Metal<Float, D>, origin: Vector<D>, position: Vector<D>| {
        metal.entry(origin, position)
    });
    shader.law("metal_admits", |metal: Metal<Float, D>, position: Vector<D>| metal.admits(position));
    shader.law("metal_confine", |metal: Metal<Float, D>, position: Vector<D>, velocity: Vector<D>| {
        <[_; 2]>::from(metal.confine(position, velocity))
    });
    let iterations = plan.iterations(4096);
    let parts = count.div_ceil(iterations);
    plan.stage = "conductors";
    plan.reserve("searches", if parts > 1 { plan.most } else { 1 }, 12);
    shader.word("metal_count", count).word("metal_iterations", iterations).word("metal_parts", parts);
    let access = if parts > 1 { Access::Any } else { Access::OwnBody };
    for pass in 0..2 * parts - 1 {
        plan.dispatch(
            shader.word("metal_pass", pass),
            entry,
            plan.most,
            16 + 4 * count.min(iterations),
            access,
        );
    }
}
