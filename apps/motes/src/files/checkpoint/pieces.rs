//! The checkpoint of a state that is spread over ranks. It has the same bytes, which are written and read in pieces.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crc32fast::Hasher;

use super::envelope::{Envelope, HEAD};
use super::state::{COLUMNS, IDS, SPRINGS};
use super::value::{FIELD_HEAD, FIRST_OPTIONAL_TAG, Taken, Value, put_field};
use super::{Checkpoint, ENVELOPE, Packed, STATE, Stored, springs};
use crate::spread::Store;
use crate::{Column, State};

/// How many bodies or springs are read at once.
const PIECE: u64 = 1 << 15;

struct Checked<'a> {
    out: &'a mut dyn Write,
    checksum: Hasher,
}

impl Write for Checked<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        self.checksum.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn field_head(tag: u16, length: u64) -> Vec<u8> {
    [&tag.to_le_bytes()[..], &length.to_le_bytes()].concat()
}

/// Writes the file, given the sections before the state and those after it. It takes a pass for each column.
pub fn write(out: &mut dyn Write, [before, after]: [Vec<u8>; 2], state: &State) -> io::Result<()> {
    let (kind, count) = ((state.dimensions, state.precision), state.body_count() as u64);
    // The bytes of a number in each column, which has none while all are at their default.
    let mut widths = [0; COLUMNS.len()];
    for body in state.each_body() {
        for (column, width) in COLUMNS.iter().zip(&mut widths) {
            let value = column.get(&body);
            if value.to_bits() != column.default_value().to_bits() {
                *width = if f64::from(value as f32) == value { 4.max(*width) } else { 8 };
            }
        }
    }
    let mut columns: Vec<(Column, u64)> =
        COLUMNS.iter().copied().zip(widths).filter(|&(_, width)| width > 0).collect();
    columns.sort_by_key(|(column, _)| column.is_optional());
    let of_springs = state.each_spring().count() as u64 * springs::size(kind) as u64;
    let counters = Packed::new(state.dimensions, state.precision, state.progress).counters();
    let fields = [of_springs].into_iter().filter(|&length| length > 0).chain([4 * count]);
    let fields = fields.chain(columns.iter().map(|(_, width)| width * count));
    let of_state = counters.len() as u64 + fields.map(|length| FIELD_HEAD as u64 + length).sum::<u64>();

    let mut checked = BufWriter::new(Checked { out, checksum: Hasher::new() });
    let head = ENVELOPE.head_for((before.len() + FIELD_HEAD + after.len()) as u64 + of_state);
    checked.write_all(&[head, before, field_head(STATE, of_state), counters].concat())?;
    if of_springs > 0 {
        checked.write_all(&field_head(SPRINGS, of_springs))?;
        let mut bytes = Vec::new();
        for spring in state.each_spring() {
            bytes.clear();
            springs::put(&[spring], kind, &mut bytes);
            checked.write_all(&bytes)?;
        }
    }
    checked.write_all(&field_head(IDS, 4 * count))?;
    state.each_body().try_for_each(|body| checked.write_all(&body.id.to_le_bytes()))?;
    for (column, width) in columns {
        checked.write_all(&field_head(column.form().field.tag, width * count))?;
        state.each_body().map(|body| column.get(&body)).try_for_each(|value| match width {
            4 => checked.write_all(&(value as f32).to_le_bytes()),
            _ => checked.write_all(&value.to_le_bytes()),
        })?;
    }
    checked.write_all(&after)?;
    let Checked { out, checksum } = checked.into_inner()?;
    out.write_all(&checksum.finalize().to_le_bytes())
}

/// A file, by the places of its bytes.
struct Source(File);

