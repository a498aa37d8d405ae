//! [Granular](motes_core::granular) contacts. The host places the walls for each kick of a batch, in a table.

use bytemuck::{Pod, Zeroable};
use motes_core::granular::{Answer, Ball, Foot, Friction, Outline, Piece, Springs, each_piece};
use motes_core::scalar::Reach;
use motes_core::spin::Axial;
use motes_core::subnormal::add_force;
use motes_core::{Contact, Number, Rules, motion};

use super::bodies::widen;
use super::partners::Partners;
use super::{boundary, extras, solids, springs};
use crate::fusion::Access;
use crate::law::{Flag, Float, Vector, structure};
use crate::plan::Plan;
use crate::shader::Shader;

structure!(Ball { position: Vector<D>, velocity: Vector<D>, spin: Axial<Float, D>, radius: Float, mobility: Float });
structure!(Answer { force: Vector<D>, rim: Axial<Float, D>, springs: Springs<Float, D> });
structure!(Foot { normal: Vector<D>, overlap: Float, touching: Flag });
structure!(Piece {
    point: Vector<D>,
    direction: Vector<D>,
    next: Vector<D>,
    incoming: Vector<D>,
    velocity: Vector<D>,
    size: Float,
    spin: Float,
} => |point, direction, next, incoming, velocity, size, spin| {
    Piece { outline: Outline::Plane, point, direction, next, incoming, velocity, size, spin, neighbours: [0; 2] }
});

/// An item of the buffer `pieces`: five vectors, each with a word. Its twin is in `granular.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlacedPiece([[u32; 4]; 5]);

/// Adds the pieces of wall to a table, as they are at some time, if the contacts are granular.
pub fn place<const D: usize>(table: &mut Vec<PlacedPiece>, rules: &Rules<'_>, time: f64) {
    if !rules.is_granular() {
        return;
    }
    each_piece::<f32, D>(rules, time, &mut |_, piece| {
        let Piece { outline, point, direction, next, incoming, velocity, size, spin, neighbours } = piece;
        let rows = [
            (point, size.to_bits()),
            (direction, spin.to_bits()),
            (next, outline as u32),
            (incoming, neighbours[0]),
            (velocity, neighbours[1]),
        ];
        table.push(PlacedPiece(rows.map(|(vector, word)| {
            let [x, y, z] = widen(vector).map(f32::to_bits);
            [x, y, z, word]
        })));
    });
}

/// How many that adds.
pub fn piece_count<const D: usize>(rules: &Rules<'_>) -> u32 {
    let mut table = Vec::new();
    place::<D>(&mut table, rules, 0.0);
    table.len() as u32
}

/// Records the force. The shader has the sums. In a `step` of some length, springs and spins then change.
pub fn add<const D: usize>(
    plan: &mut Plan,
    mut shader: Shader,
    contact: &Contact,
    rules: &Rules<'_>,
    step: Option<f64>,
) {
    let (is_rough, dt, pieces) = (contact.is_rough(), step.unwrap_or(0.0), piece_count::<D>(rules));
    shader.include(include_str!("granular.wgsl")).word("piece_count", pieces);
    shader.constant("BOWL", Outline::Bowl as u32).constant("SEGMENT", Outline::Segment as u32);
    extras::declare_spins::<D>(plan, &mut shader);
    laws::<D>(plan, &mut shader, contact, dt);
    let room = springs::declare(plan, &mut shader, is_rough);
    plan.stage = "springs";
    if is_rough {
        plan.run(&shader, "clear_springs", room);
        plan.run(&shader, "index_springs", room);
    }
    let mut with_partners = shader.clone();
    Partners::<D>::find(plan, Reach::Radius, &mut with_partners).visit(
        &mut with_partners,
        "contact",
        "rub_partners",
    );
    plan.stage = "walls";
    plan.reserve("pieces", 1, size_of::<PlacedPiece>() as u64);
    plan.run_long(&shader, "rub_walls", plan.most, 16 + 4 * pieces);
    if rules.solids().is_some() {
        solids::add_grain_forces::<D>(plan, shader.word("sums_begun", 1).clone(), contact, is_rough);
    }
    if is_rough && step.is_some() {
        plan.stage = "springs";
        plan.run(&shader, "commit_springs", room);
        plan.run_each(&shader, "turn_bodies", Access::OwnItems);
    }
}

fn laws<const D: usize>(plan: &Plan, shader: &mut Shader, contact: &Contact, dt: f64) {
    type Body<const D: usize> = Ball<Float, D>;
    let (space, friction) = (boundary::declare::<D>(plan, shader), || Friction::<Float>::new(contact, dt));
    shader.law("mobility_of", motion::mobility::<Float>);
    shader.law("add_forces", add_force::<Float, D>).law("add_rims", Axial::<Float, D>::plus);
    shader.law(
        "between",
        |slide: Float, body: Body<D>, other: Body<D>, kept: Springs<Float, D>, is_higher: Flag| {
            let springs =
                Springs { shear: Vector::select(is_higher, kept.reversed().shear, kept.shear), ..kept };
            friction().between(&space(slide), [&body, &other], Float::zero().at_most(body.radius), springs)
        },
    );
    for (name, outline) in [
        ("feet_on_plane", Outline::Plane),
        ("feet_in_bowl", Outline::Bowl),
        ("feet_on_segment", Outline::Segment),
    ] {
        shader.law(name, |piece: Piece<Float, D>, position: Vector<D>, radius: Float| {
            Piece { outline, ..piece }.feet(position, radius)
        });
    }
    shader.law(
        "against",
        |body: Body<D>,
         mass: Float,
         is_rough: Flag,
         piece: Piece<Float, D>,
         feet: [Foot<Float, D>; 2],
         springs: Springs<Float, D>| {
            friction().against((&body, mass, is_rough), &piece, &feet, springs)
        },
    );
    shader.law(
        "on_solid_face",
        |body: Body<D>, solid: Body<D>, half: Vector<D>, springs: Springs<Float, D>| {
            friction().on_solid([&body, &solid], half, springs)
        },
    );
    shader.law("kick_spin", |body: Body<D>, rim: Axial<Float, D>| {
        body.spin.kicked(rim, body.mobility, body.radius, dt)
    });
}
