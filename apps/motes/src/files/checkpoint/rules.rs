//! The rules in a checkpoint, encoded as they are declared.

use motes_core::declare::{Construction, Declared, Slot, Structure};
use motes_core::glam::DVec3;
use motes_core::{Body, Precision};

use super::value::{Taken, Value, each_field, put_field, unknown, variant};
use crate::settings::Part;
use crate::{Column, Settings};

impl Value for Settings {
    fn put(&self, out: &mut Vec<u8>) {
        for ((field, part), (_, default)) in self.clone().parts().into_iter().zip(Self::blank().parts()) {
            encoded_part(part).put_unless(&encoded_part(default), field.tag, out);
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let mut settings = Self::blank();
        each_field(bytes, |tag, bytes| {
            let found = settings.parts().into_iter().find(|(field, _)| field.tag == tag);
            match found.ok_or_else(|| unknown("Settings", tag))?.1 {
                Part::One(slot) => take(slot, bytes),
                Part::Table(number, _) => take(number.slot(), bytes),
                Part::Formulas(formulas) => Value::take(bytes).map(|taken| *formulas = taken),
                Part::List(list, _) => {
                    Vec::<Vec<u8>>::take(bytes)?.iter().try_for_each(|item| take(list.push_blank(), item))
                }
            }
        })?;
        Ok(settings)
    }
}

impl Value for Precision {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(encoded({ *self }.slot()));
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let mut precision = Self::BLANK;
        take(precision.slot(), bytes).map(|()| precision)
    }
}

fn encoded_part(part: Part<'_>) -> Vec<u8> {
    match part {
        Part::One(slot) => encoded(slot),
        Part::Table(number, _) => number.encoded(),
        Part::Formulas(formulas) => formulas.encoded(),
        Part::List(list, _) => list.slots().into_iter().map(encoded).collect::<Vec<_>>().encoded(),
    }
}

fn encoded(slot: Slot<'_>) -> Vec<u8> {
    let mut out = Vec::new();
    match slot {
        Slot::Number(number) => number.put(&mut out),
        Slot::Vector(vector) => vector.put(&mut out),
        Slot::Flag(flag) => flag.put(&mut out),
        Slot::Whole(whole) => out.extend(&whole.get().to_le_bytes()[..whole.size()]),
        Slot::Body(body) => body.put(&mut out),
        Slot::Optional(option) => option.content().map(encoded).put(&mut out),
        Slot::Structure(structure) => put_structure(structure, &mut out),
        Slot::Choice(choice) => put_field(&mut out, choice.tag(), |out| {
            choice.content().into_iter().for_each(|content| put_structure(content, out));
        }),
    }
    out
}

fn put_structure(structure: &mut dyn Structure, out: &mut Vec<u8>) {
    let (form, mut defaults) = (structure.form(), Vec::new());
    structure.with_copy(&mut |blank| {
        blank.reset();
        defaults.extend((0..form.fields.len()).map(|index| encoded(blank.field(index))));
    });
    for (index, (field, default)) in form.fields.iter().zip(&defaults).enumerate() {
        let bytes = encoded(structure.field(index));
        match form.construction {
            Construction::Literal => out.extend(bytes),
            _ => bytes.put_unless(default, field.tag, out),
        }
    }
}

fn take(slot: Slot<'_>, bytes: &[u8]) -> Taken<()> {
    match slot {
        Slot::Number(number) => *number = Value::take(bytes)?,
        Slot::Vector(vector) => *vector = Value::take(bytes)?,
        Slot::Flag(flag) => *flag = Value::take(bytes)?,
        Slot::Whole(whole) if bytes.len() != whole.size() => return Err("a number has the wrong size".into()),
        Slot::Whole(whole) => whole.set(bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte))),
        Slot::Body(body) => *body = Value::take(bytes)?,
        Slot::Optional(option) => match bytes.get(1..) {
            Some(content) => take(option.fill(), content)?,
            None => option.clear(),
        },
        Slot::Structure(structure) => take_structure(structure, bytes)?,
        Slot::Choice(choice) => {
            let (tag, bytes) = variant(bytes)?;
            let found = choice.variants().iter().find(|variant| variant.tag == tag);
            choice.choose(found.ok_or_else(|| unknown(choice.type_name(), tag))?);
            choice.content().map_or(Ok(()), |content| take_structure(content, bytes))?;
        }
    }
    Ok(())
}

fn take_structure(structure: &mut dyn Structure, mut bytes: &[u8]) -> Taken<()> {
    let form = structure.form();
    structure.reset();
    if form.construction != Construction::Literal {
        return each_field(bytes, |tag, bytes| {
            let index = form.fields.iter().position(|field| field.tag == tag);
            take(structure.field(index.ok_or_else(|| unknown(form.name, tag))?), bytes)
        });
    }
    for index in 0..form.fields.len() {
        let (own, rest) = bytes.split_at(encoded(structure.field(index)).len().min(bytes.len()));
        take(structure.field(index), own)?;
        bytes = rest;
    }
    if bytes.is_empty() { Ok(()) } else { Err(format!("its {} has the wrong size", form.name)) }
}

/// Release 1's fields have tags of their own. Each later column is an `f64` under the tag that it has in a state.
impl Value for Body {
    fn put(&self, out: &mut Vec<u8>) {
        self.id.put_unless(&0, 1, out);
        self.position.put_unless(&DVec3::ZERO, 2, out);
        self.velocity.put_unless(&DVec3::ZERO, 3, out);
        self.mass.put_unless(&1.0, 4, out);
        self.radius.put_unless(&0.0, 5, out);
        self.charge.put_unless(&0.0, 6, out);
        self.turn.put_unless(&0.0, 7, out);
        self.half.put_unless(&DVec3::ZERO, 8, out);
        self.fixed.put_unless(&false, 9, out);
        self.parent.put_unless(&None, 10, out);
        for column in Column::optional() {
            column.get(self).put_unless(&column.default_value(), column.form().field.tag, out);
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let mut body = Self::default();
        each_field(bytes, |tag, bytes| {
            match tag {
                1 => body.id = Value::take(bytes)?,
                2 => body.position = Value::take(bytes)?,
                3 => body.velocity = Value::take(bytes)?,
                4 => body.mass = Value::take(bytes)?,
                5 => body.radius = Value::take(bytes)?,
                6 => body.charge = Value::take(bytes)?,
                7 => body.turn = Value::take(bytes)?,
                8 => body.half = Value::take(bytes)?,
                9 => body.fixed = Value::take(bytes)?,
                10 => body.parent = Value::take(bytes)?,
                _ => {
                    let column = Column::optional().find(|column| column.form().field.tag == tag);
                    let column = column.ok_or_else(|| unknown("Body", tag))?;
                    column.set(&mut body, Value::take(bytes)?).map_err(|error| error.to_string())?;
                }
            }
            Ok(())
        })?;
        Ok(body)
    }
}

#[test]
fn settings_hold_every_field_of_the_rules() {
    let mut settings = Settings::blank();
    let declared = settings.parts().map(|(field, _)| field.name);
    super::value::assert_fields(&settings.rules(), &declared);
}
