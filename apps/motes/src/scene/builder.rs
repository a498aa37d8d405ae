//! A scene written in Rust.

use motes_core::{Body, Force, Precision, Rules};

use super::{Scene, bodies};
use crate::check::{self, Advice, Range};
use crate::limits::{MOST_BODIES, MOST_STEPS};
use crate::spread::Store;
use crate::view::View;
use crate::{Error, Formula, Settings};

/// Describes a [`Scene`] without a file. Its defaults and its checks are those of a scene file.
///
/// ```
/// use motes::glam::dvec3;
/// use motes::{Body, Force, Scene, Simulation, Weight};
///
/// let scene = Scene::builder(0.5)
///     .bodies([Body::at(dvec3(0.0, 100.0, 0.0))])
///     .forces([Force::Weight(Weight::new(dvec3(0.0, -10.0, 0.0)))])
///     .build()?;
/// let mut simulation = Simulation::new(&scene)?;
/// simulation.step(2)?;
/// assert_eq!(simulation.state()?.bodies[0].velocity.y, -10.0);
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct SceneBuilder {
    name: String,
    dimensions: usize,
    precision: Precision,
    steps: u64,
    view: View,
    bodies: Vec<Body>,
    settings: Settings,
}

impl SceneBuilder {
    pub(super) fn new(dt: f64) -> Self {
        Self {
            name: "scene".into(),
            dimensions: 2,
            precision: Precision::F32,
            steps: 1000,
            view: View::default(),
            bodies: Vec::new(),
            settings: Rules::new(dt, &[]).into(),
        }
    }

    /// Names it, for recordings and for a board's status line.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// 2, the default, or 3. In two dimensions every z must be zero.
    pub fn dimensions(self, dimensions: usize) -> Self {
        Self { dimensions, ..self }
    }

    /// The default is `f32`.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// How many steps it is meant to run. The default is 1,000, and a [`Simulation`](crate::Simulation) may
    /// take more.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// How pictures show it.
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Adds bodies. Whatever ids they have, they are numbered from 0 in the order in which they are added.
    pub fn bodies(mut self, bodies: impl IntoIterator<Item = Body>) -> Self {
        self.bodies.extend(bodies);
        self
    }

    /// Adds forces, after any added so far.
    pub fn forces(mut self, forces: impl IntoIterator<Item = Force>) -> Self {
        self.settings.forces.extend(forces);
        self
    }

    /// Adds a force that is a formula, after any added so far.
    pub fn formula(self, formula: &Formula) -> Self {
        self.edit_settings(|settings| settings.add_formula(formula))
    }

    /// Sets anything else: the integrator, the arena, collisions, walls, a boundary, conductors or emitters.
    pub fn edit_settings(mut self, edit: impl FnOnce(&mut Settings)) -> Self {
        edit(&mut self.settings);
        self
    }

    /// Checks it, and rounds the bodies to the precision.
    ///
    /// # Errors
    ///
    /// If a scene file that said the same would be refused. The message names the body or the key.
    pub fn build(self) -> Result<Scene, Error> {
        let Self { name, dimensions, precision, steps, view, mut bodies, settings } = self;
        if !matches!(dimensions, 2 | 3) {
            return Err(Error::input(format!("dimensions: must be 2 or 3, not {dimensions}")));
        }
        for (key, count, most) in
            [("bodies", bodies.len() as u64, MOST_BODIES as u64), ("steps", steps, MOST_STEPS)]
        {
            if count > most {
                return Err(Error::input(format!("{key}: there are {count}, and the limit is {most}")));
            }
        }
        view.check()?;
        let range = Range::new(precision, dimensions);
        range.settings(&settings)?;
        bodies.iter_mut().zip(0..).for_each(|(body, id)| body.id = id);
        bodies.iter().try_for_each(|body| range.member(body, &settings))?;
        let bodies = Store::from(bodies);
        range.apart(bodies.list())?;
        range.scales(&settings, bodies.list(), steps)?;

        let Advice { intent, accuracy } = check::advice(&range, &settings, bodies.list(), steps);
        Ok(Scene {
            warnings: intent.iter().chain(&accuracy).map(ToString::to_string).collect(),
            doubts: accuracy.len(),
            ..Scene::from_parts(
                name,
                bodies::first_state(bodies, &range, &settings.rules()),
                settings,
                steps,
                view,
            )
        })
    }
}