impl Source {
    fn bytes(&mut self, places: Range<u64>) -> Taken<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.0.seek(SeekFrom::Start(places.start));
        read.and_then(|_| (&self.0).take(places.end - places.start).read_to_end(&mut bytes))
            .map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    /// The tag and the place of each field, as [`each_field`](super::value::each_field) finds them.
    fn fields(&mut self, mut rest: Range<u64>) -> Taken<Vec<(u16, Range<u64>)>> {
        let mut fields = Vec::new();
        while !rest.is_empty() {
            let start = rest.start + FIELD_HEAD as u64;
            let head = self.bytes(rest.start..start)?;
            let (tag, length) = head.split_at(head.len().min(2));
            let end = start.checked_add(u64::take(length)?).filter(|&end| end <= rest.end);
            rest.start = end.ok_or("a field runs past its end")?;
            fields.extend(
                Some((u16::take(tag)?, start..rest.start)).filter(|&(tag, _)| tag < FIRST_OPTIONAL_TAG),
            );
        }
        Ok(fields)
    }

    fn copy_field(&mut self, tag: u16, places: Range<u64>, out: &mut Vec<u8>) -> Taken<()> {
        let bytes = self.bytes(places)?;
        put_field(out, tag, |out| out.extend(bytes));
        Ok(())
    }
}

/// Reads a file into a store. Each piece goes through the reader of a whole checkpoint, and so through its checks.
pub fn read(file: File, mut store: Store) -> Taken<Checkpoint> {
    let size = file.metadata().map_err(|error| error.to_string())?.len();
    let mut source = Source(file);
    ENVELOPE.check(&source.bytes(0..HEAD as u64)?, size, || {
        let mut checksum = Hasher::new();
        for start in (0..size - 4).step_by(1 << 20) {
            checksum.update(&source.bytes(start..(start + (1 << 20)).min(size - 4))?);
        }
        Ok(checksum.finalize() == u32::take(&source.bytes(size - 4..size)?)?)
    })?;

    let (mut skeleton, mut counters, mut columns, mut of_springs) =
        (ENVELOPE.head(), Vec::new(), Vec::new(), 0..0);
    for (tag, section) in source.fields(HEAD as u64..size - 4)? {
        if tag != STATE {
            source.copy_field(tag, section, &mut skeleton)?;
            continue;
        }
        for (tag, field) in source.fields(section)? {
            match tag {
                ..SPRINGS => source.copy_field(tag, field, &mut counters)?,
                SPRINGS => of_springs = field,
                _ => columns.push((tag, field)),
            }
        }
        put_field(&mut skeleton, STATE, |out| out.extend(&counters));
    }
    let checkpoint = Checkpoint::take(&Envelope::seal(skeleton))?;

    let count =
        columns.iter().find(|&&(tag, _)| tag == IDS).map_or(0, |(_, ids)| (ids.end - ids.start).div_ceil(4));
    if count > store.limit() as u64 {
        return Err(format!("it has more than the limit of {} bodies", store.limit()));
    }
    if columns.iter().any(|(_, field)| ![4 * count, 8 * count].contains(&(field.end - field.start))) {
        return Err("a column has the wrong length".into());
    }
    let mut last_id = None;
    for first in (0..count).step_by(PIECE as usize) {
        let mut bytes = counters.clone();
        for (tag, field) in &columns {
            let place = |body: u64| field.start + (field.end - field.start) / count * body.min(count);
            source.copy_field(*tag, place(first)..place(first + PIECE), &mut bytes)?;
        }
        for body in Packed::take(&bytes)?.bodies() {
            if last_id.replace(body.id) >= Some(body.id) {
                return Err("its ids are out of order".into());
            }
            checkpoint.check_parent(&body)?;
            store.push(body);
        }
    }
    let state = checkpoint.to_state().with_store(store);

    let (kind, mut last) = ((state.dimensions, state.precision), None);
    let piece = PIECE * springs::size(kind) as u64;
    for start in of_springs.clone().step_by(piece as usize) {
        let springs =
            springs::take(&source.bytes(start..(start + piece).min(of_springs.end))?, kind, |_| true)?;
        let key = |spring: &crate::ContactSpring| (spring.body, spring.partner);
        if std::mem::replace(&mut last, springs.last().map(key)) >= springs.first().map(key) {
            return Err("its springs are out of order".into());
        }
        if !state.spread.iter().all(|spread| spread.add_springs(&springs)) {
            return Err("it has a spring of a body that does not exist".into());
        }
    }
    Ok(Checkpoint { state: Stored::Spread(state), ..checkpoint })
}
