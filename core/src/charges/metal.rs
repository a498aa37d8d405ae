//! The laws of one conductor.

use glam::DVec3;

use crate::vector::each_axis;
use crate::{Conductor, Number, Precision, Real, Shape, Vector, motion};

/// The [entry](Metal::entry) of a path that does not meet the metal.
pub const MISS: f64 = 2.0;

impl Conductor {
    /// Its outline once `step` steps of length `dt` have been taken.
    pub fn shape_at(&self, step: u64, dt: f64) -> Shape {
        let steps = step.abs_diff(self.since) as f64;
        let shift = self.velocity * (if step < self.since { -steps } else { steps } * dt);
        match self.shape {
            Shape::Box { min, max } => Shape::Box { min: min + shift, max: max + shift },
            Shape::Ball { center, radius } => Shape::Ball { center: center + shift, radius },
        }
    }
}

/// Either shape as the points within a radius of a box: its least corner, its greatest, and that radius.
pub(super) fn outline(shape: Shape) -> (DVec3, DVec3, f64) {
    match shape {
        Shape::Box { min, max } => (min, max, 0.0),
        Shape::Ball { center, radius } => (center, center, radius),
    }
}

/// A conductor during one step, as plain numbers. Both corners of a ball are its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metal<N, const D: usize> {
    /// The least corner at the end of the step.
    pub min: Vector<N, D>,
    /// The greatest corner at the end of the step.
    pub max: Vector<N, D>,
    /// The least corner at the start of the step.
    pub min_before: Vector<N, D>,
    /// The greatest corner at the start of the step.
    pub max_before: Vector<N, D>,
    /// How it moves.
    pub velocity: Vector<N, D>,
    /// A ball's radius. Zero for a box.
    pub radius: N,
    /// The radius less the most that rounding can add to a distance. Charges are kept and admitted within
    /// this, so they are always within the true ball.
    pub inner: N,
}

impl<T: Real, const D: usize> Metal<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        min: Vector::ZERO,
        max: Vector::ZERO,
        min_before: Vector::ZERO,
        max_before: Vector::ZERO,
        velocity: Vector::ZERO,
        radius: T::ZERO,
        inner: T::ZERO,
    };

    /// A conductor during the step with this number, counted from 1. Every backend does this on the host.
    pub fn place(conductor: &Conductor, number: u64, dt: f64) -> Self {
        // No body gets this far, and squares of such lengths do not overflow.
        let far = 4.0 * T::LIMIT;
        let round = |value: f64| motion::flush(T::constant(value.clamp(-far, far)));
        let round_vector = |value: DVec3| Vector::from_fn(|axis| round(value[axis]));
        let (min_before, max_before, _) = outline(conductor.shape_at(number.saturating_sub(1), dt));
        let (min, max, radius) = outline(conductor.shape_at(number, dt));
        let epsilon = if T::PRECISION == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        let from_origin: f64 = (0..D).map(|axis| min[axis].abs()).sum();
        Self {
            min: round_vector(min),
            max: round_vector(max),
            min_before: round_vector(min_before),
            max_before: round_vector(max_before),
            velocity: round_vector(conductor.velocity),
            radius: round(radius),
            inner: round((radius - epsilon * (8.0 * radius + from_origin)).max(0.0)),
        }
    }
}

impl<N: Number, const D: usize> Metal<N, D> {
    /// The share of the step, from 0 to 1, after which a body first meets the metal, or [`MISS`]. The body
    /// goes straight from `origin` to `position` while the metal moves too.
    #[inline(always)]
    pub fn entry(&self, origin: Vector<N, D>, position: Vector<N, D>) -> N {
        let (ball_hit, ball_share) = self.ball_entry(origin, position);
        let (box_hit, box_share) = self.box_entry(origin, position);
        let ball = self.is_ball();
        let share = N::select(ball, ball_share, box_share).smaller(N::constant(1.0));
        N::select((ball & ball_hit) | (!ball & box_hit), share, N::constant(MISS))
    }

    /// Whether a body here, at the end of the step, may take this as its parent.
    #[inline(always)]
    pub fn admits(&self, position: Vector<N, D>) -> N::Mask {
        let ball = self.is_ball();
        let mut in_box = !ball;
        for axis in 0..D {
            in_box =
                in_box & position[axis].at_least(self.min[axis]) & position[axis].at_most(self.max[axis]);
        }
        in_box | (ball & (position - self.min).length_squared().at_most(self.inner * self.inner))
    }

