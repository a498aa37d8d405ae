//! Numbers, laws and plain algorithms of the Motes particle engine, without `std` or an allocator.
//!
//! Most programs want the `motes` crate, or `motes-embedded` on a board. This crate is what they share.
//!
//! | To | See |
//! | --- | --- |
//! | describe a world | [`Body`], [`Rules`], [`Force`] |
//! | write a force of your own | [`ForceLaw`], [`PairLaw`], [`Number`], [`Vector`], [`SofteningLaw`] |
//! | add and turn curvy vectors | [`curvy`] |
//! | drive or write a backend | [`backend`] |
//!
//! ```
//! use motes_core::{Arena, Force, Rules, Shape, Weight, glam::DVec3};
//!
//! let forces = [Force::Weight(Weight::new(DVec3::new(0.0, -9.81, 0.0)))];
//! let mut rules = Rules::new(0.01, &forces);
//! rules.arena = Some(Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 5.0 }));
//! ```
//!
//! Structures that may gain fields are built like that: from a constructor, then by setting fields.
//!
//! # What stays
//!
//! A program that uses only what these pages show keeps working in every later release.
//!
//! The source has more public items, marked `#[doc(hidden)]`: the laws and algorithms that the backends
//! share. **They are outside that promise**, and may change in any release. A crate that uses them must
//! ask for one exact version of this one.
#![no_std]
#![forbid(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "index loops over axes read like the formulas they implement")]

mod body;
mod boundary;
mod exponential;
mod force;
mod number;
mod rules;
mod sinusoid;
mod softening;
mod spoon;
mod state;
mod vector;
mod wall;

pub mod backend;
pub mod curvy;

#[doc(hidden)]
pub mod boris;
#[doc(hidden)]
pub mod charges;
#[doc(hidden)]
pub mod declare;
#[doc(hidden)]
pub mod extras;
#[doc(hidden)]
pub mod features;
#[doc(hidden)]
pub mod formula;
#[doc(hidden)]
pub mod granular;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod merge;
#[doc(hidden)]
pub mod motion;
#[doc(hidden)]
pub mod multipole;
#[doc(hidden)]
pub mod pair;
#[doc(hidden)]
pub mod pairs;
#[doc(hidden)]
pub mod portable;
#[doc(hidden)]
pub mod pyramid;
#[doc(hidden)]
pub mod radau;
#[doc(hidden)]
pub mod scalar;
#[doc(hidden)]
pub mod solids;
#[doc(hidden)]
pub mod space;
#[doc(hidden)]
pub mod spin;
#[doc(hidden)]
pub mod step;
#[doc(hidden)]
pub mod strokes;
#[doc(hidden)]
pub mod subnormal;
#[doc(hidden)]
pub mod wisdom_holman;

pub use backend::{Backend, Event, EventKind, Fault};
pub use body::{Body, Particle, Record};
pub use boundary::{Axes, Boundary, BoundaryKind, Shear};
#[doc(inline)]
pub use features::Features;
pub use force::one_body::*;
pub use force::{Contact, CustomForces, Force, ForceLaw, FormulaForce, Mutual, PairForce, Solver};
#[doc(hidden)]
pub use force::{Kind, OneBody, Summation, one_body};
#[doc(inline)]
pub use formula::Formulas;
pub use glam;
#[doc(inline)]
pub use granular::{ContactSpring, Partner};
pub use number::{Mask, Number, Precision, Real};
#[doc(inline)]
pub use pair::{Pair, PairLaw, Pairwise};
pub use rules::{
    Arena, Charges, Collisions, Conductor, Curvy, CurvyRules, Emitter, Integrator, Rules, Shape, Solids,
    Transfer,
};
#[doc(hidden)]
pub use softening::Expansion;
pub use softening::{Floor, Grade, Plummer, Softening, SofteningLaw, Spline, Unsoftened};
pub use spoon::Spoon;
pub use state::{Progress, StateHash, StateHasher};
pub use vector::Vector;
pub use wall::{Shake, Wall};
