//! NumPy's `.npy` files: plain arrays of one row a body, and structured arrays.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::cells::shown;
use super::frames::Steps;
use super::{Builder, Table};
use crate::Error;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

const LONGEST_HEADER: u64 = 1 << 17;
/// About this many bytes of rows are read at once.
const PIECE: usize = 1 << 20;

fn bytes_at(file: &mut (impl Read + Seek), start: u64, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(bytes).map(drop)
}

pub(super) fn read(mut file: impl Read + Seek, mut builder: Builder<'_>) -> Result<Table, Error> {
    if builder.options.lines.is_some() {
        return Err(builder.error("", "a NumPy file has no lines: remove `lines`"));
    }
    let mut data = Vec::new();
    let size =
        bytes_at(&mut file, 0, LONGEST_HEADER + 16, &mut data).and_then(|()| file.seek(SeekFrom::End(0)));
    let array = size
        .map_err(|error| error.to_string())
        .and_then(|size| Array::parse(&data, size, builder.options.columns.as_deref()));
    let mut array = array.map_err(|why| builder.error("", why))?;
    let mut steps = Steps::new(&mut array.names, builder.options);
    let bound = builder.bind("", &array.names)?;
    if steps.column.is_none() {
        builder.reserve(array.rows)?;
    }
    let (piece, mut rows) = (PIECE.div_ceil(array.row_size.max(1)), 0..0);
    for row in 0..array.rows {
        if row == rows.end {
            rows = row..array.rows.min(row + piece);
            array.read(&mut file, rows.clone(), &mut data).map_err(|error| builder.error("", error))?;
        }
        let bytes = |field: &Field| match (array.by_column, row - rows.start) {
            (true, row) => &data[field.offset * rows.len() + row * field.kind.size..][..field.kind.size],
            (false, row) => &data[field.offset + row * array.row_size..][..field.kind.size],
        };
        if steps.column.is_some_and(|index| !steps.admits(bytes(&array.fields[index]), &mut builder)) {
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
    steps.finish(&builder)?;
    builder.finish()
}

struct Array {
    names: Vec<String>,
    fields: Vec<Field>,
    rows: usize,
    row_size: usize,
    by_column: bool,
    /// Where in the file the numbers begin.
    start: u64,
}

struct Field {
    kind: Kind,
    /// The size of the fields before it in a row.
    offset: usize,
}

impl Array {
    /// The bytes of some rows, laid out as an array of only those would be.
    fn read(&self, file: &mut (impl Read + Seek), rows: Range<usize>, data: &mut Vec<u8>) -> io::Result<()> {
        data.clear();
        let mut add = |before: usize, size: usize| {
            bytes_at(file, self.start + (before + rows.start * size) as u64, (rows.len() * size) as u64, data)
        };
        match self.by_column {
            true => {
                self.fields.iter().try_for_each(|field| add(field.offset * self.rows, field.kind.size))?
            }
            false => add(0, self.row_size)?,
        }
        if data.len() == rows.len() * self.row_size {
            Ok(())
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }

    /// `bytes` are the start of a file of some size.
    fn parse(bytes: &[u8], file_size: u64, given: Option<&[String]>) -> Result<Self, String> {
        const DAMAGED: &str = "its NumPy header is damaged";
        let (size, rest) = match bytes.get(MAGIC.len()..).unwrap_or_default() {
            [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return Err(DAMAGED.into()),
        };
        let (header, data) = rest
            .split_at_checked(size as usize)
            .filter(|_| u64::from(size) < LONGEST_HEADER)
            .ok_or(DAMAGED)?;
        let start = (bytes.len() - data.len()) as u64;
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
        let held = file_size.saturating_sub(start);
        if rows.checked_mul(row_size).map(|size| size as u64) != Some(held) {
            return Err(format!(
                "it is cut short or damaged: {held} bytes are not {rows} rows of {row_size}"
            ));
        }
        let fields = kinds
            .into_iter()
            .scan(0, |end, kind| Some(Field { kind, offset: std::mem::replace(end, *end + kind.size) }));
        Ok(Self { names, fields: fields.collect(), rows, row_size, by_column, start })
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
