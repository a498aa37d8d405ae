//! Tables, results, trajectories and checkpoints. A file's extension chooses its format.
//!
//! ```
//! use motes::{Scene, files};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("bodies.csv");
//! files::write_state(&path, Scene::load("swarm")?.state())?;
//! let table = files::read_table(&path, &files::TableOptions::new(2))?;
//! assert_eq!(table.bodies.len(), 24);
//! # Ok::<(), motes::Error>(())
//! ```

pub(crate) mod checkpoint;
mod disk;
pub(crate) mod formats;
mod input;
mod log;
pub(crate) mod output;
mod stream;
mod table;

pub use checkpoint::Checkpoint;
pub use formats::{write_accelerations, write_state};
#[doc(hidden)]
pub use input::{MAX_BODIES, MAX_FILE_BYTES};
pub use output::{Output, check_output, write_atomically};
pub use table::{Table, TableOptions, parse_table, read_table};

// These need pictures and measurements, so they are defined in a higher layer. Only their paths are here.
pub use crate::run::catalogue::write_clumps;
pub use crate::run::trajectory::Trajectory;

pub(crate) use checkpoint::Fingerprint;
pub(crate) use input::{decode_text, read_bytes, read_text};
pub(crate) use log::EventLog;
pub(crate) use output::Format;
pub(crate) use stream::{Mark, Stream};
pub(crate) use table::{parse_table_into, read_table_into};
