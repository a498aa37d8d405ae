//! The rows of a text table.

use super::builder::unreadable;
use super::cells::{self, shown};
use super::frames::Steps;
use super::header::{self, Header};
use super::number::{self, DecimalMarks};
use super::{Builder, MAX_TITLE_LINES, margins, paraview};
use crate::{Body, Column, Error};

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) -> Result<(), Error> {
    let (header, body) = locate(text, builder)?;
    let mut names = paraview::renamed(&header.names);
    let mut steps = Steps::new(&mut names, builder.options);
    let given = builder.options.columns.is_some();
    let named_at = match given {
        true => String::new(),
        false => format!(", line {}", header.lines),
    };
    let bound = builder.bind(&named_at, &names)?;
    if steps.column.is_none() {
        let lines = body.bytes().filter(|&byte| byte == b'\n').count();
        // Empty lines must not reserve more than rows of the same size could fill.
        builder.reserve(if lines > builder.most_rows() {
            lines
        } else {
            (lines + 1).min(body.len() / 16)
        })?;
    }

    let read: Vec<_> = bound.iter().map(Option::is_some).collect();
    let mut rows =
        Rows { header: &header, filled: vec![false; bound.len()], bound, marks: DecimalMarks::default() };
    let (mut rest, mut row, mut count, mut first_row) = (body, Vec::new(), 0, true);
    // What follows the last good row.
    let mut below = body;
    while !rest.is_empty() {
        let line = rest;
        if !line.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && line.lines().next().and_then(cells::comment).is_some()
        {
            rest = cells::after_lines(line, 1);
            continue;
        }
        rest = cells::split(line, header.delimiter, &mut row);
        // Files that were joined end to end repeat their header.
        if row.iter().all(|cell| is_blank(cell)) || row == header.names {
            continue;
        }
        if count > 0 && is_totals(&row) && margins::are_notes(rest, header.delimiter, &read) {
            margins::warn_of_notes(line, builder);
            break;
        }
        let fits = rows.fit(&row);
        if fits.is_ok() && std::mem::take(&mut first_row) && !rows.starts_with(line, &row, builder) {
            continue;
        }
        let parsed = match fits {
            Ok(()) => rows.body(&row, builder),
            Err(why) => Err(builder.error(builder.place(line), why + margins::CURE)),
        };
        match parsed {
            Ok(parsed) if steps.column.is_none_or(|index| steps.admits(row[index].as_bytes(), builder)) => {
                builder.push(parsed)?;
            }
            Ok(_) => {}
            Err(_) if count > 0 && margins::are_notes(below, header.delimiter, &read) => {
                margins::warn_of_notes(line, builder);
                break;
            }
            Err(error) => return Err(error),
        }
        below = rest;
        count += 1;
    }
    if let Some((cell, index)) = rows.marks.ambiguous(header.delimiter) {
        let why = "could be a fraction or a number of thousands: \
                   save the table with decimal points and no thousands separators";
        let place = builder.place_of_cell(cell, index, &header.names);
        return Err(builder.error(place, format_args!("{} {why}", shown(cell))));
    }
    margins::check_titles(&text[..text.len() - body.len()], body, count, builder)?;
    steps.finish(builder)
}

/// The header, whose `lines` count from the top of the file, and the text below it.
fn locate<'a>(text: &'a str, builder: &Builder<'a>) -> Result<(Header, &'a str), Error> {
    let above = builder.line_of(text) - 1;
    let (found, why) = match &builder.options.columns {
        Some(names) => (header::given(text, names, builder.options), "it has no row of numbers"),
        None if text.trim().is_empty() => (None, "it is empty"),
        None => (
            header::find(text, builder.options),
            "no header names a known column, such as x, y, vx, vy or mass: \
             add one, or name the columns in the scene, as in `columns = [\"x\", \"y\"]`",
        ),
    };
    if let Some(header) = found {
        let body = cells::after_lines(text, header.lines);
        return Ok((Header { lines: above + header.lines, ..header }, body));
    }
    let over_the_chosen =
        || header::find(builder.whole, builder.options).filter(|header| header.lines <= above);
    match (above > 0 && builder.options.columns.is_none()).then(over_the_chosen).flatten() {
        Some(header) => Ok((header, text)),
        None if text.lines().nth(MAX_TITLE_LINES).is_some() => Err(builder.error(
            "",
            format_args!("{why}. The limit is {MAX_TITLE_LINES} lines above the first row{}", margins::CURE),
        )),
        None => Err(builder.error("", why)),
    }
}

