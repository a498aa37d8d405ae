//! Shapes in whole pixels.

use core::ops::Range;

use embedded_graphics::prelude::{Point, Size};
use embedded_graphics::primitives::Rectangle;

use super::Ink;

/// The greatest radius, and how far off the screen a box may reach. Coordinates then fit `i16`, and their
/// squares `i32`.
pub(super) const REACH: i32 = 12_288;

/// The pixels from `left` and `top` up to, but not including, `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub left: i16,
    pub top: i16,
    pub right: i16,
    pub bottom: i16,
}

impl Area {
    pub const EMPTY: Self = Self::new(0, 0, 0, 0);

    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left: left as i16, top: top as i16, right: right as i16, bottom: bottom as i16 }
    }

    pub fn width(self) -> i32 {
        i32::from(self.right) - i32::from(self.left)
    }

    pub fn height(self) -> i32 {
        i32::from(self.bottom) - i32::from(self.top)
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        // Rows first, since tiles are wider than they are high.
        self.top < other.bottom
            && other.top < self.bottom
            && self.left < other.right
            && other.left < self.right
    }

    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom].map(i32::from);
        Self::new(left - by, top - by, right + by, bottom + by)
    }

    /// Where it is on a screen with this corner.
    pub fn rectangle(self, origin: Point) -> Rectangle {
        let corner = Point::new(self.left.into(), self.top.into());
        Rectangle::new(origin + corner, Size::new(self.width() as u32, self.height() as u32))
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// Which pixels of its area a sprite covers. It is one byte, half of whose values are wheels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form(u8);

impl Form {
    pub const DISC: Self = Self(0);
    pub const BOX: Self = Self(1);
    /// All of a disc but its rim.
    pub const DISC_INSIDE: Self = Self(2);
    pub const BOX_INSIDE: Self = Self(3);
    /// Only the rim.
    pub const DISC_RIM: Self = Self(4);
    pub const BOX_RIM: Self = Self(5);
    /// A box's rim, filled with [`Ink::Solid`].
    pub const SOLID: Self = Self(6);
    pub const STAR: Self = Self(7);
    /// The diagonal from the top left corner.
    pub const FALLING: Self = Self(8);
    /// The other diagonal.
    pub const RISING: Self = Self(9);
    /// A small charge that clears conductors' outlines for [`CLEARING`] pixels round it, or a minus would vanish in them.
    pub const CLEARED_SIGN: Self = Self(10);

    /// The phases in one turn of a wheel.
    pub const PHASES: i32 = 128;

    /// A disc with a spoke. At phase zero that points right, and it turns anticlockwise on the screen.
    pub const fn wheel(phase: i32) -> Self {
        Self((Self::PHASES + phase.rem_euclid(Self::PHASES)) as u8)
    }

    pub fn phase(self) -> Option<i32> {
        self.0.checked_sub(Self::PHASES as u8).map(i32::from)
    }
}

pub(super) const CLEARING: i32 = 2;
/// A charge up to this wide is nothing but its sign.
pub(super) const SMALL_CHARGE: i32 = 5;

/// One thing on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sprite {
    pub area: Area,
    pub form: Form,
    pub ink: Ink,
}

/// A rectangle of pixels, row by row.
pub(super) struct Tile<'a, C> {
    pub area: Area,
    pub pixels: &'a mut [C],
}

impl<C: Copy> Tile<'_, C> {
    /// What it has of some columns of one of its rows.
    #[inline(always)]
    pub fn row(&mut self, y: i32, columns: Range<i32>) -> &mut [C] {
        let Area { left, top, right, .. } = self.area;
        let start = (y - i32::from(top)) * self.area.width() - i32::from(left);
        let [from, to] = [columns.start.max(left.into()), columns.end.min(right.into())];
        self.pixels.get_mut((start + from) as usize..(start + to.max(from)) as usize).unwrap_or_default()
    }

    #[inline(always)]
    pub fn fill(&mut self, y: i32, columns: Range<i32>, color: C) {
        self.row(y, columns).fill(color);
    }
}

/// How many pixels at each end of a row of its square a disc leaves out.
#[inline(always)]
fn disc_inset(width: i32, row: i32) -> i32 {
    const fn work_out(width: i32, row: i32) -> i32 {
        // A pixel is in the disc if its middle is. Lengths are in half pixels.
        let below = 2 * row + 1 - width;
        (width - ((width * width - below * below - 1) as u32).isqrt() as i32) / 2
    }
    const SMALL: usize = 16;
    const INSETS: [[u8; SMALL]; SMALL] = {
        let (mut insets, mut place) = ([[0; SMALL]; SMALL], 0);
        while place < SMALL * SMALL {
            let (width, row) = (place / SMALL, place % SMALL);
            insets[width][row] = if row < width { work_out(width as i32, row as i32) as u8 } else { 0 };
            place += 1;
        }
        insets
    };
    #[inline(never)]
    fn of_large(width: i32, row: i32) -> i32 {
        work_out(width, row)
    }
    INSETS
        .get(width as usize)
        .map_or_else(|| of_large(width, row), |insets| insets[row as usize % SMALL].into())
}

impl Sprite {
    pub const HIDDEN: Self = Self { area: Area::EMPTY, form: Form::DISC, ink: Ink::Background };

