//! What a picture shows, and how.

use std::str::FromStr;

use crate::Error;
use crate::glam::DVec2;

/// How to draw a world. It never changes the run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// In pixels, up to [`MAX_SIDE`](Self::MAX_SIDE).
    pub width: u32,
    /// In pixels. Without it, the picture takes the shape of what it shows.
    pub height: Option<u32>,
    /// The part of the world to show. Without it, the arena or all but a few stray bodies.
    pub frame: Option<Frame>,
    /// Whether y grows downwards, as on a screen.
    pub y_down: bool,
    /// What a body's colour tells.
    pub colour: Colouring,
    /// Multiplies the light of the bodies.
    pub exposure: f64,
    /// In 3D, the angle in degrees between the line of sight and the z axis.
    pub tilt: f64,
    /// In 3D, the angle in degrees by which the camera has gone round the z axis.
    pub azimuth: f64,
    /// Whether to draw the electric field.
    pub field: bool,
    /// Whether to draw the circle that each curvy puck follows.
    pub circles: bool,
    /// For how many frames of a run a body leaves a trail, in its GIF and in its last picture.
    pub trails: usize,
    /// Whether to draw the force in each contact between round bodies.
    pub chains: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            width: 1024,
            height: None,
            frame: None,
            y_down: false,
            colour: Colouring::Density,
            exposure: 1.0,
            tilt: 62.0,
            azimuth: 25.0,
            field: false,
            circles: false,
            trails: 0,
            chains: false,
        }
    }
}

impl View {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    /// Checks that it can be drawn.
    ///
    /// # Errors
    ///
    /// If a side is out of range, the frame is empty, the exposure is not positive or a number is not finite.
    pub fn check(&self) -> Result<(), Error> {
        for (name, side) in [("width", Some(self.width)), ("height", self.height)] {
            if let Some(side) = side.filter(|side| !(1..=Self::MAX_SIDE).contains(side)) {
                let most = Self::MAX_SIDE;
                return Err(Error::input(format!(
                    "a picture's {name} must be from 1 to {most} pixels, not {side}"
                )));
            }
        }
        let sound = |frame: Frame| frame.size().is_finite() && frame.size().min_element() > 1e-300;
        if !self.frame.is_none_or(sound) {
            return Err(Error::input("a picture's frame must be finite, with its min below its max"));
        }
        if !(self.exposure > 0.0 && self.exposure.is_finite()) {
            return Err(Error::input("a picture's exposure must be positive"));
        }
        if !(self.tilt.is_finite() && self.azimuth.is_finite()) {
            return Err(Error::input("a picture's tilt and azimuth must be finite"));
        }
        Ok(())
    }
}

/// A rectangle of the world. In 3D it lies in the plane of the picture, through the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The corner with the least coordinates.
    pub min: DVec2,
    /// The opposite corner.
    pub max: DVec2,
}

impl Frame {
    /// The rectangle between two corners.
    pub const fn new(min: DVec2, max: DVec2) -> Self {
        Self { min, max }
    }

    pub(crate) fn size(&self) -> DVec2 {
        self.max - self.min
    }
}

/// What a body's colour tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "Coloring")]
#[non_exhaustive]
pub enum Colouring {
    /// How crowded it is there. Charged bodies show their sign instead.
    #[default]
    Density,
    /// From blue for the slowest to yellow for the fastest.
    Speed,
    /// From blue for the lightest to yellow for the heaviest.
    Mass,
    /// Red for positive, blue for negative and grey for neutral.
    Charge,
    /// One colour for each group of touching bodies, and grey for the loose ones.
    Clump,
    /// Red for a body that spins or curves anticlockwise about the line of sight, blue for clockwise and grey for
    /// neither.
    Spin,
    /// One colour for each `kind`. They repeat after eight.
    Kind,
}

impl Colouring {
    const ALL: [Self; 7] =
        [Self::Density, Self::Speed, Self::Mass, Self::Charge, Self::Clump, Self::Spin, Self::Kind];
    /// In the order of the variants.
    pub(crate) const WORDS: [&str; Self::ALL.len()] =
        ["density", "speed", "mass", "charge", "clump", "spin", "kind"];

    pub(crate) fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}

impl FromStr for Colouring {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|colouring| colouring.word() == name);
        found.ok_or_else(|| {
            Error::input(format!("the colour must be one of {}, not `{name}`", Self::WORDS.join(", ")))
        })
    }
}
