//! A scene as a small screen shows it, from the code that draws it there.

use std::convert::Infallible;
use std::path::Path;

use motes_core::{Features, Real};
use motes_embedded::embedded_graphics::pixelcolor::Rgb888;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::{HOST_CAPACITY, HeapWorld, Painter, Scene};

use super::{BoardScene, Panel};
use crate::Error;
use crate::files::{Format, Output, check_output, write_atomically};

/// The most pixels in all the frames of an animation together.
const MOST_PIXELS: u64 = 1 << 32;
/// In hundredths of a second: the nearest that a GIF gets to 30 frames a second.
const FRAME_DELAY: u16 = 3;

impl BoardScene {
    /// Runs the scene, and writes what a panel shows: its last picture to a `.png`, or all of them to a `.gif`.
    ///
    /// # Errors
    ///
    /// If the run fails, the animation has too many frames, or the file cannot be written.
    pub fn preview(&self, panel: Panel, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        self.check()?;
        check_output(path, Output::Picture, &self.inputs)?;
        let bytes = match Output::Picture.format(path)? {
            Format::Gif => self.animation(panel)?,
            _ => self.still(panel)?,
        };
        write_atomically(path, |out| out.write_all(&bytes))
    }

    fn still(&self, panel: Panel) -> Result<Vec<u8>, Error> {
        let mut screen = Screen::new(panel);
        typed!(self, scene => self.play(scene, &mut screen, None))?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, panel.width.into(), panel.height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(screen.color_table());
        encoder
            .write_header()
            .and_then(|mut image| image.write_image_data(&screen.pixels))
            .map_err(unencodable)?;
        Ok(bytes)
    }

    fn animation(&self, panel: Panel) -> Result<Vec<u8>, Error> {
        let frames = self.steps.div_ceil(self.steps_per_frame).saturating_add(1);
        let most = (MOST_PIXELS / (u64::from(panel.width) * u64::from(panel.height))).min(100_000);
        if frames > most {
            return Err(Error::input(format!(
                "a preview of this size can have {most} frames, not {frames}: take more steps per frame"
            )));
        }
        let mut screen = Screen::new(panel);
        let mut encoder = gif::Encoder::new(Vec::new(), panel.width, panel.height, &screen.color_table())
            .map_err(unencodable)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unencodable)?;
        let mut record = |pixels: &[u8]| {
            let mut frame = gif::Frame::from_indexed_pixels(panel.width, panel.height, pixels, None);
            frame.delay = FRAME_DELAY;
            encoder.write_frame(&frame).map_err(unencodable)
        };
        typed!(self, scene => self.play(scene, &mut screen, Some(&mut record)))?;
        encoder.into_inner().map_err(unencodable)
    }

    /// Leaves the last picture on the screen. The others are drawn only if there is somewhere to record them.
    fn play<T: Real, const D: usize>(
        &self,
        scene: &Scene<'_, T, D>,
        screen: &mut Screen,
        mut record: Option<Recorder<'_>>,
    ) -> Result<(), Error> {
        let mut world = HeapWorld::with_capacity(scene.capacity);
        let mut painter = Box::<Painter<{ 2 * HOST_CAPACITY }>>::default();
        let palette = screen.panel.depth.palette();
        world.start(scene).map_err(|lack| self.failed(lack.into()))?;
        loop {
            let step = world.progress().step;
            let count = scene.frame_after(step);
            // A spoke's angle adds up from picture to picture.
            if count == 0 || record.is_some() || scene.plan().features.has(Features::SPIN) {
                painter
                    .draw_world(screen, &palette, scene, &world)
                    .map_err(|error| Error::run(format!("{}: {error}", self.name)))?;
                record.as_mut().map_or(Ok(()), |record| record(&screen.pixels))?;
            }
            if count == 0 {
                return Ok(());
            }
            world.advance(&scene.rules, &(), count).map_err(|fault| self.failed(fault))?;
        }
    }
}

type Recorder<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

fn unencodable(error: impl std::error::Error) -> Error {
    Error::run(format!("cannot encode the preview: {error}"))
}

/// Pixels as places in the list of the palette's colours.
struct Screen {
    panel: Panel,
    colors: Vec<Rgb888>,
    pixels: Vec<u8>,
}

impl Screen {
    fn new(panel: Panel) -> Self {
        let mut colors = Vec::new();
        panel.depth.palette().map(|color| colors.push(color));
        Self { panel, colors, pixels: vec![0; usize::from(panel.width) * usize::from(panel.height)] }
    }

    fn color_table(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| [color.r(), color.g(), color.b()]).collect()
    }
}

impl OriginDimensions for Screen {
    fn size(&self) -> Size {
        Size::new(self.panel.width.into(), self.panel.height.into())
    }
}

impl DrawTarget for Screen {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let (bounds, width) = (self.bounding_box(), usize::from(self.panel.width));
        for Pixel(at, color) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            let place = self.colors.iter().position(|&known| known == color).unwrap_or(0);
            self.pixels[at.y as usize * width + at.x as usize] = place as u8;
        }
        Ok(())
    }
}