    /// Paints over a tile that it meets.
    #[inline(never)]
    pub fn paint<C: Copy + PartialEq>(&self, tile: &mut Tile<'_, C>, color: impl Fn(Ink) -> C) {
        let part = self.area.within(tile.area);
        let (Area { left, top, right, bottom }, own) = (self.area, color(self.ink));
        let [left, top, right, bottom] = [left, top, right, bottom].map(i32::from);
        let (width, rows) = (right - left, i32::from(part.top)..i32::from(part.bottom));
        if self.form == Form::DISC && !self.is_charged() {
            for y in rows {
                let inset = disc_inset(width, y - top);
                tile.fill(y, left + inset..right - inset, own);
            }
            return;
        }
        // The inside of an outline is one pixel smaller all round.
        let inside = |y: i32| match self.form {
            _ if y == top || y + 1 == bottom => width,
            Form::DISC_INSIDE | Form::DISC_RIM => 1 + disc_inset(width - 2, y - top - 1),
            _ => 1,
        };
        let outside = |y: i32| if self.form == Form::DISC_RIM { disc_inset(width, y - top) } else { 0 };
        match self.form {
            Form::BOX => rows.for_each(|y| tile.fill(y, left..right, own)),
            Form::BOX_INSIDE | Form::DISC_INSIDE => {
                rows.for_each(|y| tile.fill(y, left + inside(y)..right - inside(y), own))
            }
            Form::BOX_RIM | Form::DISC_RIM if self.is_round_it(part) => {}
            Form::BOX_RIM | Form::DISC_RIM => rows.for_each(|y| {
                let (outer, inner) = (outside(y), inside(y).min((width + 1) / 2));
                tile.fill(y, left + outer..left + inner, own);
                tile.fill(y, right - inner..right - outer, own);
            }),
            _ => rows.for_each(|y| {
                for (x, pixel) in
                    (i32::from(part.left)..).zip(tile.row(y, part.left.into()..part.right.into()))
                {
                    match self.ink_at(x, y) {
                        Some(ink) => *pixel = color(ink),
                        None if self.form == Form::CLEARED_SIGN && *pixel == color(Ink::MetalEdge) => {
                            *pixel = color(Ink::Metal);
                        }
                        None => {}
                    }
                }
            }),
        }
    }

    /// Whether a part of its area is all inside its rim.
    fn is_round_it(&self, part: Area) -> bool {
        let [left, top] = self.offset(part.left.into(), part.top.into());
        let [right, bottom] = self.offset(i32::from(part.right) - 1, i32::from(part.bottom) - 1);
        let (across, down, inner) =
            (left.abs().max(right.abs()), top.abs().max(bottom.abs()), self.area.width() - 2);
        let in_box = across < inner && down < self.area.height() - 2;
        in_box && (self.form == Form::BOX_RIM || across * across + down * down < inner * inner)
    }

    pub fn is_charged(&self) -> bool {
        matches!(self.ink, Ink::Positive | Ink::Negative)
    }

    /// In half pixels from the middle, so that an even width is as symmetrical as an odd one.
    #[inline(always)]
    fn offset(&self, x: i32, y: i32) -> [i32; 2] {
        let Area { left, top, right, bottom } = self.area;
        [2 * x + 1 - i32::from(left) - i32::from(right), 2 * y + 1 - i32::from(top) - i32::from(bottom)]
    }

    #[inline(always)]
    fn ink_at(&self, x: i32, y: i32) -> Option<Ink> {
        let (width, height, [right, below]) = (self.area.width(), self.area.height(), self.offset(x, y));
        let (across, down) = (right.abs(), below.abs());
        let on_diagonal = |below: i32| (right * (height - 1) - below * (width - 1)).abs() < width.max(height);
        let in_disc = |width: i32| width > 0 && across * across + down * down < width * width;
        let in_box = || across < width - 2 && down < height - 2;
        // A charge wears its sign, for screens with no colour.
        let on_sign = || down <= 1 || across <= 1 && self.ink == Ink::Positive;
        let is_cut = || self.is_charged() && on_sign() && across.max(down) < width.min(height) - 3;
        let covered = match self.form {
            Form::DISC if width <= SMALL_CHARGE => on_sign(),
            Form::DISC if is_cut() => return Some(Ink::Background),
            Form::DISC => in_disc(width),
            Form::CLEARED_SIGN => on_sign() && across.max(down) < width - 2 * CLEARING,
            Form::SOLID if in_box() && !is_cut() => return Some(Ink::Solid),
            Form::SOLID => true,
            Form::FALLING => on_diagonal(below),
            Form::RISING => on_diagonal(-below),
            Form::STAR => in_disc(width - 4) || across == 0 || down == 0 || across == down && in_disc(width),
            Form(phase) if in_disc(width) && on_spoke(phase.into(), right, -below) => {
                return Some(Ink::Background);
            }
            _ => in_disc(width),
        };
        covered.then_some(self.ink)
    }
}

/// Whether an offset in half pixels is on a wheel's spoke, which has 32 directions.
fn on_spoke(phase: i32, right: i32, up: i32) -> bool {
    const SINES: [i8; 16] = [0, 12, 24, 36, 45, 53, 59, 63, 64, 63, 59, 53, 45, 36, 24, 12];
    let sine = |step: i32| i32::from(SINES[(step & 15) as usize]) * if step & 16 == 0 { 1 } else { -1 };
    let (x, y) = (sine(phase / 4 + 8), sine(phase / 4));
    right * x + up * y >= 0 && (right * y - up * x).abs() <= 64
}
