//! Curvy pucks: arcs and walls by the vector, collisions in the core's serial order.

use motes_core::curvy::{self, Puck};
use motes_core::{Arena, Curvy, Vector, motion};

use crate::bodies::{BLOCK, Block, Bodies};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::motion::First;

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

/// Bounces pucks off the arena, and flushes their turn rates.
pub(crate) fn settle<T: Scalar, const D: usize>(unit: Unit, block: &mut Block<T, D>, arena: Option<&Arena>) {
    on_lanes!(unit, settle_lanes::<T, D>(block, arena));
}

#[inline(always)]
fn settle_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    arena: Option<&Arena>,
) {
    for at in block.vectors::<L>() {
        if let Some(arena) = arena {
            let body = block.particle::<L>(at);
            let velocity =
                curvy::bounce(arena, body.position, body.velocity, body.radius, block.fixed::<L>(at));
            lanes::store(velocity, &mut block.velocity, at);
        }
        motion::flush(block.turn.lanes::<L>(at)).store(&mut block.turn.0[at..]);
    }
}

/// Resolves the pairs that touch, in order, and observes the ids and speed of each collision.
pub(crate) fn collide<T: Scalar, const D: usize>(
    rules: &Curvy,
    bodies: &mut Bodies<T, D>,
    pairs: &[[u32; 2]],
    mut observe: impl FnMut([u32; 2], f64),
) {
    for pair in pairs.iter().map(|pair| pair.map(|index| index as usize)) {
        let [a, b] = pair.map(|index| {
            Puck::of(&bodies.get(index), lanes::load(&bodies.blocks[index / BLOCK].origin, index % BLOCK))
        });
        if rules.collides(&a, &b) {
            observe(pair.map(|index| bodies.id(index)), a.speed_relative_to(&b).to_f64());
            for (index, motion) in pair.into_iter().zip(rules.exchange(&a, &b).outgoing) {
                let (block, at) = (&mut bodies.blocks[index / BLOCK], index % BLOCK);
                lanes::store(
                    Vector::new(motion.velocity.x(), motion.velocity.y(), T::ZERO),
                    &mut block.velocity,
                    at,
                );
                block.turn.0[at] = motion.turn;
            }
        }
    }
}
