//! Walls, the arena and the faces of a box as lines, where they are at one step.

use motes_core::strokes::{Stroke, each_stroke, edges};
use motes_core::{Rules, Shape};

use crate::glam::DVec3;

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
        let mut lines = Self::default();
        each_stroke(rules, step as f64 * rules.dt, dimensions, (center, reach), &mut |stroke| match stroke {
            Stroke::Arena(shape) => lines.arena = Some(shape),
            Stroke::Line(ends) => lines.walls.push(ends),
        });
        lines
            .faces
            .extend(rules.boundary.iter().flat_map(|boundary| edges(boundary.min, boundary.max, dimensions)));
        lines
    }
}
