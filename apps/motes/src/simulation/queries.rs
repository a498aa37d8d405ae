//! What a game asks of a world: what touches what, and what is where.

use motes_core::glam::DVec3;
use motes_core::{Body, CustomForces, Event};

use super::Simulation;
use super::bodies::no_body;
use crate::touch::{Surroundings, Touching};
use crate::{Error, Touch, TouchEvent};

/// Where a ray first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Which body.
    pub id: u32,
    /// How far along the ray.
    pub distance: f64,
    /// Where.
    pub point: DVec3,
    /// Out of the body there, of length 1.
    pub normal: DVec3,
}

/// The watch on contacts.
#[derive(Default)]
pub(super) struct TouchWatch {
    /// Those not yet taken.
    events: Vec<TouchEvent>,
    /// As the last step left it, with the count of edits then.
    last: Option<(Touching, u64)>,
}

impl<U: CustomForces> Simulation<U> {
    /// Starts or stops keeping the start and the end of each contact, for [`take_touches`](Self::take_touches).
    /// Each step then reads all the bodies. Going back to a snapshot or a checkpoint drops what was not taken.
    pub fn keep_touches(&mut self, keep: bool) {
        self.touches = keep.then(|| self.touches.take().unwrap_or_default());
    }

    /// The contacts that began or ended since the last call, ordered by step, body and partner, so the same on any
    /// backend. Only steps make events: an edit that joins or parts two bodies makes none.
    pub fn take_touches(&mut self) -> Vec<TouchEvent> {
        self.touches.as_mut().map(|watch| std::mem::take(&mut watch.events)).unwrap_or_default()
    }

    /// Takes one step, and adds its merges and impacts to a log.
    pub(super) fn step_watched(&mut self, watch: &mut TouchWatch, log: &mut Vec<Event>) -> Result<(), Error> {
        let (now, old) = ((self.progress().step, self.edits), log.len());
        let before = match watch.last.take() {
            Some((touching, edits)) if (touching.step(), edits) == now => touching,
            _ => Touching::of(self.state()?, &self.rules()),
        };
        self.advance(1, Some(log))?;
        let after = Touching::of(self.state()?, &self.rules());
        watch.events.extend(before.changes_to(&after, &log[old..], &self.rules()));
        watch.last = Some((after, self.edits));
        Ok(())
    }

    /// What one body touches now: other bodies in id order, then the arena and the walls. It takes a pass over the
    /// bodies.
    ///
    /// # Errors
    ///
    /// If there is no such body, or the [bodies cannot be read](Self#errors).
    pub fn touches(&mut self, id: u32) -> Result<Vec<Touch>, Error> {
        let (body, mut touches) = (self.body(id)?.ok_or_else(|| no_body(id))?, Vec::new());
        let surroundings = self.surroundings();
        self.for_each_body(|other| {
            touches.extend(surroundings.between(&body, other).filter(|_| other.id != id))
        })?;
        surroundings.add_walls(&body, &mut touches);
        Ok(touches)
    }

    fn surroundings(&self) -> Surroundings {
        Surroundings::new(&self.rules(), (self.range.dimensions, self.range.precision), self.progress().step)
    }

    /// The first body that `accepts` on the way from one point to another. One that holds the start is passed over,
    /// unless that is within rounding of the face of a solid. It takes a pass over the bodies, passes through walls and
    /// the arena, and does not wrap round a box.
    ///
    /// # Errors
    ///
    /// If the ray's length is not finite, or the [bodies cannot be read](Self#errors).
    pub fn cast_ray(
        &mut self,
        from: DVec3,
        to: DVec3,
        mut accepts: impl FnMut(&Body) -> bool,
    ) -> Result<Option<RayHit>, Error> {
        if !from.distance(to).is_finite() {
            return Err(Error::input(format!(
                "a ray's length must be finite, and this is from {from:?} to {to:?}"
            )));
        }
        let surroundings = self.surroundings();
        let ((direction, length), mut first) = ((to - from).normalize_and_length(), None::<RayHit>);
        self.for_each_body(|body| {
            let Some((distance, normal)) =
                entry(body, from - body.position, direction, 2.0 * surroundings.slack(body))
            else {
                return;
            };
            if distance <= length && first.is_none_or(|first| distance < first.distance) && accepts(body) {
                first = Some(RayHit { id: body.id, distance, point: from + direction * distance, normal });
            }
        })?;
        Ok(first)
    }

    /// The ids of the bodies that hold a point, in order. It takes a pass over the bodies.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn bodies_at(&mut self, point: DVec3) -> Result<Vec<u32>, Error> {
        self.bodies_in(point, point)
    }

    /// The ids of the bodies that reach into the box between two corners, in order. It takes a pass over the bodies.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn bodies_in(&mut self, corner: DVec3, opposite: DVec3) -> Result<Vec<u32>, Error> {
        let (min, max, mut ids) = (corner.min(opposite), corner.max(opposite), Vec::new());
        self.for_each_body(|body| {
            let gap = (min - body.position).max(body.position - max) - body.half;
            if !gap.is_nan() && gap.max(DVec3::ZERO).length() <= body.radius {
                ids.push(body.id);
            }
        })?;
        Ok(ids)
    }
}

/// How far a ray goes from an offset before it enters a body, and the normal there. It may start `slack` deep in a solid.
fn entry(body: &Body, start: DVec3, direction: DVec3, slack: f64) -> Option<(f64, DVec3)> {
    if body.half == DVec3::ZERO {
        let nearest = -start.dot(direction);
        let depth = body.radius * body.radius - (start + direction * nearest).length_squared();
        let distance = nearest - depth.sqrt();
        return (depth > 0.0 && distance >= 0.0)
            .then(|| (distance, (start + direction * distance) / body.radius));
    }
    let (mut enters, mut leaves, mut normal) = (f64::NEG_INFINITY, f64::INFINITY, DVec3::ZERO);
    for axis in 0..3 {
        let (half, sign) = (body.half[axis], direction[axis].signum());
        if direction[axis] == 0.0 {
            (start[axis].abs() <= half).then_some(())?;
            continue;
        }
        let [near, far] = [-half, half].map(|face| (sign * face - start[axis]) / direction[axis]);
        if near > enters {
            (enters, normal) = (near, DVec3::ZERO - DVec3::AXES[axis] * sign);
        }
        leaves = leaves.min(far);
    }
    let (depth, enters) = (enters * direction.dot(normal), enters.max(0.0));
    (depth <= slack && enters <= leaves).then_some((enters, normal))
}
