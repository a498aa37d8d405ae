//! Charges stay in their metal, spread as electrostatics says, recombine nearest first and are emitted on
//! time.

mod bench;
mod capture;
mod confinement;
mod electrostatics;
mod emitters;
mod recombination;
mod reports;
