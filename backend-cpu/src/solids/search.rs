//! What is in a box, and what a moving box hits first.

use motes_core::Real;
use motes_core::solids::law::Room;

use super::SweptBins;
use super::grid::{Span, coordinate, distance, shift};

/// Where a moving box first reaches into another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub fraction: f64,
    /// None if it starts there.
    pub axis: Option<usize>,
}

fn entry<T: Real, const D: usize>(
    start: &Room<T, D>,
    motion: [f64; D],
    target: &Room<T, D>,
) -> Option<Entry> {
    let (mut enters, mut leaves, mut face) = (f64::NEG_INFINITY, f64::INFINITY, 0);
    for (axis, motion) in motion.into_iter().enumerate() {
        let to_near = target.min[axis].to_f64() - start.max[axis].to_f64();
        let to_far = target.max[axis].to_f64() - start.min[axis].to_f64();
        if motion == 0.0 {
            if to_near >= 0.0 || to_far <= 0.0 {
                return None;
            }
            continue;
        }
        let (one, other) = (to_near / motion, to_far / motion);
        if one.min(other) > enters {
            (enters, face) = (one.min(other), axis);
        }
        leaves = leaves.min(one.max(other));
    }
    (enters <= leaves && enters <= 1.0 && leaves > 0.0)
        .then(|| Entry { fraction: enters.max(0.0), axis: (enters >= 0.0).then_some(face) })
}

/// A moving box, measured in the finest bins.
struct Path<const D: usize> {
    min: [f64; D],
    max: [f64; D],
    motion: [f64; D],
}

impl<const D: usize> Path<D> {
    /// Covers the rounding of `f64` anywhere short of the outermost bins.
    const MARGIN: f64 = 1e-4;

    /// The coordinates that it covers between two fractions of its motion.
    fn between(&self, from: f64, to: f64) -> Span<D> {
        let moves = |axis: usize| (self.motion[axis] * from, self.motion[axis] * to);
        let least = |axis: usize| self.min[axis] + moves(axis).0.min(moves(axis).1) - Self::MARGIN;
        let most = |axis: usize| self.max[axis] + moves(axis).0.max(moves(axis).1) + Self::MARGIN;
        Span {
            first: std::array::from_fn(|axis| coordinate(least(axis))),
            last: std::array::from_fn(|axis| coordinate(most(axis))),
        }
    }

    /// The layers of a level's cells across its fastest axis, in the order that it reaches them: the fraction
    /// at which it does, and the cells of that layer that it passes through. None if it reaches the outermost
    /// bins, which have no far side.
    fn layers(&self, level: usize) -> Option<impl Iterator<Item = (f64, Span<D>)>> {
        let whole = self.between(0.0, 1.0);
        let axis = (0..D).max_by_key(|&axis| self.motion[axis].abs().to_bits()).unwrap_or(0);
        let (cells, motion) = (whole.cells(level), self.motion[axis]);
        let (first, last) = (cells.first[axis], cells.last[axis]);
        let layers = (0..=last.saturating_sub(first)).map(move |passed| {
            let layer = if motion < 0.0 { last - passed } else { first + passed };
            let border = |layer: u32| distance(u64::from(layer) << shift(level));
            let one = (border(layer) - Self::MARGIN - self.max[axis]) / motion;
            let other = (border(layer + 1) + Self::MARGIN - self.min[axis]) / motion;
            let (from, to) = if motion == 0.0 { (0.0, 1.0) } else { (one.min(other), one.max(other)) };
            let mut cells = self.between(from.clamp(0.0, 1.0), to.clamp(0.0, 1.0)).cells(level);
            (cells.first[axis], cells.last[axis]) = (layer, layer);
            (from.max(0.0), cells)
        });
        (0..D).all(|axis| whole.first[axis] > 0 && whole.last[axis] < u32::MAX).then_some(layers)
    }
}

impl<T: Real, const D: usize> SweptBins<T, D> {
    /// Visits the slot of each box that meets a room, once.
    pub(super) fn search(&self, room: &Room<T, D>, mut visit: impl FnMut(u32)) {
        let span = Span::of(room, self.per_bin);
        for (level, bins) in self.levels.iter().enumerate().filter(|(_, level)| !level.bins.is_empty()) {
            let cells = span.cells(level);
            bins.each_bin(&cells, |cell, slots| {
                for &slot in slots.iter().filter(|&&slot| room.meets(&self.boxes[slot as usize])) {
                    // Only in the bin that holds the least corner of the overlap.
                    let own = self.spans[slot as usize].cells(level);
                    if (0..D).all(|axis| own.first[axis].max(cells.first[axis]) == cell[axis]) {
                        visit(slot);
                    }
                }
            });
        }
    }

    /// Walks each level along the path until it is past the first hit. Once that would cost more than
    /// looking at all the level's bins, it does that instead.
    pub(super) fn cast(
        &self,
        start: &Room<T, D>,
        motion: [f64; D],
        mut accept: impl FnMut(u32) -> bool,
    ) -> Option<(u32, Entry)> {
        let in_bins = |corner: [T; D]| corner.map(|value| value.to_f64() * self.per_bin);
        let (min, max) = (in_bins(start.min.0), in_bins(start.max.0));
        let path = Path { min, max, motion: motion.map(|part| part * self.per_bin) };
        let mut best = None;
        let mut try_all = |best: &mut Option<(u32, Entry)>, slots: &[u32]| {
            for &slot in slots {
                if let Some(entry) = entry(start, motion, &self.boxes[slot as usize])
                    && best.is_none_or(|(held, best)| (entry.fraction, slot) < (best.fraction, held))
                    && accept(slot)
                {
                    *best = Some((slot, entry));
                }
            }
        };
        for (level, bins) in self.levels.iter().enumerate().filter(|(_, level)| !level.bins.is_empty()) {
            let mut cost = 0u64;
            let walked = path.layers(level).is_some_and(|layers| {
                for (reached, cells) in layers {
                    if best.is_some_and(|(_, best): (u32, Entry)| best.fraction < reached) {
                        break;
                    }
                    cost = cost.saturating_add(cells.count());
                    if cost > bins.bins.len() as u64 {
                        return false;
                    }
                    cells.each(|cell| try_all(&mut best, bins.slots(cell)));
                }
                true
            });
            if !walked {
                bins.bins.iter().for_each(|bin| try_all(&mut best, &bin.slots));
            }
        }
        best
    }
}
