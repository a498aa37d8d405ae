//! Balls and boxes as the camera sees them.

use motes_core::Shape;

use super::camera::Camera;
use crate::glam::{DVec2, DVec3};

/// In pixels. A box seen at an angle is a hexagon: what lies within three slabs.
pub(super) struct Outline {
    pub middle: DVec2,
    pub reach: DVec2,
    /// Each one's normal and half width. A ball has none.
    slabs: Option<[(DVec2, f64); 3]>,
}

impl Outline {
    pub fn ball(middle: DVec2, radius: f64) -> Self {
        Self { middle, reach: DVec2::splat(radius), slabs: None }
    }

    pub fn cuboid(camera: &Camera, center: DVec3, half: DVec3) -> Self {
        // A needle stays a pixel wide.
        let half = half.max(DVec3::splat(0.5 / camera.scale));
        let edges = DVec3::AXES.map(|axis| camera.along(axis * half));
        let slabs = edges.map(|edge| {
            let normal = edge.perp().normalize_or(DVec2::X);
            (normal, edges.iter().map(|edge| edge.dot(normal).abs()).sum())
        });
        Self {
            middle: camera.pixel(center),
            reach: camera.reach(half, 0.0) * camera.scale,
            slabs: Some(slabs),
        }
    }

    pub fn of(camera: &Camera, shape: Shape) -> Self {
        match shape {
            Shape::Box { min, max } => Self::cuboid(camera, 0.5 * (min + max), 0.5 * (max - min)),
            Shape::Ball { center, radius } => Self::ball(camera.pixel(center), radius * camera.scale),
            _ => Self::ball(DVec2::NAN, 0.0),
        }
    }

    pub fn is_ball(&self) -> bool {
        self.slabs.is_none()
    }

    /// How far outside the outline an offset from its middle lies.
    #[inline]
    pub fn distance(&self, offset: DVec2) -> f64 {
        match &self.slabs {
            None => offset.length_squared().sqrt() - self.reach.x,
            Some(slabs) => {
                slabs.iter().map(|(normal, half)| offset.dot(*normal).abs() - half).fold(f64::MIN, f64::max)
            }
        }
    }
}

/// The twelve edges of a box, in pixels.
pub(super) fn edges(camera: &Camera, min: DVec3, max: DVec3) -> impl Iterator<Item = (DVec2, DVec2)> {
    motes_core::strokes::edges(min, max, 3).map(|ends| ends.map(|end| camera.pixel(end)).into())
}
