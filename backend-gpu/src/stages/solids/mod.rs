//! [Solids](motes_core::solids).

mod grains;
mod laws;
mod sort;
mod sweep;
mod tree;

pub use grains::add_grain_forces;
pub use sweep::{keep_velocities, sweep};
