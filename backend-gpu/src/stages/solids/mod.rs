//! [Solids](motes_core::solids). The step calls these only under `Collisions::Solid`.

mod grains;
mod laws;
mod sort;
mod sweep;
mod tree;

pub use grains::add_grain_forces;
pub use sweep::{keep_velocities, sweep};
