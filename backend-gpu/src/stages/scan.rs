//! The prefix sum.

use crate::plan::Plan;
use crate::shader::{LANES, Shader};

/// The values that a thread scans by itself: one cache line of a card.
const PER_THREAD: u32 = 32;
/// Up to this many blocks, each adds up the totals before it by itself.
const FEW_BLOCKS: u32 = 8 * LANES;

/// Records work that replaces each of a buffer's first `length` words by the sum of those before it. It
/// reserves the buffer, and uses some words after those.
pub fn exclusive(plan: &mut Plan, buffer: &'static str, length: u32) {
    let mut shader = Shader::plain(include_str!("scan.wgsl"));
    shader.constant("PER_THREAD", PER_THREAD).bind("values", buffer);
    level(plan, shader, buffer, 0, length);
}

fn level(plan: &mut Plan, mut shader: Shader, buffer: &'static str, start: u32, length: u32) {
    let (end, blocks) = (start + length, length.div_ceil(LANES * PER_THREAD));
    plan.reserve(buffer, end + blocks, 4);
    shader
        .word("scan_start", start)
        .word("scan_end", end)
        .word("totals_scanned", (blocks > FEW_BLOCKS).into());
    if blocks > 1 {
        plan.run_long(&shader, "total_blocks", blocks * LANES, 2 * PER_THREAD);
    }
    if blocks > FEW_BLOCKS {
        level(plan, shader.clone(), buffer, end, blocks);
    }
    plan.run_long(&shader, "scan_blocks", blocks * LANES, 3 * PER_THREAD);
}
