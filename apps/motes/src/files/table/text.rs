//! The rows of a text table.

use super::cells::{self, shown};
use super::number::{self, Evidence};
use super::{Builder, header};
use crate::files::MAX_BODIES;
use crate::{Column, Error};

pub(super) fn read(text: &str, builder: &mut Builder<'_>) -> Result<(), Error> {
    let header = match &builder.options.columns {
        Some(names) => header::given(text, names).ok_or("it has no row of numbers"),
        None if text.trim().is_empty() => Err("it is empty"),
        None => header::find(text).ok_or(
            "no header names a known column, such as x, y, vx, vy or mass: \
             add one, or name the columns in the scene, as in `columns = [\"x\", \"y\"]`",
        ),
    };
    let header = header.map_err(|why| builder.error("", why))?;
    let named_at =
        if builder.options.columns.is_some() { String::new() } else { format!(", line {}", header.lines) };
    let bound = builder.bind(&named_at, &header.names)?;
    let mut rest = text.splitn(header.lines + 1, '\n').nth(header.lines).unwrap_or("");
    let lines = rest.bytes().filter(|&byte| byte == b'\n').count();
    // Empty lines must not reserve more than rows of the same size could fill.
    builder.reserve(if lines > MAX_BODIES { lines } else { (lines + 1).min(rest.len() / 16) })?;

    let place = |cell: &str, index: Option<usize>| {
        let line = text[..cell.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count() + 1;
        let column = index.map(|index| format!(", column {} ({})", index + 1, shown(&header.names[index])));
        format!(", line {line}{}", column.unwrap_or_default())
    };
    let mut marks = DecimalMarks::default();
    let mut warned = vec![false; bound.len()];
    let (mut row, mut first_row) = (Vec::new(), true);
    while !rest.is_empty() {
        let line = rest;
        if !line.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            let (first, after) = line.split_once('\n').unwrap_or((line, ""));
            if cells::comment(first).is_some() {
                rest = after;
                continue;
            }
        }
        rest = cells::split(line, header.delimiter, &mut row);
        // Files that were joined end to end repeat their header.
        if row.iter().all(|cell| is_blank(cell)) || row == header.names {
            continue;
        }
        if row.len() < bound.len() || row[bound.len()..].iter().any(|cell| !cell.is_empty()) {
            let why = format!("{} columns are named, but this row has {}", bound.len(), row.len());
            let commas = header.delimiter == b',' && row.len() > bound.len();
            let hint = if commas { "; with decimal commas, put semicolons between the columns" } else { "" };
            return Err(builder.error(place(line, None), why + hint));
        }
        if std::mem::take(&mut first_row) {
            let line = &place(line, None)[2..];
            if is_units(&row) {
                builder.warn(format_args!("{line} is taken for units, which are ignored"));
                continue;
            }
            if builder.options.columns.is_some() && header.delimiter == b',' && header::is_counting(&row) {
                builder
                    .warn(format_args!("{line} is read as a body; if it is the header of pandas, delete it"));
            }
        }
        let mut body = builder.options.defaults;
        for (index, (&cell, column)) in row.iter().zip(&bound).enumerate() {
            let Some(column) = *column else { continue };
            let here = || place(cell, Some(index));
            if let Some(value) =
                number::parse(cell).or_else(|| flag(cell).filter(|_| column == Column::Fixed))
            {
                marks.note(cell, index);
                builder.set(&mut body, column, value).map_err(|error| builder.error(here(), error))?;
            } else if !cell.is_empty() {
                return Err(builder.error(here(), format_args!("{} is not a number", shown(cell))));
            } else if matches!(column, Column::Id | Column::X | Column::Y | Column::Z) {
                return Err(builder.error(here(), "the cell is empty"));
            } else if !std::mem::replace(&mut warned[index], true) {
                let default = column.get(&body);
                builder
                    .warn(format_args!("empty cells are taken as {default}, the first at{}", &here()[1..]));
            }
        }
        builder.table.bodies.push(body);
    }
    match marks.ambiguous(header.delimiter) {
        Some((cell, index)) => Err(builder.error(
            place(cell, Some(index)),
            format_args!(
                "{} could be a fraction or a number of thousands: \
                 save the table with decimal points and no thousands separators",
                shown(cell)
            ),
        )),
        None => Ok(()),
    }
}

/// Empty, or part of a rule such as Markdown and Astropy draw under a header.
fn is_blank(cell: &str) -> bool {
    cell.is_empty() || cell.len() > 2 && cell.bytes().all(|byte| matches!(byte, b'-' | b'=' | b':'))
}

fn is_units(row: &[&str]) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1
        && row.iter().all(|cell| number::parse(cell).is_none())
        && !row.iter().all(|cell| number::is_meant(cell))
}

fn flag(cell: &str) -> Option<f64> {
    match cell.to_ascii_lowercase().as_str() {
        "true" | "yes" | "t" | ".true." => Some(1.0),
        "false" | "no" | "f" | ".false." => Some(0.0),
        _ => None,
    }
}

/// The first cell, and its column, to give each kind of [`Evidence`].
#[derive(Default)]
struct DecimalMarks<'a>([Option<(&'a str, usize)>; 4]);

impl<'a> DecimalMarks<'a> {
    #[inline]
    fn note(&mut self, cell: &'a str, column: usize) {
        // Once a point is certain, a long cell with a point near its start can tell nothing new.
        let settled = self.0[Evidence::Point as usize].is_some() && cell.len() > 10;
        if !settled && let Some(evidence) = number::evidence(cell) {
            self.0[evidence as usize].get_or_insert((cell, column));
        }
    }

    /// A cell that the rest of the file contradicts, or does not explain.
    fn ambiguous(&self, delimiter: u8) -> Option<(&'a str, usize)> {
        let [point, comma, doubtful_point, doubtful_comma] = self.0;
        let commas_are_decimal = (comma.is_some() || delimiter == b';') && point.or(doubtful_point).is_none();
        doubtful_comma.filter(|_| !commas_are_decimal).or(doubtful_point.filter(|_| comma.is_some()))
    }
}
