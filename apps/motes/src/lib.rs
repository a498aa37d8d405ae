//! A particle-physics engine whose trajectories are the same to the last bit on a CPU, a GPU and a
//! microcontroller.

mod column;
mod error;
pub mod files;
pub mod picture;
mod state;

pub use column::Column;
pub use error::{Error, ErrorKind};
pub use motes_core::{Body, Precision, Progress, StateHash, glam};
pub use state::State;
