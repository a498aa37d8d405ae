//! Obeying the window.

use std::time::Duration;

use motes::{BackendKind, Error};
use web_time::Instant;

use super::platform::{Analyst, Machine, Outbox};
use super::source::{Opened, Watch};
use super::world::World;
use super::{Command, Event, Gift, Lens, Source};

/// How often a scene's files are looked at.
pub const WATCH_PERIOD: Duration = Duration::from_millis(300);

pub struct Worker {
    outbox: Outbox,
    analyst: Analyst,
    machine: Machine,
    backend: BackendKind,
    /// What was last asked for, even if it has a mistake in it.
    wanted: Option<Source>,
    watch: Watch,
    watched: Instant,
    world: Option<World>,
    /// The last world that the user had changed and then left, for `Undo`.
    former: Option<World>,
    lens: Lens,
    owed: u64,
    obeyed: u64,
    /// What the window last heard of those two.
    told: (u64, bool),
}

impl Worker {
    pub fn new(outbox: Outbox, machine: Machine, backend: BackendKind) -> Self {
        let (analyst, watched) = (Analyst::new(outbox.clone()), Instant::now());
        let (wanted, watch, world, former, lens, owed, obeyed, told) = Default::default();
        Self {
            outbox,
            analyst,
            machine,
            backend,
            wanted,
            watch,
            watched,
            world,
            former,
            lens,
            owed,
            obeyed,
            told,
        }
    }

    pub fn owes_steps(&self) -> bool {
        self.owed > 0
    }

    /// A command may have been refused on its way.
    pub async fn hear(&mut self, command: Result<Command, Error>) {
        let outcome = async { self.obey(command?).await }.await;
        self.report(outcome);
        self.obeyed += 1;
    }

    /// Takes some of the steps that are owed, and tells the window what is new.
    pub async fn work(&mut self) {
        if self.watched.elapsed() >= WATCH_PERIOD {
            self.watched = Instant::now();
            if let Some(source) = self.wanted.as_ref().filter(|_| self.watch.changed()) {
                let outcome = self.open(Source { files: Vec::new(), ..source.clone() }).await;
                self.report(outcome);
            }
        }
        let outcome = self.advance().await;
        self.report(outcome);
        let outcome = self.publish();
        self.report(outcome);
        let news = (self.obeyed, self.owes_steps());
        if std::mem::replace(&mut self.told, news) != news {
            self.outbox.send(Event::Obeyed(news.0, news.1));
        }
    }

    fn report(&self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.outbox.send(Event::Problem(error));
        }
    }

    async fn obey(&mut self, command: Command) -> Result<(), Error> {
        if matches!(command, Command::Reset | Command::Halt | Command::Rewind(_) | Command::Undo) {
            self.owed = 0;
        }
        match (command, &mut self.world) {
            (Command::Open(source), _) => self.open(source).await?,
            (Command::Lens(lens), world) => {
                self.lens = lens;
                world.iter_mut().for_each(World::show_again);
            }
            (Command::Halt, _) | (_, None) => {}
            (Command::Regrind(count), Some(world)) => {
                let source = world.opened.source.with_count(count);
                self.open(source).await?;
            }
            (Command::Rewrite(text), Some(world)) => {
                let mut source = world.opened.source.with_text(text);
                source.overrides.retain(|_| !world.is_edited());
                self.open(source).await?;
            }
            (Command::Reset, Some(world)) => {
                if world.reset()? {
                    let notice = "The forces are as they were at step 0. To start with others, pause, reset, and then change them.";
                    self.outbox.send(Event::Notice(notice.into()));
                }
            }
            (Command::Advance(steps), Some(world)) => {
                self.owed += steps;
                world.steer(steps)?;
            }
            (Command::Sample, Some(world)) => world.sample()?,
            (Command::Rewind(step), Some(world)) => world.rewind(step)?,
            (Command::MoveTo(backend), Some(world)) => {
                world.move_to(backend).await?;
                self.backend = backend;
                world.sample()?;
            }
            (Command::Edit(edits), Some(world)) => world.edit(edits)?,
            (Command::Grip(grip), Some(world)) => world.grip(grip)?,
            (Command::Remember, Some(world)) => world.remember(),
            (Command::Undo, Some(world)) => {
                if let (false, Some(former)) = (world.undo()?, &self.former) {
                    self.wanted = Some(former.opened.source.clone());
                    self.watch = Watch::default();
                    self.former.take().into_iter().for_each(|former| drop(self.enter(former)));
                }
            }
            (Command::Describe(view), Some(world)) => {
                let text = world.settled()?.text(&world.opened, &view);
                self.outbox.send(Event::Described(text.map_err(|error| error.to_string())));
            }
            (Command::Share(view), Some(world)) => {
                let link = world.settled()?.link(&world.opened, &view)?;
                self.outbox.send(Event::Gift(Gift::Link(link)));
            }
            (Command::Save(saving, path), Some(world)) => {
                let notice = saving.save(&mut world.session, &path, &world.opened.inputs, &self.outbox)?;
                self.outbox.send(Event::Notice(notice));
            }
        }
        Ok(())
    }

    /// If the new world has a mistake in it, the old one stays.
    async fn open(&mut self, source: Source) -> Result<(), Error> {
        if self.wanted.as_ref().is_none_or(|wanted| wanted.path != source.path) {
            self.watch = Watch::default();
        }
        self.watch.add(&source.path);
        self.wanted = Some(source.clone());
        let (mut opened, session, warnings) = Opened::read(source)?;
        match opened.text {
            Some(_) => opened.inputs.iter().for_each(|path| self.watch.add(path)),
            None => self.watch = Watch::default(),
        }
        opened.about.again =
            self.world.as_ref().is_some_and(|old| old.opened.source.path == opened.source.path);
        let mut world = World::new(opened, session, &self.machine)?;
        let moved = if self.backend == BackendKind::Cpu { Ok(()) } else { world.move_to(self.backend).await };
        self.former = self.enter(world).filter(World::is_edited).or(self.former.take());
        if !warnings.is_empty() {
            self.outbox.send(Event::Notice(warnings.join("\n")));
        }
        moved.map_err(|refusal| {
            let backend = std::mem::take(&mut self.backend);
            Error::input(format!("this world cannot run on the {backend} backend: {refusal}"))
        })
    }

    /// Returns the world that it leaves.
    fn enter(&mut self, mut world: World) -> Option<World> {
        self.outbox.send(Event::Opened(Box::new(world.opened.about.clone())));
        world.follow(self.world.as_ref().map_or(0, World::serial));
        self.owed = 0;
        self.world.replace(world)
    }

    async fn advance(&mut self) -> Result<(), Error> {
        let Some(world) = self.world.as_mut().filter(|_| self.owed > 0) else { return Ok(()) };
        let outcome = world.step(&mut self.owed, self.lens).await;
        if outcome != Ok(None) {
            self.outbox.send(Event::Stopped(outcome.clone().unwrap_or_default().map(Box::new)));
        }
        outcome.map(drop)
    }

    fn publish(&mut self) -> Result<(), Error> {
        let Some(world) = &mut self.world else { return Ok(()) };
        if let Some(mut shown) = world.show(self.lens)? {
            shown.can_undo |= self.former.is_some();
            self.outbox.send(Event::Shown(Box::new(shown)));
        }
        world.take_job().into_iter().for_each(|job| self.analyst.give(job));
        Ok(())
    }
}
