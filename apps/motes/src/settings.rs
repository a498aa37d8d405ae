//! A world's parameters, in storage of their own.

use motes_core::{Arena, Body, Charges, Collisions, Conductor, Emitter, Force, Integrator, Mutual, Rules};

/// [`Rules`] that own their lists, so that they can be kept and edited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The length of a step.
    pub dt: f64,
    /// When in a step the bodies move.
    pub integrator: Integrator,
    /// Added up in this order.
    pub forces: Vec<Force>,
    /// Walls round everything.
    pub arena: Option<Arena>,
    /// Bodies farther than this from the origin are removed and counted.
    pub escape: Option<f64>,
    /// What bodies do when they meet, other than feel a [`Contact`](crate::Contact) force.
    pub collisions: Option<Collisions>,
    /// Metal that traps charged bodies.
    pub conductors: Vec<Conductor>,
    /// How charges share conductors and recombine.
    pub charges: Charges,
    /// Sources of new bodies.
    pub emitters: Vec<Emitter>,
}

impl Settings {
    /// The form that backends, measurements and pictures take.
    pub fn rules(&self) -> Rules<'_> {
        // With no `..`, so that a new field does not compile until it is passed on.
        let Self { dt, integrator, forces, arena, escape, collisions, conductors, charges, emitters } = self;
        let mut rules = Rules::new(*dt, forces);
        (rules.integrator, rules.arena, rules.escape) = (*integrator, *arena, *escape);
        (rules.collisions, rules.charges) = (*collisions, *charges);
        (rules.conductors, rules.emitters) = (conductors, emitters);
        rules
    }

    /// The body that each emitter copies.
    pub(crate) fn emitted_bodies(&self) -> impl Iterator<Item = &Body> + Clone {
        self.emitters.iter().map(|emitter| &emitter.body)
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
