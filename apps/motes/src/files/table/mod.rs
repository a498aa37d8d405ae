//! Tables of bodies, as people and their programs save them.

mod atoms;
mod builder;
mod cells;
mod frames;
mod header;
mod horizons;
mod lammps;
mod margins;
mod npy;
mod number;
mod paraview;
mod text;
mod xyz;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use self::builder::Builder;
use super::input::read_bytes;
use super::{MAX_FILE_BYTES, decode_text};
use crate::spread::Store;
use crate::{Body, Column, Elements, Error};

const MAX_COLUMNS: usize = 1024;
/// The most lines above a table's first row.
const MAX_TITLE_LINES: usize = 10_000;

/// How to read a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableOptions {
    /// 2 or 3. In two dimensions a z column may be there, but only with zeros.
    pub dimensions: usize,
    /// The names of the columns, in place of a header. `_` skips a column.
    pub columns: Option<Vec<String>>,
    /// Gives what the table lacks, the id included.
    pub defaults: Body,
    /// The first and the last line to read, counted from 1. The header may be among them or above them.
    pub lines: Option<[usize; 2]>,
    /// Which frame to read, counted from 0. Without it, the last; but a CSV or `.npy` file gives all its rows.
    pub frame: Option<usize>,
    /// Whether a CSV or `.npy` trajectory gives only its last frame, too.
    pub(crate) one_frame: bool,
    /// Whether it has orbital elements, which then take the places of the position and the velocity.
    pub(crate) elements: bool,
}

impl TableOptions {
    /// For a table with a header, and the usual defaults.
    pub fn new(dimensions: usize) -> Self {
        Self {
            dimensions,
            columns: None,
            defaults: Body::default(),
            lines: None,
            frame: None,
            one_frame: false,
            elements: false,
        }
    }

    /// The column that a name stands for.
    fn column(&self, name: &str) -> Option<Column> {
        /// Ours, and those of JPL's small-body database.
        const ELEMENTS: [[&str; 6]; 2] = [Elements::NAMES, ["a", "e", "i", "om", "w", "ma"]];
        if !self.elements {
            return Column::parse(name);
        }
        // Only capitals tell REBOUND's names apart, and its mean anomaly from a mass. JPL's `q` is no charge.
        let name = match name.trim() {
            "Omega" => "node",
            "omega" => "peri",
            "M" => "anomaly",
            "q" => return None,
            name => name,
        };
        let places = [builder::POSITION, builder::VELOCITY].concat();
        let element =
            ELEMENTS.iter().find_map(|names| names.iter().position(|known| name.eq_ignore_ascii_case(known)));
        element
            .map(|element| places[element])
            .or(Column::parse(name).filter(|column| !places.contains(column)))
    }
}

/// A table that has been read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// One for each row, in the file's order.
    pub bodies: Vec<Body>,
    /// The known columns that the file has, in its order.
    pub columns: Vec<Column>,
    /// What was ignored or filled in, for the user to see.
    pub warnings: Vec<String>,
}

/// Reads a text table, a NumPy `.npy` file, XYZ, a LAMMPS dump, ParaView's CSV or a vector table of JPL Horizons.
///
/// # Errors
///
/// If the file cannot be read, or as for [`parse_table`].
pub fn read_table(path: impl AsRef<Path>, options: &TableOptions) -> Result<Table, Error> {
    let mut store = Store::default();
    read_table_into(&mut store, path.as_ref(), options)
        .map(|table| Table { bodies: store.into_vec(), ..table })
}

/// The same with the bodies added to a store. A NumPy file is read in pieces, and a text all at once.
pub(crate) fn read_table_into(
    store: &mut Store,
    path: &Path,
    options: &TableOptions,
) -> Result<Table, Error> {
    let (name, mut start) = (path.display().to_string(), [0; npy::MAGIC.len()]);
    let array = path.is_file().then(|| File::open(path).ok()).flatten();
    match array.filter(|mut file| file.read_exact(&mut start).is_ok() && start == npy::MAGIC) {
        Some(file) => npy::read(file, Builder::new(&name, "", options, store)),
        None => parse_table_into(store, &name, &read_bytes(path, MAX_FILE_BYTES)?, options),
    }
}

/// Reads the contents of such a file. Messages call it `name`.
///
/// # Errors
///
/// If no column is known, a value is malformed or not allowed, or a body might be lost or invented. The message
/// names the line and the column.
pub fn parse_table(name: &str, bytes: &[u8], options: &TableOptions) -> Result<Table, Error> {
    let mut store = Store::default();
    parse_table_into(&mut store, name, bytes, options)
        .map(|table| Table { bodies: store.into_vec(), ..table })
}

/// The same with the bodies added to a store.
pub(crate) fn parse_table_into(
    store: &mut Store,
    name: &str,
    bytes: &[u8],
    options: &TableOptions,
) -> Result<Table, Error> {
    if bytes.starts_with(npy::MAGIC) {
        return npy::read(Cursor::new(bytes), Builder::new(name, "", options, store));
    }
    let whole = decode_text(name, bytes)?;
    let mut builder = Builder::new(name, &whole, options, store);
    let text = builder.chosen_lines()?;
    let marked = |mark| text.lines().take(MAX_TITLE_LINES).any(|line| line.trim_start().starts_with(mark));
    if marked(lammps::ATOMS) {
        lammps::read(text, &mut builder)?;
    } else if marked(horizons::START) {
        horizons::read(text, &mut builder)?;
    } else if xyz::is_xyz(text, options) {
        xyz::read(text, &mut builder)?;
    } else {
        text::read(text, &mut builder)?;
    }
    builder.finish()
}