    /// The position and velocity of a body that this holds. One that is past a wall is put back on it, and
    /// loses the part of its velocity that is outwards relative to the metal.
    #[inline(always)]
    pub fn confine(&self, position: Vector<N, D>, velocity: Vector<N, D>) -> (Vector<N, D>, Vector<N, D>) {
        let box_position = each_axis!(axis => position[axis].smaller(self.max[axis]).larger(self.min[axis]));
        let box_velocity = each_axis!(axis => {
            let (own, wall) = (velocity[axis], self.velocity[axis]);
            let stopped = (position[axis].at_least(self.max[axis]) & own.greater(wall))
                | (position[axis].at_most(self.min[axis]) & own.less(wall));
            N::select(stopped, wall, own)
        });

        let offset = position - self.min;
        let squared = offset.length_squared();
        let outside = squared.greater(self.inner * self.inner);
        let outwards = offset * squared.inverse_sqrt();
        let speed = (velocity - self.velocity).dot(outwards);
        let ball_position = Vector::select(outside, self.min + outwards * self.inner, position);
        let ball_velocity =
            Vector::select(outside & speed.greater(N::zero()), velocity - outwards * speed, velocity);

        let ball = self.is_ball();
        (Vector::select(ball, ball_position, box_position), Vector::select(ball, ball_velocity, box_velocity))
    }

    #[inline(always)]
    fn is_ball(&self) -> N::Mask {
        self.radius.greater(N::zero())
    }

    /// Works from the height above each face at both ends of the step. One step's last heights are the next
    /// one's first to the bit, so nothing slips through between steps, however thin the box.
    #[inline(always)]
    fn box_entry(&self, origin: Vector<N, D>, position: Vector<N, D>) -> (N::Mask, N) {
        let zero = N::zero();
        let (mut enters, mut leaves, mut hit) = (zero, N::constant(MISS), !self.is_ball());
        for axis in 0..D {
            let low = (self.min_before[axis] - origin[axis], self.min[axis] - position[axis]);
            let high = (origin[axis] - self.max_before[axis], position[axis] - self.max[axis]);
            let (starts_low, starts_high) = (low.0.greater(zero), high.0.greater(zero));
            let (ends_low, ends_high) = (low.1.greater(zero), high.1.greater(zero));
            hit = hit & !(starts_low & ends_low) & !(starts_high & ends_high);
            let enter = crossing(starts_low, low, high).only_if(starts_low | starts_high);
            // Rounding must not make a body leave a thin box before it has entered.
            let leave = crossing(ends_low, low, high).larger(enter);
            enters = enters.larger(enter);
            leaves = N::select(ends_low | ends_high, leaves.smaller(leave), leaves);
        }
        (hit & enters.at_most(leaves), enters)
    }

    #[inline(always)]
    fn ball_entry(&self, origin: Vector<N, D>, position: Vector<N, D>) -> (N::Mask, N) {
        let (start, end) = (origin - self.min_before, position - self.min);
        let radius_squared = self.radius * self.radius;
        let starts_inside = start.length_squared().at_most(radius_squared);
        let ends_inside = end.length_squared().at_most(radius_squared);
        let path = end - start;
        let per_length = path.length_squared().inverse_sqrt();
        let heading = path * per_length;
        // The nearest point of the line, rather than a discriminant, which cancels when the ball is small.
        let along = -start.dot(heading);
        let half_chord_squared = radius_squared - (start + heading * along).length_squared();
        let passes = along.greater(N::zero()) & end.dot(heading).greater(N::zero());
        let share = ((along - half_chord_squared.root()) * per_length).larger(N::zero());
        let hit = starts_inside | ends_inside | (passes & half_chord_squared.at_least(N::zero()));
        (hit, share.only_if(!starts_inside))
    }
}

/// The share of the step at which the height above one of two faces passes zero.
#[inline(always)]
fn crossing<N: Number>(take_low: N::Mask, low: (N, N), high: (N, N)) -> N {
    let before = N::select(take_low, low.0, high.0).abs();
    let after = N::select(take_low, low.1, high.1).abs();
    before * (before + after).inverse()
}
