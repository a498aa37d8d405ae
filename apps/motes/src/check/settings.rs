//! Checks of the parameters alone.

use motes_core::declare::{Choice, Field, Relation, Slot, Structure};
use motes_core::{Collisions, Force, Integrator};

use super::{Checked, Complaint, Range, require};
use crate::Settings;
use crate::settings::Part;

impl Range {
    pub fn settings(&self, settings: &Settings) -> Checked {
        self.chains(settings)?;
        for (field, part) in settings.clone().parts().into_iter().filter(|(field, _)| !field.key.is_empty()) {
            self.part(part, &field).map_err(|complaint| complaint.within(field.key))?;
        }
        self.formulas(settings)?;
        super::backwards::backwards(settings)?;
        paces(settings)?;
        self.integrator(settings)?;
        super::walls::granular(settings)?;
        self.boundary(settings)?;
        self.collisions(settings)
    }

    fn part(&self, part: Part<'_>, field: &Field) -> Checked {
        match part {
            Part::One(slot) => self.slot(slot, field),
            Part::Table(number, inner) => {
                number.map_or(Ok(()), |number| self.number(inner.key, number, &inner))
            }
            Part::Formulas(_) => Ok(()),
            Part::List(list, most) => {
                let slots = list.slots();
                require(
                    slots.len() <= most,
                    "",
                    &format!("there are {}, and the limit is {most}", slots.len()),
                )?;
                let mut slots = slots.into_iter().enumerate();
                slots.try_for_each(|(index, slot)| {
                    self.slot(slot, field).map_err(|complaint| complaint.within(index))
                })
            }
        }
    }

    fn slot(&self, slot: Slot<'_>, field: &Field) -> Checked {
        match slot {
            Slot::Number(number) => self.number("", *number, field),
            Slot::Vector(vector) => self.vector(*vector, field),
            Slot::Flag(_) => Ok(()),
            Slot::Whole(whole) => require(field.sign.allows(whole.get() as f64), "", "must be at least 1"),
            Slot::Body(body) => self.body(body),
            Slot::Optional(option) => option.content().map_or(Ok(()), |content| self.slot(content, field)),
            Slot::Structure(structure) => self.structure(structure),
            Slot::Choice(choice) => choice.content().map_or(Ok(()), |content| self.structure(content)),
        }
    }

    fn structure(&self, structure: &mut dyn Structure) -> Checked {
        for (index, field) in structure.form().fields.iter().enumerate() {
            let place =
                |complaint: Complaint| if field.flattened { complaint } else { complaint.within(field.key) };
            self.slot(structure.field(index), field).map_err(place)?;
        }
        let mut relations = Vec::new();
        structure.relations(self.dimensions, &mut |relation| relations.push(relation));
        relations.into_iter().try_for_each(|relation| match relation {
            Relation::Holds { key, condition, otherwise } => require(condition, key, otherwise),
            Relation::Within { key, what, value, span } => self.within(key, what, value, self.bounds(span)),
        })
    }

    /// What each kind of collision cannot be combined with.
    fn collisions(&self, settings: &Settings) -> Checked {
        let holds = |condition, reason: &str| require(condition, "collisions.type", reason);
        let unsplit = |motion: &str| {
            let integrator = settings.integrator.chosen().word;
            holds(
                settings.integrator == Integrator::Euler,
                &format!("{motion}, which {integrator} would split; use \"euler\""),
            )
        };
        match settings.collisions {
            Some(Collisions::Curvy(_)) => {
                holds(self.dimensions == 2, "curvy pucks turn in a plane, so they need dimensions = 2")?;
                let contact = settings.forces.iter().any(|force| matches!(force, Force::Contact(_)));
                holds(
                    !contact,
                    "curvy collisions and a contact force would both answer the same touch; remove one",
                )?;
                unsplit("curvy pucks move along one arc a step")
            }
            Some(Collisions::Solid(_)) => unsplit("solid boxes are swept once a step"),
            _ => Ok(()),
        }
    }
}

fn paces(settings: &Settings) -> Checked {
    let skips = |force: &Force| matches!(force, Force::Mutual(mutual) if mutual.every > 1);
    let Some(index) = settings.forces.iter().position(skips) else { return Ok(()) };
    let integrator = settings.integrator.chosen().word;
    require(
        matches!(settings.integrator, Integrator::Euler | Integrator::Leapfrog),
        &format!("forces.{index}.every"),
        &format!("{integrator} needs every force in every step; use \"euler\" or \"leapfrog\""),
    )
}
