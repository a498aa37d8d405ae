//! The traits that a backend implements: [`Backend`], which is all that an application sees, and the two
//! stages that it may be built from.

use core::error::Error;
use core::fmt;

use glam::DVec3;

use crate::pyramid::CellReport;
use crate::{
    Body, ContactSpring, CustomForces, Features, Force, Mutual, Progress, Rules, StateHash, StateHasher,
};

/// The number that rises when a release changes the bits of any trajectory.
pub const PHYSICS_VERSION: u32 = 2;

/// Why a backend stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault<E> {
    /// A position or velocity passed [`Real::LIMIT`](crate::Real::LIMIT). Every backend names the same
    /// step and body. The state means nothing until the next [`Backend::load`].
    BlowUp {
        /// The step in which it happened, counted from 1.
        step: u64,
        /// The lowest id that blew up.
        id: u32,
    },
    /// A failure of the backend's own, such as a lost device or a full world.
    Backend(E),
}

impl<E> From<E> for Fault<E> {
    fn from(error: E) -> Self {
        Self::Backend(error)
    }
}

impl<E: fmt::Display> fmt::Display for Fault<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BlowUp { step, id } => write!(f, "body {id} blew up in step {step}"),
            Self::Backend(error) => error.fmt(f),
        }
    }
}

impl<E: Error> Error for Fault<E> {}

/// A merge or an impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The step in which it happened, counted from 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// For a merge the survivor, then the body that it absorbed. For an impact the lower id first.
    pub ids: [u32; 2],
    /// The speed of one relative to the other just before. For solids, along the normal of the face.
    pub speed: f64,
}

impl Event {
    /// An event, for a backend to report.
    pub const fn new(step: u64, kind: EventKind, ids: [u32; 2], speed: f64) -> Self {
        Self { step, kind, ids, speed }
    }
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// One body absorbed another.
    Merge,
    /// Two solids or two curvy pucks struck each other.
    Impact,
}

/// Something that holds a state and steps it. Its precision and dimension are chosen when it is made.
///
/// Every backend gives the same result to the last bit, however the steps are divided between calls. Rules
/// and bodies are trusted to be valid: the `motes` crate checks them.
///
/// ```
/// use motes_core::{Backend, Body, Fault, Force, Progress, Rules, StateHash, Weight, glam::DVec3};
///
/// /// Drops a body for one unit of time, on any backend.
/// fn fall<B: Backend>(backend: &mut B) -> Result<StateHash, Fault<B::Error>> {
///     backend.load(Progress::start(1), &[Body::at(DVec3::Y)])?;
///     backend.step(&Rules::new(0.01, &[Force::Weight(Weight::new(DVec3::NEG_Y))]), &(), 100)?;
///     Ok(backend.hash()?)
/// }
/// ```
///
/// # Writing one
///
/// The `motes-conformance` crate tests an implementation, and its documentation has a whole one. A method
/// that a later release adds here will have a default. [`Rules`] and [`Body`] may gain fields, and
/// [`Force`] variants, but a backend is handed only those that it [supports](Self::supports).
pub trait Backend {
    /// Its own failures.
    type Error: Error;

    /// Names the hardware, for people.
    fn device(&self) -> &str;

    /// The laws and columns that it has. The `motes` crate refuses a world that uses any other, so a backend
    /// never meets what a later release adds until it says so here.
    fn supports(&self) -> Features {
        Features::RELEASE_1
    }

    /// Replaces the state. The bodies are in ascending id order, and are rounded as
    /// [`Record::from`](crate::Record) does.
    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Self::Error>;

    /// Gives the state that was just [loaded](Self::load) its springs, which are in order. Only a backend that
    /// supports [`Features::FRICTION`] is handed any.
    fn load_springs(&mut self, _springs: &[ContactSpring]) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Replaces the body that has this one's id. Says whether there was one.
    fn edit(&mut self, body: &Body) -> Result<bool, Self::Error>;

