//! The watches on the energy and on close encounters, together.

use motes_core::CustomForces;

use super::encounters::EncounterWatch;
use super::energy::EnergyWatch;
use crate::{Error, Simulation, State};

/// Warns of a run that has probably gone wrong. Whoever steps it stops at [`next`](Self::next), and
/// [looks](Self::look).
#[derive(Debug)]
pub struct Watch {
    pub(super) energy: EnergyWatch,
    encounters: EncounterWatch,
}

impl Watch {
    /// Starts from a simulation's present state, for a run up to a step. That may give a warning at once.
    pub fn start<U: CustomForces>(
        simulation: &Simulation<U>,
        state: &State,
        until: u64,
    ) -> (Self, Option<String>) {
        let (settings, step) = (simulation.settings(), state.progress.step);
        let energy = EnergyWatch::start(state, settings, simulation.edits(), U::COUNT > 0, until);
        let mut encounters = EncounterWatch::start(settings, step, state.body_count());
        let warning = encounters.next().and_then(|_| encounters.look(step, &state.bodies, settings));
        (Self { energy, encounters }, warning)
    }

    /// The run now goes on to a later step, perhaps after an edit.
    ///
    /// # Errors
    ///
    /// If the bodies cannot be read.
    pub fn extend<U: CustomForces>(
        &mut self,
        simulation: &mut Simulation<U>,
        until: u64,
    ) -> Result<Option<String>, Error> {
        let (bodies, edits) = (simulation.body_count(), simulation.edits());
        self.energy.extend(&simulation.rules(), bodies, until);
        let steps = until.saturating_sub(simulation.progress().step);
        if !self.energy.wants_reopening(&simulation.rules(), bodies, edits, steps) {
            return Ok(None);
        }
        let state = simulation.state_to_measure()?;
        Ok(self.energy.reopen(&state, simulation.settings(), edits))
    }

    /// The step at which it next wants to look.
    pub fn next(&self) -> Option<u64> {
        self.energy.next().into_iter().chain(self.encounters.next()).min()
    }

    /// Takes any look that is due. Where a run `pauses`, the energy is also due if its last measurement covers under
    /// half of the steps, so that one long run is measured at its end, and many short ones seldom.
    ///
    /// # Errors
    ///
    /// If the bodies cannot be read.
    pub fn look<U: CustomForces>(
        &mut self,
        simulation: &mut Simulation<U>,
        pauses: bool,
    ) -> Result<Vec<String>, Error> {
        let (step, mut warnings) = (simulation.progress().step, Vec::new());
        let is_due = |next: Option<u64>| next.is_some_and(|next| next <= step);
        let (energy, encounters) = (
            is_due(self.energy.next()) || pauses && self.energy.is_behind(step),
            is_due(self.encounters.next()),
        );
        if energy || encounters {
            let (state, settings) = (simulation.state_to_measure()?, simulation.settings());
            if energy {
                warnings.extend(self.energy.measure(&state, settings, simulation.edits(), false).1);
            }
            if encounters {
                warnings.extend(self.encounters.look(step, &state.bodies, settings));
            }
        }
        Ok(warnings)
    }
}
