//! Tables of bodies, as people and their programs save them.

mod cells;
mod header;
mod npy;
mod number;
mod text;

use std::path::Path;

use super::input::read_bytes;
use super::{MAX_BODIES, MAX_FILE_BYTES, decode_text};
use crate::{Body, Column, Error};

const MAX_COLUMNS: usize = 1024;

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
}

impl TableOptions {
    /// For a table with a header, and the usual defaults.
    pub fn new(dimensions: usize) -> Self {
        Self { dimensions, columns: None, defaults: Body::default() }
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

/// Reads a text table or a NumPy `.npy` file.
///
/// # Errors
///
/// If the file cannot be read, or as for [`parse_table`].
pub fn read_table(path: impl AsRef<Path>, options: &TableOptions) -> Result<Table, Error> {
    let path = path.as_ref();
    parse_table(&path.display().to_string(), &read_bytes(path, MAX_FILE_BYTES)?, options)
}

/// Reads the contents of such a file. Messages call it `name`.
///
/// # Errors
///
/// If no column is known, or a value is malformed or not allowed. The message names its line and column.
pub fn parse_table(name: &str, bytes: &[u8], options: &TableOptions) -> Result<Table, Error> {
    let mut builder = Builder { name, options, table: Table::default() };
    if bytes.starts_with(npy::MAGIC) {
        npy::read(bytes, &mut builder)?;
    } else {
        text::read(&decode_text(name, bytes)?, &mut builder)?;
    }
    if builder.table.bodies.is_empty() {
        builder.warn("it has no rows");
    }
    Ok(builder.table)
}

/// What the two kinds of file share: the meaning of names, and the checks on values.
struct Builder<'a> {
    name: &'a str,
    options: &'a TableOptions,
    table: Table,
}

impl Builder<'_> {
    /// `place` is empty, or reads like ", line 3".
    fn error(&self, place: impl std::fmt::Display, why: impl std::fmt::Display) -> Error {
        Error::input(format!("{}{place}: {why}", self.name))
    }

    fn warn(&mut self, warning: impl std::fmt::Display) {
        self.table.warnings.push(format!("{}: {warning}", self.name));
    }

    /// The column that each name stands for.
    fn bind(&mut self, place: &str, names: &[String]) -> Result<Vec<Option<Column>>, Error> {
        if names.len() > MAX_COLUMNS {
            return Err(self.error(place, format_args!("more than the limit of {MAX_COLUMNS} columns")));
        }
        let mut bound: Vec<Option<Column>> = Vec::new();
        for name in names {
            let column = Column::parse(header::without_unit(name));
            let shown = cells::shown(name);
            if let Some(column) = column {
                if let Some(first) = bound.iter().position(|&other| other == Some(column)) {
                    let (first, second) = (first + 1, bound.len() + 1);
                    let why =
                        format!("columns {first} and {second} ({shown}) both give {column}: rename one");
                    return Err(self.error(place, why));
                }
                if header::without_unit(name) != name {
                    self.warn(format_args!(
                        "the unit of column {shown} is ignored: values are used as they stand"
                    ));
                }
                self.table.columns.push(column);
            } else if !(matches!(name.as_str(), "" | "_") || name.starts_with("Unnamed: ")) {
                // `x_km` and `x/km` are nearer to `x` than their spelling says.
                let stem = name.split(['_', '/', ' ']).next().and_then(Column::parse);
                let hint =
                    stem.or_else(|| Column::suggest(name)).map(|near| format!("; did you mean `{near}`?"));
                self.warn(format_args!("the unknown column {shown} is ignored{}", hint.unwrap_or_default()));
            }
            bound.push(column);
        }
        if self.table.columns.is_empty() {
            return Err(self.error(place, "no column has a known name, such as x, y, vx, vy or mass"));
        }
        Ok(bound)
    }

    fn reserve(&mut self, rows: usize) -> Result<(), Error> {
        if rows > MAX_BODIES {
            return Err(self.error("", format_args!("more than the limit of {MAX_BODIES} rows")));
        }
        self.table.bodies.try_reserve_exact(rows).map_err(|error| self.error("", error))
    }

    #[inline]
    fn set(&self, body: &mut Body, column: Column, value: f64) -> Result<(), Error> {
        match column.exists_in(self.options.dimensions) {
            true => column.set(body, value),
            false if value == 0.0 => Ok(()),
            false => {
                Err(Error::input(format!("{column} is {value:?} in a flat scene: set `dimensions = 3`")))
            }
        }
    }
}
