//! A world's parameters, in storage of their own.

use std::borrow::{Borrow, Cow};

use motes_core::declare::{Character, Declared, Dimension, Field, Slot, Span};
use motes_core::formula::{Program, Registers, Role};
use motes_core::glam::{DVec2, DVec3};
use motes_core::{
    Arena, Body, Boundary, Charges, Collisions, Conductor, Contact, Emitter, Force, FormulaForce, Integrator,
    Kind, Mutual, PairForce, Record, Rules, Wall,
};

use crate::formula::{Formula, FormulaList};
use crate::limits::{MOST_FIXTURES, MOST_FORCES, MOST_WALL_PIECES};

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
    /// Planes and chains of segments, which need a [`Contact`](crate::Contact) force.
    pub walls: Vec<Wall>,
    /// The points of those chains. [`add_chain`](Self::add_chain) fills both.
    pub wall_points: Vec<DVec3>,
    /// A box that wraps.
    pub boundary: Option<Boundary>,
    /// What the forces that are formulas refer to. [`add_formula`](Self::add_formula) fills both.
    pub formulas: FormulaList,
}

impl Settings {
    /// Adds a wall through some points, and returns it for you to set in motion.
    pub fn add_chain(&mut self, points: impl IntoIterator<Item = DVec2>) -> &mut Wall {
        let (first, place) = (self.wall_points.len(), self.walls.len());
        self.wall_points.extend(points.into_iter().map(|point| point.extend(0.0)));
        self.walls.push(Wall::chain(first as u32, (self.wall_points.len() - first) as u32));
        &mut self.walls[place]
    }

    /// Adds a force that is a formula, after the others.
    pub fn add_formula(&mut self, formula: &Formula) {
        let place = self.formulas.push(formula);
        self.forces.push(match formula.cutoff {
            Some(cutoff) => Force::Pair(PairForce::new(place, cutoff)),
            None => Force::Formula(FormulaForce::new(place)),
        });
    }

    /// The names and values of the parameters of the force at an index. It has none unless it is a formula.
    pub fn parameters(&self, force: usize) -> Vec<(String, f64)> {
        let source =
            self.forces.get(force).and_then(formula_of).and_then(|place| self.formulas.source(place));
        source.map(|source| source.parameters).unwrap_or_default()
    }

    /// One of those, to change it.
    pub fn parameter_mut(&mut self, force: usize, name: &str) -> Option<&mut f64> {
        self.formulas.parameter_mut(formula_of(self.forces.get(force)?)?, name)
    }

    /// What the force at an index is a formula of, and its texts.
    #[doc(hidden)]
    pub fn formula_texts(&self, force: usize) -> Option<(Role, Vec<String>)> {
        let source = self.formulas.source(formula_of(self.forces.get(force)?)?)?;
        Some((source.role, source.texts))
    }

    /// Puts a formula in place of the force at an index, or with none removes that force. No unused formula is kept.
    #[doc(hidden)]
    pub fn replace_force(&mut self, index: usize, new: Option<&Formula>) {
        let (forces, formulas) = (std::mem::take(&mut self.forces), std::mem::take(&mut self.formulas));
        for (place, force) in forces.into_iter().enumerate() {
            let old = formula_of(&force).and_then(|place| formulas.source(place)?.compile().ok());
            match old {
                _ if place == index => new.into_iter().for_each(|new| self.add_formula(new)),
                Some(mut old) => {
                    old.cutoff = if let Force::Pair(law) = force { Some(law.cutoff) } else { None };
                    self.add_formula(&old);
                }
                None => self.forces.push(force),
            }
        }
    }

    /// Removes a wall, and its points.
    #[doc(hidden)]
    pub fn remove_wall(&mut self, index: usize) {
        let Wall { first_point, point_count, .. } = self.walls.remove(index);
        self.wall_points.drain(first_point as usize..(first_point + point_count) as usize);
        for later in self.walls.iter_mut().filter(|wall| wall.first_point > first_point) {
            later.first_point -= point_count;
        }
    }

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
            walls,
            wall_points,
            boundary,
            formulas,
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
        rules.walls = walls;
        rules.wall_points = wall_points;
        rules.boundary = *boundary;
        rules.formulas = formulas.borrowed();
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
    /// What a scene gives with each force.
    Formulas(&'a mut FormulaList),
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

    /// That of the list of walls.
    pub(crate) const WALLS: &str = "walls";

    /// The values that a checkpoint omits.
    pub(crate) fn blank() -> Self {
        Rules::new(0.0, &[]).into()
    }

    /// Each field with its declaration, in the order of their tags.
    pub(crate) fn parts(&mut self) -> [(Field, Part<'_>); 14] {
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
            walls,
            wall_points,
            boundary,
            formulas,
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
            (plain(11, Self::WALLS, "Planes and chains of segments."), Part::List(walls, MOST_WALL_PIECES)),
            (Field::UNLISTED.named(12, "wall_points"), Part::List(wall_points, MOST_WALL_PIECES)),
            (plain(13, "boundary", "A box that wraps."), Part::One(boundary.slot())),
            (Field::UNLISTED.named(14, "formulas"), Part::Formulas(formulas)),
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
            walls: rules.walls.to_vec(),
            wall_points: rules.wall_points.to_vec(),
            boundary: rules.boundary,
            formulas: rules.formulas.into(),
        }
    }
}

/// What a force of one body is like. Other forces have none.
pub(crate) fn character(force: &Force) -> Option<Character> {
    if let Kind::OneBody(law) = force.kind() { Some(law.physics().character()) } else { None }
}

/// The place of a force's formula, if it is one.
pub(crate) fn formula_of(force: &Force) -> Option<u32> {
    match force.kind() {
        Kind::Formula(law) => Some(law.formula),
        Kind::Pair(law) => Some(law.formula),
        Kind::OneBody(_) | Kind::Far(_) | Kind::Near(_) => None,
    }
}

/// What a program gives for one body, in `f64`.
pub(crate) fn evaluator<'a>(program: Program<'a>, time: f64) -> impl FnMut(&Body) -> DVec3 + use<'a> {
    let mut registers = Registers::default();
    registers.prepare(&program, time);
    move |body| registers.of_body::<3, 3>(&program, &Record::from(body).particle()).into()
}

/// The forces by which every body acts on every other.
pub(crate) fn mutual_forces(forces: &[Force]) -> impl Iterator<Item = &Mutual> {
    forces.iter().filter_map(|force| if let Force::Mutual(mutual) = force { Some(mutual) } else { None })
}

/// The forces between bodies that touch.
pub(crate) fn contacts(forces: &[Force]) -> impl Iterator<Item = &Contact> {
    forces.iter().filter_map(|force| if let Force::Contact(contact) = force { Some(contact) } else { None })
}

/// The sum of the constants of each `gravity`, if there is any.
pub(crate) fn gravitational_constant(forces: &[Force]) -> Option<f64> {
    mutual_forces(forces)
        .filter(|mutual| !mutual.is_coulomb())
        .map(|gravity| gravity.constant)
        .reduce(|a, b| a + b)
}

/// The bodies that are no tracers: those that act on others, and that count in sums of mass, energy and momentum.
pub(crate) fn massive<B: Borrow<Body>>(
    bodies: impl IntoIterator<Item = B, IntoIter: Clone>,
) -> impl Iterator<Item = B> + Clone {
    bodies.into_iter().filter(|body| !body.borrow().tracer)
}
