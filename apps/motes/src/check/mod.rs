//! What makes a world valid. Backends trust their input, so scenes and edits both come through here.

mod advice;
mod backwards;
mod blame;
mod boundary;
mod formulas;
mod idle;
mod integrator;
mod packing;
mod range;
mod rounding;
mod scales;
mod settings;
mod soft;
mod solids;
mod solver;
mod walls;

pub use advice::{Advice, advice};
pub use blame::{blow_up, energy_cure};
pub use integrator::primary;
pub use range::Range;
pub use rounding::swallowed;

pub(crate) use crate::error::Complaint;

pub type Checked = Result<(), Complaint>;

fn require(holds: bool, path: &str, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Complaint::new(path, message)) }
}
