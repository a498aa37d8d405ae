//! One running world: its steps, its samples and what the window is shown of it.

mod history;

use std::sync::Arc;
use std::time::Duration;

use motes::recording::Session;
use motes::{BackendKind, Error};
use web_time::Instant;

use self::history::History;
use super::analysis::Job;
use super::grip::Hand;
use super::platform::{Machine, Runner};
use super::source::Opened;
use super::timeline::Timeline;
use super::{Cell, Encounter, Lens, SMALL_WORLD, Sample, Seen, Shown};

/// Steps are taken in runs about this long, so that commands are heard between them.
const RUN_SECONDS: f64 = 0.04;
/// A running world is sampled no more often than this, nor for more than a twentieth of the time.
const SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// One of a few bodies is sampled more often, for smooth plots.
const QUICK_PERIOD: Duration = Duration::from_millis(50);
const FEW_BODIES: usize = 200;
/// Nor is a large one sampled on more than one frame in this many.
const FRAMES_PER_SAMPLE: u64 = 8;

pub struct World {
    pub opened: Opened,
    pub session: Session,
    runner: Runner,
    drawn: Option<u64>,
    hand: Hand,
    timeline: Timeline,
    history: History,
    serial: u64,
    shown: Option<u64>,
    seen: Arc<Seen>,
    seen_serial: u64,
    /// Whether the window has yet to get that.
    is_seen_new: bool,
    sample: Sample,
    next_sample: Instant,
    job: Option<Job>,
    step_seconds: Option<f64>,
    readings: u64,
}

