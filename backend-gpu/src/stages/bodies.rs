//! How bodies lie in the device's memory. The twins of these structures are in `bodies.wgsl`.

use bytemuck::{Pod, Zeroable};
use motes_core::glam::{DVec3, Vec3};
use motes_core::{Body, Record, Vector};

use crate::Error;
use crate::device::Session;
use crate::storage::Storage;

/// The buffers of the state, each with the one that keeps it as it was at the start of a batch.
pub const COLUMNS: [[&str; 2]; 2] = [["bodies", "saved_bodies"], ["traits", "saved_traits"]];

/// What a body takes of each.
pub const COLUMN_BYTES: u64 = size_of::<Moving>() as u64;
const _: () = assert!(size_of::<Moving>() == size_of::<Traits>());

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
    fixed: u32,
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
    let Record { id, position, velocity, mass, radius, charge, turn, half, fixed, parent, .. } = record;
    let parent = parent.map_or(0, |index| u32::from(index) + 1);
    Packed(
        Moving { position: widen(position), radius, velocity: widen(velocity), mass },
        Traits { half: widen(half), turn, charge, id, fixed: fixed.into(), parent },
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
    body.fixed = traits.fixed != 0;
    body.parent = traits.parent.checked_sub(1).map(|index| index as u16);
    body
}

fn write(session: &Session, storage: &mut Storage, first: usize, bodies: &[Packed]) -> Result<(), Error> {
    let (moving, traits): (Vec<_>, Vec<_>) = bodies.iter().map(|body| (body.0, body.1)).unzip();
    storage.write(session, "bodies", first, &moving)?;
    storage.write(session, "traits", first, &traits)
}

/// Replaces all bodies.
pub fn load<const D: usize>(session: &Session, storage: &mut Storage, bodies: &[Body]) -> Result<(), Error> {
    for [column, _] in COLUMNS {
        storage.reserve(session, column, bodies.len() as u64 * COLUMN_BYTES)?;
    }
    write(session, storage, 0, &bodies.iter().map(|body| pack::<D>(body.into())).collect::<Vec<_>>())
}

/// Replaces one body, without waiting for the device.
pub fn edit<const D: usize>(
    session: &Session,
    storage: &mut Storage,
    index: usize,
    body: &Body,
) -> Result<(), Error> {
    let (packed, offset) = (pack::<D>(body.into()), index as u64 * COLUMN_BYTES);
    // A renderer may draw before the storage is next flushed.
    session.queue.write_buffer(storage.get("bodies"), offset, bytemuck::bytes_of(&packed.0));
    session.queue.write_buffer(storage.get("traits"), offset, bytemuck::bytes_of(&packed.1));
    write(session, storage, index, &[packed])
}

/// The first `count` bodies.
pub async fn read(
    session: &Session<'_>,
    storage: &mut Storage,
    count: usize,
) -> Result<impl Iterator<Item = Body> + use<>, Error> {
    let moving = storage.read(session, "bodies", count).await?;
    let traits = storage.read(session, "traits", count).await?;
    Ok(moving.into_iter().zip(traits).map(unpack))
}
