//! From the text of a formula to its graph.

use motes_core::formula::Code;

use super::graph::{Graph, Id};
use crate::limits::{DEEPEST_FORMULA, LONGEST_FORMULA};
use crate::suggest::suggest;

/// Each function's name, its code and how many arguments it takes. A root is a power.
pub const FUNCTIONS: [(&str, Code, usize); 9] = [
    ("if", Code::Choose, 3),
    ("abs", Code::Absolute, 1),
    ("min", Code::Minimum, 2),
    ("max", Code::Maximum, 2),
    ("sqrt", Code::Power, 1),
    ("exp", Code::Exponential, 1),
    ("ln", Code::Logarithm, 1),
    ("sin", Code::Sine, 1),
    ("cos", Code::Cosine, 1),
];

const COMPARISONS: [&str; 6] = ["<=", ">=", "==", "!=", "<", ">"];
/// How many characters an error shows on each side of a mistake.
const SHOWN: usize = 36;

/// The node of a name, or why this kind of formula cannot use it.
pub type Name<'a> = (&'a str, Result<Id, &'a str>);
type Names<'a> = [Name<'a>];

/// A message, which shows the place.
type Parsed<T = Id> = Result<T, String>;

pub fn parse(text: &str, names: &Names<'_>, graph: &mut Graph) -> Parsed {
    if text.len() > LONGEST_FORMULA {
        return Err(format!("it is {} bytes long, and the limit is {LONGEST_FORMULA}", text.len()));
    }
    let mut parser = Parser { text, at: 0, depth: 0, names, graph };
    let whole = parser.comparison()?;
    match parser.rest() {
        "" => Ok(whole),
        rest if rest.starts_with(')') => Err(parser.mistake(parser.at, "this `)` closes nothing")),
        _ => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// In bytes.
    at: usize,
    depth: usize,
    names: &'a Names<'a>,
    graph: &'a mut Graph,
}

pub fn in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    /// What follows any spaces.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest();
        let sign = signs.iter().find(|sign| rest.starts_with(**sign))?;
        self.at += sign.len();
        Some(sign)
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.len() - rest.trim_start_matches(belongs).len();
        self.at += length;
        &rest[..length]
    }

    fn mistake(&self, at: usize, message: &str) -> String {
        let column = self.text[..at].chars().count();
        let skipped = column.saturating_sub(SHOWN);
        let plain = |letter: char| if letter.is_control() || letter.is_whitespace() { ' ' } else { letter };
        let shown: String = self.text.chars().skip(skipped).take(2 * SHOWN).map(plain).collect();
        format!("at character {}: {message}\n    {shown}\n    {:>2$}", column + 1, "^", column - skipped + 1)
    }

    fn unexpected(&mut self, wanted: &str) -> String {
        let (rest, before) = (self.rest(), self.text[..self.at].trim_end());
        let message = match rest.chars().next() {
            None => format!("expected {wanted}, but the formula ends"),
            Some('*') if before.ends_with('*') => "a power is written with `^`".into(),
            Some('=') => "a test for equality is written `==`".into(),
            Some(next) if in_name(next) || next == '(' => {
                format!("expected {wanted}; a product needs its `*`")
            }
            Some(next) => format!("expected {wanted}, but found `{}`", next.escape_debug()),
        };
        self.mistake(self.at, &message)
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        let Some(sign) = self.take(&COMPARISONS) else { return Ok(left) };
        let right = self.sum()?;
        if let Some(second) = self.take(&COMPARISONS) {
            return Err(
                self.mistake(self.at - second.len(), "comparisons do not chain; write (a < b) * (b < c)")
            );
        }
        let (code, operands) = match sign {
            "<" => (Code::Less, [left, right]),
            ">" => (Code::Less, [right, left]),
            "<=" => (Code::AtMost, [left, right]),
            ">=" => (Code::AtMost, [right, left]),
            _ => (Code::Equal, [left, right]),
        };
        let (holds, one) = (self.graph.apply(code, &operands), self.graph.constant(1.0));
        Ok(if sign == "!=" { self.graph.apply(Code::Subtract, &[one, holds]) } else { holds })
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            let term = self.product()?;
            sum = self.graph.apply(if sign == "+" { Code::Add } else { Code::Subtract }, &[sum, term]);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.signed()?;
        while let Some(sign) = self.take(&["*", "/"]) {
            let factor = self.signed()?;
            product = if sign == "*" {
                self.graph.multiply(product, factor)
            } else {
                self.graph.divide(product, factor)
            };
        }
        Ok(product)
    }

    /// Every way back into the grammar passes here.
    fn signed(&mut self) -> Parsed {
        if self.depth > DEEPEST_FORMULA {
            return Err(self.mistake(self.at, &format!("it is nested more than {DEEPEST_FORMULA} deep")));
        }
        self.depth += 1;
        let value = match self.take(&["+", "-"]) {
            Some("-") => self.signed().map(|value| self.graph.apply(Code::Negate, &[value])),
            Some(_) => self.signed(),
            None => self.power(),
        };
        self.depth -= 1;
        value
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        if self.take(&["^"]).is_none() {
            return Ok(base);
        }
        let exponent = self.signed()?;
        Ok(self.graph.apply(Code::Power, &[base, exponent]))
    }

    fn atom(&mut self) -> Parsed {
        match self.rest().chars().next() {
            Some('(') => match self.arguments()?[..] {
                [inner] => Ok(inner),
                _ => Err(self.mistake(self.at - 1, "only a function takes a list with commas")),
            },
            Some('0'..='9' | '.') => self.number(),
            Some(first) if in_name(first) => self.name(),
            _ => Err(self.unexpected("a number, a name or `(`")),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Id>> {
        let (open, mut arguments) = (self.at, Vec::new());
        self.at += 1;
        loop {
            arguments.push(self.comparison()?);
            match self.take(&[",", ")"]) {
                Some(",") => {}
                Some(_) => return Ok(arguments),
                None if self.rest().is_empty() => return Err(self.mistake(open, "this `(` is never closed")),
                None => return Err(self.unexpected("an operator or `)`")),
            }
        }
    }

    fn number(&mut self) -> Parsed {
        let start = self.at;
        self.take_while(|letter| letter.is_ascii_digit() || letter == '.');
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            self.text.as_bytes()[self.at..]
        {
            self.at += 2;
            self.take_while(|letter| letter.is_ascii_digit());
        }
        match self.text[start..self.at].parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(self.graph.constant(value)),
            Ok(_) => Err(self.mistake(start, "this number is too large")),
            Err(_) => Err(self.mistake(start, "this is not a number")),
        }
    }

    fn name(&mut self) -> Parsed {
        let (start, name) = (self.at, self.take_while(in_name));
        let is_called = self.rest().starts_with('(');
        if let Some(&(_, code, count)) = FUNCTIONS.iter().find(|function| function.0 == name) {
            let mut arguments = if is_called { self.arguments()? } else { Vec::new() };
            if arguments.len() != count {
                let example = ["(x)", "(a, b)", "(test, a, b)"][count - 1];
                return Err(self.mistake(start, &format!("`{name}` is written {name}{example}")));
            }
            arguments.resize(code.operands(), self.graph.constant(0.5));
            return Ok(self.graph.apply(code, &arguments));
        }
        let short: String = name.chars().take(SHOWN).collect();
        let message = match self.names.iter().find(|known| known.0 == name) {
            Some(&(_, Ok(id))) => return Ok(id),
            Some((_, Err(reason))) => format!("`{name}` {reason}"),
            None if is_called => format!(
                "there is no function `{short}`; {}",
                suggest(name, FUNCTIONS.iter().map(|own| own.0))
            ),
            None => {
                let usable = self.names.iter().filter(|known| known.1.is_ok()).map(|known| known.0);
                format!("`{short}` is unknown, and is not in `parameters`; {}", suggest(name, usable))
            }
        };
        Err(self.mistake(start, &message))
    }
}
