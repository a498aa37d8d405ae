//! Drawing with no frame buffer.
//!
//! The painter remembers a few bytes about each thing on the screen. When one changes, it works out afresh
//! the pixels that it left and entered, from all the things that lie there, and sends each in its final
//! colour. Nothing is erased first, so nothing flickers, and overlaps leave no holes.

mod camera;
mod palette;
mod patches;
mod picture;
mod sprite;
mod status;
mod viewport;
mod walls;

use core::convert::Infallible;
use core::fmt;

use embedded_graphics::prelude::*;
use motes_core::scalar::Full;
use motes_core::strokes::most_flat_strokes;
use motes_core::{Force, Real, Record, Rules};

use crate::{Scene, Storage, World};
pub use palette::{Ink, Palette};
pub use patches::Patches;
use patches::Stale;
use picture::{Layout, Picture, Subject};
use sprite::{Area, Sprite, Tile};
use status::Status;
pub use viewport::Viewport;
pub(crate) use walls::WallPainter;

/// Of a wider or taller screen, only this many pixels are used.
const LARGEST_SCREEN: i32 = 4096;

/// How many pixels are worked out at a time, on the stack.
const TILE: usize = 256;
/// The widest that such a tile is.
const TILE_WIDTH: i32 = 32;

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
    /// That of the screen which shows the sprites, if what it shows is known.
    shown: Layout,
    /// The step that it shows, modulo 2¹⁶.
    step: u16,
}

impl<const SPRITES: usize> Default for Painter<SPRITES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const SPRITES: usize> Painter<SPRITES> {
    /// A painter whose first picture covers the whole screen.
    pub const fn new() -> Self {
        Self { sprites: heapless::Vec::new(), status: Status::BLANK, shown: Layout::UNKNOWN, step: 0 }
    }

    /// Makes the next picture cover the whole screen. Call it after changing the palette, or after drawing
    /// something of your own.
    pub fn forget(&mut self) {
        self.shown = Layout::UNKNOWN;
    }

    /// Draws the bodies of a scene at some step: their x and y, with the scene's conductors, walls and
    /// attractors. The status line gives its name, the step and the number of bodies.
    pub fn draw<S: DrawTarget, T: Real, const D: usize>(
        &mut self,
        screen: &mut S,
        palette: &Palette<S::Color>,
        scene: &Scene<'_, T, D>,
        step: u64,
        bodies: &[Record<T, D>],
    ) -> Result<(), DrawError<S::Error>> {
        self.show(screen, palette, &Subject { scene, step, bodies, spins: None })
    }

    /// [`draw`](Self::draw) for a world as it is now. If that has spin, each plain disc of five pixels or more has a spoke.
    pub fn draw_world<S: DrawTarget, T: Real, const D: usize>(
        &mut self,
        screen: &mut S,
        palette: &Palette<S::Color>,
        scene: &Scene<'_, T, D>,
        world: &World<T, D, impl Storage<T, D>>,
    ) -> Result<(), DrawError<S::Error>> {
        self.show(screen, palette, &subject(scene, world))
    }

