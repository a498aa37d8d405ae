//! A scene's TOML as a tree that remembers where each value came from.

mod syntax;

use motes_core::glam::DVec3;
use toml::de::{DeTable, DeValue};

use super::grammar::Key;
use crate::check::Complaint;

/// The most parts in the key of an override. No scene is deeper.
const DEEPEST_KEY: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Line(usize),
    Override,
    /// A default, or the document as a whole.
    Nowhere,
}

#[derive(Clone, Debug)]
pub enum Value {
    Whole(i128),
    Number(f64),
    Flag(bool),
    Text(String),
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<(String, Node)>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

impl Node {
    /// Fails with a line number and the cause.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line = |offset: usize| breaks.partition_point(|&end| end < offset) + 1;
        let table = DeTable::parse(text).map_err(|error| {
            let line = line(error.span().map_or(0, |span| span.start));
            let shown: String = text.lines().nth(line - 1).unwrap_or("").trim().chars().take(80).collect();
            let cause = error.span().and_then(|span| syntax::explain(text, span.start, error.message()));
            let cause = cause.unwrap_or_else(|| error.message().into());
            (line, format!("this is not valid TOML: {cause}, in `{shown}`"))
        })?;
        let value = convert(DeValue::Table(table.into_inner()), &|offset| Origin::Line(line(offset)));
        Ok(Self { value, origin: Origin::Nowhere })
    }

    /// Reads one TOML value. What is not one is text, so that words need no quotes in a shell.
    pub fn literal(text: &str, origin: Origin) -> Self {
        let value = match (DeValue::parse(text), text.parse()) {
            (Ok(value), _) => convert(value.into_inner(), &|_| origin),
            (Err(_), Ok(number)) => Value::Number(number),
            (Err(_), Err(_)) => Value::Text(text.to_owned()),
        };
        Self { value, origin }
    }

    /// Applies `KEY=VALUE`. An empty value removes the key, and the index after a list's last adds an entry.
    pub fn apply(&mut self, assignment: &str) -> Result<(), String> {
        let (key, value) = assignment.split_once('=').ok_or("expected KEY=VALUE, such as dt=0.001")?;
        let key = key.trim().replace('[', ".").replace(']', "");
        let path: Vec<&str> = key.split('.').collect();
        if path.len() > DEEPEST_KEY || path.contains(&"") {
            return Err("expected a key such as forces.0.softening.length".into());
        }
        let value = value.trim();
        self.assign(&path, (!value.is_empty()).then(|| Self::literal(value, Origin::Override)))
    }

    fn assign(&mut self, path: &[&str], value: Option<Self>) -> Result<(), String> {
        let (name, rest) = (path[0], &path[1..]);
        let holds_list = rest.first().is_some_and(|next| next.parse::<usize>().is_ok());
        let empty = if holds_list { Value::List(Vec::new()) } else { Value::Table(Vec::new()) };
        let empty = Self { value: empty, origin: Origin::Override };
        let removing = rest.is_empty() && value.is_none();
        let slot = match &mut self.value {
            Value::Table(entries) => {
                let index = entries.iter().position(|(key, _)| key == name).unwrap_or(entries.len());
                if index == entries.len() {
                    if value.is_none() {
                        return Err(format!("there is no `{name}` to remove"));
                    }
                    entries.push((name.to_owned(), empty));
                } else if removing {
                    entries.remove(index);
                    return Ok(());
                }
                &mut entries[index].1
            }
            Value::List(items) => {
                let count = items.len();
                let index = name
                    .parse()
                    .ok()
                    .filter(|&index| index < count + usize::from(value.is_some()))
                    .ok_or_else(|| {
                    format!("`{name}` is not an index of this list, which has {count}, counted from 0")
                })?;
                if index == count {
                    items.push(empty);
                } else if removing {
                    items.remove(index);
                    return Ok(());
                }
                &mut items[index]
            }
            _ => return Err(format!("what comes before `{name}` is a plain value, with no keys of its own")),
        };
        match value {
            Some(value) if rest.is_empty() => *slot = value,
            value => slot.assign(rest, value)?,
        }
        Ok(())
    }

    /// Where the value at a dotted path came from, or failing that the nearest table round it.
    pub fn locate(&self, path: &str) -> Origin {
        let (mut node, mut origin) = (self, self.origin);
        for name in path.split('.') {
            let item = name.parse().ok().and_then(|index: usize| node.items().get(index));
            match item.or_else(|| node.child(name)) {
                Some(child) if child.origin != Origin::Nowhere => (node, origin) = (child, child.origin),
                _ => break,
            }
        }
        origin
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(known, _)| known == name).map(|(_, node)| node)
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.value {
            Value::Whole(whole) => Some(whole as f64),
            Value::Number(number) => Some(number),
            Value::Flag(flag) => Some(f64::from(u8::from(flag))),
            _ => None,
        }
    }

    pub fn as_whole(&self) -> Option<u64> {
        if let Value::Whole(whole) = self.value { whole.try_into().ok() } else { None }
    }

    pub fn as_vector(&self) -> DVec3 {
        DVec3::from_array(
            [0, 1, 2].map(|axis| self.items().get(axis).and_then(Self::as_number).unwrap_or(0.0)),
        )
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }
}

/// Readers for a table that has been [conformed](super::conform), so that types are right and defaults are in.
impl Node {
    pub fn get(&self, key: Key) -> Option<&Self> {
        self.child(key.name)
    }

    pub fn optional(&self, key: Key) -> Option<f64> {
        self.get(key).and_then(Self::as_number)
    }

    pub fn number(&self, key: Key) -> f64 {
        self.optional(key).unwrap_or(0.0)
    }

    pub fn whole(&self, key: Key) -> u64 {
        self.get(key).and_then(Self::as_whole).unwrap_or(0)
    }

    pub fn flag(&self, key: Key) -> bool {
        self.number(key) != 0.0
    }

    pub fn text(&self, key: Key) -> &str {
        self.get(key).and_then(Self::as_text).unwrap_or("")
    }

    pub fn list(&self, key: Key) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn vector(&self, key: Key) -> DVec3 {
        self.get(key).map_or(DVec3::ZERO, Self::as_vector)
    }

    /// The number at `key`, which stands in place of `rival`. An override of either wins over the file.
    pub fn instead_of(&self, key: Key, rival: Key) -> Result<Option<f64>, Complaint> {
        let overridden = |key| self.get(key).map(|node| node.origin == Origin::Override);
        match (overridden(key), overridden(rival)) {
            (Some(false), Some(true)) => Ok(None),
            (Some(ours), Some(theirs)) if ours == theirs => Err(Complaint::new(
                key.name,
                format!("give either `{}` or `{}`, not both", key.name, rival.name),
            )),
            _ => Ok(self.optional(key)),
        }
    }
}

fn convert(value: DeValue<'_>, origin: &dyn Fn(usize) -> Origin) -> Value {
    let node = |offset, value: DeValue<'_>| Node { value: convert(value, origin), origin: origin(offset) };
    match value {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(whole) => match i128::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Value::Whole(whole),
            Err(_) => Value::Number(whole.as_str().parse().unwrap_or(f64::INFINITY)),
        },
        DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.into_iter().map(|item| node(item.span().start, item.into_inner())).collect())
        }
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entry =
                |(key, value): (toml::Spanned<toml::de::DeString<'_>>, toml::Spanned<DeValue<'_>>)| {
                    (key.get_ref().to_string(), node(key.span().start, value.into_inner()))
                };
            Value::Table(entries.into_iter().map(entry).collect())
        }
    }
}
