//! The passes that move a block of bodies and end its step.

use motes_core::space::{Space, Travel};
use motes_core::step::Path;
use motes_core::{Arena, Real, motion};

use crate::bodies::Block;
use crate::curvy;
use crate::instructions::{Unit, on_lanes};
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

/// Moves bodies after a kick. Returns the first that blew up. The sweep starts solids again from where they were.
#[inline(always)]
pub(crate) fn follow<T: Scalar, const D: usize>(
    unit: Unit,
    block: &mut Block<T, D>,
    path: Path,
    time: f64,
) -> First {
    let blown = match path {
        Path::Arc => curvy::advance(unit, block, time),
        Path::Line | Path::Onward | Path::Sweep => on_lanes!(unit, drift::<T, D>(block, time)),
    };
    if path == Path::Onward {
        on_lanes!(unit, flush::<T, D>(block, None));
    }
    blown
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

/// Moves bodies in a box. Returns the first that blew up.
#[inline(always)]
pub(crate) fn travel<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    travel: &Travel,
    space: &Space<T, D>,
) -> First {
    let (mut blown, space) = (
        First::NONE,
        space.map(
            #[inline(always)]
            |value| L::splat(value),
        ),
    );
    for at in block.vectors::<L>() {
        let moved = travel.follow(block.motion::<L>(at));
        blown.note::<L, T, D>(block, at, motion::blown_up(moved[0], moved[1]));
        block.set_motion(at, Travel::end(&space, moved));
    }
    blown
}

#[inline(always)]
pub(crate) fn reflect<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    arena: &Arena,
    dt: f64,
) {
    for at in block.vectors::<L>() {
        let body = block.particle::<L>(at);
        let (position, velocity) =
            motion::reflect(arena, body.position, body.velocity, body.radius, block.fixed::<L>(at), dt);
        lanes::store(position, &mut block.position, at);
        lanes::store(velocity, &mut block.velocity, at);
    }
}

/// [`motion::flush`] of one vector, by comparing floats. The lanes' own comparison of bits would compile to a masked
/// store here, which AMD's processors are slow at.
#[inline(always)]
pub(crate) fn flush_in_place<L: Lanes>(values: &mut [L::Real]) {
    let value = L::load(values);
    L::select(value.abs().less(L::constant(L::Real::FLUSH)), L::zero(), value).store(values);
}

/// Flushes positions and velocities. Returns the first body that is beyond the escape radius.
#[inline(always)]
pub(crate) fn flush<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    escape: Option<f64>,
) -> First {
    let mut escaped = First::NONE;
    for at in block.vectors::<L>() {
        for axis in 0..D {
            flush_in_place::<L>(&mut block.position[axis].0[at..]);
            flush_in_place::<L>(&mut block.velocity[axis].0[at..]);
        }
        if let Some(radius) = escape {
            let position = lanes::load::<L, D>(&block.position, at);
            escaped.note::<L, T, D>(block, at, motion::escaped(position, radius));
        }
    }
    escaped
}
