//! A finished picture, and its files.

use std::io::{self, Write};
use std::path::Path;

use super::film::{GIF_TAIL, gif_frame};
use crate::Error;
use crate::files::{Format, Output, write_atomically};

/// A picture in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) pixels: Vec<[u8; 3]>,
}

impl Image {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green and blue, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// Writes it as a PNG or a GIF, by the extension.
    ///
    /// # Errors
    ///
    /// If the extension is another, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = Output::Picture.format(path)?;
        write_atomically(path, |out| match format {
            Format::Gif => out.write_all(&[&gif_frame(self, true)?, GIF_TAIL].concat()),
            _ => self.write_png(out),
        })
    }

    /// The contents of a PNG file.
    #[doc(hidden)]
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
