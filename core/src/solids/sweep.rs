//! The plain form of a step's move for solids.

use super::law::Setting;
use super::prune::meeting_rooms;
use super::{Impact, Island, Mover, Pair, form_islands, is_solid};
use crate::scalar::Full;
use crate::{Real, Record, Rules, Vector};

/// Working storage for [`sweep`]. Nothing in it lasts from one step to the next.
#[derive(Debug)]
pub struct Workspace<'a, T, const D: usize> {
    /// One for each solid.
    pub movers: &'a mut [Mover<T, D>],
    /// One for each solid.
    pub order: &'a mut [u32],
    /// One for each two solids that may meet. A packed heap has 4 a solid in two dimensions and 13 in
    /// three, and fast solids have more.
    pub pairs: &'a mut [Pair<T>],
}

/// Moves the solids through one step, and leaves round bodies where they are. Returns how many islands
/// stopped short.
///
/// The bodies have been kicked, and `before` holds the velocity that each had until then. If storage runs
/// out, every body gets that velocity back, so the state is as it was before the step.
///
/// `observe` sees each island's impacts in time order, one island after another.
pub fn sweep<T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    before: &[Vector<T, D>],
    rules: &Rules<'_>,
    workspace: &mut Workspace<'_, T, D>,
    observe: Option<&mut dyn FnMut(Impact)>,
) -> Result<u64, Full> {
    match resolve(bodies, before, &Setting::new(rules), workspace, observe) {
        Ok(movers) => {
            movers.iter().for_each(|mover| mover.finish(&mut bodies[mover.body as usize]));
            Ok(movers.iter().filter(|mover| mover.stalled()).count() as u64)
        }
        Err(full) => {
            bodies.iter_mut().zip(before).for_each(|(body, velocity)| body.velocity = *velocity);
            Err(full)
        }
    }
}

fn resolve<'w, T: Real, const D: usize>(
    bodies: &[Record<T, D>],
    before: &[Vector<T, D>],
    setting: &Setting<T, D>,
    workspace: &'w mut Workspace<'_, T, D>,
    mut observe: Option<&mut dyn FnMut(Impact)>,
) -> Result<&'w [Mover<T, D>], Full> {
    let solids = bodies.iter().enumerate().filter(|(_, body)| is_solid(body));
    let movers = Full::take("solids", workspace.movers, solids.clone().count())?;
    let order = Full::take("solids", workspace.order, movers.len())?;
    for (mover, (index, body)) in movers.iter_mut().zip(solids) {
        *mover = Mover::new(index, body, before[index], setting);
    }
    loop {
        let pairs = find_pairs(movers, order, workspace.pairs)?;
        form_islands(movers, pairs);
        pairs.sort_unstable_by_key(|pair| (pair.island, pair.movers));
        order.sort_unstable_by_key(|&index| (movers[index as usize].island, index));
        let mut strayed = false;
        each_island(movers, order, pairs, setting, |mut island| {
            if !island.movers[island.members[0] as usize].is_resolved_with(island.pairs.len()) {
                strayed |= island.resolve(None);
            }
        });
        if !strayed {
            // Only now is it known which impacts really happen.
            if observe.is_some() {
                each_island(movers, order, pairs, setting, |mut island| {
                    island.resolve(observe.as_deref_mut());
                });
            }
            return Ok(movers);
        }
    }
}

fn find_pairs<'p, T: Real, const D: usize>(
    movers: &[Mover<T, D>],
    order: &mut [u32],
    pairs: &'p mut [Pair<T>],
) -> Result<&'p mut [Pair<T>], Full> {
    (0..).zip(&mut *order).for_each(|(index, place)| *place = index);
    let mut count = 0;
    let room = |index: u32| movers[index as usize].room;
    meeting_rooms(order, room, |one, other| {
        if !(movers[one as usize].is_wall() && movers[other as usize].is_wall()) {
            if let Some(pair) = pairs.get_mut(count) {
                *pair = Pair::new(one, other);
            }
            count += 1;
        }
    });
    Full::take("pairs of solids", pairs, count)
}

/// Both `order` and `pairs` are sorted by island.
fn each_island<T: Real, const D: usize>(
    movers: &mut [Mover<T, D>],
    mut order: &[u32],
    mut pairs: &mut [Pair<T>],
    setting: &Setting<T, D>,
    mut visit: impl FnMut(Island<'_, T, D>),
) {
    while let Some(&first) = order.first() {
        let (members, own);
        (members, order) =
            order.split_at(order.iter().take_while(|&&index| movers[index as usize].island == first).count());
        let count = pairs.iter().take_while(|pair| pair.island == first).count();
        (own, pairs) = pairs.split_at_mut(count);
        if !movers[first as usize].is_wall() {
            visit(Island { movers, members, pairs: own, setting });
        }
    }
}
