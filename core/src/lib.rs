//! Numbers, laws and plain algorithms of the Motes particle engine, without `std` or an allocator.
//!
//! The top level describes a world ([`Body`], [`Rules`], [`Force`]) and lets you write a force of your
//! own ([`ForceLaw`]). The modules are for those who write a [`Backend`].
//!
//! Every law is one branch-free function, generic over [`Number`]. A backend runs it on scalars, on
//! vector lanes or on a recorder that prints a shader, so the law cannot differ between backends.
#![no_std]
#![forbid(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "index loops over axes read like the formulas they implement")]

mod body;
mod force;
mod number;
mod rules;
mod softening;
mod state;
mod vector;

pub mod backend;
pub mod charges;
pub mod curvy;
pub mod grid;
pub mod merge;
pub mod motion;
pub mod portable;
pub mod pyramid;
pub mod scalar;
pub mod solids;

pub use backend::{Backend, Event, EventKind, Fault};
pub use body::{Body, Particle, Record};
pub use force::{
    Attractor, Contact, CustomForces, Drag, Electric, Force, ForceLaw, Gas, Leash, Mutual, Solver, Weight,
    Wind,
};
pub use glam;
pub use number::{Mask, Number, Precision, Real};
pub use rules::{
    Arena, Charges, Collisions, Conductor, Curvy, CurvyRules, Emitter, Integrator, Rules, Shape, Solids,
    Transfer,
};
pub use softening::{Expansion, Floor, Grade, Plummer, Softening, SofteningLaw, Spline, Unsoftened};
pub use state::{Progress, StateHash, StateHasher};
pub use vector::Vector;
