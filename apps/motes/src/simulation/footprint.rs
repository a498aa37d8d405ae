//! How much of the host's memory a world takes, and asking for it in time.

use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, CustomForces, Force, Integrator, Precision, Solver};

use super::{BackendKind, Simulation};
use crate::check::Range;
use crate::memory::{self, Shortage};
use crate::settings::mutual_forces;
use crate::{Error, Settings, State};

/// Bytes for each body, as measured with a few neighbours each. Denser lists of pairs are the backend's to refuse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// From the moment that the bodies are loaded. A checkpoint in memory takes no more.
    pub held: usize,
    /// From the first step on.
    pub stepping: usize,
    /// From the first count of contacts on, where no step looks for them.
    pub counting: usize,
}

impl Footprint {
    pub fn new(backend: &str, range: &Range, settings: &Settings, bodies: &[Body]) -> Self {
        // Most of what is kept for a body is a few vectors with a number or two beside each.
        let unit = (range.dimensions + 2) * if range.precision == Precision::F32 { 4 } else { 8 };
        let (held, far, expansions, near, boxes) =
            (4 * unit + 8, 6 * unit, 10 * unit, 4 * unit + 128, 32 * unit);
        if backend != BackendKind::Cpu.name() {
            return Self { held, ..Self::default() };
        }
        let rules = settings.rules();
        let mutual = rules.forces.iter().filter(|force| matches!(force, Force::Mutual(_))).count();
        let contacts = rules.forces.iter().filter(|force| matches!(force, Force::Contact(_))).count();
        let searches =
            contacts > 0 || rules.collisions.is_some_and(|kind| !matches!(kind, Collisions::Solid(_)));
        let solids = bodies.iter().filter(|body| body.half != DVec3::ZERO).count();
        let parts = [
            (mutual + contacts) * unit,
            far * usize::from(mutual > 0),
            expansions
                * usize::from(mutual_forces(rules.forces).any(|force| force.solver == Solver::Multipole)),
            // With merging, the search for a touch has a copy of each track.
            12 * unit
                * (1 + usize::from(rules.merges()))
                * usize::from(rules.integrator == Integrator::Radau),
            near * usize::from(searches),
            // Two tables of springs, for a close packing.
            if rules.is_granular() { (8 + 40 * usize::from(rules.is_rough())) * unit } else { 0 },
            // Lists of the 80 or so partners that a body has in a liquid.
            (4 * unit + 384) * rules.forces.iter().filter(|force| matches!(force, Force::Pair(_))).count(),
            near * usize::from(rules.charges.recombine > 0.0),
            (boxes as f64 * solids as f64 / bodies.len().max(1) as f64) as usize,
        ];
        Self { held, stepping: parts.iter().sum(), counting: if searches { 0 } else { near } }
    }
}

impl<U: CustomForces> Simulation<U> {
    pub(crate) fn footprint(&self) -> Footprint {
        self.footprint
    }

    /// A copy of the state, if there is also memory to measure it or to draw it.
    #[doc(hidden)]
    pub fn state_to_measure(&mut self) -> Result<State, Error> {
        memory::ensure_each(self.bodies_here(), memory::STATE + memory::SCRATCH, "measure")?;
        self.state_in_place()
    }

    /// About how many bodies this process holds.
    pub(crate) fn bodies_here(&self) -> usize {
        self.body_count().div_ceil(self.ranks())
    }

    pub(super) fn provide_for_contacts(&mut self) -> Result<(), Error> {
        self.intact()?;
        let bytes = std::mem::take(&mut self.footprint.counting);
        Ok(memory::ensure_each(self.bodies_here(), bytes, "find contacts among")?)
    }

    /// Asks for the memory of a step: before the first, and whenever the bodies have become a quarter more.
    pub(crate) fn provide(&mut self) -> Result<(), Shortage> {
        let (count, Footprint { held, stepping, .. }) = (self.bodies_here(), self.footprint);
        if count > self.provided_for {
            let first = if self.provided_for == 0 { stepping } else { 0 };
            // One more body may double every buffer.
            let grows = self.provided_for > 0 || !self.settings.rules().emitters.is_empty();
            memory::ensure_each(count, first + if grows { (held + stepping) * 5 / 4 } else { 0 }, "step")?;
            self.provided_for = count + count / 4;
        }
        Ok(())
    }
}
