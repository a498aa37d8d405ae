//! Bodies that become one when they touch. Every backend follows this definition.
//!
//! After the move, bodies that [touch](crate::Contact::touches), directly or through others, form a group.
//! A body that touches nothing keeps its bits. Each other group becomes one body in two passes over its
//! members, each in ascending id ([`fuse`]):
//!
//! 1. Every member joins the [`Totals`]. The survivor starts as the first member, and is replaced by each
//!    that [`outranks`] it.
//! 2. Every member, the survivor too, joins the [`Blend`].
//!
//! The survivor takes the position, velocity, mass, radius and charge that [`Blend::finish`] gives, and keeps
//! its other columns and its place in id order. The other members are removed. What the new body touches is
//! left to the next step.

mod groups;
mod laws;

pub use groups::{Absorbed, Groups, Members};
pub use laws::{Blend, Totals, cube_root, outranks};

use crate::backend::Broadphase;
use crate::scalar::{Full, Reach, SpatialHash};
use crate::{Particle, Real, Record, Vector};

/// One body absorbed by another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merger {
    /// The id that lives on.
    pub survivor: u32,
    /// The id that ends.
    pub absorbed: u32,
    /// The speed of one relative to the other, just before.
    pub speed: f64,
}

/// Makes one body of a group, given its indices in ascending order and a way to read each. Returns the
/// survivor's index and what it becomes, and observes the others in order.
pub fn fuse<T: Real, const D: usize>(
    members: Members<'_>,
    body: impl Fn(usize) -> Record<T, D>,
    mut observe: impl FnMut(Merger),
) -> (usize, Record<T, D>) {
    let (mut place, mut survivor) = (members.first(), body(members.first()));
    let mut totals = Totals::zero();
    for index in members.clone() {
        let member = body(index);
        totals = totals.with(&member.particle());
        if outranks(member.mass, member.fixed, survivor.mass, survivor.fixed) {
            (place, survivor) = (index, member);
        }
    }
    let mut blend = Blend::zero();
    for member in members.map(body) {
        blend = blend.with(&totals, &survivor.particle(), &member.particle());
        if member.id != survivor.id {
            let speed = (member.velocity - survivor.velocity).length().to_f64();
            observe(Merger { survivor: survivor.id, absorbed: member.id, speed });
        }
    }
    let Particle { position, velocity, mass, radius, charge } =
        blend.finish(&totals, &survivor.particle(), survivor.fixed);
    (place, Record { position, velocity, mass, radius, charge, ..survivor })
}

/// Merges the bodies that touch, keeps those that are left in order at the front, and returns how many they
/// are. Groups are observed in order of their lowest id.
///
/// `origins` is kept in line with the bodies, and may be empty. `links` needs a place for each body, and the
/// other storage is a [`SpatialHash`]'s.
pub fn merge<T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    origins: &mut [Vector<T, D>],
    buckets: &mut [u32],
    entries: &mut [u32],
    links: &mut [u32],
    mut observe: impl FnMut(Merger),
) -> Result<usize, Full> {
    let mut groups = Groups::new(Full::take("bodies that may merge", links, bodies.len())?);
    let mut hash = SpatialHash::new(Reach::Radius, buckets, entries);
    hash.rebuild(bodies)?;
    hash.propose(bodies, &mut |index, partner| groups.join(index, partner))?;
    let absorbed = groups.settle(|members| {
        let (place, merged) = fuse(members, |index| bodies[index], &mut observe);
        bodies[place] = merged;
        place
    });
    let known = origins.len().min(bodies.len());
    compact(&mut origins[..known], |index| absorbed.contains(index));
    Ok(compact(bodies, |index| absorbed.contains(index)))
}

/// Moves the items that stay to the front, in order, and returns how many they are.
pub(crate) fn compact<S: Copy>(items: &mut [S], goes: impl Fn(usize) -> bool) -> usize {
    let mut kept = 0;
    for index in (0..items.len()).filter(|&index| !goes(index)) {
        if kept != index {
            items[kept] = items[index];
        }
        kept += 1;
    }
    kept
}
