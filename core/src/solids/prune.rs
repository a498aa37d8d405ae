//! Sweep and prune: finds the rooms that meet by sorting them along one axis. It needs no storage but the order.

use super::is_solid;
use super::law::{self, Room};
use crate::scalar::Full;
use crate::{Real, Record};

/// Visits each two of the indices in `order` whose rooms meet, once.
pub(super) fn meeting_rooms<T: Real, const D: usize>(
    order: &mut [u32],
    room: impl Fn(u32) -> Room<T, D>,
    mut visit: impl FnMut(u32, u32),
) {
    // The axis along which neighbours in the list differ most tends to part the most rooms.
    let spread = |axis: usize| {
        let start = |index: u32| room(index).min[axis].to_f64();
        order.windows(2).map(|two| (start(two[0]) - start(two[1])).abs()).sum::<f64>()
    };
    let axis = (0..D).max_by_key(|&axis| spread(axis).to_bits()).unwrap_or(0);
    order.sort_unstable_by(|&a, &b| room(a).min[axis].to_f64().total_cmp(&room(b).min[axis].to_f64()));
    for (place, &one) in order.iter().enumerate() {
        let own = room(one);
        for &other in &order[place + 1..] {
            let next = room(other);
            if next.min[axis] > own.max[axis] {
                break;
            }
            if own.meets(&next) {
                visit(one, other);
            }
        }
    }
}

/// Visits the ids of each two solids that [overlap](law::overlap), the lower first, in no set order. A world
/// must start without any. `order` needs a place for each solid.
pub fn overlaps<T: Real, const D: usize>(
    bodies: &[Record<T, D>],
    order: &mut [u32],
    mut visit: impl FnMut(u32, u32),
) -> Result<(), Full> {
    let solids = (0..).zip(bodies).filter(|(_, body)| is_solid(body));
    let order = Full::take("solids", order, solids.clone().count())?;
    order.iter_mut().zip(solids).for_each(|(place, (index, _))| *place = index);
    let outline = |index: u32| Room::outline(bodies[index as usize].position, bodies[index as usize].half);
    meeting_rooms(order, outline, |one, other| {
        let (one, other) = (&bodies[one as usize], &bodies[other as usize]);
        if law::overlap(one.position, one.half, other.position, other.half) {
            visit(one.id.min(other.id), one.id.max(other.id));
        }
    });
    Ok(())
}
