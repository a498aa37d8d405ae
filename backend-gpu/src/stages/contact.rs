//! The contact force.

use motes_core::scalar::Reach;
use motes_core::space::separation;
use motes_core::subnormal::add_force;
use motes_core::{Boundary, Contact, Particle, Rules, motion};

use super::partners::Partners;
use crate::Error;
use crate::batch::Runner;
use crate::device::Session;
use crate::law::{Flag, Float, Vector};
use crate::plan::Plan;
use crate::program::Frame;
use crate::shader::Shader;

const SOURCE: &str = include_str!("contact.wgsl");

/// Records the force. The shader has the sums.
pub fn add<const D: usize>(plan: &mut Plan, mut shader: Shader, contact: &Contact, rules: &Rules<'_>) {
    shader.include(SOURCE).law("mobility_of", motion::mobility::<Float>);
    shader.law(
        "add_contact",
        |total: Vector<D>,
         body: Particle<Float, D>,
         mobility: Float,
         other: Particle<Float, D>,
         fixed: Flag| {
            let (offset, velocity) =
                (separation(body.position, other.position), other.velocity - body.velocity);
            let mobility = mobility + motion::mobility(other.mass, fixed);
            add_force(total, contact.between(offset, velocity, body.radius + other.radius, mobility))
        },
    );
    shader.law("add_contacts_and_walls", |sum: Vector<D>, total: Vector<D>, body: Particle<Float, D>| {
        add_force(
            sum,
            rules.arena.map_or(total, |arena| add_force(total, contact.walls(&arena.shape, &body))),
        )
    });
    plan.reserve("fields", plan.most, 16);
    Partners::<D>::find(plan, Reach::Radius, &mut shader).visit(&mut shader, "contact", "sum_contacts");
}

/// The ids of the pairs that touch, in ascending order.
pub async fn inspect<const D: usize>(
    session: &mut Session<'_>,
    runner: &mut Runner,
    count: u32,
    (frame, boundary): (Frame, Option<Boundary>),
) -> Result<Vec<[u32; 2]>, Error> {
    runner
        .run_once(session, count, frame, &|plan| {
            plan.boundary = boundary;
            let mut shader = Shader::new::<D>(SOURCE);
            let room = plan.budget(&mut shader, "reported_pairs", 2 * count);
            plan.reserve("pair_count", 1, 4);
            plan.reserve("pair_ids", room, 8);
            plan.run(&shader, "clear_pairs", 1);
            Partners::<D>::find(plan, Reach::Radius, &mut shader).visit(
                &mut shader,
                "report",
                "report_pairs",
            );
        })
        .await?;
    let found = runner.storage.read::<u32>(session, "pair_count", 1).await?[0];
    let mut pairs = runner.storage.read(session, "pair_ids", found as usize).await?;
    pairs.sort_unstable();
    Ok(pairs)
}
