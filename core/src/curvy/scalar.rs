//! The curvy part of a step, one puck at a time, over slices that the caller owns.

use super::{Puck, advance, advance_gently, blown_up, bounce, turns_gently};
use crate::backend::Broadphase;
use crate::scalar::{Full, Reach, Scratch, SpatialHash};
use crate::{Curvy, Fault, Real, Record, Rules, Vector, motion};

/// How many partners are listed at a time. A puck with more takes further passes.
const BATCH: usize = 32;

/// Whether [`move_and_collide`] has room for `count` pucks. Ask before the forces act, so that a step which
/// cannot go on changes nothing.
pub fn check_room<T: Real, const D: usize>(
    curvy: &Curvy,
    count: usize,
    scratch: &mut Scratch<'_, T, D>,
) -> Result<(), Full> {
    Full::take("bodies", scratch.origins, if curvy.needs_origins() { count } else { 0 })?;
    Full::take("bodies in the spatial hash", scratch.entries, count)?;
    Full::take("buckets", scratch.buckets, 2)?;
    Ok(())
}

/// Stages 2 to 6 of the [step](super) numbered `step`, for bodies in id order.
pub fn move_and_collide<T: Real, const D: usize>(
    curvy: &Curvy,
    bodies: &mut [Record<T, D>],
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    step: u64,
) -> Result<(), Fault<Full>> {
    check_room(curvy, bodies.len(), scratch)?;
    let origins = &mut scratch.origins[..if curvy.needs_origins() { bodies.len() } else { 0 }];
    origins.iter_mut().zip(&*bodies).for_each(|(origin, body)| *origin = body.position);
    for body in bodies.iter_mut() {
        (body.position, body.velocity) = if turns_gently(body.turn, rules.dt) {
            advance_gently(body.position, body.velocity, body.turn, rules.dt)
        } else {
            advance(body.position, body.velocity, body.turn, rules.dt)
        };
        if blown_up(body.position, body.velocity, body.turn) {
            return Err(Fault::BlowUp { step, id: body.id });
        }
    }

    let mut hash = SpatialHash::new(Reach::Radius, scratch.buckets, scratch.entries);
    hash.rebuild(bodies)?;
    for first in 0..bodies.len() {
        collide_with_later(curvy, bodies, origins, &hash, first);
    }

    for body in bodies.iter_mut() {
        if let Some(arena) = &rules.arena {
            body.velocity = bounce(arena, body.position, body.velocity, body.radius, body.fixed);
        }
        body.position = motion::flush_vector(body.position);
        body.velocity = motion::flush_vector(body.velocity);
        body.turn = motion::flush(body.turn);
    }
    Ok(())
}

fn collide_with_later<T: Real, const D: usize>(
    curvy: &Curvy,
    bodies: &mut [Record<T, D>],
    origins: &[Vector<T, D>],
    hash: &SpatialHash<'_, T, D>,
    first: usize,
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
        batch[..count].iter().for_each(|&second| collide_pair(curvy, bodies, origins, [first, second]));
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
) {
    let [a, b] =
        pair.map(|index| Puck::of(&bodies[index], origins.get(index).copied().unwrap_or(Vector::ZERO)));
    if curvy.collides(&a, &b) {
        for (index, motion) in pair.into_iter().zip(curvy.exchange(&a, &b).outgoing) {
            bodies[index].velocity = Vector::new(motion.velocity.x(), motion.velocity.y(), T::ZERO);
            bodies[index].turn = motion.turn;
        }
    }
}
