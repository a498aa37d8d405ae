//! Reading and changing bodies between steps. Work on one body costs the same however many there are.

use std::ops::Range;

use motes_core::glam::DVec3;
use motes_core::{Body, CustomForces};

use super::Simulation;
use crate::limits::MOST_BODIES;
use crate::spread::BodyList;
use crate::wrap::Wrap;
use crate::{Column, Error, memory};

impl<U: CustomForces> Simulation<U> {
    /// The body with this id, if it is still there.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn body(&mut self, id: u32) -> Result<Option<Body>, Error> {
        self.intact()?;
        self.engine.body(id)
    }

    /// Replaces the body that has this one's id. Only placing a solid takes a pass over the others.
    ///
    /// # Errors
    ///
    /// If there is no such body, or a scene would refuse this one. Nothing has then changed.
    pub fn set_body(&mut self, body: Body) -> Result<(), Error> {
        self.intact()?;
        let is_bulky = body.half != DVec3::ZERO || self.settings.boundary.is_some();
        let old = if is_bulky { self.engine.body(body.id)? } else { None };
        self.replace(old, body)
    }

    /// Adds to the force on one body, for the next step only. Any number of calls add up, in their order. Until that
    /// step it is the body's [`push`](Body::push), so snapshots, checkpoints and the hash all have it.
    ///
    /// ```
    /// use motes::{Scene, Simulation, glam::DVec3};
    ///
    /// let mut simulation = Simulation::new(&Scene::parse("dt = 0.5\nbodies = [{ rows = [{ mass = 2 }] }]")?)?;
    /// simulation.apply_force(0, 8.0 * DVec3::X)?;
    /// simulation.step(3)?;
    /// assert_eq!(simulation.body(0)?.unwrap().velocity, 2.0 * DVec3::X);
    /// # Ok::<(), motes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such body, or the force is not finite, is out of range or leaves a flat world's plane.
    pub fn apply_force(&mut self, id: u32, force: DVec3) -> Result<(), Error> {
        self.change(id, |body| body.push += force)
    }

    /// Changes the momentum of one body at once, unless it is fixed.
    ///
    /// # Errors
    ///
    /// As for [`apply_force`](Self::apply_force).
    pub fn apply_impulse(&mut self, id: u32, impulse: DVec3) -> Result<(), Error> {
        self.change(id, |body| body.apply_impulse(impulse))
    }

    /// [`body`](Self::body), where it is an error if there is none.
    #[doc(hidden)]
    pub fn existing_body(&mut self, id: u32) -> Result<Body, Error> {
        self.body(id)?.ok_or_else(|| no_body(id))
    }

    /// Adds a body under a new id, and returns that id.
    ///
    /// # Errors
    ///
    /// If a scene would refuse the body, or the backend has no room for it. Nothing has then changed.
    pub fn add_body(&mut self, body: Body) -> Result<u32, Error> {
        Ok(self.add_bodies([body])?.start)
    }

    /// Adds bodies under new ids, and returns those.
    ///
    /// # Errors
    ///
    /// As for [`add_body`](Self::add_body). None has then been added.
    pub fn add_bodies(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<Range<u32>, Error> {
        self.intact()?;
        let (mut new, first) =
            (Vec::from_iter(bodies.into_iter().take(MOST_BODIES + 1)), self.progress().next_id);
        let count = self.body_count() + new.len();
        if count > MOST_BODIES {
            return Err(Error::input(format!(
                "there would be more than {MOST_BODIES} bodies, which is the limit"
            )));
        }
        let end =
            first.checked_add(new.len() as u32).ok_or_else(|| Error::input("every id has been used"))?;
        new.iter_mut().zip(first..end).for_each(|(body, id)| body.id = id);
        self.admit(&mut new)?;
        self.find_room(&new)?;
        if count > self.held_for {
            // One more body may double every buffer.
            memory::ensure_each(count, 2 * self.footprint.held, "load")?;
            self.held_for = count + count / 2;
        }
        self.edits += 1;
        if !self.engine.append(&new)? {
            let mut state = self.state()?;
            state.bodies.extend(new);
            state.progress.next_id = end;
            self.engine.load(&state)?;
        }
        Ok(first..end)
    }

    /// Removes a body and returns it. Those after it move down in memory.
    ///
    /// # Errors
    ///
    /// If there is no such body.
    pub fn remove_body(&mut self, id: u32) -> Result<Body, Error> {
        let body = self.body(id)?.ok_or_else(|| no_body(id))?;
        self.edits += 1;
        if !self.engine.remove(id)? {
            self.remove_bodies(&[id])?;
        }
        Ok(body)
    }

    /// Removes any number of bodies in one pass over the world.
    ///
    /// # Errors
    ///
    /// If one of them is not there. None has then been removed.
    pub fn remove_bodies(&mut self, ids: &[u32]) -> Result<(), Error> {
        let (mut state, mut ids) = (self.state()?, ids.to_vec());
        ids.sort_unstable();
        if let Some(&id) = ids.iter().find(|&&id| state.body(id).is_none()) {
            return Err(no_body(id));
        }
        let stays = |id: &u32| ids.binary_search(id).is_err();
        state.bodies.retain(|body| stays(&body.id));
        state.springs.retain(|spring| spring.ids().iter().all(stays));
        self.edits += 1;
        self.engine.load(&state)
    }

    /// One column's value for each body, in id order.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn column(&mut self, column: Column) -> Result<Vec<f64>, Error> {
        memory::ensure_each(self.body_count(), size_of::<f64>(), "read a column of")?;
        let mut values = vec![0.0; self.body_count()];
        self.read_columns(&[column], &mut values).map(|()| values)
    }

    /// Fills a row of some columns for each body, in id order. Positions and velocities are fastest on their own.
    ///
    /// # Errors
    ///
    /// If the rows have another length, or the [bodies cannot be read](Self#errors).
    pub fn read_columns(&mut self, columns: &[Column], rows: &mut [f64]) -> Result<(), Error> {
        use Column::{Vx, Vy, Vz, X, Y, Z};
        self.intact()?;
        let (wanted, dimensions) = (columns.len() * self.body_count(), self.range.dimensions);
        if rows.len() != wanted {
            return Err(Error::input(format!("the rows hold {} values, and there are {wanted}", rows.len())));
        }
        let motion = [[X, Y, Z], [Vx, Vy, Vz]].iter().position(|vector| vector[..dimensions] == *columns);
        if let Some((cpu, motion)) = self.engine.as_cpu().zip(motion) {
            cpu.read_motion(motion == 1, rows);
            return Ok(());
        }
        let mut values = rows.iter_mut();
        self.for_each_body(|body| {
            columns.iter().zip(&mut values).for_each(|(column, value)| *value = column.get(body))
        })
    }

    /// Replaces some columns at once, each with a value for every body in id order.
    ///
    /// # Errors
    ///
    /// If one is the id or has another length, or a scene would refuse the result. Nothing has then changed.
    pub fn set_columns(&mut self, columns: &[(Column, &[f64])]) -> Result<(), Error> {
        let mut state = self.state()?;
        for &(column, values) in columns {
            let (given, count) = (values.len(), state.bodies.len());
            if column == Column::Id {
                return Err(Error::input("a body keeps its id"));
            } else if given != count {
                return Err(Error::input(format!(
                    "{column} has {given} values, and there are {count} bodies"
                )));
            }
            for (body, &value) in state.bodies.iter_mut().zip(values) {
                column
                    .give(body, value)
                    .map_err(|error| Error::input(format!("body {}: {error}", body.id)))?;
            }
        }
        self.admit(&mut state.bodies)?;
        self.range.reach(&self.settings, state.list())?;
        self.range.apart(state.list())?;
        self.edits += 1;
        self.widest = None;
        self.engine.load(&state)
    }

    fn change(&mut self, id: u32, change: impl FnOnce(&mut Body)) -> Result<(), Error> {
        let old = self.body(id)?.ok_or_else(|| no_body(id))?;
        let mut body = old;
        change(&mut body);
        self.replace(Some(old), body)
    }

    fn replace(&mut self, old: Option<Body>, body: Body) -> Result<(), Error> {
        let mut new = [body];
        self.admit(&mut new)?;
        let stays_within = |old: Body| {
            body.radius <= old.radius
                && body.half == old.half
                && (body.half == DVec3::ZERO || body.position == old.position)
        };
        if !old.is_some_and(stays_within) {
            self.find_room(&new)?;
        }
        self.edits += 1;
        if self.engine.edit(&new[0])? { Ok(()) } else { Err(no_body(body.id)) }
    }

    /// Checks each new or changed body as a scene's would be, and brings it into any box.
    fn admit(&mut self, bodies: &mut [Body]) -> Result<(), Error> {
        bodies.iter().try_for_each(|body| self.range.member(body, &self.settings))?;
        self.engine.admit(&self.settings.rules(), bodies)?;
        if let Some(wrap) = Wrap::at(&self.rules(), self.range.dimensions, self.progress().step) {
            bodies.iter_mut().for_each(|body| wrap.bring_in(body));
        }
        Ok(())
    }

    /// Checks some bodies, whose ids are consecutive, against each other and against the rest.
    fn find_room(&mut self, new: &[Body]) -> Result<(), Error> {
        let (range, ids) = (
            self.range,
            new.first().map_or(0..0, |first| first.id..first.id.saturating_add(new.len() as u32)),
        );
        if self.settings.boundary.is_some() {
            let mut widest = Body::default();
            widest.radius = self.widest.unwrap_or(f64::INFINITY);
            if range.reach(&self.settings, new.iter().copied().chain([widest])).is_err() {
                widest.radius = 0.0;
                self.for_each_body(|other| {
                    widest.radius =
                        widest.radius.max(if ids.contains(&other.id) { 0.0 } else { other.radius })
                })?;
                range.reach(&self.settings, new.iter().copied().chain([widest]))?;
            }
            // If the edit fails after all, this is still no less than any radius.
            self.widest =
                Some(new.iter().fold(widest.radius.max(self.widest.unwrap_or(0.0)), |widest, body| {
                    widest.max(body.radius)
                }));
        }
        let mut solids: Vec<_> = new.iter().filter(|body| body.half != DVec3::ZERO).copied().collect();
        let mut apart = Ok(());
        match solids[..] {
            [] => {}
            [only] => self.for_each_body(|other| {
                if apart.is_ok() {
                    apart = range.pair(&only, other);
                }
            })?,
            _ => {
                self.for_each_body(|other| {
                    solids.extend(Some(*other).filter(|other| other.half != DVec3::ZERO))
                })?;
                apart = range.apart(BodyList::Here(&solids));
            }
        }
        Ok(apart?)
    }
}

pub(super) fn no_body(id: u32) -> Error {
    Error::input(format!("there is no body with id {id}"))
}
