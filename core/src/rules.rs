//! Everything about a world other than its bodies.
//!
//! Every type has a `const` constructor, so firmware can keep its rules in flash.

use glam::DVec3;

use crate::{Body, Boundary, Force, Formulas, Kind, Shake, Wall};

/// The laws of a world. A backend is handed them with each call, so they may change between steps.
///
/// Parameters are `f64` whatever the world's precision, and are rounded where a law uses them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules<'a> {
    /// The length of a step. A negative one goes back in time, if nothing dissipates.
    pub dt: f64,
    /// When in a step the bodies move.
    pub integrator: Integrator,
    /// How long [`Integrator::Radau`] makes its substeps. They grow as the seventh root of this.
    pub tolerance: f64,
    /// Added up in this order.
    pub forces: &'a [Force],
    /// Walls round everything.
    pub arena: Option<Arena>,
    /// Bodies farther than this from the origin are removed and counted.
    pub escape: Option<f64>,
    /// What bodies do when they meet, other than feel a [`Contact`](crate::Contact) force.
    pub collisions: Option<Collisions>,
    /// Metal that traps charged bodies.
    pub conductors: &'a [Conductor],
    /// How charges share conductors and recombine.
    pub charges: Charges,
    /// Sources of new bodies.
    pub emitters: &'a [Emitter],
    /// Planes and chains of segments, which need a [`Contact`](crate::Contact) force.
    pub walls: &'a [Wall],
    /// The points of those chains, at time 0. Only x and y count.
    pub wall_points: &'a [DVec3],
    /// A box that wraps.
    pub boundary: Option<Boundary>,
    /// What the forces that are formulas refer to.
    pub formulas: Formulas<'a>,
}

impl<'a> Rules<'a> {
    /// The default [`tolerance`](Self::tolerance), at which a substep's error is below rounding.
    pub const TOLERANCE: f64 = 1e-9;

    /// Open space with these forces and the Euler integrator.
    pub const fn new(dt: f64, forces: &'a [Force]) -> Self {
        Self {
            dt,
            integrator: Integrator::Euler,
            tolerance: Self::TOLERANCE,
            forces,
            arena: None,
            escape: None,
            collisions: None,
            conductors: &[],
            charges: Charges::DEFAULT,
            emitters: &[],
            walls: &[],
            wall_points: &[],
            boundary: None,
            formulas: Formulas::NONE,
        }
    }

    /// The settings of pucks, in a world of them.
    #[doc(hidden)]
    #[inline(always)]
    pub fn pucks(&self) -> Option<Curvy> {
        if let Some(Collisions::Curvy(pucks)) = self.collisions { Some(pucks) } else { None }
    }

    /// The settings of solids, in a world of them.
    #[doc(hidden)]
    #[inline(always)]
    pub fn solids(&self) -> Option<Solids> {
        if let Some(Collisions::Solid(solids)) = self.collisions { Some(solids) } else { None }
    }

    /// Whether bodies that touch become one.
    #[doc(hidden)]
    #[inline(always)]
    pub fn merges(&self) -> bool {
        matches!(self.collisions, Some(Collisions::Merge))
    }

    /// Whether opposite charges recombine.
    #[doc(hidden)]
    #[inline(always)]
    pub fn recombines(&self) -> bool {
        self.charges.recombine > 0.0
    }

    /// Whether a step can remove a body.
    #[doc(hidden)]
    #[inline(always)]
    pub fn removes_bodies(&self) -> bool {
        self.merges() || self.escape.is_some() || self.recombines()
    }

    /// Whether any force acts between bodies that touch.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_near_forces(&self) -> bool {
        self.forces.iter().any(|force| matches!(force.kind(), Kind::Near(_)))
    }

    /// Whether contacts have friction, and so turn bodies and remember.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_rough(&self) -> bool {
        self.forces.iter().any(|force| matches!(force, Force::Contact(contact) if contact.is_rough()))
    }

    /// Whether any wall moves, or the arena does.
    #[doc(hidden)]
    #[inline(always)]
    pub fn walls_move(&self) -> bool {
        self.arena.is_some_and(|arena| arena.moves()) || self.walls.iter().any(Wall::moves)
    }

    /// Whether contacts follow the [granular](crate::granular) definition.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_granular(&self) -> bool {
        self.is_rough() || !self.walls.is_empty() || self.walls_move() || self.boundary.is_some()
    }

    /// The arena, if it reflects bodies. With a contact force its walls push instead.
    #[doc(hidden)]
    pub fn reflecting_arena(&self) -> Option<&Arena> {
        self.arena.as_ref().filter(|_| !self.forces.iter().any(|force| matches!(force, Force::Contact(_))))
    }
}

