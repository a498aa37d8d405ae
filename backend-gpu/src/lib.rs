//! The Motes backend for graphics cards, through `wgpu` compute.
//!
//! [`Gpu`] keeps the state on the device, and gives the same bits as the other backends in `f32`. Its
//! arithmetic is printed from the core's laws, so a force of your own runs here unchanged.
//!
//! ```
//! use motes_gpu::motes_core::{Backend, Body, Force, Progress, Rules, Wind, glam::DVec3};
//! use motes_gpu::{Gpu, Options};
//!
//! let mut gpu = Gpu::new(2, &Options::default())?;
//! gpu.load(Progress::start(1), &[Body::default()])?;
//! gpu.step(&Rules::new(1.0, &[Force::Wind(Wind::new(DVec3::X))]), &(), 2)?;
//! gpu.read(&mut |body| assert_eq!(body.position.x, 3.0))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `wgpu-30` adds the module `draw`, for a renderer of your own. It shows the types of one version
//! of `wgpu`, so it is the one part of this crate that a later release may replace.

mod adapter;
mod batch;
#[cfg(not(target_family = "wasm"))]
mod blocking;
mod device;
#[cfg(feature = "wgpu-30")]
pub mod draw;
mod error;
mod fusion;
mod gpu;
mod law;
mod link;
mod plan;
mod program;
mod schedule;
mod self_test;
mod shader;
mod stages;
mod status;
mod storage;
mod submission;
#[cfg(test)]
mod tests;
mod timing;

pub use adapter::{Adapter, Options, adapters_async};
#[cfg(not(target_family = "wasm"))]
pub use blocking::adapters;
pub use error::Error;
pub use gpu::Gpu;
pub use motes_core;
pub use timing::StageTime;

/// The WGSL struct that a renderer gets for each body. The page, which cannot share a device, fills it by other means.
#[doc(hidden)]
pub const DRAWN_BODY: &str = include_str!("drawn_body.wgsl");
