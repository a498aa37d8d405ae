//! Pictures of a world, and line plots.

#[allow(dead_code)]
mod camera;
mod film;
mod image;
mod trails;
mod view;

use motes_core::Rules;

pub(crate) use film::{Film, GIF_TAIL};
pub use image::Image;
pub use trails::Trails;
pub use view::{Colouring, Frame, View};

use self::camera::Camera;
use crate::{Error, State};

/// Draws a state, with the walls, metal and attractors of its rules.
pub fn draw(state: &State, rules: &Rules<'_>, view: &View) -> Result<Image, Error> {
    draw_with_trails(state, rules, view, &Trails::default())
}

/// Draws a state as [`draw`] does, over fading trails.
pub fn draw_with_trails(
    state: &State,
    rules: &Rules<'_>,
    view: &View,
    trails: &Trails,
) -> Result<Image, Error> {
    view.check()?;
    let camera = Camera::new(state, rules, view, trails);
    let mut pixels = vec![[0; 3]; (camera.width * camera.height) as usize];
    for at in state.bodies.iter().map(|body| camera.pixel(body.position)) {
        if at.min_element() >= 0.0 && at.cmplt(camera.size()).all() {
            pixels[at.y as usize * camera.width as usize + at.x as usize] = [255; 3];
        }
    }
    Ok(Image { width: camera.width, height: camera.height, pixels })
}
