//! The direct sum of a mutual force, a range of sources to each dispatch.

use super::{boundary, tracers};
use crate::plan::Plan;
use crate::shader::{LANES, Shader};

/// Records the sum. The shader has the sums and the [mutual laws](super::sums::mutual_laws). A tree leaves it `only_tracers`.
pub fn add<const D: usize>(plan: &mut Plan, mut shader: Shader, only_tracers: bool) {
    // Four bodies a thread share each read of a source, but a card needs many threads to be kept busy.
    let enough = if plan.limits.software { 512 } else { 1 << 18 };
    let targets = if plan.most >= enough { 4 } else { 1 };
    let threads = plan.most.div_ceil(LANES * targets) * LANES;
    plan.stage = "direct sum";
    plan.reserve("fields", plan.most, 16);
    shader.include(include_str!("direct.wgsl")).constant("TARGETS", targets);
    shader.constant("ONLY_TRACERS", only_tracers.into());
    boundary::each_copy::<D>(plan, &mut shader, |plan, shader| {
        tracers::through_massive(plan, shader, "direct_sum", threads, targets);
    });
}
