//! The engine of a scene that is spread over ranks.

use std::any::Any;

use motes_core::glam::DVec3;
use motes_core::pyramid::CellReport;
use motes_core::{
    Body, ContactSpring, CustomForces, Event, Fault, Features, Mutual, Progress, Rules, StateHash,
};
use motes_cpu::Cpu;
use motes_cpu::ranks::Rank;

use super::engine::{Boxed, Engine};
use super::{BackendKind, Hardware};
use crate::ranks::World;
use crate::spread::{BodyList, Pages, Shelf, Spread};
use crate::{Error, State};

struct OnRanks {
    world: World,
    device: String,
}

fn world_of(state: &State) -> Option<&World> {
    (state.spread.as_deref()? as &dyn Any).downcast_ref()
}

/// An empty engine on the ranks of a state, if it is spread.
pub fn open<U: CustomForces>(hardware: &Hardware, state: &State) -> Option<Result<Boxed<U>, Error>> {
    let first = world_of(state)?;
    let open = || -> Result<Boxed<U>, Error> {
        if hardware.backend != BackendKind::Cpu {
            let backend = hardware.backend;
            return Err(Error::input(format!(
                "only the cpu backend runs on MPI ranks; run the {backend} one as one process"
            )));
        }
        let world = first.beside((hardware.threads, hardware.instructions))?;
        Ok(Box::new(OnRanks { device: world.device(), world }))
    };
    Some(open())
}

impl OnRanks {
    fn state(&self) -> State {
        let (precision, dimensions) = self.world.kind();
        State::empty(dimensions, precision, self.world.progress()).on(Box::new(self.world.copy()))
    }
}

impl<U: CustomForces> Engine<U> for OnRanks {
    fn device(&self) -> &str {
        &self.device
    }

    fn admit(&self, rules: &Rules<'_>, _: &[Body]) -> Result<(), Error> {
        let lacking = Features::of(rules, 0).without(Rank::SUPPORTED).name_one();
        match lacking.or((U::COUNT > 0).then_some("a force of the program's own")) {
            Some(name) => Err(Error::input(motes_cpu::Error::NotOnRanks(name).to_string())),
            None => Ok(()),
        }
    }

    fn load(&mut self, state: &State) -> Result<(), Error> {
        let spread = state.spread.is_none().then(|| state.spread_on(self.world.shelf()));
        world_of(spread.as_ref().unwrap_or(state)).into_iter().for_each(|other| self.world.copy_from(other));
        Ok(())
    }

    fn edit(&mut self, body: &Body) -> Result<bool, Error> {
        self.world.edit(body)
    }

    fn body(&mut self, id: u32) -> Result<Option<Body>, Error> {
        Ok(self.world.page(id).0.first().copied().filter(|body| body.id == id))
    }

    fn append(&mut self, _: &[Body]) -> Result<bool, Error> {
        Ok(false)
    }

    fn remove(&mut self, _: u32) -> Result<bool, Error> {
        Ok(false)
    }

    fn as_cpu(&mut self) -> Option<&mut Cpu> {
        None
    }

    fn step(
        &mut self,
        rules: &Rules<'_>,
        _: &U,
        count: u64,
        log: Option<&mut Vec<Event>>,
    ) -> Result<(), Fault<Error>> {
        self.world.step(rules, count, log)
    }

    fn forces(&mut self, rules: &Rules<'_>, _: &U, visit: &mut dyn FnMut(DVec3)) -> Result<(), Error> {
        self.world.forces(rules, visit)
    }

    fn progress(&self) -> Progress {
        self.world.progress()
    }

    fn body_count(&self) -> usize {
        self.world.count()
    }

    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Error> {
        BodyList::Elsewhere(&self.world).iter().for_each(|body| visit(&body));
        Ok(())
    }

    fn springs(&mut self) -> Result<Vec<ContactSpring>, Error> {
        Ok(self.state().each_spring().collect())
    }

    fn hash(&mut self) -> Result<StateHash, Error> {
        Ok(self.state().hash())
    }

    fn pairs(&mut self, rules: &Rules<'_>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        self.world.pairs(rules, visit)
    }

    fn count_pairs(&mut self, rules: &Rules<'_>) -> Result<u64, Error> {
        self.world.count_pairs(rules)
    }

    fn pyramid(&mut self, _: &Mutual, _: &mut dyn FnMut(&CellReport)) -> Result<(), Error> {
        Ok(())
    }

    fn ranks(&self) -> usize {
        self.world.ranks()
    }

    fn spread_state(&self) -> Option<State> {
        Some(self.state())
    }

    fn shelf(&self) -> Option<Box<dyn Shelf>> {
        Some(self.world.shelf())
    }

    #[cfg(feature = "wgpu-30")]
    fn as_gpu(&self) -> Option<&motes_gpu::Gpu> {
        None
    }
}
