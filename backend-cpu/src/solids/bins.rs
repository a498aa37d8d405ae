//! The swept bins as their user sees them.

use std::error::Error;
use std::fmt;

use motes_core::backend::Broadphase;
use motes_core::solids::law::Room;
use motes_core::{Real, Solids, Vector};
use rayon::prelude::*;

use super::grid::{self, LEVELS, Level, Span};
use super::pairs::{Batch, Desk};
use crate::workers::{PerThread, Workers};

/// How many boxes one thread moves at a time.
const BOXES_PER_BATCH: usize = 4096;

/// Why [`SweptBins`] refused a box or a call. What is refused changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BinsError {
    /// This side of a bin is not positive and finite.
    Side(f64),
    /// A box's bounds on one axis are not finite, or not in order.
    Bounds {
        /// 0 for x, 1 for y, 2 for z.
        axis: usize,
        /// The lower bound.
        min: f64,
        /// The upper bound.
        max: f64,
    },
    /// A motion is not finite.
    Motion,
    /// This handle's box has been removed.
    Removed(Handle),
}

impl fmt::Display for BinsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Side(side) => write!(f, "the side of a bin must be positive and finite, not {side}"),
            Self::Bounds { axis, min, max } => {
                let axis = ["x", "y", "z"].get(axis).unwrap_or(&"an axis");
                write!(f, "a box's bounds must be finite and in order, but {axis} runs from {min} to {max}")
            }
            Self::Motion => f.write_str("a box's motion must be finite"),
            Self::Removed(handle) => write!(f, "box {} has been removed", handle.index),
        }
    }
}

impl Error for BinsError {}

/// Names a box in the [`SweptBins`] that gave it. It is refused once that box has been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    index: u32,
    generation: u32,
}

impl Handle {
    /// A place for the box in your own arrays. Places count up from 0, and a removed box's is used again.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// What a moving box hits first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<V> {
    /// The box that is hit.
    pub handle: Handle,
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// The outward normal of the face that is hit. Zero if the boxes overlap before they move.
    pub normal: V,
}

/// A broadphase for boxes of any size and speed, in `f32` or `f64` and in 2 or 3 dimensions. Corners are
/// `glam` vectors of that kind, or arrays. Boxes that only touch count as overlapping.
///
/// A box is registered in every bin that it overlaps. If those are more than 64 it goes to a level of coarser
/// bins, so no box or query costs in proportion to its volume. Answers are exact, whatever the side of a bin,
/// and the same calls give them in the same order on any number of threads.
///
/// ```
/// use motes_core::glam::vec2;
/// use motes_cpu::solids::SweptBins;
///
/// let mut bins = SweptBins::<f32, 2>::default();
/// let wall = bins.insert(vec2(500.0, -1e6), vec2(500.1, 1e6))?;
/// let hit = bins.first_hit(vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(1e4, 0.0), |_| true)?.unwrap();
/// assert_eq!((hit.handle, hit.fraction, hit.normal), (wall, 0.05, vec2(-1.0, 0.0)));
/// # Ok::<(), motes_cpu::solids::BinsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SweptBins<T, const D: usize> {
    pub(super) per_bin: f64,
    pub(super) levels: [Level<D>; LEVELS],
    pub(super) boxes: Vec<Room<T, D>>,
    pub(super) spans: Vec<Span<D>>,
    /// Rises when a slot is vacated and when it is filled again, so it is even while the slot is in use.
    generations: Vec<u32>,
    vacant: Vec<u32>,
    pub(super) batches: Vec<Batch>,
    pub(super) desks: PerThread<Desk<D>>,
    moves: Vec<Moves<D>>,
}

/// What one thread's moves leave to be done.
#[derive(Clone, Debug, Default)]
struct Moves<const D: usize> {
    /// Each box that changes bins, with where from and where to.
    crossed: Vec<(u32, Span<D>, Span<D>)>,
    refused: Option<BinsError>,
}

/// Bins of side 16.
impl<T: Real, const D: usize> Default for SweptBins<T, D> {
    fn default() -> Self {
        const { assert!(D == 2 || D == 3, "swept bins have 2 or 3 dimensions") };
        Self {
            per_bin: 1.0 / Solids::DEFAULT.bin,
            levels: Default::default(),
            boxes: Vec::new(),
            spans: Vec::new(),
            generations: Vec::new(),
            vacant: Vec::new(),
            batches: Vec::new(),
            desks: PerThread::default(),
            moves: Vec::new(),
        }
    }
}

