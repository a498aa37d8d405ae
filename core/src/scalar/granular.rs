//! [Granular](crate::granular) contacts, one body at a time. Each spring is kept once.

use super::contacts::are_listed;
use super::neighbours::Lists;
use super::{FeatureSet, Full, Reach, Scratch, SpatialHash};
use crate::backend::Broadphase;
use crate::features::has;
use crate::granular::{Answer, Ball, Friction, Kept, Key, Partner, Springs, each_piece, recall};
use crate::solids::{self, Grain};
use crate::space::Geometry;
use crate::spin::{Axial, Spins};
use crate::subnormal::add_force;
use crate::{Contact, Real, Record, Rules, Vector};

/// What granular contacts need beside the bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Setting<'a, T> {
    pub spins: Option<Spins<&'a [T]>>,
    pub time: f64,
    /// How long the springs have stretched since they were kept.
    pub dt: f64,
}

/// The list of springs that a step makes. It counts on past its room.
struct Keeper<'a, T, const D: usize> {
    room: &'a mut [Kept<T, D>],
    count: usize,
}

impl<T: Real, const D: usize> Keeper<'_, T, D> {
    fn keep(&mut self, key: Key, springs: Springs<T, D>) {
        if let Some(kept) = Kept::of(key, springs) {
            self.room.get_mut(self.count).into_iter().for_each(|place| *place = kept);
            self.count += 1;
        }
    }
}

pub(super) fn clear<T: Real, const D: usize>(springs: &mut [Kept<T, D>]) {
    let count = Kept::filled(springs).len();
    springs[..count].fill(Kept::EMPTY);
}

