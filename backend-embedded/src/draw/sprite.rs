//! Shapes in whole pixels.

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
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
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

/// Which pixels of its area a sprite covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Disc,
    Box,
    /// All of a disc but its rim.
    DiscInside,
    BoxInside,
    /// Only the rim.
    DiscRim,
    BoxRim,
    /// A box's rim, filled with [`Ink::Solid`].
    Solid,
    Star,
    /// The diagonal from the top left corner.
    Falling,
    /// The other diagonal.
    Rising,
}

/// One thing on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sprite {
    pub area: Area,
    pub form: Form,
    pub ink: Ink,
}

impl Sprite {
    pub const HIDDEN: Self = Self { area: Area::EMPTY, form: Form::Disc, ink: Ink::Background };

    /// Paints over a tile's pixels, which run row by row.
    pub fn paint(&self, tile: Area, pixels: &mut [Ink]) {
        let part = self.area.within(tile);
        for y in part.top..part.bottom {
            let row = i32::from(y - tile.top) * tile.width();
            for x in part.left..part.right {
                if let Some(ink) = self.ink_at(x.into(), y.into()) {
                    pixels[(row + i32::from(x - tile.left)) as usize] = ink;
                }
            }
        }
    }

    fn ink_at(&self, x: i32, y: i32) -> Option<Ink> {
        // In half pixels from the middle, so that an even width is as symmetrical as an odd one.
        let (width, height) = (self.area.width(), self.area.height());
        let right = 2 * (x - i32::from(self.area.left)) + 1 - width;
        let below = 2 * (y - i32::from(self.area.top)) + 1 - height;
        let (across, down) = (right.abs(), below.abs());
        let on_diagonal = |below: i32| (right * (height - 1) - below * (width - 1)).abs() < width.max(height);
        let in_disc = |width: i32| width > 0 && across * across + down * down < width * width;
        let in_box = across < width - 2 && down < height - 2;
        let covered = match self.form {
            Form::Disc => in_disc(width),
            Form::Box | Form::Solid => true,
            Form::DiscInside => in_disc(width - 2),
            Form::BoxInside => in_box,
            Form::DiscRim => in_disc(width) && !in_disc(width - 2),
            Form::BoxRim => !in_box,
            Form::Falling => on_diagonal(below),
            Form::Rising => on_diagonal(-below),
            Form::Star => in_disc(width - 4) || across == 0 || down == 0 || across == down && in_disc(width),
        };
        let solid = self.form == Form::Solid && in_box;
        if !matches!(self.ink, Ink::Positive | Ink::Negative) {
            return covered.then_some(if solid { Ink::Solid } else { self.ink });
        }
        // A charge wears its sign, for screens with no colour. A small one is nothing but its sign.
        let on_sign = down <= 1 || across <= 1 && self.ink == Ink::Positive;
        let cut = on_sign && across.max(down) < width.min(height) - 3;
        match self.form {
            Form::Disc if width <= 5 => on_sign.then_some(self.ink),
            Form::Disc if cut => Some(Ink::Background),
            _ if solid && !cut => Some(Ink::Solid),
            _ => covered.then_some(self.ink),
        }
    }
}
