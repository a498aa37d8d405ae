//! The forces that are written as [formulas](crate::Formulas).

use crate::declare::{Dimension, Field, declare};

/// A formula for one body: its force, its energy, or the magnetic field where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormulaForce {
    /// Its place among the rules' [`formulas`](crate::Rules::formulas).
    pub formula: u32,
}

declare! {
    FormulaForce::new(formula);
    1 formula = 0 => Field::UNLISTED,
}

impl FormulaForce {
    /// The force of the formula at this place.
    pub const fn new(formula: u32) -> Self {
        Self { formula }
    }
}

/// A formula for the energy of two bodies, which acts between any that are nearer than a cutoff.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairForce {
    /// Its place among the rules' [`formulas`](crate::Rules::formulas).
    pub formula: u32,
    /// Bodies that are this far apart, or farther, feel nothing.
    pub cutoff: f64,
}

declare! {
    PairForce::new(formula, cutoff);
    1 formula = 0 => Field::UNLISTED,
    2 cutoff = 0.0 => Field::of(Dimension::LENGTH, "Bodies that are farther apart feel nothing.").required().positive(),
}

impl PairForce {
    /// The force of the formula at this place.
    pub const fn new(formula: u32, cutoff: f64) -> Self {
        Self { formula, cutoff }
    }
}
