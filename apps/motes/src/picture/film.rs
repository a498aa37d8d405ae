//! The frames of an animated GIF. Each stands alone, so a file can be cut after any of them and carried on.

use std::io;

use motes_core::Rules;

use super::camera::Camera;
use super::{Frame, Image, Trails, View, draw_with_trails};
use crate::{Error, State};

pub(crate) const GIF_TAIL: &[u8] = b";";

/// What one frame passes on to the next.
#[derive(Debug, Default)]
pub(crate) struct Film {
    pub frame: Option<Frame>,
    pub size: Option<(u32, u32)>,
    pub trails: Trails,
}

impl Film {
    /// The bytes of a frame, after the file's header if it is the first.
    pub fn next_frame(&mut self, state: &State, rules: &Rules<'_>, view: &View) -> Result<Vec<u8>, Error> {
        let (first, state) = (self.frame.is_none(), &*state.thinned());
        if first {
            let camera = Camera::new(state, rules, view, &Trails::default());
            let size = Some((camera.width, camera.height));
            *self = Self { frame: Some(camera.frame), size, trails: Trails::new(view.trails) };
        }
        let (width, height) = self.size.unwrap_or_default();
        let view = View { frame: self.frame, width, height: Some(height), ..view.clone() };
        self.trails.record(state);
        let image = draw_with_trails(state, rules, &view, &self.trails)?;
        gif_frame(&image, first).map_err(|error| Error::run(format!("cannot make a GIF frame: {error}")))
    }
}

pub(super) fn gif_frame(image: &Image, with_header: bool) -> io::Result<Vec<u8>> {
    let (width, height) = (image.width as u16, image.height as u16);
    let (palette, indices) = quantise(&image.pixels);
    let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette.as_flattened(), None);
    frame.delay = 4;
    let encode = || {
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        if !with_header {
            encoder.get_mut().clear();
        }
        encoder.write_frame(&frame)?;
        Ok::<_, gif::EncodingError>(std::mem::take(encoder.get_mut()))
    };
    encode().map_err(io::Error::other)
}

/// Median cut that splits the widest box, however few pixels it has. A quantiser that goes by area would
/// spend its colours on the dark ground and lose the small bright bodies.
fn quantise(pixels: &[[u8; 3]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let bin = |pixel: &[u8; 3]| pixel.iter().fold(0, |bin, &channel| bin << 6 | usize::from(channel >> 2));
    let mut counts = vec![0u32; 1 << 18];
    let mut colours = Vec::new();
    for pixel in pixels {
        if counts[bin(pixel)] == 0 {
            colours.push(*pixel);
        }
        counts[bin(pixel)] += 1;
    }
    let measured = |colours: Vec<[u8; 3]>| {
        let extent = |channel: usize| {
            let (low, high) =
                colours.iter().fold((255, 0), |(low, high), c| (c[channel].min(low), c[channel].max(high)));
            (high - low, channel, low)
        };
        (extent(0).max(extent(1)).max(extent(2)), colours)
    };
    let mut boxes = vec![measured(colours)];
    while boxes.len() < 256 {
        let Some(widest) = (0..boxes.len()).max_by_key(|&i| boxes[i].0).filter(|&i| boxes[i].0.0 > 0) else {
            break;
        };
        let ((extent, channel, low), colours) = boxes.swap_remove(widest);
        let (lower, upper) = colours.iter().partition(|colour| colour[channel] <= low + extent / 2);
        boxes.extend([measured(lower), measured(upper)]);
    }
    let mut index_of = vec![0; 1 << 18];
    let mut palette = Vec::new();
    for (index, (_, colours)) in boxes.iter().enumerate() {
        colours.iter().for_each(|colour| index_of[bin(colour)] = index as u8);
        // The commonest colour, not the mean, keeps flat areas from flickering between frames.
        palette.push(colours.iter().copied().max_by_key(|colour| counts[bin(colour)]).unwrap_or_default());
    }
    (palette, pixels.iter().map(|pixel| index_of[bin(pixel)]).collect())
}
