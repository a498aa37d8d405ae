//! What the suite asks of a backend, in a form that a browser can wait for.

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{Backend, Body, ContactSpring, CustomForces, Event, Mutual, Progress, Rules, StateHash};

/// The methods of [`Backend`], made asynchronous. An error is its message.
#[allow(async_fn_in_trait, missing_docs, reason = "each is the method of `Backend`, on one thread")]
pub trait Subject {
    fn progress(&self) -> Progress;
    fn body_count(&self) -> usize;
    async fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), String>;
    async fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), String>;
    async fn edit(&mut self, body: &Body) -> Result<bool, String>;
    async fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: Option<&mut dyn FnMut(&Event)>,
    ) -> Result<(), String>;
    async fn hash(&mut self) -> Result<StateHash, String>;
    async fn bodies(&mut self) -> Result<Vec<Body>, String>;
    async fn springs(&mut self) -> Result<Vec<ContactSpring>, String>;
    async fn pairs(&mut self, rules: &Rules<'_>) -> Result<Vec<[u32; 2]>, String>;
    async fn forces(&mut self, rules: &Rules<'_>) -> Result<Vec<DVec3>, String>;
    async fn pyramid(&mut self, force: &Mutual) -> Result<(Vec<u32>, Vec<CellReport>), String>;
}

/// A backend that blocks, so that none of its futures is ever pending.
pub(crate) struct Blocking<'a, B>(pub &'a mut B);

fn said(error: impl ToString) -> String {
    error.to_string()
}

impl<B: Backend> Subject for Blocking<'_, B> {
    fn progress(&self) -> Progress {
        self.0.progress()
    }

    fn body_count(&self) -> usize {
        self.0.body_count()
    }

    async fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), String> {
        self.0.load(progress, bodies).map_err(said)
    }

    async fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), String> {
        self.0.load_springs(springs).map_err(said)
    }

    async fn edit(&mut self, body: &Body) -> Result<bool, String> {
        self.0.edit(body).map_err(said)
    }

    async fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: Option<&mut dyn FnMut(&Event)>,
    ) -> Result<(), String> {
        match log {
            Some(log) => self.0.step_logged(rules, custom, count, log).map_err(said),
            None => self.0.step(rules, custom, count).map_err(said),
        }
    }

    async fn hash(&mut self) -> Result<StateHash, String> {
        self.0.hash().map_err(said)
    }

    async fn bodies(&mut self) -> Result<Vec<Body>, String> {
        let mut bodies = Vec::new();
        self.0.read(&mut |body| bodies.push(*body)).map_err(said).map(|()| bodies)
    }

    async fn springs(&mut self) -> Result<Vec<ContactSpring>, String> {
        let mut springs = Vec::new();
        self.0.read_springs(&mut |spring| springs.push(*spring)).map_err(said).map(|()| springs)
    }

    async fn pairs(&mut self, rules: &Rules<'_>) -> Result<Vec<[u32; 2]>, String> {
        let mut pairs = Vec::new();
        let visit = &mut |a, b| pairs.push([a, b]);
        match rules.boundary {
            Some(_) => self.0.inspect_pairs_under(rules, visit),
            None => self.0.inspect_pairs(visit),
        }
        .map_err(said)?;
        Ok(pairs)
    }

    async fn forces(&mut self, rules: &Rules<'_>) -> Result<Vec<DVec3>, String> {
        let mut forces = Vec::new();
        self.0.forces(rules, &(), &mut |force| forces.push(force)).map_err(said).map(|()| forces)
    }

    async fn pyramid(&mut self, force: &Mutual) -> Result<(Vec<u32>, Vec<CellReport>), String> {
        let (mut order, mut cells) = (Vec::new(), Vec::new());
        self.0
            .inspect_pyramid(force, &mut |id| order.push(id), &mut |cell| cells.push(*cell))
            .map_err(said)?;
        Ok((order, cells))
    }
}
