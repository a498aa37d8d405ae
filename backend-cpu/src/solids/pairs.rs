//! All overlapping pairs, bin by bin.
//!
//! A pair belongs to the bin that holds the least corner of its overlap, on the level of its smaller box, so
//! it is found once. Within a bin each box is packed into one word, and one subtraction tests both that rule
//! and the overlap to a 64th of the bin. The few pairs that pass are then tested exactly.

use motes_core::Real;
use rayon::prelude::*;

use super::SweptBins;
use super::grid::{Bin, FRACTION, LEVELS, Span, shift};

/// How many bins one thread takes at a time.
const BINS_PER_BATCH: usize = 128;

/// Fewer boxes stay on one thread.
const PARALLEL_BOXES: usize = 2048;

/// The last place within a bin.
const EDGE: u64 = (1 << FRACTION) - 1;

/// A field has a place and a guard bit, which a subtraction clears if it has to borrow.
const FIELD: u32 = FRACTION + 1;

/// Each axis has three fields.
const fn guards(dimensions: usize) -> u64 {
    let (mut guards, mut field) = (0, 0);
    while field < 3 * dimensions as u32 {
        guards |= 1 << (field * FIELD + FRACTION);
        field += 1;
    }
    guards
}

/// A box as one bin sees it. Two are a candidate if no field of one's `floor` is above the other's `ceiling`.
#[derive(Clone, Copy, Debug)]
struct Packed {
    floor: u64,
    ceiling: u64,
}

impl Packed {
    /// The box must overlap the bin.
    #[inline(always)]
    fn new<const D: usize>(span: &Span<D>, level: usize, cell: [u32; D]) -> Self {
        let (mut floor, mut ceiling) = (0, guards(D));
        for (axis, cell) in cell.into_iter().enumerate() {
            let (corner, finer) = (cell << FRACTION, shift(level) - FRACTION);
            let (first, last) = (span.first[axis] >> finer, span.last[axis] >> finer);
            let (low, high) = (u64::from(first.saturating_sub(corner)), u64::from(last - corner).min(EDGE));
            let begun = u64::from(first < corner);
            let place = 3 * FIELD * axis as u32;
            floor |= (low | (EDGE - high) << FIELD | begun << (2 * FIELD)) << place;
            ceiling |= (high | (EDGE - low) << FIELD | (1 - begun) << (2 * FIELD)) << place;
        }
        Self { floor, ceiling }
    }
}

/// One thread's share of the search.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    level: usize,
    first_bin: usize,
    packed: Vec<Packed>,
    found: Vec<[u32; 2]>,
}

impl<T: Real, const D: usize> SweptBins<T, D> {
    /// The slots of the pairs that the last search found, the lower first.
    pub(super) fn found(&self) -> impl Iterator<Item = [u32; 2]> {
        self.batches.iter().flat_map(|batch| batch.found.iter().copied())
    }

    pub(super) fn find_pairs(&mut self) {
        let mut batches = std::mem::take(&mut self.batches);
        let shares = self.levels.iter().enumerate().flat_map(|(level, bins)| {
            (0..bins.bins.len()).step_by(BINS_PER_BATCH).map(move |first_bin| (level, first_bin))
        });
        batches.resize_with(shares.clone().count(), Batch::default);
        batches.iter_mut().zip(shares).for_each(|(batch, share)| (batch.level, batch.first_bin) = share);
        if self.len() < PARALLEL_BOXES {
            batches.iter_mut().for_each(|batch| self.search_batch(batch));
        } else {
            batches.par_iter_mut().for_each(|batch| self.search_batch(batch));
        }
        self.batches = batches;
    }

    fn search_batch(&self, batch: &mut Batch) {
        batch.found.clear();
        for bin in self.levels[batch.level].bins[batch.first_bin..].iter().take(BINS_PER_BATCH) {
            self.search_bin(bin, batch);
        }
        // A loop of its own lets the processor fetch many boxes at once.
        batch.found.retain(|&[one, other]| self.boxes[one as usize].meets(&self.boxes[other as usize]));
    }

    fn search_bin(&self, bin: &Bin<D>, Batch { level, packed, found, .. }: &mut Batch) {
        let level = *level;
        packed.clear();
        packed.extend(bin.slots.iter().map(|&slot| Packed::new(&self.spans[slot as usize], level, bin.cell)));
        let mut test = |slot: u32, ceiling: u64, others: &[Packed]| {
            for (other, &partner) in others.iter().zip(&bin.slots) {
                if (ceiling - other.floor) & guards(D) == guards(D) {
                    found.push([slot.min(partner), slot.max(partner)]);
                }
            }
        };
        for (place, &slot) in bin.slots.iter().enumerate() {
            test(slot, packed[place].ceiling, &packed[..place]);
        }
        for coarser in (level + 1..LEVELS).filter(|&coarser| !self.levels[coarser].bins.is_empty()) {
            let above = bin.cell.map(|cell| cell >> (shift(coarser) - shift(level)));
            for &slot in self.levels[coarser].slots(above) {
                let span = &self.spans[slot as usize];
                if span.cells(level).contains(bin.cell) {
                    test(slot, Packed::new(span, level, bin.cell).ceiling, packed);
                }
            }
        }
    }
}
