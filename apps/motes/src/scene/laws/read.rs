//! From a conformed document to declared values.

use motes_core::declare::{Choice, Declared, Slot, Structure};
use motes_core::glam::DVec3;

use super::{TYPE, shorthands};
use crate::check::Checked;
use crate::column::with_inertia;
use crate::scene::bodies::with_columns;
use crate::scene::document::Node;
use crate::settings::Part;

const CONFORMED: &str = "the document was checked against the same declarations";

pub fn part(part: Part<'_>, node: &Node) -> Checked {
    match part {
        Part::One(one) => slot(one, node),
        Part::Table(number, inner) => slot(number.slot(), node.child(inner.key).expect(CONFORMED)),
        Part::Formulas(_) => Ok(()),
        Part::List(list, _) => node.items().iter().enumerate().try_for_each(|(index, item)| {
            slot(list.push_blank(), item).map_err(|complaint| complaint.within(index))
        }),
    }
}

fn slot(target: Slot<'_>, node: &Node) -> Checked {
    match target {
        Slot::Number(number) => *number = node.as_number().expect(CONFORMED),
        Slot::Vector(vector) => {
            *vector = node.as_number().map_or_else(|| node.as_vector(), |z| DVec3::ZERO.with_z(z))
        }
        Slot::Flag(flag) => *flag = node.as_number().expect(CONFORMED) != 0.0,
        Slot::Whole(whole) => whole.set(node.as_whole().expect(CONFORMED)),
        Slot::Body(body) => *body = with_inertia(with_columns(*body, node)),
        Slot::Optional(option) => slot(option.fill(), node)?,
        Slot::Structure(fields) => structure(fields, node)?,
        Slot::Choice(variants) => choice(variants, node.child(TYPE).unwrap_or(node), node)?,
    }
    Ok(())
}

fn choice(choice: &mut dyn Choice, word: &Node, table: &Node) -> Checked {
    let variant = choice.variants().iter().find(|variant| Some(variant.word) == word.as_text());
    choice.choose(variant.expect(CONFORMED));
    choice.content().map_or(Ok(()), |content| structure(content, table))?;
    shorthands::resolve(choice, table)
}

fn structure(structure: &mut dyn Structure, table: &Node) -> Checked {
    // The constructor gives the defaults that follow from its arguments, and the keys then override those.
    fields(structure, table)?;
    structure.construct();
    fields(structure, table)
}

fn fields(structure: &mut dyn Structure, table: &Node) -> Checked {
    for (index, field) in structure.form().fields.iter().enumerate() {
        match (table.child(field.key), structure.field(index)) {
            (None, _) => {}
            (Some(word), Slot::Choice(variants)) if field.flattened => choice(variants, word, table)?,
            (Some(node), target) => slot(target, node).map_err(|complaint| complaint.within(field.key))?,
        }
    }
    Ok(())
}
