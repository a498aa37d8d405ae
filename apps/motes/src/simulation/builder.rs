//! Choices made before a simulation starts.

use motes_core::{Backend, CustomForces};

use super::Simulation;
use super::engine::{self, BackendKind, Boxed, Hardware, Opener};
use crate::check::Range;
use crate::{Error, Scene};

/// Chooses where a [`Simulation`] runs, and with which forces of your own. See [`Simulation::builder`].
#[derive(Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct Builder<'a, U = ()> {
    scene: &'a Scene,
    hardware: Hardware,
    custom: U,
    open: Opener<U>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        Self { scene, hardware: Hardware::default(), custom: (), open: engine::open_plain }
    }

    /// Adds a [`ForceLaw`](crate::ForceLaw), or a tuple of them, after the scene's forces.
    pub fn forces<U: CustomForces>(self, custom: U) -> Builder<'a, U> {
        Builder { scene: self.scene, hardware: self.hardware, custom, open: engine::open }
    }
}

impl<U: CustomForces> Builder<'_, U> {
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

    /// Makes all of those choices at once.
    pub fn hardware(mut self, hardware: Hardware) -> Self {
        self.hardware = hardware;
        self
    }

    /// Opens the backend and loads the bodies. The scene may then be dropped.
    pub fn build(self) -> Result<Simulation<U>, Error> {
        let state = self.scene.state();
        let engine = (self.open)(&self.hardware, state.precision, state.dimensions)?;
        let name = self.hardware.backend.name();
        self.finish(name, engine)
    }

    /// Builds on a backend of your own, which has the scene's precision and dimension.
    pub fn build_on(
        self,
        name: &'static str,
        backend: impl Backend<U> + Send + 'static,
    ) -> Result<Simulation<U>, Error> {
        self.finish(name, Box::new(backend))
    }

    fn finish(self, name: &'static str, mut engine: Boxed<U>) -> Result<Simulation<U>, Error> {
        let state = self.scene.state();
        engine.load(state.progress, &state.bodies)?;
        Ok(Simulation {
            engine,
            name,
            open: self.open,
            range: Range::new(state.precision, state.dimensions),
            settings: self.scene.settings().clone(),
            scene: self.scene.fingerprint(),
            custom: self.custom,
            failure: None,
            events: None,
        })
    }
}
