//! Merges and impacts as they happen, and the inside of a curvy collision.

use std::collections::BTreeMap;

use motes_core::curvy::{CurvyVector, Exchange, Puck, Twist};
use motes_core::glam::DVec2;
use motes_core::{Collisions, Curvy, CustomForces, Event, Record, Vector};

use super::Simulation;
use crate::Error;

/// One collision of two curvy pucks, worked out again in `f64`. [`Diagram`](crate::picture::Diagram) draws it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurvyCollision {
    /// The step in which it happened, counted from 1.
    pub step: u64,
    /// The lower first. Every other pair of values is in this order.
    pub ids: [u32; 2],
    /// Where the pucks' centres were.
    pub positions: [DVec2; 2],
    /// Their radii.
    pub radii: [f64; 2],
    /// The eight vectors.
    pub exchange: Exchange<f64>,
}

impl<U: CustomForces> Simulation<U> {
    /// Starts or stops keeping each merge and impact, for [`take_events`](Self::take_events). Going back to
    /// a snapshot or a checkpoint drops those that were not taken.
    pub fn keep_events(&mut self, keep: bool) {
        self.events = keep.then(|| self.events.take().unwrap_or_default());
    }

    /// The events kept since the last call, ordered by step, kind, ids and speed, so the same on any backend.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Steps until curvy pucks collide, and returns that step's collisions in the order in which they were
    /// resolved. The list is empty if there was none in `most` steps.
    ///
    /// # Errors
    ///
    /// If the rules have no curvy collisions, or a [step](Self::step) fails.
    pub fn step_to_curvy_collisions(&mut self, most: u64) -> Result<Vec<CurvyCollision>, Error> {
        let Some(Collisions::Curvy(curvy)) = self.settings.collisions else {
            return Err(Error::input("the scene has no curvy collisions"));
        };
        let (mut before, mut events) = (self.save()?, Vec::new());
        for _ in 0..most {
            self.save_into(&mut before)?;
            self.advance(1, Some(&mut events))?;
            if !events.is_empty() {
                let after = self.state()?;
                self.engine.load(before.state())?;
                let collisions = self.retrace(curvy, &events);
                self.engine.load(&after)?;
                self.events.iter_mut().for_each(|kept| kept.extend(&events));
                return collisions;
            }
        }
        Ok(Vec::new())
    }

    /// Takes the pucks of the next step's events through its kick, its arcs and its collisions.
    fn retrace(&mut self, curvy: Curvy, events: &[Event]) -> Result<Vec<CurvyCollision>, Error> {
        let (state, accelerations, dt) = (self.state()?, self.accelerations()?, self.settings.dt);
        let mut pucks = BTreeMap::new();
        for (body, &acceleration) in state.bodies.iter().zip(&accelerations) {
            let mut record = Record::<f64, 2>::from(body);
            let origin = record.position;
            let motion = Twist::new(record.velocity + Vector::parameter(acceleration * dt), record.turn);
            let (position, motion) = motion.advance(origin, dt);
            record.position = position;
            record.velocity = motion.velocity;
            pucks.insert(body.id, Puck::of(&record, origin));
        }
        let collide = |event: &Event| {
            let pair = [*pucks.get(&event.ids[0])?, *pucks.get(&event.ids[1])?];
            let exchange = curvy.exchange(&pair[0], &pair[1]);
            for (id, motion) in event.ids.iter().zip(exchange.outgoing) {
                pucks.get_mut(id)?.motion = motion;
            }
            let positions = pair.map(|puck| DVec2::from_array(puck.position.0));
            let radii = pair.map(|puck| puck.radius);
            Some(CurvyCollision { step: event.step, ids: event.ids, positions, radii, exchange })
        };
        Ok(events.iter().filter_map(collide).collect())
    }
}

/// Backends report a step's events in any order.
pub(super) fn sort(events: &mut [Event]) {
    let key = |event: &Event| (event.step, event.kind, event.ids);
    events.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then(a.speed.total_cmp(&b.speed)));
}
