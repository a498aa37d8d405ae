//! One body's path through a substep, or those of a vector of bodies.

use super::tables::{LAST_POSITION, NODES, POSITIONS, POWERS, Row, TIMES, VELOCITIES, WEIGHT_RESTS, WEIGHTS};
use crate::vector::each_axis;
use crate::{Number, Real, Vector};

/// A body at the start of a substep, and its acceleration all through it.
#[derive(Clone, Copy, Debug)]
pub struct Track<N, const D: usize> {
    pub(super) position: Vector<N, D>,
    pub(super) velocity: Vector<N, D>,
    /// What rounding has left out of both.
    position_rest: Vector<N, D>,
    velocity_rest: Vector<N, D>,
    pub(super) acceleration: Vector<N, D>,
    /// The acceleration at each node, less that at the start.
    pub(super) changes: [Vector<N, D>; NODES],
}

impl<T: Real, const D: usize> Track<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        position: Vector::ZERO,
        velocity: Vector::ZERO,
        position_rest: Vector::ZERO,
        velocity_rest: Vector::ZERO,
        acceleration: Vector::ZERO,
        changes: [Vector::ZERO; NODES],
    };
}

impl<N: Number, const D: usize> Track<N, D> {
    /// A body of whose future nothing is known.
    #[inline(always)]
    pub fn new(position: Vector<N, D>, velocity: Vector<N, D>) -> Self {
        let zero = Vector::zero();
        Self {
            position,
            velocity,
            position_rest: zero,
            velocity_rest: zero,
            acceleration: zero,
            changes: [zero; NODES],
        }
    }

    /// The same track in another type of number, such as one lane of it.
    #[inline(always)]
    pub fn map<M: Number>(&self, convert: impl Fn(N) -> M) -> Track<M, D> {
        let vector = |vector: Vector<N, D>| each_axis!(axis => convert(vector[axis]));
        let mut track = Track::new(vector(self.position), vector(self.velocity));
        track.acceleration = vector(self.acceleration);
        track.changes = self.changes.map(vector);
        track
    }

    /// A weighted sum of the changes. It ends with node `newest`, so only the last addition waits for that one.
    #[inline(always)]
    fn blend(&self, row: &Row, newest: usize) -> Vector<N, D> {
        let mut sum = Vector::zero();
        for turn in 1..=NODES {
            let node = (newest + turn) % NODES;
            sum += self.changes[node] * N::constant(row[node]);
        }
        sum
    }

    /// The position at a node of a substep of this length.
    #[inline(always)]
    pub(super) fn position_at(&self, node: usize, length: f64) -> Vector<N, D> {
        let time = TIMES[node] * length;
        let parabola = (self.velocity + self.acceleration * N::constant(0.5 * time)) * N::constant(time);
        let beyond = self.blend(&POSITIONS[node], node + NODES - 1) * N::constant(length * length);
        self.position + ((parabola + self.position_rest) + beyond)
    }

    #[inline(always)]
    pub(super) fn velocity_at(&self, node: usize, length: f64) -> Vector<N, D> {
        let mean =
            self.acceleration * N::constant(TIMES[node]) + self.blend(&VELOCITIES[node], node + NODES - 1);
        self.velocity + (mean * N::constant(length) + self.velocity_rest)
    }

    /// The coefficients of t to t⁷ in the acceleration, where t runs from 0 to 1.
    #[inline(always)]
    pub(super) fn powers(&self) -> [Vector<N, D>; NODES] {
        let mut powers = self.changes;
        for power in 0..NODES {
            powers[power] = self.blend(&POWERS[power], NODES - 1);
        }
        powers
    }

    /// Moves to the end of the substep.
    #[inline(always)]
    pub(super) fn advance(&mut self, length: f64) {
        let length = N::constant(length);
        let bend = (self.acceleration * N::constant(0.5) + self.blend(&LAST_POSITION, NODES - 1)) * length;
        let small = (bend + self.velocity_rest) * length;
        add_keeping_rest(&mut self.position, &mut self.position_rest, self.velocity * length, small);
        self.velocity_rest += self.blend(&WEIGHT_RESTS, NODES - 1) * length;
        let small = self.blend(&WEIGHTS, NODES - 1) * length;
        add_keeping_rest(&mut self.velocity, &mut self.velocity_rest, self.acceleration * length, small);
    }

