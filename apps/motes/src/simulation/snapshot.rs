//! Keeping a moment, in memory or as a checkpoint, and going back to it.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use motes_core::CustomForces;
use motes_cpu::Saved;

use super::{Hardware, Simulation, custom_names};
use crate::check::Range;
use crate::files::Checkpoint;
use crate::files::checkpoint::{Packed, Stored};
use crate::scene::first_difference;
use crate::spread::Store;
use crate::view::View;
use crate::{Error, Scene, Settings, State, memory};

/// A simulation's state and parameters at one step, to go back to. Forces of your own are yours to keep.
///
/// ```
/// use motes::{Scene, Simulation};
///
/// let mut simulation = Simulation::new(&Scene::load("swarm")?)?;
/// let start = simulation.save()?;
/// simulation.step(10)?;
/// simulation.restore(&start)?;
/// assert_eq!(simulation.hash()?, start.state().hash());
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// It has no bodies and no springs if they are in `copied`.
    state: State,
    /// The CPU's own memory, which is far quicker to save and to restore, and the whole state once that is asked for.
    copied: Option<(Arc<Saved>, OnceLock<State>)>,
    settings: Settings,
}

impl Snapshot {
    /// The state that it holds.
    pub fn state(&self) -> &State {
        let Some((saved, whole)) = &self.copied else { return &self.state };
        whole.get_or_init(|| {
            let mut state = self.state.clone();
            saved.read(&mut |body| state.bodies.push(*body), &mut |spring| state.springs.push(*spring));
            state
        })
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings && self.state() == other.state()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("state", self.state()).field("settings", &self.settings).finish()
    }
}

impl Simulation {
    /// Carries on from a checkpoint without its scene. Show its [`warning`](Checkpoint::warning) to your user.
    ///
    /// # Errors
    ///
    /// If it had forces of your own, or as for [`build`](super::SimulationBuilder::build).
    pub fn from_checkpoint(checkpoint: &Checkpoint, hardware: impl Into<Hardware>) -> Result<Self, Error> {
        checkpoint.check(checkpoint.scene, &[])?;
        let (state, settings) = (checkpoint.try_to_state(0)?, checkpoint.settings.clone());
        Range::new(state.precision, state.dimensions).settings(&settings)?;
        let scene = Scene::from_parts(String::new(), state, settings, 0, View::default());
        Ok(Self { scene: checkpoint.scene, ..Self::builder(&scene).hardware(hardware.into()).build()? })
    }
}

impl<U: CustomForces> Simulation<U> {
    /// Keeps this moment in memory.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn save(&mut self) -> Result<Snapshot, Error> {
        let mut snapshot =
            Snapshot { state: self.empty_state(), copied: None, settings: self.settings.clone() };
        self.save_into(&mut snapshot).map(|()| snapshot)
    }

    /// [Saves](Self::save) over an old snapshot, whose storage for bodies is used again.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn save_into(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.intact()?;
        let (count, mut state) = (self.body_count(), self.empty_state());
        if let Some(cpu) = self.engine.as_cpu() {
            if snapshot.copied.is_none() {
                memory::ensure_each(count, memory::STATE, "copy")?;
            }
            let mut saved =
                snapshot.copied.take().and_then(|(saved, _)| Arc::into_inner(saved)).unwrap_or_default();
            cpu.save_into(&mut saved);
            snapshot.copied = Some((Arc::new(saved), OnceLock::new()));
        } else {
            state = self.state_in(std::mem::take(&mut snapshot.state.bodies))?;
            snapshot.copied = None;
        }
        snapshot.state = state;
        if snapshot.settings != self.settings {
            snapshot.settings = self.settings.clone();
        }
        Ok(())
    }

    /// Goes back, or forward, to a saved moment. The steps that follow have the same bits as before.
    ///
    /// # Errors
    ///
    /// If the snapshot has another precision or dimension, or is more than the backend can hold.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let copy = self.engine.as_cpu().zip(snapshot.copied.as_ref());
        if copy.is_some_and(|(cpu, (saved, _))| cpu.restore_from(saved)) {
            self.begin_again(&snapshot.settings);
            return Ok(());
        }
        self.load(snapshot.state(), &snapshot.settings)
    }

    /// This moment in a form that can be [written to a file](Checkpoint::write).
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        self.intact()?;
        memory::ensure_each(self.bodies_here(), self.footprint.held, "save")?;
        let state = match self.engine.spread_state() {
            Some(state) => Stored::Spread(state),
            None => {
                let mut state = Packed::new(self.range.dimensions, self.range.precision, self.progress());
                self.for_each_body(|body| state.push(body))?;
                state.springs = self.engine.springs()?;
                state.into()
            }
        };
        let mut checkpoint = Checkpoint::new(state, self.settings.clone(), self.scene);
        checkpoint.custom_forces = custom_names::<U>().into_iter().map(String::from).collect();
        Ok(checkpoint)
    }

    /// Carries on from a checkpoint. Show its [`warning`](Checkpoint::warning) to your user.
    ///
    /// # Errors
    ///
    /// If it is of another scene, had other forces of your own, or is more than the backend can hold.
    pub fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        checkpoint.check(self.scene, &custom_names::<U>()).map_err(|error| {
            let Some((key, [then, now])) = first_difference([&checkpoint.settings, &self.settings], &self.range) else {
                return error;
            };
            Error::input(format!(
                "{error}; `{key}` was {then}, and is {now}. To change a scene, start it from a table of its last state"
            ))
        })?;
        self.range.settings(&checkpoint.settings)?;
        self.load(&checkpoint.try_to_state(0)?, &checkpoint.settings)
    }

    /// Reads a checkpoint, whose bodies go to any ranks that it is on.
    pub(crate) fn read_checkpoint(&self, path: &Path) -> Result<Checkpoint, Error> {
        match self.engine.shelf() {
            None => Checkpoint::read(path),
            shelf => Checkpoint::read_into(Store::on(shelf), path),
        }
    }

    pub(crate) fn load(&mut self, state: &State, settings: &Settings) -> Result<(), Error> {
        if (state.precision, state.dimensions) != (self.range.precision, self.range.dimensions) {
            return Err(Error::input(
                "the saved state has another precision or dimension than this simulation",
            ));
        }
        let stays_spread = state.spread.is_some() && self.engine.shelf().is_some();
        let state = &*if stays_spread { Cow::Borrowed(state) } else { state.gathered() };
        self.engine.admit(&settings.rules(), &state.bodies)?;
        if state.body_count() > self.body_count() {
            memory::ensure_each(state.body_count().div_ceil(self.ranks()), self.footprint.held, "load")?;
        }
        self.engine.load(state)?;
        self.begin_again(settings);
        Ok(())
    }

    fn begin_again(&mut self, settings: &Settings) {
        if self.settings != *settings {
            self.settings = settings.clone();
        }
        self.edits += 1;
        (self.failure, self.widest) = (None, None);
        self.take_events();
        self.take_touches();
    }
}
