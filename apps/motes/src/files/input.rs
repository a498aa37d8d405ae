//! Reading a file within a limit, and decoding text however it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;
use crate::memory::{self, Shortage};

/// The most bodies that a table or a checkpoint may hold.
pub const MAX_BODIES: usize = crate::limits::MOST_BODIES;

/// The size of the largest table or checkpoint that is read.
pub const MAX_FILE_BYTES: u64 = 8 << 30;

/// A pipe's size is known only once it has been read into memory.
const MAX_PIPE_BYTES: u64 = 1 << 30;

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let refuse = |why: &dyn std::fmt::Display| Error::input(format!("cannot read {}: {why}", path.display()));
    let file = File::open(path).map_err(|error| refuse(&error))?;
    let metadata = file.metadata().map_err(|error| refuse(&error))?;
    let limit = if metadata.is_file() { limit } else { limit.min(MAX_PIPE_BYTES) };
    let too_large = || refuse(&format_args!("it is larger than the limit of {limit} bytes"));
    if metadata.len() > limit {
        return Err(too_large());
    }
    memory::ensure(metadata.len() as usize, "hold it").map_err(|why| refuse(&why))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| refuse(&error))?;
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| refuse(&error))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a text file of at most `limit` bytes, as [`decode_text`] does.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    Ok(decode_text(&path.display().to_string(), &read_bytes(path, limit)?)?.into_owned())
}

/// Text with `\n` line ends and no byte-order mark, from UTF-8, UTF-16 or else Latin-1.
pub fn decode_text<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    let refuse = |why: &str| Error::input(format!("{name} {why}"));
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (units, rest) = bytes.as_chunks();
        let text = char::decode_utf16(units.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
        text.filter(|_| rest.is_empty()).map(Cow::Owned).ok_or_else(|| refuse("is damaged UTF-16 text"))
    };
    if bytes.contains(&b'\r') || str::from_utf8(bytes).is_err() {
        memory::ensure(2 * bytes.len(), format_args!("decode {name}")).map_err(Shortage::before_the_run)?;
    }
    let mut text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            return Err(refuse("is a workbook or an archive, not text: save or unpack it as CSV"));
        }
        [0x1F, 0x8B, ..] => return Err(refuse("is compressed: unpack it first")),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=255, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=255, 0, _, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => {
            let mut bytes = bytes;
            while let Some(rest) = bytes.strip_prefix("\u{FEFF}".as_bytes()) {
                bytes = rest;
            }
            // DOS programs end a file with Ctrl-Z.
            let bytes = bytes.strip_suffix(&[0x1A]).unwrap_or(bytes);
            str::from_utf8(bytes)
                .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
        }
    };
    if text.contains('\0') {
        return Err(refuse("is not a text file"));
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").into();
    }
    if text.contains('\r') {
        text = text.replace('\r', "\n").into();
    }
    Ok(text)
}
