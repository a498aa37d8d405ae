//! The Motes backend for every core and vector unit of a CPU.
//!
//! One portable binary picks its instruction set at run time. Neither that choice nor the number of threads
//! changes a bit of any result: each body has a lane of its own, and each sum one order.
#![allow(clippy::needless_range_loop, reason = "index loops over axes and lanes read like the core's")]

mod abreast;
mod backend;
mod bodies;
mod conductors;
#[cfg(test)]
mod contracts;
mod curvy;
mod custom;
mod engine;
mod far;
mod few;
mod formula;
mod granular;
mod instructions;
mod lanes;
mod magnetism;
mod motion;
mod near;
mod orbit;
mod pair;
mod pool;
pub mod ranks;
mod saved;
mod several;
mod solid_bodies;
pub mod solids;
mod sort;
mod stages;
mod substeps;
mod sums;
mod tracers;
mod transpose;
mod workers;

pub use backend::{Cpu, Error, Options};
pub use instructions::Instructions;
pub use motes_core;
#[doc(hidden)]
pub use saved::Saved;
