//! Sprites for walls, and for an arena that moves.

use motes_core::strokes::{Stroke, each_stroke};
use motes_core::{Features, Rules};

use super::Ink;
use super::camera::Camera;
use super::sprite::{Area, Form, Sprite};
use crate::View;

type Sprites = fn(&Rules<'_>, u64, &View, Area, &mut dyn FnMut(Sprite));

/// A scene holds this code by its address, so that an image with no walls is linked without it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallPainter(pub(super) Sprites);

impl WallPainter {
    pub const fn of(rules: &Rules<'_>) -> Option<Self> {
        if Features::of(rules, 0).has(Features::WALLS) { Some(Self(sprites)) } else { None }
    }
}

/// There is only one, and a function's address need not be unique.
impl PartialEq for WallPainter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn sprites(rules: &Rules<'_>, step: u64, view: &View, field: Area, visit: &mut dyn FnMut(Sprite)) {
    let camera = Camera::<f64>::new(view, field);
    each_stroke(rules, step as f64 * rules.dt, 2, camera.extent(), &mut |stroke| {
        visit(match stroke {
            Stroke::Arena(shape) => camera.shape(&shape, [Form::DISC_RIM, Form::BOX_RIM], Ink::Wall),
            Stroke::Line(ends) => camera.line(ends, Ink::Wall),
        });
    });
}
