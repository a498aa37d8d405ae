//! XYZ: for each frame a count, a comment and the rows. In extended XYZ the comment names the columns.

use super::atoms::{Form, Frame};
use super::builder::{POSITION, VELOCITY};
use super::cells::{self, SPACES, shown};
use super::{Builder, MAX_COLUMNS, TableOptions, frames, header, margins, number};
use crate::glam::DAffine3;
use crate::{Column, Error};

/// The columns of a frame that names none.
const PLAIN: &str = "species:S:1:pos:R:3";

pub(super) fn is_xyz(text: &str, options: &TableOptions) -> bool {
    let mut lines = from_content(text).lines();
    let (Some(_), Some(comment)) = (lines.next().and_then(count), lines.next()) else { return false };
    let row = cells::of_line(lines.next().unwrap_or(""), SPACES);
    let is_atom = row.len() == 4 && !number::is_meant(row[0]) && header::numbers(&row) == 3;
    let is_header = || header::find(text, options).is_some_and(|header| header.names.len() == row.len());
    properties(comment).is_some() || is_atom && options.columns.is_none() && !is_header()
}

fn count(line: &str) -> Option<usize> {
    line.trim().parse().ok()
}

/// From the first line that is neither empty nor a comment.
fn from_content(text: &str) -> &str {
    let start = text.lines().find(|line| cells::has_content(line));
    &text[start.map_or(text.len(), |line| cells::offset(text, line))..]
}

/// The value of `Properties` in a frame's comment.
fn properties(comment: &str) -> Option<&str> {
    let lower = comment.to_ascii_lowercase();
    lower.match_indices("properties").find_map(|(at, key)| {
        let value = comment[at + key.len()..].trim_start().strip_prefix('=')?.trim_start_matches([' ', '"']);
        value.split([' ', '\t', '"']).next().filter(|value| value.contains(':'))
    })
}

pub(super) fn read(text: &str, builder: &mut Builder<'_>) -> Result<(), Error> {
    let mut rest = from_content(text);
    let frames = std::iter::from_fn(|| {
        let first = rest.lines().next()?;
        let count = count(first)?;
        let (comment, rows) = (cells::after_lines(rest, 1), cells::after_lines(rest, 2));
        let mut lines = rows.lines().filter(|line| cells::has_content(line));
        rest = &rows[lines.nth(count).map_or(rows.len(), |next| cells::offset(rows, next))..];
        Some((first, count, comment, &rows[..rows.len() - rest.len()]))
    });
    let (number, (first, count, comment, rows)) = frames::choose(frames, builder)?;
    let arrays = comment.lines().next().and_then(properties).unwrap_or(PLAIN);
    let mut frame = Frame {
        number,
        header: comment,
        names: Vec::new(),
        meanings: Vec::new(),
        cell: DAffine3::IDENTITY,
        count: Some((first, count)),
        rows,
    };
    name_columns(arrays, &mut frame).ok_or_else(|| {
        let why = format!(
            "its properties {} are not a list of name:type:width, up to {MAX_COLUMNS} wide",
            shown(arrays)
        );
        builder.error(builder.place(comment), why + &frames::cure(number))
    })?;
    let read: Vec<_> = frame.meanings.iter().map(|(name, _)| Column::parse(name).is_some()).collect();
    frame.read(builder)?;
    let Some(next) = rest.lines().next().filter(|line| self::count(line).is_none()) else { return Ok(()) };
    if !margins::are_notes(rest, SPACES, &read) {
        let why = format!("frame {number} has more rows than the {count} that it says{}", margins::CURE);
        return Err(builder.error(builder.place(next), why));
    }
    margins::warn_of_notes(next, builder);
    Ok(())
}

fn name_columns(properties: &str, frame: &mut Frame<'_>) -> Option<()> {
    let parts: Vec<_> = properties.split(':').collect();
    let (arrays, []) = parts.as_chunks() else { return None };
    for &[array, _, width] in arrays {
        let width = width.parse().ok().filter(|&width| width <= MAX_COLUMNS - frame.names.len())?;
        for index in 0..width {
            let column = |name: &str| Column::parse(name).map(|column| (column, Form::Plain));
            let meaning = match (array.to_ascii_lowercase().as_str(), width) {
                ("initial_charges", 1) => Some((Column::Charge, Form::Plain)),
                (name, 1) => column(name),
                ("positions", 2 | 3) => Some((POSITION[index], Form::Plain)),
                ("velo" | "velocities", 2 | 3) => Some((VELOCITY[index], Form::Plain)),
                ("momenta", 2 | 3) => Some((VELOCITY[index], Form::Momentum(index))),
                (name, 2 | 3) => column(&format!("{name}{}", POSITION[index])),
                _ => None,
            };
            // `Z` is the atomic number. One warning will do for an unknown array.
            let skipped = ["species", "Z"].contains(&array) || meaning.is_none() && index > 0;
            frame.meanings.push(match meaning {
                _ if skipped => ("_".into(), Form::Plain),
                Some((column, form)) => (column.name().into(), form),
                None => (array.into(), Form::Plain),
            });
            frame.names.push(array.into());
        }
    }
    Some(())
}
