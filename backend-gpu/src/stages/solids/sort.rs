//! Sorts items of four words, whose count only the device knows.

use crate::plan::Plan;
use crate::shader::Shader;

/// How many sorted pieces a pass joins.
const WAYS: u32 = 16;

/// A sort that is ready for its items. Kernels put them in `items` from `unsorted()` on, and find them sorted
/// from 0 on.
pub struct Sort {
    most: u32,
    passes: u32,
}

impl Sort {
    /// Reserves a buffer for up to `most` items, and makes it the shader's `items`.
    pub fn new(plan: &mut Plan, shader: &mut Shader, buffer: &'static str, most: u32) -> Self {
        let sort = Self { most, passes: (most.max(2) - 1).ilog(WAYS) + 1 };
        plan.reserve(buffer, most, 2 * 16);
        shader.constant("WAYS", WAYS).bind("items", buffer).word("unsorted", sort.half_before(0));
        sort
    }

    pub fn run(&self, plan: &mut Plan, shader: &mut Shader) {
        for pass in 0..self.passes {
            shader.word("read_half", self.half_before(pass)).word("written_half", self.half_before(pass + 1));
            plan.run_long(shader.word("sorted_length", WAYS.pow(pass)), "merge_items", self.most, 128);
        }
    }

    fn half_before(&self, pass: u32) -> u32 {
        (self.passes - pass) % 2 * self.most
    }
}
