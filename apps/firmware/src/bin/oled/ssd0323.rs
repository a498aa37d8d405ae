//! A 128×64 OLED with 16 greys. Two pixels share a byte that cannot be read back, so the driver keeps a copy.

use core::convert::Infallible;

use motes_embedded::embedded_graphics::pixelcolor::Gray4;
use motes_embedded::embedded_graphics::prelude::*;

use crate::board::{send_commands, send_pixels};

const WIDTH: u32 = 128;
const HEIGHT: u32 = 64;

const SET_COLUMNS: u8 = 0x15;
const SET_ROWS: u8 = 0x75;
const SET_LAYOUT: u8 = 0xA0;
const SWITCH_ON: u8 = 0xAF;

pub struct Oled {
    rows: [[u8; WIDTH as usize / 2]; HEIGHT as usize],
    /// A bit for each row that the display has yet to be sent.
    changed: u64,
}

impl Oled {
    pub const fn new() -> Self {
        Self { rows: [[0; _]; _], changed: 0 }
    }

    pub fn switch_on(&mut self) {
        // Row by row, with the left pixel in the high half of each byte.
        send_commands(&[SET_LAYOUT, 0x52, SWITCH_ON]);
    }

    pub fn flush(&mut self) {
        for (y, row) in (0..).zip(&self.rows).filter(|(y, _)| self.changed >> y & 1 != 0) {
            send_commands(&[SET_COLUMNS, 0, row.len() as u8 - 1, SET_ROWS, y, y]);
            send_pixels(row);
        }
        self.changed = 0;
    }
}

impl OriginDimensions for Oled {
    fn size(&self) -> Size {
        Size::new(WIDTH, HEIGHT)
    }
}

impl DrawTarget for Oled {
    type Color = Gray4;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray4>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, color) in pixels {
            if let Ok((x @ ..WIDTH, y @ ..HEIGHT)) = at.try_into() {
                let byte = &mut self.rows[y as usize][x as usize / 2];
                *byte =
                    if x % 2 == 0 { *byte & 0x0F | color.luma() << 4 } else { *byte & 0xF0 | color.luma() };
                self.changed |= 1 << y;
            }
        }
        Ok(())
    }
}
