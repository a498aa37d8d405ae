//! The laws of one puck alone: coasting along its circle, and walls.

use core::f64::consts::PI;

use super::series::{self, SINE, VERSINE};
use super::{clamp, negate_if};
use crate::{Arena, Number, Real, Vector, motion};

/// The greatest turn in one step, in radians, that the short series is used for.
const GENTLE: f64 = 0.25;
/// The leading bits of π. Its multiples are exact, so taking half turns off an angle loses nothing.
const PI_HEAD: f64 = 3.140_625;
/// The rest of π, to more digits than `PI - PI_HEAD` has.
const PI_TAIL: f64 = 9.676_535_897_932_385e-4;

/// The position and tangent velocity after coasting for `time`, through any angle.
#[inline(always)]
pub fn advance<N: Number, const D: usize>(
    position: Vector<N, D>,
    velocity: Vector<N, D>,
    turn: N,
    time: f64,
) -> (Vector<N, D>, Vector<N, D>) {
    let gentle = turns_gently(turn, time);
    let (near, bent) = advance_gently(position, velocity, turn.only_if(gentle), time);
    let turned = rotate(velocity, turn * N::parameter(time));
    let far = position + (velocity - turned).perp() * turn.inverse();
    (Vector::select(gentle, near, far), Vector::select(gentle, bent, turned))
}

/// Whether [`advance_gently`] gives the bits of [`advance`].
#[inline(always)]
pub fn turns_gently<N: Number>(turn: N, time: f64) -> N::Mask {
    (turn * N::parameter(time)).abs().at_most(N::constant(GENTLE))
}

/// A cheaper [`advance`], for pucks that [turn gently](turns_gently).
#[inline(always)]
pub fn advance_gently<N: Number, const D: usize>(
    position: Vector<N, D>,
    velocity: Vector<N, D>,
    turn: N,
    time: f64,
) -> (Vector<N, D>, Vector<N, D>) {
    let angle = turn * N::parameter(time);
    let (z, terms) = (angle * angle, series::count::<N>(4, 6));
    let mean =
        velocity * series::sum(&SINE, terms, z) + velocity.perp() * (angle * series::sum(&VERSINE, terms, z));
    (motion::drift(position, mean, time), velocity + mean.perp() * angle)
}

/// Turns a vector by three shears. They keep areas whatever the rounding of their factors, so a puck's speed
/// does not creep as it would under a rounded sine and cosine.
#[inline(always)]
fn rotate<N: Number, const D: usize>(vector: Vector<N, D>, angle: N) -> Vector<N, D> {
    let half = N::constant(0.5);
    let half_turns = (angle * N::constant(1.0 / PI) + half).floor();
    let rest = angle - half_turns * N::constant(PI_HEAD) - half_turns * N::constant(PI_TAIL);
    // An angle too large to have any bits left for the rest must still give a rotation.
    let half_rest = clamp(half * rest, N::constant(1.0));
    let (sine, cosine) = (series::sine(half_rest), series::cosine(half_rest));
    let (across, up) = (sine * cosine.inverse(), N::constant(2.0) * sine * cosine);
    let x = vector.x() - across * vector.y();
    let y = vector.y() + up * x;
    let x = x - across * y;
    let odd = (half * half_turns).floor().less(half * half_turns);
    Vector::new(negate_if(odd, x), negate_if(odd, y), N::zero())
}

/// Whether a component or the turn rate is past [`Real::LIMIT`].
#[inline(always)]
pub fn blown_up<N: Number, const D: usize>(
    position: Vector<N, D>,
    velocity: Vector<N, D>,
    turn: N,
) -> N::Mask {
    motion::blown_up(position, velocity) | turn.beyond(N::Real::LIMIT)
}

/// The tangent velocity after the arena's walls have had their turn. The position and turn rate stay.
#[inline(always)]
pub fn bounce<N: Number, const D: usize>(
    arena: &Arena,
    position: Vector<N, D>,
    velocity: Vector<N, D>,
    radius: N,
    fixed: N::Mask,
) -> Vector<N, D> {
    motion::reflect(arena, position, velocity, radius, fixed, 0.0).1
}
