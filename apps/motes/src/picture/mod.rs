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
mod walls;

use motes_core::Rules;

pub(crate) use film::{Film, GIF_TAIL};
pub use image::Image;
pub use plot::{Diagram, Plot};
pub use trails::Trails;
#[doc(hidden)]
pub use walls::WallLines;

pub use crate::view::{Colouring, Frame, View};

use self::camera::Camera;
use self::canvas::{Canvas, GROUND};
use self::colours::Crowding;
use crate::wrap::Wrap;
use crate::{Body, Error, State};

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
    let state = &*state.thinned();
    let camera = Camera::new(state, rules, view, trails);
    let mut canvas = Canvas::new(camera.size(), GROUND);
    let crowding = Crowding::new(state, &camera);
    let (mut colours, wrap) =
        (colours::of_bodies(state, rules, &camera, view.colour, &crowding), Wrap::of(state, rules));
    let lines = WallLines::at(rules, state.progress.step, state.dimensions, camera.extent(state));
    scenery::walls(&mut canvas, &camera, &lines);
    if view.field {
        scenery::field(&mut canvas, &camera, state, rules);
    }
    let metal: Vec<_> =
        rules.conductors.iter().map(|piece| piece.shape_at(state.progress.step, rules.dt)).collect();
    scenery::metal(&mut canvas, &camera, &metal);
    scenery::trails(&mut canvas, &camera, (state, wrap), trails, &colours);
    if view.circles {
        scenery::circles(&mut canvas, &camera, state, &colours);
    }
    scenery::attractors(&mut canvas, &camera, rules);
    if view.chains {
        colours.iter_mut().for_each(|colour| *colour *= 0.45);
    }
    let with_copies = wrap.filter(|_| camera.flat).map(|wrap| with_copies(state, &wrap, &mut colours));
    bodies::draw(&mut canvas, &camera, with_copies.as_ref().unwrap_or(state), view, &colours, &crowding);
    if view.chains {
        scenery::chains(&mut canvas, &camera, state, rules);
    }
    Ok(canvas.into_image())
}

/// A body that lies across a face is drawn at the opposite one too.
fn with_copies(state: &State, wrap: &Wrap, colours: &mut Vec<canvas::Colour>) -> State {
    let mut bodies: Vec<Body> = state.bodies.clone();
    for (index, mut body) in state.bodies.iter().copied().enumerate() {
        wrap.each_copy_near(body.position, body.radius, |copy| {
            body.position = copy;
            bodies.push(body);
            colours.push(colours[index]);
        });
    }
    state.with_bodies(bodies)
}
