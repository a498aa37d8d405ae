//! Holds a document against the [keys](super::keys), and fills in the defaults.

use std::borrow::Cow;

use super::document::{Node, Origin, Value};
use super::grammar::{Keys, Kind, Need, POSITIVE, Variant, each};
use super::keys;
use crate::check::Complaint;
use crate::suggest::suggest;

pub fn scene(root: &mut Node) -> Result<(), Complaint> {
    // A newer file may have keys that this release would call misspelt, so this comes first.
    if let Some(format) = root.optional(keys::FORMAT).filter(|&format| format > keys::NEWEST_FORMAT as f64) {
        let message =
            format!("this release reads format {}, not {format}; update Motes", keys::NEWEST_FORMAT);
        return Err(Complaint::new("format", message));
    }
    if let Some(dimensions) = root.get(keys::DIMENSIONS) {
        whole(&dimensions.value, 2, 3).map_err(|message| Complaint::new("dimensions", message))?;
    }
    let dimensions = root.optional(keys::DIMENSIONS).map_or(2, |dimensions| dimensions as usize);
    Conformer { dimensions, in_group: false }.table(root, *keys::SCENE, None)
}

struct Conformer {
    dimensions: usize,
    in_group: bool,
}

impl Conformer {
    fn node(&self, node: &mut Node, kind: Kind) -> Result<(), Complaint> {
        match (kind, &mut node.value) {
            (Kind::Table(keys), Value::Table(_)) => Self { in_group: false, ..*self }.table(node, keys, None),
            (Kind::Tagged(tag, variants), Value::Table(_)) => self.tagged(node, tag, variants),
            (Kind::Group, Value::Table(_)) => Self { in_group: true, ..*self }.group(node),
            (Kind::Named(kind), Value::Table(entries)) => entries.iter_mut().try_for_each(|(name, item)| {
                self.node(item, *kind).map_err(|complaint| complaint.within(name))
            }),
            (Kind::IdsOr(_), Value::List(items)) if !items.is_empty() => {
                self.node(node, Kind::List(&keys::ID.kind))
            }
            (Kind::Formulas, Value::List(_)) => self.node(node, Kind::List(&Kind::Formula)),
            (Kind::List(kind), Value::List(items)) => {
                items.iter_mut().enumerate().try_for_each(|(index, item)| {
                    self.node(item, *kind).map_err(|complaint| complaint.within(index))
                })
            }
            (Kind::List(kind), Value::Rows(..)) => (0..node.count()).try_for_each(|index| {
                let mut row = node.item(index).map(Cow::into_owned);
                row.iter_mut()
                    .try_for_each(|row| self.node(row, *kind))
                    .map_err(|complaint| complaint.within(index))
            }),
            (_, value) => self.plain(value, kind).map_err(|message| Complaint::new("", message)),
        }
    }

