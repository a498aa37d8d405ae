//! Tracers lie among the other bodies. What acts on them goes through a list of those others.

use super::scan;
use crate::fusion::Access;
use crate::plan::Plan;
use crate::shader::Shader;

/// What [`Plan::dispatch`] adds to every shader in a world with tracers.
pub const DECLARATIONS: &str = include_str!("tracers.wgsl");

/// The first guess at how many bodies are no tracers.
const FEW_SOURCES: u32 = 64;

/// Records work that makes `massive_count()` and `massive_at(place)` hold until bodies are removed or added.
pub fn list_massive(plan: &mut Plan) {
    if !plan.has_tracers {
        return;
    }
    let (most, mut shader) = (plan.most, Shader::plain(include_str!("massive.wgsl")));
    plan.stage = "tracers";
    plan.reserve("massive", most, 4);
    plan.dispatch(shader.word("most_bodies", most), "mark_massive", most + 1, 4, Access::OwnItems);
    scan::exclusive(plan, "massive_before", most + 1);
    plan.budget(&mut shader, "sources", FEW_SOURCES);
    plan.run(&shader, "list_massive", most);
}

/// Records a kernel that goes through all those bodies, from `first_source()` to `end_source()` in each dispatch.
/// Each costs a thread this many `pulls`.
pub fn through_massive(plan: &mut Plan, shader: &mut Shader, entry: &str, threads: u32, pulls: u32) {
    let sources =
        if plan.has_tracers { plan.budget(shader, "sources", FEW_SOURCES).min(plan.most) } else { plan.most };
    let iterations = plan.iterations(4096);
    for first in (0..sources).step_by(iterations as usize) {
        shader.word("first_source", first).word("end_source", first + iterations);
        plan.run_long(shader, entry, threads, pulls * iterations.min(sources));
    }
}
