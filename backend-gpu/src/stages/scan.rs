//! The prefix sum.

use crate::plan::Plan;
use crate::shader::{LANES, Shader};

/// The values that a thread scans by itself: one cache line of a card.
const PER_THREAD: u32 = 32;

/// Records work that replaces each of a buffer's first `length` words by the sum of those before it. It
/// reserves the buffer, and uses some words after those.
pub fn exclusive(plan: &mut Plan, buffer: &'static str, length: u32) {
    let mut shader = Shader::plain(include_str!("scan.wgsl"));
    shader.constant("PER_THREAD", PER_THREAD).bind("values", buffer);
    level(plan, &mut shader, buffer, 0, length);
}

fn level(plan: &mut Plan, shader: &mut Shader, buffer: &'static str, start: u32, length: u32) {
    let (end, blocks) = (start + length, length.div_ceil(LANES * PER_THREAD));
    plan.reserve(buffer, end + blocks, 4);
    plan.run(shader.word("scan_start", start).word("scan_end", end), "scan_blocks", blocks * LANES);
    if blocks > 1 {
        level(plan, shader, buffer, end, blocks);
        plan.run(shader.word("scan_start", start).word("scan_end", end), "add_block_starts", length);
    }
}
