//! What a negative `dt` cannot undo.

use motes_core::{Collisions, Kind};

use super::{Checked, Complaint, require};
use crate::Settings;

pub fn backwards(settings: &Settings) -> Checked {
    require(settings.dt != 0.0, "dt", "must not be 0")?;
    if settings.dt > 0.0 {
        return Ok(());
    }
    let damped = settings.forces.iter().find(|force| match force.kind() {
        Kind::OneBody(law) => law.physics().character().damping > 0.0,
        Kind::Far(_) | Kind::Formula(_) | Kind::Pair(_) => false,
        Kind::Near(contact) => contact.damping > 0.0 || contact.is_rough(),
    });
    let one_way = [
        (
            damped.is_some(),
            &*damped.map(|force| format!("this {} takes energy away", force.name())).unwrap_or_default(),
        ),
        (settings.arena.is_some_and(|arena| arena.restitution < 1.0), "the arena takes energy away"),
        (settings.collisions == Some(Collisions::Merge), "bodies that merge cannot part"),
        (settings.collisions.is_some(), "[collisions] are found only forwards in time"),
        (!settings.conductors.is_empty(), "conductors take energy away"),
        (settings.charges.recombine > 0.0, "charges that recombine cannot come back"),
        (!settings.emitters.is_empty(), "emitters only add bodies"),
    ]
    .into_iter()
    .find_map(|(holds, reason)| holds.then(|| format!("must be positive, as {reason}")));
    one_way.map_or(Ok(()), |message| Err(Complaint::new("dt", message)))
}
