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
//!
//! Tracers join no group. Before any of this, each is absorbed by the first body with mass that it touches, which
//! stays as it was ([`absorber`]).

mod groups;
mod laws;

pub use groups::{Absorbed, Groups, Members};
pub use laws::{Blend, Totals, cube_root, outranks};

use crate::pairs::{PairSearch, Store};
use crate::space::separation;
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
    tracer: &Record<T, D>,
    mut massive: impl Iterator<Item = Record<T, D>>,
) -> Option<Merger> {
    let touches = |body: &Record<T, D>| {
        Contact::touches(separation(tracer.position, body.position), tracer.radius + body.radius)
    };
    massive.find(touches).map(|body| Merger {
        survivor: body.id,
        absorbed: tracer.id,
        speed: (tracer.velocity - body.velocity).length().to_f64(),
    })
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

/// Gives each survivor its merged form, and returns the bodies that are to be removed, if there are any. Groups
/// are observed in order of their lowest id. `links` has a place for each body.
pub fn merge<'l, T: Real, const D: usize, S: PairSearch<Bodies: Store<T, D>>>(
    search: &mut S,
    bodies: &mut S::Bodies,
    links: &'l mut [u32],
    mut observe: impl FnMut(Merger),
) -> Result<Option<Absorbed<'l>>, S::Error> {
    search.rebuild(bodies)?;
    let mut groups = Groups::new(&mut links[..bodies.count()]);
    search.pairs_in_any_order(bodies, |first, second| groups.join(first, second));
    Ok(groups.settle(|members| {
        let (place, merged) = fuse(members, |index| bodies.body(index), &mut observe);
        bodies.replace(place, &merged);
        place
    }))
}
