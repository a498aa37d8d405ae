//! A world's state, outside any backend.

use motes_core::{Body, Precision, Progress, StateHash};

/// Everything that changes as a world runs, exactly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// 2 or 3.
    pub dimensions: usize,
    /// The precision in which it runs.
    pub precision: Precision,
    /// The step number and the tallies.
    pub progress: Progress,
    /// In ascending id order.
    pub bodies: Vec<Body>,
}

impl State {
    /// The hash that `motes run` prints.
    pub fn hash(&self) -> StateHash {
        StateHash::of(&self.progress, &self.bodies)
    }
}
