//! A picture's changes as a few large rectangles.

use embedded_graphics::prelude::Point;
use embedded_graphics::primitives::Rectangle;

use super::Palette;
use super::picture::{Layout, Picture};
use super::sprite::{Area, Tile};

/// The screen is cut into at most this many squares each way.
const SQUARES: usize = 16;

/// The parts of a screen that have changed, from [`Painter::patches`](crate::Painter::patches). If it is dropped before
/// the last, the next picture covers the whole screen.
#[derive(Debug)]
pub struct Patches<'a> {
    picture: Picture<'a>,
    shown: &'a mut Layout,
    stale: Stale,
    /// What is left of a run of squares.
    rest: Area,
}

/// A bit for each square that has changed.
#[derive(Debug)]
pub(super) struct Stale {
    /// A square's side is two to this power.
    shift: u32,
    rows: [u16; SQUARES],
}

impl Stale {
    pub fn none(layout: Layout) -> Self {
        let side = (layout.width.max(layout.height) as usize).div_ceil(SQUARES).next_power_of_two();
        Self { shift: side.ilog2(), rows: [0; SQUARES] }
    }

    /// Marks a part of the screen.
    #[inline(always)]
    pub fn mark(&mut self, area: Area) {
        if !area.is_empty() {
            let square = |pixel: i16| pixel as usize >> self.shift;
            let columns = (2u32 << square(area.right - 1)) - (1 << square(area.left));
            for row in square(area.top)..square(area.bottom - 1) + 1 {
                self.rows[row % SQUARES] |= columns as u16;
            }
        }
    }

    /// Takes the first run of squares side by side.
    fn take_run(&mut self) -> Option<Area> {
        let (top, row) = (0..).zip(&mut self.rows).find(|(_, row)| **row != 0)?;
        let left = row.trailing_zeros();
        let right = left + (*row >> left).trailing_ones();
        *row = (u32::from(*row) >> right << right) as u16;
        let [left, top, right, bottom] =
            [left, top, right, top + 1].map(|square| (square << self.shift) as i32);
        Some(Area::new(left, top, right, bottom))
    }
}

impl<'a> Patches<'a> {
    pub(super) fn new(picture: Picture<'a>, shown: &'a mut Layout, stale: Stale) -> Self {
        Self { picture, shown, stale, rest: Area::EMPTY }
    }

    /// Paints the next patch at the front of `buffer`, row by row, and returns where it goes. A colour can be anything, such
    /// as the bytes that a panel takes. Sixteen rows of the screen make a good buffer.
    ///
    /// # Panics
    ///
    /// If the buffer is shorter than one row of the screen.
    pub fn paint_next<'b, C: Copy + PartialEq>(
        &mut self,
        palette: &Palette<C>,
        buffer: &'b mut [C],
    ) -> Option<(Rectangle, &'b [C])> {
        let layout = self.picture.layout;
        assert!(buffer.len() >= layout.width as usize, "the buffer must hold a row of the screen");
        while self.rest.is_empty() {
            let Some(run) = self.stale.take_run() else {
                *self.shown = layout;
                return None;
            };
            self.rest = run.within(layout.screen());
        }
        let mut area = if self.rest.top < self.picture.field.bottom {
            self.rest.within(self.picture.field)
        } else {
            self.rest
        };
        let rows = (buffer.len() / area.width() as usize).min(area.height() as usize);
        area.bottom = area.top + rows as i16;
        self.rest.top = area.bottom;
        let pixels = &mut buffer[..rows * area.width() as usize];
        self.picture.paint(Tile { area, pixels }, |ink| palette.color(ink));
        Some((area.rectangle(Point::zero()), pixels))
    }
}
