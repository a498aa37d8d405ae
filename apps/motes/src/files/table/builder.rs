//! What all kinds of table share: the meaning of names, the checks on values, and the wording of places.

use std::cell::Cell;
use std::fmt::Display;

use super::{MAX_COLUMNS, Table, TableOptions, cells, header};
use crate::column::{MASSLESS, with_inertia};
use crate::glam::DVec3;
use crate::spread::Store;
use crate::{Body, Column, Error, memory};

pub(super) const POSITION: [Column; 3] = [Column::X, Column::Y, Column::Z];
pub(super) const VELOCITY: [Column; 3] = [Column::Vx, Column::Vy, Column::Vz];

pub(super) struct Builder<'a> {
    name: &'a str,
    /// All of a text file, whichever lines were chosen.
    pub whole: &'a str,
    pub options: &'a TableOptions,
    /// All but the bodies, which follow the `earlier` ones in the store.
    pub table: Table,
    store: &'a mut Store,
    earlier: usize,
    /// The places of the columns whose names are unknown, and that hold numbers as far as the reader knows.
    pub unknown: Vec<usize>,
    /// The optional columns with an invalid value, as bits: in the row being read, and in those that were kept.
    /// Release 1 ignored such a column, so it is still no error.
    invalid_in_row: Cell<u64>,
    invalid: u64,
}

impl<'a> Builder<'a> {
    pub fn new(name: &'a str, whole: &'a str, options: &'a TableOptions, store: &'a mut Store) -> Self {
        Self {
            name,
            whole,
            options,
            table: Table::default(),
            earlier: store.len(),
            store,
            unknown: Vec::new(),
            invalid_in_row: Cell::new(0),
            invalid: 0,
        }
    }

