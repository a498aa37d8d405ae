//! Changing a simulation between steps.

use std::mem;

use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, CustomForces, Precision, Record};

use super::{Hardware, Simulation, custom_names};
use crate::check::Range;
use crate::files::{Checkpoint, Fingerprint};
use crate::{Error, Settings, State};

/// A simulation's state and parameters at one step, to go back to. Forces of your own are yours to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub(super) state: State,
    pub(super) settings: Settings,
}

impl Snapshot {
    /// The state that it holds.
    pub fn state(&self) -> &State {
        &self.state
    }
}

impl<U: CustomForces> Simulation<U> {
    /// Replaces the body that has this one's id. Placing a solid takes a pass over all the bodies.
    pub fn set_body(&mut self, body: &Body) -> Result<(), Error> {
        self.intact()?;
        self.admit(body)?;
        if self.engine.edit(body)? { Ok(()) } else { Err(no_body(body.id)) }
    }

    /// Adds a body under a new id, and returns that id. It reloads all the bodies.
    pub fn add_body(&mut self, mut body: Body) -> Result<u32, Error> {
        let mut state = self.state()?;
        body.id = state.progress.next_id;
        self.admit(&body)?;
        state.progress.next_id =
            body.id.checked_add(1).ok_or_else(|| Error::input("every id has been used"))?;
        state.bodies.push(body);
        self.engine.load(state.progress, &state.bodies)?;
        Ok(body.id)
    }

    /// Removes a body and returns it. It reloads all the bodies.
    pub fn remove_body(&mut self, id: u32) -> Result<Body, Error> {
        let mut state = self.state()?;
        let index = state.bodies.binary_search_by_key(&id, |body| body.id).map_err(|_| no_body(id))?;
        let body = state.bodies.remove(index);
        self.engine.load(state.progress, &state.bodies)?;
        Ok(body)
    }

    /// Changes the parameters from the next step on. If they would be invalid, nothing changes.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        edit(&mut settings);
        self.range.settings(&settings)?;
        let solids = |settings: &Settings| matches!(settings.collisions, Some(Collisions::Solid(_)));
        let unsettles_solids =
            solids(&self.settings) && (!solids(&settings) || settings.arena != self.settings.arena);
        if unsettles_solids || settings.conductors.len() < self.settings.conductors.len() {
            let range = self.range;
            self.state()?.bodies.iter().try_for_each(|body| range.member(body, &settings))?;
        }
        self.settings = settings;
        Ok(())
    }

    /// Your own forces, to change their parameters between steps.
    pub fn custom_forces(&mut self) -> &mut U {
        &mut self.custom
    }

    /// Carries on elsewhere, with the same bits. If that fails, the simulation stays where it was.
    pub fn move_to(&mut self, hardware: impl Into<Hardware>) -> Result<(), Error> {
        let (hardware, state) = (hardware.into(), self.state()?);
        let mut engine = (self.open)(&hardware, state.precision, state.dimensions)?;
        engine.load(state.progress, &state.bodies)?;
        (self.engine, self.name) = (engine, hardware.backend.name());
        Ok(())
    }

    /// Keeps this moment in memory.
    pub fn save(&mut self) -> Result<Snapshot, Error> {
        Ok(Snapshot { state: self.state()?, settings: self.settings.clone() })
    }

    /// [Saves](Self::save) over an old snapshot, whose storage for bodies is used again.
    pub fn save_into(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.intact()?;
        snapshot.state = self.state_in(mem::take(&mut snapshot.state.bodies))?;
        if snapshot.settings != self.settings {
            snapshot.settings = self.settings.clone();
        }
        Ok(())
    }

    /// Goes back, or forward, to a saved moment. The steps that follow have the same bits as before.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.load(&snapshot.state, &snapshot.settings)
    }

    /// This moment in a form that can be [written to a file](Checkpoint::write).
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        Ok(checkpoint_of::<U>(self.state()?, &self.settings, self.scene))
    }

    /// The last checkpoint. The bodies stay compact until the backend is freed, which lowers the peak of memory.
    pub(crate) fn into_checkpoint(mut self) -> Result<Checkpoint, Error> {
        let (Range { dimensions, precision, .. }, progress) = (self.range, self.progress());
        let (settings, scene) = (self.settings.clone(), self.scene);
        let bodies = match (precision, dimensions) {
            (Precision::F32, 2) => self.into_bodies::<2>()?,
            (Precision::F32, _) => self.into_bodies::<3>()?,
            _ => self.state()?.bodies,
        };
        Ok(checkpoint_of::<U>(State { dimensions, precision, progress, bodies }, &settings, scene))
    }

    fn into_bodies<const D: usize>(mut self) -> Result<Vec<Body>, Error> {
        let mut records = Vec::with_capacity(self.body_count());
        self.for_each_body(|body| records.push(Record::<f32, D>::from(body)))?;
        drop(self);
        Ok(records.iter().map(Body::from).collect())
    }

    /// Carries on from a checkpoint of the same scene and the same forces of your own. Returns a warning if
    /// the checkpoint is from a release that rounds differently.
    pub fn resume(&mut self, checkpoint: &Checkpoint) -> Result<Option<String>, Error> {
        let warning = checkpoint.check(self.scene, &custom_names::<U>())?;
        let settings = Settings::from(checkpoint.rules());
        self.range.settings(&settings)?;
        self.load(&checkpoint.state, &settings)?;
        Ok(warning)
    }

    /// Checks a new or changed body as a scene's would be.
    fn admit(&mut self, body: &Body) -> Result<(), Error> {
        let (range, mut apart) = (self.range, Ok(()));
        range.member(body, &self.settings)?;
        if body.half != DVec3::ZERO {
            self.for_each_body(|other| {
                if apart.is_ok() {
                    apart = range.pair(body, other);
                }
            })?;
        }
        Ok(apart?)
    }

    fn load(&mut self, state: &State, settings: &Settings) -> Result<(), Error> {
        if (state.precision, state.dimensions) != (self.range.precision, self.range.dimensions) {
            return Err(Error::input(
                "the saved state has another precision or dimension than this simulation",
            ));
        }
        self.engine.load(state.progress, &state.bodies)?;
        if self.settings != *settings {
            self.settings = settings.clone();
        }
        self.failure = None;
        self.take_events();
        Ok(())
    }
}

fn checkpoint_of<U: CustomForces>(state: State, settings: &Settings, scene: Fingerprint) -> Checkpoint {
    let mut checkpoint = Checkpoint::new(state, &settings.rules(), scene);
    checkpoint.custom_forces = custom_names::<U>().into_iter().map(String::from).collect();
    checkpoint
}

fn no_body(id: u32) -> Error {
    Error::input(format!("there is no body with id {id}"))
}
