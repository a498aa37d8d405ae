//! The curvy part of a step, one pair at a time. The order in which pairs are resolved is part of the
//! result, so every backend follows this definition.
//!
//! 1. Forces [kick](crate::motion::kick) each tangent velocity. Turn rates stay.
//! 2. Each puck, fixed or not, [advances](super::advance) along its arc.
//! 3. The step fails at the lowest id that has [blown up](super::blown_up).
//! 4. The pairs (i, j) with i < j that [meet](crate::Curvy::meet) are taken in ascending i, then ascending
//!    j, where i and j are ids. Each [collides](crate::Curvy::collide) with puck i first, and sees the
//!    velocities and turn rates that the earlier pairs left.
//! 5. Each puck [bounces](super::bounce) off the arena.
//! 6. Positions, velocities and turn rates are [flushed](crate::motion::flush).
//!
//! Only 2 moves a puck, so the pairs of 4 can be listed before any is resolved. A pair that does not collide
//! keeps its bits, so the list may hold any others too. Pairs with no puck in common may be resolved at once:
//! firing, in rounds, each pair that is the first unresolved one for both its pucks gives the serial result.

use super::Puck;
use crate::pairs::{PairSearch, Store};
use crate::{Curvy, Real, Vector};

/// How many pairs are listed at a time. A search reads the bodies, so it has to pause while collisions write them.
const BATCH: usize = 32;

/// Stage 4. `origin` gives where the puck at an index began the step. Observes the ids and speed of each collision.
pub fn collide<T: Real, const D: usize, S: PairSearch<Bodies: Store<T, D>>>(
    curvy: &Curvy,
    search: &mut S,
    bodies: &mut S::Bodies,
    origin: impl Fn(&S::Bodies, usize) -> Vector<T, D>,
    mut observe: impl FnMut([u32; 2], f64),
) -> Result<(), S::Error> {
    search.rebuild(bodies)?;
    let mut batch = [[0; 2]; BATCH];
    loop {
        let count = search.pairs_after(bodies, batch[BATCH - 1], &mut batch)?;
        for pair in batch[..count].iter().map(|pair| pair.map(|index| index as usize)) {
            let [a, b] = pair.map(|index| Puck::of(&bodies.body(index), origin(bodies, index)));
            if curvy.collides(&a, &b) {
                observe(pair.map(|index| bodies.body(index).id), a.speed_relative_to(&b).to_f64());
                for (index, motion) in pair.into_iter().zip(curvy.exchange(&a, &b).outgoing) {
                    let velocity = Vector::new(motion.velocity.x(), motion.velocity.y(), T::ZERO);
                    bodies.set_motion(index, velocity, motion.turn);
                }
            }
        }
        if count < BATCH {
            return Ok(());
        }
    }
}
