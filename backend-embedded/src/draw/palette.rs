//! What colour each thing has.

use embedded_graphics::pixelcolor::{PixelColor, Rgb888};

/// A role that a pixel can have in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// Empty space.
    Background,
    /// A body with no charge.
    Body,
    /// A positive charge.
    Positive,
    /// A negative charge.
    Negative,
    /// The arena's wall, and fixed bodies with no charge.
    Wall,
    /// The inside of a solid box.
    Solid,
    /// The inside of a conductor.
    Metal,
    /// The outline of a conductor.
    MetalEdge,
    /// An attractor.
    Attractor,
    /// The status line.
    Text,
}

/// In the order of [`Ink`]. Only fills are under half brightness, so only they vanish in monochrome.
const COLORS: [Rgb888; 10] = [
    Rgb888::new(0, 0, 0),
    Rgb888::new(240, 232, 216),
    Rgb888::new(255, 120, 88),
    Rgb888::new(96, 176, 255),
    Rgb888::new(136, 144, 160),
    Rgb888::new(88, 80, 64),
    Rgb888::new(40, 48, 56),
    Rgb888::new(120, 152, 160),
    Rgb888::new(255, 208, 64),
    Rgb888::new(168, 176, 184),
];

/// A colour for each [`Ink`]. The default suits monochrome, grey and colour screens alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette<C>([C; COLORS.len()]);

impl<C: PixelColor> Palette<C> {
    /// The colour of an ink.
    pub fn color(&self, ink: Ink) -> C {
        self.0[ink as usize]
    }

    /// This palette with one colour changed.
    pub fn with(mut self, ink: Ink, color: C) -> Self {
        self.0[ink as usize] = color;
        self
    }

    /// This palette with every colour converted.
    pub fn map<To>(self, convert: impl FnMut(C) -> To) -> Palette<To> {
        Palette(self.0.map(convert))
    }
}

impl<C: From<Rgb888>> Default for Palette<C> {
    fn default() -> Self {
        Self(COLORS.map(C::from))
    }
}
