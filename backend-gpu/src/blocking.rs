//! The blocking calls of a host, round the asynchronous ones.

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{
    Backend, Body, ContactSpring, CustomForces, Event, Fault, Features, Mutual, Precision, Progress, Rules,
};
use pollster::block_on;

use crate::{Adapter, Error, Gpu, Options, adapters_async};

/// Lists the adapters that can run compute shaders, real cards first, and tests each. The environment
/// variable `WGPU_BACKEND` (`vulkan`, `metal`, `dx12`, `gl`) narrows the list.
pub fn adapters() -> Vec<Adapter> {
    block_on(adapters_async())
}

impl Gpu {
    /// An empty world of 2 or 3 dimensions.
    ///
    /// # Errors
    ///
    /// If there is no such adapter, or it fails the self-test.
    pub fn new(dimensions: usize, options: &Options) -> Result<Self, Error> {
        block_on(Self::new_async(dimensions, options))
    }
}

impl Backend for Gpu {
    type Error = Error;

    fn device(&self) -> &str {
        self.device_name()
    }

    fn supports(&self) -> Features {
        Features::ALL.in_precision(Precision::F32)
    }

    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Error> {
        block_on(self.load_async(progress, bodies))
    }

    fn load_springs(&mut self, springs: &[ContactSpring]) -> Result<(), Error> {
        block_on(self.load_springs_async(springs))
    }

    fn read_springs(&mut self, visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Error> {
        block_on(self.springs_async())?.iter().for_each(visit);
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Error> {
        block_on(self.edit_async(body))
    }

    fn read_one(&mut self, id: u32) -> Result<Option<Body>, Error> {
        block_on(self.read_one_async(id))
    }

    fn append_in_place(&mut self, bodies: &[Body]) -> Result<bool, Error> {
        block_on(self.append_async(bodies)).map(|()| true)
    }

    fn remove_in_place(&mut self, id: u32) -> Result<bool, Error> {
        block_on(self.remove_async(id))
    }

    fn step(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        block_on(self.step_async(rules, custom, count, None))
    }

    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Error>> {
        block_on(self.step_async(rules, custom, count, Some(log)))
    }

    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Error> {
        block_on(self.forces_async(rules, custom))?.into_iter().for_each(visit);
        Ok(())
    }

    fn progress(&self) -> Progress {
        self.last_progress()
    }

    fn body_count(&self) -> usize {
        self.last_count()
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        block_on(self.read_async(visit))
    }

    fn inspect_pyramid(
        &mut self,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) -> Result<(), Error> {
        let (ids, cells) = block_on(self.pyramid_async(force))?;
        ids.into_iter().for_each(order);
        cells.iter().for_each(cell);
        Ok(())
    }

    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        block_on(self.pairs_async(None))?.into_iter().for_each(|[lower, higher]| visit(lower, higher));
        Ok(())
    }

    fn inspect_pairs_under(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(u32, u32),
    ) -> Result<(), Error> {
        block_on(self.pairs_async(Some(rules)))?.into_iter().for_each(|[lower, higher]| visit(lower, higher));
        Ok(())
    }
}
