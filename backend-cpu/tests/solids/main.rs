//! The swept bins against all pairs, and the CPU's solids against the scalar form.

mod bins;
mod dice;
mod stage;
