//! Changing a simulation's laws, or its backend, between steps.

use motes_core::{Collisions, CustomForces};

use super::footprint::Footprint;
use super::{Hardware, Simulation};
use crate::suggest::suggest;
use crate::wrap::Wrap;
use crate::{Change, Error, Settings, Units, check, memory};

impl<U: CustomForces> Simulation<U> {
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
            self.range.reach(&settings, state.list())?;
            if let Some(wrap) =
                Wrap::of(&state, &settings.rules()).filter(|_| settings.boundary != self.settings.boundary)
            {
                state.bodies.iter_mut().for_each(|body| wrap.bring_in(body));
                self.engine.load(&state)?;
            }
        }
        self.edits += 1;
        self.widest = None;
        self.settings = settings;
        Ok(())
    }

    /// Changes keys of the scene's laws. Returns what a scene that began here would say of its accuracy.
    #[doc(hidden)]
    pub fn change_keys(
        &mut self,
        changes: Vec<Change>,
        units: Option<Units>,
        steps: u64,
    ) -> Result<Vec<String>, Error> {
        let (new, state) = (self.settings.changed(&self.range, units, changes)?, self.state()?);
        self.edit_settings(|settings| *settings = new)?;
        Ok(check::advice(&self.range, &self.settings, state.list(), steps).doubts())
    }

    /// Changes one parameter of the formula at an index among the forces. A GPU needs no new shader for it.
    ///
    /// # Errors
    ///
    /// If that force has no such parameter, or the value is out of range. Nothing has then changed.
    pub fn set_parameter(&mut self, force: usize, name: &str, value: f64) -> Result<(), Error> {
        let mut settings = self.settings.clone();
        *settings.parameter_mut(force, name).ok_or_else(|| {
            let known = self.settings.parameters(force);
            let advice = suggest(name, known.iter().map(|(name, _)| name.as_str()));
            let advice = if known.is_empty() { "it has none" } else { &advice };
            Error::input(format!("forces.{force} has no parameter {name:?}; {advice}"))
        })? = value;
        self.range.settings(&settings)?;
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
}
