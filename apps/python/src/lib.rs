//! The native part of the Python package. It takes checked, contiguous arrays, and `python/motes` is the public face.

mod data;
mod gravity;
mod host;
mod results;
mod world;

/// The native part of `motes`.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use motes::{Builtin, Column};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::gravity::gravity;
    #[pymodule_export]
    use crate::host::forked;
    #[pymodule_export]
    use crate::world::{Snapshot, World};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_STEPS: u64 = motes::limits::MOST_STEPS;

    /// Carries out a command line, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, line: Vec<OsString>) -> PyResult<u8> {
        py.detach(|| crate::host::guarded(|| Ok(motes_cli::main(line))))
    }

    /// The name and the description of each built-in scene.
    #[pyfunction]
    fn scenes() -> Vec<(&'static str, String)> {
        Builtin::ALL.iter().map(|scene| (scene.name, scene.description())).collect()
    }

    /// The names of the columns that a world has.
    #[pyfunction]
    fn columns(dimensions: usize) -> Vec<&'static str> {
        Column::ALL.iter().filter(|column| column.exists_in(dimensions)).map(|column| column.name()).collect()
    }

    /// The column that a table's heading stands for.
    #[pyfunction]
    fn column_named(heading: &str) -> Option<&'static str> {
        Column::parse(heading).map(Column::name)
    }
}
