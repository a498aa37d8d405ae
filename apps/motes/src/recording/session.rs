//! A simulation that remembers what is done to it.

use std::sync::Arc;

use motes_core::StateHash;
use motes_core::backend::PHYSICS_VERSION;

use super::history::History;
use super::{Action, Entry, Note, Recording, Stir};
use crate::check::Range;
use crate::files::Checkpoint;
use crate::{Error, Hardware, Scene, Simulation, Snapshot, State};

/// A world that is being played with, or replayed. Until it is touched, it has the hashes of a plain run.
#[derive(Debug)]
pub struct Session {
    simulation: Simulation<Stir>,
    scene: Scene,
    past: History,
    future: Future,
}

/// The part of a recording that has yet to be replayed.
#[derive(Clone, Debug, Default)]
struct Future {
    entries: Arc<[Entry]>,
    next: usize,
    same_physics: bool,
    /// The last step whose hash was as recorded.
    agreed: u64,
}

/// A [`Session`] at one step, to [go back to](Session::restore).
#[derive(Clone, Debug)]
pub struct Moment {
    snapshot: Snapshot,
    hash: StateHash,
    stir: Stir,
    past: History,
    future: Future,
}

impl Moment {
    /// The state that it holds.
    pub fn state(&self) -> &State {
        self.snapshot.state()
    }

    /// The hash of that state.
    pub fn hash(&self) -> StateHash {
        self.hash
    }
}

impl Session {
    /// Starts a scene.
    ///
    /// # Errors
    ///
    /// If the backend cannot be opened, or cannot hold the scene.
    #[inline]
    pub fn new(scene: &Scene, hardware: impl Into<Hardware>) -> Result<Self, Error> {
        Self::open(scene, hardware.into(), Future::default())
    }

    /// Starts a recording. [`step`](Self::step) then repeats its actions and checks its hashes, until it
    /// ends or you [`apply`](Self::apply) an action of your own.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), and for [`step`](Self::step) at step 0.
    #[inline]
    pub fn replay(recording: &Recording, hardware: impl Into<Hardware>) -> Result<Self, Error> {
        let (entries, same_physics) = (recording.entries[..].into(), recording.warning().is_none());
        Self::open(&recording.scene, hardware.into(), Future { entries, same_physics, ..Future::default() })
    }

    /// Not generic, so that no caller compiles the backends again.
    fn open(scene: &Scene, hardware: Hardware, future: Future) -> Result<Self, Error> {
        let simulation =
            Simulation::builder(scene).custom_forces(Stir::default()).hardware(hardware).build()?;
        let mut session = Self { simulation, scene: scene.clone(), past: History::default(), future };
        session.catch_up()?;
        Ok(session)
    }

    /// The simulation.
    pub fn simulation(&self) -> &Simulation<Stir> {
        &self.simulation
    }

    /// The simulation, to read its bodies or to [move](Simulation::move_to) it to another backend. Edits made
    /// on it directly are not recorded, and a replay goes astray there.
    pub fn simulation_mut(&mut self) -> &mut Simulation<Stir> {
        &mut self.simulation
    }

    /// Takes `count` steps.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::step`]. A replay also fails at the first hash that is not as recorded.
    pub fn step(&mut self, count: u64) -> Result<(), Error> {
        let end = self.now().saturating_add(count);
        self.catch_up()?;
        while self.now() < end {
            let stop = self.future.entries.get(self.future.next).map_or(end, |entry| entry.step.min(end));
            self.simulation.step(stop.saturating_sub(self.now()))?;
            self.catch_up()?;
        }
        Ok(())
    }

    /// Does something now, and records it. What is left of a replay is dropped.
    ///
    /// # Errors
    ///
    /// If the action would make the world invalid, or names what is not in it. Nothing has then changed.
    pub fn apply(&mut self, action: Action) -> Result<(), Error> {
        self.perform(action)?;
        self.future = Future::default();
        Ok(())
    }

    /// Whether a recording is still being replayed.
    pub fn is_replaying(&self) -> bool {
        self.future.next < self.future.entries.len()
    }