    pub fn chosen_lines(&self) -> Result<&'a str, Error> {
        let Some([first, last]) = self.options.lines else { return Ok(self.whole) };
        let count = self.whole.lines().count();
        if first == 0 || first > last || last > count {
            let why =
                format!("`lines` is [{first}, {last}], but must go upwards within its lines 1 to {count}");
            return Err(self.error("", why));
        }
        let from_first = cells::after_lines(self.whole, first - 1);
        Ok(&from_first[..from_first.len() - cells::after_lines(from_first, last + 1 - first).len()])
    }

    /// The number of the line on which a part of the file begins. It takes a pass over the file.
    pub fn line_of(&self, part: &str) -> usize {
        self.whole[..cells::offset(self.whole, part)].matches('\n').count() + 1
    }

    /// Reads like ", line 3".
    pub fn place(&self, part: &str) -> String {
        format!(", line {}", self.line_of(part))
    }

    pub fn place_of_cell(&self, cell: &str, index: usize, names: &[String]) -> String {
        format!("{}, column {} ({})", self.place(cell), index + 1, cells::shown(&names[index]))
    }

    /// `place` is empty, or begins with a comma.
    pub fn error(&self, place: impl Display, why: impl Display) -> Error {
        Error::input(format!("{}{place}: {why}", self.name))
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.table.warnings.push(format!("{}: {warning}", self.name));
    }

    /// The column that each name stands for.
    pub fn bind(&mut self, place: &str, names: &[String]) -> Result<Vec<Option<Column>>, Error> {
        if names.len() > MAX_COLUMNS {
            return Err(self.error(place, format_args!("more than the limit of {MAX_COLUMNS} columns")));
        }
        let mut bound: Vec<Option<Column>> = Vec::new();
        self.table.columns.clear();
        for name in names {
            let column = self.options.column(header::without_unit(name));
            let shown = cells::shown(name);
            if let Some(column) =
                column.filter(|&column| column.is_optional() && bound.contains(&Some(column)))
            {
                self.warn(format_args!("the column {shown} is ignored, as an earlier one gives {column}"));
                bound.push(None);
                continue;
            }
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
                let hint = hint.filter(|_| !self.options.elements);
                self.warn(format_args!("the unknown column {shown} is ignored{}", hint.unwrap_or_default()));
                self.unknown.push(bound.len());
            }
            bound.push(column);
        }
        if self.table.columns.is_empty() {
            return Err(self.error(place, "no column has a known name, such as x, y, vx, vy or mass"));
        }
        Ok(bound)
    }

    pub fn reserve(&mut self, rows: usize) -> Result<(), Error> {
        if rows > self.most_rows() {
            return Err(self.error("", format_args!("more than the limit of {} rows", self.most_rows())));
        }
        memory::ensure_each(self.store.share_of(rows), memory::STATE, "read")
            .map_err(|why| self.error("", why))?;
        self.store.try_reserve(rows).map_err(|error| self.error("", error))
    }

    pub fn most_rows(&self) -> usize {
        self.store.limit().saturating_sub(self.earlier)
    }

    /// Drops the rows so far.
    pub fn start_again(&mut self) {
        self.store.truncate(self.earlier);
    }

    #[inline]
    pub fn set(&self, body: &mut Body, column: Column, value: f64) -> Result<(), Error> {
        let outcome = match column.exists_in(self.options.dimensions) {
            // The column may stand for an element, so the message must not name it.
            true if self.options.elements && !value.is_finite() => {
                Err(Error::input("must be a finite number"))
            }
            true if column == Column::Mass && value == 0.0 && self.may_have_tracers() => {
                body.mass = 0.0;
                Ok(())
            }
            true => column.set(body, value),
            false if value == 0.0 => Ok(()),
            false => {
                Err(Error::input(format!("{column} is {value:?} in a flat scene: set `dimensions = 3`")))
            }
        };
        if outcome.is_err() && column.is_optional() {
            self.invalid_in_row.update(|bits| bits | 1 << column as u32);
            return Ok(());
        }
        outcome
    }

    fn may_have_tracers(&self) -> bool {
        self.options.defaults.tracer || self.table.columns.contains(&Column::Tracer)
    }

    #[inline]
    pub fn push(&mut self, body: Body) -> Result<(), Error> {
        if self.store.len() >= self.store.limit() {
            return self.reserve(usize::MAX);
        }
        self.store.try_reserve(1).map_err(|error| self.error("", error))?;
        self.store.push(body);
        self.invalid |= self.invalid_in_row.get();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Table, Error> {
        let (invalid, span) = (self.invalid, self.earlier..self.store.len());
        for column in Column::optional().filter(|&column| invalid & 1 << column as u32 != 0) {
            let default = column.get(&self.options.defaults);
            self.store.stretch(span.clone()).update(|body| column.set_unchecked(body, default));
            self.table.columns.retain(|&known| known != column);
            self.warn(format_args!(
                "the column `{column}` is ignored, as not every value is {}",
                column.rule()
            ));
        }
        let give_inertia = |row, body: &mut Body| {
            if body.mass == 0.0 {
                *body = with_inertia(*body);
            }
            if body.mass == 0.0 { Err(row) } else { Ok(()) }
        };
        if let Err(row) = self.store.stretch(span.clone()).try_update(give_inertia) {
            return Err(self.error(
                format_args!(", row {}", row + 1),
                format_args!("mass must be positive, not 0{MASSLESS}"),
            ));
        }
        let rows = span.len();
        let placed = self.options.elements
            || self.options.defaults.position != DVec3::ZERO
            || POSITION.iter().any(|column| self.table.columns.contains(column));
        const UNPLACED: &str = "no column is known as x, y or z, so every body";
        if rows == 0 {
            self.warn("it has no rows");
        } else if !placed && self.unknown.len() > usize::from(rows == 1) {
            // One body may well be meant for the origin, and one column of numbers is hardly its position.
            let cure =
                "rename the columns, or list them all in the scene, as in `columns = [\"x\", \"y\", \"_\"]`";
            return Err(self.error("", format_args!("{UNPLACED} would be at the origin: {cure}")));
        } else if !placed && rows > 1 {
            self.warn(format_args!("{UNPLACED} is at the origin"));
        }
        Ok(self.table)
    }
}

/// What stands for a cell that is no number, if that is no error: a value that [`Builder::set`] finds invalid.
pub(super) fn unreadable(column: Column) -> Option<f64> {
    column.is_optional().then_some(f64::NAN)
}
