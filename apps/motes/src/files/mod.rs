//! Tables, results, trajectories and checkpoints.

pub(crate) mod checkpoint;
mod clumps;
mod formats;
mod input;
mod log;
mod output;
mod series;
mod stream;
mod table;
mod trajectory;

pub use checkpoint::{Checkpoint, Fingerprint};
pub use clumps::{Clump, Orbit, clump_labels, clumps, write_clumps};
pub use formats::{write_accelerations, write_state};
pub use input::{MAX_BODIES, MAX_FILE_BYTES, decode_text, read_text};
pub use output::{Output, check_output, write_atomically};
pub use stream::{Mark, Stream};
pub use table::{Table, TableOptions, parse_table, read_table};
pub use trajectory::Trajectory;

pub(crate) use input::read_bytes;
pub(crate) use log::EventLog;
pub(crate) use output::Format;
pub(crate) use series::{Chart, Series};
