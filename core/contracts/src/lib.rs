//! One test of each stage's trait, which every implementation runs. Each panics at the first breach.
//!
//! An implementation keeps bodies in storage of its own, so it is tested through a *rig*: a function that loads
//! the bodies that it is given, and hands the implementation to the generic part of the test.

pub mod accumulator;
pub mod broadphase;
pub mod flushing;

use motes_core::Body;
use motes_core::glam::DVec3;

/// Grains of many sizes and masses in a square of some side, every seventh one fixed. All their numbers are exact
/// in `f32`.
fn crowd(count: u32, side: f64) -> Vec<Body> {
    let mut state = u64::from(count);
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 52) as f64 / 4096.0
    };
    (0..count)
        .map(|id| {
            let mut body = Body::at(DVec3::new(random() - 0.5, random() - 0.5, 0.0) * side);
            body.id = id;
            body.velocity = DVec3::new(random() - 0.5, random() - 0.5, 0.0);
            body.mass = 0.5 + random();
            body.radius = [0.0, 0.0625, 0.25, 0.5, 0.5, 1.0][(6.0 * random()) as usize];
            body.fixed = id % 7 == 3;
            body
        })
        .collect()
}
