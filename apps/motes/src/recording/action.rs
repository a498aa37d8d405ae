//! What a hand can do to a world.

use motes_core::glam::DVec3;
use motes_core::{Body, Force, Weight};

use super::Stir;
use crate::check::Range;
use crate::{Error, Settings, Simulation};

/// One change to a world, between two steps. None makes solids overlap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Stirs until the next such action. `Stir::default()` lifts the spoon out.
    Stir(Stir),
    /// Sets how a body moves, and leaves it where it is. A fixed solid then pushes what is in its way.
    Launch {
        /// Which body.
        id: u32,
        /// Its new velocity.
        velocity: DVec3,
        /// Its new turn rate.
        turn: f64,
        /// Whether it now keeps that velocity whatever it meets.
        fixed: bool,
    },
    /// Adds a body under the next id.
    Add(Body),
    /// Removes the body with this id.
    Remove(u32),
    /// Gives a conductor a new velocity from where it is now, so that it carries its charges along.
    DriveConductor {
        /// Its place in the rules' list.
        index: u32,
        /// Its new velocity.
        velocity: DVec3,
    },
    /// Replaces the settings.
    Settings(Box<Settings>),
    /// See [`Simulation::apply_force`].
    ApplyForce {
        /// Which body.
        id: u32,
        /// What acts on it in the next step.
        force: DVec3,
    },
    /// See [`Simulation::apply_impulse`].
    ApplyImpulse {
        /// Which body.
        id: u32,
        /// The change of its momentum.
        impulse: DVec3,
    },
    /// Gives the first `weight` among the forces this acceleration.
    Tilt(DVec3),
    /// Replaces the body that has this one's id.
    Set(Body),
}

impl Action {
    /// If it is refused, nothing has changed.
    pub(super) fn apply(&self, simulation: &mut Simulation<Stir>, range: &Range) -> Result<(), Error> {
        let (step, dt) = (simulation.progress().step, simulation.rules().dt);
        let has_solids = simulation.rules().solids().is_some();
        match *self {
            Self::Stir(stir) => stir.check(range, dt).map(|()| *simulation.custom_forces_mut() = stir),
            Self::Launch { id, velocity, turn, fixed } => {
                let mut body = simulation.existing_body(id)?;
                body.velocity = velocity;
                body.turn = turn;
                body.fixed = fixed;
                simulation.set_body(body)
            }
            Self::Add(body) => {
                if has_solids && body.half != DVec3::ZERO {
                    require_room(simulation, &body)?;
                }
                simulation.add_body(body).map(drop)
            }
            Self::Set(body) => simulation.set_body(body),
            Self::ApplyForce { id, force } => simulation.apply_force(id, force),
            Self::ApplyImpulse { id, impulse } => simulation.apply_impulse(id, impulse),
            Self::Tilt(acceleration) => {
                let index =
                    simulation.rules().forces.iter().position(|force| matches!(force, Force::Weight(_)));
                let index = index.ok_or_else(|| Error::input("a world with no `weight` cannot be tilted"))?;
                simulation.edit_settings(|settings| {
                    settings.forces[index] = Force::Weight(Weight::new(acceleration))
                })
            }
            Self::Remove(id) => simulation.remove_body(id).map(drop),
            Self::DriveConductor { index, velocity } => {
                let missing = || Error::input(format!("there is no conductor {index}"));
                let mut metal = *simulation.rules().conductors.get(index as usize).ok_or_else(missing)?;
                metal.shape = metal.shape_at(step, dt);
                metal.since = step;
                metal.velocity = velocity;
                simulation.edit_settings(|settings| settings.conductors[index as usize] = metal)
            }
            Self::Settings(ref new) => simulation.edit_settings(|settings| settings.clone_from(new)),
        }
    }
}

/// Refuses a new solid that rounding could leave inside another.
fn require_room(simulation: &mut Simulation<Stir>, new: &Body) -> Result<(), Error> {
    let mut obstacle = None;
    simulation.for_each_body(|old| {
        let reach = old.half + new.half;
        let rounding = (new.position.abs() + reach) * f64::from(f32::EPSILON);
        if old.half != DVec3::ZERO && (old.position - new.position).abs().cmple(reach + rounding).all() {
            obstacle.get_or_insert(old.id);
        }
    })?;
    obstacle.map_or(Ok(()), |id| Err(Error::input(format!("the new solid would touch solid {id}"))))
}
