//! Long runs of rows, which are cut out of a scene's text and parsed one at a time. As a part of the TOML parser's
//! tree, a row of a few bytes would take over a kilobyte.

use std::ops::Range;
use std::rc::Rc;

use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Node, Origin, Reading};

/// Shorter runs stay in the text.
const LEAST_ROWS: usize = 1024;
const HEADER: &str = "[[bodies.rows]]";

/// Neighbours in a list: inline tables with no table inside, or sections under [`HEADER`].
#[derive(Clone, Debug)]
pub struct Run {
    text: Rc<str>,
    rows: Vec<Row>,
}

/// A scene's size keeps these within 32 bits.
#[derive(Clone, Copy, Debug)]
struct Row {
    start: u32,
    end: u32,
    line: u32,
}

impl Run {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// For a run that has passed its [`check`](Self::check).
    pub fn get(&self, index: usize) -> Option<Node> {
        self.parse(*self.rows.get(index)?).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = Node> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// Fails with the offset of the row in the text, and the error within that row.
    pub(super) fn check(&self) -> Result<(), (usize, toml::de::Error)> {
        let parses =
            |&row: &Row| value_of(self.text_of(row)).map(drop).map_err(|error| (row.start as usize, error));
        self.rows.iter().try_for_each(parses)
    }

    fn text_of(&self, row: Row) -> &str {
        &self.text[row.start as usize..row.end as usize]
    }

    fn parse(&self, row: Row) -> Result<Node, toml::de::Error> {
        let text = self.text_of(row);
        let breaks: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let origin = |offset| Origin::Line(row.line as usize + breaks.partition_point(|&end| end < offset));
        Ok(Node { value: Reading::new(&origin).convert(value_of(text)?), origin: origin(0) })
    }
}

fn value_of(row: &str) -> Result<DeValue<'_>, toml::de::Error> {
    match row.starts_with('{') {
        true => Ok(DeValue::parse(row)?.into_inner()),
        false => Ok(DeValue::Table(DeTable::parse(row)?.into_inner())),
    }
}

/// The text with spaces in place of its long runs, and each run with the offset of the row that follows it. That
/// row stays, so that the parser finds the list.
pub(super) fn cut_out(text: &str) -> (String, Vec<(usize, Run)>) {
    let mut finder = Finder::default();
    finder.scan(text);
    let shared: Rc<str> = if finder.found.is_empty() { "" } else { text }.into();
    let (mut rest, mut runs) = (text.to_owned(), Vec::new());
    for (span, mut rows) in finder.found {
        rest.replace_range(span.clone(), &" ".repeat(span.len()));
        rows.shrink_to_fit();
        runs.push((span.end, Run { text: Rc::clone(&shared), rows }));
    }
    (rest, runs)
}

#[derive(Default)]
struct Finder {
    found: Vec<(Range<usize>, Vec<Row>)>,
    inline: Vec<Row>,
    /// Each begins after its header.
    sections: Vec<Row>,
}

impl Finder {
    fn scan(&mut self, text: &str) {
        use TokenKind::{Comma, Comment, LeftCurlyBracket, LeftSquareBracket, Newline};
        use TokenKind::{RightCurlyBracket, RightSquareBracket, Whitespace};
        let (mut line, mut counted, mut depth) = (1, 0, 0usize);
        let mut row_at = |start: usize| {
            line += text[counted..start].matches('\n').count() as u32;
            counted = start;
            Row { start: start as u32, end: start as u32, line }
        };
        // The inline table that is open, and the last two tokens other than spaces and comments.
        let (mut open, mut last, mut before_last) = (None, Newline, Newline);
        for token in Source::new(text).lex().filter(|token| !matches!(token.kind(), Whitespace | Comment)) {
            let (kind, at) = (token.kind(), token.span().start());
            match kind {
                Newline if depth > 0 => continue,
                LeftSquareBracket if depth == 0 && last == Newline => {
                    self.sections.last_mut().into_iter().for_each(|section| section.end = at as u32);
                    let rest_of_line = text[at..].strip_prefix(HEADER).and_then(|rest| rest.lines().next());
                    match rest_of_line
                        .is_some_and(|rest| rest.trim().is_empty() || rest.trim().starts_with('#'))
                    {
                        true => self.sections.push(row_at(at + HEADER.len())),
                        false => self.end_sections(),
                    }
                }
                LeftCurlyBracket => {
                    self.end_sections();
                    if open.is_some() || [before_last, last] != [RightCurlyBracket, Comma] {
                        self.end_inline();
                    }
                    open = matches!(last, LeftSquareBracket | Comma).then(|| row_at(at));
                }
                RightCurlyBracket => match open.take() {
                    Some(row) => self.inline.push(Row { end: at as u32 + 1, ..row }),
                    None => self.end_inline(),
                },
                _ => {}
            }
            match kind {
                LeftSquareBracket | LeftCurlyBracket => depth += 1,
                RightSquareBracket | RightCurlyBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            before_last = last;
            last = kind;
        }
        self.end_inline();
        self.end_sections();
    }

    fn end_inline(&mut self) {
        self.found.extend(long_run(&mut self.inline, 0));
    }

    fn end_sections(&mut self) {
        self.found.extend(long_run(&mut self.sections, HEADER.len()));
    }
}

/// Empties `rows`. If they are many, it gives all but the last, and their span with the `lead` of each.
fn long_run(rows: &mut Vec<Row>, lead: usize) -> Option<(Range<usize>, Vec<Row>)> {
    let mut rows = std::mem::take(rows);
    let stays = rows.pop().filter(|_| rows.len() >= LEAST_ROWS)?;
    Some((rows[0].start as usize - lead..stays.start as usize - lead, rows))
}
