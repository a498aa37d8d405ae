//! Bodies that become one when they touch. Every backend follows this definition.
//!
//! After the move, bodies that [touch](crate::Contact::touches), directly or through others, form a group.
//! A body that touches nothing keeps its bits. Each other group becomes one body in two passes over its
//! members, each in ascending id (`fuse`):
//!
//! 1. Every member joins the [`Totals`]. The survivor starts as the first member, and is replaced by each
//!    that [`outranks`] it.
//! 2. Every member, the survivor too, joins the [`Blend`].
//!
//! The survivor takes the position, velocity, mass, radius and charge that [`Blend::finish`] gives, and keeps
//! its other columns and its place in id order. The other members are removed. What the new body touches is
//! left to the next step.
//!
//! In a box, each member counts as its copy that is nearest to the survivor. In a world with friction, or in which any
//! body but a tracer spins, the survivor's spin [takes up](Blend::spin) the group's angular momentum.
//!
//! Tracers join no group. Before any of this, each is absorbed by the first body with mass that it touches, which
//! stays as it was ([`absorber`]).

mod groups;
mod laws;

pub use groups::{Absorbed, Groups, Members};
pub use laws::{Blend, Totals, add_angular_momentum, cube_root, outranks};

use crate::pairs::{PairSearch, Store};
use crate::space::{Geometry, separation};
use crate::spin::{Axial, Spins};
use crate::{Contact, Particle, Real, Record};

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

/// What becomes of a tracer, given the bodies that are none in ascending id.
#[inline]
pub fn absorber<T: Real, const D: usize>(
    geometry: &impl Geometry<T, D>,
    tracer: &Record<T, D>,
    mut massive: impl Iterator<Item = Record<T, D>>,
) -> Option<Merger> {
    massive.find_map(|body| {
        let [offset, velocity] =
            geometry.nearest([separation(tracer.position, body.position), body.velocity - tracer.velocity]);
        Contact::touches(offset, tracer.radius + body.radius).then(|| Merger {
            survivor: body.id,
            absorbed: tracer.id,
            speed: velocity.length().to_f64(),
        })
    })
}

/// Makes one body of a group, given its indices in ascending order and a way to read each. Returns the
/// survivor's index and what it becomes, and observes the others in order.
#[inline(always)]
fn fuse<T: Real, const D: usize>(
    geometry: &impl Geometry<T, D>,
    members: Members<'_>,
    body: impl Fn(usize) -> Record<T, D>,
    spins: Option<&mut Spins<&mut [T]>>,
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
    let (mut blend, mut angular, kept) = (Blend::zero(), Axial::ZERO, survivor.particle());
    for (index, member) in members.map(|index| (index, body(index))) {
        let near = geometry.beside(kept.position, member.particle());
        blend = blend.with(&totals, &kept, &near);
        if let Some(spins) = &spins {
            angular = add_angular_momentum(angular, &totals, &kept, &near, spins.get(index));
        }
        if member.id != survivor.id {
            let speed = (near.velocity - kept.velocity).length().to_f64();
            observe(Merger { survivor: survivor.id, absorbed: member.id, speed });
        }
    }
    let Particle { position, velocity, mass, radius, charge, .. } =
        blend.finish(&totals, &kept, survivor.fixed);
    if let Some(spins) = spins.filter(|_| !survivor.fixed) {
        spins.set(place, blend.spin(angular, radius));
    }
    (place, Record { position, velocity, mass, radius, charge, ..survivor })
}

/// Gives each survivor its merged form, and returns the bodies that are to be removed, if there are any. Groups
/// are observed in order of their lowest id. `links` has a place for each body. With the spins, if there is such a
/// column, comes whether the world has friction.
#[inline(always)]
pub fn merge<'l, T: Real, const D: usize, S: PairSearch<Bodies: Store<T, D>>>(
    (search, geometry): (&mut S, &impl Geometry<T, D>),
    bodies: &mut S::Bodies,
    (mut spins, is_rough): (Option<Spins<&mut [T]>>, bool),
    links: &'l mut [u32],
    mut observe: impl FnMut(Merger),
) -> Result<Option<Absorbed<'l>>, S::Error> {
    search.rebuild(bodies)?;
    let mut groups = Groups::new(&mut links[..bodies.count()]);
    search.pairs_in_any_order(bodies, |first, second| groups.join(first, second));
    let mut has_spin = is_rough.then_some(true);
    Ok(groups.settle(|members| {
        let spins = spins.as_mut().filter(|spins| {
            let turns = |index| spins.get::<T, D>(index) != Axial::ZERO && !bodies.body(index).tracer;
            *has_spin.get_or_insert_with(|| (0..bodies.count()).any(turns))
        });
        let (place, merged) = fuse(geometry, members, |index| bodies.body(index), spins, &mut observe);
        bodies.replace(place, &merged);
        place
    }))
}
