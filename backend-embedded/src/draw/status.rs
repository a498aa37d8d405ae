//! One line of text under the picture.

use core::convert::Infallible;
use core::fmt::{self, Write};

use embedded_graphics::image::ImageDrawable;
use embedded_graphics::mono_font::{MonoFont, ascii};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::picture::Layout;
use super::sprite::{Area, Tile};

const COLUMNS: usize = 48;

/// Small screens get a small font, and the smallest get no line at all.
pub(super) fn font(screen_height: i16) -> Option<&'static MonoFont<'static>> {
    match screen_height {
        ..32 => None,
        32..128 => Some(&ascii::FONT_5X7),
        _ => Some(&ascii::FONT_6X10),
    }
}

/// The characters on the screen. Zero is a blank.
#[derive(Debug)]
pub(super) struct Status([u8; COLUMNS]);

impl Status {
    pub const BLANK: Self = Self([0; COLUMNS]);

    /// `left` and `right` at the two ends. Where they do not both fit, `left` is cut short.
    pub fn new(layout: Layout, left: &str, right: fmt::Arguments<'_>) -> Self {
        let mut status = Self::BLANK;
        let Some(font) = layout.font() else { return status };
        let columns = COLUMNS.min(layout.width as usize / font.character_size.width as usize);
        let mut end = heapless::String::<COLUMNS, u8>::new();
        // What does not fit in the widest line is dropped.
        let _ = end.write_fmt(right);
        let start = columns.saturating_sub(end.len());
        let code = |letter: char| if letter == ' ' || letter.is_ascii_graphic() { letter as u8 } else { b'?' } - b' ';
        let (front, back) = status.0[..columns].split_at_mut(start);
        for (places, text) in [(&mut front[..start.saturating_sub(1)], left), (back, &end)] {
            places.iter_mut().zip(text.chars()).for_each(|(place, letter)| *place = code(letter));
        }
        status
    }

    /// Takes the next character in which `new` differs, and returns its place.
    pub fn take_from(&mut self, new: &Self, layout: Layout) -> Option<Area> {
        let column = self.0.iter().zip(new.0).position(|(&old, new)| old != new)?;
        self.0[column] = new.0[column];
        Some(cell(layout, layout.font()?, column))
    }

    /// Paints the letters over a tile.
    pub fn paint<C: Copy>(&self, layout: Layout, tile: &mut Tile<'_, C>, color: C) {
        let Some(font) = layout.font().filter(|_| tile.area.bottom > layout.field().bottom) else { return };
        let (size, width) = (font.character_size, font.character_size.width as usize);
        let columns =
            tile.area.left as usize / width..COLUMNS.min((tile.area.right as usize).div_ceil(width));
        for column in columns.filter(|&column| self.0[column] != 0) {
            let (glyph, per_row) = (u32::from(self.0[column]), font.image.size().width / size.width);
            let corner = Point::zero() + size.component_mul(Size::new(glyph % per_row, glyph / per_row));
            let mut stencil = Stencil { cell: cell(layout, font, column), tile, color };
            let Ok(()) = font.image.draw_sub_image(&mut stencil, &Rectangle::new(corner, size));
        }
    }
}

fn cell(layout: Layout, font: &MonoFont<'_>, column: usize) -> Area {
    let (width, top) = (font.character_size.width as i32, layout.field().bottom.into());
    Area::new(column as i32 * width, top, (column as i32 + 1) * width, layout.height.into())
}

/// Takes one glyph, and paints its lit pixels on a tile.
struct Stencil<'a, 't, C> {
    cell: Area,
    tile: &'a mut Tile<'t, C>,
    color: C,
}

impl<C> OriginDimensions for Stencil<'_, '_, C> {
    fn size(&self) -> Size {
        self.cell.rectangle(Point::zero()).size
    }
}

impl<C: Copy> DrawTarget for Stencil<'_, '_, C> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, _) in pixels.into_iter().filter(|pixel| pixel.1.is_on()) {
            let (x, y) = (at.x + i32::from(self.cell.left), at.y + i32::from(self.cell.top));
            if Area::new(x, y, x + 1, y + 1).meets(&self.tile.area) {
                self.tile.fill(y, x..x + 1, self.color);
            }
        }
        Ok(())
    }
}
