//! What makes a world valid. Backends trust their input, so scenes and edits both come through here.

mod advice;
mod backwards;
mod blame;
mod boundary;
mod idle;
mod integrator;
mod range;
mod rounding;
mod scales;
mod settings;
mod soft;
mod solids;
mod solver;
mod walls;

use std::fmt;

pub use advice::{Advice, advice};
pub use blame::{blow_up, energy_cure};
pub use integrator::primary;
pub use range::Range;
pub use rounding::swallowed;

use crate::Error;

/// What is wrong, or unwise, at a dotted path such as `forces.0.rate`.
#[derive(Clone, Debug)]
pub(crate) struct Complaint {
    pub path: String,
    pub message: String,
}

impl Complaint {
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into() }
    }

    /// The same, seen from the table or list that holds it at `key`.
    pub fn within(self, key: impl fmt::Display) -> Self {
        let path = if self.path.is_empty() { key.to_string() } else { format!("{key}.{}", self.path) };
        Self { path, ..self }
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.escape_debug())?;
        }
        f.write_str(&self.message)
    }
}

impl From<Complaint> for Error {
    fn from(complaint: Complaint) -> Self {
        Self::input(complaint.to_string())
    }
}

pub type Checked = Result<(), Complaint>;

fn require(holds: bool, path: &str, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Complaint::new(path, message)) }
}
