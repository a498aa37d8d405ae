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
//! [`Scene::builder`] describes a world in Rust code. [`Simulation::builder`] chooses another backend, and adds
//! a [`ForceLaw`] of your own.
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | `gpu`, on by default | The GPU backend and `adapters`. Without it, `wgpu` is not compiled. |
//! | `mpi` | The module `cluster`, for one world on several machines. |
//! | `wgpu-30` | The module `wgpu_30`, for drawing with a renderer of your own. |
//!
//! Programs that use what these pages show keep working in every later release. Hidden items may change.
#![warn(missing_debug_implementations, unnameable_types, clippy::missing_errors_doc)]

mod check;
#[cfg(feature = "mpi")]
pub mod cluster;
mod column;
#[doc(hidden)]
pub mod editor;
mod elements;
mod error;
pub mod files;
pub mod firmware;
mod formula;
mod generate;
#[doc(hidden)]
pub mod gravity;
mod grids;
#[doc(hidden)]
pub mod limits;
pub mod measure;
mod memory;
pub mod picture;
#[cfg(feature = "mpi")]
mod ranks;
pub mod recording;
pub mod run;
mod scene;
mod settings;
mod simulation;
mod spread;
mod state;
mod suggest;
mod touch;
mod units;
mod verify;
mod view;
mod wrap;

pub use column::Column;
pub use elements::Elements;
pub use embedded_graphics;
pub use error::{Error, ErrorKind};
pub use formula::{Formula, FormulaList};
#[doc(hidden)]
pub use motes_core::Summation;
#[doc(inline)]
pub use motes_core::one_body::*;
pub use motes_core::{
    Arena, Axes, Body, Boundary, BoundaryKind, Charges, Collisions, Conductor, Contact, ContactSpring, Curvy,
    CurvyRules, CustomForces, Emitter, Event, EventKind, Floor, Force, ForceLaw, FormulaForce, Formulas,
    Grade, Integrator, Mask, Mutual, Number, Pair, PairForce, PairLaw, Pairwise, Particle, Partner, Plummer,
    Precision, Progress, Real, Record, Rules, Shake, Shape, Shear, Softening, SofteningLaw, Solids, Solver,
    Spline, StateHash, Transfer, Vector, Wall, glam,
};
pub use motes_cpu::Instructions;
#[cfg(feature = "gpu")]
pub use motes_gpu::{Adapter, adapters};
pub use scene::{Builtin, Scene, SceneBuilder};
#[doc(hidden)]
pub use scene::{Change, Data};
pub use settings::Settings;
pub use simulation::{
    BackendKind, CurvyCollision, Hardware, RayHit, Simulation, SimulationBuilder, Snapshot,
};
pub use state::State;
pub use touch::{Touch, TouchEvent, Touched};
pub use units::Units;
pub use verify::{Difference, verify};

/// What a backend of your own implements, for [`SimulationBuilder::build_on`].
pub mod backend {
    pub use motes_core::backend::PHYSICS_VERSION;
    pub use motes_core::{Backend, Fault, Features};

    #[doc(hidden)]
    pub use crate::simulation::WithBackend;
}

/// The arithmetic of curvy vectors, which needs no simulation.
pub mod curvy {
    pub use motes_core::curvy::{Circle, CurvyVector, Exchange, Twist, WezorekVector};
}

/// The broadphase for solid boxes, which a game can use without a simulation.
pub mod solids {
    pub use motes_cpu::solids::{BinsError, Handle, Hit, SweptBins};
}

/// The structures inside the engine, for showing to people. A later release may build other cells.
pub mod structures {
    pub use crate::simulation::structures::{Bins, Cell, HashSearch};
}

/// Drawing with a renderer of your own, on `wgpu` 30. See [`Simulation::draw`].
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30 {
    pub use motes_gpu::draw::{Drawing, SharedDevice};
    pub use wgpu;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/games.md")]
#[doc = include_str!("../../../docs/pictures.md")]
struct Manual;
