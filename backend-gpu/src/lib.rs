//! The Motes backend for graphics cards, through `wgpu` compute.
//!
//! [`Gpu`] keeps the state on the device, and gives the same bits as [`motes_core::scalar::step`] in `f32`.
//! Its arithmetic is printed from the core's laws, so a force of your own runs here unchanged.

mod adapter;
mod batch;
mod device;
#[cfg(feature = "wgpu-30")]
pub mod draw;
mod error;
mod gpu;
mod law;
mod link;
mod plan;
mod program;
mod schedule;
mod self_test;
mod shader;
mod stages;
mod storage;
#[cfg(test)]
mod tests;

pub use adapter::{Adapter, Options, adapters};
pub use error::Error;
pub use gpu::Gpu;
pub use program::StageTime;
