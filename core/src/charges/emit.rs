//! New bodies from emitters.

use crate::scalar::Full;
use crate::{Emitter, Progress, Real, Record};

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
pub fn emitted_bodies<T: Real, const D: usize>(
    emitters: &[Emitter],
    number: u64,
    next_id: u32,
) -> impl Iterator<Item = Record<T, D>> {
    let due = emitters.iter().filter(move |emitter| number.is_multiple_of(emitter.every));
    due.zip(next_id..u32::MAX).map(|(emitter, id)| Record { id, parent: None, ..Record::from(&emitter.body) })
}

/// Adds the bodies of the step after `progress.step` behind the first `count`, counts them in `progress`,
/// and returns how many bodies there are now. It cannot fail if [`room_to_emit`] did not.
pub fn emit<T: Real, const D: usize>(
    emitters: &[Emitter],
    progress: &mut Progress,
    storage: &mut [Record<T, D>],
    count: usize,
) -> Result<usize, Full> {
    let added = room_to_emit(emitters, progress, count, storage.len())?;
    let bodies = emitted_bodies(emitters, progress.step + 1, progress.next_id);
    storage[count..].iter_mut().zip(bodies).for_each(|(place, body)| *place = body);
    progress.next_id += added as u32;
    progress.emitted += added as u64;
    Ok(count + added)
}