    /// The body with this id, if there is one. By default it takes a pass over them all.
    fn read_one(&mut self, id: u32) -> Result<Option<Body>, Self::Error> {
        let mut found = None;
        self.read(&mut |body| {
            if body.id == id {
                found = Some(*body);
            }
        })?;
        Ok(found)
    }

    /// Adds some bodies, whose ids count up from [`Progress::next_id`], and raises that past them. By default it
    /// changes nothing and says `false`, and the caller [loads](Self::load) the whole state instead.
    fn append_in_place(&mut self, _bodies: &[Body]) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Removes a body that it has, with its springs. By default it says `false` likewise.
    fn remove_in_place(&mut self, _id: u32) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Takes `count` steps. `custom` acts after the rules' forces: pass `&()` for none.
    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
    ) -> Result<(), Fault<Self::Error>> {
        self.step_logged(rules, custom, count, &mut |_| ())
    }

    /// [`step`](Self::step), which also reports each merge and impact: step by step, but in any order within
    /// a step.
    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Self::Error>>;

    /// Visits the net force on each body, in id order, where the bodies are now and at the time
    /// `step · dt`. The state does not change.
    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Self::Error>;

    /// The step number and the tallies.
    fn progress(&self) -> Progress;

    /// How many bodies there are.
    fn body_count(&self) -> usize;

    /// Visits the bodies in id order.
    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Self::Error>;

    /// Visits the springs in order: those that the last step left stretched, between bodies that are still there.
    fn read_springs(&mut self, _visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The hash of the state.
    fn hash(&mut self) -> Result<StateHash, Self::Error> {
        let mut hasher = StateHasher::new(&self.progress());
        self.read(&mut |body| hasher.add(body))?;
        self.read_springs(&mut |spring| hasher.add_spring(spring))?;
        Ok(hasher.finish())
    }

    /// Visits the ids of each pair of bodies that are closer than the sum of their radii: the lower id first,
    /// in ascending order.
    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Self::Error>;

    /// The same with the pairs that touch across the [boundary](Rules::boundary) of some rules. A backend that
    /// supports [`Features::BOUNDARY`] implements it.
    fn inspect_pairs_under(
        &mut self,
        _rules: &Rules<'_>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Self::Error> {
        self.inspect_pairs(visit)
    }

    /// Builds the pyramid of a force where the bodies are now. Visits the ids in sorted order, and the cells
    /// depth first, lower half before upper. Comparing these shows which stage of a backend differs. A
    /// backend that keeps its pyramid to itself visits nothing.
    #[doc(hidden)]
    fn inspect_pyramid(
        &mut self,
        _force: &Mutual,
        _order: &mut dyn FnMut(u32),
        _cell: &mut dyn FnMut(&CellReport),
    ) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// The stage that sums forces and spends them. The sums are zero at first, and again after `spend`. Any forces
/// may be added, in any order. The bodies stay as they are until the sums are spent, so the work may wait.
pub trait Accumulator {
    /// The backend's own storage for bodies.
    type Bodies: ?Sized;
    /// Its own failures.
    type Error;

    /// Adds one of the rules' forces to each body's sum.
    fn add(&mut self, bodies: &Self::Bodies, force: &Force, rules: &Rules<'_>) -> Result<(), Self::Error>;

    /// Adds `sum · dt / mass` to the velocity of each body that is not fixed, and clears the sums.
    fn spend(&mut self, bodies: &mut Self::Bodies, dt: f64);
}

/// The stage that proposes pairs of bodies. It may propose pairs that do not touch, but misses none that do
/// and repeats none, so which broadphase runs never shows in the result.
pub trait Broadphase {
    /// The backend's own storage for bodies.
    type Bodies: ?Sized;
    /// Where pairs go: a list, a callback or a device buffer.
    type Pairs<'p>: ?Sized;
    /// Its own failures.
    type Error;

    /// Catches up with where the bodies are.
    fn rebuild(&mut self, bodies: &Self::Bodies) -> Result<(), Self::Error>;

    /// Proposes each body's partners, in ascending id order, so each pair comes both ways round.
    fn propose(&mut self, bodies: &Self::Bodies, pairs: &mut Self::Pairs<'_>) -> Result<(), Self::Error>;
}
