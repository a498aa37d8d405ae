//! The magnitudes of a world, from which whatever is added to it takes values that can be seen.

use motes::glam::DVec3;
use motes::{Body, Contact, Force, Plummer, Softening, Weight};
use motes_core::declare::{Choice, Declared, Dimension, Field, Sign, Slot, Structure, Variant};

use crate::worker::{About, quantiles};

#[derive(Clone, Copy)]
pub struct Scale {
    /// About a thirteenth of the picture.
    pub length: f64,
    pub mass: f64,
    /// What passes in a second on the screen.
    pub time: f64,
    pub charge: f64,
    pub dimensions: usize,
    dt: f64,
}

/// To so many significant figures.
pub fn rounded(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}

/// The strongest charge that is free to move, or else the strongest.
pub fn model_charge(about: &About) -> Option<&Body> {
    let known = about.start.bodies.iter().chain(about.settings.emitters.iter().map(|emitter| &emitter.body));
    let charged = known.filter(|body| body.charge != 0.0);
    charged.max_by(|a, b| b.fixed.cmp(&a.fixed).then(a.charge.abs().total_cmp(&b.charge.abs())))
}

impl Scale {
    pub fn new(about: &About, width: f64) -> Self {
        let [mass, _] = quantiles(about.start.bodies.iter().map(|body| body.mass), [0.5; 2]);
        Self {
            length: rounded(width / 13.0, 1),
            mass: if mass > 0.0 { rounded(mass, 1) } else { 1.0 },
            time: rounded(crate::pace::natural_second(about), 1),
            charge: model_charge(about).map_or(1.0, |body| body.charge.abs()),
            dimensions: about.start.dimensions,
            dt: about.settings.dt,
        }
    }

    /// Under its gravity, a star of this mass pulls no harder than a new attractor.
    pub fn round_star(self, mass: f64) -> Self {
        Self { mass: self.mass.max(mass / 4.0), ..self }
    }

    /// So many of its units of some dimension.
    pub fn of(&self, amount: f64, dimension: Dimension) -> f64 {
        let units = [self.length, self.mass, self.time, self.charge].into_iter().zip(dimension.powers);
        rounded(amount * units.map(|(unit, power)| unit.powi(power.into())).product::<f64>(), 2)
    }

    /// Gives a value to each part of something blank that needs one.
    pub fn fill(&self, field: &Field, slot: Slot<'_>) {
        let amount = match field.key {
            "radius" | "max" | "ceiling" => 5.0,
            "escape" => 20.0,
            "min" => -5.0,
            "mass" | "gm" => 20.0,
            "length" | "amplitude" => 0.2,
            "rate" | "theta" => 0.5,
            "tolerance" => 1e-3,
            _ => 1.0,
        };
        let value = self.of(amount, field.dimension);
        match slot {
            Slot::Number(number) if *number == 0.0 && (field.required || field.sign == Sign::Positive) => {
                *number = value
            }
            Slot::Vector(vector) if *vector == DVec3::ZERO && field.required => match field.key {
                "min" | "max" => (0..self.dimensions).for_each(|axis| vector[axis] = value),
                _ => vector[if field.axial { 2 } else { 0 }] = value,
            },
            Slot::Structure(structure) => self.fill_all(structure),
            Slot::Choice(choice) => choice.content().into_iter().for_each(|content| self.fill_all(content)),
            _ => {}
        }
    }

    pub fn fill_all(&self, structure: &mut dyn Structure) {
        for (index, field) in structure.form().fields.iter().enumerate() {
            self.fill(field, structure.field(index));
        }
    }

    /// The built-in force that a scene calls by this word.
    pub fn force(&self, word: &str) -> Force {
        let mut force = Force::BLANK;
        force
            .variants()
            .iter()
            .filter(|variant| variant.word == word)
            .for_each(|variant: &Variant| force.choose(variant));
        force.content().into_iter().for_each(|content| self.fill_all(content));
        let softening = Softening::Plummer(Plummer::new(self.of(0.3, Dimension::LENGTH)));
        match &mut force {
            Force::Weight(law) => {
                let up = if self.dimensions == 2 { DVec3::Y } else { DVec3::Z };
                *law = Weight::new(DVec3::ZERO - up * self.of(9.8, Dimension::ACCELERATION));
            }
            Force::Attractor(law) => {
                (law.g, law.softening) = (self.of(1.0, Dimension::GRAVITATIONAL_CONSTANT), softening)
            }
            Force::Mutual(law) => {
                let dimension = if law.is_coulomb() {
                    Dimension::COULOMB_CONSTANT
                } else {
                    Dimension::GRAVITATIONAL_CONSTANT
                };
                (law.constant, law.softening) = (self.of(5.0, dimension), softening);
            }
            // A bounce takes 14 steps, and keeps three quarters of the speed.
            Force::Contact(law) => {
                *law = Contact::new(rounded(0.024 / (self.dt * self.dt), 2), rounded(0.02 / self.dt.abs(), 2))
            }
            _ => {}
        }
        force
    }
}
