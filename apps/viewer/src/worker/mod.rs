//! The thread that owns the simulation, and the messages that pass between it and the window.

mod analysis;
mod grip;
mod save;
mod source;
mod thread;
mod timeline;
mod world;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use eframe::egui;
use motes::picture::View;
use motes::recording::{Action, Moment};
use motes::structures::Cell;
use motes::wgpu_30::{Drawing, SharedDevice};
use motes::{BackendKind, CurvyCollision, Error, Settings, State, StateHash};

pub use analysis::{Analysis, Scales, quantiles};
pub use grip::{Grip, Held};
pub use save::Saving;
pub use source::Source;

/// The bodies of a world this small are read on every frame, which costs less than drawing the panels.
pub const SMALL_WORLD: usize = 4096;

/// What the window asks for. Commands are obeyed in order.
pub enum Command {
    Open(Source),
    Reset,
    Advance(u64),
    /// Drops the steps that have been asked for but not yet taken.
    Halt,
    /// Brings the hash and the plots up to date.
    Sample,
    Rewind(u64),
    MoveTo(BackendKind),
    Act(Action),
    Edit(Box<dyn FnOnce(&mut Settings) + Send>),
    Grip(Option<Grip>),
    Lens(Lens),
    Save(Saving, PathBuf),
}

/// The costly things that the window wants with each frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lens {
    pub bodies: bool,
    pub pyramid: bool,
    pub collisions: bool,
}

pub enum Event {
    Opened(Box<About>),
    Shown(Box<Shown>),
    Analysed(Analysis),
    Notice(String),
    Problem(Error),
    /// A step failed, or had a collision that the lens was waiting for.
    Stopped(Option<Box<CurvyCollision>>),
    /// This many commands have been obeyed, and whether steps are still owed.
    Obeyed(u64, bool),
}

/// What stays the same while a world runs.
pub struct About {
    pub source: Source,
    pub name: String,
    pub description: String,
    pub view: View,
    pub start: State,
    pub settings: Settings,
    pub scales: Scales,
    /// Whether the number of bodies is the scene's `bodies.0.count`.
    pub resizable: bool,
    /// Whether it is the last world again, so that the camera should stay.
    pub again: bool,
}

/// A copy of the state, alone or as part of a moment to rewind to.
pub enum Seen {
    State(State),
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

/// A world as it now is.
#[derive(Clone)]
pub struct Shown {
    /// Rises with every change to the world.
    pub serial: u64,
    pub step: u64,
    /// The latest step that can be wound forward to.
    pub last_step: u64,
    pub settings: Settings,
    pub backend: BackendKind,
    pub device: String,
    pub step_seconds: Option<f64>,
    pub replaying: bool,
    pub drawing: Drawing,
    /// In a large world, older than the drawing unless the lens asks for it.
    pub seen: Arc<Seen>,
    pub sample: Sample,
    pub cells: Vec<Cell>,
    /// How often all the bodies have been read, other than to draw them.
    pub readings: u64,
}

/// When the hash was last taken, and what it was.
#[derive(Clone, Copy)]
pub struct Sample {
    pub serial: u64,
    pub step: u64,
    pub hash: StateHash,
}

/// Sends events, and wakes the window for them.
#[derive(Clone)]
struct Outbox(Sender<Event>, egui::Context);

impl Outbox {
    fn send(&self, event: Event) {
        if self.0.send(event).is_ok() {
            self.1.request_repaint();
        }
    }
}

/// The window's end, which never has to wait for the simulation.
pub struct Link {
    commands: Option<Sender<Command>>,
    events: Receiver<Event>,
    thread: Option<std::thread::JoinHandle<()>>,
    sent: u64,
    obeyed: u64,
    last_advance: u64,
    owing: bool,
}

impl Link {
    pub fn new(context: &egui::Context, device: SharedDevice, backend: BackendKind) -> Self {
        let ((commands, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let outbox = Outbox(outbox, context.clone());
        let thread =
            Some(std::thread::spawn(move || thread::Worker::new(outbox, device, backend).run(&inbox)));
        Self { commands: Some(commands), events, thread, sent: 0, obeyed: 0, last_advance: 0, owing: false }
    }

    /// Returns the command's number.
    pub fn send(&mut self, command: Command) -> u64 {
        self.sent += 1;
        if matches!(command, Command::Advance(_)) {
            self.last_advance = self.sent;
        }
        self.commands.as_ref().and_then(|commands| commands.send(command).ok());
        self.sent
    }

    pub fn receive(&mut self) -> Option<Event> {
        self.note(self.events.try_recv())
    }

    /// Waits for an event, unless all that was asked has been done.
    pub fn receive_until_idle(&mut self) -> Option<Event> {
        if self.is_idle() { None } else { self.note(self.events.recv().map_err(TryRecvError::from)) }
    }

    fn note(&mut self, received: Result<Event, TryRecvError>) -> Option<Event> {
        let event = match received {
            Err(TryRecvError::Disconnected) if self.commands.take().is_some() => {
                Event::Problem(Error::run("the simulation has crashed; the terminal says why"))
            }
            other => other.ok()?,
        };
        if let Event::Obeyed(count, owing) = event {
            self.obeyed = count;
            self.owing = owing;
        }
        Some(event)
    }

    pub fn has_obeyed(&self, command: u64) -> bool {
        self.obeyed >= command
    }

    pub fn is_stepping(&self) -> bool {
        self.owing || !self.has_obeyed(self.last_advance)
    }

    pub fn is_idle(&self) -> bool {
        !self.owing && self.has_obeyed(self.sent)
    }
}

/// Waits for the step in hand, since a driver may crash if the process ends while it works.
impl Drop for Link {
    fn drop(&mut self) {
        self.commands = None;
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}
