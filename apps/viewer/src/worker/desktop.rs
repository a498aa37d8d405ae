//! On a desktop the simulation has a thread, and shares the window's device.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use eframe::egui;
use motes::files::{Output, check_output, write_atomically};
use motes::picture::Image;
use motes::recording::Session;
pub use motes::wgpu_30::{Drawing, SharedDevice as Machine};
use motes::{BackendKind, Error, Hardware};
use pollster::block_on;

use super::analysis::Job;
use super::commands::{WATCH_PERIOD, Worker};
use super::{Command, Event};

pub const MOST_BODIES: usize = motes::limits::MOST_BODIES;
/// For the moments to rewind to, and again for those to undo to.
pub const MOST_KEPT_BYTES: usize = 400 << 20;

pub(super) struct Line {
    commands: Option<Sender<Command>>,
    events: Receiver<Event>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Line {
    pub fn new(context: &egui::Context, machine: Machine, backend: BackendKind) -> Self {
        let ((commands, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let outbox = Outbox(outbox, context.clone());
        let thread = std::thread::spawn(move || serve(Worker::new(outbox, machine, backend), &inbox));
        Self { commands: Some(commands), events, thread: Some(thread) }
    }

    /// A thread cannot be ended from outside.
    pub fn restart_if_stuck(&mut self, _next: &Command, _is_idle: bool) -> bool {
        false
    }

    pub fn send(&mut self, command: Command) {
        self.commands.as_ref().and_then(|commands| commands.send(command).ok());
    }

    pub fn receive(&mut self, waits: bool) -> Option<Event> {
        match if waits { self.events.recv().map_err(TryRecvError::from) } else { self.events.try_recv() } {
            Err(TryRecvError::Disconnected) if self.commands.take().is_some() => {
                Some(Event::Problem(Error::run("the simulation has crashed; the terminal says why")))
            }
            other => other.ok(),
        }
    }
}

/// Waits for the step in hand, since a driver may crash if the process ends while it works.
impl Drop for Line {
    fn drop(&mut self) {
        self.commands = None;
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}

fn serve(mut worker: Worker, inbox: &Receiver<Command>) {
    loop {
        let mut patience = if worker.owes_steps() { Duration::ZERO } else { WATCH_PERIOD };
        loop {
            match inbox.recv_timeout(std::mem::take(&mut patience)) {
                Ok(command) => block_on(worker.hear(Ok(command))),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        block_on(worker.work());
    }
}

/// Sends events, and wakes the window for them.
#[derive(Clone)]
pub(super) struct Outbox(Sender<Event>, egui::Context);

impl Outbox {
    pub fn send(&self, event: Event) {
        if self.0.send(event).is_ok() {
            self.1.request_repaint();
        }
    }

    /// Refuses to write over `inputs`, or one file over another.
    pub fn check(&self, files: &[PathBuf], inputs: &[PathBuf]) -> Result<(), Error> {
        (0..files.len()).try_for_each(|place| {
            check_output(&files[place], Output::Any, &[inputs, &files[..place]].concat())
        })
    }

    pub fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
        write_atomically(path, |out| out.write_all(&bytes))
    }

    pub fn write_picture(&self, path: &Path, image: &Image) -> Result<(), Error> {
        image.save(path)
    }
}

pub(super) struct Analyst(Sender<Job>);

impl Analyst {
    pub fn new(outbox: Outbox) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            while let Ok(job) = inbox.recv() {
                let start = Instant::now();
                outbox.send(Event::Analysed(inbox.try_iter().last().unwrap_or(job).analyse()));
                // Leaves most of a core to the steps.
                std::thread::sleep(2 * start.elapsed());
            }
        });
        Self(jobs)
    }

    pub fn give(&self, job: Job) {
        self.0.send(job).ok();
    }
}

/// Steps and draws one session.
pub(super) struct Runner {
    machine: Machine,
    backend: BackendKind,
    drawing: Drawing,
}

impl Runner {
    pub fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), backend: BackendKind::Cpu, drawing: Drawing::new(machine) }
    }

    pub async fn move_to(&mut self, session: &mut Session, backend: BackendKind) -> Result<(), Error> {
        let mut hardware = Hardware::from(backend);
        hardware.shared_device = Some(self.machine.clone());
        session.simulation_mut().move_to(hardware).map(|()| self.backend = backend)
    }

    /// The backend, and the name of its device.
    pub fn place(&self, session: &Session) -> (BackendKind, String) {
        (self.backend, session.simulation().device().into())
    }

    pub async fn step(&mut self, session: &mut Session, steps: u64) -> Result<(), Error> {
        session.step(steps)
    }

    pub fn draw(&mut self, session: &mut Session, has_changed: bool) -> Result<Drawing, Error> {
        if has_changed {
            session.simulation_mut().draw(&mut self.drawing)?;
        }
        Ok(self.drawing.clone())
    }
}
