//! One form for balls, boxes and bodies.

use motes::glam::DVec3;
use motes::{Body, Shape};

/// The points within `radius` of a box.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    pub center: DVec3,
    pub half: DVec3,
    pub radius: f64,
}

impl Outline {
    pub fn point(center: DVec3) -> Self {
        Self { center, ..Self::default() }
    }

    /// From a point to its nearest part.
    pub fn distance(&self, point: DVec3) -> f64 {
        ((point - self.center).abs() - self.half).max(DVec3::ZERO).length() - self.radius
    }

    pub fn between(min: DVec3, max: DVec3) -> Self {
        Self { center: 0.5 * (min + max), half: 0.5 * (max - min), radius: 0.0 }
    }
}

impl From<Shape> for Outline {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box { min, max } => Self::between(min, max),
            Shape::Ball { center, radius } => Self { radius, ..Self::point(center) },
            _ => Self::default(),
        }
    }
}

impl From<&Body> for Outline {
    fn from(body: &Body) -> Self {
        let radius = if body.half == DVec3::ZERO { body.radius } else { 0.0 };
        Self { center: body.position, half: body.half, radius }
    }
}
