//! The simulation thread's loop.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use motes::recording::Action;
use motes::wgpu_30::SharedDevice;
use motes::{BackendKind, Error, Hardware};

use super::analysis::Analyst;
use super::source::{Loaded, Watch};
use super::world::World;
use super::{About, Command, Event, Lens, Outbox, Scales, Source};

/// How often a scene's files are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(300);

pub struct Worker {
    outbox: Outbox,
    analyst: Analyst,
    device: SharedDevice,
    backend: BackendKind,
    /// What was last asked for, even if it has a mistake in it.
    wanted: Option<Source>,
    watch: Watch,
    loaded: Option<(Source, Loaded)>,
    world: Option<World>,
    lens: Lens,
    owed: u64,
}

impl Worker {
    pub fn new(outbox: Outbox, device: SharedDevice, backend: BackendKind) -> Self {
        let analyst = Analyst::new(outbox.clone());
        let (wanted, watch, loaded, world, lens) = Default::default();
        Self { outbox, analyst, device, backend, wanted, watch, loaded, world, lens, owed: 0 }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        let (mut obeyed, mut watched) = (0, Instant::now());
        loop {
            let mut patience = if self.owed > 0 { Duration::ZERO } else { WATCH_PERIOD };
            let before = (obeyed, self.owed);
            loop {
                match inbox.recv_timeout(std::mem::take(&mut patience)) {
                    Ok(command) => self.attempt(|worker| worker.obey(command)),
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                obeyed += 1;
            }
            if watched.elapsed() >= WATCH_PERIOD {
                watched = Instant::now();
                if let Some(source) = self.wanted.clone().filter(|_| self.watch.changed()) {
                    self.attempt(|worker| worker.open(source));
                }
            }
            self.attempt(Self::advance);
            self.attempt(Self::publish);
            if before != (obeyed, self.owed) {
                self.outbox.send(Event::Obeyed(obeyed, self.owed > 0));
            }
        }
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) {
        if let Err(error) = work(self) {
            self.outbox.send(Event::Problem(error));
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Error> {
        if matches!(command, Command::Open(_) | Command::Reset | Command::Halt | Command::Rewind(_)) {
            self.owed = 0;
        }
        match (command, &mut self.world) {
            (Command::Open(source), _) => return self.open(source),
            (Command::Reset, _) => {
                return self.loaded.take().map_or(Ok(()), |loaded| self.start(loaded, true));
            }
            (Command::Lens(lens), world) => {
                self.lens = lens;
                world.iter_mut().for_each(World::show_again);
            }
            (Command::Halt, _) | (_, None) => {}
            (Command::Advance(steps), Some(world)) => {
                self.owed += steps;
                world.steer(steps)?;
            }
            (Command::Sample, Some(world)) => world.sample()?,
            (Command::Rewind(step), Some(world)) => world.rewind(step)?,
            (Command::MoveTo(backend), Some(world)) => {
                world.move_to(hardware(backend, &self.device))?;
                self.backend = backend;
            }
            (Command::Act(action), Some(world)) => world.apply(action)?,
            (Command::Edit(edit), Some(world)) => {
                let mut settings = world.session.simulation().settings().clone();
                edit(&mut settings);
                world.apply(Action::Settings(Box::new(settings)))?;
            }
            (Command::Grip(grip), Some(world)) => world.grip(grip)?,
            (Command::Save(saving, path), Some(world)) => {
                let inputs = self.loaded.as_ref().map_or(&[][..], |(_, loaded)| loaded.scene().inputs());
                self.outbox.send(Event::Notice(saving.write(&mut world.session, &path, inputs)?));
            }
        }
        Ok(())
    }

    /// If the new world has a mistake in it, the old one stays.
    fn open(&mut self, source: Source) -> Result<(), Error> {
        if self.wanted.as_ref().is_none_or(|wanted| wanted.path != source.path) {
            self.watch = Watch::default();
        }
        self.watch.add(&source.path);
        let loaded = self.wanted.insert(source.clone()).load()?;
        match &loaded {
            Loaded::Scene(scene) => scene.inputs().iter().for_each(|path| self.watch.add(path)),
            Loaded::Recording(_) => self.watch = Watch::default(),
        }
        let again = self.loaded.as_ref().is_some_and(|(old, _)| old.path == source.path);
        self.start((source, loaded), again)
    }

    fn start(&mut self, (source, loaded): (Source, Loaded), again: bool) -> Result<(), Error> {
        let start = |backend| World::new(&loaded, hardware(backend, &self.device), &self.device);
        let (world, refusal) = match start(self.backend) {
            Ok(world) => (world, None),
            Err(refusal) => (start(BackendKind::Cpu)?, Some(refusal)),
        };
        let scene = loaded.scene();
        self.outbox.send(Event::Opened(Box::new(About {
            name: scene.name().into(),
            description: scene.description().into(),
            view: scene.view().clone(),
            start: scene.state().clone(),
            settings: scene.settings().clone(),
            scales: Scales::of(scene.state()),
            resizable: source.is_resizable(),
            source: source.clone(),
            again,
        })));
        let warnings = loaded.warnings();
        if !warnings.is_empty() {
            self.outbox.send(Event::Notice(warnings.join("\n")));
        }
        let serial = self.world.as_ref().map_or(0, World::serial);
        self.world = Some(world.following(serial));
        self.loaded = Some((source, loaded));
        self.owed = 0;
        refusal.map_or(Ok(()), |refusal| {
            let backend = std::mem::take(&mut self.backend);
            Err(Error::input(format!("this world cannot run on the {backend} backend: {refusal}")))
        })
    }

    fn advance(&mut self) -> Result<(), Error> {
        let Some(world) = self.world.as_mut().filter(|_| self.owed > 0) else { return Ok(()) };
        let outcome = world.step(&mut self.owed, self.lens);
        if outcome != Ok(None) {
            self.outbox.send(Event::Stopped(outcome.clone().unwrap_or_default().map(Box::new)));
        }
        outcome.map(drop)
    }

    fn publish(&mut self) -> Result<(), Error> {
        let Some(world) = &mut self.world else { return Ok(()) };
        if let Some(shown) = world.show(self.lens)? {
            self.outbox.send(Event::Shown(Box::new(shown)));
        }
        world.take_job().into_iter().for_each(|job| self.analyst.give(job));
        Ok(())
    }
}

fn hardware(backend: BackendKind, device: &SharedDevice) -> Hardware {
    let mut hardware = Hardware::from(backend);
    hardware.shared_device = Some(device.clone());
    hardware
}
