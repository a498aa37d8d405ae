//! What takes a run's steps.

use std::fmt::Debug;

use motes_core::CustomForces;

use crate::files::Checkpoint;
use crate::recording::{Session, Stir};
use crate::{Error, Simulation};

#[derive(Debug)]
pub enum Driver<U> {
    Free(Box<Simulation<U>>),
    Replay { session: Box<dyn Replay<U>>, step: u64 },
}

/// A [`Session`], as code that is generic over the custom forces sees it.
pub trait Replay<U>: Debug + Send {
    fn simulation(&mut self) -> &mut Simulation<U>;
    fn step(&mut self, count: u64) -> Result<(), Error>;
}

impl Replay<Stir> for Session {
    fn simulation(&mut self) -> &mut Simulation<Stir> {
        self.simulation()
    }

    fn step(&mut self, count: u64) -> Result<(), Error> {
        self.step(count)
    }
}

impl<U: CustomForces> Driver<U> {
    pub fn simulation(&mut self) -> &mut Simulation<U> {
        match self {
            Self::Free(simulation) => simulation,
            Self::Replay { session, .. } => session.simulation(),
        }
    }

    pub fn step(&self) -> u64 {
        match self {
            Self::Free(simulation) => simulation.progress().step,
            Self::Replay { step, .. } => *step,
        }
    }

    pub fn advance(&mut self, count: u64) -> Result<(), Error> {
        match self {
            Self::Free(simulation) => simulation.step(count),
            Self::Replay { session, step } => {
                let outcome = session.step(count);
                *step = session.simulation().progress().step;
                outcome
            }
        }
    }

    pub fn into_checkpoint(self) -> Result<Checkpoint, Error> {
        match self {
            Self::Free(simulation) => simulation.into_checkpoint(),
            Self::Replay { mut session, .. } => session.simulation().checkpoint(),
        }
    }
}
