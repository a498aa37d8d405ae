//! Drawing with no frame buffer.
//!
//! The painter remembers a few bytes about each thing on the screen. When one changes, it works out afresh
//! the pixels that it left and entered, from all the things that lie there, and sends each in its final
//! colour. Nothing is erased first, so nothing flickers, and overlaps leave no holes.

mod camera;
mod palette;
mod sprite;
mod status;
mod walls;

use core::fmt;

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use motes_core::scalar::Full;
use motes_core::strokes::most_flat_strokes;
use motes_core::{Force, Real, Record, Rules};

use crate::Scene;
use camera::Camera;
pub use palette::{Ink, Palette};
use sprite::{Area, Sprite};
use status::Status;
pub(crate) use walls::WallPainter;

/// Of a wider or taller screen, only this many pixels are used.
const LARGEST_SCREEN: i32 = 4096;

/// The side of the squares in which pixels are worked out, on the stack.
const TILE: usize = 16;

/// Why a picture was not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError<E> {
    /// The screen failed. The next picture is drawn whole.
    Screen(E),
    /// The painter is too small for the scene. The screen is as it was.
    Room(Full),
}

impl<E: fmt::Debug> fmt::Display for DrawError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Screen(error) => write!(f, "the screen failed: {error:?}"),
            Self::Room(full) => full.fmt(f),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for DrawError<E> {}

impl<T, const D: usize> Scene<'_, T, D> {
    /// The least size of a [`Painter`] for this scene.
    pub const fn sprites(&self) -> usize {
        self.capacity + fixtures(&self.rules)
    }
}

/// How many sprites the rules add to those of the bodies.
const fn fixtures(rules: &Rules<'_>) -> usize {
    let (mut count, mut forces) = (2 * rules.conductors.len() + most_flat_strokes(rules), rules.forces);
    while let [force, rest @ ..] = forces {
        count += matches!(force, Force::Attractor(_)) as usize;
        forces = rest;
    }
    count
}

/// Draws a scene on one screen, and redraws only what has changed. `SPRITES` is at least
/// [`Scene::sprites`], and each takes 10 bytes.
///
/// ```
/// use motes_embedded::embedded_graphics::{mock_display::MockDisplay, pixelcolor::BinaryColor, prelude::*};
/// use motes_embedded::motes_core::{Record, Rules, Vector, glam::DVec2};
/// use motes_embedded::{Painter, Palette, Scene, View};
///
/// const VIEW: View = View::new(DVec2::NEG_ONE, DVec2::ONE);
/// const SCENE: Scene<f32, 2> = Scene::new("dot", Rules::new(1.0, &[]), &[Record::new(0, Vector::ZERO, 1.0)], VIEW);
///
/// let mut screen = MockDisplay::new();
/// screen.set_allow_overdraw(true);
/// let mut painter = Painter::<{ SCENE.sprites() }>::new();
/// painter.draw(&mut screen, &Palette::default(), &SCENE, 0, SCENE.bodies).unwrap();
/// assert_eq!(screen.get_pixel(Point::new(32, 28)), Some(BinaryColor::On));
/// ```
#[derive(Debug)]
pub struct Painter<const SPRITES: usize> {
    sprites: heapless::Vec<Sprite, SPRITES>,
    status: Status,
    /// The size of the screen that shows the sprites. Zero if what it shows is not known.
    shown: Size,
}

impl<const SPRITES: usize> Default for Painter<SPRITES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const SPRITES: usize> Painter<SPRITES> {
    /// A painter whose first picture covers the whole screen.
    pub const fn new() -> Self {
        Self { sprites: heapless::Vec::new(), status: Status::BLANK, shown: Size::zero() }
    }

    /// Makes the next picture cover the whole screen. Call it after changing the palette, or after drawing
    /// something of your own.
    pub fn forget(&mut self) {
        self.shown = Size::zero();
    }

