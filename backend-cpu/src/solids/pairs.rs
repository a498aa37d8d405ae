//! All overlapping pairs, bin by bin.
//!
//! A pair belongs to the bin that holds the least corner of its overlap, on the level of its smaller box, so
//! it is found once. Within a bin each bound is one byte, and a box is compared with 64 others at a time.
//! Only pairs whose bytes leave a doubt are tested exactly.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use motes_core::Real;
use rayon::prelude::*;

use super::SweptBins;
use super::grid::{Bin, FRACTION, LEVELS, Span, shift};
use crate::workers::Workers;

/// How many bins one thread takes at a time.
const BINS_PER_BATCH: usize = 32;

/// Fewer boxes stay on one thread.
const PARALLEL_BOXES: usize = 2048;

const LANES: usize = 64;

/// A box as one bin sees it, cut to that bin.
#[derive(Clone, Copy, Debug)]
struct Local<const D: usize> {
    low: [u8; D],
    high: [u8; D],
    /// A bit for each axis on which it begins before the bin.
    begun: u8,
}

impl<const D: usize> Local<D> {
    /// The box must overlap the bin.
    #[inline(always)]
    fn new(span: &Span<D>, level: usize, cell: [u32; D]) -> Self {
        let mut local = Self { low: [0; D], high: [0; D], begun: 0 };
        for (axis, cell) in cell.into_iter().enumerate() {
            let (corner, finer) = (cell << FRACTION, shift(level) - FRACTION);
            let (first, last) = (span.first[axis] >> finer, span.last[axis] >> finer);
            local.low[axis] = first.saturating_sub(corner) as u8;
            local.high[axis] = (last - corner).min(u8::MAX.into()) as u8;
            local.begun |= u8::from(first < corner) << axis;
        }
        local
    }
}

/// [`Local`] boxes, one a lane.
#[derive(Clone, Copy, Debug)]
struct Lanes<const D: usize> {
    low: [[u8; LANES]; D],
    high: [[u8; LANES]; D],
    begun: [u8; LANES],
}

impl<const D: usize> Lanes<D> {
    const EMPTY: Self = Self { low: [[0; LANES]; D], high: [[0; LANES]; D], begun: [0; LANES] };

    #[inline(always)]
    fn set(&mut self, lane: usize, local: &Local<D>) {
        for axis in 0..D {
            (self.low[axis][lane], self.high[axis][lane]) = (local.low[axis], local.high[axis]);
        }
        self.begun[lane] = local.begun;
    }

    /// A bit for each lane that may overlap a box, if that pair belongs to this bin.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, local: &Local<D>) -> u64 {
        let shared = u8x64::from_slice(simd, &self.begun) & u8x64::splat(simd, local.begun);
        let mut near = shared.simd_eq(u8x64::splat(simd, 0));
        for axis in 0..D {
            let (low, high) =
                (u8x64::from_slice(simd, &self.low[axis]), u8x64::from_slice(simd, &self.high[axis]));
            near = near
                & low.simd_le(u8x64::splat(simd, local.high[axis]))
                & u8x64::splat(simd, local.low[axis]).simd_le(high);
        }
        near.to_bitmask()
    }
}

/// One thread's share of the search.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    level: usize,
    first_bin: usize,
    found: Vec<[u32; 2]>,
}

/// One thread's copy of the bin that it is searching.
#[derive(Debug, Default)]
pub(super) struct Desk<const D: usize> {
    spans: Vec<Span<D>>,
    slots: Vec<u32>,
    locals: Vec<Local<D>>,
    lanes: Vec<Lanes<D>>,
    /// The place of a box, and which of 64 others are near it.
    near: Vec<(u32, u64)>,
    doubtful: Vec<[u32; 2]>,
}

impl<T: Real, const D: usize> SweptBins<T, D> {
    /// The slots of the pairs that the last search found, the lower first.
    pub(super) fn found(&self) -> impl Iterator<Item = [u32; 2]> {
        self.batches.iter().flat_map(|batch| batch.found.iter().copied())
    }

    /// For bins that are used alone, with no backend to say how many threads there are.
    pub(super) fn find_pairs_on_all_cores(&mut self) {
        self.find_pairs(Workers::all_if(self.len() >= PARALLEL_BOXES));
    }

