//! What the user builds, as actions on the world as it is by then.

use motes::glam::DVec3;
use motes::recording::{Action, Stir};
use motes::{Body, Column, Error, Settings, Shape, Simulation};
use motes_core::charges::holder;
use serde::{Deserialize, Serialize};

use crate::shapes::Outline;
use crate::wire;

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "there are a few in a frame")]
pub enum Edit {
    Laws(#[serde(with = "wire")] Settings),
    Add(#[serde(with = "wire")] Vec<Body>),
    /// Adds those of these bodies for which there is room.
    Sprinkle(#[serde(with = "wire")] Vec<Body>),
    Set {
        id: u32,
        #[serde(with = "wire")]
        column: Column,
        value: f64,
    },
    Throw {
        id: u32,
        velocity: [f64; 3],
        turn: f64,
    },
    Remove(u32),
    /// Removes the bodies that reach within a radius of a line of sight.
    Erase {
        at: [f64; 3],
        axis: [f64; 3],
        radius: f64,
    },
    /// Removes a conductor, and the charges in it.
    RemoveMetal(usize),
}

impl Edit {
    pub fn actions(self, simulation: &mut Simulation<Stir>) -> Result<Vec<Action>, Error> {
        Ok(match self {
            Self::Laws(settings) => vec![Action::Settings(Box::new(settings))],
            Self::Add(bodies) => bodies.into_iter().map(Action::Add).collect(),
            Self::Sprinkle(mut bodies) => {
                let arena = simulation.rules().arena;
                bodies.retain(|new| arena.is_none_or(|arena| is_inside(arena.shape, new)));
                simulation.for_each_body(|old| {
                    bodies.retain(|new| Outline::from(old).distance(new.position) >= new.radius)
                })?;
                bodies.into_iter().map(Action::Add).collect()
            }
            Self::Set { id, column, value } => {
                let mut body = simulation.existing_body(id)?;
                column.set(&mut body, value)?;
                vec![Action::Set(body)]
            }
            Self::Throw { id, velocity, turn } => {
                vec![Action::Launch {
                    id,
                    velocity: velocity.into(),
                    turn,
                    fixed: simulation.existing_body(id)?.fixed,
                }]
            }
            Self::Remove(id) => vec![Action::Remove(id)],
            Self::Erase { at, axis, radius } => {
                let (at, axis, mut actions) = (DVec3::from(at), DVec3::from(axis), Vec::new());
                simulation.for_each_body(|body| {
                    let nearest = at + (body.position - at).project_onto_normalized(axis);
                    actions.extend(
                        (Outline::from(body).distance(nearest) <= radius).then_some(Action::Remove(body.id)),
                    );
                })?;
                actions
            }
            Self::RemoveMetal(index) => without_metal(simulation, index)?,
        })
    }
}

fn is_inside(shape: Shape, body: &Body) -> bool {
    let Outline { center, half, radius } = shape.into();
    let offset = body.position - center;
    match half == DVec3::ZERO {
        true => offset.length() + body.radius <= radius,
        false => (0..3).all(|axis| half[axis] == 0.0 || offset[axis].abs() + body.radius <= half[axis]),
    }
}

fn without_metal(simulation: &mut Simulation<Stir>, index: usize) -> Result<Vec<Action>, Error> {
    let (state, mut settings) = (simulation.state()?, simulation.settings().clone());
    let mut actions = Vec::new();
    for mut body in state.bodies {
        if holder(&settings.rules(), state.progress.step, state.dimensions, &body) == Some(index) {
            actions.push(Action::Remove(body.id));
        } else if let Some(parent) = body.parent.as_mut().filter(|parent| usize::from(**parent) > index) {
            *parent -= 1;
            actions.push(Action::Set(body));
        }
    }
    if index < settings.conductors.len() {
        settings.conductors.remove(index);
        actions.push(Action::Settings(Box::new(settings)));
    }
    Ok(actions)
}
