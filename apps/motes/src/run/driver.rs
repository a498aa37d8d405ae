//! What takes a run's steps.

use std::fmt::Debug;

use motes_core::CustomForces;

use crate::recording::{Session, Stir};
use crate::{Error, Simulation};

#[derive(Debug)]
pub enum Driver<U> {
    Free(Box<Simulation<U>>),
    Replay(Box<dyn Replay<U>>),
}

/// A [`Session`], as code that is generic over the custom forces sees it.
pub trait Replay<U>: Debug + Send + Sync {
    fn simulation(&self) -> &Simulation<U>;
    fn simulation_mut(&mut self) -> &mut Simulation<U>;
    fn step(&mut self, count: u64) -> Result<(), Error>;
}

impl Replay<Stir> for Session {
    fn simulation(&self) -> &Simulation<Stir> {
        self.simulation()
    }

    fn simulation_mut(&mut self) -> &mut Simulation<Stir> {
        self.simulation_mut()
    }

    fn step(&mut self, count: u64) -> Result<(), Error> {
        self.step(count)
    }
}

impl<U: CustomForces> Driver<U> {
    pub fn simulation(&self) -> &Simulation<U> {
        match self {
            Self::Free(simulation) => simulation,
            Self::Replay(session) => session.simulation(),
        }
    }

    pub fn simulation_mut(&mut self) -> &mut Simulation<U> {
        match self {
            Self::Free(simulation) => simulation,
            Self::Replay(session) => session.simulation_mut(),
        }
    }

    pub fn step(&mut self, count: u64) -> Result<(), Error> {
        match self {
            Self::Free(simulation) => simulation.step(count),
            Self::Replay(session) => session.step(count),
        }
    }
}
