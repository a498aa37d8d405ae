//! A [box](motes_core::space) that wraps. All that differs between steps is how far its copies have slid.

use motes_core::motion;
use motes_core::space::{Space, Travel};

use crate::fusion::Access;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Defines `slide()` at the plan's moment. Returns the geometry for a law that is passed that.
pub fn declare<const D: usize>(
    plan: &Plan,
    shader: &mut Shader,
) -> impl Fn(Float) -> Option<Space<Float, D>> + Copy + use<D> {
    let boundary = plan.boundary;
    match boundary {
        Some(_) => shader
            .word("moment", plan.moment as u32)
            .include("fn slide() -> f32 { return frame.slides[moment() / 4u][moment() % 4u]; }"),
        None => shader.include("fn slide() -> f32 { return 0.0; }"),
    };
    move |slide| boundary.map(|boundary| Space::new(&boundary, slide))
}

/// Records a move that ends at the plan's moment.
pub fn travel<const D: usize>(plan: &mut Plan, time: f64) {
    let Some(boundary) = plan.boundary else { return };
    let (mut shader, travel) = (super::motion::shader::<D>(plan), Travel::new(&boundary, time));
    let _ = declare::<D>(plan, &mut shader);
    shader.include(include_str!("boundary.wgsl")).law("blown_up", motion::blown_up::<Float, D>);
    shader.law("travelled", |motion: [Vector<D>; 2]| travel.follow(motion));
    shader.law("wrapped", |slide: Float, motion: [Vector<D>; 2]| {
        Travel::end(&Space::new(&boundary, slide), motion)
    });
    plan.run_each(&shader, "travel", Access::OwnBody);
    // A body that blows up here comes before any that blows up later.
    plan.end_fusion();
}

/// Records the summing of a mutual force once for each copy of the box, or just once in open space. The shader has
/// the sums.
pub fn each_copy<const D: usize>(
    plan: &mut Plan,
    shader: &mut Shader,
    mut record: impl FnMut(&mut Plan, &mut Shader),
) {
    let Some(boundary) = plan.boundary else { return record(plan, shader) };
    let _ = declare::<D>(plan, shader);
    plan.reserve("copy_fields", plan.most, 16);
    shader.include(include_str!("images.wgsl"));
    shader.law("seen_from", |slide: Float, steps: Vector<D>, point: Vector<D>| {
        point - Space::new(&boundary, slide).shift(steps)
    });
    shader.law("add_copy_field", |so_far: Vector<D>, field: Vector<D>| so_far + field);
    let count = boundary.copies(D).count();
    for (number, copy) in boundary.copies(D).enumerate() {
        for (name, step) in ["steps_x", "steps_y", "steps_z"].into_iter().zip(copy) {
            shader.word(name, (step as f32).to_bits());
        }
        shader.word("is_first_copy", (number == 0).into()).word("is_last_copy", (number + 1 == count).into());
        record(plan, shader);
    }
}