    /// Draws the bodies of a scene at some step: their x and y, with the scene's conductors, walls and
    /// attractors. A line at the foot gives its name, the step and the number of bodies.
    pub fn draw<S: DrawTarget, T: Real, const D: usize>(
        &mut self,
        screen: &mut S,
        palette: &Palette<S::Color>,
        scene: &Scene<'_, T, D>,
        step: u64,
        bodies: &[Record<T, D>],
    ) -> Result<(), DrawError<S::Error>> {
        if fixtures(&scene.rules) + bodies.len() > SPRITES {
            return Err(DrawError::Room(Full::new("sprites", SPRITES)));
        }
        let size = screen.bounding_box().size.component_min(Size::new_equal(LARGEST_SCREEN as u32));
        let afresh = core::mem::take(&mut self.shown) != size;
        let [width, height] = [size.width, size.height].map(|side| side as i32);
        let field = Area::new(0, 0, width, height - status::height(size) as i32);
        let mut canvas = Canvas { screen, palette, field };
        let camera = Camera::new(&scene.view, field);
        let sprites = self.sprites.as_mut_view();

        // The screen shows the list as it is after each change, so no second list is needed.
        let mut count = 0;
        let mut draw = || {
            camera.sprites(scene, step, bodies, &mut |new| {
                let old = match sprites.get_mut(count) {
                    Some(place) => core::mem::replace(place, new),
                    None => sprites.push(new).map_or(new, |()| Sprite::HIDDEN),
                };
                count += 1;
                if afresh || old == new { Ok(()) } else { canvas.moved(old.area, new.area, sprites) }
            })?;
            while sprites.len() > count {
                if let (Some(old), false) = (sprites.pop(), afresh) {
                    canvas.repaint(old.area.within(field), sprites)?;
                }
            }
            if afresh {
                canvas.repaint(field, sprites)?;
                canvas.repaint(Area::new(0, field.height(), width, height), &[])?;
                self.status = Status::BLANK;
            }
            self.status.show(
                canvas.screen,
                size,
                palette,
                scene.name,
                format_args!("{step} n={}", bodies.len()),
            )
        };
        draw().map_err(DrawError::Screen)?;
        self.shown = size;
        Ok(())
    }
}

struct Canvas<'a, S: DrawTarget> {
    screen: &'a mut S,
    palette: &'a Palette<S::Color>,
    /// The screen without its status line.
    field: Area,
}

impl<S: DrawTarget> Canvas<'_, S> {
    fn moved(&mut self, old: Area, new: Area, sprites: &[Sprite]) -> Result<(), S::Error> {
        let (old, new) = (old.within(self.field), new.within(self.field));
        let both = old.join(new);
        let pixels = |area: Area| area.width() * area.height();
        // Addressing an area costs a typical panel about as much as eight pixels.
        if pixels(both) <= pixels(old) + pixels(new) + 8 {
            return self.repaint(both, sprites);
        }
        self.repaint(new, sprites)?;
        self.repaint(old, sprites)
    }

    #[inline(never)]
    fn repaint(&mut self, area: Area, sprites: &[Sprite]) -> Result<(), S::Error> {
        if area.is_empty() {
            return Ok(());
        }
        let origin = self.screen.bounding_box().top_left;
        let mut buffer = [Ink::Background; TILE * TILE];
        for top in (area.top..area.bottom).step_by(TILE).map(i32::from) {
            for left in (area.left..area.right).step_by(TILE).map(i32::from) {
                let tile = Area::new(left, top, left + TILE as i32, top + TILE as i32).within(area);
                let size = Size::new(tile.width() as u32, tile.height() as u32);
                let pixels = &mut buffer[..(size.width * size.height) as usize];
                pixels.fill(Ink::Background);
                for sprite in sprites.iter().filter(|sprite| sprite.area.meets(&tile)) {
                    sprite.paint(tile, pixels);
                }
                let colors = pixels.iter().map(|&ink| self.palette.color(ink));
                self.screen.fill_contiguous(&Rectangle::new(origin + Point::new(left, top), size), colors)?;
            }
        }
        Ok(())
    }
}