    /// Guesses the changes of another substep from those of this one. It starts at `from` and is `ratio` long, both in
    /// lengths of this one.
    pub(super) fn foresee(&mut self, from: f64, ratio: f64) {
        N::apart(
            #[inline(always)]
            || {
                let powers = self.powers();
                let start = polynomial(&powers, from);
                for node in 0..NODES {
                    self.changes[node] = polynomial(&powers, from + ratio * TIMES[node]) - start;
                }
            },
        );
    }

    /// The inverse of its [slack](Self::slack), which is great if its acceleration is not finite.
    pub(super) fn demand(&self, floor: f64, [length, dt]: [f64; 2], tolerance: f64) -> N {
        N::apart(
            #[inline(always)]
            || {
                let sound = !(self.acceleration + self.changes[NODES - 1]).length_squared().beyond(f64::MAX);
                self.slack(floor, [length, dt], tolerance)
                    .only_if(sound)
                    .larger(N::constant(1e-100))
                    .inverse()
            },
        )
    }

    /// The 14th power of how many times longer the substep should be. `floor` is the square of an acceleration too
    /// faint to matter.
    ///
    /// Either of two measures may allow a length. Everhart's holds the last coefficient to the tolerance, but takes
    /// rounding for error. That of Pham, Rein and Spiegel (2024) takes a time scale from two derivatives, but stalls
    /// where an acceleration passes through zero. On a circle they agree.
    #[inline(always)]
    fn slack(&self, floor: f64, [length, dt]: [f64; 2], tolerance: f64) -> N {
        let (c, powers) = (N::constant, self.powers());
        let size = self
            .acceleration
            .length_squared()
            .larger((self.acceleration + self.changes[NODES - 1]).length_squared())
            + c(floor);
        // What cannot show in the velocity does not count, or the kink of a leash would never be passed.
        let unseen = self.velocity.length_squared() * c((f64::EPSILON / length) * (f64::EPSILON / length));
        // Nor does what cannot show in the position: at rest in a well, the force is only that position's rounding.
        // The bound keeps a jump in a force from passing for that, however short the substep.
        let per_area = f64::EPSILON / (length * length).max(1e-10 * dt * dt);
        let unmoving = self.position.length_squared() * c(per_area * per_area);
        let last = powers[NODES - 1].length_squared();
        let by_last = (size * c(tolerance * tolerance) + unseen).larger(unmoving) * last.inverse();
        let (mut jerk, mut snap) = (Vector::zero(), Vector::zero());
        for (power, coefficient) in (1..).zip(powers) {
            jerk += coefficient * c(f64::from(power));
            snap += coefficient * c(f64::from(power * (power - 1)));
        }
        // At both ends, since a fall from far out starts slowly.
        let snap = (powers[1].length_squared() * c(4.0)).larger(snap.length_squared());
        let rates = powers[0].length_squared().larger(jerk.length_squared()) + size.root() * snap.root();
        let scale = ((size + size) * rates.inverse()).smaller(c(1e12));
        let cube = scale * scale * scale;
        let by_scale = cube * cube * scale * c((5040.0 * tolerance) * (5040.0 * tolerance));
        N::select(last.greater(c(N::Real::TINY)), by_last.larger(by_scale), c(f64::MAX))
    }
}

#[inline(always)]
fn polynomial<N: Number, const D: usize>(powers: &[Vector<N, D>; NODES], time: f64) -> Vector<N, D> {
    let mut sum = powers[NODES - 1] * N::constant(time);
    for power in (0..NODES - 1).rev() {
        sum = (sum + powers[power]) * N::constant(time);
    }
    sum
}

/// Adds a large and a small term, by Knuth's sum, which also finds what was rounded away.
#[inline(always)]
fn add_keeping_rest<N: Number, const D: usize>(
    sum: &mut Vector<N, D>,
    rest: &mut Vector<N, D>,
    large: Vector<N, D>,
    small: Vector<N, D>,
) {
    let (first, first_lost) = two_sum(*sum, large);
    let (second, second_lost) = two_sum(first, small);
    (*sum, *rest) = two_sum(second, first_lost + second_lost + *rest);
}

#[inline(always)]
fn two_sum<N: Number, const D: usize>(a: Vector<N, D>, b: Vector<N, D>) -> (Vector<N, D>, Vector<N, D>) {
    let sum = a + b;
    let taken = sum - a;
    (sum, (a - (sum - taken)) + (b - taken))
}
