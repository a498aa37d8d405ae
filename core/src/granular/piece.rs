//! One plane, bowl or segment, where it is at one moment.
//!
//! A chain pushes as all its segments would, less all its joints. Beside a straight or an outer joint, that leaves the
//! nearest point alone. In an inner corner it passes smoothly from one face to two. So no joint is felt.

use super::Ball;
use crate::motion::{flush, flush_vector};
use crate::space::separation;
use crate::{Contact, Number, Real, Vector};

/// The shape of a [`Piece`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// Through `point`, with bodies on the side of `direction`.
    Plane,
    /// The inside of a ball round `point`.
    Bowl,
    /// From `point` along `direction` to `next`, with the joint at its start. That is all of a chain's last piece.
    Segment,
}

/// A piece of wall.
#[derive(Clone, Copy, Debug)]
pub struct Piece<N, const D: usize> {
    /// What the other fields mean.
    pub outline: Outline,
    /// See [`Outline`].
    pub point: Vector<N, D>,
    /// Of length 1, or zero at the end of a chain.
    pub direction: Vector<N, D>,
    /// The end of a segment.
    pub next: Vector<N, D>,
    /// The direction of the segment before, or zero.
    pub incoming: Vector<N, D>,
    /// The velocity of the wall at `point`.
    pub velocity: Vector<N, D>,
    /// The radius of a bowl.
    pub size: N,
    /// The wall's angular velocity about z.
    pub spin: N,
    /// The numbers of the pieces before and after it in its chain. Its own stands for none.
    pub neighbours: [u32; 2],
}

impl<T: Real, const D: usize> Piece<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        outline: Outline::Plane,
        point: Vector::ZERO,
        direction: Vector::ZERO,
        next: Vector::ZERO,
        incoming: Vector::ZERO,
        velocity: Vector::ZERO,
        size: T::ZERO,
        spin: T::ZERO,
        neighbours: [0; 2],
    };
}

/// Where a body meets a wall.
#[derive(Clone, Copy)]
pub struct Foot<N: Number, const D: usize> {
    /// Towards the wall.
    pub normal: Vector<N, D>,
    /// How far the body reaches into it.
    pub overlap: N,
    /// Whether it counts.
    pub touching: N::Mask,
}

impl<N: Number, const D: usize> Foot<N, D> {
    /// For a body at this offset from the nearest point.
    #[inline(always)]
    pub(super) fn of_point(offset: Vector<N, D>, radius: N) -> Self {
        let offset = flush_vector(offset);
        let (away, distance) = offset.direction_and_length();
        Self { normal: -away, overlap: radius - distance, touching: Contact::touches(offset, radius) }
    }

    #[inline(always)]
    fn of_face(normal: Vector<N, D>, overlap: N) -> [Self; 2] {
        let (overlap, zero) = (flush(overlap), N::zero());
        let no_joint = Self { normal: Vector::zero(), overlap: zero, touching: zero.less(zero) };
        [Self { normal, overlap, touching: overlap.greater(zero) }, no_joint]
    }
}

impl<N: Number, const D: usize> Piece<N, D> {
    /// The same in another type of number.
    #[inline(always)]
    pub fn map<M: Number>(&self, convert: impl Fn(N) -> M) -> Piece<M, D> {
        use crate::vector::each_axis;
        Piece {
            outline: self.outline,
            point: each_axis!(axis => convert(self.point[axis])),
            direction: each_axis!(axis => convert(self.direction[axis])),
            next: each_axis!(axis => convert(self.next[axis])),
            incoming: each_axis!(axis => convert(self.incoming[axis])),
            velocity: each_axis!(axis => convert(self.velocity[axis])),
            size: convert(self.size),
            spin: convert(self.spin),
            neighbours: self.neighbours,
        }
    }

    /// Where it pushes a body, and the joint whose push is to be taken off again.
    #[inline(always)]
    pub fn feet(&self, position: Vector<N, D>, radius: N) -> [Foot<N, D>; 2] {
        let (offset, zero) = (separation(self.point, position), N::zero());
        match self.outline {
            Outline::Plane => Foot::of_face(-self.direction, radius - offset.dot(self.direction)),
            Outline::Bowl => {
                let (outwards, distance) = offset.direction_and_length();
                Foot::of_face(outwards, radius - (self.size - distance))
            }
            Outline::Segment => {
                let (offset, across) = (Vector::new(offset.x(), offset.y(), zero), self.direction.perp());
                // The next piece makes the same test of the same numbers, so exactly one of the two has the body.
                let is_past_start = flush(offset.dot(self.direction)).greater(zero);
                let is_before_end = flush(separation(self.next, position).dot(self.direction)).less(zero);
                let is_beside_last = flush(offset.dot(self.incoming)).less(zero);
                let is_beside = is_past_start & is_before_end;
                let mut foot =
                    Foot::of_point(Vector::select(is_beside, across * offset.dot(across), offset), radius);
                let mut joint = Foot::of_point(offset, radius);
                foot.touching = foot.touching & (is_beside | (!is_past_start & !is_beside_last));
                joint.touching = joint.touching & is_past_start & is_beside_last;
                [foot, joint]
            }
        }
    }

    /// The velocity of its surface at a foot, less that of the body.
    #[inline(always)]
    pub(super) fn velocity_past(&self, body: &Ball<N, D>, foot: &Foot<N, D>) -> Vector<N, D> {
        let arm = separation(self.point, body.position) + foot.normal * (body.radius - foot.overlap);
        flush_vector(self.velocity + flush_vector(arm).perp() * self.spin - body.velocity)
    }
}
