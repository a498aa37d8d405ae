//! Checks of the parameters alone.

use motes_core::glam::DVec3;
use motes_core::{Collisions, Force, Integrator, Shape, Softening};

use super::range::Span;
use super::{Checked, Complaint, Range, require};
use crate::Settings;
use crate::limits::{MOST_FIXTURES, MOST_FORCES};

impl Range {
    pub fn settings(&self, settings: &Settings) -> Checked {
        self.positive("dt", settings.dt, self.scale)?;
        list("forces", &settings.forces, MOST_FORCES, |force| self.force(force))?;
        list("conductors", &settings.conductors, MOST_FIXTURES, |conductor| {
            self.shape(&conductor.shape)?;
            self.vector("velocity", conductor.velocity, self.scale)
        })?;
        list("emitters", &settings.emitters, MOST_FIXTURES, |emitter| {
            require(emitter.every > 0, "every", "must be at least 1")?;
            let reason = "an emitter cannot add a solid, as another may be in the way";
            require(emitter.body.half == DVec3::ZERO, "body", reason)?;
            self.body(&emitter.body).map_err(|complaint| complaint.within("body"))
        })?;
        if let Some(arena) = &settings.arena {
            self.shape(&arena.shape).map_err(|complaint| complaint.within("arena"))?;
            share("arena.restitution", arena.restitution)?;
        }
        if let Some(radius) = settings.escape {
            self.positive("escape.radius", radius, (self.scale.0, f64::MAX))?;
        }
        require(settings.charges.timeshare > 0, "charges.timeshare", "must be at least 1")?;
        self.not_negative("charges.recombine", settings.charges.recombine, self.scale)?;
        self.collisions(settings)
    }

    fn collisions(&self, settings: &Settings) -> Checked {
        let euler = settings.integrator == Integrator::Euler;
        let contact = settings.forces.iter().any(|force| matches!(force, Force::Contact(_)));
        match settings.collisions {
            Some(Collisions::Curvy(_)) => [
                (self.dimensions == 2, "curvy pucks turn in a plane, so they need dimensions = 2"),
                (
                    !contact,
                    "curvy collisions and a contact force would both answer the same touch; remove one",
                ),
                (
                    euler,
                    "curvy pucks move along one arc a step, which this integrator would split; use \"euler\"",
                ),
            ]
            .into_iter()
            .try_for_each(|(holds, reason)| require(holds, "collisions.type", reason)),
            Some(Collisions::Solid(solids)) => {
                let reason =
                    "solid boxes are swept once a step, which this integrator would split; use \"euler\"";
                require(euler, "collisions.type", reason)?;
                self.positive("collisions.bin", solids.bin, self.scale)?;
                share("collisions.restitution", solids.restitution)
            }
            _ => Ok(()),
        }
    }

    fn force(&self, force: &Force) -> Checked {
        let rate = (0.0, self.amount.1);
        match force {
            Force::Wind(wind) => self.vector("force", wind.force, self.product),
            Force::Weight(weight) => self.vector("acceleration", weight.acceleration, self.amount),
            Force::Electric(electric) => self.vector("field", electric.field, self.amount),
            Force::Drag(drag) => self.not_negative("rate", drag.rate, rate),
            Force::Attractor(attractor) => {
                self.vector("at", attractor.at, self.scale)?;
                self.within("mass", "g times mass", attractor.g * attractor.mass, self.amount)?;
                self.softening(&attractor.softening)
            }
            Force::Leash(leash) => {
                self.vector("at", leash.at, self.scale)?;
                self.not_negative("radius", leash.radius, self.scale)?;
                self.not_negative("stiffness", leash.stiffness, rate)
            }
            Force::Gas(gas) => {
                self.vector("at", gas.at, self.scale)?;
                self.not_negative("rate", gas.rate, rate)?;
                self.not_negative("gm", gas.gm, self.amount)?;
                self.within("lag", "", gas.lag, (0.0, self.scale.1))
            }
            Force::Mutual(mutual) => {
                self.within(if mutual.is_coulomb() { "k" } else { "g" }, "", mutual.constant, self.product)?;
                let open = mutual.theta.is_none_or(|theta| theta > 0.0 && theta <= 1.0);
                require(
                    open,
                    "theta",
                    "must be above 0 and at most 1; for exact sums set solver = \"direct\"",
                )?;
                self.softening(&mutual.softening)
            }
            Force::Contact(contact) => {
                self.positive("stiffness", contact.stiffness, self.amount)?;
                self.not_negative("damping", contact.damping, rate)
            }
            _ => Ok(()),
        }
    }

    fn softening(&self, softening: &Softening) -> Checked {
        let Some(length) = softening_length(softening) else { return Ok(()) };
        self.positive("softening.length", length, self.scale)?;
        if let Softening::Floor(floor) = softening
            && let Some(ceiling) = floor.ceiling
        {
            require(ceiling >= length, "softening.ceiling", "must be at least the length")?;
            self.within("softening.ceiling", "", ceiling, self.scale)?;
        }
        Ok(())
    }

    fn shape(&self, shape: &Shape) -> Checked {
        match *shape {
            Shape::Box { min, max } => {
                self.vector("min", min, self.scale)?;
                self.vector("max", max, self.scale)?;
                (0..self.dimensions).try_for_each(|axis| {
                    require(min[axis] < max[axis], "max", "must be greater than `min` on every axis")?;
                    self.within("max", "the side", max[axis] - min[axis], (self.scale.0, f64::MAX))
                })
            }
            Shape::Ball { center, radius } => {
                self.vector("center", center, self.scale)?;
                self.positive("radius", radius, self.scale)
            }
            _ => Ok(()),
        }
    }

    fn positive(&self, path: &str, value: f64, span: Span) -> Checked {
        require(value > 0.0, path, "must be positive")?;
        self.within(path, "", value, span)
    }

    fn not_negative(&self, path: &str, value: f64, span: Span) -> Checked {
        require(value >= 0.0, path, "must be zero or more")?;
        self.within(path, "", value, span)
    }
}

pub(super) fn softening_length(softening: &Softening) -> Option<f64> {
    match softening {
        Softening::Floor(floor) => Some(floor.length),
        Softening::Plummer(plummer) => Some(plummer.length),
        Softening::Spline(spline) => Some(spline.length),
        _ => None,
    }
}

fn share(path: &str, value: f64) -> Checked {
    require((0.0..=1.0).contains(&value), path, "must be from 0 to 1")
}

fn list<T>(name: &str, items: &[T], most: usize, check: impl Fn(&T) -> Checked) -> Checked {
    if items.len() > most {
        return Err(Complaint::new(name, format!("there are {}, and the limit is {most}", items.len())));
    }
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|complaint| complaint.within(index).within(name)))
}