    fn plain(&self, value: &mut Value, kind: Kind) -> Result<(), String> {
        match (kind, &*value) {
            // Each value is checked as its body is made.
            (Kind::Number(_) | Kind::Mass | Kind::Whole(..) | Kind::Flag, Value::Array(_))
                if self.in_group =>
            {
                Ok(())
            }
            (Kind::Number(sign), _) => match number(value)? {
                number if sign.allows(number) => Ok(()),
                number => Err(format!("must be {}, not {number:?}", sign.words())),
            },
            (Kind::Mass, _) if number(value)? == 0.0 => Ok(()),
            (Kind::Mass, _) => self.plain(value, POSITIVE),
            (Kind::Whole(least, most), _) => {
                whole(value, least, most).map(|whole| *value = Value::Whole(whole))
            }
            (Kind::Flag, Value::Flag(_) | Value::Whole(0 | 1) | Value::Number(0.0 | 1.0)) => Ok(()),
            (Kind::Flag, _) => Err(expected("true or false (or 1 or 0)", value)),
            (Kind::Text, Value::Text(_)) => Ok(()),
            (Kind::Text, _) => Err(expected("text in quotes", value)),
            (Kind::Formula | Kind::Formulas, Value::Text(_)) => Ok(()),
            (Kind::Formula | Kind::Formulas, _) => {
                let constant = number(value).map_err(|_| expected("a formula in quotes", value))?;
                *value = Value::Text(format!("{constant:?}"));
                Ok(())
            }
            (Kind::Axial, _) if self.dimensions == 2 => number(value)
                .map(drop)
                .map_err(|_| expected("one number, along z, as the scene is flat", value)),
            (Kind::Axial, _) => self.plain(value, Kind::Vector),
            (Kind::Word(words), _) => word(value, words.iter().copied()).map(drop),
            (Kind::Axes(words), _) => {
                let mut letters: Vec<char> = match &*value {
                    Value::List(items) => {
                        items.iter().flat_map(|item| item.as_text().unwrap_or("?").chars()).collect()
                    }
                    Value::Text(text) => text.chars().collect(),
                    _ => Vec::new(),
                };
                letters.sort_unstable();
                let word = String::from_iter(letters);
                if !words.contains(&&*word) {
                    return Err(expected("some of the axes, each once, such as [\"x\", \"y\"]", value));
                }
                *value = Value::Text(word);
                Ok(())
            }
            (Kind::IdsOr(word), Value::Text(text)) if text == word => Ok(()),
            (Kind::IdsOr(word), _) => match self.plain(value, keys::ID.kind) {
                Err(_) => Err(expected(&format!("a body's id, a list of ids or {word:?}"), value)),
                id => id,
            },
            (Kind::Vector, Value::List(items)) if items.len() == self.dimensions => {
                items.iter().try_for_each(|item| number(&item.value).map(drop))
            }
            (Kind::Vector, _) => Err(expected(
                &format!("a list of {0} numbers, as the scene has {0} dimensions", self.dimensions),
                value,
            )),
            (Kind::List(_), Value::Table(_)) => {
                Err("expected a list; put [ ] round it, or its header in [[double brackets]]".into())
            }
            (Kind::List(_), _) => Err(expected("a list", value)),
            (Kind::Table(_) | Kind::Tagged(..), Value::List(items))
                if items.first().is_some_and(|item| matches!(item.value, Value::Table(_))) =>
            {
                Err("there is only one of these, so its header takes [single brackets]".into())
            }
            (Kind::Tagged(_, variants), _) if variants.iter().any(|variant| variant.name == "spline") => {
                Err(expected("a table, such as { type = \"plummer\", length = 0.01 }", value))
            }
            (Kind::Tagged(tag, _), _) => {
                Err(expected(&format!("a table, such as {{ {tag} = \"…\" }}"), value))
            }
            (Kind::Table(_) | Kind::Named(_) | Kind::Group, _) => Err(expected("a table", value)),
        }
    }

    fn group(&self, node: &mut Node) -> Result<(), Complaint> {
        let sources = [keys::FILE, keys::ROWS, keys::SHAPE].map(|key| key.name);
        match sources.map(|name| node.child(name).is_some()) {
            [true, false, false] => self.table(node, keys::FILE_GROUP, None),
            [false, true, false] => self.table(node, keys::ROWS_GROUP, None),
            [false, false, true] => self.tagged(node, keys::SHAPE.name, keys::SHAPES),
            [false, false, false] if node.arrays().next().is_some() => {
                self.table(node, keys::ARRAYS_GROUP, None)
            }
            [false, false, false] => {
                let message =
                    "a group needs one of `file`, `rows` and `shape`, as in rows = [{ x = 1, vy = 1 }]";
                Err(missing(node, &sources, message))
            }
            _ => Err(Complaint::new("", "a group takes only one of `file`, `rows` and `shape`")),
        }
    }

