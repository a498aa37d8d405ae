//! Turns where the cursor holds something into actions, one for each frame.

use motes::glam::DVec3;
use motes::recording::{Action, Stir};
use motes::{Error, Shape, Simulation};

use crate::shapes::Outline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Spoon { radius: f64, axis: DVec3 },
    Solid(u32),
    Conductor(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub held: Held,
    /// Where its middle should go.
    pub target: DVec3,
    /// The farthest that it may go in one step, so that a flick does not blow up what it hits.
    pub stride: f64,
}

#[derive(Default)]
pub struct Hand {
    grip: Option<Grip>,
    /// The target at the last frame.
    last: Option<DVec3>,
    /// Whether the solid in hand was fixed before it was taken up.
    was_fixed: bool,
}

impl Hand {
    pub fn is_empty(&self) -> bool {
        self.grip.is_none()
    }

    /// Moves the grip or lets go. Letting go of something that was moved takes an action.
    pub fn set(&mut self, grip: Option<Grip>) -> Option<Action> {
        let old = std::mem::replace(&mut self.grip, grip)?;
        if grip.is_some() {
            return None;
        }
        self.last.take().map(|_| old.held.moving_at(DVec3::ZERO, self.was_fixed))
    }

    pub fn steer(&mut self, simulation: &mut Simulation<Stir>, steps: u64) -> Result<Option<Action>, Error> {
        let Some(Grip { held, target, stride }) = self.grip else { return Ok(None) };
        let last = self.last.replace(target);
        let (dt, step, arena) = (simulation.rules().dt, simulation.progress().step, simulation.rules().arena);
        let velocity = |offset: DVec3| (offset / steps as f64).clamp_length_max(stride) / dt;
        // Going only part of the way each frame smooths the cursor's jumps.
        let towards = |offset: DVec3| held.moving_at(velocity(0.4 * offset), true);
        Ok(match held {
            Held::Spoon { radius, axis } => {
                let mut stir =
                    Stir::new(target, radius, velocity(target - last.unwrap_or(target)), 0.05 / dt);
                stir.axis = axis;
                Some(Action::Stir(stir))
            }
            Held::Solid(id) => simulation.body(id)?.map(|body| {
                if last.is_none() {
                    self.was_fixed = body.fixed;
                }
                match arena.map(|arena| arena.shape) {
                    // Walls do not stop a driven solid.
                    Some(Shape::Box { min, max }) => {
                        towards(target.max(min + body.half).min(max - body.half) - body.position)
                    }
                    _ => towards(target - body.position),
                }
            }),
            Held::Conductor(index) => (simulation.rules().conductors.get(index as usize))
                .map(|metal| towards(target - Outline::from(metal.shape_at(step, dt)).center)),
        })
    }
}

impl Held {
    fn moving_at(self, velocity: DVec3, fixed: bool) -> Action {
        match self {
            Self::Spoon { .. } => Action::Stir(Stir::default()),
            Self::Solid(id) => Action::Launch { id, velocity, turn: 0.0, fixed },
            Self::Conductor(index) => Action::DriveConductor { index, velocity },
        }
    }
}
