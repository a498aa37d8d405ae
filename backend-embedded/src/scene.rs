//! A scene as constant data.

use motes_core::glam::DVec2;
use motes_core::{Progress, Record, Rules};

use crate::draw::WallPainter;
use crate::{Features, Plan};

/// A scene as constant data. `motes::firmware` writes these from scene files.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene<'a, T, const D: usize> {
    /// For the status line.
    pub name: &'a str,
    /// Its laws.
    pub rules: Rules<'a>,
    /// The step number and the tallies at the start.
    pub progress: Progress,
    /// The bodies at the start, in ascending id order.
    pub bodies: &'a [Record<T, D>],
    /// The optional columns that they use, such as [`Features::SPIN`], each with its numbers for one body after
    /// another.
    #[doc(hidden)]
    pub columns: &'a [(Features, &'a [T])],
    /// The most bodies that it has at one time, counting those that emitters add.
    pub capacity: usize,
    /// The step at which it ends.
    pub steps: u64,
    /// How many steps to take between pictures.
    pub steps_per_frame: u64,
    /// What pictures show.
    pub view: View,
    /// What its [plan](Self::plan) has beyond its needs: [`Features::NEIGHBOUR_LISTS`] for speed, or whatever its
    /// [inputs](crate::Input) will use.
    pub extra_features: Features,
    pub(crate) wall_painter: Option<WallPainter>,
}

impl<'a, T, const D: usize> Scene<'a, T, D> {
    /// An endless scene with a picture of every step. Its bodies are in ascending id order.
    ///
    /// It has code to draw walls, and an arena's motion, only if these rules have either.
    pub const fn new(name: &'a str, rules: Rules<'a>, bodies: &'a [Record<T, D>], view: View) -> Self {
        let progress = Progress::start(match bodies.last() {
            Some(last) => last.id.saturating_add(1),
            None => 0,
        });
        Self {
            name,
            rules,
            progress,
            bodies,
            columns: &[],
            capacity: bodies.len(),
            steps: u64::MAX,
            steps_per_frame: 1,
            view,
            extra_features: Features::NONE,
            wall_painter: WallPainter::of(&rules),
        }
    }

    /// Just enough room and code for this scene.
    pub const fn plan(&self) -> Plan {
        let mut plan = Plan::new(&self.rules, self.capacity);
        plan.features = plan.features.with(self.extra_features);
        let mut columns = self.columns;
        while let [(column, _), rest @ ..] = columns {
            plan.features = plan.features.with(*column);
            columns = rest;
        }
        let mut bodies = self.bodies;
        while let [body, rest @ ..] = bodies {
            if body.tracer {
                plan.features = plan.features.with(Features::TRACER);
            }
            if body.kind != 0 {
                plan.features = plan.features.with(Features::KIND);
            }
            bodies = rest;
        }
        plan
    }

    /// Whether its bodies can spin.
    pub(crate) fn spins(&self) -> bool {
        let given = self.columns.iter().fold(self.extra_features, |all, &(column, _)| all.with(column));
        given.with(Features::of(&self.rules, 0)).has(Features::SPIN)
    }

    /// How many steps lie between the picture of `step` and the next. Zero at the end.
    pub fn frame_after(&self, step: u64) -> u64 {
        self.steps_per_frame.min(self.steps.saturating_sub(step))
    }
}

/// A rectangle of the xy plane. A picture shows all of it, and more along one axis if the screen has another
/// shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The corner with the least coordinates.
    pub min: DVec2,
    /// The opposite corner.
    pub max: DVec2,
    /// Whether y grows downwards.
    pub y_down: bool,
    /// What the colour of a body with no charge tells.
    pub colouring: Colouring,
    /// Whether the foot of the screen has a status line.
    pub status: bool,
}

/// What the colour of a body with no charge tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// Nothing.
    Plain,
    /// Its kind. The colours repeat after eight.
    Kind,
    /// Its speed: from blue, under half a pixel a frame, to yellow, over eight.
    Speed,
}

impl View {
    /// The rectangle between two corners, with y upwards.
    pub const fn new(min: DVec2, max: DVec2) -> Self {
        Self { min, max, y_down: false, colouring: Colouring::Plain, status: true }
    }
}
