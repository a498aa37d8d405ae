//! Regions that hold a solid: its own room, and the arena.

use super::{Block, endless, slack, time_for};
use crate::vector::each_axis;
use crate::{Number, Vector};

/// An axis-aligned bounding box (AABB).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room<N, const D: usize> {
    /// The corner with the least coordinates.
    pub min: Vector<N, D>,
    /// The opposite corner.
    pub max: Vector<N, D>,
}

impl<N: Number, const D: usize> Room<N, D> {
    /// A box with a margin for rounding: boxes whose outlines do not meet neither touch nor overlap.
    #[inline(always)]
    pub fn outline(position: Vector<N, D>, half: Vector<N, D>) -> Self {
        let reach =
            each_axis!(axis => half[axis] + N::constant(2.0) * slack(position[axis].abs() + half[axis]));
        Self { min: position - reach, max: position + reach }
    }

    /// A solid's first room, its swept AABB: a little more than a step's travel, forwards and backwards.
    #[inline(always)]
    pub fn first(block: &Block<N, D>, dt: N) -> Self {
        let travel = block.velocity * (dt * N::constant(1.125));
        Self::outline(block.position - travel, block.half)
            .with(&Self::outline(block.position + travel, block.half))
            .with(&Self::outline(block.position, block.half))
    }

    /// This room once its solid has come from `origin` to `position`, and whether the solid had left it. It
    /// then grows to hold twice that move.
    #[inline(always)]
    pub fn after(&self, origin: Vector<N, D>, position: Vector<N, D>, half: Vector<N, D>) -> (Self, N::Mask) {
        let now = Self::outline(position, half);
        let mut left = now.min[0].less(self.min[0]) | now.max[0].greater(self.max[0]);
        for axis in 1..D {
            left = left | now.min[axis].less(self.min[axis]) | now.max[axis].greater(self.max[axis]);
        }
        let grown = self.with(&now).with(&Self::outline(position + (position - origin), half));
        let (min, max) =
            (Vector::select(left, grown.min, self.min), Vector::select(left, grown.max, self.max));
        (Self { min, max }, left)
    }

    /// Whether two rooms share a point.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> N::Mask {
        let mut meets = self.min[0].at_most(other.max[0]) & other.min[0].at_most(self.max[0]);
        for axis in 1..D {
            meets = meets & self.min[axis].at_most(other.max[axis]) & other.min[axis].at_most(self.max[axis]);
        }
        meets
    }

    #[inline(always)]
    fn with(&self, other: &Self) -> Self {
        Self { min: self.min.smaller(other.min), max: self.max.larger(other.max) }
    }
}

/// How a solid stands to the arena's two edges on one axis. A fixed solid takes no notice of them.
#[derive(Clone, Copy, Debug)]
pub struct Edges<N: Number> {
    /// Whether it touches the lower edge, or is past it.
    pub at_min: N::Mask,
    /// Whether it touches the upper edge, or is past it.
    pub at_max: N::Mask,
    /// When it hits an edge that it does not touch yet, or [`endless`].
    pub time: N,
}

impl<N: Number> Edges<N> {
    /// All arguments are components along the axis.
    #[inline(always)]
    pub fn new(position: N, velocity: N, half: N, fixed: N::Mask, min: N, max: N) -> Self {
        let (below, above) = ((position - min) - half, (max - position) - half);
        let slack = slack(position.abs() + half);
        let gap = N::select(velocity.less(N::zero()), below, above);
        // Without an arena the gap is endless, and its time could overflow.
        let near = gap.less(N::constant(0.5) * endless());
        let hits = !fixed & !velocity.equals(N::zero()) & gap.greater(slack) & near;
        Self {
            at_min: !fixed & below.at_most(slack),
            at_max: !fixed & above.at_most(slack),
            time: N::select(hits, time_for(gap.only_if(hits), velocity), endless()),
        }
    }
}
