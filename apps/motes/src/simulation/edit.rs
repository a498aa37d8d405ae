//! Changing a simulation between steps.

use std::mem;

use motes_core::{Body, CustomForces};

use super::{Hardware, Simulation, custom_names};
use crate::files::Checkpoint;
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
    /// Replaces the body that has this one's id.
    pub fn set_body(&mut self, body: &Body) -> Result<(), Error> {
        self.intact()?;
        self.range.member(body, &self.settings)?;
        if self.engine.edit(body)? { Ok(()) } else { Err(no_body(body.id)) }
    }

    /// Adds a body under a new id, and returns that id. It reloads all the bodies.
    pub fn add_body(&mut self, mut body: Body) -> Result<u32, Error> {
        let mut state = self.state()?;
        body.id = state.progress.next_id;
        self.range.member(&body, &self.settings)?;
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
        if settings.conductors.len() < self.settings.conductors.len() {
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
        let mut checkpoint = Checkpoint::new(self.state()?, &self.rules(), self.scene);
        checkpoint.custom_forces = custom_names::<U>().into_iter().map(String::from).collect();
        Ok(checkpoint)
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
        Ok(())
    }
}

fn no_body(id: u32) -> Error {
    Error::input(format!("there is no body with id {id}"))
}
