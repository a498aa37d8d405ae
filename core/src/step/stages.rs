//! What a backend supplies to a [step](super::step).

use super::{Kick, Moment};
use crate::features::FeatureSet;
use crate::radau::Clock;
use crate::wisdom_holman::Drift;
use crate::{Arena, Curvy};

/// The stages of one step, in the order in which they are called. Each is called only if the rules need it.
/// They are coarse, so that a CPU can fuse its passes, and a GPU may record them rather than run them.
pub trait Stages {
    /// The code that is compiled in. The rules use nothing else.
    type Features: FeatureSet;
    /// A blow-up, or a failure of the backend's own.
    type Error;

    /// Keeps what later stages look back at, and then makes the first drift.
    fn start(&mut self, start: Start) -> Result<(), Self::Error>;

    /// Adds to each body's push the rules' forces with [`add_forces`](super::add_forces), and then the program's
    /// own. Then it [turns](crate::boris) the sums, spends them, and moves the bodies along `path` for `time`. The
    /// step fails at the lowest id that has blown up.
    fn kick_and_move(&mut self, kick: Kick, path: Path, time: f64) -> Result<(), Self::Error>;

    /// In a world with a boundary, lets the bodies [travel](crate::space::Travel) for `time`, up to some moment. The
    /// step fails at the lowest id that has blown up.
    fn travel(&mut self, time: f64, until: Moment) -> Result<(), Self::Error>;

    /// Makes half of the [drift](crate::wisdom_holman) of a Wisdom-Holman step.
    fn orbit(&mut self, drift: &Drift<'_>) -> Result<(), Self::Error>;

    /// Takes [Radau's substeps](crate::radau::integrate). Says whether they stopped short because bodies touch.
    fn integrate(&mut self, clock: &mut Clock) -> Result<bool, Self::Error>;

    /// Resolves the collisions of [pucks](crate::curvy::collide).
    fn collide_pucks(&mut self, pucks: &Curvy) -> Result<(), Self::Error>;

    /// Moves the [solids](crate::solids).
    fn sweep_solids(&mut self) -> Result<(), Self::Error>;

    /// [Merges](crate::merge) the bodies that touch, the tracers first.
    fn merge(&mut self) -> Result<(), Self::Error>;

    /// All that ends a step and looks at one body: the walls, the [conductors](crate::charges), the
    /// [flush](crate::motion::flush) and the escape radius, in that order. It also clears the pushes.
    fn confine(&mut self, confinement: Confinement<'_>) -> Result<(), Self::Error>;

    /// [Recombines](crate::charges) opposite charges.
    fn recombine(&mut self) -> Result<(), Self::Error>;

    /// Removes the bodies that merged, escaped or recombined, if those stages only marked them.
    fn remove(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Adds the bodies of the emitters that are due.
    fn emit(&mut self) -> Result<(), Self::Error>;
}

/// How a step starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    /// Whether a later stage needs each body's position as it is now.
    pub keeps_origins: bool,
    /// Whether the sweep needs each solid's velocity as it is now.
    pub keeps_velocities: bool,
    /// How long bodies then move in straight lines, with no check and no flush.
    pub drift: Option<f64>,
    /// How many kicks follow.
    pub kicks: usize,
    /// Whether bodies [orbit](Stages::orbit) or [travel](Stages::travel) before the first of them.
    pub moves_apart: bool,
}

/// How bodies move after a kick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Along a line, to the next kick of the same step. Positions and velocities are then flushed.
    Onward,
    /// Along a line.
    Line,
    /// Along a puck's arc. Turn rates are flushed with the rest at the end of the step.
    Arc,
    /// Round bodies move along a line. Solids are checked for a blow-up as if they did, but only
    /// [`Stages::sweep_solids`] may move them, or they could come to overlap.
    Sweep,
}

/// What the arena does at the end of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walls<'a> {
    /// Nothing: there is none, or a contact force pushes from it.
    Open,
    /// It [reflects](crate::motion::reflect) bodies.
    Reflecting(&'a Arena),
    /// It [bounces](crate::curvy::bounce) pucks.
    Bouncing(&'a Arena),
}

/// What [`Stages::confine`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confinement<'a> {
    /// What the arena does.
    pub walls: Walls<'a>,
    /// How the bodies made their last move.
    pub path: Path,
    /// Bodies farther than this from the origin leave.
    pub escape: Option<f64>,
}
