//! A declared value, as code that does not know its type sees it.

use glam::DVec3;

use super::{Field, Relation};
use crate::Body;

/// A value to read or to change.
#[allow(missing_docs, reason = "each variant is the type that it holds")]
pub enum Slot<'a> {
    Number(&'a mut f64),
    Vector(&'a mut DVec3),
    Flag(&'a mut bool),
    Whole(&'a mut dyn Whole),
    /// Its parts are the declared columns.
    Body(&'a mut Body),
    Optional(&'a mut dyn Optional),
    Structure(&'a mut dyn Structure),
    Choice(&'a mut dyn Choice),
}

impl Slot<'_> {
    /// Lends it for a while.
    pub fn reborrow(&mut self) -> Slot<'_> {
        match self {
            Self::Number(value) => Slot::Number(value),
            Self::Vector(value) => Slot::Vector(value),
            Self::Flag(value) => Slot::Flag(value),
            Self::Whole(value) => Slot::Whole(*value),
            Self::Body(value) => Slot::Body(value),
            Self::Optional(value) => Slot::Optional(*value),
            Self::Structure(value) => Slot::Structure(*value),
            Self::Choice(value) => Slot::Choice(*value),
        }
    }

    pub(crate) fn pick<const N: usize>(slots: [Self; N], index: usize) -> Self {
        slots.into_iter().nth(index).expect("the index is of one of the form's fields")
    }
}

/// A type that has a [`Slot`].
pub trait Declared: Copy {
    /// The value with every field at its default. It need not be valid.
    const BLANK: Self;

    /// Lends it out.
    fn slot(&mut self) -> Slot<'_>;
}

/// An unsigned integer of some size.
pub trait Whole {
    /// Its size in bytes.
    fn size(&self) -> usize;
    /// Its value.
    fn get(&self) -> u64;
    /// Sets it to a value that fits.
    fn set(&mut self, value: u64);
}

/// An `Option`.
pub trait Optional {
    /// What it holds.
    fn content(&mut self) -> Option<Slot<'_>>;
    /// Puts a blank value in it.
    fn fill(&mut self) -> Slot<'_>;
    /// Empties it.
    fn clear(&mut self);
}

/// A struct, or a variant with named fields.
pub trait Structure {
    /// Its declaration.
    fn form(&self) -> &'static Form;
    /// The field at this place in the form.
    fn field(&mut self, index: usize) -> Slot<'_>;
    /// Gives each field its declared default.
    fn reset(&mut self);
    /// Keeps the constructor's arguments, and leaves the other fields as the constructor does.
    fn construct(&mut self);
    /// Lends a copy.
    fn with_copy(&self, visit: &mut dyn FnMut(&mut dyn Structure));
    /// States what must hold between its fields, in a world of 2 or 3 dimensions.
    fn relations(&self, _dimensions: usize, _require: &mut dyn FnMut(Relation)) {}
}

/// The declaration of a [`Structure`].
#[derive(Debug)]
pub struct Form {
    /// The name of its type.
    pub name: &'static str,
    /// How another crate makes one.
    pub construction: Construction,
    /// In the order of their tags.
    pub fields: &'static [Field],
}

/// How a constant expression makes a [`Structure`], before it assigns the other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construction {
    /// It calls the function of this name with these fields.
    Call(&'static str, &'static [&'static str]),
    /// It takes the constant of this name.
    Constant(&'static str),
    /// It names every field of a variant. Those can never grow, so a checkpoint holds them with no tags.
    Literal,
}

/// An enum.
pub trait Choice {
    /// The name of its type.
    fn type_name(&self) -> &'static str;
    /// All that can be chosen.
    fn variants(&self) -> &'static [Variant];
    /// The tag of the present variant.
    fn tag(&self) -> u16;
    /// Becomes one of its variants, with blank content.
    fn choose(&mut self, variant: &Variant);
    /// The fields of the present variant, if it has any.
    fn content(&mut self) -> Option<&mut dyn Structure>;

    /// Whether no variant has fields, so that a scene gives it as a word.
    fn is_word(&self) -> bool {
        self.variants().iter().all(|variant| !variant.has_fields)
    }

    /// The present variant.
    fn chosen(&self) -> &'static Variant {
        self.variants().iter().find(|variant| variant.tag == self.tag()).expect("each variant is declared")
    }
}

/// The declaration of one variant of a [`Choice`].
#[derive(Debug)]
pub struct Variant {
    /// Its tag in a checkpoint.
    pub tag: u16,
    /// Its word in a scene.
    pub word: &'static str,
    /// Its name in Rust.
    pub name: &'static str,
    /// Whether it has [content](Choice::content).
    pub has_fields: bool,
}

macro_rules! leaves {
    ($($type:ty = $blank:expr => $slot:ident,)+) => {$(
        impl Declared for $type {
            const BLANK: Self = $blank;

            fn slot(&mut self) -> Slot<'_> {
                Slot::$slot(self)
            }
        }
    )+};
}

leaves! {
    f64 = 0.0 => Number,
    DVec3 = DVec3::ZERO => Vector,
    bool = false => Flag,
    u32 = 0 => Whole,
    u64 = 0 => Whole,
    Body = Body::at(DVec3::ZERO) => Body,
}

impl<T: Copy + Into<u64> + TryFrom<u64>> Whole for T {
    fn size(&self) -> usize {
        size_of::<T>()
    }

    fn get(&self) -> u64 {
        (*self).into()
    }

    fn set(&mut self, value: u64) {
        *self = value.try_into().ok().expect("the value fits");
    }
}

impl<T: Declared> Declared for Option<T> {
    const BLANK: Self = None;

    fn slot(&mut self) -> Slot<'_> {
        Slot::Optional(self)
    }
}

impl<T: Declared> Optional for Option<T> {
    fn content(&mut self) -> Option<Slot<'_>> {
        self.as_mut().map(T::slot)
    }

    fn fill(&mut self) -> Slot<'_> {
        self.insert(T::BLANK).slot()
    }

    fn clear(&mut self) {
        *self = None;
    }
}
