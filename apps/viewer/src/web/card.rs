//! The GPU backend on WebGPU, where nothing may block.

use motes::glam::DVec3;
use motes::{
    Body, ContactSpring, CustomForces, Error, Event, Mutual, Precision, Progress, Rules, State, StateHash,
};
use motes_conformance::Subject;
use motes_core::pyramid::CellReport;
use motes_core::{Fault, StateHasher};
use motes_gpu::Gpu;

pub struct Card {
    gpu: Gpu,
    /// What the device is known to hold.
    holds: Option<State>,
}

fn failed(error: impl ToString) -> Error {
    Error::run(error.to_string())
}

impl Card {
    pub async fn open(precision: Precision, dimensions: usize) -> Result<Self, Error> {
        if precision != Precision::F32 {
            return Err(Error::input("the GPU offers only f32, and this world has f64"));
        }
        match Gpu::new_async(dimensions, &Default::default()).await {
            Ok(gpu) => Ok(Self { gpu, holds: None }),
            Err(motes_gpu::Error::NoAdapter) => Err(Error::input("this browser offers no WebGPU")),
            Err(other) => Err(failed(other)),
        }
    }

    /// A browser may keep the adapter's name to itself.
    pub fn name(&self) -> &str {
        self.gpu.device_name().trim()
    }

    /// The state some steps on from another, or `None` if a body blows up on the way.
    pub async fn after(
        &mut self,
        mut state: State,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        steps: u64,
    ) -> Result<Option<&State>, Error> {
        if self.holds.take().as_ref() != Some(&state) {
            self.gpu.load_async(state.progress, &state.bodies).await.map_err(failed)?;
            if !state.springs.is_empty() {
                self.gpu.load_springs_async(&state.springs).await.map_err(failed)?;
            }
        }
        match self.gpu.step_async(rules, custom, steps, None).await {
            Err(Fault::BlowUp { .. }) => return Ok(None),
            other => other.map_err(failed)?,
        }
        state.bodies = self.bodies().await.map_err(failed)?;
        state.springs = self.gpu.springs_async().await.map_err(failed)?;
        state.progress = self.progress();
        Ok(Some(self.holds.insert(state)))
    }
}

fn said(error: impl ToString) -> String {
    error.to_string()
}

impl Subject for Card {
    fn progress(&self) -> Progress {
        self.gpu.last_progress()
    }

    fn body_count(&self) -> usize {
        self.gpu.last_count()
    }

    async fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), String> {
        self.gpu.load_async(progress, bodies).await.map_err(said)
    }

    async fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), String> {
        self.gpu.load_springs_async(springs).await.map_err(said)
    }

    async fn edit(&mut self, body: &Body) -> Result<bool, String> {
        self.gpu.edit_async(body).await.map_err(said)
    }

    async fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: Option<&mut dyn FnMut(&Event)>,
    ) -> Result<(), String> {
        self.gpu.step_async(rules, custom, count, log).await.map_err(said)
    }

    async fn hash(&mut self) -> Result<StateHash, String> {
        let mut hasher = StateHasher::new(&self.progress());
        self.gpu.read_async(&mut |body| hasher.add(body)).await.map_err(said)?;
        self.springs().await?.iter().for_each(|spring| hasher.add_spring(spring));
        Ok(hasher.finish())
    }

    async fn bodies(&mut self) -> Result<Vec<Body>, String> {
        let mut bodies = Vec::with_capacity(self.body_count());
        self.gpu.read_async(&mut |body| bodies.push(*body)).await.map_err(said).map(|()| bodies)
    }

    async fn springs(&mut self) -> Result<Vec<ContactSpring>, String> {
        self.gpu.springs_async().await.map_err(said)
    }

    async fn pairs(&mut self, rules: &Rules<'_>) -> Result<Vec<[u32; 2]>, String> {
        self.gpu.pairs_async(Some(rules)).await.map_err(said)
    }

    async fn forces(&mut self, rules: &Rules<'_>) -> Result<Vec<DVec3>, String> {
        self.gpu.forces_async(rules, &()).await.map_err(said)
    }

    async fn pyramid(&mut self, force: &Mutual) -> Result<(Vec<u32>, Vec<CellReport>), String> {
        self.gpu.pyramid_async(force).await.map_err(said)
    }
}
