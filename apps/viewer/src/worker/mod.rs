//! What owns the simulation, on a thread or in a Web Worker, and the window's link to it.

mod analysis;
mod commands;
mod edit;
mod grip;
mod marks;
mod messages;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
pub mod platform;
mod save;
mod source;
mod timeline;
mod world;

use eframe::egui;
use motes::BackendKind;

pub use analysis::{Analysis, Scales, quantiles};
pub use edit::Edit;
pub use grip::{Grip, Held};
pub use messages::*;
pub use save::Saving;
pub use source::{File, Source};

use self::platform::{Line, Machine};

/// The bodies of a world this small are read on every frame, which costs less than drawing the panels.
pub const SMALL_WORLD: usize = 4096;

/// The window's end, which never has to wait for the simulation.
pub struct Link {
    line: Line,
    sent: u64,
    obeyed: u64,
    last_advance: u64,
    owing: bool,
    /// Whether the user has pressed something since the last change. One drag is then one thing to undo.
    pub is_fresh: bool,
    /// Whether a change has begun since this was last cleared.
    pub has_changed: bool,
}

impl Link {
    pub fn new(context: &egui::Context, machine: Machine, backend: BackendKind) -> Self {
        let line = Line::new(context, machine, backend);
        Self { line, sent: 0, obeyed: 0, last_advance: 0, owing: false, is_fresh: true, has_changed: false }
    }

    /// Returns the command's number.
    pub fn send(&mut self, command: Command) -> u64 {
        if self.line.restart_if_stuck(&command, self.is_idle()) {
            (self.sent, self.obeyed, self.last_advance, self.owing) = (0, 0, 0, false);
        }
        self.sent += 1;
        if matches!(command, Command::Advance(_)) {
            self.last_advance = self.sent;
        }
        self.line.send(command);
        self.sent
    }

    /// Sends a command that can be undone.
    pub fn change(&mut self, command: Command) -> u64 {
        if std::mem::take(&mut self.is_fresh) {
            self.has_changed = true;
            self.send(Command::Remember);
        }
        self.send(command)
    }

    /// If it is patient it waits for an event, unless all that was asked has been done.
    pub fn receive(&mut self, is_patient: bool) -> Option<Event> {
        let event = self.line.receive(is_patient && !self.is_idle())?;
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
