//! The lines above and below a table's rows. None that could be a body is skipped without a word.

use super::cells::{self, shown};
use super::{Builder, header, number};
use crate::Error;

/// Ends a message about a line that may be no part of the table.
pub(super) const CURE: &str = "; to read only part of the file, give its group `lines = [first, last]`";

const SEPARATORS: [char; 5] = [' ', '\t', ',', ';', '|'];

/// Whether a line has a number for each column that is `read`, apart from a remark at its end or a name of several
/// words at its start.
pub(super) fn fills(row: &[&str], read: &[bool]) -> bool {
    let (Some(first), Some(last)) = (read.iter().position(|&read| read), read.iter().rposition(|&read| read))
    else {
        return false;
    };
    let read = &read[first..=last];
    let numeric = |cells: &[&str]| cells.iter().zip(read).all(|(cell, &read)| !read || is_number(cell));
    let starts = if first > 0 && read.len() > 1 { row.len() } else { 1 };
    row.get(first..).is_some_and(|row| row.windows(read.len()).take(starts).any(numeric))
}

fn is_number(cell: &str) -> bool {
    number::parse(cell).is_some()
}

/// Whether nothing in the text below the last good row could be a row, however damaged.
pub(super) fn are_notes(below: &str, delimiter: u8, read: &[bool]) -> bool {
    let wanted = read.iter().filter(|&&read| read).count();
    let could_be_row = |(index, line): (usize, &str)| {
        let row = cells::of_line(line, delimiter);
        let in_place =
            row.iter().zip(read).filter(|(_, read)| **read).map(|(cell, _)| number::is_meant(cell));
        let in_place: Vec<_> = in_place.collect();
        let half_right = 2 * in_place.iter().filter(|&&meant| meant).count() >= wanted;
        let cut_short = row.len() < read.len() && in_place.first() == Some(&true);
        let is_rule = line.trim().bytes().all(|byte| byte == b'*');
        let otherwise_parted = cells::of_line(line, header::delimiter_of(line, read.len()));
        fills(&row, read)
            || fills(&otherwise_parted, read)
            || !row.is_empty() && header::numbers(&row) == row.len()
            // Text that follows the rows with no gap gets less benefit of the doubt.
            || !is_rule && (half_right && row.len() == read.len() || index == 0 && (half_right || cut_short))
    };
    !below.lines().enumerate().filter(|(_, line)| cells::has_content(line)).any(could_be_row)
}

pub(super) fn warn_of_notes(notes: &str, builder: &mut Builder<'_>) {
    let (number, start) = (builder.line_of(notes), shown(notes.lines().next().unwrap_or("")));
    builder.warn(format_args!("the notes from line {number} on are skipped ({start})"));
}

/// Holds a count among the `titles` against the number of rows, and warns of other numbers there.
pub(super) fn check_titles(
    titles: &str,
    body: &str,
    rows: usize,
    builder: &mut Builder<'_>,
) -> Result<(), Error> {
    let headerless = builder.options.columns.is_some();
    let lines = titles.lines().filter(|line| cells::has_content(line));
    let lines = lines.map(|line| (line, cells::of_line(line, header::delimiter_of(line, 2))));
    let all_numbers = |cells: &[&str]| header::numbers(cells) == cells.len() && !cells.is_empty();
    let (numeric, worded): (Vec<_>, Vec<_>) = lines.partition(|(_, cells)| all_numbers(cells));
    let counts_rows = |cell: &&str| cell.parse() == Ok(rows);

    if let Some((line, cells)) = numeric.first()
        && let Ok(count @ 1..) = cells[0].parse::<usize>()
        && count != rows
        && headerless
    {
        let in_blocks = numeric.len() > 2 && rows.is_multiple_of(count);
        let explained = numeric.iter().any(|(_, cells)| cells.iter().any(counts_rows));
        // A lone number that is far from the count is more likely a year or a step.
        let near = cells.len() == 1 && count <= 3 * rows && rows <= 3 * count;
        if in_blocks || near && !explained {
            let why = format!(
                "it says {count}, but {rows} rows begin at line {}, and a body must be one row{CURE}",
                builder.line_of(body)
            );
            return Err(builder.error(builder.place(line), why));
        }
    }

    let parameters = numeric.iter().filter(|(_, cells)| !(cells.len() == 1 && counts_rows(&cells[0])));
    // Above a header there can be no row. Without one, a title with several numbers may be a spoilt one.
    let is_pandas = |cells: &[&str]| cells[0].is_empty() && header::is_counting(&cells[1..]);
    let numbers = |line: &str| line.split(SEPARATORS).filter(|word| is_number(word)).count();
    let doubtful = worded.iter().filter(|(line, cells)| headerless && numbers(line) > 1 && !is_pandas(cells));
    let skipped: Vec<_> = parameters.chain(doubtful).map(|&(line, _)| line).collect();
    if let Some(first) = skipped.iter().min_by_key(|line| line.as_ptr()) {
        let others =
            if skipped.len() > 1 { format!(", and {} more like it", skipped.len() - 1) } else { "".into() };
        let (number, text) = (builder.line_of(first), shown(first.trim()));
        builder.warn(format_args!("line {number} ({text}) is skipped{others}; {rows} rows are read below"));
    } else if headerless && numeric.is_empty() && starts_with_count(body, rows) {
        let number = builder.line_of(body);
        builder
            .warn(format_args!("line {number} is read as a body, but may be a count and parameters{CURE}"));
    }
    Ok(())
}

/// Whether the first cell is the number of the other rows, in a column where none of them has a whole number.
fn starts_with_count(body: &str, rows: usize) -> bool {
    let lines = body.lines().filter(|line| cells::has_content(line)).take(rows);
    let mut counts = lines.map(|line| line.split(SEPARATORS).find(|cell| !cell.is_empty())?.parse().ok());
    rows > 2 && counts.next() == Some(Some(rows - 1)) && counts.all(|count| count.is_none())
}
