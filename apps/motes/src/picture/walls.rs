//! Walls, the arena and the faces of a box as lines, where they are at one step.

use std::f64::consts::TAU;

use motes_core::granular::Pose;
use motes_core::{Rules, Shape};

use crate::glam::DVec3;

/// A turning ball has this many marks on its rim.
const MARKS: u32 = 12;

/// What to draw of a world's walls.
#[derive(Clone, Debug, Default)]
pub struct WallLines {
    /// The arena, unless it is a box that turns.
    pub arena: Option<Shape>,
    /// Planes, chains, and what shows an arena's turn.
    pub walls: Vec<[DVec3; 2]>,
    /// The edges of a box that wraps.
    pub faces: Vec<[DVec3; 2]>,
}

impl WallLines {
    /// Planes are drawn as far as `reach` from where they are nearest to `center`.
    pub fn at(rules: &Rules<'_>, step: u64, dimensions: usize, (center, reach): (DVec3, f64)) -> Self {
        let (time, mut lines) = (step as f64 * rules.dt, Self::default());
        if let Some(arena) = &rules.arena {
            let pose = Pose::of_arena(arena, time);
            match arena.shape {
                Shape::Box { min, max } if arena.spin != 0.0 => {
                    lines
                        .walls
                        .extend(edges(min, max, dimensions).map(|ends| ends.map(|end| pose.placed(end))));
                }
                Shape::Box { min, max } => {
                    lines.arena = Some(Shape::Box { min: pose.placed(min), max: pose.placed(max) })
                }
                Shape::Ball { center, radius } => {
                    lines.arena = Some(Shape::Ball { center: pose.placed(center), radius });
                    lines.walls.extend((0..MARKS).filter(|_| arena.spin != 0.0).map(|mark| {
                        let (sine, cosine) = libm::sincos(TAU * f64::from(mark) / f64::from(MARKS));
                        [1.0, 1.04].map(|share| {
                            pose.placed(center + DVec3::new(cosine, sine, 0.0) * (share * radius))
                        })
                    }));
                }
                _ => {}
            }
        }
        for wall in rules.walls {
            let pose = Pose::of_wall(wall, time);
            let points = wall.points(rules.wall_points).windows(2);
            lines.walls.extend(points.map(|ends| [pose.placed(ends[0]), pose.placed(ends[1])]));
            if let Some(normal) = pose.turned(wall.normal).try_normalize() {
                let middle = center - normal * (center - pose.placed(wall.at)).dot(normal);
                lines.walls.extend(plane(middle, normal, reach, dimensions));
            }
        }
        lines
            .faces
            .extend(rules.boundary.iter().flat_map(|boundary| edges(boundary.min, boundary.max, dimensions)));
        lines
    }
}

/// A line, or in three dimensions a square.
fn plane(middle: DVec3, normal: DVec3, reach: f64, dimensions: usize) -> Vec<[DVec3; 2]> {
    let along = DVec3::Z.cross(normal).try_normalize().unwrap_or(DVec3::X) * reach;
    if dimensions == 2 {
        return vec![[middle - along, middle + along]];
    }
    let across = normal.cross(along);
    let corners =
        [along + across, along - across, -along - across, across - along].map(|corner| middle + 0.5 * corner);
    (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect()
}

/// The edges of a box.
pub(super) fn edges(min: DVec3, max: DVec3, dimensions: usize) -> impl Iterator<Item = [DVec3; 2]> {
    let corner = move |bits: usize| {
        DVec3::from_array([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }))
    };
    (0..1 << dimensions).flat_map(move |bits| {
        (0..dimensions)
            .filter(move |axis| bits >> axis & 1 == 0)
            .map(move |axis| [corner(bits), corner(bits | 1 << axis)])
    })
}
