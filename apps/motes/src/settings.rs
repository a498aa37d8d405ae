//! A world's parameters, in storage of their own.

use motes_core::{Arena, Charges, Collisions, Conductor, Emitter, Force, Integrator, Mutual, Rules};

/// [`Rules`] that own their lists, so that they can be kept and edited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of `Rules`")]
pub struct Settings {
    pub dt: f64,
    pub integrator: Integrator,
    pub forces: Vec<Force>,
    pub arena: Option<Arena>,
    pub escape: Option<f64>,
    pub collisions: Option<Collisions>,
    pub conductors: Vec<Conductor>,
    pub charges: Charges,
    pub emitters: Vec<Emitter>,
}

impl Settings {
    /// The form that backends take.
    pub fn rules(&self) -> Rules<'_> {
        let mut rules = Rules::new(self.dt, &self.forces);
        rules.integrator = self.integrator;
        rules.arena = self.arena;
        rules.escape = self.escape;
        rules.collisions = self.collisions;
        rules.conductors = &self.conductors;
        rules.charges = self.charges;
        rules.emitters = &self.emitters;
        rules
    }
}

impl From<Rules<'_>> for Settings {
    fn from(rules: Rules<'_>) -> Self {
        Self {
            dt: rules.dt,
            integrator: rules.integrator,
            forces: rules.forces.to_vec(),
            arena: rules.arena,
            escape: rules.escape,
            collisions: rules.collisions,
            conductors: rules.conductors.to_vec(),
            charges: rules.charges,
            emitters: rules.emitters.to_vec(),
        }
    }
}

/// The forces by which every body acts on every other.
pub(crate) fn mutual_forces(forces: &[Force]) -> impl Iterator<Item = &Mutual> {
    forces.iter().filter_map(|force| if let Force::Mutual(mutual) = force { Some(mutual) } else { None })
}
