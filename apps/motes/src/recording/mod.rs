//! Playing with a world, and replaying that exactly.
//!
//! ```
//! use motes::recording::{Action, Session, Stir};
//! use motes::{BackendKind, Scene, glam::DVec3};
//!
//! let scene = Scene::load_with("dust-cloud", &["bodies.0.count=200"])?;
//! let mut session = Session::new(&scene, BackendKind::Cpu)?;
//! session.step(10)?;
//! session.apply(Action::Stir(Stir::new(DVec3::ZERO, 0.5, DVec3::X, 20.0)))?;
//! session.step(10)?;
//! let recording = session.recording()?;
//!
//! let mut replay = Session::replay(&recording, BackendKind::Embedded)?;
//! replay.step(recording.scene().steps())?;
//! assert_eq!(replay.hash()?, session.hash()?);
//! # Ok::<(), motes::Error>(())
//! ```

mod action;
mod board_log;
mod file;
mod history;
mod session;
mod stir;

use motes_core::StateHash;
use motes_core::backend::PHYSICS_VERSION;

pub use action::Action;
pub use session::{Moment, Session};
pub use stir::Stir;

use crate::Scene;

/// A world's start and all that was done to it. It needs no other file.
#[derive(Clone, Debug)]
pub struct Recording {
    scene: Scene,
    physics_version: u32,
    /// In the order in which they happened. The last is a hash.
    entries: Vec<Entry>,
}

/// What happened once `step` steps had been taken.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    step: u64,
    note: Note,
}

#[derive(Clone, Debug, PartialEq)]
enum Note {
    Action(Action),
    Hash(u64),
}

impl Recording {
    /// The world at the start. Its [`steps`](Scene::steps) are the recording's length.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Each action in order, with the number of steps taken before it.
    pub fn actions(&self) -> impl Iterator<Item = (u64, &Action)> {
        self.entries.iter().filter_map(|entry| match &entry.note {
            Note::Action(action) => Some((entry.step, action)),
            Note::Hash(_) => None,
        })
    }

    /// The hashes that were noted on the way, with their steps. The last is that of the end.
    pub fn hashes(&self) -> impl Iterator<Item = (u64, StateHash)> {
        self.entries.iter().filter_map(|entry| match entry.note {
            Note::Hash(hash) => Some((entry.step, StateHash(hash))),
            Note::Action(_) => None,
        })
    }

    /// What to tell the user if it is from a release that rounds differently. Its hashes are then not checked.
    pub fn warning(&self) -> Option<String> {
        (self.physics_version != PHYSICS_VERSION).then(|| {
            format!(
                "the recording has physics version {} and this release has {PHYSICS_VERSION}, \
                 so it replays with different rounding and its hashes are not checked",
                self.physics_version
            )
        })
    }
}
