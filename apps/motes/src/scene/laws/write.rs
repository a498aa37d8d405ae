//! From declared values to the text of a scene.

use motes_core::Body;
use motes_core::declare::{Choice, Field, Slot, Structure};

use super::{Laws, TYPE, chains, formulas};
use crate::scene::text::{Entries, Text};
use crate::settings::Part;
use crate::{Column, Settings};

/// The top-level keys of these laws, but for those that are at their defaults.
pub fn entries(mut laws: Laws, dimensions: usize) -> Entries {
    let text = |part: Part<'_>| match part {
        Part::One(slot) => value(slot, dimensions),
        Part::Table(number, inner) => {
            number.map(|number| Text::Table(vec![(inner.key, Text::number(number))]))
        }
        Part::Formulas(_) => None,
        Part::List(list, _) => list
            .slots()
            .into_iter()
            .map(|slot| value(slot, dimensions))
            .collect::<Option<_>>()
            .map(Text::Tables),
    };
    let entry = |((field, part), (_, default)): ((Field, _), (_, _))| {
        let (given, default) = (text(part), text(default));
        Some((field.key, given.filter(|given| Some(given) != default.as_ref())?))
    };
    let mut entries: Entries = laws.parts().zip(Laws::blank().parts()).filter_map(entry).collect();
    for (key, text) in &mut entries {
        match *key {
            Settings::WALLS => chains::write(&laws.settings, text),
            Settings::FORCES => formulas::write(&laws.settings, text),
            _ => {}
        }
    }
    entries
}

/// `None` for an option that is empty.
pub fn value(slot: Slot<'_>, dimensions: usize) -> Option<Text> {
    Some(match slot {
        Slot::Number(number) => Text::number(*number),
        Slot::Vector(vector) => Text::numbers(&vector.to_array()[..dimensions]),
        Slot::Flag(flag) => Text::plain(flag),
        Slot::Whole(whole) => Text::plain(whole.get()),
        Slot::Body(body) => Text::Table(columns(body)),
        Slot::Optional(option) => value(option.content()?, dimensions)?,
        Slot::Structure(structure) => Text::Table(fields(structure, dimensions)),
        Slot::Choice(choice) => match choice.is_word() {
            true => Text::quoted(choice.chosen().word),
            false => Text::Table(variant(TYPE, choice, dimensions)),
        },
    })
}

fn columns(body: &Body) -> Entries {
    let set = Column::ALL.iter().filter(|&&column| column != Column::Id && column.is_set(body));
    set.map(|column| (column.name(), Text::number(column.get(body)))).collect()
}

fn variant(tag: &'static str, choice: &mut dyn Choice, dimensions: usize) -> Entries {
    let mut entries = vec![(tag, Text::quoted(choice.chosen().word))];
    entries.extend(choice.content().into_iter().flat_map(|content| fields(content, dimensions)));
    entries
}

fn fields(structure: &mut dyn Structure, dimensions: usize) -> Entries {
    let mut entries = Entries::new();
    for (index, field) in
        structure.form().fields.iter().enumerate().filter(|(_, field)| !field.key.is_empty())
    {
        match structure.field(index) {
            Slot::Choice(choice) if field.flattened => entries.extend(variant(field.key, choice, dimensions)),
            Slot::Vector(vector) if field.axial && dimensions == 2 => {
                entries.push((field.key, Text::number(vector.z)))
            }
            slot => entries.extend(value(slot, dimensions).map(|text| (field.key, text))),
        }
    }
    entries
}
