//! What walls and friction need, and what they cannot be combined with.

use motes_core::declare::{Dimension, Field};
use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, Force, Integrator};

use super::{Checked, Complaint, Range, require};
use crate::Settings;
use crate::limits::MOST_WALL_PIECES;

impl Range {
    pub(super) fn chains(&self, Settings { walls, wall_points, .. }: &Settings) -> Checked {
        let pieces = walls.iter().map(|wall| wall.point_count.max(1) as usize).fold(0, usize::saturating_add);
        let pieces = pieces.max(wall_points.len());
        let message = format!("they have {pieces} planes and points, and the limit is {MOST_WALL_PIECES}");
        require(pieces <= MOST_WALL_PIECES, Settings::WALLS, &message)?;
        for (index, wall) in walls.iter().enumerate().filter(|(_, wall)| wall.point_count > 0) {
            let (points, path) = (wall.points(wall_points), format!("walls.{index}.points"));
            require(points.len() >= 2, &path, "a chain needs two or more of the `wall_points`")?;
            for (place, point) in points.iter().enumerate() {
                let within = |complaint: Complaint| complaint.within(place).within(&path);
                self.vector(*point, &Field::of(Dimension::LENGTH, "")).map_err(within)?;
                let repeats =
                    place > 0 && point.truncate().distance(points[place - 1].truncate()) < self.scale.0;
                require(!repeats, "", "it is the same as the point before it").map_err(within)?;
            }
        }
        require(wall_points.iter().all(|point| point.is_finite()), "wall_points", "must be finite")
    }
}

pub(super) fn granular(settings: &Settings) -> Checked {
    let mut contacts = settings.forces.iter().enumerate().filter_map(|(index, force)| match force {
        Force::Contact(contact) => Some((index, contact)),
        _ => None,
    });
    let moving_arena = settings.arena.is_some_and(|arena| arena.moves());
    let Some((index, contact)) = contacts.next() else {
        let message = "pushes bodies through the contact force; add a force with type = \"contact\"";
        require(settings.walls.is_empty(), Settings::WALLS, &format!("a wall {message}"))?;
        return require(!moving_arena, "arena", &format!("an arena that moves {message}"));
    };
    if let Some((second, _)) = contacts.next().filter(|_| settings.rules().is_granular()) {
        let message =
            "a world with friction, walls, a moving arena or a boundary may have only one contact force";
        return Err(Complaint::new(format!("forces.{second}"), message));
    }
    require(
        !contact.is_rough() || settings.integrator != Integrator::Yoshida4,
        &format!("forces.{index}"),
        "friction cannot be undone, and yoshida4 goes back in time within each step; use \"leapfrog\"",
    )?;
    require(
        !moving_arena || !matches!(settings.collisions, Some(Collisions::Solid(_))),
        "arena",
        "solids are swept against an arena at rest; move fixed solids instead",
    )
}

/// Only the sweep can stop a solid, and it knows no walls.
pub(super) fn feels_walls(body: &Body, settings: &Settings) -> Checked {
    require(
        settings.walls.is_empty() || body.fixed || body.half == DVec3::ZERO,
        "",
        "a solid that is not fixed would pass through [[walls]]; build them from fixed solids, or use an [arena]",
    )
}