/// Turns cells into bodies.
struct Rows<'a, 'h> {
    header: &'h Header,
    bound: Vec<Option<Column>>,
    /// The columns in which an empty cell has been warned of.
    filled: Vec<bool>,
    marks: DecimalMarks<'a>,
}

impl<'a> Rows<'a, '_> {
    #[inline]
    fn fit(&self, row: &[&str]) -> Result<(), String> {
        let width = self.bound.len();
        if row.len() >= width && row[width..].iter().all(|cell| cell.is_empty()) {
            return Ok(());
        }
        let commas = self.header.delimiter == b',' && row.len() > width;
        let hint = if commas { "; with decimal commas, put semicolons between the columns" } else { "" };
        Err(format!("{width} columns are named, but this row has {}{hint}", row.len()))
    }

    /// Whether the first row is a body.
    fn starts_with(&self, line: &str, row: &[&str], builder: &mut Builder<'_>) -> bool {
        let number = builder.line_of(line);
        if is_units(row) {
            builder.warn(format_args!("line {number} is taken for units, which are ignored"));
            return false;
        }
        if builder.options.columns.is_some() && self.header.delimiter == b',' && header::is_counting(row) {
            builder.warn(format_args!(
                "line {number} is read as a body; if it is the header of pandas, delete it"
            ));
        }
        builder.unknown.retain(|&index| number::is_meant(row[index]));
        true
    }

    #[inline]
    fn body(&mut self, row: &[&'a str], builder: &mut Builder<'_>) -> Result<Body, Error> {
        let mut body = builder.options.defaults;
        for (index, (&cell, column)) in row.iter().zip(&self.bound).enumerate() {
            let Some(column) = *column else { continue };
            let here = |builder: &Builder<'_>| builder.place_of_cell(cell, index, &self.header.names);
            let flag = || number::flag(cell).filter(|_| column == Column::Fixed);
            if let Some(value) =
                number::parse(cell).or_else(flag).or_else(|| unreadable(column).filter(|_| !cell.is_empty()))
            {
                self.marks.note(cell, index);
                builder.set(&mut body, column, value).map_err(|error| builder.error(here(builder), error))?;
            } else if !cell.is_empty() {
                let cure = if number::is_meant(cell) { "" } else { margins::CURE };
                return Err(
                    builder.error(here(builder), format_args!("{} is not a number{cure}", shown(cell)))
                );
            } else if matches!(column, Column::Id | Column::X | Column::Y | Column::Z) {
                return Err(builder.error(here(builder), "the cell is empty"));
            } else if !std::mem::replace(&mut self.filled[index], true) {
                let (default, place) = (column.get(&body), here(builder));
                builder.warn(format_args!("empty cells are taken as {default}, the first at{}", &place[1..]));
            }
        }
        Ok(body)
    }
}

/// Empty, or part of a rule such as Markdown and Astropy draw under a header.
fn is_blank(cell: &str) -> bool {
    cell.is_empty() || cell.len() > 2 && cell.bytes().all(|byte| matches!(byte, b'-' | b'=' | b':'))
}

/// What a spreadsheet adds under a table.
fn is_totals(row: &[&str]) -> bool {
    ["total", "totals", "sum"].iter().any(|label| row[0].trim_end_matches(':').eq_ignore_ascii_case(label))
}

fn is_units(row: &[&str]) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1
        && row.iter().all(|cell| number::parse(cell).is_none())
        && !row.iter().all(|cell| number::is_meant(cell))
}
