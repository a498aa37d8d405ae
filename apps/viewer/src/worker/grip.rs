//! Turns where the cursor holds something into actions, one for each frame.

use motes::glam::DVec3;
use motes::recording::{Action, Stir};
use motes::{Error, Shape, Simulation};

use crate::shapes::Outline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Spoon {
        radius: f64,
        axis: DVec3,
    },
    /// A solid, and whether it was fixed before it was taken up.
    Solid {
        id: u32,
        fixed: bool,
    },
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
}

impl Hand {
    pub fn is_empty(&self) -> bool {
        self.grip.is_none()
    }

    /// Returns the action that lets go of what it held before, if that is needed.
    pub fn set(&mut self, grip: Option<Grip>) -> Option<Action> {
        let old = std::mem::replace(&mut self.grip, grip)?;
        if grip.is_some_and(|grip| std::mem::discriminant(&grip.held) == std::mem::discriminant(&old.held)) {
            return None;
        }
        self.last.take().map(|_| old.held.moving_at(DVec3::ZERO, false))
    }

    pub fn steer(&mut self, simulation: &mut Simulation<Stir>, steps: u64) -> Result<Option<Action>, Error> {
        let Some(Grip { held, target, stride }) = self.grip else { return Ok(None) };
        let last = self.last.replace(target).unwrap_or(target);
        let (dt, step, arena) = (simulation.rules().dt, simulation.progress().step, simulation.rules().arena);
        let velocity = |offset: DVec3| (offset / steps as f64).clamp_length_max(stride) / dt;
        // Going only part of the way each frame smooths the cursor's jumps.
        let towards = |offset: DVec3| held.moving_at(velocity(0.4 * offset), true);
        Ok(match held {
            Held::Spoon { radius, axis } => {
                let mut stir = Stir::new(target, radius, velocity(target - last), 0.05 / dt);
                stir.axis = axis;
                Some(Action::Stir(stir))
            }
            Held::Solid { id, .. } => simulation.body(id)?.map(|body| match arena.map(|arena| arena.shape) {
                // Walls do not stop a driven solid.
                Some(Shape::Box { min, max }) => {
                    towards(target.max(min + body.half).min(max - body.half) - body.position)
                }
                _ => towards(target - body.position),
            }),
            Held::Conductor(index) => (simulation.rules().conductors.get(index as usize))
                .map(|metal| towards(target - Outline::from(metal.shape_at(step, dt)).center)),
        })
    }
}

impl Held {
    fn moving_at(self, velocity: DVec3, holding: bool) -> Action {
        match self {
            Self::Spoon { .. } => Action::Stir(Stir::default()),
            Self::Solid { id, fixed } => Action::Launch { id, velocity, turn: 0.0, fixed: fixed || holding },
            Self::Conductor(index) => Action::DriveConductor { index, velocity },
        }
    }
}
