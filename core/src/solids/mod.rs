//! Solids: boxes aligned with the axes that never pass through each other. Their islands and the order of
//! their impacts are part of the result, so every backend follows this definition. All of its arithmetic is
//! in [`law`].
//!
//! # A step
//!
//! After the kick, each solid gets a [`Room`](law::Room), a swept AABB in which it is expected to stay. A *wall* is a fixed
//! solid at rest. Then:
//!
//! 1. Two solids whose rooms meet are a [`Pair`], unless both are walls. Pairs are listed by their lower id,
//!    then their higher.
//! 2. Solids that a chain of pairs joins without passing through a wall are an [`Island`].
//! 3. Each island is resolved on its own, from the start of the step. It only reads walls.
//! 4. If a solid left its room, the room has grown, and all this is done again. An island that has gained no
//!    pair would do the same again, so it may be skipped.
//!
//! # An island
//!
//! It takes rounds until the step is spent, or its [`budget`] is and it stops short. In a round:
//!
//! 1. Unless the last round found a corner, the *links* are the pairs that [meet](law::Meeting) face to face.
//! 2. Each axis in turn is *settled*. If that was a bounce, it is settled once more without one.
//! 3. Every other pair says when it will hit. Those that hit at once touch at a corner: they become links,
//!    and the round ends.
//! 4. All aim at where they will be at the first hit, of a pair or of the arena. Passes over the pairs then
//!    [take back](law::keep_apart) what rounding overshot, until one changes nothing, and all move.
//!
//! # Settling an axis
//!
//! Nothing happens unless a link on this axis, or a solid at the arena's edge, is closing. Otherwise:
//!
//! 1. Each solid gets a [`Range`](law::Range) of velocities. Along links, lower limits spread forwards and
//!    upper limits backwards. A fixed solid then narrows its range to the headway that it can make, and the
//!    limits spread again. That stops a whole stack, or jams a pusher.
//! 2. Each solid starts as a [`Pool`](law::Pool). While links close, a pass over them joins the pools of those
//!    that close [about as fast](law::about_as_fast) as the fastest did before the pass.
//! 3. Each solid takes its pool's velocity, within its own range. It rebounds too if the fastest
//!    [`Blow`](law::Blow) was hard: the first of equals, links before the arena's edges.
//!
//! # Grains
//!
//! Where a contact force has added its total to a body's sum, a second total follows it: its
//! [contacts](Grain) with the other kind, solid or round, summed from zero in ascending id. Butted solids
//! make one [surface]. In the first total a solid is a point.

mod contacts;
mod grain;
mod island;
pub mod law;
mod mover;
mod prune;
mod settle;
pub mod surface;
mod sweep;

pub use contacts::{Grain, MOST_HOPS, MOST_WAYS, add_for_each_push, add_grain_forces};
pub(crate) use grain::beyond;
pub use grain::{grain_force, grain_touches};
pub use island::{Impact, Island, Rounds, budget};
pub use mover::{Mover, Pair, form_islands};
pub use prune::overlaps;
pub use sweep::{Workspace, sweep};

use crate::{Real, Record, Vector};

impl Impact {
    /// The ids of two solids, the lower first, as an [`Event`](crate::Event) has them. The arena has none.
    pub fn ids(&self) -> Option<[u32; 2]> {
        self.behind.zip(self.ahead).map(|(a, b)| [a.min(b), a.max(b)])
    }
}

/// Whether a body is a solid, in a world that has [solid collisions](crate::Collisions::Solid).
#[inline(always)]
pub fn is_solid<T: Real, const D: usize>(body: &Record<T, D>) -> bool {
    body.half != Vector::ZERO
}
