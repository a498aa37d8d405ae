//! The contact force between round bodies and solids.

use motes_core::solids::law::Room;
use motes_core::solids::{grain_force, grain_touches};
use motes_core::space::separation;
use motes_core::{Contact, Particle, motion};

use super::sort::Sort;
use super::tree::Tree;
use crate::fusion::Access;
use crate::law::{Flag, Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Up to this many bodies, each tries all the others, in one dispatch.
const ALL_PAIRS_UP_TO: u32 = 320;

/// Records the total that follows the contact force's own. The shader has the sums.
pub fn add_grain_forces<const D: usize>(plan: &mut Plan, mut shader: Shader, contact: &Contact) {
    let (most, iterations) = (plan.most, plan.iterations(1024.min(plan.most)));
    plan.stage = "grains on solids";
    laws::<D>(shader.include(include_str!("grains.wgsl")), contact);
    shader.word("has_items", (most > ALL_PAIRS_UP_TO).into());
    if most > ALL_PAIRS_UP_TO {
        let tree = Tree::list::<D>(plan, &mut shader);
        plan.run(&shader, "outline_solids", tree.solids);
        tree.plant(plan, &shader);
        let pairs = plan.budget(&mut shader, "grain_pairs", 128);
        let sort = Sort::new(plan, &mut shader, "items", pairs.saturating_mul(2));
        tree.search(plan, &mut shader, "find_solids", most);
        sort.run(plan, &mut shader);
    } else {
        Tree::declare::<D>(&mut shader);
        plan.reserve("sweep", 6, 4);
        plan.reserve("items", 1, 16);
    }
    plan.reserve("fields", most, 16);
    shader.word("grain_iterations", iterations);
    plan.dispatch(&shader, "sum_grain_forces", most, iterations, Access::ReadsBodies);
}

fn laws<const D: usize>(shader: &mut Shader, contact: &Contact) {
    shader.law("outline", Room::<Float, D>::outline);
    shader.law("grain_touches", |grain: Vector<D>, radius: Float, solid: Vector<D>, half: Vector<D>| {
        grain_touches(separation(solid, grain), radius, half)
    });
    shader.law(
        "add_grain_force",
        |total: Vector<D>,
         grain: Particle<Float, D>,
         solid: Particle<Float, D>,
         half: Vector<D>,
         fixed: [Flag; 2],
         on_solid: Flag| {
            let (offset, velocity) =
                (separation(solid.position, grain.position), grain.velocity - solid.velocity);
            let mobility = motion::mobility(grain.mass, fixed[0]) + motion::mobility(solid.mass, fixed[1]);
            let force = grain_force(contact, offset, velocity, grain.radius, half, mobility);
            total + Vector::select(on_solid, -force, force)
        },
    );
    shader.law("add_total", |sum: Vector<D>, total: Vector<D>| sum + total);
}
