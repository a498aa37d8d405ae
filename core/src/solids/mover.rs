//! What a sweep keeps for each solid and each pair, and how they form islands.

use super::law::{Block, Launch, Pool, Range, Room, Setting};
use crate::{Real, Record, Vector, motion};

/// In place of an index: there is none.
pub(super) const NONE: u32 = u32::MAX;

/// One solid during a sweep.
#[derive(Clone, Copy, Debug)]
pub struct Mover<T, const D: usize> {
    /// The index of its body.
    pub body: u32,
    /// The index of its island's first mover.
    pub island: u32,
    /// Where it is expected to stay.
    pub room: Room<T, D>,
    pub(super) id: u32,
    pub(super) fixed: bool,
    pub(super) mass: T,
    pub(super) origin: Vector<T, D>,
    pub(super) launch: Launch<T, D>,

    pub(super) now: Block<T, D>,
    pub(super) aim: Vector<T, D>,
    /// The kick, or zero on an axis where something has taken it up.
    pub(super) kick: Vector<T, D>,

    pub(super) range: Range<T>,
    /// Its parent in the union-find of pools, or [`NONE`] at the root.
    pub(super) pooled_with: u32,
    pub(super) pool: Pool<T>,

    /// For an island's first mover, how many pairs it was last resolved with, and whether it stopped short.
    pub(super) resolved_with: u32,
    pub(super) stalled: bool,
}

impl<T: Real, const D: usize> Mover<T, D> {
    /// For filling storage. It is all zeros, so a `static` of it takes no flash.
    pub const EMPTY: Self = {
        let (zero, range) = (Vector::ZERO, Range { least: T::ZERO, most: T::ZERO });
        Self {
            body: 0,
            island: 0,
            room: Room { min: zero, max: zero },
            id: 0,
            fixed: false,
            mass: T::ZERO,
            origin: zero,
            launch: Launch { velocity: zero, kick: zero },
            now: Block { position: zero, velocity: zero, half: zero },
            aim: zero,
            kick: zero,
            range,
            pooled_with: 0,
            pool: Pool { mass: T::ZERO, mean: T::ZERO, range },
            resolved_with: 0,
            stalled: false,
        }
    };

    /// A solid that has been kicked, with its index among the bodies and its velocity before the kick.
    pub fn new(index: usize, body: &Record<T, D>, before: Vector<T, D>, setting: &Setting<T, D>) -> Self {
        let launch = Launch::new(body.position, before, body.velocity);
        let now = Block { position: body.position, velocity: launch.velocity, half: body.half };
        Self {
            body: index as u32,
            room: Room::first(&now, setting.dt),
            id: body.id,
            fixed: body.fixed,
            mass: body.mass,
            origin: body.position,
            launch,
            now,
            aim: body.position,
            pooled_with: NONE,
            resolved_with: NONE,
            ..Self::EMPTY
        }
    }

    /// Whether it is fixed and at rest. A wall is in no island.
    pub fn is_wall(&self) -> bool {
        self.fixed && self.launch.velocity == Vector::ZERO
    }

    /// Whether it is free and not moving just now.
    pub fn is_at_rest(&self) -> bool {
        !self.fixed && self.now.velocity == Vector::ZERO
    }

    /// For an island's first mover, whether the island has been resolved with this many pairs. Pairs are only
    /// ever gained, so they are then the same pairs.
    pub fn is_resolved_with(&self, pairs: usize) -> bool {
        self.resolved_with as usize == pairs
    }

    /// Whether it is the first mover of an island that stopped short.
    pub fn stalled(&self) -> bool {
        self.stalled
    }

    /// Hands the result of the sweep to its body. A fixed solid keeps its velocity.
    pub fn finish(&self, body: &mut Record<T, D>) {
        if !self.fixed && !motion::blown_up(body.position, body.velocity) {
            body.velocity = self.now.velocity;
        }
        body.position = self.now.position;
    }
}

/// Two solids that may meet within the step.
#[derive(Clone, Copy, Debug)]
pub struct Pair<T> {
    /// The indices of both movers. While an island is resolved, the one behind comes first.
    pub movers: [u32; 2],
    /// The index of its island's first mover.
    pub island: u32,
    pub(super) axis: u8,
    pub(super) linked: bool,
    pub(super) time: T,
}

impl<T: Real> Pair<T> {
    /// For filling storage.
    pub const EMPTY: Self = Self { movers: [0; 2], island: 0, axis: 0, linked: false, time: T::ZERO };

    /// Two movers, by index, in either order.
    pub fn new(one: u32, other: u32) -> Self {
        Self { movers: [one.min(other), one.max(other)], ..Self::EMPTY }
    }

    /// Whether the two press on each other in this round.
    pub fn is_linked(&self) -> bool {
        self.linked
    }

    pub(super) fn ends(&self) -> (usize, usize) {
        (self.movers[0] as usize, self.movers[1] as usize)
    }
}

/// Sets the `island` of every mover and pair, by union-find.
/// Sorting the pairs by `(island, movers)` then lists each island's.
pub fn form_islands<T: Real, const D: usize>(movers: &mut [Mover<T, D>], pairs: &mut [Pair<T>]) {
    fn root<T, const D: usize>(movers: &mut [Mover<T, D>], mut index: usize) -> usize {
        while movers[index].island as usize != index {
            movers[index].island = movers[movers[index].island as usize].island;
            index = movers[index].island as usize;
        }
        index
    }
    (0..).zip(&mut *movers).for_each(|(index, mover)| mover.island = index);
    for (one, other) in pairs.iter().map(Pair::ends) {
        if !movers[one].is_wall() && !movers[other].is_wall() {
            let (one, other) = (root(movers, one), root(movers, other));
            movers[one.max(other)].island = one.min(other) as u32;
        }
    }
    // Every mover points at an earlier one, which is already done.
    for index in 0..movers.len() {
        movers[index].island = movers[movers[index].island as usize].island;
    }
    for pair in pairs {
        let (one, other) = pair.ends();
        pair.island = movers[if movers[one].is_wall() { other } else { one }].island;
    }
}
