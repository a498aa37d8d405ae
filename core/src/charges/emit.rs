//! New bodies from emitters.

use crate::scalar::Full;
use crate::{Body, Emitter, Progress};

/// How many bodies the next `steps` steps add, once `taken` have been taken. It saturates.
pub fn emissions(emitters: &[Emitter], taken: u64, steps: u64) -> u64 {
    emitters.iter().fold(0, |total: u64, emitter| {
        let by = |step: u64| step.checked_div(emitter.every).unwrap_or(0);
        total.saturating_add(by(taken.saturating_add(steps)) - by(taken))
    })
}

/// How many bodies the next step adds to `count`, if there are places and ids for them. Ask before the step
/// begins, so that a refusal leaves the state whole. Places that the step may free do not count.
pub fn room_to_emit(
    emitters: &[Emitter],
    progress: &Progress,
    count: usize,
    capacity: usize,
) -> Result<usize, Full> {
    let added = emissions(emitters, progress.step, 1);
    if added > u64::from(u32::MAX - progress.next_id) {
        return Err(Full::new("ids", u32::MAX as usize));
    }
    if added as usize > capacity.saturating_sub(count) {
        return Err(Full::new("bodies", capacity));
    }
    Ok(added as usize)
}

/// The bodies that the step with this number adds, with ids from `next_id`. They have no parent: one that
/// starts in metal is caught in its first step. It ends early rather than let an id wrap.
#[inline(always)]
pub fn emitted_bodies(emitters: &[Emitter], number: u64, next_id: u32) -> impl Iterator<Item = Body> {
    let due = emitters.iter().filter(move |emitter| number.is_multiple_of(emitter.every));
    due.zip(next_id..u32::MAX).map(|(emitter, id)| Body { id, parent: None, ..emitter.body })
}

/// Hands over the bodies of the step after `progress.step`, and counts them. Ask [`room_to_emit`] first.
#[inline(always)]
pub fn emit(emitters: &[Emitter], progress: &mut Progress, mut add: impl FnMut(&Body)) {
    for body in emitted_bodies(emitters, progress.step + 1, progress.next_id) {
        add(&body);
        progress.next_id += 1;
        progress.emitted += 1;
    }
}
