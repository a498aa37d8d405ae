//! Finding a text table's header, its delimiter and its first row, below any titles and comments.

use super::cells::{self, SPACES};
use super::{MAX_TITLE_LINES, TableOptions, margins, number, paraview};
use crate::Column;

/// In the order in which they are believed: a comma may also be a decimal mark.
const DELIMITERS: [u8; 5] = [b';', b'\t', b'|', b',', SPACES];

pub(super) struct Header {
    pub names: Vec<String>,
    pub delimiter: u8,
    /// How many lines come before the rows.
    pub lines: usize,
}

/// `x` of `x [m]` or `x (m)`.
pub(super) fn without_unit(name: &str) -> &str {
    name.split_once(['[', '(']).filter(|_| name.ends_with([']', ')'])).map_or(name, |(name, _)| name)
}

/// `x y` of a comment such as `columns: x y`.
fn without_label(comment: &str) -> &str {
    let is_label = |word: &str| word.trim().chars().all(char::is_alphabetic) && Column::parse(word).is_none();
    comment.split_once(": ").filter(|(word, _)| is_label(word)).map_or(comment, |(_, names)| names)
}

/// Where spaces part the names, they also part `x [km]`.
fn with_units_joined(cells: &[&str], delimiter: u8) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for cell in cells {
        let unit = delimiter == SPACES && !cell.is_empty() && without_unit(cell).is_empty();
        match names.last_mut() {
            Some(name) if unit => *name += &format!(" {cell}"),
            _ => names.push((*cell).into()),
        }
    }
    names
}

fn known_columns(names: &[&str], options: &TableOptions) -> usize {
    let column = |name: &&str| options.column(without_unit(name)).or_else(|| paraview::coordinate(name));
    let columns: Vec<_> = names.iter().filter_map(column).collect();
    Column::ALL.iter().filter(|column| !column.is_optional() && columns.contains(column)).count()
}

pub(super) fn numbers(cells: &[&str]) -> usize {
    cells.iter().filter(|cell| number::parse(cell).is_some()).count()
}

/// The delimiter that makes the most sense of a row of about `width` cells.
pub(super) fn delimiter_of(row: &str, width: usize) -> u8 {
    let sense = |&delimiter: &u8| {
        let cells = cells::of_line(row, delimiter);
        let splits = delimiter == SPACES || row.contains(char::from(delimiter));
        let firm = matches!(delimiter, b';' | b'|') && cells.len() > 1;
        (splits, firm, cells.len() == width, numbers(&cells))
    };
    DELIMITERS.into_iter().rev().max_by_key(sense).unwrap_or(SPACES)
}

/// The header is the line above the first row that names the most columns. A plain line wins over a comment.
pub(super) fn find(text: &str, options: &TableOptions) -> Option<Header> {
    let mut best: Option<((bool, usize), Header)> = None;
    // The widest line of numbers above any header. A count or a time may stand there, but not a row.
    let mut preamble = 0;
    for (index, line) in
        text.lines().enumerate().take(MAX_TITLE_LINES).filter(|(_, line)| !line.trim().is_empty())
    {
        let comment = cells::comment(line);
        let width = best.as_ref().map_or(2, |(_, header)| header.names.len());
        let delimiter = delimiter_of(line, width);
        let row = cells::of_line(line, delimiter);
        let names = comment.map_or(line, without_label);
        let known = |&delimiter: &u8| {
            let known = known_columns(&cells::of_line(names, delimiter), options);
            // Tabs that only align leave gaps between the names.
            if delimiter == b'\t' && names.trim().contains("\t\t") { known.saturating_sub(1) } else { known }
        };
        let split_by = DELIMITERS.into_iter().rev().max_by_key(known).unwrap_or(SPACES);
        let names = cells::of_line(names, split_by);
        let known = known_columns(&names, options);
        let is_row = numbers(&row) == row.len() && row.len() >= width.min(2)
            || best.is_some() && row.len() == width && numbers(&row) > known;
        if comment.is_none() && is_row {
            let Some((_, mut header)) = best else {
                preamble = preamble.max(row.len());
                continue;
            };
            if header.delimiter == SPACES || !line.contains(char::from(header.delimiter)) {
                header.delimiter = delimiter;
            }
            // R quotes each row's name, and gives that column none.
            if row.len() == width + 1 && line.starts_with('"') && header.delimiter == SPACES {
                header.names.insert(0, String::new());
            }
            return Some(header);
        }
        let rank = (comment.is_none() && (split_by != SPACES || 2 * known > names.len()), known);
        let plausible =
            known > numbers(&names) && (preamble == 0 || comment.is_none() && names.len() > preamble);
        if plausible && best.as_ref().is_none_or(|(best, _)| rank >= *best) {
            let names = with_units_joined(&names, split_by);
            best = Some((rank, Header { names, delimiter: split_by, lines: index + 1 }));
        }
    }
    best.map(|(_, header)| header)
}

/// For a table whose columns the scene names. Titles, any header of its own and one line of parameters are passed
/// over. A line that may be a damaged row is not: it becomes the first row, and is refused there.
pub(super) fn given(text: &str, names: &[String], options: &TableOptions) -> Option<Header> {
    let read: Vec<_> = names.iter().map(|name| options.column(without_unit(name)).is_some()).collect();
    let mut parameters = None;
    let mut cells = Vec::new();
    for (lines, line) in text.lines().enumerate().take(MAX_TITLE_LINES) {
        let delimiter = delimiter_of(line, names.len());
        let row = cells::of_line(line, delimiter);
        if !cells::has_content(line) || row.first() == Some(&"") && is_counting(&row[1..]) {
            continue;
        }
        let header = Header { names: names.into(), delimiter, lines };
        let (width, numbers) = (row.len(), numbers(&row));
        cells::split(line, delimiter, &mut cells);
        // Its last cells may be empty.
        let fits = width == names.len() || (2..names.len()).contains(&width) && cells.len() >= names.len();
        if fits && (numbers > 0 || row.iter().all(|cell| number::is_meant(cell))) {
            return Some(header);
        }
        let counts_the_rest = || {
            let rest = cells::after_lines(text, lines + 1).lines();
            row[0].parse() == Ok(rest.filter(|line| cells::has_content(line)).count())
        };
        if width > 1 && numbers == width && parameters.is_none() && (width < names.len() || counts_the_rest())
        {
            parameters = Some(header);
        } else if width > 1 && 2 * numbers > width || margins::fills(&row, &read) {
            return parameters.or(Some(header));
        }
    }
    parameters
}

/// `0,1,2`: what pandas calls columns that have no names.
pub(super) fn is_counting(cells: &[&str]) -> bool {
    cells.len() > 1 && cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
}
