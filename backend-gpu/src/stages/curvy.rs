//! [Curvy pucks](motes_core::curvy): their collisions, in the order of the serial definition.

use motes_core::curvy::{Puck, Twist};
use motes_core::scalar::Reach;
use motes_core::{Curvy, Number};

use super::partners::Partners;
use super::rounds::Rounds;
use super::{events, motion};
use crate::law::{Flag, Float, Vector, structure};
use crate::plan::Plan;

/// The columns that a [`Puck`] is made from.
struct PuckColumns<N: Number, const D: usize> {
    position: motes_core::Vector<N, D>,
    origin: motes_core::Vector<N, D>,
    velocity: motes_core::Vector<N, D>,
    turn: N,
    mass: N,
    radius: N,
    fixed: N::Mask,
}

structure!(PuckColumns {
    position: Vector<D>,
    origin: Vector<D>,
    velocity: Vector<D>,
    turn: Float,
    mass: Float,
    radius: Float,
    fixed: Flag,
});

impl<const D: usize> PuckColumns<Float, D> {
    fn puck(self) -> Puck<Float> {
        let Self { position, origin, velocity, turn, mass, radius, fixed } = self;
        let flat = |vector: Vector<D>| motes_core::Vector([vector.x(), vector.y()]);
        let motion = Twist { velocity: flat(velocity), turn };
        Puck { position: flat(position), origin: flat(origin), motion, mass, radius, fixed }
    }
}

/// A law of two pucks, as a function of their columns.
fn of_pair<const D: usize, Out>(
    law: impl FnOnce(&Puck<Float>, &Puck<Float>) -> Out,
) -> impl FnOnce(PuckColumns<Float, D>, PuckColumns<Float, D>) -> Out {
    |a, b| law(&a.puck(), &b.puck())
}

/// Records the collisions.
pub fn collide<const D: usize>(plan: &mut Plan, pucks: &Curvy) {
    let mut shader = motion::shader::<D>(plan);
    shader.include(include_str!("curvy.wgsl"));
    if !pucks.needs_origins() {
        shader.include("fn origin_of(index: u32) -> Vector { return Vector(); }");
    }
    shader.law("pucks_meet", of_pair::<D, _>(|a, b| pucks.meet(a, b)));
    shader.law("pucks_collide", of_pair::<D, _>(|a, b| pucks.collides(a, b)));
    shader.law("closing_speed", of_pair::<D, _>(Puck::speed_relative_to));
    let outgoing = of_pair::<D, _>(|a, b| {
        let [a, b] = pucks.exchange(a, b).outgoing;
        [a.velocity.x(), a.velocity.y(), a.turn, b.velocity.x(), b.velocity.y(), b.turn]
    });
    events::declare(plan, shader.law("outgoing", outgoing));
    Partners::<D>::find(plan, Reach::Radius, &mut shader);
    plan.reserve("cursors", plan.most, 8);
    Rounds { stage: "pucks", budget: "puck_rounds", look: "await_partners", act: "collide_pucks" }
        .record(plan, &mut shader);
}
