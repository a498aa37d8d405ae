//! Changing a simulation between steps.

use std::mem;

use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, CustomForces};

use super::footprint::Footprint;
use super::{Hardware, Simulation, custom_names};
use crate::files::Checkpoint;
use crate::files::checkpoint::Packed;
use crate::memory;
use crate::wrap::Wrap;
use crate::{Error, Settings, State};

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
    /// Replaces the body that has this one's id. Placing a solid, or any body in a box, takes a pass over them all.
    ///
    /// # Errors
    ///
    /// If there is no such body, or a scene would refuse this one. Nothing has then changed.
    pub fn set_body(&mut self, mut body: Body) -> Result<(), Error> {
        self.intact()?;
        self.admit(&mut body)?;
        self.edits += 1;
        if self.engine.edit(&body)? { Ok(()) } else { Err(no_body(body.id)) }
    }

    /// Adds a body under a new id, and returns that id. It reloads all the bodies.
    ///
    /// # Errors
    ///
    /// If a scene would refuse the body, or the backend has no room for it. Nothing has then changed.
    pub fn add_body(&mut self, mut body: Body) -> Result<u32, Error> {
        let mut state = self.state()?;
        body.id = state.progress.next_id;
        self.admit(&mut body)?;
        state.progress.next_id =
            body.id.checked_add(1).ok_or_else(|| Error::input("every id has been used"))?;
        state.bodies.push(body);
        memory::ensure_each(state.bodies.len(), self.footprint.held, "load")?;
        self.edits += 1;
        self.engine.load(&state)?;
        Ok(body.id)
    }

    /// Removes a body and returns it. It reloads all the bodies.
    ///
    /// # Errors
    ///
    /// If there is no such body.
    pub fn remove_body(&mut self, id: u32) -> Result<Body, Error> {
        let mut state = self.state()?;
        let index = state.bodies.binary_search_by_key(&id, |body| body.id).map_err(|_| no_body(id))?;
        let body = state.bodies.remove(index);
        state.springs.retain(|spring| !spring.ids().contains(&id));
        self.edits += 1;
        self.engine.load(&state)?;
        Ok(body)
    }

    /// Changes the parameters from the next step on.
    ///
    /// # Errors
    ///
    /// If a scene would refuse them, or the present bodies under them. Nothing has then changed.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        edit(&mut settings);
        self.range.settings(&settings)?;
        self.engine.admit(&settings.rules(), &[])?;
        let solids = |settings: &Settings| matches!(settings.collisions, Some(Collisions::Solid(_)));
        let unsettles_solids = solids(&self.settings)
            && (!solids(&settings)
                || settings.arena != self.settings.arena
                || settings.walls.len() > self.settings.walls.len());
        if unsettles_solids || settings.conductors.len() < self.settings.conductors.len() {
            let range = self.range;
            self.state()?.bodies.iter().try_for_each(|body| range.member(body, &settings))?;
        }
        if settings.boundary.is_some() {
            let mut state = self.state()?;
            self.range.reach(&settings, &state.bodies)?;
            if let Some(wrap) =
                Wrap::of(&state, &settings.rules()).filter(|_| settings.boundary != self.settings.boundary)
            {
                state.bodies.iter_mut().for_each(|body| wrap.bring_in(body));
                self.engine.load(&state)?;
            }
        }
        self.edits += 1;
        self.settings = settings;
        Ok(())
    }

    /// Your own forces.
    pub fn custom_forces(&self) -> &U {
        &self.custom
    }

    /// Your own forces, to change their parameters between steps.
    pub fn custom_forces_mut(&mut self) -> &mut U {
        &mut self.custom
    }

    /// Carries on elsewhere, with the same bits.
    ///
    /// # Errors
    ///
    /// As for [`build`](super::SimulationBuilder::build). The simulation then stays where it was.
    pub fn move_to(&mut self, hardware: impl Into<Hardware>) -> Result<(), Error> {
        let (hardware, state) = (hardware.into(), self.state()?);
        let mut engine = (self.open)(&hardware, state.precision, state.dimensions)?;
        engine.admit(&self.settings.rules(), &state.bodies)?;
        let footprint = Footprint::new(hardware.backend.name(), &self.range, &self.settings, &state.bodies);
        memory::ensure_each(state.bodies.len(), footprint.held, "load")?;
        engine.load(&state)?;
        self.engine = engine;
        self.name = hardware.backend.name();
        self.footprint = footprint;
        self.provided_for = 0;
        Ok(())
    }

    /// Keeps this moment in memory.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn save(&mut self) -> Result<Snapshot, Error> {
        Ok(Snapshot { state: self.state()?, settings: self.settings.clone() })
    }

    /// [Saves](Self::save) over an old snapshot, whose storage for bodies is used again.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn save_into(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.intact()?;
        snapshot.state = self.state_in(mem::take(&mut snapshot.state.bodies))?;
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
        self.load(&snapshot.state, &snapshot.settings)
    }

    /// This moment in a form that can be [written to a file](Checkpoint::write).
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        memory::ensure_each(self.body_count(), self.footprint.held, "save")?;
        let mut state = Packed::new(self.range.dimensions, self.range.precision, self.progress());
        self.for_each_body(|body| state.push(body))?;
        state.springs = self.engine.springs()?;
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
        checkpoint.check(self.scene, &custom_names::<U>())?;
        self.range.settings(&checkpoint.settings)?;
        self.load(&checkpoint.try_to_state(0)?, &checkpoint.settings)
    }

    /// Checks a new or changed body as a scene's would be, and brings it into any box.
    fn admit(&mut self, body: &mut Body) -> Result<(), Error> {
        let (range, mut apart) = (self.range, Ok(()));
        range.member(body, &self.settings)?;
        self.engine.admit(&self.settings.rules(), std::slice::from_ref(body))?;
        if let Some(wrap) = Wrap::at(&self.rules(), range.dimensions, self.progress().step) {
            wrap.bring_in(body);
            let mut largest = Body::default();
            self.for_each_body(|other| {
                largest = if other.id != body.id && other.radius > largest.radius { *other } else { largest }
            })?;
            range.reach(&self.settings, [&*body, &largest])?;
        }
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
        self.engine.admit(&settings.rules(), &state.bodies)?;
        self.edits += 1;
        if state.bodies.len() > self.body_count() {
            memory::ensure_each(state.bodies.len(), self.footprint.held, "load")?;
        }
        self.engine.load(state)?;
        if self.settings != *settings {
            self.settings = settings.clone();
        }
        self.failure = None;
        self.take_events();
        Ok(())
    }
}

fn no_body(id: u32) -> Error {
    Error::input(format!("there is no body with id {id}"))
}
