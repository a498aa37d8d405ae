//! The laws that make butted solids one surface to a round body.
//!
//! A body whose centre is outside touches each solid at that solid's nearest point. Where that point is on a seam with
//! a nearer solid, the surface goes on past it, and it is no contact of the whole. In a true corner neither point is on
//! the other solid, so both stay.
//!
//! A centre that has sunk in has to leave by the surface of the whole, not by a face that a neighbour covers. It looks
//! for the shortest [`Way`] out, from solid to solid.

use super::grain::beyond;
use super::law::slack;
use crate::space::separation;
use crate::vector::each_axis;
use crate::{Contact, Number, Vector, subnormal};

/// A gap under this share of a centre's distance is a seam, as between tiles whose sizes were typed to six digits.
const CRACK: f64 = 1.0 / 4096.0;

/// A solid's shape.
#[derive(Clone, Copy, Debug)]
pub struct Tile<N, const D: usize> {
    /// Where its centre is.
    pub position: Vector<N, D>,
    /// Half its sides.
    pub half: Vector<N, D>,
}

impl<N: Number, const D: usize> Tile<N, D> {
    /// How far rounding may have left its faces from those of a neighbour. Its [outline](super::law::Room::outline)
    /// is wider.
    #[inline(always)]
    fn margin(&self) -> Vector<N, D> {
        each_axis!(axis => slack(self.position[axis].abs() + self.half[axis]))
    }

    /// Whether a point is inside it, or within its margin. So no point slips down a seam.
    #[inline(always)]
    pub fn holds(&self, point: Vector<N, D>) -> N::Mask {
        self.is_within(separation(self.position, point), self.margin())
    }

    #[inline(always)]
    fn is_within(&self, offset: Vector<N, D>, margin: Vector<N, D>) -> N::Mask {
        let within = |axis: usize| offset[axis].abs().at_most(self.half[axis] + margin[axis]);
        (1..D).fold(within(0), |all, axis| all & within(axis))
    }

    /// Whether this solid's contact with a centre stands in for that of another: it is nearer, or as near and
    /// `wins_ties`, and the other's nearest point is on it.
    #[inline(always)]
    pub fn hides(&self, other: &Self, center: Vector<N, D>, wins_ties: N::Mask) -> N::Mask {
        let offset = separation(self.position, center);
        let (own, others) =
            (beyond(offset, self.half), beyond(separation(other.position, center), other.half));
        let (squared, other_squared) = (own.length_squared(), others.length_squared());
        let nearer = squared.less(other_squared) | (squared.equals(other_squared) & wins_ties);
        let crack = (0..D).fold(N::zero(), |most, axis| most.larger(own[axis].abs())) * N::constant(CRACK);
        nearer & self.is_within(offset - others, self.margin() + other.margin() + Vector([crack; D]))
    }
}

/// A way from a sunken centre towards the open, in legs along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Way<N, const D: usize> {
    /// On each axis 1 or −1 for the direction of its leg, or 0 if it has none.
    pub signs: Vector<N, D>,
    /// The length of each leg.
    pub depths: Vector<N, D>,
    /// Just past its end.
    pub end: Vector<N, D>,
    /// The sum of its legs, and a little more if it bends, so that rounding never prefers a needless bend.
    pub cost: N,
}

/// The outward normal of a face. They are numbered +x, −x, +y, and so on.
#[inline(always)]
pub fn face_normal<N: Number, const D: usize>(face: usize) -> Vector<N, D> {
    let sign = N::constant(if face.is_multiple_of(2) { 1.0 } else { -1.0 });
    each_axis!(axis => if axis == face / 2 { sign } else { N::zero() })
}

impl<N: Number, const D: usize> Way<N, D> {
    /// One with no legs yet.
    #[inline(always)]
    pub fn start(center: Vector<N, D>) -> Self {
        Self { signs: Vector::zero(), depths: Vector::zero(), end: center, cost: N::zero() }
    }

    /// Whether it has no leg yet on the axis of this normal.
    #[inline(always)]
    pub fn may_turn(&self, normal: Vector<N, D>) -> N::Mask {
        self.signs.dot(normal).equals(N::zero())
    }

    /// This way, carried on through the face of a solid that has this normal.
    #[inline(always)]
    pub fn through(&self, center: Vector<N, D>, tile: &Tile<N, D>, normal: Vector<N, D>) -> Self {
        let (offset, clear) =
            (separation(tile.position, center), tile.half + tile.margin() * N::constant(3.0));
        let mut next = *self;
        for axis in 0..D {
            let (sign, stays) = (normal[axis], normal[axis].equals(N::zero()));
            next.signs[axis] = N::select(stays, self.signs[axis], sign);
            next.depths[axis] = N::select(stays, self.depths[axis], tile.half[axis] - sign * offset[axis]);
            next.end[axis] = N::select(stays, self.end[axis], tile.position[axis] + sign * clear[axis]);
        }
        let sum = |vector: Vector<N, D>| (1..D).fold(vector[0], |sum, axis| sum + vector[axis]);
        let for_bending = sum(next.depths) * N::constant(1.0 / 16.0) + sum(tile.margin()) * N::constant(4.0);
        next.cost =
            sum(next.depths) + for_bending.only_if(next.signs.length_squared().greater(N::constant(1.0)));
        next
    }

    /// Whether a solid lies wholly under a surface that this way comes out through.
    #[inline(always)]
    pub fn buries(&self, tile: &Tile<N, D>) -> N::Mask {
        let (offset, margin) = (separation(tile.position, self.end), tile.margin());
        let under = |axis: usize| {
            let sign = self.signs[axis];
            !sign.equals(N::zero()) & (sign * offset[axis] + margin[axis]).at_least(tile.half[axis])
        };
        (1..D).fold(under(0), |buried, axis| buried | under(axis))
    }

    /// The force on the sunken body: one contact for each leg. The other arguments are those of
    /// [`grain_force`](super::grain_force).
    #[inline(always)]
    pub fn force(&self, contact: &Contact, velocity: Vector<N, D>, radius: N, mobility: N) -> Vector<N, D> {
        let reduced_mass = mobility.inverse();
        subnormal::flush(each_axis!(axis => {
            let (sign, overlap) = (self.signs[axis], radius + self.depths[axis]);
            let push = contact.push(overlap, sign * velocity[axis], reduced_mass);
            sign * push.only_if(!sign.equals(N::zero()) & overlap.greater(N::zero()))
        }))
    }
}
