//! How bodies lie in the device's memory. The twins of these structures are in `bodies.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use motes_core::extras::Layout;
use motes_core::glam::{DVec3, Vec3};
use motes_core::{Body, Record, Vector};

use crate::Error;
use crate::device::Session;
use crate::storage::Storage;

/// The buffers that every world's state has.
#[cfg(feature = "wgpu-30")]
pub const COLUMNS: [&str; 2] = ["bodies", "traits"];

/// What a body takes of each.
pub const COLUMN_BYTES: u64 = size_of::<Moving>() as u64;
const _: () = assert!(size_of::<Moving>() == size_of::<Traits>());

/// A buffer of the state.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub name: &'static str,
    /// The buffer that keeps it as it was at the start of a batch.
    pub saved: &'static str,
    /// What each body takes of it.
    pub bytes: u64,
}

pub fn columns(layout: Layout) -> impl Iterator<Item = Column> {
    let all = [
        Column { name: "bodies", saved: "saved_bodies", bytes: COLUMN_BYTES },
        Column { name: "traits", saved: "saved_traits", bytes: COLUMN_BYTES },
        Column { name: "extras", saved: "saved_extras", bytes: 4 * layout.width() as u64 },
    ];
    all.into_iter().filter(|column| column.bytes > 0)
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Moving {
    position: [f32; 3],
    radius: f32,
    velocity: [f32; 3],
    mass: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Traits {
    half: [f32; 3],
    turn: f32,
    charge: f32,
    id: u32,
    flags: u32,
    parent: u32,
}

/// Both columns of one body.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Packed(Moving, Traits);

/// A vector as it is stored, in either dimension.
pub fn widen<const D: usize>(vector: Vector<f32, D>) -> [f32; 3] {
    [vector.x(), vector.y(), vector.z()]
}

pub fn pack<const D: usize>(record: Record<f32, D>) -> Packed {
    let Record {
        id, position, velocity, mass, radius, charge, turn, half, fixed, parent, tracer, kind, ..
    } = record;
    let parent = parent.map_or(0, |index| u32::from(index) + 1);
    Packed(
        Moving { position: widen(position), radius, velocity: widen(velocity), mass },
        Traits {
            half: widen(half),
            turn,
            charge,
            id,
            flags: u32::from(fixed) | u32::from(tracer) << 1 | u32::from(kind) << 8,
            parent,
        },
    )
}

/// Writes a body's part of each column, for a drawing.
#[cfg(feature = "wgpu-30")]
pub fn pack_bytes(body: &Body, moving: &mut [u8], traits: &mut [u8]) {
    let packed = pack::<3>(body.into());
    moving.copy_from_slice(bytemuck::bytes_of(&packed.0));
    traits.copy_from_slice(bytemuck::bytes_of(&packed.1));
}

fn unpack((moving, traits): (Moving, Traits)) -> Body {
    let wide = |vector: [f32; 3]| DVec3::from(Vec3::from(vector));
    let mut body = Body::at(wide(moving.position));
    body.id = traits.id;
    body.velocity = wide(moving.velocity);
    body.mass = moving.mass.into();
    body.radius = moving.radius.into();
    body.charge = traits.charge.into();
    body.turn = traits.turn.into();
    body.half = wide(traits.half);
    body.fixed = traits.flags & 1 != 0;
    body.tracer = traits.flags & 2 != 0;
    body.kind = (traits.flags >> 8) as u8;
    body.parent = traits.parent.checked_sub(1).map(|index| index as u16);
    body
}

/// Adds a body's optional columns to a table.
pub fn push_row(rows: &mut Vec<f32>, layout: Layout, body: &Body) {
    let start = rows.len();
    rows.resize(start + layout.width(), 0.0);
    layout.pack(body, &mut rows[start..]);
}

/// Overwrites the bodies from index `first` on. It does not wait for the device.
pub fn write<const D: usize>(
    session: &Session,
    storage: &mut Storage,
    layout: Layout,
    first: usize,
    bodies: &[Body],
) -> Result<(), Error> {
    for column in columns(layout) {
        storage.reserve(session, column.name, (first + bodies.len()) as u64 * column.bytes)?;
    }
    let (mut moving, mut traits, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for body in bodies {
        let packed = pack::<D>(body.into());
        moving.push(packed.0);
        traits.push(packed.1);
        push_row(&mut rows, layout, body);
    }
    storage.write(session, "bodies", first, &moving)?;
    storage.write(session, "traits", first, &traits)?;
    storage.write(session, "extras", first * layout.width(), &rows)
}

/// Shows a renderer one body that has been [written](write), without waiting for the storage's next flush.
pub fn show<const D: usize>(session: &Session, storage: &Storage, index: usize, body: &Body) {
    let (packed, offset) = (pack::<D>(body.into()), index as u64 * COLUMN_BYTES);
    session.queue.write_buffer(storage.get("bodies"), offset, bytemuck::bytes_of(&packed.0));
    session.queue.write_buffer(storage.get("traits"), offset, bytemuck::bytes_of(&packed.1));
}

/// Closes the gap at an index among `count` bodies. Its last transfers are left pending.
pub async fn close_gap(
    session: &Session<'_>,
    storage: &mut Storage,
    layout: Layout,
    index: usize,
    count: usize,
) -> Result<(), Error> {
    let (index, later) = (index as u64, (count - index - 1) as u64);
    for Column { name, saved, bytes } in columns(layout) {
        storage.reserve(session, saved, later * bytes)?;
        storage.copy_part((name, (index + 1) * bytes), (saved, 0), later * bytes);
    }
    // Pending transfers may be repeated, so none may overwrite what an earlier one reads.
    storage.flush(session).await?;
    for Column { name, saved, bytes } in columns(layout) {
        storage.copy_part((saved, 0), (name, index * bytes), later * bytes);
    }
    Ok(())
}

/// The bodies at some indices.
pub async fn read(
    session: &Session<'_>,
    storage: &mut Storage,
    layout: Layout,
    indices: Range<usize>,
) -> Result<impl Iterator<Item = Body> + use<>, Error> {
    let moving = storage.read_part(session, "bodies", indices.clone()).await?;
    let traits = storage.read_part(session, "traits", indices.clone()).await?;
    let numbers = layout.row(indices.start).start..layout.row(indices.end).start;
    let rows: Vec<f32> = storage.read_part(session, "extras", numbers).await?;
    Ok(moving.into_iter().zip(traits).map(unpack).enumerate().map(move |(index, mut body)| {
        layout.unpack(&rows[layout.row(index)], &mut body);
        body
    }))
}
