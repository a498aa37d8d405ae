//! Walls that push through the contact force, and how they move.

use glam::DVec3;

use crate::declare::{Dimension, Field, Relation, Span, declare};
use crate::vector::is_zero;

/// A plane, or a chain of segments. It acts through the rules' [`Contact`](crate::Contact) force, as a body of
/// infinite mass. Where it is follows from the time, so it gathers no rounding as it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Bodies are on this side of a plane. It may have any length. A chain has none.
    pub normal: DVec3,
    /// A point of a plane at time 0. A wall of either kind turns about it.
    pub at: DVec3,
    /// Where a chain's points start among [`Rules::wall_points`](crate::Rules::wall_points).
    pub first_point: u32,
    /// How many points a chain has. A plane has none.
    pub point_count: u32,
    /// Its steady motion.
    pub velocity: DVec3,
    /// Its motion to and fro.
    pub shake: Option<Shake>,
    /// Its angular velocity about z, anticlockwise.
    pub spin: f64,
}

/// A displacement by `amplitude` · sin(2π · `frequency` · t).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shake {
    /// The farthest that it goes.
    pub amplitude: DVec3,
    /// Cycles per unit of time.
    pub frequency: f64,
}

impl Shake {
    /// A shake that starts from the middle of its swing.
    pub const fn new(amplitude: DVec3, frequency: f64) -> Self {
        Self { amplitude, frequency }
    }
}

impl Wall {
    /// A plane at rest.
    pub const fn plane(normal: DVec3, at: DVec3) -> Self {
        Self { normal, at, first_point: 0, point_count: 0, velocity: DVec3::ZERO, shake: None, spin: 0.0 }
    }

    /// A chain at rest, through some of the rules' [`wall_points`](crate::Rules::wall_points). It is solid from both
    /// sides and endless along z. It is closed if it ends where it began.
    pub const fn chain(first_point: u32, point_count: u32) -> Self {
        Self { first_point, point_count, ..Self::plane(DVec3::ZERO, DVec3::ZERO) }
    }

    /// A chain's own points among those of all walls.
    pub fn points<'a>(&self, all: &'a [DVec3]) -> &'a [DVec3] {
        all.get(self.first_point as usize..)
            .and_then(|rest| rest.get(..self.point_count as usize))
            .unwrap_or(&[])
    }

    /// Whether it moves, shakes or turns.
    #[doc(hidden)]
    pub const fn moves(&self) -> bool {
        moves(self.velocity, self.shake, self.spin)
    }
}

pub(crate) const fn moves(velocity: DVec3, shake: Option<Shake>, spin: f64) -> bool {
    !is_zero(velocity) || shake.is_some() || spin.abs().to_bits() != 0
}

pub(crate) const VELOCITY: Field = Field::of(Dimension::SPEED, "Its steady motion.");
pub(crate) const SHAKE: Field = Field::plain("Its motion to and fro.");
pub(crate) const SPIN: Field =
    Field::of(Dimension::RATE, "How fast it turns about z, anticlockwise.").within(Span::UpToScale);

declare! {
    Wall::plane(normal, at);
    1 normal = DVec3::ZERO => Field::plain("Bodies are on this side of a plane."),
    2 at = DVec3::ZERO => Field::of(Dimension::LENGTH, "A point of a plane, and what a wall turns about; the origin if absent."),
    3 first_point = 0 => Field::UNLISTED,
    4 point_count = 0 => Field::UNLISTED,
    5 velocity = DVec3::ZERO => VELOCITY,
    6 shake = None => SHAKE,
    7 spin = 0.0 => SPIN,
    ; relations |wall| [Relation::Holds {
        key: "normal",
        condition: if wall.point_count == 0 { wall.normal.length_squared() > 1e-200 } else { is_zero(wall.normal) },
        otherwise: "a wall needs either a `normal` that is not zero, or `points`",
    }]
}

declare! {
    Shake::new(amplitude, frequency);
    1 amplitude = DVec3::ZERO => Field::of(Dimension::LENGTH, "The farthest that it goes.").required(),
    2 frequency = 0.0 => Field::of(Dimension::RATE, "Cycles per unit of time.").required().positive().within(Span::UpToScale),
}
