//! A particle-physics engine whose trajectories are the same to the last bit on a CPU, a GPU and a
//! microcontroller.
//!
//! ```
//! use motes::{Scene, Simulation, measure};
//!
//! let scene = Scene::load_with("dust-cloud", &["bodies.0.count=300"])?;
//! let mut simulation = Simulation::new(&scene)?;
//! simulation.step(100)?;
//! let state = simulation.state()?;
//! println!("{}: energy {}", state.hash(), measure::energy(&state, &scene.rules()));
//! # Ok::<(), motes::Error>(())
//! ```
//!
//! [`Simulation::builder`] chooses another backend, and adds a [`ForceLaw`] of your own.

mod check;
mod column;
mod error;
pub mod files;
pub mod firmware;
mod generate;
pub mod limits;
pub mod measure;
pub mod picture;
pub mod recording;
pub mod run;
mod scene;
mod settings;
mod simulation;
mod state;
mod verify;

pub use column::Column;
pub use embedded_graphics;
pub use error::{Error, ErrorKind};
pub use motes_core::charges::Probe;
pub use motes_core::curvy::{Exchange, Twist};
pub use motes_core::{
    Arena, Attractor, Body, Charges, Collisions, Conductor, Contact, Curvy, CurvyRules, CustomForces, Drag,
    Electric, Emitter, Event, EventKind, Floor, Force, ForceLaw, Gas, Integrator, Leash, Mask, Mutual,
    Number, Particle, Plummer, Precision, Progress, Rules, Shape, Softening, Solids, Solver, Spline,
    StateHash, Transfer, Vector, Weight, Wind, glam,
};
pub use motes_cpu::Instructions;
pub use motes_gpu::{Adapter, adapters};
pub use scene::{Builtin, Scene};
pub use settings::Settings;
pub use simulation::{BackendKind, Builder, CurvyCollision, Hardware, Simulation, Snapshot};
pub use state::State;
pub use verify::{Difference, verify};

/// The structures inside the engine, for showing to people.
pub mod structures {
    pub use crate::simulation::view::{Bins, Cell, HashSearch};
}

/// Drawing with a renderer of your own, on `wgpu` 30. See [`Simulation::draw`].
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30 {
    pub use motes_gpu::draw::{Drawing, SharedDevice};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
