//! Turns where the cursor holds something into actions, once for each frame.

use motes::glam::DVec3;
use motes::recording::{Action, Stir};
use motes::{Conductor, Error, Shape, Simulation};
use motes_core::charges::holder;
use serde::{Deserialize, Serialize};

use crate::shapes::Outline;
use crate::wire;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Held {
    Spoon { radius: f64, axis: [f64; 3] },
    Body(u32),
    Conductor(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grip {
    pub held: Held,
    /// Where its middle should go.
    #[serde(with = "wire")]
    pub target: DVec3,
    /// The farthest that it may go in one step, so that a flick does not blow up what it hits. With none it is
    /// put there at once.
    pub stride: Option<f64>,
}

#[derive(Default)]
pub struct Hand {
    grip: Option<Grip>,
    /// The target at the last frame.
    last: Option<DVec3>,
    /// Whether the body in hand was fixed before it was taken up.
    was_fixed: bool,
    /// The conductors in hand.
    piece: Vec<usize>,
    /// The charges in those that would not follow by themselves.
    riders: Vec<u32>,
}

impl Hand {
    pub fn is_empty(&self) -> bool {
        self.grip.is_none()
    }

    pub fn holds_a_thing(&self) -> bool {
        self.grip.is_some_and(|grip| !matches!(grip.held, Held::Spoon { .. }))
    }

    /// Takes hold, moves the grip or lets go.
    pub fn set(
        &mut self,
        grip: Option<Grip>,
        simulation: &mut Simulation<Stir>,
        welds: &[Vec<usize>],
    ) -> Result<Vec<Action>, Error> {
        match (std::mem::replace(&mut self.grip, grip), grip) {
            (Some(old), None) if self.last.take().is_some() => {
                Ok(self.moving(old.held, DVec3::ZERO, self.was_fixed))
            }
            (_, None) => Ok(Vec::new()),
            (old, Some(new)) => {
                if let (None, Held::Conductor(index)) = (old, new.held) {
                    self.take_up_metal(index, new.stride.is_none(), simulation, welds)?;
                }
                if new.stride.is_none() { self.place(new, simulation) } else { Ok(Vec::new()) }
            }
        }
    }

    fn take_up_metal(
        &mut self,
        index: usize,
        is_placed: bool,
        simulation: &mut Simulation<Stir>,
        welds: &[Vec<usize>],
    ) -> Result<(), Error> {
        self.piece = welds.iter().find(|piece| piece.contains(&index)).cloned().unwrap_or_default();
        let (state, rules) = (simulation.state()?, simulation.rules());
        let riders = state.bodies.iter().filter(|body| {
            let metal = holder(&rules, state.progress.step, state.dimensions, body);
            (body.fixed || is_placed) && metal.is_some_and(|metal| self.piece.contains(&metal))
        });
        self.riders = riders.map(|body| body.id).collect();
        Ok(())
    }

    fn place(&self, grip: Grip, simulation: &mut Simulation<Stir>) -> Result<Vec<Action>, Error> {
        let Some(offset) = way_to_go(grip, simulation)? else { return Ok(Vec::new()) };
        let mut actions = Vec::new();
        let ids = match grip.held {
            Held::Body(ref id) => std::slice::from_ref(id),
            _ => {
                let mut settings = simulation.settings().clone();
                for &index in &self.piece {
                    let mut carried = Conductor::new(settings.conductors[index].shape);
                    carried.velocity = offset;
                    settings.conductors[index].shape = carried.shape_at(1, 1.0);
                }
                actions.push(Action::Settings(Box::new(settings)));
                &self.riders
            }
        };
        for &id in ids {
            let mut body = simulation.existing_body(id)?;
            body.position += offset;
            actions.push(Action::Set(body));
        }
        Ok(actions)
    }

    pub fn steer(&mut self, simulation: &mut Simulation<Stir>, steps: u64) -> Result<Vec<Action>, Error> {
        let Some(grip @ Grip { held, target, stride: Some(stride) }) = self.grip else {
            return Ok(Vec::new());
        };
        let (last, dt) = (self.last, simulation.rules().dt);
        let velocity = |offset: DVec3| (offset / steps as f64).clamp_length_max(stride) / dt;
        self.last = Some(target);
        if let Held::Spoon { radius, axis } = held {
            let mut stir = Stir::new(target, radius, velocity(target - last.unwrap_or(target)), 0.05 / dt);
            stir.axis = axis.into();
            return Ok(vec![Action::Stir(stir)]);
        }
        let Some(offset) = way_to_go(grip, simulation)? else {
            *self = Self::default();
            return Ok(Vec::new());
        };
        if let (Held::Body(id), None) = (held, last) {
            self.was_fixed = simulation.existing_body(id)?.fixed;
        }
        // Going only part of the way each frame smooths the cursor's jumps.
        Ok(self.moving(held, velocity(0.4 * offset), true))
    }

    fn moving(&self, held: Held, velocity: DVec3, fixed: bool) -> Vec<Action> {
        let launch = |id, fixed| Action::Launch { id, velocity, turn: 0.0, fixed };
        match held {
            Held::Spoon { .. } => vec![Action::Stir(Stir::default())],
            Held::Body(id) => vec![launch(id, fixed)],
            Held::Conductor(_) => {
                let metal =
                    self.piece.iter().map(|&index| Action::DriveConductor { index: index as u32, velocity });
                metal.chain(self.riders.iter().map(|&id| launch(id, true))).collect()
            }
        }
    }
}

/// From where a thing is to its target, if it is still there.
fn way_to_go(
    Grip { held, target, .. }: Grip,
    simulation: &mut Simulation<Stir>,
) -> Result<Option<DVec3>, Error> {
    let (step, rules) = (simulation.progress().step, simulation.rules());
    Ok(match (held, rules.arena.map(|arena| arena.shape)) {
        (Held::Spoon { .. }, _) => None,
        (Held::Conductor(index), _) => rules
            .conductors
            .get(index)
            .map(|metal| target - Outline::from(metal.shape_at(step, rules.dt)).center),
        // Walls do not stop a driven body.
        (Held::Body(id), Some(Shape::Box { min, max })) => simulation.body(id)?.map(|body| {
            let reach = (body.half + body.radius).min(0.5 * (max - min));
            target.max(min + reach).min(max - reach) - body.position
        }),
        (Held::Body(id), _) => simulation.body(id)?.map(|body| target - body.position),
    })
}
