//! The [optional columns](motes_core::extras): a row of words for each body, in a buffer that only the worlds
//! that use one have. Kernels move whole rows, and know nothing of what they hold.

use crate::plan::Plan;
use crate::shader::Shader;

/// Adds `extras.wgsl` to a shader, or functions of the same names that do nothing.
pub fn declare(plan: &mut Plan, shader: &mut Shader) {
    if plan.extra_words == 0 {
        shader.include("fn set_extras_aside(index: u32, place: u32) {}");
        shader.include("fn restore_extras(index: u32) {}");
        shader.include("fn place_extras(newcomer: u32, index: u32) {}");
    } else {
        plan.reserve("extras", plan.most, 2 * 4 * u64::from(plan.extra_words));
        shader.include(include_str!("extras.wgsl")).constant("EXTRA_WORDS", plan.extra_words);
        shader.word("spare_rows", plan.most);
    }
}
