//! In a browser the simulation has a Web Worker, which sends the page a copy of the bodies to draw.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use eframe::egui;
use motes::picture::Image;
use motes::recording::Session;
use motes::{BackendKind, Error};
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::analysis::Job;
use super::commands::Worker;
use super::{Analysis, Command, Event, File, Gift};
use crate::web::card::Card;
use crate::web::child::{self, Child};
use crate::wire;

pub const MOST_BODIES: usize = 300_000;
/// For the moments to rewind to, and again for those to undo to.
pub const MOST_KEPT_BYTES: usize = 100 << 20;
pub const SIMULATION: &str = "simulation";
pub const ANALYSIS: &str = "analysis";
/// A worker that has been busy and silent for this long is replaced when the user opens another world.
const PATIENCE: Duration = Duration::from_secs(3);

/// The workers share nothing with the page.
#[derive(Clone)]
pub struct Machine;

pub(super) struct Line {
    context: egui::Context,
    events: Rc<RefCell<VecDeque<Event>>>,
    child: Option<Child>,
    last_word: Instant,
}

impl Line {
    pub fn new(context: &egui::Context, _: Machine, _: BackendKind) -> Self {
        let events = Rc::new(RefCell::new(VecDeque::new()));
        let (inbox, window) = (events.clone(), context.clone());
        let hear = move |event: Result<Event, Error>| {
            inbox.borrow_mut().push_back(event.unwrap_or_else(Event::Problem));
            window.request_repaint();
        };
        let child = Child::spawn(SIMULATION, hear.clone()).map_err(|error| hear(Err(error))).ok();
        Self { context: context.clone(), events, child, last_word: Instant::now() }
    }

    pub fn restart_if_stuck(&mut self, next: &Command, is_idle: bool) -> bool {
        if is_idle {
            self.last_word = Instant::now();
        }
        let is_stuck = matches!(next, Command::Open(_)) && self.last_word.elapsed() > PATIENCE;
        if is_stuck {
            *self = Self::new(&self.context, Machine, BackendKind::Cpu);
        }
        is_stuck
    }

    pub fn send(&mut self, command: Command) {
        self.child.iter().for_each(|child| child.send(&command));
    }

    /// A page cannot wait.
    pub fn receive(&mut self, _waits: bool) -> Option<Event> {
        self.events.borrow_mut().pop_front().inspect(|_| self.last_word = Instant::now())
    }
}

pub fn serve_simulation() {
    let inbox = Rc::new(RefCell::new(VecDeque::new()));
    // It is out of here while it works.
    let idle = Rc::new(RefCell::new(Some(Worker::new(Outbox, Machine, BackendKind::Cpu))));
    child::listen(move |command| {
        inbox.borrow_mut().push_back(command);
        let (Some(mut worker), inbox, idle) = (idle.take(), inbox.clone(), idle.clone()) else { return };
        wasm_bindgen_futures::spawn_local(async move {
            while worker.owes_steps() || !inbox.borrow().is_empty() {
                child::pause().await;
                for command in inbox.take() {
                    worker.hear(command).await;
                }
                worker.work().await;
            }
            idle.replace(Some(worker));
        });
    });
}

pub fn serve_analysis() {
    child::listen(|job: Result<Job, Error>| job.iter().for_each(|job| child::reply(&job.analyse())));
}

#[derive(Clone)]
pub(super) struct Outbox;

impl Outbox {
    pub fn send(&self, event: Event) {
        child::reply(&event);
    }

    /// A download replaces nothing.
    pub fn check(&self, _files: &[PathBuf], _inputs: &[PathBuf]) -> Result<(), Error> {
        Ok(())
    }

    pub fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<(), Error> {
        self.send(Event::Gift(Gift::Download(File { name: path.display().to_string(), bytes })));
        Ok(())
    }

    pub fn write_picture(&self, path: &Path, image: &Image) -> Result<(), Error> {
        let mut bytes = Vec::new();
        image.write_png(&mut bytes).map_err(|error| Error::run(error.to_string()))?;
        self.write(path, bytes)
    }
}

