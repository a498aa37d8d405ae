//! The keys of the rules. They are worked out once, and kept for as long as the program runs.

use motes_core::declare::{Choice, Field, Slot, Structure};

use super::{Laws, TYPE, chains, formulas, shorthands, write};
use crate::limits::MOST_STEPS;
use crate::scene::grammar::{Key, Keys, Kind, Need, Variant, key};
use crate::scene::keys::COLUMNS;
use crate::settings::Part;

pub fn keys() -> Vec<Key> {
    let of_part = |(field, part): (Field, Part<'_>)| {
        let kind = match part {
            Part::One(slot) => return of_field(slot, &field),
            Part::List(list, _) => Kind::List(Box::leak(Box::new(kind(list.push_blank(), &field)))),
            Part::Table(_, inner) => Kind::Table(kept(vec![of_field(Slot::Number(&mut 0.0), &inner)])),
            Part::Formulas(_) => unreachable!("they have no key of their own"),
        };
        key(field.key, kind, Need::Optional, field.help)
    };
    Laws::blank().parts().map(of_part).collect()
}

/// The slot holds the field's default.
fn of_field(mut slot: Slot<'_>, field: &Field) -> Key {
    let plain = match &mut slot {
        Slot::Number(_) | Slot::Flag(_) | Slot::Whole(_) => true,
        Slot::Choice(choice) => choice.is_word(),
        _ => false,
    };
    let need = match write::value(slot.reborrow(), 3) {
        _ if field.required => Need::Required,
        Some(default) if plain && !field.follows_others => Need::Or(default.to_string().leak()),
        _ => Need::Optional,
    };
    key(field.key, kind(slot, field), need, field.help)
}

fn kind(slot: Slot<'_>, field: &Field) -> Kind {
    match slot {
        Slot::Number(_) => Kind::Number(field.sign),
        Slot::Vector(_) if field.axial => Kind::Axial,
        Slot::Vector(_) => Kind::Vector,
        Slot::Flag(_) => Kind::Flag,
        Slot::Whole(whole) => {
            let most = u64::MAX >> (64 - 8 * whole.size());
            Kind::Whole(u64::from(!field.sign.allows(0.0)), most.min(MOST_STEPS))
        }
        Slot::Body(_) => Kind::Table(&[COLUMNS]),
        Slot::Optional(option) => kind(option.fill(), field),
        Slot::Structure(structure) => {
            let (own, fields) = (of_structure(structure), structure.form().fields);
            match fields.iter().position(|field| field.flattened).map(|index| (index, structure.field(index)))
            {
                Some((index, Slot::Choice(choice))) => tagged(fields[index].key, choice, &own),
                _ => Kind::Table(kept(own)),
            }
        }
        Slot::Choice(choice) => match choice.is_word() {
            true => shorthands::words(
                choice,
                Vec::from_iter(choice.variants().iter().map(|variant| variant.word)).leak(),
            ),
            false => tagged(TYPE, choice, &[]),
        },
    }
}

fn of_structure(structure: &mut dyn Structure) -> Vec<Key> {
    let fields = structure.form().fields.iter().enumerate();
    let listed = fields.filter(|(_, field)| !field.key.is_empty() && !field.flattened);
    let mut keys: Vec<_> = listed.map(|(index, field)| of_field(structure.field(index), field)).collect();
    keys.extend(chains::key(structure.form()));
    keys.extend(formulas::keys(structure.form()));
    keys
}

/// A table with the keys of one variant, and those that all of them share.
fn tagged(tag: &'static str, choice: &mut dyn Choice, shared: &[Key]) -> Kind {
    let variants = choice.variants().iter().map(|variant| {
        choice.choose(variant);
        let mut keys = choice.content().map(of_structure).unwrap_or_default();
        shorthands::allow(choice, &mut keys);
        keys.extend(shared);
        Variant { name: variant.word, keys: kept(keys) }
    });
    Kind::Tagged(tag, Vec::from_iter(variants).leak())
}

fn kept(keys: Vec<Key>) -> Keys {
    vec![&*keys.leak()].leak()
}
