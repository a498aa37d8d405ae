//! Sparse bins on levels that are each four times coarser, in integer coordinates.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use motes_core::Real;
use motes_core::solids::law::Room;

/// A coordinate has this many bits below those that number the finest bins.
pub(super) const FRACTION: u32 = u8::BITS;

/// The most bins that hold one box. A larger box goes to a coarser level.
const MOST_BINS: u64 = 64;

/// The coarsest level has four bins along each axis, so it holds anything.
pub(super) const LEVELS: usize = 12;

/// The coordinate of a distance from the origin, measured in the finest bins. It never falls as the distance
/// rises, so rounding cannot hide a pair. All beyond 2^23 bins shares the outermost.
#[inline(always)]
pub(super) fn coordinate(bins: f64) -> u32 {
    (bins * f64::from(1 << FRACTION) + f64::from(1u32 << 31)) as u32
}

/// The inverse of [`coordinate`].
pub(super) fn distance(coordinate: u64) -> f64 {
    (coordinate as f64 - f64::from(1u32 << 31)) / f64::from(1 << FRACTION)
}

/// How many bits of a coordinate lie within one bin of a level.
#[inline(always)]
pub(super) fn shift(level: usize) -> u32 {
    FRACTION + 2 * level as u32
}

/// A block of coordinates or of cells, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span<const D: usize> {
    pub first: [u32; D],
    pub last: [u32; D],
}

impl<const D: usize> Span<D> {
    /// The coordinates of a box, given the inverse of the finest bins' side.
    #[inline(always)]
    pub fn of<T: Real>(room: &Room<T, D>, per_bin: f64) -> Self {
        let coordinate = |value: T| coordinate(value.to_f64() * per_bin);
        Self { first: room.min.0.map(coordinate), last: room.max.0.map(coordinate) }
    }

    /// The cells of a level that these coordinates overlap.
    #[inline(always)]
    pub fn cells(&self, level: usize) -> Self {
        let cell = |coordinate: u32| coordinate >> shift(level);
        Self { first: self.first.map(cell), last: self.last.map(cell) }
    }

    /// Whether two blocks of coordinates overlap the same bins on every level.
    #[inline(always)]
    pub fn in_same_bins(&self, other: &Self) -> bool {
        let differ =
            |axis: usize| (self.first[axis] ^ other.first[axis]) | (self.last[axis] ^ other.last[axis]);
        (0..D).fold(0, |bits, axis| bits | differ(axis)) >> FRACTION == 0
    }

    /// The level that holds a box with these coordinates.
    pub fn level(&self) -> usize {
        (0..LEVELS).find(|&level| self.cells(level).count() <= MOST_BINS).unwrap_or(LEVELS - 1)
    }

    pub fn count(&self) -> u64 {
        let side = |axis: usize| u64::from(self.last[axis].saturating_sub(self.first[axis])) + 1;
        (0..D).fold(1, |count, axis| side(axis).saturating_mul(count))
    }

    pub fn contains(&self, cell: [u32; D]) -> bool {
        (0..D).all(|axis| (self.first[axis]..=self.last[axis]).contains(&cell[axis]))
    }

    pub fn each(&self, mut visit: impl FnMut([u32; D])) {
        let mut cell = self.first;
        loop {
            visit(cell);
            let Some(axis) = (0..D).find(|&axis| cell[axis] < self.last[axis]) else { return };
            cell[..axis].copy_from_slice(&self.first[..axis]);
            cell[axis] += 1;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key<const D: usize>([u32; D]);

impl<const D: usize> Hash for Key<D> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&coordinate| state.write_u32(coordinate));
    }
}

/// One multiplication a coordinate. The standard hasher would take most of a lookup's time.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// A bin that holds at least one box.
#[derive(Clone, Debug)]
pub(super) struct Bin<const D: usize> {
    pub cell: [u32; D],
    pub slots: Vec<u32>,
}

/// The bins of one size.
#[derive(Clone, Debug, Default)]
pub(super) struct Level<const D: usize> {
    pub bins: Vec<Bin<D>>,
    places: HashMap<Key<D>, u32, BuildHasherDefault<KeyHasher>>,
    /// The lists of bins that emptied, so that boxes which move through open space do not allocate.
    spare: Vec<Vec<u32>>,
}

impl<const D: usize> Level<D> {
    /// The boxes in a cell.
    #[inline(always)]
    pub fn slots(&self, cell: [u32; D]) -> &[u32] {
        self.places.get(&Key(cell)).map_or(&[], |&place| &self.bins[place as usize].slots)
    }

    /// Visits the bins among some cells, at a cost of whichever are fewer: the cells, or all the bins.
    pub fn each_bin(&self, cells: &Span<D>, mut visit: impl FnMut([u32; D], &[u32])) {
        if cells.count() < self.bins.len() as u64 {
            cells.each(|cell| visit(cell, self.slots(cell)));
        } else {
            self.bins
                .iter()
                .filter(|bin| cells.contains(bin.cell))
                .for_each(|bin| visit(bin.cell, &bin.slots));
        }
    }

    fn add(&mut self, cell: [u32; D], slot: u32) {
        let place = *self.places.entry(Key(cell)).or_insert_with(|| {
            self.bins.push(Bin { cell, slots: self.spare.pop().unwrap_or_default() });
            self.bins.len() as u32 - 1
        });
        self.bins[place as usize].slots.push(slot);
    }

    fn take(&mut self, cell: [u32; D], slot: u32) {
        let place = self.places[&Key(cell)];
        let slots = &mut self.bins[place as usize].slots;
        // Unlike `position`, `contains` compares many at once.
        let from = 32 * slots.chunks(32).take_while(|some| !some.contains(&slot)).count();
        slots.swap_remove(from + slots[from..].iter().take_while(|&&held| held != slot).count());
        if slots.is_empty() {
            self.places.remove(&Key(cell));
            self.spare.push(self.bins.swap_remove(place as usize).slots);
            if let Some(moved) = self.bins.get(place as usize) {
                self.places.insert(Key(moved.cell), place);
            }
        }
    }
}

/// Moves a slot from the bins of one block of coordinates to those of another. Bins that are in both are
/// left alone.
pub(super) fn register<const D: usize>(
    levels: &mut [Level<D>; LEVELS],
    slot: u32,
    from: Option<Span<D>>,
    to: Option<Span<D>>,
) {
    let [from, to] = [from, to].map(|span| span.map(|span| (span.level(), span)));
    let [from, to] = [from, to].map(|span| span.map(|(level, span)| (level, span.cells(level))));
    let mut change = |these: Option<(usize, Span<D>)>, except: Option<(usize, Span<D>)>, add: bool| {
        let Some((level, cells)) = these else { return };
        let except = except.filter(|except| except.0 == level);
        cells.each(|cell| match except {
            Some((_, except)) if except.contains(cell) => {}
            _ if add => levels[level].add(cell, slot),
            _ => levels[level].take(cell, slot),
        });
    };
    change(from, to, false);
    change(to, from, true);
}