/// When in a step the bodies move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Integrator {
    /// Forces change the velocity, then bodies move with the new one. First order, symplectic.
    #[default]
    Euler,
    /// Half a move, the forces, then half a move. Second order, symplectic.
    Leapfrog,
    /// Three leapfrog steps in one, the middle one backwards. Fourth order, symplectic.
    Yoshida4,
    /// Exact Kepler motion about the one attractor or else the heaviest body, and one kick from all the rest.
    /// Second order, symplectic, and with an error as small as the rest is weak.
    WisdomHolman,
    /// Gauss-Radau substeps whose length follows [`Rules::tolerance`]. Fifteenth order, and only in `f64`.
    Radau,
}

/// A region of space. A ball in two dimensions is a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box aligned with the axes.
    Box {
        /// The corner with the least coordinates.
        min: DVec3,
        /// The opposite corner.
        max: DVec3,
    },
    /// A ball.
    Ball {
        /// Its middle.
        center: DVec3,
        /// Must be positive.
        radius: f64,
    },
}

/// Walls round everything.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arena {
    /// The free space at time 0.
    pub shape: Shape,
    /// The share of its outward speed that a reflected body keeps, from 0 to 1.
    pub restitution: f64,
    /// Its steady motion. An arena that moves in any way needs a [`Contact`](crate::Contact) force.
    pub velocity: DVec3,
    /// Its motion to and fro.
    pub shake: Option<Shake>,
    /// Its angular velocity about z through its centre, anticlockwise.
    pub spin: f64,
}

impl Arena {
    /// Perfectly elastic walls, at rest.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, restitution: 1.0, velocity: DVec3::ZERO, shake: None, spin: 0.0 }
    }

    /// Whether it moves, shakes or turns.
    #[doc(hidden)]
    pub const fn moves(&self) -> bool {
        crate::wall::moves(self.velocity, self.shake, self.spin)
    }
}

/// A piece of metal. Where it is follows from the step number, so it gathers no rounding as it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conductor {
    /// Its outline at step `since`.
    pub shape: Shape,
    /// How it moves.
    pub velocity: DVec3,
    /// The step at which it has that outline.
    pub since: u64,
}

impl Conductor {
    /// Metal at rest.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, velocity: DVec3::ZERO, since: 0 }
    }
}

/// How charges share conductors and recombine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charges {
    /// How many steps a body inside several conductors stays with each. At least 1.
    pub timeshare: u32,
    /// Equal and opposite charges closer than this are both removed. Zero means never.
    pub recombine: f64,
}

impl Charges {
    /// Slices of 4 steps, and no recombination.
    pub const DEFAULT: Self = Self { timeshare: 4, recombine: 0.0 };
}

impl Default for Charges {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A source of new bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// It emits at the end of each step whose number, counted from 1, is a multiple of this.
    pub every: u64,
    /// What it emits, with a new id.
    pub body: Body,
}

impl Emitter {
    /// Emits a copy of `body` every so many steps.
    pub const fn new(every: u64, body: Body) -> Self {
        Self { every, body }
    }
}

/// What bodies do when they meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Collisions {
    /// Pucks move along circles and swap impulses.
    Curvy(Curvy),
    /// Boxes never pass through each other.
    Solid(Solids),
    /// Bodies that touch become one.
    Merge,
}

/// The settings of curvy physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Curvy {
    /// What a collision conserves.
    pub rules: CurvyRules,
    /// How much of its motion a puck hands over.
    pub transfer: Transfer,
}

impl Curvy {
    /// A rule set with its own transfer function.
    pub const fn new(rules: CurvyRules) -> Self {
        let transfer = match rules {
            CurvyRules::Conserving => Transfer::StitchedRoot,
            CurvyRules::Curls => Transfer::StitchedSine,
            CurvyRules::Wezorek => Transfer::StitchedAngle,
        };
        Self { rules, transfer }
    }
}

impl Default for Curvy {
    fn default() -> Self {
        Self::new(CurvyRules::default())
    }
}

/// A rule set for curvy collisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CurvyRules {
    /// Keeps kinetic energy and the sum of mass times turn rate squared.
    #[default]
    Conserving,
    /// Keeps kinetic energy, and lets circles tighten down to a puck's own radius.
    Curls,
    /// The rules of Joe Wezorek's published program.
    Wezorek,
}

/// The share of its motion that a curvy puck hands over, as a function of the contact angle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// Piecewise linear in the angle.
    Linear,
    /// The cosine after inverting the puck's circle into a line.
    Inversion,
    /// The ratio of the two circles' radii.
    Ratio,
    /// The ratio, with its second peak removed by stretching the angle.
    StitchedAngle,
    /// The same, stretching the angle's sine.
    StitchedSine,
    /// The fourth root of [`StitchedSine`](Self::StitchedSine).
    StitchedRoot,
}

/// The settings of solid boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solids {
    /// The side of the broadphase's smallest bins. It changes the speed, never the result.
    pub bin: f64,
    /// From 0, where solids push each other, to 1, where they bounce without loss.
    pub restitution: f64,
}

impl Solids {
    /// Bins of side 16, and solids that push.
    pub const DEFAULT: Self = Self { bin: 16.0, restitution: 0.0 };
}

impl Default for Solids {
    fn default() -> Self {
        Self::DEFAULT
    }
}
