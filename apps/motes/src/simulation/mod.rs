//! A running world.

mod bodies;
mod builder;
mod edit;
mod engine;
mod events;
mod footprint;
mod free_body;
mod queries;
#[cfg(feature = "mpi")]
mod ranks;
mod snapshot;
pub mod structures;

use std::fmt;

use motes_core::glam::DVec3;
use motes_core::{Body, CustomForces, Event, Fault, Precision, Progress, Rules, StateHash};

pub use builder::SimulationBuilder;
pub use engine::{BackendKind, Hardware, WithBackend};
pub use events::CurvyCollision;
pub use queries::RayHit;
pub use snapshot::Snapshot;

use self::footprint::Footprint;
use crate::check::{self, Range};
use crate::files::Fingerprint;
use crate::{Error, Scene, Settings, State, memory};

/// A scene in motion on some backend, with the [forces of your own](crate::ForceLaw) `U`.
///
/// ```
/// use motes::{Scene, Simulation};
///
/// let mut simulation = Simulation::new(&Scene::load("swarm")?)?;
/// simulation.step(10)?;
/// simulation.for_each_body(|body| println!("{} is at {}", body.id, body.position))?;
/// # Ok::<(), motes::Error>(())
/// ```
///
/// # Errors
///
/// Whatever needs the bodies takes `&mut self` and returns a `Result`, because they may be on another device.
/// They cannot be read if that device is lost. Nor can they after a blow-up, whose error is repeated until a
/// [`restore`](Self::restore) or a [`resume`](Self::resume).
pub struct Simulation<U = ()> {
    engine: engine::Boxed<U>,
    name: &'static str,
    open: engine::Opener<U>,
    range: Range,
    settings: Settings,
    custom: U,
    /// The scene that it began with, for checkpoints.
    scene: Fingerprint,
    /// The blow-up after which the state means nothing.
    failure: Option<Error>,
    /// Those not yet taken, if they are being kept.
    events: Option<Vec<Event>>,
    touches: Option<queries::TouchWatch>,
    /// How often something other than a step has changed the bodies or the rules.
    edits: u64,
    footprint: Footprint,
    /// The most bodies whose steps are known to find memory.
    provided_for: usize,
    /// The most bodies that are known to find memory as they are added.
    held_for: usize,
    /// In a box, a radius that no body exceeds, if one is known.
    widest: Option<f64>,
}

impl Simulation {
    /// Starts a scene on the CPU.
    ///
    /// # Errors
    ///
    /// If the CPU backend cannot start.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::builder(scene).build()
    }

    /// Starts a scene on another backend, or with forces of your own.
    pub fn builder(scene: &Scene) -> SimulationBuilder<'_> {
        SimulationBuilder::new(scene)
    }
}

impl<U: CustomForces> Simulation<U> {
    /// Takes `count` steps. How a run is divided between calls never changes its result.
    ///
    /// # Errors
    ///
    /// If a body blows up, by passing the range of its precision, or if memory runs short or the backend loses
    /// its device.
    pub fn step(&mut self, count: u64) -> Result<(), Error> {
        let (mut events, mut touches) = (self.events.take(), self.touches.take());
        let stepped = match &mut touches {
            Some(watch) => (0..count)
                .try_for_each(|_| self.step_watched(watch, events.as_mut().unwrap_or(&mut Vec::new()))),
            None => self.advance(count, events.as_mut()),
        };
        (self.events, self.touches) = (events, touches);
        stepped
    }

    fn advance(&mut self, count: u64, mut log: Option<&mut Vec<Event>>) -> Result<(), Error> {
        self.intact()?;
        self.provide()?;
        self.check_custom()?;
        if self.settings.collisions.is_some() || !self.settings.emitters.is_empty() {
            self.widest = None;
        }
        let old = log.as_ref().map_or(0, |log| log.len());
        let stepped = self.engine.step(&self.settings.rules(), &self.custom, count, log.as_deref_mut());
        if let Some(log) = log {
            events::sort(&mut log[old..]);
            // Backends differ in how much of a step they take before they see it blow up.
            if let Err(Fault::BlowUp { step, .. }) = stepped {
                log.retain(|event| event.step < step);
            }
        }
        match stepped {
            Ok(()) => Ok(()),
            Err(Fault::BlowUp { step, id }) => {
                // A backend that cannot show its bodies now leaves every force under suspicion.
                let state = self.state_in_place().unwrap_or_else(|_| self.empty_state());
                let error =
                    check::blow_up(&self.range, &self.settings, &custom_names::<U>(), state.list(), step, id);
                Err(self.failure.insert(error).clone())
            }
            Err(other) => Err(Error::backend(format!("the {} backend stopped: {other}", self.name))),
        }
    }

    /// The step number and the tallies.
    pub fn progress(&self) -> Progress {
        self.engine.progress()
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.range.dimensions
    }