    /// The picture of [`draw_world`](Self::draw_world), as patches to send by DMA. The world is free to step meanwhile. For
    /// hundreds of bodies this takes far fewer instructions, and for a few it sends more pixels.
    pub fn patches<T: Real, const D: usize>(
        &mut self,
        screen: Size,
        scene: &Scene<'_, T, D>,
        world: &World<T, D, impl Storage<T, D>>,
    ) -> Result<Patches<'_>, Full> {
        let subject = subject(scene, world);
        let (mut picture, shown, last) = self.begin(screen, &subject)?;
        let mut stale = Stale::none(picture.layout);
        if core::mem::take(shown) != picture.layout {
            stale.mark(picture.layout.screen());
        }
        let Ok(()) = picture.update::<Infallible, T, D>(&subject, last, &mut |_, old, new| {
            stale.mark(old);
            stale.mark(new);
            Ok(())
        });
        Ok(Patches::new(picture, shown, stale))
    }

    fn begin<T, const D: usize>(
        &mut self,
        screen: Size,
        subject: &Subject<'_, T, D>,
    ) -> Result<(Picture<'_>, &mut Layout, u16), Full> {
        if fixtures(&subject.scene.rules) + subject.bodies.len() > SPRITES {
            return Err(Full::new("sprites", SPRITES));
        }
        let layout = Layout::of(screen, &subject.scene.view);
        if layout != self.shown {
            self.status = Status::BLANK;
        }
        let (sprites, status) = (self.sprites.as_mut_view(), &mut self.status);
        let last = core::mem::replace(&mut self.step, subject.step as u16);
        Ok((Picture { layout, field: layout.field(), sprites, status }, &mut self.shown, last))
    }

    #[inline(always)]
    fn show<S: DrawTarget, T: Real, const D: usize>(
        &mut self,
        screen: &mut S,
        palette: &Palette<S::Color>,
        subject: &Subject<'_, T, D>,
    ) -> Result<(), DrawError<S::Error>> {
        let (mut picture, shown, last) =
            self.begin(screen.bounding_box().size, subject).map_err(DrawError::Room)?;
        let (afresh, mut canvas) = (core::mem::take(shown) != picture.layout, Canvas { screen, palette });
        let moved = &mut |picture: &Picture<'_>, old, new| {
            if afresh { Ok(()) } else { canvas.moved(picture, old, new) }
        };
        picture.update(subject, last, moved).map_err(DrawError::Screen)?;
        if afresh {
            for area in [picture.field, Area { top: picture.field.bottom, ..picture.layout.screen() }] {
                canvas.repaint(&picture, area).map_err(DrawError::Screen)?;
            }
        }
        *shown = picture.layout;
        Ok(())
    }
}

#[inline(always)]
fn subject<'a, T: Real, const D: usize, S: Storage<T, D>>(
    scene: &'a Scene<'a, T, D>,
    world: &'a World<T, D, S>,
) -> Subject<'a, T, D> {
    // A world may have that column for the sake of another scene.
    let spins = World::<T, D, S>::LAYOUT.spins(world.storage.extras()).filter(|_| scene.spins());
    Subject { scene, step: world.progress().step, bodies: world.bodies(), spins }
}

struct Canvas<'a, S: DrawTarget> {
    screen: &'a mut S,
    palette: &'a Palette<S::Color>,
}

impl<S: DrawTarget> Canvas<'_, S> {
    fn moved(&mut self, picture: &Picture<'_>, old: Area, new: Area) -> Result<(), S::Error> {
        let both = old.join(new);
        let pixels = |area: Area| area.width() * area.height();
        // Addressing an area costs a typical panel about as much as eight pixels.
        if !old.is_empty() && !new.is_empty() && pixels(both) <= pixels(old) + pixels(new) + 8 {
            return self.repaint(picture, both);
        }
        self.repaint(picture, new)?;
        self.repaint(picture, old)
    }

    #[inline(never)]
    fn repaint(&mut self, picture: &Picture<'_>, area: Area) -> Result<(), S::Error> {
        if area.is_empty() {
            return Ok(());
        }
        let origin = self.screen.bounding_box().top_left;
        let mut buffer = [Ink::Background; TILE];
        let width = area.width().min(TILE_WIDTH);
        let height = TILE as i32 / width;
        for top in (area.top..area.bottom).step_by(height as usize).map(i32::from) {
            for left in (area.left..area.right).step_by(width as usize).map(i32::from) {
                let area = Area::new(left, top, left + width, top + height).within(area);
                let pixels = &mut buffer[..(area.width() * area.height()) as usize];
                picture.paint(Tile { area, pixels }, |ink| ink);
                let colors = pixels.iter().map(|&ink| self.palette.color(ink));
                self.screen.fill_contiguous(&area.rectangle(origin), colors)?;
            }
        }
        Ok(())
    }
}