    /// The hash of the state. It is noted in the recording, so that a replay can tell where it went astray.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors).
    pub fn hash(&mut self) -> Result<StateHash, Error> {
        let hash = self.simulation.hash()?;
        self.note_hash(hash);
        Ok(hash)
    }

    /// Keeps this moment in memory, and notes its hash as [`hash`](Self::hash) does.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors).
    pub fn save(&mut self) -> Result<Moment, Error> {
        let (snapshot, stir) = (self.simulation.save()?, *self.simulation.custom_forces());
        let hash = snapshot.state().hash();
        self.note_hash(hash);
        Ok(Moment { snapshot, hash, stir, past: self.past.clone(), future: self.future.clone() })
    }

    /// Goes back, or forward, to a moment of this session. The recording becomes what it was then.
    ///
    /// # Errors
    ///
    /// As for [`Simulation::restore`].
    pub fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        self.simulation.restore(&moment.snapshot)?;
        *self.simulation.custom_forces_mut() = moment.stir;
        self.past = moment.past.clone();
        self.future = moment.future.clone();
        Ok(())
    }

    /// All that has happened up to now.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors).
    pub fn recording(&mut self) -> Result<Recording, Error> {
        self.hash()?;
        let (name, state, settings) = (self.scene.name().into(), self.scene.state(), self.scene.settings());
        let scene =
            Scene::from_parts(name, state.clone(), settings.clone(), self.now(), self.scene.view().clone());
        Ok(Recording { scene, physics_version: PHYSICS_VERSION, entries: self.past.to_vec() })
    }

    /// A checkpoint that a plain run of the scene can resume from. The spoon is no part of it.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors).
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        let mut checkpoint = self.simulation.checkpoint()?;
        checkpoint.custom_forces.clear();
        Ok(checkpoint)
    }

    /// How many steps may be taken elsewhere before a replay has something to do.
    #[doc(hidden)]
    pub fn steps_to_next_entry(&self) -> u64 {
        self.future
            .entries
            .get(self.future.next)
            .map_or(u64::MAX, |entry| entry.step.saturating_sub(self.now()))
    }

    /// Takes the state that those steps led to, for a backend that cannot be waited for.
    #[doc(hidden)]
    pub fn adopt(&mut self, state: &State) -> Result<(), Error> {
        let settings = self.simulation.settings().clone();
        self.simulation.load(state, &settings)?;
        self.catch_up()
    }

    fn now(&self) -> u64 {
        self.simulation.progress().step
    }

    fn perform(&mut self, action: Action) -> Result<(), Error> {
        let start = self.scene.state();
        action.apply(&mut self.simulation, &Range::new(start.precision, start.dimensions))?;
        self.past.push(Entry { step: self.now(), note: Note::Action(action) });
        Ok(())
    }

    fn note_hash(&mut self, hash: StateHash) {
        let entry = Entry { step: self.now(), note: Note::Hash(hash.0) };
        if self.past.last() != Some(&entry) {
            self.past.push(entry);
        }
    }

    /// Replays the entries that are due. After a failure the world is free to go its own way.
    fn catch_up(&mut self) -> Result<(), Error> {
        let (entries, step) = (self.future.entries.clone(), self.now());
        while let Some(entry) = entries.get(self.future.next).filter(|entry| entry.step <= step) {
            self.future.next += 1;
            let done = match &entry.note {
                Note::Action(action) => self.perform(action.clone()).map_err(|error| error.to_string()),
                Note::Hash(_) if !self.future.same_physics => Ok(()),
                &Note::Hash(recorded) => match self.hash()? {
                    hash if hash.0 == recorded => {
                        self.future.agreed = step;
                        Ok(())
                    }
                    hash => Err(format!("its hash is {hash}, and {} was recorded", StateHash(recorded))),
                },
            };
            if let Err(why) = done {
                let agreed = std::mem::take(&mut self.future).agreed;
                return Err(Error::run(format!(
                    "the replay went astray between steps {agreed} and {step}: {why}"
                )));
            }
        }
        Ok(())
    }
}
