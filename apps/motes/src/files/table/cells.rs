//! Splitting text into lines and cells.

use super::MAX_COLUMNS;

/// Stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// Where a part of `text` begins in it.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// What follows the first `count` lines.
pub(super) fn after_lines(text: &str, count: usize) -> &str {
    &text[text.split_inclusive('\n').take(count).map(str::len).sum()..]
}

/// Whether a line is neither empty nor a comment.
pub(super) fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && comment(line).is_none()
}

/// The text of a comment line.
pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    // A spreadsheet's `#N/A` or `#DIV/0!` is a bad cell, and must not hide its row.
    let failed_formula =
        || ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"].iter().any(|e| line.starts_with(e));
    let marked = line.starts_with(['#', '%', '!']) || line.starts_with("//") || line.starts_with("```");
    (marked && !failed_formula()).then(|| line.trim_start_matches(['#', '%', '!', '/']))
}

/// Splits the first record of `text` into trimmed, unquoted cells, and returns the text after it. A record
/// is one line, unless a quoted cell holds a line break. A remark at its end is left out.
pub(super) fn split<'a>(text: &'a str, delimiter: u8, cells: &mut Vec<&'a str>) -> &'a str {
    let bytes = text.as_bytes();
    let blank = |byte: u8| byte == b' ' || byte == b'\t' && delimiter != b'\t';
    let other = if delimiter == SPACES { b'\t' } else { delimiter };
    let until = |from: usize, stop: &dyn Fn(u8) -> bool| {
        bytes[from..].iter().position(|&byte| stop(byte)).map_or(bytes.len(), |offset| from + offset)
    };
    cells.clear();
    let mut at = 0;
    loop {
        while bytes.get(at).is_some_and(|&byte| blank(byte)) {
            at += 1;
        }
        let start = at;
        let closed = if bytes.get(at) == Some(&b'"') { closing_quote(bytes, at, delimiter) } else { None };
        at = closed.unwrap_or(at);
        while let Some(&byte) = bytes.get(at) {
            // Digits, points and minus signs are the usual bytes, and need one comparison.
            if byte.wrapping_sub(b'-') > b'9' - b'-' {
                let remark = || {
                    byte == b'#'
                        && at > 0
                        && blank(bytes[at - 1])
                        && bytes.get(at + 1).is_none_or(|b| b.is_ascii_whitespace())
                };
                if byte == delimiter || byte == other || byte == b'\n' || remark() {
                    break;
                }
            }
            at += 1;
        }
        let cell = closed.map_or(&text[start..at], |close| &text[start + 1..close]).trim();
        if (delimiter != SPACES || at > start) && cells.len() <= MAX_COLUMNS {
            cells.push(cell);
        }
        if matches!(bytes.get(at), None | Some(b'\n' | b'#')) {
            return &text[text.len().min(until(at, &|byte| byte == b'\n') + 1)..];
        }
        at += 1;
    }
}

/// Where the quoted cell that opens at `open` closes, if it does so at the end of a cell.
fn closing_quote(bytes: &[u8], open: usize, delimiter: u8) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += bytes[at..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(at + 1) != Some(&b'"') {
            let next = bytes[at + 1..].iter().find(|&&byte| byte != b' ' || delimiter == SPACES);
            return next.is_none_or(|&byte| byte == delimiter || byte.is_ascii_whitespace()).then_some(at);
        }
        at += 2;
    }
}

/// The cells of one line, without the empty ones at its end.
pub(super) fn of_line(line: &str, delimiter: u8) -> Vec<&str> {
    let mut cells = Vec::new();
    split(line, delimiter, &mut cells);
    while cells.last() == Some(&"") {
        cells.pop();
    }
    cells
}

/// A cell as a message quotes it: short, and with no control characters.
pub(super) fn shown(cell: &str) -> String {
    let mut letters = cell.chars().map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    let start: String = letters.by_ref().take(40).collect();
    format!("`{start}{}`", if letters.next().is_some() { "…" } else { "" })
}
