//! The [springs](motes_core::granular) of contacts: a list in no order, which each step indexes and makes anew.

use bytemuck::{Pod, Zeroable};
use motes_core::granular::{Kept, Key, Springs};
use motes_core::{ContactSpring, Vector};

use super::bodies::widen;
use crate::Error;
use crate::device::Session;
use crate::law::structure;
use crate::plan::Plan;
use crate::shader::Shader;
use crate::storage::Storage;

/// The buffer whose front is state, and the one that keeps that as it was at the start of a batch.
pub const BUFFER: &str = "springs";
pub const SAVED: &str = "saved_springs";
pub const BYTES: u64 = size_of::<Item>() as u64;

structure!(Springs { shear: crate::law::Vector<D>, roll: crate::law::Vector<D> });

/// Its twin is in `springs.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Item {
    shear: [f32; 3],
    body: u32,
    roll: [f32; 3],
    partner: u32,
    class: u32,
    links: [u32; 3],
}

/// Replaces the springs, and returns how many there are. It does not wait for the device.
pub fn write<const D: usize>(
    session: &Session,
    storage: &mut Storage,
    springs: &[ContactSpring],
) -> Result<u32, Error> {
    let item = |Kept { key: Key { body, class, partner }, springs }: Kept<f32, D>| Item {
        shear: widen(springs.shear),
        body,
        roll: widen(springs.roll),
        partner,
        class,
        links: [0; 3],
    };
    let items: Vec<_> = springs.iter().filter_map(Kept::rounded).map(item).collect();
    if items.len() as u64 * BYTES > session.limits.buffer {
        return Err(Error::TooMuchWork);
    }
    if !items.is_empty() {
        storage.reserve(session, BUFFER, items.len() as u64 * BYTES)?;
        storage.write(session, BUFFER, 0, &items)?;
    }
    Ok(items.len() as u32)
}

/// The springs in order. Some may be of bodies that have gone.
pub async fn read(
    session: &Session<'_>,
    storage: &mut Storage,
    count: u32,
) -> Result<Vec<ContactSpring>, Error> {
    let mut items: Vec<Item> = storage.read(session, BUFFER, count as usize).await?;
    let key = |&Item { body, class, partner, .. }: &Item| Key { body, class, partner };
    items.sort_unstable_by_key(key);
    let kept = |item: &Item| Kept {
        key: key(item),
        springs: Springs { shear: Vector(item.shear), roll: Vector(item.roll) },
    };
    Ok(items.iter().filter_map(|item| kept(item).widened()).collect())
}

/// Adds `springs.wgsl` to a shader. Returns how many springs there is room for.
pub fn declare(plan: &mut Plan, shader: &mut Shader, is_rough: bool) -> u32 {
    let least = if is_rough { 2 * plan.most + 64 } else { 1 };
    let room = plan.budget(shader, "springs", least.max(plan.springs));
    plan.reserve(BUFFER, room.saturating_add(plan.most).saturating_mul(2), BYTES);
    plan.reserve(SAVED, room, BYTES);
    shader
        .include(include_str!("springs.wgsl"))
        .word("most_bodies", plan.most)
        .constant("IS_ROUGH", is_rough.into());
    shader.constant("GRAIN", Key::GRAIN).constant("WALL", Key::WALL).constant("SOLID", Key::SOLID);
    room
}
