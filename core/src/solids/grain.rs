//! The contact force between a round body and a solid.

use super::is_solid;
use crate::scalar::Full;
use crate::space::separation;
use crate::vector::each_axis;
use crate::{Contact, Number, Real, Record, Vector, subnormal};

/// From the nearest point of a box to a point at `offset` from its centre. Zero inside.
#[inline(always)]
fn beyond<N: Number, const D: usize>(offset: Vector<N, D>, half: Vector<N, D>) -> Vector<N, D> {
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

/// [`grain_force`] between two records, if they touch. Adding a zero instead gives the same sums.
#[inline(always)]
pub fn grain_force_on<T: Real, const D: usize>(
    contact: &Contact,
    grain: &Record<T, D>,
    solid: &Record<T, D>,
) -> Option<Vector<T, D>> {
    let offset = separation(solid.position, grain.position);
    grain_touches(offset, grain.radius, solid.half).then(|| {
        let (velocity, mobility) = (grain.velocity - solid.velocity, grain.mobility() + solid.mobility());
        grain_force(contact, offset, velocity, grain.radius, solid.half, mobility)
    })
}

/// Adds to each body's sum the total of its contacts with the other kind. It follows straight after the
/// contact force's own total. `order` needs a place for each body.
pub fn add_grain_forces<T: Real, const D: usize>(
    contact: &Contact,
    bodies: &[Record<T, D>],
    sums: &mut [Vector<T, D>],
    order: &mut [u32],
) -> Result<(), Full> {
    let order = Full::take("bodies", order, bodies.len())?;
    let of_kind = |solid: bool| (0..).zip(bodies).filter(move |(_, body)| is_solid(body) == solid);
    for (place, (index, _)) in order.iter_mut().zip(of_kind(true).chain(of_kind(false))) {
        *place = index;
    }
    let (solids, grains) = order.split_at(of_kind(true).count());
    for (sum, body) in sums.iter_mut().zip(bodies) {
        let solid = is_solid(body);
        let mut total = Vector::ZERO;
        for other in if solid { grains } else { solids }.iter().map(|&index| &bodies[index as usize]) {
            let force = match solid {
                true => grain_force_on(contact, other, body).map(|force| -force),
                false => grain_force_on(contact, body, other),
            };
            total = subnormal::add_force(total, force.unwrap_or(Vector::ZERO));
        }
        *sum = subnormal::add_force(*sum, total);
    }
    Ok(())
}