/// Adds the contacts to the sums, and leaves the torques and the new springs for [`commit`].
#[inline(never)]
pub(super) fn add<F: FeatureSet, T: Real, const D: usize>(
    scratch: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    (contact, rules): (&Contact, &Rules<'_>),
    geometry: impl Geometry<T, D>,
    Setting { spins, time, dt }: Setting<'_, T>,
) -> Result<(), Full> {
    // The lists know nothing of a box's copies.
    let is_listed = are_listed::<F, T, D>(scratch, bodies.len()) && geometry.space().is_none();
    let Scratch { sums, buckets, entries, reactions, pieces, rims, springs, next_springs, .. } = scratch;
    let parts =
        (&mut *scratch.anchor_grid, &mut *scratch.heads, &mut *scratch.neighbours, &mut *scratch.rows);
    let friction = Friction::new(contact, dt);
    let friction = if has!(F, FRICTION) { friction } else { friction.smooth() };
    let is_rough = has!(F, FRICTION) && contact.is_rough();
    let rims = Full::take("bodies with friction", rims, if is_rough { bodies.len() } else { 0 })?;
    let spin_of = |index| spins.filter(|_| is_rough).map_or(Axial::ZERO, |spins| spins.get(index));
    let mut count = 0;
    each_piece(rules, time, &mut |_, piece| {
        pieces.get_mut(count).into_iter().for_each(|place| *place = piece);
        count += 1;
    });
    let pieces = &*Full::take("pieces of wall", pieces, count)?;
    let mut hash = SpatialHash::within(geometry, Reach::Radius, buckets, entries);
    let mut lists =
        if is_listed { Some(Lists::of(bodies, parts)?) } else { hash.rebuild(bodies).map(|()| None)? };
    rims.fill(Axial::ZERO);
    clear(next_springs);
    let (kept, mut next) = (Kept::filled(springs), Keeper { room: next_springs, count: 0 });

    let springs_of = |key| is_rough.then(|| recall(kept, key)).flatten().unwrap_or(Springs::slack());
    let between = |pair: [&Ball<T, D>; 2], springs| friction.between(&geometry, pair, true, springs);

    for (index, body) in bodies.iter().enumerate() {
        let ball = Ball::of(body, spin_of(index));
        // With lists, earlier partners have left their shares here.
        let mut force = lists.as_ref().map_or(Vector::ZERO, |lists| lists.neighbours[index].total);
        let mut rim = rims.get(index).copied().unwrap_or(Axial::ZERO);
        let mut take = |answer: Answer<T, D>, key: Option<Key>| {
            force = add_force(force, answer.force);
            if is_rough {
                rim = rim.plus(answer.rim);
                key.into_iter().for_each(|key| next.keep(key, answer.springs));
            }
        };
        match &mut lists {
            Some(lists) if has!(F, NEIGHBOUR_LISTS) => {
                lists.each_touching(bodies, index, |partner, other, later, _| {
                    let key = Key::new(body.id, Partner::Grain(other.id));
                    let (other, springs) = (Ball::of(other, spin_of(partner)), springs_of(key));
                    let answer = between([&ball, &other], springs);
                    later.total = add_force(later.total, -answer.force);
                    take(answer, Some(key));
                    if is_rough {
                        rims[partner] = rims[partner].plus(between([&other, &ball], springs.reversed()).rim);
                    }
                })
            }
            _ => hash.partners(bodies, index, |partner| {
                let (other, is_lower) = (&bodies[partner], index < partner);
                let key = Key::new(body.id.min(other.id), Partner::Grain(body.id.max(other.id)));
                let springs = if is_lower { springs_of(key) } else { springs_of(key).reversed() };
                take(between([&ball, &Ball::of(other, spin_of(partner))], springs), is_lower.then_some(key));
            }),
        }
        for (number, piece) in (0..).zip(pieces) {
            if let Some(answer) = friction.on_piece((body, ball.spin), (number, piece), kept) {
                take(answer, Some(Key::new(body.id, Partner::Wall(number))));
            }
        }
        sums[index] = add_force(sums[index], force);
        rims.get_mut(index).into_iter().for_each(|place| *place = rim);
    }

    if has!(F, SOLIDS) && rules.solids().is_some() {
        solids::add_grain_forces(contact, bodies, sums, entries, reactions)?;
        if is_rough {
            let rub = |index: usize, grain: &Grain<'_, T, D>, solid: &Record<T, D>, _| {
                if grain.is_sunk() {
                    return Vector::ZERO;
                }
                let (key, answer) = friction.along_solid((&bodies[index], spin_of(index)), solid, kept);
                rims[index] = rims[index].plus(answer.rim);
                next.keep(key, answer.springs);
                answer.force
            };
            solids::add_for_each_push(contact, bodies, sums, (entries, reactions), rub)?;
            let count = next.count.min(next.room.len());
            next.room[..count].sort_unstable_by_key(|kept| kept.key);
        }
    }
    Full::take("contacts with friction", next.room, next.count).map(drop)
}

/// Turns the bodies, and makes the new springs the state.
pub(super) fn commit<T: Real, const D: usize>(
    scratch: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    spins: Option<Spins<&mut [T]>>,
    rules: &Rules<'_>,
) {
    clear(scratch.springs);
    let Some(mut spins) = spins.filter(|_| rules.is_rough()) else { return };
    let next = Kept::filled(scratch.next_springs);
    scratch.springs[..next.len()].copy_from_slice(next);
    for (index, (body, &rim)) in bodies.iter().zip(&*scratch.rims).enumerate() {
        spins.set(index, spins.get(index).kicked(rim, body.mobility(), body.radius, rules.dt));
    }
}

/// Forgets the springs of bodies that have gone.
pub(super) fn prune<T: Real, const D: usize>(springs: &mut [Kept<T, D>], bodies: &[Record<T, D>]) {
    let mut count = 0;
    for place in 0..Kept::filled(springs).len() {
        let kept = core::mem::replace(&mut springs[place], Kept::EMPTY);
        if kept.key.ids().iter().all(|id| bodies.binary_search_by_key(id, |body| body.id).is_ok()) {
            springs[count] = kept;
            count += 1;
        }
    }
}
