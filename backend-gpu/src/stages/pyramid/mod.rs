//! The [pyramid](motes_core::pyramid), which is a Barnes-Hut tree: its moments and the walks that sum
//! its field.

use bytemuck::{Pod, Zeroable};
use motes_core::Mutual;
use motes_core::pyramid::{Bounds, Cell, CellReport, GROUP, LEAF, Summing};

use super::sums::mutual_laws;
use super::tree::{self, Room};
use super::{boundary, tracers};
use crate::Error;
use crate::batch::Runner;
use crate::device::Session;
use crate::fusion::Access;
use crate::law::{Float, Value, Vector};
use crate::plan::Plan;
use crate::program::Frame;
use crate::shader::{LANES, Shader};
use crate::status::Status;

/// Records the force. The shader has the sums and the [mutual laws](mutual_laws).
pub fn add<const D: usize>(plan: &mut Plan, mut shader: Shader, force: &Mutual) {
    let room = build::<D>(plan, &mut shader, force);
    let group_threads = (GROUP as u32).next_multiple_of(LANES);
    let iterations = plan.iterations(4096.min(2 * plan.most + LEAF as u32));
    shader.include(include_str!("walk.wgsl")).constant("GROUP_THREADS", group_threads);
    shader.law("is_far", |center: Vector<D>, far_squared: Float, group: Bounds<Float, D>| {
        Cell::is_far(center, far_squared, &group)
    });
    shader.law("add_cell_pull", |field: Vector<D>, cell: Cell<Float, D>, target: Vector<D>| {
        field + cell.pull(&force.softening, force.is_coulomb(), target)
    });
    shader.word("walk_iterations", iterations);
    plan.stage = "walk";
    plan.reserve("walks", plan.most, 32);
    boundary::each_copy::<D>(plan, &mut shader, |plan, shader| {
        // The pull of a cell costs more than that of a body.
        plan.run_long(shader, "walk_groups", room.groups * group_threads, 2 * iterations);
        plan.run_each(shader, "add_walks", Access::OwnItems);
    });
}

/// Records the shape and the moments.
fn build<const D: usize>(plan: &mut Plan, shader: &mut Shader, force: &Mutual) -> Room {
    let room = tree::build::<D>(plan, LEAF as u32);
    let (signed, theta) = (force.is_coulomb(), force.opening_angle(D));
    tree::declare::<D>(shader, force);
    shader.include(include_str!("moments.wgsl"));
    shader.law("start_cell", Summing::<Float, D>::new);
    shader.law("add_body", |mut sum: Summing<Float, D>, position: Vector<D>, weight: Float| {
        sum.add_body(position, weight, signed);
        sum
    });
    shader.law("finish_cell", |sum: Summing<Float, D>| sum.finish(theta, signed));
    shader.law("join_cells", |bounds: Bounds<Float, D>, lower: Cell<Float, D>, upper: Cell<Float, D>| {
        let mut sum = Summing::new(bounds, lower.weight + upper.weight);
        sum.add_cell(&lower, signed);
        sum.add_cell(&upper, signed);
        sum.finish(theta, signed)
    });
    plan.stage = "moments";
    plan.reserve("sources", plan.most, 16);
    plan.reserve("boxes", room.cells, Bounds::<Float, D>::LAYOUT.stride());
    plan.reserve("cells", room.cells, Cell::<Float, D>::LAYOUT.stride());
    plan.run_each(shader, "gather_sources", Access::ReadsBodies);
    plan.run_long(shader, "sum_leaves", room.cells, 4 * LEAF as u32);
    tree::sum_tiers(plan, shader, (LEAF as u32, room.cells), 8);
    room
}

/// The indices of the bodies in sorted order, and the cells depth first.
#[derive(Debug, Default)]
pub struct Report {
    pub order: Vec<u32>,
    pub cells: Vec<CellReport>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Reported {
    min: [f32; 3],
    weight: f32,
    max: [f32; 3],
    half_trace: f32,
    center: [f32; 3],
    padding: f32,
}

/// Builds a pyramid and reads it back.
pub async fn inspect<const D: usize>(
    session: &mut Session<'_>,
    runner: &mut Runner,
    count: u32,
    force: &Mutual,
) -> Result<Report, Error> {
    if count == 0 {
        return Ok(Report::default());
    }
    runner
        .run_once(session, count, Frame::default(), &|plan| {
            let mut shader = Shader::new::<D>(include_str!("../sums.wgsl"));
            mutual_laws::<D>(&mut shader, force, false);
            tracers::list_massive(plan);
            let room = build::<D>(plan, &mut shader, force);
            plan.reserve("reported", room.cells, size_of::<Reported>() as u64);
            plan.run(&shader, "report_cells", room.cells);
        })
        .await?;
    let storage = &mut runner.storage;
    let used = storage.read::<u32>(session, "pyramid", 1).await?[0] as usize;
    let nodes = storage.read::<[u32; 5]>(session, "nodes", used).await?;
    let reported = storage.read::<Reported>(session, "reported", used).await?;
    let massive = storage.read::<Status>(session, "status", 1).await?[0].massive_count();
    if massive == 0 {
        return Ok(Report::default());
    }
    let keyed = storage.read::<[u32; 2]>(session, "keyed", massive as usize).await?;
    let mut report = Report { order: keyed.iter().map(|&[_, index]| index).collect(), cells: Vec::new() };
    let mut at = 1;
    for _ in 1..used {
        let [first, count, lower, next, _] = nodes[at];
        let Reported { min, weight, max, half_trace, center, .. } = reported[at];
        let [min, max, center] = [min, max, center].map(motes_core::Vector);
        let cell = Cell { center, weight, half_trace, ..Cell::EMPTY };
        report.cells.push(CellReport::new(first, count, &Bounds { min, max }, &cell));
        at = if lower == 0 { next } else { lower } as usize;
    }
    Ok(report)
}
