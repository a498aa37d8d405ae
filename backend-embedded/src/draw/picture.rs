//! What a screen shows, in a few bytes for each thing, from which any of its pixels can be worked out.

use core::f64::consts::TAU;

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::Size;
use heapless::VecView;
use motes_core::spin::Spins;
use motes_core::{Real, Record};

use super::camera::Camera;
use super::sprite::{Area, Form, Sprite, Tile};
use super::status::{self, Status};
use super::{Ink, LARGEST_SCREEN};
use crate::{Scene, View};

/// A narrower disc has no room for a spoke.
const LEAST_WHEEL: i32 = 5;

/// The size of a screen, and whether its foot is kept for a status line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Layout {
    pub width: i16,
    pub height: i16,
    has_status: bool,
}

impl Layout {
    pub const UNKNOWN: Self = Self { width: 0, height: 0, has_status: false };

    pub fn of(screen: Size, view: &View) -> Self {
        let [width, height] =
            [screen.width, screen.height].map(|side| side.min(LARGEST_SCREEN as u32) as i16);
        Self { width, height, has_status: view.status }
    }

    pub fn font(self) -> Option<&'static MonoFont<'static>> {
        status::font(self.height).filter(|_| self.has_status)
    }

    pub fn screen(self) -> Area {
        Area { left: 0, top: 0, right: self.width, bottom: self.height }
    }

    /// The screen without its status line.
    pub fn field(self) -> Area {
        Area {
            bottom: self.height - self.font().map_or(0, |font| font.character_size.height as i16),
            ..self.screen()
        }
    }
}

/// What is to be shown.
pub(super) struct Subject<'a, T, const D: usize> {
    pub scene: &'a Scene<'a, T, D>,
    pub step: u64,
    pub bodies: &'a [Record<T, D>],
    pub spins: Option<Spins<&'a [T]>>,
}

#[derive(Debug)]
pub(super) struct Picture<'a> {
    pub layout: Layout,
    /// The layout's own, which is needed often.
    pub field: Area,
    pub sprites: &'a mut VecView<Sprite>,
    pub status: &'a mut Status,
}

impl Picture<'_> {
    /// Becomes a picture of the subject, one thing at a time, so no second list is needed. After each, it tells `changed`
    /// the areas that were left and entered. The last picture was of step `last`, modulo 2¹⁶.
    #[inline(always)]
    pub fn update<E, T: Real, const D: usize>(
        &mut self,
        &Subject { scene, step, bodies, spins }: &Subject<'_, T, D>,
        last: u16,
        changed: &mut dyn FnMut(&Self, Area, Area) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut count = 0;
        let phases_per_spin =
            |dt: f64| dt * f64::from(Form::PHASES) / TAU * if scene.view.y_down { -1.0 } else { 1.0 };
        let spins = spins.map(|spins| (spins, T::constant(phases_per_spin(scene.rules.dt))));
        Camera::new(&scene.view, self.field).sprites(scene, step, bodies, &mut |mut new, body| {
            let old = self.sprites.get(count).copied().unwrap_or(Sprite::HIDDEN);
            if let Some(((spins, phases_per_spin), body)) = spins.zip(body) {
                new.form =
                    turned(&old, &new, spins.get::<T, D>(body).z * phases_per_spin, [last, step as u16]);
            }
            match self.sprites.get_mut(count) {
                Some(place) => *place = new,
                None => drop(self.sprites.push(new)),
            }
            count += 1;
            if old == new {
                Ok(())
            } else {
                changed(self, old.area.within(self.field), new.area.within(self.field))
            }
        })?;
        while self.sprites.len() > count {
            let old = self.sprites.pop().unwrap_or(Sprite::HIDDEN);
            changed(self, old.area.within(self.field), Area::EMPTY)?;
        }
        let line = Status::new(self.layout, scene.name, format_args!("{step} n={}", bodies.len()));
        while let Some(letter) = self.status.take_from(&line, self.layout) {
            changed(self, Area::EMPTY, letter)?;
        }
        Ok(())
    }

    /// Works out the pixels of a tile that is all in the field, or all under it.
    pub fn paint<C: Copy + PartialEq>(&self, mut tile: Tile<'_, C>, color: impl Fn(Ink) -> C + Copy) {
        tile.pixels.fill(color(Ink::Background));
        let area = tile.area;
        if area.top >= self.field.bottom {
            return self.status.paint(self.layout, &mut tile, color(Ink::Text));
        }
        for sprite in self.sprites.iter() {
            if sprite.area.meets(&area) {
                sprite.paint(&mut tile, color);
            }
        }
    }
}

/// The form of a body that turns by `rate` phases a step. The state has no angle, so the picture keeps one.
fn turned<T: Real>(old: &Sprite, new: &Sprite, rate: T, [last, step]: [u16; 2]) -> Form {
    let is_plain = new.form == Form::DISC && !new.is_charged();
    if !is_plain || new.area.width() < LEAST_WHEEL {
        return new.form;
    }
    // Rounding both ends, rather than their difference, lets a slow turn add up.
    let phase_at = |step: u32| (rate * T::constant(step.into())).to_i32();
    let turn =
        phase_at(u32::from(last) + u32::from(step.wrapping_sub(last))).wrapping_sub(phase_at(last.into()));
    Form::wheel(old.form.phase().unwrap_or(0).wrapping_add(turn))
}
