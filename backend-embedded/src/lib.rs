//! The Motes backend for microcontrollers: no `std`, no allocator, and only the code and storage that a
//! scene uses.
//!
//! ```
//! use motes_embedded::motes_core::{Force, Record, Rules, Vector, Weight, glam::DVec3};
//! use motes_embedded::{Plan, world};
//!
//! const RULES: Rules = Rules::new(0.5, &[Force::Weight(Weight::new(DVec3::NEG_Y))]);
//! const PLAN: Plan = Plan::new(&RULES, 16);
//! type World = world!(f32, 2, PLAN);
//!
//! let mut world = World::new(); // It is a `const fn`, so this can be a `static`.
//! world.add(Record::new(0, Vector([0.0, 10.0]), 1.0))?;
//! world.advance(&RULES, &(), 2)?;
//! assert_eq!(world.bodies()[0].velocity, Vector([0.0, -1.0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `motes firmware` writes a [`Scene`] and such a type from a scene file, and a [`Painter`] draws it. A
//! [`Session`] takes a player's inputs, and logs them. On a host, the `alloc` feature adds `HeapWorld`, which runs any rules.
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod backend;
mod draw;
mod input;
mod plan;
mod scene;
mod session;
#[doc(hidden)]
pub mod storage;
mod world;

pub use draw::{DrawError, Ink, Painter, Palette, Patches, Viewport};
pub use input::Input;
#[doc(inline)]
pub use motes_core::scalar::{Features, Full, Lack};
pub use plan::Plan;
pub use scene::{Colouring, Scene, View};
pub use session::Session;
#[doc(inline)]
pub use storage::Storage;
pub use world::World;
#[cfg(feature = "alloc")]
pub use world::{HOST_CAPACITY, HeapWorld};
pub use {embedded_graphics, motes_core};
