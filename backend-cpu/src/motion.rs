//! The passes that move a block of bodies and end its step.

use motes_core::{Rules, motion};

use crate::bodies::Block;
use crate::lanes::{self, Lanes, Scalar, first_lanes};

/// The lowest index of a body for which something held. Joining two takes their `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct First(usize);

impl First {
    pub const NONE: Self = Self(usize::MAX);

    pub fn index(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0)
    }

    #[inline(always)]
    pub fn note<L: Lanes, T, const D: usize>(&mut self, block: &Block<T, D>, at: usize, mask: L::Mask) {
        let bits = L::bits(mask) & first_lanes(block.count - at);
        if bits != 0 {
            self.0 = self.0.min(block.first + at + bits.trailing_zeros() as usize);
        }
    }
}

/// Moves bodies in straight lines. Returns the first that blew up.
#[inline(always)]
pub(crate) fn drift<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    time: f64,
) -> First {
    let mut blown = First::NONE;
    for at in block.vectors::<L>() {
        let velocity = lanes::load::<L, D>(&block.velocity, at);
        let position = motion::drift(lanes::load(&block.position, at), velocity, time);
        lanes::store(position, &mut block.position, at);
        blown.note::<L, T, D>(block, at, motion::blown_up(position, velocity));
    }
    blown
}

/// Reflects bodies off the arena and flushes them. Returns the first that has escaped.
#[inline(always)]
pub(crate) fn settle<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    rules: &Rules<'_>,
) -> First {
    let mut escaped = First::NONE;
    let arena = rules.reflecting_arena();
    for at in block.vectors::<L>() {
        let body = block.particle::<L>(at);
        let (position, velocity) = match arena {
            Some(arena) => motion::reflect(
                arena,
                body.position,
                body.velocity,
                body.radius,
                block.fixed::<L>(at),
                rules.dt,
            ),
            None => (body.position, body.velocity),
        };
        let position = motion::flush_vector(position);
        lanes::store(position, &mut block.position, at);
        lanes::store(motion::flush_vector(velocity), &mut block.velocity, at);
        if let Some(radius) = rules.escape {
            escaped.note::<L, T, D>(block, at, motion::escaped(position, radius));
        }
    }
    escaped
}
