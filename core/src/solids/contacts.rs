//! Which solids push a round body, and how. The order of its choices is part of the result.

use super::grain::{grain_force, grain_touches};
use super::is_solid;
use super::law::endless;
use super::surface::{Tile, Way, face_normal};
use crate::scalar::Full;
use crate::space::separation;
use crate::subnormal::add_force;
use crate::{Contact, Real, Record, Vector};

/// Through how many solids a sunken centre looks for a way out, before it takes the nearest face after all.
pub const MOST_HOPS: usize = 48;
/// How many ways it keeps in mind. One more replaces the costliest, the first of equals, if it is cheaper.
pub const MOST_WAYS: usize = 12;

impl<T: Real, const D: usize> From<&Record<T, D>> for Tile<T, D> {
    #[inline(always)]
    fn from(solid: &Record<T, D>) -> Self {
        Self { position: solid.position, half: solid.half }
    }
}

/// How a centre that a solid holds gets out.
struct Sunk<T, const D: usize> {
    /// The first solid that holds it, which takes the reaction.
    id: u32,
    way: Way<T, D>,
    /// Whether the way leads through other solids.
    is_detour: bool,
}

impl<T: Real, const D: usize> Sunk<T, D> {
    /// Dijkstra's search. The cheapest way, the first of equals, is the answer unless a solid holds its end. Then it
    /// goes straight on through that solid, and also turns off through each face on an axis that it has not used.
    #[inline(never)]
    fn new<'a>(
        center: Vector<T, D>,
        solid: &Record<T, D>,
        mut first_holder: impl FnMut(Vector<T, D>) -> Option<&'a Record<T, D>>,
    ) -> Self {
        let start = Way::start(center);
        // Each with the face that it last went through.
        let mut ways = [(Way { cost: endless(), ..start }, 0); MOST_WAYS];
        for face in 0..2 * D {
            ways[face] = (start.through(center, &solid.into(), face_normal(face)), face);
        }
        let first_with = |ways: &[(Way<T, D>, usize)], better: fn(T, T) -> bool| {
            (1..MOST_WAYS)
                .fold(0, |best, at| if better(ways[at].0.cost, ways[best].0.cost) { at } else { best })
        };
        let nearest_face = Self { id: solid.id, way: ways[first_with(&ways, T::less)].0, is_detour: false };
        for hop in 0..MOST_HOPS {
            let cheapest = first_with(&ways, T::less);
            let (from, last_face) = ways[cheapest];
            let Some(cover) = first_holder(from.end).map(Tile::from) else {
                return Self { id: solid.id, way: from, is_detour: hop > 0 };
            };
            ways[cheapest].0 = from.through(center, &cover, face_normal(last_face));
            for face in (0..2 * D).filter(|&face| from.may_turn(face_normal(face))) {
                let (next, costliest) =
                    (from.through(center, &cover, face_normal(face)), first_with(&ways, T::greater));
                if next.cost < ways[costliest].0.cost {
                    ways[costliest] = (next, face);
                }
            }
        }
        nearest_face
    }
}

/// A round body as the solids see it.
pub struct Grain<'a, T, const D: usize> {
    body: &'a Record<T, D>,
    sunk: Option<Sunk<T, D>>,
}

impl<'a, T: Real, const D: usize> Grain<'a, T, D> {
    /// `holder` is the solid of lowest id that [holds](Tile::holds) its centre. `first_holder` finds the same for
    /// any point.
    #[inline(always)]
    pub fn new(
        body: &'a Record<T, D>,
        holder: Option<&Record<T, D>>,
        first_holder: impl FnMut(Vector<T, D>) -> Option<&'a Record<T, D>>,
    ) -> Self {
        Self { body, sunk: holder.map(|solid| Sunk::new(body.position, solid, first_holder)) }
    }

    /// Its centre. To all solids but its holder, a sunken body is where its way comes out.
    #[inline(always)]
    pub fn center(&self) -> Vector<T, D> {
        self.sunk.as_ref().map_or(self.body.position, |sunk| sunk.way.end)
    }

