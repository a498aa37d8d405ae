//! What the viewer needs to edit worlds, and to keep them where there are no files.

mod wire;

pub use wire::Wire;

use crate::check::{self, Range};
use crate::files::Format;
use crate::files::formats::write_table;
use crate::{Settings, State};

/// What a scene that began here would say of its accuracy over so many steps.
pub fn doubts(state: &State, settings: &Settings, steps: u64) -> Vec<String> {
    let advice =
        check::advice(&Range::new(state.precision, state.dimensions), settings, &state.bodies, steps);
    advice.accuracy.iter().map(ToString::to_string).collect()
}

/// The bodies as a CSV file.
pub fn csv(state: &State) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_table(&mut bytes, state, Format::Csv).expect("a vector takes any bytes");
    bytes
}
