//! The log of merges and impacts.

use bytemuck::{Pod, Zeroable};
use motes_core::{Event, EventKind};

use crate::Error;
use crate::device::Session;
use crate::plan::Plan;
use crate::program::Frame;
use crate::shader::Shader;
use crate::storage::Storage;

const KINDS: [(&str, EventKind); 2] =
    [("MERGE_EVENT", EventKind::Merge), ("IMPACT_EVENT", EventKind::Impact)];

/// Its twin is in `events.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Logged {
    frame: u32,
    kind: u32,
    ids: [u32; 2],
    speed: f32,
}

/// Defines `fn log_event(kind: u32, first_id: u32, second_id: u32, speed: f32)`, the kinds `MERGE_EVENT` and
/// `IMPACT_EVENT`, and `const LOGGING: bool`. It reaches one buffer if [`Plan::logging`], and else is empty.
pub fn declare(plan: &mut Plan, shader: &mut Shader) {
    for (number, (name, _)) in (0..).zip(KINDS) {
        shader.constant(name, number);
    }
    shader.include(&format!("const LOGGING = {};", plan.logging));
    if plan.logging {
        let room = plan.budget(shader.include(include_str!("events.wgsl")), "events", 256);
        plan.reserve("events", room, size_of::<Logged>() as u64);
    } else {
        shader.include("fn log_event(kind: u32, first_id: u32, second_id: u32, speed: f32) {}");
    }
}

/// The `count` events of a batch with these frames, step by step.
pub async fn read(
    session: &Session<'_>,
    storage: &mut Storage,
    count: u32,
    frames: &[Frame],
) -> Result<Vec<Event>, Error> {
    let logged = storage.read(session, "events", count as usize).await?;
    let event = |Logged { frame, kind, ids, speed }| {
        Event::new(frames[frame as usize].number, KINDS[kind as usize].1, ids, speed.into())
    };
    Ok(logged.into_iter().map(event).collect())
}
