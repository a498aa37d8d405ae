//! NumPy's `.npy` files: plain arrays of one row a body, and structured arrays.

use super::Builder;
use super::cells::shown;
use super::frames::Steps;
use crate::Error;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn read(bytes: &[u8], builder: &mut Builder<'_>) -> Result<(), Error> {
    if builder.options.lines.is_some() {
        return Err(builder.error("", "a NumPy file has no lines: remove `lines`"));
    }
    let mut array =
        Array::parse(bytes, builder.options.columns.as_deref()).map_err(|why| builder.error("", why))?;
    let mut steps = Steps::new(&mut array.names, builder.options);
    let bound = builder.bind("", &array.names)?;
    if steps.column.is_none() {
        builder.reserve(array.rows)?;
    }
    for row in 0..array.rows {
        let bytes = |field: &Field| &array.data[field.offset + row * field.stride..][..field.kind.size];
        if steps.column.is_some_and(|index| !steps.admits(bytes(&array.fields[index]), builder)) {
            continue;
        }
        let mut body = builder.options.defaults;
        for (field, column) in array.fields.iter().zip(&bound) {
            let Some(column) = *column else { continue };
            let value = field.kind.value(bytes(field)).or_else(|| super::builder::unreadable(column));
            let value =
                value.ok_or_else(|| Error::input(format!("{column} must hold integers, float32 or float64")));
            let set = value.and_then(|value| builder.set(&mut body, column, value));
            set.map_err(|error| builder.error(format_args!(", row {row} (from 0)"), error))?;
        }
        builder.push(body)?;
    }
    steps.finish(builder)
}

struct Array<'a> {
    names: Vec<String>,
    fields: Vec<Field>,
    rows: usize,
    data: &'a [u8],
}

struct Field {
    kind: Kind,
    offset: usize,
    stride: usize,
}

impl<'a> Array<'a> {
    fn parse(bytes: &'a [u8], given: Option<&[String]>) -> Result<Self, String> {
        const DAMAGED: &str = "its NumPy header is damaged";
        let (size, rest) = match &bytes[MAGIC.len()..] {
            [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return Err(DAMAGED.into()),
        };
        let (header, data) =
            rest.split_at_checked(size as usize).filter(|_| size < 1 << 17).ok_or(DAMAGED)?;
        let header = String::from_utf8_lossy(header);
        let header = Literal::parse(&mut &*header, 0).ok_or(DAMAGED)?;
        let entry = |key| {
            header
                .items()
                .chunks_exact(2)
                .find(|pair| pair[0].word() == key)
                .map(|pair| &pair[1])
                .ok_or(DAMAGED)
        };
        let shape = entry("shape")?.counts().ok_or(DAMAGED)?;

        let (mut names, mut kinds) = (Vec::new(), Vec::new());
        let mut by_column = false;
        match (entry("descr")?, &shape[..]) {
            (Literal::Word(kind), [_] | [_, ..=super::MAX_COLUMNS]) => {
                given.ok_or(
                    "a plain array has no names: give them in the scene, as in `columns = [\"x\", \"y\"]`",
                )?;
                kinds = vec![Kind::parse(kind)?; shape.get(1).copied().unwrap_or(1)];
                by_column = entry("fortran_order")?.word() == "True";
            }
            (Literal::List(fields), [_]) => {
                for field in fields {
                    let [name, kind, inner @ ..] = field.items() else { return Err(DAMAGED.into()) };
                    let inner = inner.first().map_or(Some(Vec::new()), Literal::counts).ok_or(DAMAGED)?;
                    for name in component_names(name.word(), &inner)? {
                        names.push(name);
                        kinds.push(Kind::parse(kind.word())?);
                    }
                }
            }
            _ => {
                return Err(format!(
                    "its shape is {shape:?}, but a table has one row a body and a few columns"
                ));
            }
        }
        let names = given.map_or(names, Vec::from);
        if names.len() != kinds.len() {
            return Err(format!("it has {} columns, where {} are named", kinds.len(), names.len()));
        }
        let (rows, row_size) = (shape[0], kinds.iter().map(|kind| kind.size).sum::<usize>());
        if rows.checked_mul(row_size) != Some(data.len()) {
            return Err(format!(
                "it is cut short or damaged: {} bytes are not {rows} rows of {row_size}",
                data.len()
            ));
        }
        let mut end = 0;
        let field = |kind: Kind| {
            let offset = end;
            end += if by_column { kind.size * rows } else { kind.size };
            Field { kind, offset, stride: if by_column { kind.size } else { row_size } }
        };
        Ok(Self { names, fields: kinds.into_iter().map(field).collect(), rows, data })
    }
}

/// A field `pos` of three numbers gives the columns `pos_x`, `pos_y` and `pos_z`.
fn component_names(name: &str, shape: &[usize]) -> Result<Vec<String>, String> {
    match *shape {
        [] | [1] => Ok(vec![name.into()]),
        [axes @ (2 | 3)] => Ok(["x", "y", "z"][..axes].iter().map(|axis| format!("{name}_{axis}")).collect()),
        _ => Err(format!("its field {} is neither a number nor a vector", shown(name))),
    }
}

#[derive(Clone, Copy)]
struct Kind {
    big_endian: bool,
    letter: u8,
    size: usize,
}

impl Kind {
    fn parse(text: &str) -> Result<Self, String> {
        let parse = || {
            let [order @ (b'<' | b'>' | b'|' | b'='), letter, ..] = *text.as_bytes() else { return None };
            let count =
                usize::from(text.get(2..)?.split('[').next()?.parse::<std::num::NonZeroU16>().ok()?.get());
            Some(Self {
                big_endian: order == b'>',
                letter,
                size: if letter == b'U' { 4 * count } else { count },
            })
        };
        parse().ok_or_else(|| format!("its type {} cannot be read: save an array of numbers", shown(text)))
    }

    #[inline]
    fn value(self, bytes: &[u8]) -> Option<f64> {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) };
        match (self.letter, self.size) {
            (b'f', 4) => Some(f32::from_bits(bits as u32).into()),
            (b'f', 8) => Some(f64::from_bits(bits)),
            (b'u' | b'b', 1..=8) => Some(bits as f64),
            (b'i', size @ 1..=8) => Some(((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64),
            _ => None,
        }
    }
}

/// As much of a Python literal as a header uses. A dictionary is a list of keys and values in turn.
enum Literal<'a> {
    Word(&'a str),
    List(Vec<Self>),
}

impl<'a> Literal<'a> {
    fn parse(text: &mut &'a str, depth: u8) -> Option<Self> {
        if let Some(inside) = text.strip_prefix(['{', '[', '(']).filter(|_| depth < 8) {
            *text = inside;
            let mut items = Vec::new();
            loop {
                *text = text.trim_start_matches([' ', ',', ':']);
                if let Some(rest) = text.strip_prefix(['}', ']', ')']) {
                    *text = rest;
                    return Some(Self::List(items));
                }
                items.push(Self::parse(text, depth + 1)?);
            }
        }
        let (word, rest) = match text.chars().next()? {
            quote @ ('\'' | '"') => text[1..].split_once(quote)?,
            _ => text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).filter(|&end| end > 0)?),
        };
        *text = rest;
        Some(Self::Word(word))
    }

    fn word(&self) -> &'a str {
        if let Self::Word(word) = self { word } else { "" }
    }

    fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    fn counts(&self) -> Option<Vec<usize>> {
        self.items().iter().map(|item| item.word().trim_end_matches('L').parse().ok()).collect()
    }
}
