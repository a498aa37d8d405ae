//! The [optional columns](motes_core::extras): a row of words for each body, in a buffer that only the worlds
//! that use one have. Kernels move whole rows, and know only where the spin and the push are.

use motes_core::spin::Axial;

use crate::law::{Float, structure};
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

structure!(Axial { x: Float, y: Float, z: Float });

/// Adds `spin_of(index)` and `set_spin(index, spin)`. Without that column, no body spins.
pub fn declare_spins<const D: usize>(plan: &mut Plan, shader: &mut Shader) {
    shader.law("no_spin", |_: Float| Axial::<Float, D>::zero());
    match plan.spin_word {
        Some(word) => {
            declare(plan, shader);
            shader.constant("SPIN_WORD", word).include(include_str!("spins.wgsl"))
        }
        None => shader.include("fn spin_of(index: u32) -> Axial { return no_spin(0.0); }"),
    };
}

/// Adds `pushes.wgsl` to a shader, in a world that has that column.
pub fn declare_pushes(plan: &mut Plan, shader: &mut Shader, word: u32) {
    declare(plan, shader);
    shader.constant("PUSH_WORD", word).include(include_str!("pushes.wgsl"));
}
