//! Where bodies have lately been.

use crate::State;
use crate::glam::DVec3;

/// The last few positions of the bodies. Feed it a state every few steps, and draw it with
/// [`draw_with_trails`](super::draw_with_trails).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trails {
    pub(crate) length: u32,
    /// Oldest first, each in id order.
    pub(crate) samples: Vec<Vec<(u32, DVec3)>>,
}

impl Trails {
    /// Only this many bodies leave a trail: those with the lowest ids.
    pub const MAX_BODIES: usize = 2000;
    /// The most states that are remembered.
    pub const MAX_LENGTH: usize = 1000;

    /// Trails that remember `length` states.
    pub fn new(length: usize) -> Self {
        Self { length: length.min(Self::MAX_LENGTH) as u32, samples: Vec::new() }
    }

    /// Remembers where the bodies are, and forgets the oldest state if there are too many.
    pub fn record(&mut self, state: &State) {
        let bodies = state.each_body().take(Self::MAX_BODIES);
        self.samples.push(bodies.map(|body| (body.id, body.position)).collect());
        self.samples.drain(..self.samples.len().saturating_sub(self.length as usize));
    }
}
