//! Between a screen's pixels and a world's coordinates.

use embedded_graphics::prelude::{Point, Size};
use motes_core::Real;
use motes_core::glam::DVec3;

use super::camera::Camera;
use super::picture::Layout;
use crate::Scene;

/// Where a [`Painter`](crate::Painter) puts things. Pixels count from the screen's top left corner.
#[derive(Clone, Copy, Debug)]
pub struct Viewport<T>(Camera<T>);

impl<T: Real, const D: usize> Scene<'_, T, D> {
    /// How it lies on a screen of this size.
    pub fn viewport(&self, screen: Size) -> Viewport<T> {
        Viewport(Camera::new(&self.view, Layout::of(screen, &self.view).field()))
    }
}

impl<T: Real> Viewport<T> {
    /// The position at the middle of a pixel. Its z is zero.
    pub fn position(&self, pixel: Point) -> DVec3 {
        self.0.position_of(pixel.into())
    }

    /// The pixel that holds a position, which may be off the screen.
    pub fn pixel(&self, position: DVec3) -> Point {
        self.0.pixel_of(position).into()
    }

    /// The length of a pixel's side in the world.
    pub fn pixel_size(&self) -> f64 {
        self.0.pixel_size().to_f64()
    }
}
