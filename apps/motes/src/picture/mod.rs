//! Pictures of a world, and line plots.
//!
//! ```
//! use motes::{Scene, picture};
//!
//! let scene = Scene::load("swarm")?;
//! let mut view = scene.view().clone();
//! view.width = 64;
//! let image = picture::draw(scene.state(), &scene.rules(), &view)?;
//! assert_eq!(image.width(), 64); // `image.save("swarm.png")` writes it.
//! # Ok::<(), motes::Error>(())
//! ```

mod bodies;
mod camera;
mod canvas;
mod colours;
mod film;
mod image;
mod outline;
mod plot;
mod scenery;
mod trails;

use motes_core::Rules;

pub(crate) use film::{Film, GIF_TAIL};
pub use image::Image;
pub use plot::{Diagram, Plot};
pub use trails::Trails;

pub use crate::view::{Colouring, Frame, View};

use self::camera::Camera;
use self::canvas::{Canvas, GROUND};
use self::colours::Crowding;
use crate::{Error, State};

/// Draws a state, with the walls, metal and attractors of its rules.
///
/// # Errors
///
/// If the view fails its [check](View::check).
pub fn draw(state: &State, rules: &Rules<'_>, view: &View) -> Result<Image, Error> {
    draw_with_trails(state, rules, view, &Trails::default())
}

/// Draws a state as [`draw`] does, over fading trails.
///
/// # Errors
///
/// If the view fails its [check](View::check).
pub fn draw_with_trails(
    state: &State,
    rules: &Rules<'_>,
    view: &View,
    trails: &Trails,
) -> Result<Image, Error> {
    view.check()?;
    let camera = Camera::new(state, rules, view, trails);
    let mut canvas = Canvas::new(camera.size(), GROUND);
    let crowding = Crowding::new(state, &camera);
    let colours = colours::of_bodies(state, &camera, view.colour, &crowding);
    if let Some(arena) = rules.arena {
        scenery::arena(&mut canvas, &camera, arena.shape);
    }
    if view.field {
        scenery::field(&mut canvas, &camera, state, rules);
    }
    let metal: Vec<_> =
        rules.conductors.iter().map(|piece| piece.shape_at(state.progress.step, rules.dt)).collect();
    scenery::metal(&mut canvas, &camera, &metal);
    scenery::trails(&mut canvas, &camera, state, trails, &colours);
    if view.circles {
        scenery::circles(&mut canvas, &camera, state, &colours);
    }
    scenery::attractors(&mut canvas, &camera, rules);
    bodies::draw(&mut canvas, &camera, state, view, &colours, &crowding);
    Ok(canvas.into_image())
}
