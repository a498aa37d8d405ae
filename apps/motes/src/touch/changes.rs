//! The contacts that begin and end in a step, from the states before and after it.

use motes_core::glam::DVec3;
use motes_core::granular::Outline;
use motes_core::{Body, Event, EventKind, Rules};
use rayon::prelude::*;

use super::shapes::{face_to_face, gaps};
use super::{Surroundings, Touch, TouchEvent, Touched, is_solid};
use crate::State;
use crate::grids::Grids;

/// A state and all its contacts.
pub(crate) struct Touching {
    state: State,
    surroundings: Surroundings,
    /// In order of their keys.
    touches: Vec<Touch>,
}

impl Touching {
    pub fn of(state: State, rules: &Rules<'_>) -> Self {
        let surroundings = Surroundings::new(rules, (state.dimensions, state.precision), state.progress.step);
        let grids =
            Grids::new(&state, surroundings.wrap, |body| surroundings.reach(body)).with_pairs_of_solids();
        let touches_at = |place| {
            let (bodies, mut found) = (&state.bodies, Vec::new());
            grids.pairs_at(place, |a, b| {
                found.extend(surroundings.between(&bodies[a.min(b)], &bodies[a.max(b)]))
            });
            found
        };
        let places = Vec::from_iter(grids.places());
        let mut touches: Vec<_> = places.into_par_iter().with_min_len(2).flat_map_iter(touches_at).collect();
        state.bodies.iter().for_each(|body| surroundings.add_walls(body, &mut touches));
        touches.sort_unstable_by_key(Touch::key);
        Self { state, surroundings, touches }
    }

    pub fn step(&self) -> u64 {
        self.state.progress.step
    }

    fn body(&self, id: u32) -> Option<&Body> {
        self.state.body(id)
    }

    fn has(&self, touch: &Touch) -> bool {
        self.touches.binary_search_by_key(&touch.key(), Touch::key).is_ok()
    }

    /// The speed of one of its contacts, with the velocities that the bodies have in another state.
    fn speed_in(&self, touch: &Touch, other: &Self) -> f64 {
        let change = |id| {
            let (own, there) = (self.body(id)?, *other.body(id)?);
            let there = other.surroundings.wrap.map_or(there, |wrap| wrap.beside(own.position, there));
            Some((there.velocity - own.velocity).dot(touch.normal))
        };
        let partner = if let Touched::Body(id) = touch.other { change(id) } else { None };
        touch.speed + partner.unwrap_or(0.0) - change(touch.body).unwrap_or(0.0)
    }

    /// What happened in the step to the next state, which had these events. They are in order of body and partner.
    pub fn changes_to(&self, next: &Self, events: &[Event], rules: &Rules<'_>) -> Vec<TouchEvent> {
        let (mut changes, step) = (Vec::new(), next.step());
        let mut tell =
            |begins, touch, speed| changes.push(TouchEvent { step, begins, touch: Touch { speed, ..touch } });
        for touch in next.touches.iter().filter(|touch| !self.has(touch)) {
            tell(true, *touch, next.speed_in(touch, self).max(touch.speed));
        }
        for touch in self.touches.iter().filter(|touch| !next.has(touch)) {
            tell(false, *touch, self.speed_in(touch, next));
        }
        // Solids can meet and bounce apart within a step.
        let impacts = events.iter().filter(|event| event.kind == EventKind::Impact);
        let mut brief: Vec<_> = impacts.filter_map(|event| self.impact(event.ids, rules.dt)).collect();
        if rules.solids().is_some() {
            self.state.bodies.iter().for_each(|body| brief.extend(self.bounces(body, next, rules.dt)));
        }
        brief.dedup_by_key(|touch| touch.key());
        for touch in brief.iter().filter(|touch| !self.has(touch) && !next.has(touch)) {
            tell(true, *touch, touch.speed);
            tell(false, *touch, self.speed_in(touch, next));
        }
        changes.sort_by_key(|change| change.touch.key());
        changes
    }

    /// Where two solids meet if they keep their velocities.
    fn impact(&self, ids: [u32; 2], dt: f64) -> Option<Touch> {
        let [mut a, mut b] = [*self.body(ids[0])?, *self.body(ids[1])?];
        let (gaps, closing) = (gaps(&a, &b), (b.velocity - a.velocity) * (a.position - b.position).signum());
        let waits =
            DVec3::select(gaps.cmpgt(DVec3::ZERO), gaps / closing.max(DVec3::splat(f64::MIN_POSITIVE)), gaps);
        let axis = self.surroundings.widest(waits);
        [&mut a, &mut b]
            .into_iter()
            .for_each(|body| body.position += body.velocity * waits[axis].clamp(0.0, dt));
        let (point, normal) = face_to_face(&a, &b, axis);
        let touch = Touch { body: a.id, other: Touched::Body(b.id), point, normal, speed: closing[axis] };
        (is_solid(&a) && is_solid(&b)).then_some(touch)
    }

    /// The faces of the arena that a solid was about to reach, and then moved away from.
    fn bounces<'a>(&'a self, body: &'a Body, next: &'a Self, dt: f64) -> impl Iterator<Item = Touch> + 'a {
        let pieces = self.surroundings.pieces.iter().filter(|_| is_solid(body));
        pieces.filter_map(move |&(other, piece)| {
            let (normal, is_face) = (DVec3::from(piece.direction), matches!(other, Touched::Arena(_)));
            let (reach, speed) = (body.half.dot(normal.abs()), -body.velocity.dot(normal));
            let gap = (body.position - DVec3::from(piece.point)).dot(normal) - reach;
            let turned = next.body(body.id)?.velocity.dot(normal) > 0.0;
            (is_face && piece.outline == Outline::Plane && speed > 0.0 && gap <= speed * dt && turned).then(
                || {
                    let point = body.position + body.velocity * (gap / speed) - normal * reach;
                    Touch { body: body.id, other, point, normal, speed }
                },
            )
        })
    }
}
