//! Choices made before a simulation starts.

use motes_core::{Backend, CustomForces};

use super::Simulation;
use super::engine::{self, BackendKind, Boxed, Hardware, Opener};
use super::footprint::Footprint;
use crate::check::Range;
use crate::memory::{self, Shortage};
use crate::{Error, Scene, State};

/// Chooses where a [`Simulation`] runs, and with which forces of your own. See [`Simulation::builder`].
///
/// ```
/// use motes::{BackendKind, Scene, Simulation};
///
/// let simulation = Simulation::builder(&Scene::load("swarm")?).backend(BackendKind::Embedded).build()?;
/// assert_eq!(simulation.backend(), "embedded");
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct SimulationBuilder<'a, U = ()> {
    scene: &'a Scene,
    hardware: Hardware,
    custom: U,
    open: Opener<U>,
}

impl<'a> SimulationBuilder<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self { scene, hardware: Hardware::default(), custom: (), open: engine::open_plain }
    }

    /// Adds a [`ForceLaw`](crate::ForceLaw), a [`Pairwise`](crate::Pairwise) law, or a tuple of up to six,
    /// after the scene's forces.
    ///
    /// ```
    /// use motes::{ForceLaw, Number, Particle, Scene, Simulation, Vector};
    ///
    /// struct Spring(f64);
    ///
    /// impl ForceLaw for Spring {
    ///     const NAME: &'static str = "spring";
    ///
    ///     fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
    ///         body.position * N::parameter(-self.0)
    ///     }
    /// }
    ///
    /// let scene = Scene::parse("dt = 0.01\nbodies = [{ rows = [{ x = 2 }] }]")?;
    /// let mut simulation = Simulation::builder(&scene).custom_forces(Spring(3.0)).build()?;
    /// assert_eq!(simulation.net_forces()?[0].x, -6.0);
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn custom_forces<U: CustomForces>(self, custom: U) -> SimulationBuilder<'a, U> {
        SimulationBuilder { scene: self.scene, hardware: self.hardware, custom, open: engine::open }
    }
}

impl<U: CustomForces> SimulationBuilder<'_, U> {
    /// Chooses the backend. The default is the CPU.
    pub fn backend(mut self, backend: BackendKind) -> Self {
        self.hardware.backend = backend;
        self
    }

    /// Limits the CPU backend to this many threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.hardware.threads = Some(threads);
        self
    }

    /// Chooses the GPU backend's adapter, by number or by part of its name.
    pub fn device(mut self, device: impl Into<String>) -> Self {
        self.hardware.device = Some(device.into());
        self
    }

    /// Makes all of those choices at once, in place of any made so far.
    pub fn hardware(mut self, hardware: Hardware) -> Self {
        self.hardware = hardware;
        self
    }

    /// Opens the backend and loads the bodies. The scene may then be dropped.
    ///
    /// # Errors
    ///
    /// If the backend cannot be opened as asked, or cannot hold the scene: the GPU offers only `f32`, and the
    /// embedded backend has room for few bodies.
    pub fn build(self) -> Result<Simulation<U>, Error> {
        let (state, name) = (self.scene.first_state(), self.hardware.backend.name());
        #[cfg(feature = "mpi")]
        if let Some(engine) = super::ranks::open(&self.hardware, state) {
            return self.finish(name, engine?, state);
        }
        let engine = (self.open)(&self.hardware, state.precision, state.dimensions)?;
        self.finish(name, engine, state)
    }

    /// Builds on a backend of your own, which has the scene's precision and dimension. `name` stands for it in
    /// messages.
    ///
    /// # Errors
    ///
    /// If the scene uses what the backend does not [support](Backend::supports), or if it refuses the bodies or does
    /// not give them back as they were.
    pub fn build_on(
        self,
        name: &'static str,
        backend: impl Backend + Send + Sync + 'static,
    ) -> Result<Simulation<U>, Error> {
        let state = self.scene.state();
        let mut simulation = self.finish(name, Box::new(backend), state)?;
        if simulation.hash()? != state.hash() {
            let (precision, dimensions) = (format!("{:?}", state.precision).to_lowercase(), state.dimensions);
            return Err(Error::input(format!(
                "the {name} backend changed the bodies as it loaded them; is it for {precision} in {dimensions} dimensions?"
            )));
        }
        Ok(simulation)
    }

    fn finish(self, name: &'static str, mut engine: Boxed<U>, state: &State) -> Result<Simulation<U>, Error> {
        engine.admit(&self.scene.settings().rules(), &state.bodies)?;
        let range = Range::new(state.precision, state.dimensions);
        let footprint = Footprint::new(name, &range, self.scene.settings(), &state.bodies);
        let here = state.body_count().div_ceil(engine.ranks());
        memory::ensure_each(here, footprint.held, "load").map_err(Shortage::before_the_run)?;
        engine.load(state)?;
        Ok(Simulation {
            engine,
            name,
            open: self.open,
            range,
            settings: self.scene.settings().clone(),
            scene: self.scene.fingerprint(),
            custom: self.custom,
            failure: None,
            events: None,
            edits: 0,
            footprint,
            provided_for: 0,
            held_for: 0,
            widest: None,
            touches: None,
        })
    }
}
