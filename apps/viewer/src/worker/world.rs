//! One running world: its steps, its samples and what the window is shown of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use motes::recording::{Action, Session};
use motes::wgpu_30::{Drawing, SharedDevice};
use motes::{BackendKind, CurvyCollision, Error, Hardware};

use super::analysis::Job;
use super::grip::Hand;
use super::source::Loaded;
use super::timeline::Timeline;
use super::{Grip, Lens, SMALL_WORLD, Sample, Seen, Shown};

/// Steps are taken in runs about this long, so that commands are heard between them.
const RUN_SECONDS: f64 = 0.04;
/// A running world is sampled no more often than this, nor for more than a twentieth of the time.
const SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// Nor is a large one sampled on more than one frame in this many.
const FRAMES_PER_SAMPLE: u64 = 8;

pub struct World {
    pub session: Session,
    backend: BackendKind,
    drawing: Drawing,
    drawn: Option<u64>,
    hand: Hand,
    timeline: Timeline,
    serial: u64,
    shown: Option<u64>,
    seen: Arc<Seen>,
    seen_serial: u64,
    sample: Sample,
    next_sample: Instant,
    job: Option<Job>,
    step_seconds: Option<f64>,
    readings: u64,
}

impl World {
    pub fn new(loaded: &Loaded, hardware: Hardware, device: &SharedDevice) -> Result<Self, Error> {
        let backend = hardware.backend;
        let mut session = match loaded {
            Loaded::Scene(scene) => Session::new(scene, hardware)?,
            Loaded::Recording(recording) => Session::replay(recording, hardware)?,
        };
        let moment = session.save()?;
        let hash = moment.hash();
        let seen = Arc::new(Seen::Moment(Box::new(moment)));
        Ok(Self {
            session,
            backend,
            drawing: Drawing::new(device),
            drawn: None,
            hand: Hand::default(),
            timeline: Timeline::new(seen.clone()),
            serial: 0,
            shown: None,
            seen,
            seen_serial: 0,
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
    pub fn following(mut self, serial: u64) -> Self {
        self.serial = serial + 1;
        self.seen_serial = serial + 1;
        self.sample.serial = serial + 1;
        self.post_job();
        self
    }

    pub fn apply(&mut self, action: Action) -> Result<(), Error> {
        self.show_again();
        if self.session.is_replaying() {
            // The recording's spoon would otherwise stay where it is for good.
            self.session.apply(Action::Stir(Default::default()))?;
        }
        self.session.apply(action)?;
        self.change();
        Ok(())
    }

    pub fn grip(&mut self, grip: Option<Grip>) -> Result<(), Error> {
        self.hand.set(grip).map_or(Ok(()), |release| self.apply(release))
    }

    /// Moves what the hand holds during the next `steps` steps.
    pub fn steer(&mut self, steps: u64) -> Result<(), Error> {
        self.hand.steer(self.session.simulation_mut(), steps)?.map_or(Ok(()), |action| self.apply(action))
    }

    /// Takes some of the steps that are owed. The lens may stop it at a collision, which it returns.
    pub fn step(&mut self, owed: &mut u64, lens: Lens) -> Result<Option<CurvyCollision>, Error> {
        let steps = self.step_seconds.map_or(1, |seconds| (RUN_SECONDS / seconds) as u64).clamp(1, *owed);
        let (start, before) = (Instant::now(), self.now());
        let outcome = if lens.collisions {
            self.step_to_collision(steps)
        } else {
            self.session.step(steps).map(|()| None)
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
        self.step_seconds = Some(old + 0.1 * (seconds - old));
        outcome
    }

    fn step_to_collision(&mut self, most: u64) -> Result<Option<CurvyCollision>, Error> {
        for _ in 0..most {
            let found = self.session.simulation_mut().step_to_curvy_collisions(1)?;
            // A replay's actions for the step just reached.
            self.session.step(0)?;
            if let Some(&collision) = found.first() {
                return Ok(Some(collision));
            }
        }
        Ok(None)
    }

    pub fn move_to(&mut self, hardware: Hardware) -> Result<(), Error> {
        let backend = hardware.backend;
        self.session.simulation_mut().move_to(hardware)?;
        self.backend = backend;
        self.step_seconds = None;
        self.serial += 1;
        self.sample()
    }

    /// Goes to the kept moment nearest to a step. The present is kept first, unless it has blown up.
    pub fn rewind(&mut self, step: u64) -> Result<(), Error> {
        self.sample().ok();
        if let Seen::Moment(moment) = &*self.timeline.nearest(step) {
            self.session.restore(moment)?;
        }
        self.hand = Hand::default();
        self.serial += 1;
        self.sample()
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
        self.next_sample = start + SAMPLE_PERIOD.max(20 * start.elapsed());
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
        let (step, replaying) = (self.now(), self.session.is_replaying());
        let simulation = self.session.simulation_mut();
        if self.drawn != Some(self.serial) {
            simulation.draw(&mut self.drawing)?;
            self.drawn = Some(self.serial);
        }
        Ok(Some(Shown {
            serial: self.serial,
            step,
            last_step: self.timeline.last_step().max(step),
            settings: simulation.settings().clone(),
            backend: self.backend,
            device: simulation.device().into(),
            step_seconds: self.step_seconds,
            replaying,
            drawing: self.drawing.clone(),
            seen: self.seen.clone(),
            sample: self.sample,
            cells: if lens.pyramid { simulation.pyramid_cells()? } else { Vec::new() },
            readings: self.readings,
        }))
    }

    fn now(&self) -> u64 {
        self.session.simulation().progress().step
    }

    /// After an action, the moments ahead of a rewind belong to another history.
    fn change(&mut self) {
        let now = self.now();
        self.timeline.forget_after(now);
        self.serial += 1;
    }

    fn see(&mut self, seen: Seen) {
        self.seen = Arc::new(seen);
        self.seen_serial = self.serial;
        self.readings += 1;
    }

    fn post_job(&mut self) {
        let settings = self.session.simulation().settings().clone();
        self.job = Some(Job { serial: self.serial, seen: self.seen.clone(), settings });
    }
}
