//! A world's state, outside any backend.

use motes_core::{Body, Precision, Progress, StateHash};

/// Everything that changes as a world runs, exactly.
///
/// ```
/// use motes::{Scene, Simulation};
///
/// let mut simulation = Simulation::new(&Scene::load("swarm")?)?;
/// simulation.step(10)?;
/// let state = simulation.state()?;
/// assert_eq!((state.progress.step, state.bodies.len()), (10, 24));
/// # Ok::<(), motes::Error>(())
/// ```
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
