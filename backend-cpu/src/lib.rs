//! The Motes backend for every core and vector unit of a CPU.

pub mod solids;
