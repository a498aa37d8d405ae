//! Curvy pucks: their arcs and the walls, by the vector.

use motes_core::{Arena, curvy};

use crate::bodies::Block;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::motion::{First, flush_in_place};

/// Moves pucks along their arcs. Returns the first that blew up.
pub(crate) fn advance<T: Scalar, const D: usize>(unit: Unit, block: &mut Block<T, D>, dt: f64) -> First {
    on_lanes!(unit, advance_lanes::<T, D>(block, dt))
}

#[inline(always)]
fn advance_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(block: &mut Block<T, D>, dt: f64) -> First {
    let mut blown = First::NONE;
    for at in block.vectors::<L>() {
        let (body, turn) = (block.particle::<L>(at), block.turn.lanes::<L>(at));
        let (position, velocity) =
            if L::bits(!curvy::turns_gently(turn, dt)) & first_lanes(block.count - at) == 0 {
                curvy::advance_gently(body.position, body.velocity, turn, dt)
            } else {
                curvy::advance(body.position, body.velocity, turn, dt)
            };
        lanes::store(position, &mut block.position, at);
        lanes::store(velocity, &mut block.velocity, at);
        blown.note::<L, T, D>(block, at, curvy::blown_up(position, velocity, turn));
    }
    blown
}

pub(crate) fn bounce<T: Scalar, const D: usize>(unit: Unit, block: &mut Block<T, D>, arena: &Arena) {
    on_lanes!(unit, bounce_lanes::<T, D>(block, arena));
}

#[inline(always)]
fn bounce_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(block: &mut Block<T, D>, arena: &Arena) {
    for at in block.vectors::<L>() {
        let body = block.particle::<L>(at);
        let velocity = curvy::bounce(arena, body.position, body.velocity, body.radius, block.fixed::<L>(at));
        lanes::store(velocity, &mut block.velocity, at);
    }
}

pub(crate) fn flush_turns<T: Scalar, const D: usize>(unit: Unit, block: &mut Block<T, D>) {
    on_lanes!(unit, flush_turn_lanes::<T, D>(block));
}

#[inline(always)]
fn flush_turn_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(block: &mut Block<T, D>) {
    for at in block.vectors::<L>() {
        flush_in_place::<L>(&mut block.turn.0[at..]);
    }
}
