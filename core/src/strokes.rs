//! Walls and the arena as a picture shows them, where they are at one time.

use core::f64::consts::TAU;

use glam::DVec3;

use crate::granular::Pose;
use crate::{Rules, Shape};

/// A turning ball has this many marks on its rim.
const MARKS: usize = 12;

/// One thing to draw.
#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    /// The arena, unless it is a box that turns.
    Arena(Shape),
    /// Part of a plane or a chain, or of what shows an arena's turn.
    Line([DVec3; 2]),
}

/// At least as many as [`each_stroke`] visits in two dimensions.
pub const fn most_flat_strokes(rules: &Rules<'_>) -> usize {
    let mut count = match &rules.arena {
        None => 0,
        Some(arena) if arena.spin.abs().to_bits() == 0 => 1,
        Some(arena) if matches!(arena.shape, Shape::Box { .. }) => 4,
        Some(_) => 1 + MARKS,
    };
    let mut walls = rules.walls;
    while let [wall, rest @ ..] = walls {
        count += if wall.point_count == 0 { 1 } else { wall.point_count as usize - 1 };
        walls = rest;
    }
    count
}

/// Planes are drawn as far as `reach` from where they are nearest to `center`.
pub fn each_stroke(
    rules: &Rules<'_>,
    time: f64,
    dimensions: usize,
    (center, reach): (DVec3, f64),
    visit: &mut dyn FnMut(Stroke),
) {
    if let Some(arena) = &rules.arena {
        let pose = Pose::of_arena(arena, time);
        match arena.shape {
            Shape::Box { min, max } if arena.spin != 0.0 => {
                for ends in edges(min, max, dimensions) {
                    visit(Stroke::Line(ends.map(|end| pose.placed(end))));
                }
            }
            Shape::Box { min, max } => {
                visit(Stroke::Arena(Shape::Box { min: pose.placed(min), max: pose.placed(max) }));
            }
            Shape::Ball { center, radius } => {
                visit(Stroke::Arena(Shape::Ball { center: pose.placed(center), radius }));
                for mark in (0..MARKS).filter(|_| arena.spin != 0.0) {
                    let (sine, cosine) = libm::sincos(TAU * mark as f64 / MARKS as f64);
                    let arm = DVec3::new(cosine, sine, 0.0) * radius;
                    visit(Stroke::Line([1.0, 1.04].map(|share| pose.placed(center + arm * share))));
                }
            }
        }
    }
    for wall in rules.walls {
        let pose = Pose::of_wall(wall, time);
        for ends in wall.points(rules.wall_points).windows(2) {
            visit(Stroke::Line([pose.placed(ends[0]), pose.placed(ends[1])]));
        }
        if let Some(normal) = pose.turned(wall.normal).try_normalize() {
            let middle = center - normal * (center - pose.placed(wall.at)).dot(normal);
            plane(middle, normal, reach, dimensions, visit);
        }
    }
}

/// A line, unless the plane faces the viewer, or in three dimensions a square.
fn plane(middle: DVec3, normal: DVec3, reach: f64, dimensions: usize, visit: &mut dyn FnMut(Stroke)) {
    let level = DVec3::Z.cross(normal).try_normalize();
    let along = level.unwrap_or(DVec3::X) * reach;
    if dimensions == 3 {
        let across = normal.cross(along);
        let corners = [along + across, along - across, -along - across, across - along];
        for side in 0..4 {
            visit(Stroke::Line([side, (side + 1) % 4].map(|corner| middle + 0.5 * corners[corner])));
        }
    } else if level.is_some() {
        visit(Stroke::Line([middle - along, middle + along]));
    }
}

/// The edges of a box.
pub fn edges(min: DVec3, max: DVec3, dimensions: usize) -> impl Iterator<Item = [DVec3; 2]> {
    let corner = move |bits: usize| {
        DVec3::from_array([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }))
    };
    (0..1 << dimensions).flat_map(move |bits| {
        (0..dimensions)
            .filter(move |axis| bits >> axis & 1 == 0)
            .map(move |axis| [corner(bits), corner(bits | 1 << axis)])
    })
}
