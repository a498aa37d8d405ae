//! The contact force between round bodies and solids.

use motes_core::solids::law::{Room, endless};
use motes_core::solids::surface::{Tile, Way};
use motes_core::solids::{MOST_HOPS, MOST_WAYS, grain_force, grain_touches};
use motes_core::space::separation;
use motes_core::subnormal::add_force;
use motes_core::{Contact, Particle, motion};

use super::sort::Sort;
use super::tree::Tree;
use crate::fusion::Access;
use crate::law::{Flag, Float, Vector, structure};
use crate::plan::Plan;
use crate::shader::Shader;

/// Up to this many bodies, each tries all the others, and no tree is built.
const ALL_PAIRS_UP_TO: u32 = 320;
/// What is kept for each body: a `Grain`, and where its sum goes on in the next pass.
const GRAIN_WORDS: u32 = 14;

structure!(Tile { position: Vector<D>, half: Vector<D> });
structure!(Way { signs: Vector<D>, depths: Vector<D>, end: Vector<D>, cost: Float });

/// Records the total that follows the contact force's own. The shader has the sums. With `rubs` it has the
/// [granular](crate::stages::granular) laws too, and the friction is then summed likewise.
pub fn add_grain_forces<const D: usize>(plan: &mut Plan, mut shader: Shader, contact: &Contact, rubs: bool) {
    let (most, iterations) = (plan.most, plan.iterations(1024.min(4 * plan.most)));
    plan.stage = "grains on solids";
    shader.include(include_str!("ways.wgsl")).include(include_str!("grains.wgsl"));
    shader.constant("GRAIN_WORDS", GRAIN_WORDS);
    shader.constant("MOST_WAYS", MOST_WAYS as u32).constant("MOST_HOPS", MOST_HOPS as u32);
    surface_laws::<D>(&mut shader);
    force_laws::<D>(&mut shader, contact);
    shader.word("has_items", (most > ALL_PAIRS_UP_TO).into());
    plan.reserve("searches", most, 4 * (1 + u64::from(GRAIN_WORDS)));
    if most > ALL_PAIRS_UP_TO {
        shader.include("fn first_holder(point: Vector) -> u32 { return first_holder_in_tree(point); }");
        let tree = Tree::list::<D>(plan, &mut shader);
        plan.run(&shader, "outline_solids", tree.solids);
        tree.plant(plan, &shader);
        tree.fit(plan, &mut shader);
        plan.run_long(&shader, "find_ways", most, iterations);
        let pairs = plan.budget(&mut shader, "grain_pairs", 128);
        let sort = Sort::new(plan, &mut shader, "items", pairs.saturating_mul(2));
        tree.search_fitted(plan, &mut shader, "find_solids", most);
        sort.run(plan, &mut shader);
    } else {
        shader.include("fn first_holder(point: Vector) -> u32 { return first_holder_of_all(point); }");
        Tree::declare::<D>(shader.word("most_bodies", most));
        plan.reserve("sweep", 6, 4);
        plan.reserve("items", 1, 16);
        plan.run_long(&shader, "find_ways", most, iterations);
    }
    plan.reserve("fields", most, 16);
    shader.word("grain_iterations", iterations);
    plan.dispatch(&shader, "sum_grain_forces", most, iterations, Access::ReadsBodies);
    if rubs {
        shader.include(include_str!("friction.wgsl"));
        plan.dispatch(&shader, "sum_grain_forces", most, 4 * iterations, Access::ReadsBodies);
        plan.run_each(&shader, "add_solid_friction", Access::OwnItems);
    }
}

fn surface_laws<const D: usize>(shader: &mut Shader) {
    shader.law("outline", Room::<Float, D>::outline);
    shader.law("holds", |tile: Tile<Float, D>, point: Vector<D>| tile.holds(point));
    shader.law("hides", |tile: Tile<Float, D>, other: Tile<Float, D>, center: Vector<D>, wins_ties: Flag| {
        tile.hides(&other, center, wins_ties)
    });
    shader.law("unused_way", |center: Vector<D>| Way { cost: endless(), ..Way::start(center) });
    shader.law("may_turn", |way: Way<Float, D>, normal: Vector<D>| way.may_turn(normal));
    shader.law(
        "through",
        |way: Way<Float, D>, center: Vector<D>, tile: Tile<Float, D>, normal: Vector<D>| {
            way.through(center, &tile, normal)
        },
    );
    shader.law("touches_above", |way: Way<Float, D>, radius: Float, tile: Tile<Float, D>| {
        grain_touches(separation(tile.position, way.end), radius, tile.half) & !way.buries(&tile)
    });
}

fn force_laws<const D: usize>(shader: &mut Shader, contact: &Contact) {
    type Body<const D: usize> = Particle<Float, D>;
    let mobility = |grain: &Body<D>, solid: &Body<D>, fixed: [Flag; 2]| {
        motion::mobility(grain.mass, fixed[0]) + motion::mobility(solid.mass, fixed[1])
    };
    shader.law(
        "grain_force",
        |center: Vector<D>, grain: Body<D>, solid: Body<D>, half: Vector<D>, fixed: [Flag; 2]| {
            let (offset, velocity) = (separation(solid.position, center), grain.velocity - solid.velocity);
            grain_force(contact, offset, velocity, grain.radius, half, mobility(&grain, &solid, fixed))
        },
    );
    shader.law("way_force", |way: Way<Float, D>, grain: Body<D>, solid: Body<D>, fixed: [Flag; 2]| {
        way.force(contact, grain.velocity - solid.velocity, grain.radius, mobility(&grain, &solid, fixed))
    });
    shader.law("add_either_way", |total: Vector<D>, force: Vector<D>, opposite: Flag| {
        add_force(total, Vector::select(opposite, -force, force))
    });
}
