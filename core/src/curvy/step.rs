//! The curvy part of a step, one puck at a time, over slices that the caller owns. The order in which pairs
//! are resolved is part of the result, so every backend follows this definition.
//!
//! 1. Forces [kick](crate::motion::kick) each tangent velocity. Turn rates stay.
//! 2. Each puck, fixed or not, [advances](advance) along its arc.
//! 3. The step fails at the lowest id that has [blown up](blown_up).
//! 4. The pairs (i, j) with i < j that [meet](crate::Curvy::meet) are taken in ascending i, then ascending
//!    j, where i and j are ids. Each [collides](crate::Curvy::collide) with puck i first, and sees the
//!    velocities and turn rates that the earlier pairs left.
//! 5. Each puck [bounces](super::bounce) off the arena.
//! 6. Positions, velocities and turn rates are [flushed](crate::motion::flush).
//!
//! Only 2 moves a puck, so the pairs of 4 can be listed before any is resolved. A pair that does not collide
//! keeps its bits, so the list may hold any others too. Pairs with no puck in common may be resolved at once:
//! firing, in rounds, each pair that is the first unresolved one for both its pucks gives the serial result.

use super::{Puck, advance, advance_gently, blown_up, turns_gently};
use crate::backend::Broadphase;
use crate::scalar::{Full, Reach, Scratch, SpatialHash};
use crate::{Curvy, Fault, Real, Record, Vector};

/// How many partners are listed at a time. A puck with more takes further passes.
const BATCH: usize = 32;

/// Stages 2 to 4 of the step numbered `step`. Observes the ids and speed of each collision.
pub(crate) fn move_and_collide<T: Real, const D: usize>(
    curvy: &Curvy,
    bodies: &mut [Record<T, D>],
    scratch: &mut Scratch<'_, T, D>,
    dt: f64,
    step: u64,
    mut observe: impl FnMut([u32; 2], f64),
) -> Result<(), Fault<Full>> {
    for body in bodies.iter_mut() {
        (body.position, body.velocity) = if turns_gently(body.turn, dt) {
            advance_gently(body.position, body.velocity, body.turn, dt)
        } else {
            advance(body.position, body.velocity, body.turn, dt)
        };
        if blown_up(body.position, body.velocity, body.turn) {
            return Err(Fault::BlowUp { step, id: body.id });
        }
    }

    let mut hash = SpatialHash::new(Reach::Radius, scratch.buckets, scratch.entries);
    hash.rebuild(bodies)?;
    for first in 0..bodies.len() {
        collide_with_later(curvy, bodies, scratch.origins, &hash, first, &mut observe);
    }
    Ok(())
}

fn collide_with_later<T: Real, const D: usize>(
    curvy: &Curvy,
    bodies: &mut [Record<T, D>],
    origins: &[Vector<T, D>],
    hash: &SpatialHash<'_, T, D>,
    first: usize,
    observe: &mut impl FnMut([u32; 2], f64),
) {
    let mut done = first;
    loop {
        // The search reads the bodies, so it has to end before a collision writes them.
        let (mut batch, mut count) = ([0; BATCH], 0);
        hash.partners(bodies, first, |partner| {
            if partner > done && count < BATCH {
                batch[count] = partner;
                count += 1;
            }
        });
        batch[..count]
            .iter()
            .for_each(|&second| collide_pair(curvy, bodies, origins, [first, second], observe));
        if count < BATCH {
            return;
        }
        done = batch[BATCH - 1];
    }
}

fn collide_pair<T: Real, const D: usize>(
    curvy: &Curvy,
    bodies: &mut [Record<T, D>],
    origins: &[Vector<T, D>],
    pair: [usize; 2],
    observe: &mut impl FnMut([u32; 2], f64),
) {
    let [a, b] =
        pair.map(|index| Puck::of(&bodies[index], origins.get(index).copied().unwrap_or(Vector::ZERO)));
    if curvy.collides(&a, &b) {
        observe(pair.map(|index| bodies[index].id), a.speed_relative_to(&b).to_f64());
        for (index, motion) in pair.into_iter().zip(curvy.exchange(&a, &b).outgoing) {
            bodies[index].velocity = Vector::new(motion.velocity.x(), motion.velocity.y(), T::ZERO);
            bodies[index].turn = motion.turn;
        }
    }
}