impl<T: Real, const D: usize> SweptBins<T, D> {
    /// No boxes, and bins of this side. About ten times the side of a typical box is fastest.
    pub fn new(side: f64) -> Result<Self, BinsError> {
        let usable = side > 0.0 && side.is_normal();
        usable.then(|| Self { per_bin: 1.0 / side, ..Self::default() }).ok_or(BinsError::Side(side))
    }

    /// How many boxes there are.
    pub fn len(&self) -> usize {
        self.boxes.len() - self.vacant.len()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds the box between two corners.
    pub fn insert<V: Into<[T; D]>>(&mut self, min: V, max: V) -> Result<Handle, BinsError> {
        let slot = self.fill(checked(min.into(), max.into())?);
        Ok(self.handle(slot))
    }

    /// Moves or resizes a box.
    #[inline]
    pub fn move_to<V: Into<[T; D]>>(&mut self, handle: Handle, min: V, max: V) -> Result<(), BinsError> {
        self.place(self.slot(handle)?, checked(min.into(), max.into())?);
        Ok(())
    }

    /// Moves every box to the corners that a function gives, on all cores. A box whose new bounds are bad
    /// stays where it was, and the error is that of the first such box.
    pub fn move_all<V: Into<[T; D]>>(
        &mut self,
        corners: impl Fn(Handle) -> (V, V) + Sync,
    ) -> Result<(), BinsError> {
        let Self { per_bin, levels, boxes, spans, generations, moves, .. } = self;
        moves.resize_with(boxes.len().div_ceil(BOXES_PER_BATCH), Moves::default);
        let workers = Workers::all_if(moves.len() > 1);
        let batches =
            (&mut *moves, boxes.par_chunks_mut(BOXES_PER_BATCH), spans.par_chunks_mut(BOXES_PER_BATCH));
        workers.each(batches.into_par_iter().enumerate(), |(batch, (moves, boxes, spans))| {
            moves.crossed.clear();
            moves.refused = None;
            let first = batch * BOXES_PER_BATCH;
            let handles = (first as u32..)
                .zip(&generations[first..])
                .map(|(index, &generation)| Handle { index, generation });
            for ((room, span), handle) in boxes.iter_mut().zip(spans).zip(handles) {
                if handle.generation % 2 == 1 {
                    continue;
                }
                let (min, max) = corners(handle);
                match checked(min.into(), max.into()) {
                    Ok(moved) => {
                        let (old, new) = (*span, Span::of(&moved, *per_bin));
                        (*room, *span) = (moved, new);
                        if !new.in_same_bins(&old) {
                            moves.crossed.push((handle.index, old, new));
                        }
                    }
                    Err(error) => moves.refused = moves.refused.or(Some(error)),
                }
            }
        });
        for &(slot, old, new) in moves.iter().flat_map(|moves| &moves.crossed) {
            grid::register(levels, slot, Some(old), Some(new));
        }
        moves.iter().find_map(|moves| moves.refused).map_or(Ok(()), Err)
    }

    /// Removes a box.
    pub fn remove(&mut self, handle: Handle) -> Result<(), BinsError> {
        let slot = self.slot(handle)?;
        grid::register(&mut self.levels, handle.index, Some(self.spans[slot]), None);
        self.generations[slot] = handle.generation + 1;
        self.vacant.push(handle.index);
        Ok(())
    }

    /// Each two boxes that overlap, once, the lower index first. Large sets are searched on all cores.
    pub fn pairs(&mut self) -> impl Iterator<Item = (Handle, Handle)> {
        self.find_pairs_on_all_cores();
        self.found().map(|[one, other]| (self.handle(one), self.handle(other)))
    }

    /// Visits each box that overlaps the one between two corners, once.
    pub fn overlapping<V: Into<[T; D]>>(
        &self,
        min: V,
        max: V,
        mut visit: impl FnMut(Handle),
    ) -> Result<(), BinsError> {
        self.search(&checked(min.into(), max.into())?, |slot| visit(self.handle(slot)));
        Ok(())
    }

    /// What the box between two corners hits first as it moves by `motion`, among the boxes that `accept`
    /// lets through. Sliding along a face, or leaving it, is no hit. Of equals the lowest index wins.
    pub fn first_hit<V: Into<[T; D]> + From<[T; D]>>(
        &self,
        min: V,
        max: V,
        motion: V,
        mut accept: impl FnMut(Handle) -> bool,
    ) -> Result<Option<Hit<V>>, BinsError> {
        let (start, motion) = (checked(min.into(), max.into())?, motion.into().map(T::to_f64));
        if !motion.iter().all(|part| part.is_finite()) {
            return Err(BinsError::Motion);
        }
        Ok(self.cast(&start, motion, |slot| accept(self.handle(slot))).map(|(slot, entry)| {
            let mut normal = [T::ZERO; D];
            if let Some(axis) = entry.axis {
                normal[axis] = T::constant(-motion[axis].signum());
            }
            Hit { handle: self.handle(slot), fraction: entry.fraction, normal: normal.into() }
        }))
    }

    fn handle(&self, slot: u32) -> Handle {
        Handle { index: slot, generation: self.generations[slot as usize] }
    }

    #[inline(always)]
    fn slot(&self, handle: Handle) -> Result<usize, BinsError> {
        let present = self.generations.get(handle.index()) == Some(&handle.generation);
        present.then_some(handle.index()).ok_or(BinsError::Removed(handle))
    }

    fn fill(&mut self, room: Room<T, D>) -> u32 {
        let span = Span::of(&room, self.per_bin);
        let slot = if let Some(slot) = self.vacant.pop() {
            let index = slot as usize;
            (self.boxes[index], self.spans[index]) = (room, span);
            self.generations[index] = self.generations[index].wrapping_add(1);
            slot
        } else {
            self.boxes.push(room);
            self.spans.push(span);
            self.generations.push(0);
            self.boxes.len() as u32 - 1
        };
        grid::register(&mut self.levels, slot, None, Some(span));
        slot
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, room: Room<T, D>) {
        let span = Span::of(&room, self.per_bin);
        let old = std::mem::replace(&mut self.spans[slot], span);
        self.boxes[slot] = room;
        if !span.in_same_bins(&old) {
            grid::register(&mut self.levels, slot as u32, Some(old), Some(span));
        }
    }

    /// Makes these the only boxes, each in the slot of its index.
    pub(super) fn hold(&mut self, rooms: impl ExactSizeIterator<Item = Room<T, D>>) {
        if !self.vacant.is_empty() {
            *self = Self { per_bin: self.per_bin, ..Self::default() };
        }
        let kept = rooms.len().min(self.boxes.len());
        for (slot, span) in (kept as u32..).zip(self.spans.drain(kept..)) {
            grid::register(&mut self.levels, slot, Some(span), None);
        }
        self.boxes.truncate(kept);
        self.generations.truncate(kept);
        for (slot, room) in rooms.enumerate() {
            if slot < kept {
                self.place(slot, room);
            } else {
                self.fill(room);
            }
        }
    }
}

#[inline(always)]
fn checked<T: Real, const D: usize>(min: [T; D], max: [T; D]) -> Result<Room<T, D>, BinsError> {
    for axis in 0..D {
        let (min, max) = (min[axis].to_f64(), max[axis].to_f64());
        if !(f64::MIN <= min && min <= max && max <= f64::MAX) {
            return Err(BinsError::Bounds { axis, min, max });
        }
    }
    Ok(Room { min: Vector(min), max: Vector(max) })
}

impl<T: Real, const D: usize> Broadphase for SweptBins<T, D> {
    /// The least and greatest corner of the region that each body may reach. They replace all boxes, and earlier
    /// handles then mean nothing.
    type Bodies = [[[T; D]; 2]];
    /// Takes the index of a body and that of its partner. Each pair comes in both orders.
    type Pairs<'p> = dyn FnMut(usize, usize) + 'p;
    type Error = BinsError;

    fn rebuild(&mut self, regions: &Self::Bodies) -> Result<(), BinsError> {
        regions.iter().try_for_each(|&[min, max]| checked(min, max).map(drop))?;
        self.hold(regions.iter().map(|&[min, max]| Room { min: Vector(min), max: Vector(max) }));
        Ok(())
    }

    fn propose(&mut self, _: &Self::Bodies, pairs: &mut Self::Pairs<'_>) -> Result<(), BinsError> {
        self.find_pairs_on_all_cores();
        let mut found: Vec<_> = self.found().flat_map(|[one, other]| [(one, other), (other, one)]).collect();
        found.sort_unstable();
        found.into_iter().for_each(|(body, partner)| pairs(body as usize, partner as usize));
        Ok(())
    }
}
