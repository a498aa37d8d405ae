//! A world's parameters, in storage of their own.

use std::borrow::Cow;

use motes_core::declare::{Character, Declared, Dimension, Field, Slot, Span};
use motes_core::{
    Arena, Body, Charges, Collisions, Conductor, Emitter, Force, Integrator, Kind, Mutual, Rules,
};

use crate::limits::{MOST_FIXTURES, MOST_FORCES};

/// [`Rules`] that own their lists, so that they can be kept and edited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The length of a step. A negative one goes back in time, if nothing dissipates.
    pub dt: f64,
    /// When in a step the bodies move.
    pub integrator: Integrator,
    /// How long [`Integrator::Radau`] makes its substeps, from 1e-15 to 1e-3.
    pub tolerance: f64,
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
        let Self {
            dt,
            integrator,
            tolerance,
            forces,
            arena,
            escape,
            collisions,
            conductors,
            charges,
            emitters,
        } = self;
        let mut rules = Rules::new(*dt, forces);
        rules.integrator = *integrator;
        rules.tolerance = *tolerance;
        rules.arena = *arena;
        rules.escape = *escape;
        rules.collisions = *collisions;
        rules.charges = *charges;
        rules.conductors = conductors;
        rules.emitters = emitters;
        rules
    }

    /// The same with a positive `dt`, for checks of how long a step is.
    pub(crate) fn forwards(&self) -> Cow<'_, Self> {
        if self.dt < 0.0 { Cow::Owned(Self { dt: -self.dt, ..self.clone() }) } else { Cow::Borrowed(self) }
    }

    /// The body that each emitter copies.
    pub(crate) fn emitted_bodies(&self) -> impl Iterator<Item = &Body> + Clone {
        self.emitters.iter().map(|emitter| &emitter.body)
    }
}

/// One field of [`Settings`]. The core has no allocator, so lists are declared here.
pub(crate) enum Part<'a> {
    One(Slot<'a>),
    /// With the most items that it may have.
    List(&'a mut dyn List, usize),
    /// A number that a scene gives as the only key of an optional table, which this field describes.
    Table(&'a mut Option<f64>, Field),
}

pub(crate) trait List {
    fn slots(&mut self) -> Vec<Slot<'_>>;
    fn push_blank(&mut self) -> Slot<'_>;
}

impl<T: Declared> List for Vec<T> {
    fn slots(&mut self) -> Vec<Slot<'_>> {
        self.iter_mut().map(T::slot).collect()
    }

    fn push_blank(&mut self) -> Slot<'_> {
        self.push(T::BLANK);
        self.last_mut().expect("it has just been pushed").slot()
    }
}

impl Settings {
    /// The key of the list of forces.
    pub(crate) const FORCES: &str = "forces";

    /// The values that a checkpoint omits.
    pub(crate) fn blank() -> Self {
        Rules::new(0.0, &[]).into()
    }

    /// Each field with its declaration, in the order of their tags.
    pub(crate) fn parts(&mut self) -> [(Field, Part<'_>); 10] {
        let Self {
            dt,
            integrator,
            tolerance,
            forces,
            arena,
            escape,
            collisions,
            conductors,
            charges,
            emitters,
        } = self;
        let plain = |tag, name, help| Field::plain(help).named(tag, name);
        let step =
            Field::of(Dimension::TIME, "The length of a step. A negative one goes back in time.").required();
        let radius = Field::of(Dimension::LENGTH, "The distance from the origin.").required().positive();
        [
            (step.named(1, "dt"), Part::One(dt.slot())),
            (plain(2, "integrator", "When in a step the bodies move."), Part::One(integrator.slot())),
            (
                plain(3, Self::FORCES, "The forces, which add up in this order."),
                Part::List(forces, MOST_FORCES),
            ),
            (plain(4, "arena", "Walls round everything."), Part::One(arena.slot())),
            (
                plain(5, "escape", "Removes bodies that stray too far."),
                Part::Table(escape, radius.within(Span::FromScale).named(1, "radius")),
            ),
            (plain(6, "collisions", "What bodies do when they meet."), Part::One(collisions.slot())),
            (
                plain(7, "conductors", "Metal that traps charged bodies."),
                Part::List(conductors, MOST_FIXTURES),
            ),
            (plain(8, "charges", "How charges share conductors and recombine."), Part::One(charges.slot())),
            (plain(9, "emitters", "Sources of new bodies."), Part::List(emitters, MOST_FIXTURES)),
            (
                Field::plain("How long radau's substeps are, from 1e-15 to 1e-3.")
                    .positive()
                    .named(10, "tolerance"),
                Part::One(tolerance.slot()),
            ),
        ]
    }
}

impl From<Rules<'_>> for Settings {
    fn from(rules: Rules<'_>) -> Self {
        Self {
            dt: rules.dt,
            integrator: rules.integrator,
            tolerance: rules.tolerance,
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

/// What a force of one body is like. Other forces have none.
pub(crate) fn character(force: &Force) -> Option<Character> {
    if let Kind::OneBody(law) = force.kind() { Some(law.physics().character()) } else { None }
}

/// The forces by which every body acts on every other.
pub(crate) fn mutual_forces(forces: &[Force]) -> impl Iterator<Item = &Mutual> {
    forces.iter().filter_map(|force| if let Force::Mutual(mutual) = force { Some(mutual) } else { None })
}

/// The sum of the constants of each `gravity`, if there is any.
pub(crate) fn gravitational_constant(forces: &[Force]) -> Option<f64> {
    mutual_forces(forces)
        .filter(|mutual| !mutual.is_coulomb())
        .map(|gravity| gravity.constant)
        .reduce(|a, b| a + b)
}

/// The bodies that are no tracers: those that act on others, and that count in sums of mass, energy and momentum.
pub(crate) fn massive(bodies: &[Body]) -> impl Iterator<Item = &Body> + Clone {
    bodies.iter().filter(|body| !body.tracer)
}
