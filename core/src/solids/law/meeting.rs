//! Whether two boxes overlap, when they will hit, and how they are kept apart.

use super::{endless, slack, time_for};
use crate::{Number, Vector, motion};

/// A moving box.
#[derive(Clone, Copy, Debug)]
pub struct Block<N, const D: usize> {
    /// Where its centre is.
    pub position: Vector<N, D>,
    /// How it moves.
    pub velocity: Vector<N, D>,
    /// Half its sides.
    pub half: Vector<N, D>,
}

/// The space between two boxes along one axis.
struct Gap<N> {
    /// Negative where they reach into each other.
    width: N,
    /// They touch up to this width.
    slack: N,
    /// They are apart down to this depth. It is under half of either box, so none slips through a seam.
    depth: N,
}

impl<N: Number> Gap<N> {
    #[inline(always)]
    fn new(behind: N, ahead: N, halves: (N, N)) -> Self {
        let reach = halves.0 + halves.1;
        let slack = slack(behind.abs().larger(ahead.abs()) + reach);
        let depth = slack.smaller(N::constant(0.5) * halves.0.smaller(halves.1));
        Self { width: (ahead - behind) - reach, slack, depth }
    }

    #[inline(always)]
    fn either_way(one: N, other: N, halves: (N, N)) -> Self {
        Self::new(one.smaller(other), one.larger(other), halves)
    }

    #[inline(always)]
    fn apart(&self) -> N::Mask {
        self.width.at_least(-self.depth)
    }

    /// Mending starts at half the depth, so a box on one tile is still apart from the next.
    #[inline(always)]
    fn tight(&self) -> N::Mask {
        self.width.less(N::constant(-0.5) * self.depth)
    }
}

/// Whether two boxes reach into each other, on every axis, by more than rounding explains. No step makes
/// this true of two solids.
#[inline(always)]
pub fn overlap<N: Number, const D: usize>(
    position: Vector<N, D>,
    half: Vector<N, D>,
    other_position: Vector<N, D>,
    other_half: Vector<N, D>,
) -> N::Mask {
    let mut apart = Gap::either_way(position[0], other_position[0], (half[0], other_half[0])).apart();
    for axis in 1..D {
        let halves = (half[axis], other_half[axis]);
        apart = apart | Gap::either_way(position[axis], other_position[axis], halves).apart();
    }
    !apart
}

/// How two boxes stand to each other. Only `swapped` depends on which is first.
#[derive(Clone, Copy, Debug)]
pub struct Meeting<N: Number> {
    /// The axis that parts them longest: of equals the one that closes slowest, then the first. It is `D` if
    /// they overlap already, which only an edit can cause. They then ignore each other.
    pub axis: N,
    /// Whether the second is behind the first on that axis.
    pub swapped: N::Mask,
    /// When that axis stops parting them: zero if it touches and closes, [`endless`] if it does not close.
    pub time: N,
    /// Whether they hit at that time, rather than pass by.
    pub hits: N::Mask,
    /// Whether they touch on that axis now, and no other parts them.
    pub face: N::Mask,
}

impl<N: Number> Meeting<N> {
    /// Follows both along straight lines.
    #[inline(always)]
    pub fn new<const D: usize>(first: &Block<N, D>, second: &Block<N, D>) -> Self {
        let (zero, one) = (N::zero(), N::constant(1.0));
        let no = one.less(zero);
        let (mut best, mut swapped, mut touching) = (N::constant(D as f64), no, no);
        let (mut time, mut speed, mut leaves, mut parting_axes) = (-one, zero, endless::<N>(), zero);
        for axis in 0..D {
            let (from, to) = (first.position[axis], second.position[axis]);
            let halves = (first.half[axis], second.half[axis]);
            let gap = Gap::either_way(from, to, halves);
            let reversed = to.less(from);
            let approach = first.velocity[axis] - second.velocity[axis];
            let closing = N::select(reversed, -approach, approach);
            let (closes, near) = (closing.greater(zero), gap.width.at_most(gap.slack));

            let through = (to - from).abs() + ((halves.0 + halves.1) - gap.depth);
            let way_out = N::select(closes, through, -gap.depth - gap.width);
            leaves = leaves.smaller(N::select(closing.equals(zero), endless(), time_for(way_out, closing)));

            let enters = N::select(closes, time_for(gap.width.only_if(!near), closing), endless());
            let later = gap.apart() & (enters.greater(time) | (enters.equals(time) & closing.less(speed)));
            best = N::select(later, N::constant(axis as f64), best);
            time = N::select(later, enters, time);
            speed = N::select(later, closing, speed);
            swapped = (later & reversed) | (!later & swapped);
            touching = (later & near) | (!later & touching);
            parting_axes = parting_axes + one.only_if(gap.apart());
        }
        // From afar, a thin box is entered and left at the same rounded time.
        let hits = time.at_least(zero) & time.at_most(leaves) & time.less(endless());
        Self { axis: best, swapped, time, hits, face: touching & parting_axes.equals(one) }
    }
}

/// One box's move along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Stride<N> {
    /// Where its centre is.
    pub from: N,
    /// Where its centre aims.
    pub to: N,
    /// Half its side.
    pub half: N,
}

impl<N: Number> Stride<N> {
    #[inline(always)]
    fn mirrored(self) -> Self {
        Self { from: -self.from, to: -self.to, half: self.half }
    }

    /// This aim, cut short of a box ahead, but never to before where it is.
    #[inline(always)]
    fn short_of(self, ahead: Self) -> N {
        let halves = (self.half, ahead.half);
        let flush = ahead.to - (halves.0 + halves.1);
        let gap = Gap::new(flush, ahead.to, halves);
        let stop = flush - (N::constant(0.5) * gap.slack).only_if(gap.tight());
        let cut = self.to.smaller(stop.larger(self.from));
        N::select(Gap::new(self.to, ahead.to, halves).tight(), cut, self.to)
    }
}

/// The aims of two boxes, shortened until this axis still parts them. An aim only ever moves back towards
/// where its box is, and there they are apart, so repeating this over all pairs comes to an end.
#[inline(always)]
pub fn keep_apart<N: Number>(behind: Stride<N>, ahead: Stride<N>) -> (N, N) {
    let rear = motion::flush(behind.short_of(ahead));
    let front = motion::flush(-ahead.mirrored().short_of(Stride { to: rear, ..behind }.mirrored()));
    let apart = Gap::new(rear, front, (behind.half, ahead.half)).apart();
    (N::select(apart, rear, behind.from), N::select(apart, front, ahead.from))
}