    fn tagged(&self, node: &mut Node, tag: &'static str, variants: &[Variant]) -> Result<(), Complaint> {
        let names = variants.iter().map(|variant| variant.name);
        let Some(chosen) = node.child(tag) else {
            return Err(missing(node, &[tag], &format!("`{tag}` is missing; {}", suggest("", names))));
        };
        let index = word(&chosen.value, names).map_err(|message| Complaint::new(tag, message))?;
        let has = |variant: &Variant, name: &str| each(variant.keys).any(|key| key.name == name);
        self.table(node, variants[index].keys, Some(tag)).map_err(|mut complaint| {
            let owners = variants.iter().filter(|variant| has(variant, &complaint.path));
            let owners: Vec<_> = owners.map(|variant| format!("{:?}", variant.name)).collect();
            if !owners.is_empty() && !has(&variants[index], &complaint.path) {
                complaint.message += &format!(" (it goes with {tag} = {})", owners.join(" or "));
            }
            complaint
        })
    }

    fn table(&self, node: &mut Node, keys: Keys, tag: Option<&str>) -> Result<(), Complaint> {
        let Value::Table(entries) = &mut node.value else { return Ok(()) };
        for (name, child) in entries.iter_mut().filter(|(name, _)| Some(name.as_str()) != tag) {
            let key = each(keys).find(|key| key.name == name).ok_or_else(|| unknown(name, keys, tag))?;
            self.node(child, key.kind).map_err(|complaint| complaint.within(name))?;
        }
        for key in each(keys).filter(|key| key.need != Need::Optional) {
            match key.need {
                _ if entries.iter().any(|(name, _)| name == key.name) => {}
                Need::Or(text) => entries.push((key.name.into(), Node::literal(text, Origin::Nowhere))),
                _ => return Err(Complaint::new("", format!("`{}` is missing. {}", key.name, key.meaning))),
            }
        }
        Ok(())
    }
}

fn unknown(name: &str, keys: Keys, tag: Option<&str>) -> Complaint {
    let advice = if each(*keys::SCENE).any(|key| key.name == name) {
        format!("`{name}` belongs at the top of the file, above every [table]")
    } else if name == "type" {
        "is a [[forces]] header missing above it?".into()
    } else {
        suggest(name, each(keys).map(|key| key.name).chain(tag))
    };
    Complaint::new(name, format!("unknown key; {advice}"))
}

/// A table lacks the key that says what it is. Most often that key is there, but misspelt.
fn missing(node: &Node, wanted: &[&str], message: &str) -> Complaint {
    let mut names = node.entries().iter().map(|(name, _)| name);
    let misspelt =
        |name: &&String| wanted.iter().any(|key| strsim::damerau_levenshtein(&name.to_lowercase(), key) <= 1);
    match names.find(misspelt) {
        Some(name) => Complaint::new(name, format!("unknown key; {}", suggest(name, wanted.iter().copied()))),
        None => Complaint::new("", message),
    }
}

fn number(value: &Value) -> Result<f64, String> {
    match *value {
        Value::Whole(whole) => Ok(whole as f64),
        Value::Number(number) if number.is_finite() => Ok(number),
        _ => Err(expected("a finite number", value)),
    }
}

fn whole(value: &Value, least: u64, most: u64) -> Result<i128, String> {
    let whole = match *value {
        Value::Whole(whole) => Some(whole),
        Value::Number(number) if number.fract() == 0.0 => Some(number as i128),
        _ => None,
    };
    whole
        .filter(|whole| (least.into()..=most.into()).contains(whole))
        .ok_or_else(|| expected(&format!("a whole number from {least} to {most}"), value))
}

fn word<'a>(value: &Value, words: impl Iterator<Item = &'a str> + Clone) -> Result<usize, String> {
    let Value::Text(text) = value else {
        return Err(format!("{}; {}", expected("a word in quotes", value), suggest("", words)));
    };
    words
        .clone()
        .position(|word| word == text)
        .ok_or_else(|| format!("{text:?} is unknown; {}", suggest(text, words)))
}

fn expected(wanted: &str, value: &Value) -> String {
    let found = match value {
        Value::Whole(whole) => whole.to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::Flag(flag) => flag.to_string(),
        Value::Text(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Rows(..) => "a list".into(),
        Value::Table(_) => "a table".into(),
        Value::Array(_) => "an array".into(),
    };
    format!("expected {wanted}, but found {found}")
}
