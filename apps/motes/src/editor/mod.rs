//! What the viewer needs to edit worlds, and to keep them where there are no files.

mod wire;

pub use wire::Wire;

use crate::check::{self, Range};
use crate::files::Format;
use crate::files::formats::write_table;
use crate::{Column, Settings, State};

/// What a scene that began here would say of its accuracy over so many steps.
pub fn doubts(state: &State, settings: &Settings, steps: u64) -> Vec<String> {
    check::advice(&Range::new(state.precision, state.dimensions), settings, state.list(), steps).doubts()
}

/// The bodies as a CSV file.
pub fn csv(state: &State) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_table(&mut bytes, state, &Column::used_by(&state.bodies), Format::Csv)
        .expect("a vector takes any bytes");
    bytes
}
