//! The direct sum of a mutual force, a range of sources to each dispatch.

use crate::plan::Plan;
use crate::shader::{LANES, Shader};

/// Records the sum. The shader has the sums and the [mutual laws](super::sums::mutual_laws).
pub fn add(plan: &mut Plan, mut shader: Shader) {
    // Four bodies a thread share each read of a source, but a card needs many threads to be kept busy.
    let enough = if plan.limits.software { 512 } else { 1 << 18 };
    let targets = if plan.most >= enough { 4 } else { 1 };
    let threads = plan.most.div_ceil(LANES * targets) * LANES;
    let iterations = plan.iterations(4096);
    plan.stage = "direct sum";
    plan.reserve("fields", plan.most, 16);
    shader.include(include_str!("direct.wgsl")).constant("TARGETS", targets);
    for first in (0..plan.most).step_by(iterations as usize) {
        shader.word("first_source", first).word("end_source", first + iterations);
        plan.run_long(&shader, "direct_sum", threads, targets * iterations.min(plan.most));
    }
}