pub(super) struct Analyst(Rc<RefCell<Desk>>);

#[derive(Default)]
struct Desk {
    child: Option<Child>,
    is_busy: bool,
    next: Option<Job>,
}

impl Desk {
    fn hand_over(&mut self) {
        if let Some((child, job)) = self.child.as_ref().zip(self.next.take_if(|_| !self.is_busy)) {
            child.send(&job);
            self.is_busy = true;
        }
    }
}

impl Analyst {
    pub fn new(outbox: Outbox) -> Self {
        let desk = Rc::new(RefCell::new(Desk::default()));
        let (shared, sender) = (desk.clone(), outbox.clone());
        let child = Child::spawn(ANALYSIS, move |analysis: Result<Analysis, Error>| {
            sender.send(analysis.map_or_else(Event::Problem, Event::Analysed));
            let mut desk = shared.borrow_mut();
            desk.is_busy = false;
            desk.hand_over();
        });
        desk.borrow_mut().child = child.map_err(|error| outbox.send(Event::Problem(error))).ok();
        Self(desk)
    }

    pub fn give(&self, job: Job) {
        let mut desk = self.0.borrow_mut();
        desk.next = Some(job);
        desk.hand_over();
    }
}

/// The bodies as `render/texels.wgsl` reads them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Drawing(#[serde(with = "wire")] pub Vec<u8>);

impl Drawing {
    pub fn count(&self) -> u32 {
        (self.0.len() / size_of::<[u32; 16]>()) as u32
    }
}

/// Steps and draws one session. With a card, the session stays on the CPU and adopts what the card works out.
pub(super) struct Runner {
    backend: BackendKind,
    card: Option<Card>,
}

impl Runner {
    pub fn new(_: &Machine) -> Self {
        Self { backend: BackendKind::Cpu, card: None }
    }

    pub async fn move_to(&mut self, session: &mut Session, backend: BackendKind) -> Result<(), Error> {
        let simulation = session.simulation_mut();
        self.card = match backend {
            BackendKind::Gpu => Some(Card::open(simulation.precision(), simulation.dimensions()).await?),
            _ => simulation.move_to(backend).map(|()| None)?,
        };
        self.backend = backend;
        Ok(())
    }

    /// The backend, and the name of its device.
    pub fn place(&self, session: &Session) -> (BackendKind, String) {
        (self.backend, self.card.as_ref().map_or(session.simulation().device(), Card::name).into())
    }

    pub async fn step(&mut self, session: &mut Session, mut steps: u64) -> Result<(), Error> {
        let Some(card) = &mut self.card else { return session.step(steps) };
        while steps > 0 {
            let (run, state) = (steps.min(session.steps_to_next_entry()), session.simulation_mut().state()?);
            let simulation = session.simulation();
            match card.after(state, &simulation.rules(), simulation.custom_forces(), run).await? {
                Some(state) => session.adopt(state)?,
                // The CPU meets the same blow-up, and explains it.
                None => session.step(run)?,
            }
            steps -= run;
        }
        Ok(())
    }

    pub fn draw(&mut self, session: &mut Session, _has_changed: bool) -> Result<Drawing, Error> {
        let mut bytes = Vec::with_capacity(session.simulation().body_count() * size_of::<[u32; 16]>());
        session.simulation_mut().for_each_body(|body| {
            let vectors =
                [(body.position, body.radius), (body.velocity, body.mass), (body.half, body.charge)];
            let texels = vectors.map(|(vector, last)| vector.extend(last).as_vec4().to_array());
            bytes.extend(bytemuck::bytes_of(&texels));
            let rest = [(body.turn as f32).to_bits(), body.id, body.fixed.into(), body.kind.into()];
            bytes.extend(bytemuck::bytes_of(&rest));
        })?;
        Ok(Drawing(bytes))
    }
}