    /// The precision in which it runs.
    pub fn precision(&self) -> Precision {
        self.range.precision
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.engine.body_count()
    }

    /// How many MPI ranks it is spread over. One process counts as 1.
    pub fn ranks(&self) -> usize {
        self.engine.ranks()
    }

    /// The present parameters, in a form that can be cloned and kept.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same parameters, in the form that measurements and pictures take.
    pub fn rules(&self) -> Rules<'_> {
        self.settings.rules()
    }

    /// The [name](BackendKind::name) of the backend, or that given to [`build_on`](SimulationBuilder::build_on).
    pub fn backend(&self) -> &'static str {
        self.name
    }

    /// Names the hardware, for people.
    pub fn device(&self) -> &str {
        self.engine.device()
    }

    /// The hash of the state, which is the same on every backend.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn hash(&mut self) -> Result<StateHash, Error> {
        self.intact()?;
        self.engine.hash()
    }

    /// Visits the bodies in id order, without a copy of them all.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn for_each_body(&mut self, mut visit: impl FnMut(&Body)) -> Result<(), Error> {
        self.intact()?;
        self.engine.read(&mut visit)
    }

    /// Visits the ids of each pair of bodies that overlap: the lower first, in ascending order.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn for_each_contact(&mut self, mut visit: impl FnMut(u32, u32)) -> Result<(), Error> {
        self.provide_for_contacts()?;
        self.engine.pairs(&self.settings.rules(), &mut visit)
    }

    /// How many pairs of bodies overlap.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn contact_count(&mut self) -> Result<u64, Error> {
        self.provide_for_contacts()?;
        self.engine.count_pairs(&self.settings.rules())
    }

    /// A copy of the state.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn state(&mut self) -> Result<State, Error> {
        self.state_in(Vec::new())
    }

    /// The net force on each body where it is now, in id order.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn net_forces(&mut self) -> Result<Vec<DVec3>, Error> {
        memory::ensure_each(self.body_count(), size_of::<DVec3>(), "hold the forces on")?;
        let mut forces = Vec::with_capacity(self.body_count());
        self.for_each_net_force(&mut |force| forces.push(force))?;
        Ok(forces)
    }

    /// The same without keeping them.
    #[doc(hidden)]
    pub fn for_each_net_force(&mut self, visit: &mut dyn FnMut(DVec3)) -> Result<(), Error> {
        self.intact()?;
        memory::ensure_each(
            self.bodies_here(),
            self.footprint.stepping + size_of::<DVec3>(),
            "sum the forces on",
        )?;
        self.check_custom()?;
        self.engine.forces(&self.settings.rules(), &self.custom, visit)
    }

    /// The acceleration of each body where it is now, in id order. That of a fixed body is zero.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn accelerations(&mut self) -> Result<Vec<DVec3>, Error> {
        let mut vectors = self.net_forces()?;
        let mut each = vectors.iter_mut();
        self.for_each_body(|body| {
            if let Some(vector) = each.next() {
                *vector = if body.fixed { DVec3::ZERO } else { *vector / body.mass };
            }
        })?;
        Ok(vectors)
    }

    pub(crate) fn edits(&self) -> u64 {
        self.edits
    }

    /// A copy of the state, which stays on any ranks that it is on.
    pub(crate) fn state_in_place(&mut self) -> Result<State, Error> {
        self.intact()?;
        self.engine.spread_state().map_or_else(|| self.state(), Ok)
    }

    fn state_in(&mut self, mut bodies: Vec<Body>) -> Result<State, Error> {
        bodies.clear();
        memory::ensure_each(self.body_count().saturating_sub(bodies.capacity()), memory::STATE, "copy")?;
        bodies.reserve_exact(self.body_count());
        self.for_each_body(|body| bodies.push(*body))?;
        Ok(State { bodies, springs: self.engine.springs()?, ..self.empty_state() })
    }

    fn empty_state(&self) -> State {
        let Range { dimensions, precision, .. } = self.range;
        State::empty(dimensions, precision, self.progress())
    }

    /// A program may have changed its cutoffs since the last step.
    fn check_custom(&self) -> Result<(), Error> {
        let mut cutoffs = (0..U::PAIR_LAWS).map(|law| self.custom.pair_cutoff(law));
        Ok(cutoffs.try_for_each(|cutoff| self.range.custom_cutoff(&self.settings, cutoff))?)
    }

    fn intact(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }
}

impl<U> fmt::Debug for Simulation<U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("backend", &self.name)
            .field("progress", &self.engine.progress())
            .field("bodies", &self.engine.body_count())
            .finish_non_exhaustive()
    }
}

fn custom_names<U: CustomForces>() -> Vec<&'static str> {
    let mut names = Vec::new();
    U::names(&mut |name| names.push(name));
    names
}
