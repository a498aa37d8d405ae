//! Lines and text, as SVG or as pixels.

use std::convert::Infallible;
use std::path::Path;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_9X15};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::Text;

use crate::Error;
use crate::files::{Format, Output, write_atomically};
use crate::glam::DVec2;
use crate::picture::Image;
use crate::picture::canvas::{Canvas, Colour, GROUND};

#[derive(Clone, Copy)]
pub(super) enum Align {
    Start,
    Middle,
    End,
}

pub(super) struct Sheet {
    size: DVec2,
    paths: Vec<(Vec<DVec2>, f64, Colour)>,
    /// Each at the left end of its baseline.
    texts: Vec<(DVec2, String, Colour)>,
}

impl Sheet {
    pub fn new(size: DVec2) -> Self {
        Self { size, paths: Vec::new(), texts: Vec::new() }
    }

    pub fn width_of(text: &str) -> f64 {
        text.chars().count() as f64 * f64::from(FONT_9X15.character_size.width)
    }

    pub fn path(&mut self, points: Vec<DVec2>, width: f64, colour: Colour) {
        self.paths.push((points, width, colour));
    }

    pub fn text(&mut self, x: f64, y: f64, align: Align, text: &str, colour: Colour) {
        // XML has no way to write most control characters.
        let printable =
            |c: char| if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { c };
        let text: String = text.chars().take(200).map(printable).collect();
        let share = match align {
            Align::Start => 0.0,
            Align::Middle => 0.5,
            Align::End => 1.0,
        };
        self.texts.push((DVec2::new(x - share * Self::width_of(&text), y), text, colour));
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let format = Output::Plot.format(path)?;
        write_atomically(path, |out| match format {
            Format::Svg => out.write_all(self.to_svg().as_bytes()),
            _ => self.to_image().write_png(out),
        })
    }

    pub fn to_svg(&self) -> String {
        let hex = |colour: Colour| {
            colour.to_array().map(|channel| format!("{:02x}", (channel * 255.0 + 0.5) as u8)).concat()
        };
        let DVec2 { x: width, y: height } = self.size;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"15\" stroke-linejoin=\"round\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#{}\"/>\n",
            hex(GROUND)
        );
        for (points, width, colour) in &self.paths {
            let points: Vec<_> =
                points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
            let (points, colour) = (points.join(" "), hex(*colour));
            svg += &format!(
                "<polyline fill=\"none\" stroke=\"#{colour}\" stroke-width=\"{width}\" points=\"{points}\"/>\n"
            );
        }
        for (at, text, colour) in &self.texts {
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            svg += &format!(
                "<text x=\"{:.1}\" y=\"{:.1}\" fill=\"#{}\">{text}</text>\n",
                at.x,
                at.y,
                hex(*colour)
            );
        }
        svg + "</svg>\n"
    }

    pub fn to_image(&self) -> Image {
        let mut canvas = Canvas::new(self.size, GROUND);
        self.paths.iter().for_each(|(points, width, colour)| canvas.path(points, *width, *colour, 1.0));
        for (at, text, colour) in &self.texts {
            let text = Text::new(
                text,
                Point::new(at.x as i32, at.y as i32),
                MonoTextStyle::new(&FONT_9X15, BinaryColor::On),
            );
            let Ok(_) = text.draw(&mut Stencil(&mut canvas, *colour));
        }
        canvas.into_image()
    }
}

/// Paints a font's pixels in one colour.
struct Stencil<'a>(&'a mut Canvas, Colour);

impl OriginDimensions for Stencil<'_> {
    fn size(&self) -> Size {
        Size::new(self.0.width as u32, self.0.height as u32)
    }
}

impl DrawTarget for Stencil<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, _) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.0.cells[at.y as usize * self.0.width + at.x as usize] = self.1;
        }
        Ok(())
    }
}