impl World {
    pub fn new(opened: Opened, mut session: Session, machine: &Machine) -> Result<Self, Error> {
        let moment = session.save()?;
        let hash = moment.hash();
        let seen = Arc::new(Seen::Moment(Box::new(moment)));
        Ok(Self {
            history: History::new(&seen, session.simulation().settings()),
            opened,
            session,
            runner: Runner::new(machine),
            drawn: None,
            hand: Hand::default(),
            timeline: Timeline::new(seen.clone()),
            serial: 0,
            shown: None,
            seen,
            seen_serial: 0,
            is_seen_new: true,
            sample: Sample { serial: 0, step: 0, hash },
            next_sample: Instant::now() + SAMPLE_PERIOD,
            job: None,
            step_seconds: None,
            readings: 0,
        })
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Numbers its changes after those of the world before it, whose analysis may still be on its way.
    pub fn follow(&mut self, serial: u64) {
        self.sample().ok();
        self.serial = self.serial.max(serial) + 1;
        (self.seen_serial, self.sample.serial, self.is_seen_new) = (self.serial, self.serial, true);
        self.post_job();
    }

    /// Takes some of the steps that are owed. The lens may stop it at a collision, which it returns.
    pub async fn step(&mut self, owed: &mut u64, lens: Lens) -> Result<Option<Encounter>, Error> {
        let steps = self.step_seconds.map_or(1, |seconds| (RUN_SECONDS / seconds) as u64).clamp(1, *owed);
        let (start, before) = (Instant::now(), self.now());
        let outcome = match self.settled() {
            Err(error) => Err(error),
            Ok(_) if lens.collisions => self.step_to_collision(steps),
            Ok(_) => self.runner.step(&mut self.session, steps).await.map(|()| None),
        };
        *owed = if matches!(outcome, Ok(None)) { *owed - steps } else { 0 };
        // After a blow-up there is nothing new to show.
        if outcome.is_ok() || self.session.simulation_mut().hash().is_ok() {
            self.timeline.forget_after(before);
            self.serial += 1;
        }
        let seconds = start.elapsed().as_secs_f64() / steps as f64;
        // A first step may compile shaders, so a much faster one replaces it outright.
        let old = self.step_seconds.filter(|&old| old < 4.0 * seconds).unwrap_or(seconds);
        // A browser's clock may not have moved at all.
        self.step_seconds = Some((old + 0.1 * (seconds - old)).max(1e-7));
        outcome
    }

    fn step_to_collision(&mut self, most: u64) -> Result<Option<Encounter>, Error> {
        for _ in 0..most {
            let found = self.session.simulation_mut().step_to_curvy_collisions(1)?;
            // A replay's actions for the step just reached.
            self.session.step(0)?;
            if let Some(collision) = found.first() {
                return Ok(Some(Encounter::new(collision.positions, collision.radii, collision.exchange)));
            }
        }
        Ok(None)
    }

    pub async fn move_to(&mut self, backend: BackendKind) -> Result<(), Error> {
        self.runner.move_to(&mut self.session, backend).await?;
        (self.step_seconds, self.drawn, self.shown) = (None, None, None);
        Ok(())
    }

    /// Reads the whole state, for the hash, the plots and the timeline.
    pub fn sample(&mut self) -> Result<(), Error> {
        if self.sample.serial == self.serial {
            return Ok(());
        }
        let start = Instant::now();
        let moment = self.session.save()?;
        let hash = moment.hash();
        self.see(Seen::Moment(Box::new(moment)));
        self.sample = Sample { serial: self.serial, step: self.now(), hash };
        // A moment in mid-drag would come back with nobody holding the thing.
        if self.hand.is_empty() {
            self.timeline.keep(self.seen.clone());
        }
        self.post_job();
        self.show_again();
        let period = if self.seen.state().bodies.len() <= FEW_BODIES { QUICK_PERIOD } else { SAMPLE_PERIOD };
        self.next_sample = start + period.max(20 * start.elapsed());
        Ok(())
    }

    pub fn take_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    pub fn show_again(&mut self) {
        self.shown = None;
    }

    /// What has not been shown yet.
    pub fn show(&mut self, lens: Lens) -> Result<Option<Shown>, Error> {
        if self.shown.replace(self.serial) == Some(self.serial) {
            return Ok(None);
        }
        let small = self.session.simulation().body_count() <= SMALL_WORLD;
        if Instant::now() >= self.next_sample
            && (small || self.serial >= self.sample.serial + FRAMES_PER_SAMPLE)
        {
            self.sample()?;
            self.shown = Some(self.serial);
        }
        if (small || lens.bodies) && self.seen_serial != self.serial {
            let state = self.session.simulation_mut().state()?;
            self.see(Seen::State(state));
        }
        let (step, replaying, welds) = (self.now(), self.session.is_replaying(), self.welds());
        let (backend, device) = self.runner.place(&self.session);
        let drawing = self.runner.draw(&mut self.session, self.drawn != Some(self.serial))?;
        self.drawn = Some(self.serial);
        let simulation = self.session.simulation_mut();
        let cells = if lens.pyramid { simulation.pyramid_cells()? } else { Vec::new() };
        Ok(Some(Shown {
            serial: self.serial,
            edition: self.history.edition,
            jumps: self.history.jumps,
            step,
            last_step: self.timeline.last_step().max(step),
            settings: simulation.settings().clone(),
            backend,
            device,
            step_seconds: self.step_seconds,
            replaying,
            can_undo: self.history.can_undo(),
            drawing,
            seen: std::mem::take(&mut self.is_seen_new).then(|| self.seen.clone()),
            sample: self.sample,
            cells: cells
                .iter()
                .map(|cell| Cell { corners: [cell.min.into(), cell.max.into()], level: cell.level })
                .collect(),
            welds,
            // The body may have gone.
            forces: lens.forces_on.and_then(|id| simulation.forces_on(id).ok()).unwrap_or_default(),
            readings: self.readings,
        }))
    }

    fn now(&self) -> u64 {
        self.session.simulation().progress().step
    }

    fn see(&mut self, seen: Seen) {
        (self.seen, self.seen_serial, self.is_seen_new) = (Arc::new(seen), self.serial, true);
        self.readings += 1;
    }

    fn post_job(&mut self) {
        let settings = self.session.simulation().settings().clone();
        let is_in_doubt = self.is_edited() && self.seen.state().bodies.len() <= SMALL_WORLD;
        self.job = Some(Job { serial: self.serial, seen: self.seen.clone(), settings, is_in_doubt });
    }
}
