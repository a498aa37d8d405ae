//! A world's state, outside any backend.

use motes_core::{Body, ContactSpring, Precision, Progress, StateHash, StateHasher};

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
    /// What the contacts with friction remember, in order of body and then of partner.
    pub springs: Vec<ContactSpring>,
}

impl State {
    /// The hash that `motes run` prints.
    pub fn hash(&self) -> StateHash {
        let mut hasher = StateHasher::new(&self.progress);
        self.bodies.iter().for_each(|body| hasher.add(body));
        self.springs.iter().for_each(|spring| hasher.add_spring(spring));
        hasher.finish()
    }

    /// The body with this id.
    #[doc(hidden)]
    pub fn body(&self, id: u32) -> Option<&Body> {
        self.index_of(id).map(|index| &self.bodies[index])
    }

    pub(crate) fn index_of(&self, id: u32) -> Option<usize> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok()
    }

    /// The same world with other bodies, and no springs.
    pub(crate) fn with_bodies(&self, bodies: Vec<Body>) -> Self {
        Self { bodies, springs: Vec::new(), ..*self }
    }
}
