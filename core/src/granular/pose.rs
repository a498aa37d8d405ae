//! Where the walls are at some time. It is worked out in `f64` on the host, and rounded once.

use core::f64::consts::TAU;

use glam::DVec3;

use super::{Outline, Piece};
use crate::{Arena, Number, Real, Rules, Shake, Shape, Vector, Wall, motion};

/// How a wall or the arena has moved since time 0, and how it is moving.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// What it turns about, at time 0.
    pivot: DVec3,
    shift: DVec3,
    velocity: DVec3,
    spin: f64,
    /// The cosine and the sine of the angle, if it turns.
    turn: Option<[f64; 2]>,
}

/// The cosine and the sine of so many whole turns.
#[inline(never)]
fn phase(turns: f64) -> [f64; 2] {
    let angle = TAU * (turns - libm::floor(turns));
    [angle.cosine(), angle.sine()]
}

impl Pose {
    /// Of a wall.
    pub fn of_wall(wall: &Wall, time: f64) -> Self {
        Self::new(wall.at, wall.velocity, wall.shake, wall.spin, time)
    }

    /// Of the arena.
    pub fn of_arena(arena: &Arena, time: f64) -> Self {
        let center = match arena.shape {
            Shape::Box { min, max } => (min + max) * 0.5,
            Shape::Ball { center, .. } => center,
        };
        Self::new(center, arena.velocity, arena.shake, arena.spin, time)
    }

    fn new(pivot: DVec3, mut velocity: DVec3, shake: Option<Shake>, spin: f64, time: f64) -> Self {
        let mut shift = velocity * time;
        if let Some(Shake { amplitude, frequency }) = shake {
            let [cosine, sine] = phase(frequency * time);
            shift += amplitude * sine;
            velocity += amplitude * (TAU * frequency * cosine);
        }
        Self { pivot, shift, velocity, spin, turn: (spin != 0.0).then(|| phase(spin * time / TAU)) }
    }

    /// Where a direction of time 0 points now.
    pub fn turned(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        self.turn.map_or(DVec3::new(x, y, z), |[cosine, sine]| {
            DVec3::new(cosine * x - sine * y, sine * x + cosine * y, z)
        })
    }

    /// Where a point of time 0 is now.
    pub fn placed(&self, point: DVec3) -> DVec3 {
        self.shift + if self.turn.is_some() { self.pivot + self.turned(point - self.pivot) } else { point }
    }

    fn direction<T: Real, const D: usize>(&self, along: DVec3) -> Vector<T, D> {
        rounded(self.turned(along * along.length_squared().inverse_sqrt()))
    }

    fn piece<T: Real, const D: usize>(
        &self,
        outline: Outline,
        point: DVec3,
        direction: DVec3,
    ) -> Piece<T, D> {
        let arm = self.turned(point - self.pivot);
        Piece {
            outline,
            point: rounded(self.placed(point)),
            direction: self.direction(direction),
            velocity: rounded(self.velocity + DVec3::new(-arm.y, arm.x, 0.0) * self.spin),
            spin: motion::flush(T::constant(self.spin)),
            ..Piece::EMPTY
        }
    }
}

fn rounded<T: Real, const D: usize>(vector: DVec3) -> Vector<T, D> {
    motion::flush_vector(Vector::parameter(vector))
}

/// At least as many as [`each_piece`] visits.
pub const fn most_pieces(rules: &Rules<'_>) -> usize {
    let (mut count, mut walls) = (if rules.arena.is_some() { 6 } else { 0 }, rules.walls);
    while let [wall, rest @ ..] = walls {
        count += if wall.point_count == 0 { 1 } else { wall.point_count as usize };
        walls = rest;
    }
    count
}

/// Visits the pieces of the arena and then of each wall, with the index of the wall.
pub fn each_piece<T: Real, const D: usize>(
    rules: &Rules<'_>,
    time: f64,
    visit: &mut dyn FnMut(Option<usize>, Piece<T, D>),
) {
    let mut number = 0;
    // Each is told how far away its neighbours are.
    let mut add = |wall: Option<usize>, piece: Piece<T, D>, steps: [isize; 2]| {
        visit(wall, Piece { neighbours: steps.map(|step| (number + step) as u32), ..piece });
        number += 1;
    };
    if let Some(arena) = &rules.arena {
        let pose = Pose::of_arena(arena, time);
        match arena.shape {
            Shape::Box { min, max } => {
                for face in 0..2 * D {
                    let (corner, inwards) = if face % 2 == 0 { (min, 1.0) } else { (max, -1.0) };
                    add(None, pose.piece(Outline::Plane, corner, DVec3::AXES[face / 2] * inwards), [0; 2]);
                }
            }
            Shape::Ball { center, radius } => {
                add(
                    None,
                    Piece { size: T::constant(radius), ..pose.piece(Outline::Bowl, center, DVec3::ZERO) },
                    [0; 2],
                );
            }
        }
    }
    for (index, wall) in rules.walls.iter().enumerate() {
        let (pose, points) = (Pose::of_wall(wall, time), wall.points(rules.wall_points));
        let [first, .., last] = points else {
            add(Some(index), pose.piece(Outline::Plane, wall.at, wall.normal), [0; 2]);
            continue;
        };
        let point = |place: usize| points[place].with_z(0.0);
        let is_closed = first.truncate() == last.truncate();
        let count = points.len() - usize::from(is_closed);
        for own in 0..count {
            let (before, after) = match is_closed {
                true => ((own + count - 1) % count, (own + 1) % count),
                false => (own.saturating_sub(1), (own + 1).min(count - 1)),
            };
            let piece = Piece {
                next: rounded(pose.placed(point(after))),
                incoming: pose.direction(point(own) - point(before)),
                ..pose.piece(Outline::Segment, point(own), point(after) - point(own))
            };
            add(Some(index), piece, [before, after].map(|other| other as isize - own as isize));
        }
    }
}
