//! The terms in which [`keys`](super::keys) describes a scene file.

use motes_core::declare::Sign;

pub const NUMBER: Kind = Kind::Number(Sign::Any);
pub const POSITIVE: Kind = Kind::Number(Sign::Positive);
pub const NOT_NEGATIVE: Kind = Kind::Number(Sign::NotNegative);
pub const SHARE: Kind = Kind::Number(Sign::Share);

#[derive(Clone, Copy)]
pub enum Kind {
    /// A finite number.
    Number(Sign),
    /// A positive number, or 0 for a tracer, which only the whole body tells.
    Mass,
    /// Between these two, inclusive.
    Whole(u64, u64),
    /// `true` or `false`, or 1 or 0.
    Flag,
    Text,
    Word(&'static [&'static str]),
    /// Some axes: one of these words, or a list of its letters.
    Axes(&'static [&'static str]),
    /// A body's id, a list of ids, or this word.
    IdsOr(&'static str),
    /// One number for each dimension.
    Vector,
    /// The same, but in two dimensions one number, along z.
    Axial,
    /// The text of a formula, or a number.
    Formula,
    /// One of those, or a list of them.
    Formulas,
    List(&'static Kind),
    /// A table whose keys are the user's own.
    Named(&'static Kind),
    Table(Keys),
    /// A table whose keys depend on the word at one key, which is named first.
    Tagged(&'static str, &'static [Variant]),
    /// A group of bodies: a table whose keys depend on whether it has `file`, `rows` or `shape`.
    Group,
}

/// A table's keys, in sets that tables can share.
pub type Keys = &'static [&'static [Key]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// The default, written so that it is both TOML and JSON.
    Or(&'static str),
}

/// The reader takes values by these and never by their names, so a mistyped key does not compile.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub need: Need,
    pub meaning: &'static str,
}

pub struct Variant {
    pub name: &'static str,
    pub keys: Keys,
}

pub const fn key(name: &'static str, kind: Kind, need: Need, meaning: &'static str) -> Key {
    Key { name, kind, need, meaning }
}

pub fn each(keys: Keys) -> impl Iterator<Item = &'static Key> + Clone {
    keys.iter().copied().flatten()
}
