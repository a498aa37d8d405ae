//! The `points` of walls. A scene gives each wall its own, and the rules keep them all in one list.

use motes_core::Wall;
use motes_core::declare::{Declared, Form, Structure};

use crate::Settings;
use crate::check::{Checked, Complaint};
use crate::scene::document::Node;
use crate::scene::grammar::Kind::List;
use crate::scene::grammar::{self, Key, NUMBER, Need};
use crate::scene::text::Text;

const POINTS: Key = grammar::key(
    "points",
    List(&List(&NUMBER)),
    Need::Optional,
    "The x and y of each point of a chain of segments, in place of normal.",
);

/// The key that a structure has beside its declared ones.
pub fn key(form: &Form) -> Option<Key> {
    (form.name == Wall::BLANK.form().name).then_some(POINTS)
}

pub fn read(settings: &mut Settings, root: &Node) -> Checked {
    let nodes = root.child(Settings::WALLS).map_or(&[][..], Node::items);
    for (index, (wall, node)) in settings.walls.iter_mut().zip(nodes).enumerate() {
        let Some(points) = node.get(POINTS).map(Node::items) else { continue };
        if points.len() < 2 || points.iter().any(|point| point.count() != 2) {
            let message = "must be two or more points, each of x and y, such as [[0, 0], [1, 0]]";
            return Err(Complaint::new(POINTS.name, message).within(index).within(Settings::WALLS));
        }
        (wall.first_point, wall.point_count) = (settings.wall_points.len() as u32, points.len() as u32);
        settings.wall_points.extend(points.iter().map(Node::as_vector));
    }
    Ok(())
}

/// Puts each chain's points into the text of the walls, in place of its normal.
pub fn write(settings: &Settings, walls: &mut Text) {
    let Text::Tables(tables) = walls else { return };
    for (wall, table) in settings.walls.iter().zip(tables).filter(|(wall, _)| wall.point_count > 0) {
        let points =
            wall.points(&settings.wall_points).iter().map(|point| Text::numbers(&[point.x, point.y]));
        if let Text::Table(entries) = table {
            entries[0] = (POINTS.name, Text::Tables(points.collect()));
        }
    }
}
