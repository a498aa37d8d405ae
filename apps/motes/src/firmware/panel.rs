//! The screens that a preview can imitate.

use std::str::FromStr;

use motes_embedded::Palette;
use motes_embedded::embedded_graphics::pixelcolor::{BinaryColor, Gray4, PixelColor, Rgb565, Rgb888};

use crate::Error;

/// The colours that a screen has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// On or off: `mono`.
    Mono,
    /// Sixteen greys: `gray4`.
    Gray4,
    /// Colour in 16 bits: `rgb565`.
    Rgb565,
}

impl Depth {
    pub(super) fn bytes_per_pixel(self) -> f64 {
        match self {
            Self::Mono => 0.125,
            Self::Gray4 => 0.5,
            Self::Rgb565 => 2.0,
        }
    }

    /// The default palette, as near as such a screen gets to it.
    pub(super) fn palette(self) -> Palette<Rgb888> {
        fn through<C: PixelColor + From<Rgb888> + Into<Rgb888>>() -> Palette<Rgb888> {
            Palette::<C>::default().map(C::into)
        }
        match self {
            Self::Mono => through::<BinaryColor>(),
            Self::Gray4 => through::<Gray4>(),
            Self::Rgb565 => through::<Rgb565>(),
        }
    }
}

/// A small screen. As text it is `128x64:gray4`, or just `240x240` for colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) depth: Depth,
}

impl Panel {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 4096;

    /// A screen of this many pixels.
    ///
    /// # Errors
    ///
    /// If a side is zero or more than [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: u32, height: u32, depth: Depth) -> Result<Self, Error> {
        if [width, height].iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            let most = Self::MAX_SIDE;
            return Err(Error::input(format!(
                "a panel's sides must be from 1 to {most} pixels, not {width}x{height}"
            )));
        }
        Ok(Self { width: width as u16, height: height as u16, depth })
    }
}

impl FromStr for Panel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_ascii_lowercase();
        let (size, depth) = lower.split_once(':').unwrap_or((&lower, "rgb565"));
        let depth = match depth {
            "mono" => Depth::Mono,
            "gray4" | "grey4" => Depth::Gray4,
            "rgb565" => Depth::Rgb565,
            _ => {
                return Err(Error::input(format!(
                    "a panel's depth must be mono, gray4 or rgb565, not `{depth}`"
                )));
            }
        };
        match size.split_once(['x', '×']).map(|(width, height)| (width.parse(), height.parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height, depth),
            _ => Err(Error::input(format!("a panel is written like 240x240 or 128x64:mono, not `{text}`"))),
        }
    }
}