    pub(super) fn find_pairs(&mut self, workers: Workers) {
        let mut batches = std::mem::take(&mut self.batches);
        let shares = self.levels.iter().enumerate().flat_map(|(level, bins)| {
            (0..bins.bins.len()).step_by(BINS_PER_BATCH).map(move |first_bin| (level, first_bin))
        });
        batches.resize_with(shares.clone().count(), Batch::default);
        batches.iter_mut().zip(shares).for_each(|(batch, share)| (batch.level, batch.first_bin) = share);
        let workers = workers.shared_if(self.len() >= PARALLEL_BOXES);
        self.desks.prepare(workers);
        workers.each(batches.par_iter_mut(), |batch| {
            dispatch!(workers.unit.level(), simd => self.search_batch(simd, &mut self.desks.mine(), batch));
        });
        self.batches = batches;
    }

    #[inline(always)]
    fn search_batch<S: Simd>(&self, simd: S, desk: &mut Desk<D>, batch: &mut Batch) {
        batch.found.clear();
        for bin in self.levels[batch.level].bins[batch.first_bin..].iter().take(BINS_PER_BATCH) {
            self.lay_out(bin, batch.level, desk);
            if desk.slots.len() > 1 {
                desk.search(simd, bin.slots.len(), &mut batch.found);
            }
        }
        let meet = |&[one, other]: &[u32; 2]| self.boxes[one as usize].meets(&self.boxes[other as usize]);
        batch.found.extend(desk.doubtful.drain(..).filter(meet));
    }

    /// The bin's own boxes, then those of coarser levels that overlap it.
    #[inline(always)]
    fn lay_out(&self, bin: &Bin<D>, level: usize, Desk { spans, slots, locals, .. }: &mut Desk<D>) {
        slots.clone_from(&bin.slots);
        for coarser in (level + 1..LEVELS).filter(|&coarser| !self.levels[coarser].bins.is_empty()) {
            let above = bin.cell.map(|cell| cell >> (shift(coarser) - shift(level)));
            let overlaps = |slot: &&u32| self.spans[**slot as usize].cells(level).contains(bin.cell);
            slots.extend(self.levels[coarser].slots(above).iter().filter(overlaps));
        }
        // A loop that does nothing else lets the processor wait for many boxes at once.
        spans.clear();
        spans.extend(slots.iter().map(|&slot| self.spans[slot as usize]));
        locals.clear();
        locals.extend(spans.iter().map(|span| Local::new(span, level, bin.cell)));
    }
}

impl<const D: usize> Desk<D> {
    /// Pairs each box with those before it, among the `own` that come first.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, own: usize, found: &mut Vec<[u32; 2]>) {
        let Self { slots, locals, lanes, near, doubtful, .. } = self;
        lanes.resize(lanes.len().max(own.div_ceil(LANES)), Lanes::EMPTY);
        near.resize(near.len().max(locals.len()), (0, 0));
        for (first, (lanes, others)) in
            (0..).step_by(LANES).zip(lanes.iter_mut().zip(locals[..own].chunks(LANES)))
        {
            others.iter().enumerate().for_each(|(lane, local)| lanes.set(lane, local));
            let mut count = 0;
            for (place, local) in locals.iter().enumerate().skip(first + 1) {
                let earlier = u64::MAX >> (LANES - (place - first).min(others.len()));
                let bits = lanes.near(simd, local) & earlier;
                // Writing every entry, and keeping some, spares a branch that cannot be predicted.
                near[count] = (place as u32, bits);
                count += usize::from(bits != 0);
            }
            for &(place, mut bits) in &near[..count] {
                while bits != 0 {
                    let (place, partner) = (place as usize, first + bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                    let (one, other) = (&locals[place], &locals[partner]);
                    let clear =
                        |axis: usize| (one.low[axis] < other.high[axis]) & (other.low[axis] < one.high[axis]);
                    let list = if (0..D).fold(true, |all, axis| all & clear(axis)) {
                        &mut *found
                    } else {
                        &mut *doubtful
                    };
                    list.push([slots[place].min(slots[partner]), slots[place].max(slots[partner])]);
                }
            }
        }
    }
}
