//! The tagged encoding inside a checkpoint. Each value has one encoding, so it can also be hashed.

#[cfg(test)]
use std::fmt::Debug;

use crate::glam::{DVec2, DVec3};

/// The error says what is wrong with the bytes.
pub(crate) type Taken<T> = Result<T, String>;

pub(crate) trait Value: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Reads a value that fills `bytes`.
    fn take(bytes: &[u8]) -> Taken<Self>;

    fn encoded(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.put(&mut out);
        out
    }

    /// Writes a field, unless it would hold its default.
    fn put_unless(&self, default: &Self, tag: u16, out: &mut Vec<u8>) {
        let bytes = self.encoded();
        if bytes != default.encoded() {
            put_field(out, tag, |out| out.extend(bytes));
        }
    }
}

pub(super) const FIELD_HEAD: usize = 10;
pub(super) const FIRST_OPTIONAL_TAG: u16 = 0x8000;

/// A field is a tag, a length and that many bytes.
pub(crate) fn put_field(out: &mut Vec<u8>, tag: u16, put: impl FnOnce(&mut Vec<u8>)) {
    out.extend(tag.to_le_bytes());
    out.extend([0; 8]);
    let start = out.len();
    put(out);
    let length = (out.len() - start) as u64;
    out[start - 8..start].copy_from_slice(&length.to_le_bytes());
}

/// Visits each field, but for those whose tag says that a reader may do without them.
pub(crate) fn each_field<'a>(
    mut bytes: &'a [u8],
    mut visit: impl FnMut(u16, &'a [u8]) -> Taken<()>,
) -> Taken<()> {
    while !bytes.is_empty() {
        let split = || {
            let (tag, rest) = bytes.split_first_chunk()?;
            let (length, rest) = rest.split_first_chunk()?;
            let (field, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            Some((u16::from_le_bytes(*tag), field, rest))
        };
        let (tag, field, rest) = split().ok_or("a field runs past its end")?;
        if tag < FIRST_OPTIONAL_TAG {
            visit(tag, field)?;
        }
        bytes = rest;
    }
    Ok(())
}

pub(crate) fn unknown(what: &str, tag: u16) -> String {
    format!("its {what} has a field {tag}, which only a newer version of Motes knows")
}

/// A struct that another crate keeps open to new fields cannot be taken apart whole, but it prints whole.
#[cfg(test)]
pub(crate) fn field_names(value: &dyn Debug) -> Vec<String> {
    let name = |line: &str| Some(line.strip_prefix("    ")?.split_once(':')?.0.to_owned());
    format!("{value:#?}").lines().filter_map(name).filter(|name| !name.starts_with(' ')).collect()
}

#[cfg(test)]
#[track_caller]
pub(crate) fn assert_fields(value: &dyn Debug, stored: &[impl AsRef<str>]) {
    let (mut fields, mut stored) = (field_names(value), Vec::from_iter(stored.iter().map(AsRef::as_ref)));
    fields.sort();
    stored.sort();
    assert_eq!(fields, stored, "files must hold every field of {value:?}");
}

/// Encodes a struct as its fields. The defaults are written out here, since they belong to the format and
/// must not follow the type's own. It adds a test, named for the struct, that fails if a field is left out.
macro_rules! record {
    ($type:ident = $blank:expr; $($tag:literal $field:ident = $default:expr),+) => {
        #[test]
        #[allow(non_snake_case, reason = "it takes the struct's name")]
        fn $type() {
            let stored = [$(stringify!($field),)+];
            $crate::files::checkpoint::value::assert_fields(&$blank, &stored);
        }

        impl $crate::files::checkpoint::Value for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put_unless(&$default, $tag, out);)+
            }

            #[allow(clippy::field_reassign_with_default, reason = "other crates' structs have no literal")]
            fn take(bytes: &[u8]) -> Result<Self, String> {
                let mut value = $blank;
                $(value.$field = $default;)+
                $crate::files::checkpoint::value::each_field(bytes, |tag, field| {
                    match tag {
                        $($tag => value.$field = Value::take(field)?,)+
                        _ => return Err($crate::files::checkpoint::unknown(stringify!($type), tag)),
                    }
                    Ok(())
                })?;
                Ok(value)
            }
        }
    };
}
pub(crate) use record;

/// The one field that stands for an enum. Its tag names the variant.
pub(crate) fn variant(bytes: &[u8]) -> Taken<(u16, &[u8])> {
    let mut found = None;
    each_field(bytes, |tag, field| {
        found.replace((tag, field)).map_or(Ok(()), |_| Err("a choice is made twice".into()))
    })?;
    Ok(found.ok_or("a choice is missing")?)
}

/// Encodes an enum whose variants hold one value or none.
macro_rules! choice {
    ($type:ident; $($tag:literal $variant:ident $(($inner:ident))?),+) => {
        impl Value for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($inner))? => put_field(out, $tag, |_out| { $($inner.put(_out))? }),)+
                }
            }

            fn take(bytes: &[u8]) -> Taken<Self> {
                match variant(bytes)? {
                    $(($tag, _field) => Ok(Self::$variant $(({ let $inner = Value::take(_field)?; $inner }))?),)+
                    (tag, _) => Err(unknown(stringify!($type), tag)),
                }
            }
        }
    };
}
pub(crate) use choice;

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Value for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn take(bytes: &[u8]) -> Taken<Self> {
                bytes.try_into().map(Self::from_le_bytes).map_err(|_| "a number has the wrong size".into())
            }
        }
    )+};
}
numbers!(u16, u32, u64, f32, f64);

macro_rules! vectors {
    ($($type:ty, $axes:literal);+) => {$(
        impl Value for $type {
            fn put(&self, out: &mut Vec<u8>) {
                self.to_array().iter().for_each(|component| component.put(out));
            }

            fn take(bytes: &[u8]) -> Taken<Self> {
                let components: Vec<_> = bytes.chunks(8).take($axes + 1).map(f64::take).collect::<Taken<_>>()?;
                components.try_into().map(Self::from_array).map_err(|_| "a vector has the wrong size".into())
            }
        }
    )+};
}
vectors!(DVec2, 2; DVec3, 3);

impl Value for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        match bytes {
            [flag @ (0 | 1)] => Ok(*flag == 1),
            _ => Err("a flag is neither 0 nor 1".into()),
        }
    }
}

impl Value for Vec<u8> {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        Ok(bytes.into())
    }
}

impl Value for String {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.as_bytes());
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        Self::from_utf8(bytes.into()).map_err(|_| "a name is not UTF-8".into())
    }
}

impl<T: Value> Value for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        if let Some(value) = self {
            out.push(1);
            value.put(out);
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        bytes.get(1..).map(T::take).transpose()
    }
}

impl<T: Value> Value for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| put_field(out, 1, |out| item.put(out)));
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let mut items = Vec::new();
        each_field(bytes, |tag, field| match tag {
            1 => T::take(field).map(|item| items.push(item)),
            _ => Err(unknown("list", tag)),
        })?;
        Ok(items)
    }
}

/// The first has a fixed size in memory and in the file, and the second takes the rest.
impl<T: Value> Value for (u32, T) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (first, second) = bytes.split_at(bytes.len().min(4));
        Ok((Value::take(first)?, Value::take(second)?))
    }
}
