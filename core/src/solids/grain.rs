//! The contact force between a round body and a solid.

use crate::vector::each_axis;
use crate::{Contact, Number, Vector, subnormal};

/// From the nearest point of a box to a point at `offset` from its centre. Zero inside.
#[inline(always)]
pub(crate) fn beyond<N: Number, const D: usize>(offset: Vector<N, D>, half: Vector<N, D>) -> Vector<N, D> {
    offset - offset.larger(-half).smaller(half)
}

/// The outward normal of the face nearest to a point inside a box, the first of equals, and how far outside
/// that face the point is.
#[inline(always)]
fn nearest_face<N: Number, const D: usize>(offset: Vector<N, D>, half: Vector<N, D>) -> (Vector<N, D>, N) {
    let one = N::constant(1.0);
    let (mut normal, mut height) = (Vector::zero(), N::zero());
    for face in 0..D {
        let sign = N::select(offset[face].less(N::zero()), -one, one);
        let outwards = each_axis!(axis => if axis == face { sign } else { N::zero() });
        let above = offset[face].abs() - half[face];
        (normal, height) = match face {
            0 => (outwards, above),
            _ => (Vector::select(above.greater(height), outwards, normal), above.larger(height)),
        };
    }
    (normal, height)
}

/// Whether a round body reaches into a box. `offset` is its position less that of the box.
#[inline(always)]
pub fn grain_touches<N: Number, const D: usize>(
    offset: Vector<N, D>,
    radius: N,
    half: Vector<N, D>,
) -> N::Mask {
    Contact::touches(beyond(offset, half), radius) | nearest_face(offset, half).1.less(N::zero())
}

/// The force on a round body from a solid, which feels exactly the opposite. `offset` and `velocity` are the
/// round body's less the solid's, and `mobility` is the sum of both. A centre that has got inside is pushed
/// out through the nearest face.
#[inline(always)]
pub fn grain_force<N: Number, const D: usize>(
    contact: &Contact,
    offset: Vector<N, D>,
    velocity: Vector<N, D>,
    radius: N,
    half: Vector<N, D>,
    mobility: N,
) -> Vector<N, D> {
    let (direction, distance) = beyond(offset, half).direction_and_length();
    let (face, height) = nearest_face(offset, half);
    let outside = distance.greater(N::zero());
    let normal = Vector::select(outside, direction, face);
    let overlap = radius - N::select(outside, distance, height);
    let push = contact.push(overlap, velocity.dot(normal), mobility.inverse());
    subnormal::flush(normal * push.only_if(grain_touches(offset, radius, half)))
}
