//! A scene's TOML as a tree that remembers where each value came from.

mod runs;
mod syntax;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use motes_core::glam::DVec3;
use toml::de::{DeArray, DeTable, DeValue};

use self::runs::Run;
use super::grammar::Key;
use crate::check::Complaint;

/// The most parts in the key of an override. No scene is deeper.
const DEEPEST_KEY: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Line(usize),
    Override,
    /// A program's own data.
    Program,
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
    /// A list called `rows` that begins with a long run, then its other items.
    Rows(Box<Run>, Vec<Node>),
    /// In the order written.
    Table(Vec<(String, Node)>),
    /// One number for each body of a group. No text has one.
    Array(Rc<Vec<f64>>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

impl Value {
    /// Makes [`Self::Rows`] a plain list.
    fn unpack(&mut self) {
        if let Self::Rows(run, rest) = self {
            *self = Self::List(run.iter().chain(rest.drain(..)).collect());
        }
    }
}

impl Node {
    /// Fails with a line number and the cause.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line = |offset: usize| breaks.partition_point(|&end| end < offset) + 1;
        let refuse = |(start, error): (usize, toml::de::Error)| {
            let at = error.span().map(|span| start + span.start);
            let line = line(at.unwrap_or(start));
            let shown: String = text.lines().nth(line - 1).unwrap_or("").trim().chars().take(80).collect();
            let cause = at.and_then(|at| syntax::explain(text, at, error.message()));
            let cause = cause.unwrap_or_else(|| error.message().into());
            (line, format!("this is not valid TOML: {cause}, in `{shown}`"))
        };
        let (rest, runs) = runs::cut_out(text);
        runs.iter().try_for_each(|(_, run)| run.check()).map_err(refuse)?;
        let table = DeTable::parse(&rest).map_err(|error| refuse((0, error)))?;
        let mut reading =
            Reading { origin: &|offset| Origin::Line(line(offset)), runs: runs.into_iter().collect() };
        let value = reading.convert(DeValue::Table(table.into_inner()));
        Ok(Self { value, origin: Origin::Nowhere })
    }

    /// Reads one TOML value. What is not one is text, so that words need no quotes in a shell.
    pub fn literal(text: &str, origin: Origin) -> Self {
        let value = match (DeValue::parse(text), text.parse()) {
            (Ok(value), _) => Reading::new(&|_| origin).convert(value.into_inner()),
            (Err(_), Ok(number)) => Value::Number(number),
            (Err(_), Err(_)) => Value::Text(text.to_owned()),
        };
        Self { value, origin }
    }

    /// Applies `KEY=VALUE`. An empty value removes the key, and the index after a list's last adds an entry.
    pub fn apply(&mut self, assignment: &str) -> Result<(), String> {
        let (key, value) = assignment.split_once('=').ok_or("expected KEY=VALUE, such as dt=0.001")?;
        let value = value.trim();
        self.set(key, (!value.is_empty()).then(|| Self::literal(value, Origin::Override)))
    }

    /// The same, with the value apart.
    pub fn set(&mut self, key: &str, value: Option<Self>) -> Result<(), String> {
        let key = key.trim().replace('[', ".").replace(']', "");
        let path: Vec<&str> = key.split('.').collect();
        if path.len() > DEEPEST_KEY || path.contains(&"") {
            return Err("expected a key such as forces.0.softening.length".into());
        }
        self.assign(&path, value)
    }

    fn assign(&mut self, path: &[&str], value: Option<Self>) -> Result<(), String> {
        let (name, rest) = (path[0], &path[1..]);
        let holds_list = rest.first().is_some_and(|next| next.parse::<usize>().is_ok());
        let empty = if holds_list { Value::List(Vec::new()) } else { Value::Table(Vec::new()) };
        let empty = Self { value: empty, origin: Origin::Override };
        let removing = rest.is_empty() && value.is_none();
        self.value.unpack();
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
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let item = name.parse().ok().and_then(|index| self.item(index));
        match item.as_deref().or_else(|| self.child(name)) {
            Some(child) if child.origin != Origin::Nowhere => child.locate(rest),
            _ => self.origin,
        }
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// Those of a table's entries that are arrays.
    pub fn arrays(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.entries().iter().filter_map(|(name, node)| match &node.value {
            Value::Array(values) => Some((name.as_str(), &values[..])),
            _ => None,
        })
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The length of a list, which may be [`Value::Rows`].
    pub fn count(&self) -> usize {
        if let Value::Rows(run, rest) = &self.value { run.len() + rest.len() } else { self.items().len() }
    }

    /// An item of such a list.
    pub fn item(&self, index: usize) -> Option<Cow<'_, Self>> {
        match &self.value {
            Value::Rows(run, _) if index < run.len() => run.get(index).map(Cow::Owned),
            Value::Rows(run, rest) => rest.get(index - run.len()).map(Cow::Borrowed),
            _ => self.items().get(index).map(Cow::Borrowed),
        }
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

/// From the parser's tree to ours.
struct Reading<'a> {
    origin: &'a dyn Fn(usize) -> Origin,
    /// Each goes before the item at its offset.
    runs: BTreeMap<usize, Run>,
}

impl<'a> Reading<'a> {
    fn new(origin: &'a dyn Fn(usize) -> Origin) -> Self {
        Self { origin, runs: BTreeMap::new() }
    }

    fn node(&mut self, offset: usize, value: DeValue<'_>) -> Node {
        Node { value: self.convert(value), origin: (self.origin)(offset) }
    }

    fn convert(&mut self, value: DeValue<'_>) -> Value {
        match value {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(whole) => match i128::from_str_radix(whole.as_str(), whole.radix()) {
                Ok(whole) => Value::Whole(whole),
                Err(_) => Value::Number(whole.as_str().parse().unwrap_or(f64::INFINITY)),
            },
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => Value::List(self.list(items)),
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.into_iter().collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                let mut converted = Vec::with_capacity(entries.len());
                for (key, value) in entries {
                    let (offset, name) = (key.span().start, key.into_inner().into_owned());
                    let node = match value.into_inner() {
                        DeValue::Array(items) if name == "rows" => {
                            Node { value: self.rows(items), origin: (self.origin)(offset) }
                        }
                        other => self.node(offset, other),
                    };
                    converted.push((name, node));
                }
                Value::Table(converted)
            }
        }
    }

    fn rows(&mut self, items: DeArray<'_>) -> Value {
        match items.first().and_then(|first| self.runs.remove(&first.span().start)) {
            Some(run) => Value::Rows(Box::new(run), self.list(items)),
            None => Value::List(self.list(items)),
        }
    }

    fn list(&mut self, items: DeArray<'_>) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(items.len());
        for item in items {
            let offset = item.span().start;
            nodes.extend(self.runs.remove(&offset).iter().flat_map(Run::iter));
            nodes.push(self.node(offset, item.into_inner()));
        }
        nodes
    }
}
