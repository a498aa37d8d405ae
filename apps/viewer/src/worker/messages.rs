//! What passes between the window and the simulation.

use std::path::PathBuf;
use std::sync::Arc;

use motes::curvy::Exchange;
use motes::glam::{DVec2, DVec3};
use motes::picture::View;
use motes::recording::Moment;
use motes::{BackendKind, Error, Settings, State, StateHash};
use serde::{Deserialize, Serialize};

use super::platform::Drawing;
use super::{Analysis, Edit, File, Grip, Saving, Scales, Source};
use crate::wire;

/// What the window asks for. Commands are obeyed in order.
#[derive(Serialize, Deserialize)]
pub enum Command {
    Open(Source),
    /// Opens the same scene with this many bodies.
    Regrind(usize),
    /// Opens this text in the scene's place.
    Rewrite(String),
    /// Goes back to step 0, with whatever was built there.
    Reset,
    Advance(u64),
    /// Drops the steps that have been asked for but not yet taken.
    Halt,
    /// Brings the hash and the plots up to date.
    Sample,
    Rewind(u64),
    MoveTo(#[serde(with = "wire")] BackendKind),
    /// All or none of these happen.
    Edit(Vec<Edit>),
    Grip(Option<Grip>),
    /// Keeps the present for `Undo`.
    Remember,
    Undo,
    Lens(Lens),
    /// Asks for the scene's text.
    Describe(#[serde(with = "wire")] View),
    /// Asks for a link.
    Share(#[serde(with = "wire")] View),
    Save(Saving, PathBuf),
}

/// The costly things that the window wants with each frame.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    pub bodies: bool,
    pub pyramid: bool,
    pub collisions: bool,
    pub forces_on: Option<u32>,
}

/// Only a browser's drawing can be encoded.
#[derive(Serialize, Deserialize)]
pub enum Event<D = Drawing> {
    Opened(Box<About>),
    Shown(Box<Shown<D>>),
    Analysed(Analysis),
    /// The scene's text, or why there is none.
    Described(Result<String, String>),
    Gift(Gift),
    Notice(String),
    Problem(#[serde(with = "wire")] Error),
    /// A step failed, or had a collision that the lens was waiting for.
    Stopped(Option<Box<Encounter>>),
    /// This many commands have been obeyed, and whether steps are still owed.
    Obeyed(u64, bool),
}

/// What only a page can hand to the user.
#[derive(Serialize, Deserialize)]
pub enum Gift {
    /// The part of an address after `#`.
    Link(String),
    Download(File),
}

/// What stays the same while a world runs.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub description: String,
    #[serde(with = "wire")]
    pub view: View,
    #[serde(with = "wire")]
    pub start: State,
    #[serde(with = "wire")]
    pub settings: Settings,
    /// Zero if it has no end.
    pub steps: u64,
    pub scales: Scales,
    /// Whether the number of bodies is the scene's `bodies.0.count`.
    pub resizable: bool,
    /// Whether it is the last world again, so that the camera should stay.
    pub again: bool,
}

/// A copy of the state, alone or as part of a moment to rewind to.
#[derive(Deserialize)]
pub enum Seen {
    State(#[serde(with = "wire")] State),
    #[serde(skip)]
    Moment(Box<Moment>),
}

impl Seen {
    pub fn state(&self) -> &State {
        match self {
            Self::State(state) => state,
            Self::Moment(moment) => moment.state(),
        }
    }
}

/// A moment arrives as its state.
impl Serialize for Seen {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Borrowed<'a>(#[serde(serialize_with = "state")] &'a State);
        fn state<S: serde::Serializer>(state: &&State, out: S) -> Result<S::Ok, S::Error> {
            wire::serialize(*state, out)
        }
        out.serialize_newtype_variant("Seen", 0, "State", &Borrowed(self.state()))
    }
}

/// A world as it now is.
#[derive(Serialize, Deserialize)]
pub struct Shown<D = Drawing> {
    /// Rises with every change to the world.
    pub serial: u64,
    /// Rises with every change to its scene.
    pub edition: u64,
    /// Rises when it comes to a step other than by stepping.
    pub jumps: u64,
    pub step: u64,
    /// The latest step that can be wound forward to.
    pub last_step: u64,
    #[serde(with = "wire")]
    pub settings: Settings,
    #[serde(with = "wire")]
    pub backend: BackendKind,
    pub device: String,
    pub step_seconds: Option<f64>,
    pub replaying: bool,
    pub can_undo: bool,
    pub drawing: D,
    /// The bodies, if they have been read since the last time.
    pub seen: Option<Arc<Seen>>,
    pub sample: Sample,
    pub cells: Vec<Cell>,
    /// The conductors that are dragged together.
    pub welds: Vec<Vec<usize>>,
    /// What each force does to the body that the lens is on.
    #[serde(with = "wire")]
    pub forces: Vec<DVec3>,
    /// How often all the bodies have been read, other than to draw them.
    pub readings: u64,
}

/// When the hash was last taken, and what it was.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sample {
    pub serial: u64,
    pub step: u64,
    #[serde(with = "wire")]
    pub hash: StateHash,
}

/// A cell of the pyramid.
#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub corners: [[f64; 3]; 2],
    pub level: usize,
}

/// A collision of two pucks.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Encounter {
    pub positions: [[f64; 2]; 2],
    pub radii: [f64; 2],
    /// Each puck's velocity and turn rate: initial, impulse, residual and final.
    pub stages: [[([f64; 2], f64); 2]; 4],
}

impl Encounter {
    pub fn new(positions: [DVec2; 2], radii: [f64; 2], exchange: Exchange<f64>) -> Self {
        let stages = [exchange.initial, exchange.impulse, exchange.residual, exchange.outgoing];
        let stages = stages.map(|pair| pair.map(|twist| (twist.velocity.0, twist.turn)));
        Self { positions: positions.map(Into::into), radii, stages }
    }
}
