//! What colour each thing has.

use embedded_graphics::pixelcolor::Rgb888;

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
    /// A body of kind 0, 8, 16 and so on.
    Kind0,
    /// A body of kind 1, 9, 17 and so on.
    Kind1,
    /// A body of kind 2, 10, 18 and so on.
    Kind2,
    /// A body of kind 3, 11, 19 and so on.
    Kind3,
    /// A body of kind 4, 12, 20 and so on.
    Kind4,
    /// A body of kind 5, 13, 21 and so on.
    Kind5,
    /// A body of kind 6, 14, 22 and so on.
    Kind6,
    /// A body of kind 7, 15, 23 and so on.
    Kind7,
    /// A body that moves under half a pixel a frame.
    Speed0,
    /// A body that moves up to one pixel a frame.
    Speed1,
    /// A body that moves up to two pixels a frame.
    Speed2,
    /// A body that moves up to four pixels a frame.
    Speed3,
    /// A body that moves up to eight pixels a frame.
    Speed4,
    /// A body that moves over eight pixels a frame.
    Speed5,
}

impl Ink {
    pub(super) const KINDS: [Self; 8] = [
        Self::Kind0,
        Self::Kind1,
        Self::Kind2,
        Self::Kind3,
        Self::Kind4,
        Self::Kind5,
        Self::Kind6,
        Self::Kind7,
    ];
    pub(super) const SPEEDS: [Self; 6] =
        [Self::Speed0, Self::Speed1, Self::Speed2, Self::Speed3, Self::Speed4, Self::Speed5];
}

/// In the order of [`Ink`]. Only fills are under half brightness, so only they vanish in monochrome.
const COLORS: [Rgb888; 24] = [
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
    Rgb888::new(88, 168, 255),
    Rgb888::new(255, 176, 74),
    Rgb888::new(95, 221, 154),
    Rgb888::new(255, 112, 138),
    Rgb888::new(180, 140, 255),
    Rgb888::new(244, 232, 106),
    Rgb888::new(79, 224, 230),
    Rgb888::new(242, 143, 228),
    Rgb888::new(96, 132, 255),
    Rgb888::new(88, 168, 255),
    Rgb888::new(180, 140, 255),
    Rgb888::new(255, 126, 154),
    Rgb888::new(255, 176, 74),
    Rgb888::new(255, 238, 168),
];

/// A colour for each [`Ink`]. The default suits monochrome, grey and colour screens alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette<C>([C; COLORS.len()]);

impl<C: Copy> Palette<C> {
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
