//! Numbers as spreadsheets, Fortran and typesetters spell them.

/// What a cell shows of its file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Evidence {
    Point,
    Comma,
    /// Like `1.234`, where the point might group thousands.
    DoubtfulPoint,
    /// Like `1,234`.
    DoubtfulComma,
}

/// A cell's value. A lone point or comma is taken as the decimal mark.
#[inline]
pub(super) fn parse(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| respelt(cell)?.parse().ok())
}

/// A cell of the column `fixed` that is a word.
pub(super) fn flag(cell: &str) -> Option<f64> {
    match cell.to_ascii_lowercase().as_str() {
        "true" | "yes" | "t" | ".true." => Some(1.0),
        "false" | "no" | "f" | ".false." => Some(0.0),
        _ => None,
    }
}

/// Whether a cell was meant as a number, even a spoilt one such as `1.5m` or Fortran's `*****`.
pub(super) fn is_meant(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit() || c == '*')
}

/// For a cell that parses.
fn evidence(cell: &str) -> Option<Evidence> {
    let at = cell.rfind(['.', ','])?;
    let (whole, fraction) = (cell[..at].trim_start_matches(|c: char| !c.is_ascii_digit()), &cell[at + 1..]);
    let point = cell.as_bytes()[at] == b'.';
    let groups = whole.contains(if point { '.' } else { ',' });
    let doubtful = is_grouped(&[whole, fraction]);
    Some(match (point != groups, doubtful) {
        (true, false) => Evidence::Point,
        (false, false) => Evidence::Comma,
        (true, true) => Evidence::DoubtfulPoint,
        (false, true) => Evidence::DoubtfulComma,
    })
}

fn is_grouped(groups: &[&str]) -> bool {
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
}

#[cold]
fn respelt(cell: &str) -> Option<String> {
    if cell.len() > 400 {
        return None;
    }
    let plain = |c| match c {
        // U+0096 is the en dash of Windows-1252, read as Latin-1.
        '\u{2212}' | '\u{2013}' | '\u{2010}' | '\u{2011}' | '\u{96}' => '-',
        '\u{FF01}'..='\u{FF5E}' => char::from((u32::from(c) - 0xFEE0) as u8),
        'D' | 'd' | 'E' => 'e',
        '\u{A0}' | '\u{202F}' | '\u{2009}' | '\'' | '\u{2019}' => ' ',
        other => other,
    };
    let text: String = cell.chars().map(plain).collect();
    let (sign, text) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (mantissa, exponent) = text.split_at(text.find(['e', '-', '+']).unwrap_or(text.len()));
    let mark = mantissa.rfind(['.', ',']).filter(|&at| !mantissa[..at].contains(&mantissa[at..=at]));
    let (whole, fraction) = mark.map_or((mantissa, ""), |at| (&mantissa[..at], &mantissa[at + 1..]));
    let groups: Vec<_> =
        whole.split(whole.chars().find(|c| matches!(c, '.' | ',' | ' ')).unwrap_or(' ')).collect();
    // Fortran drops the letter before an exponent of three digits.
    let bare = exponent.starts_with(['-', '+']);
    let sound =
        (groups.len() == 1 || is_grouped(&groups)) && (!bare || exponent.len() == 4 && mark.is_some());
    sound.then(|| format!("{sign}{}.{fraction}{}{exponent}", groups.concat(), if bare { "e" } else { "" }))
}

/// The first cell, and its column, to give each kind of [`Evidence`].
#[derive(Default)]
pub(super) struct DecimalMarks<'a>([Option<(&'a str, usize)>; 4]);

impl<'a> DecimalMarks<'a> {
    #[inline]
    pub fn note(&mut self, cell: &'a str, column: usize) {
        // Once a point is certain, a long cell with a point near its start can tell nothing new.
        let settled = self.0[Evidence::Point as usize].is_some() && cell.len() > 10;
        if !settled && let Some(evidence) = evidence(cell) {
            self.0[evidence as usize].get_or_insert((cell, column));
        }
    }

    /// A cell that the rest of the file contradicts, or does not explain.
    pub fn ambiguous(&self, delimiter: u8) -> Option<(&'a str, usize)> {
        let [point, comma, doubtful_point, doubtful_comma] = self.0;
        let commas_are_decimal = (comma.is_some() || delimiter == b';') && point.or(doubtful_point).is_none();
        doubtful_comma.filter(|_| !commas_are_decimal).or(doubtful_point.filter(|_| comma.is_some()))
    }
}
