//! [Contacts](Contact) with no friction, in open space or a still arena.

use super::neighbours::Lists;
use super::{FeatureSet, Features, Full, Reach, Scratch, SpatialHash};
use crate::backend::Broadphase;
use crate::features::has;
use crate::space::separation;
use crate::subnormal::add_force;
use crate::{Contact, Real, Record, Shape, Vector};

/// Whether contacts take their pairs from neighbour lists. Only code for any rules has the spatial hash as well.
#[inline(always)]
pub(super) fn are_listed<F: FeatureSet, T: Real, const D: usize>(
    scratch: &Scratch<'_, T, D>,
    bodies: usize,
) -> bool {
    has!(F, NEIGHBOUR_LISTS)
        && (const { F::FEATURES.bits() != Features::ALL.bits() } || scratch.can_list(bodies))
}

/// Each body works out all of its own contacts.
#[inline(always)]
pub(super) fn add_from_hash<T: Real, const D: usize>(
    Scratch { sums, buckets, entries, .. }: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    contact: Contact,
    walls: Option<Shape>,
) -> Result<(), Full> {
    let mut hash = SpatialHash::new(Reach::Radius, buckets, entries);
    hash.rebuild(bodies)?;
    for (index, (sum, body)) in sums.iter_mut().zip(bodies).enumerate() {
        let mut total = Vector::ZERO;
        hash.partners(bodies, index, |partner| {
            let other = &bodies[partner];
            let force = contact.between(
                separation(body.position, other.position),
                other.velocity - body.velocity,
                body.radius + other.radius,
                body.mobility() + other.mobility(),
            );
            total = add_force(total, force);
        });
        if let Some(walls) = &walls {
            total = add_force(total, contact.walls(walls, &body.particle()));
        }
        *sum = add_force(*sum, total);
    }
    Ok(())
}

/// The earlier body of each pair works it out for both, as the two forces have opposite bits. By a body's own turn its
/// earlier partners have had theirs, so it still sums them in ascending order.
#[inline(never)]
pub(super) fn add_between_listed<T: Real, const D: usize>(
    Scratch { anchor_grid, heads, neighbours, rows, .. }: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    contact: Contact,
) -> Result<(), Full> {
    let mut lists = Lists::of(bodies, (anchor_grid, heads, neighbours, rows))?;
    for (index, body) in bodies.iter().enumerate() {
        let (mut total, mobility) = (lists.neighbours[index].total, lists.neighbours[index].mobility);
        lists.each_touching(
            bodies,
            index,
            #[inline(always)]
            |_, other, partner, offset| {
                let (velocity, reach) = (other.velocity - body.velocity, body.radius + other.radius);
                let force = contact.between(offset, velocity, reach, mobility + partner.mobility);
                total = add_force(total, force);
                partner.total = add_force(partner.total, -force);
            },
        );
        lists.neighbours[index].total = total;
    }
    Ok(())
}

/// Adds the walls to what [`add_between_listed`] has left, and that to the sums.
#[inline(always)]
pub(super) fn add_listed_totals<T: Real, const D: usize>(
    Scratch { sums, neighbours, .. }: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    contact: Contact,
    walls: Option<Shape>,
) {
    for ((sum, own), body) in sums.iter_mut().zip(&**neighbours).zip(bodies) {
        let mut total = own.total;
        if let Some(walls) = walls.as_ref().filter(|walls| !is_well_inside(walls, body)) {
            total = add_force(total, contact.walls(walls, &body.particle()));
        }
        *sum = add_force(*sum, total);
    }
}

/// If so, [`Contact::walls`] gives zero.
#[inline(always)]
fn is_well_inside<T: Real, const D: usize>(arena: &Shape, body: &Record<T, D>) -> bool {
    match *arena {
        Shape::Box { min, max } => {
            let [above, below] =
                [body.position - Vector::parameter(min), Vector::parameter(max) - body.position];
            (0..D).all(|axis| above[axis] >= body.radius && below[axis] >= body.radius)
        }
        Shape::Ball { center, radius } => {
            let room = T::parameter(radius) * T::constant(0.999) - body.radius;
            room > T::ZERO && (Vector::parameter(center) - body.position).length_squared() < room * room
        }
    }
}
