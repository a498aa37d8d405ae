//! One declaration of each force, rule and column: its key, checkpoint tag, default, dimension and help.
//!
//! The scene reader and writer, the schema, range checks, checkpoints and firmware source all walk a value
//! through its [`Slot`], and know none of its fields by name. A step never comes here, so none of this
//! reaches a board's flash.

mod columns;
mod field;
mod physics;
mod rules;
mod slot;

pub use columns::{Column, ColumnForm, PARENT_TAG, Values};
pub(crate) use columns::{FIRST_HASH_TAG, HASH_ORDER, hash_bits};
pub use field::{Dimension, Field, Relation, Sign, Span};
pub use physics::{Character, Physics, Typical};
pub use slot::{Choice, Construction, Declared, Form, Optional, Slot, Structure, Variant, Whole};

/// Declares a struct: its `const` constructor, then each field's checkpoint tag, name, default and [`Field`].
/// A field that is left out does not compile.
///
/// Tags ascend. Neither they nor the defaults may ever change, since a checkpoint omits what is at its default.
macro_rules! declare {
    (
        $type:ident::$constructor:ident $(($($argument:ident),*))?;
        $($tag:literal $field:ident = $default:expr => $about:expr,)+
        $(; relations $relations:expr)?
    ) => {
        impl $crate::declare::Declared for $type {
            const BLANK: Self = Self { $($field: $default),+ };

            fn slot(&mut self) -> $crate::declare::Slot<'_> {
                $crate::declare::Slot::Structure(self)
            }
        }

        impl $crate::declare::Structure for $type {
            fn form(&self) -> &'static $crate::declare::Form {
                const FORM: $crate::declare::Form = $crate::declare::Form {
                    name: stringify!($type),
                    construction: $crate::declare::declare!(@how $constructor $(($($argument),*))?),
                    fields: &[$($about.named($tag, stringify!($field))),+],
                };
                &FORM
            }

            fn field(&mut self, index: usize) -> $crate::declare::Slot<'_> {
                $crate::declare::Slot::pick([$($crate::declare::Declared::slot(&mut self.$field)),+], index)
            }

            fn reset(&mut self) {
                *self = $crate::declare::Declared::BLANK;
            }

            fn construct(&mut self) {
                *self = Self::$constructor $(($(self.$argument),*))?;
            }

            fn with_copy(&self, visit: &mut dyn FnMut(&mut dyn $crate::declare::Structure)) {
                visit(&mut { *self });
            }

            $(fn relations(&self, _dimensions: usize, require: &mut dyn FnMut($crate::declare::Relation)) {
                let relations: fn(&Self) -> _ = $relations;
                IntoIterator::into_iter(relations(self)).for_each(require);
            })?
        }
    };
    (@how $constant:ident) => { $crate::declare::Construction::Constant(stringify!($constant)) };
    (@how $function:ident ($($argument:ident),*)) => {
        $crate::declare::Construction::Call(stringify!($function), &[$(stringify!($argument)),*])
    };
}
pub(crate) use declare;

/// Declares an enum: its default, then each variant's checkpoint tag, word in a scene, name and content. A
/// variant that is left out does not compile.
macro_rules! declare_choice {
    ($type:ident = $default:expr; $($tag:literal $word:literal $variant:ident $(($content:ident))?,)+) => {
        impl $crate::declare::Declared for $type {
            const BLANK: Self = $default;

            fn slot(&mut self) -> $crate::declare::Slot<'_> {
                $crate::declare::Slot::Choice(self)
            }
        }

        impl $crate::declare::Choice for $type {
            fn type_name(&self) -> &'static str {
                stringify!($type)
            }

            fn variants(&self) -> &'static [$crate::declare::Variant] {
                const {
                    &[$($crate::declare::Variant {
                        tag: $tag,
                        word: $word,
                        name: stringify!($variant),
                        has_fields: !stringify!($($content)?).is_empty(),
                    }),+]
                }
            }

            fn tag(&self) -> u16 {
                match self {
                    $(Self::$variant { .. } => $tag,)+
                }
            }

            fn choose(&mut self, variant: &$crate::declare::Variant) {
                $(if variant.tag == $tag {
                    *self = Self::$variant $((<$content as $crate::declare::Declared>::BLANK))?;
                })+
            }

            fn content(&mut self) -> Option<&mut dyn $crate::declare::Structure> {
                $($(if let Self::$variant(content) = self {
                    let content: &mut $content = content;
                    return Some(content);
                })?)+
                None
            }
        }
    };
}
pub(crate) use declare_choice;