    /// Whether a solid holds its centre. It then slides without friction.
    #[inline(always)]
    pub fn is_sunk(&self) -> bool {
        self.sunk.is_some()
    }

    /// Whether a solid other than its holder touches it, above the surface that it has sunk through.
    #[inline(always)]
    fn touches(&self, solid: &Record<T, D>) -> bool {
        grain_touches(separation(solid.position, self.center()), self.body.radius, solid.half)
            && self.sunk.as_ref().is_none_or(|sunk| sunk.id != solid.id && !sunk.way.buries(&solid.into()))
    }

    /// The force on it from a solid, if there is one. `solids` has at least all that it touches.
    #[inline(always)]
    pub fn force_from(
        &self,
        contact: &Contact,
        solid: &Record<T, D>,
        mut solids: impl Iterator<Item = &'a Record<T, D>>,
    ) -> Option<Vector<T, D>> {
        let hides = |other: &Record<T, D>| {
            self.touches(other) && Tile::from(other).hides(&solid.into(), self.center(), other.id < solid.id)
        };
        let (body, held) = (self.body, self.sunk.as_ref().filter(|sunk| sunk.id == solid.id));
        if held.is_none() && (!self.touches(solid) || solids.any(hides)) {
            return None;
        }
        let (velocity, mobility) = (body.velocity - solid.velocity, body.mobility() + solid.mobility());
        let center = match held {
            Some(Sunk { way, is_detour: true, .. }) => {
                return Some(way.force(contact, velocity, body.radius, mobility));
            }
            Some(_) => body.position,
            None => self.center(),
        };
        Some(grain_force(
            contact,
            separation(solid.position, center),
            velocity,
            body.radius,
            solid.half,
            mobility,
        ))
    }
}

/// Adds to each body's sum the total of its contacts with the other kind. It follows straight after the
/// contact force's own total. `order` and `reactions` need a place for each solid.
pub fn add_grain_forces<T: Real, const D: usize>(
    contact: &Contact,
    bodies: &[Record<T, D>],
    sums: &mut [Vector<T, D>],
    order: &mut [u32],
    reactions: &mut [Vector<T, D>],
) -> Result<(), Full> {
    add_for_each_push(contact, bodies, sums, (order, reactions), |_, _, _, push| push)
}

/// The same with another force for each contact, which is given the round body's index, the solid and its push.
#[inline(always)]
pub fn add_for_each_push<T: Real, const D: usize>(
    contact: &Contact,
    bodies: &[Record<T, D>],
    sums: &mut [Vector<T, D>],
    (order, reactions): (&mut [u32], &mut [Vector<T, D>]),
    mut force_of: impl FnMut(usize, &Grain<'_, T, D>, &Record<T, D>, Vector<T, D>) -> Vector<T, D>,
) -> Result<(), Full> {
    let indices = (0..).zip(bodies).filter(|(_, body)| is_solid(body)).map(|(index, _)| index);
    let order = Full::take("solids", order, indices.clone().count())?;
    let reactions = Full::take("solids", reactions, order.len())?;
    order.iter_mut().zip(indices).for_each(|(place, index)| *place = index);
    reactions.fill(Vector::ZERO);
    let solids = order.iter().map(|&index| &bodies[index as usize]);
    let first_holder = |point| solids.clone().find(|&solid| Tile::from(solid).holds(point));
    let round =
        sums.iter_mut().zip(bodies).enumerate().filter(|(_, (_, body))| !is_solid(body) && !body.tracer);
    for (index, (sum, body)) in round {
        let (grain, mut total) = (Grain::new(body, first_holder(body.position), first_holder), Vector::ZERO);
        for (solid, reaction) in solids.clone().zip(&mut *reactions) {
            if let Some(push) = grain.force_from(contact, solid, solids.clone()) {
                let force = force_of(index, &grain, solid, push);
                total = add_force(total, force);
                *reaction = add_force(*reaction, -force);
            }
        }
        *sum = add_force(*sum, total);
    }
    for (&index, &reaction) in order.iter().zip(&*reactions) {
        sums[index as usize] = add_force(sums[index as usize], reaction);
    }
    Ok(())
}
