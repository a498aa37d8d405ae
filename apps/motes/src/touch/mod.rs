//! Which bodies touch what, where, and how fast. It is read off a state in `f64`, and never feeds a run.

mod changes;
mod shapes;

use motes_core::glam::DVec3;
use motes_core::{Body, Rules};

pub(crate) use self::changes::Touching;
pub(crate) use self::shapes::Surroundings;

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Touched {
    /// The body with this id, round or solid.
    Body(u32),
    /// The wall at this index among the rules' walls.
    Wall(u32),
    /// A face of the arena: 0 and 1 at the least and the greatest x, 2 and 3 for y, 4 and 5 for z. A ball has only 0.
    Arena(u32),
}

/// One contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The id of a body.
    pub body: u32,
    /// What it touches.
    pub other: Touched,
    /// Where.
    pub point: DVec3,
    /// The direction in which the contact pushes `body`, of length 1.
    pub normal: DVec3,
    /// How fast the two close along the normal. It is negative while they part.
    pub speed: f64,
}

/// The start or the end of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TouchEvent {
    /// The step in which it happened, counted from 1.
    pub step: u64,
    /// Whether the contact began, or else ended.
    pub begins: bool,
    /// Of two bodies, `body` has the lower id. As it begins, `speed` is that of the approach. As it ends, `point`
    /// and `normal` are the last that it had.
    pub touch: Touch,
}

impl Touch {
    fn key(&self) -> (u32, Touched) {
        (self.body, self.other)
    }
}

fn is_solid(body: &Body) -> bool {
    body.half != DVec3::ZERO
}

fn time(rules: &Rules<'_>, step: u64) -> f64 {
    step as f64 * rules.dt
}
