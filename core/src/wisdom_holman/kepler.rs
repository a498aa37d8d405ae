//! Motion about a point mass for any length of time, on any conic, in universal variables. Stumpff, *Himmelsmechanik*
//! (1959), and Danby, *Fundamentals of Celestial Mechanics* (1988), section 6.9.
//!
//! The unit of length is the distance at the start and the unit of time is the whole drift, so that no system of units
//! takes a number out of range. With Gₙ(s) = sⁿ·cₙ(βs²), the time is s + ηG₂ + ζG₃ and the distance 1 + ηG₁ + ζG₂.

use core::f64::consts::TAU;

use crate::{Number, Precision, Real, Vector};

/// What differs between the precisions.
struct Tuning {
    /// Of the series for c₂ and c₃, which are used up to an argument of [`SERIES_REACH`].
    terms: usize,
    /// How often an argument may be quartered to come within that.
    quarterings: usize,
    /// A correction of this relative size is the last, since what it leaves is its fourth power.
    last_correction: f64,
    rounding: f64,
    /// The greatest `pull` or squared speed. Past it, rounding would leave nothing of the orbit.
    fastest: f64,
    most_turns: u32,
}

const SERIES_REACH: f64 = 0.25;

#[inline(always)]
const fn tuning<N: Number>() -> Tuning {
    match N::Real::PRECISION {
        Precision::F32 => Tuning {
            terms: 4,
            quarterings: 6,
            last_correction: 1.0 / 128.0,
            rounding: f32::EPSILON as f64,
            fastest: 1e12,
            most_turns: 64,
        },
        Precision::F64 => Tuning {
            terms: 7,
            quarterings: 8,
            last_correction: 1.0 / 32_768.0,
            rounding: f64::EPSILON,
            fastest: 1e30,
            most_turns: 160,
        },
    }
}

const INVERSE_FACTORIALS: [f64; 16] = {
    let (mut table, mut factorial, mut n) = ([1.0; 16], 1.0, 1);
    while n < table.len() {
        factorial *= n as f64;
        table[n] = 1.0 / factorial;
        n += 1;
    }
    table
};

/// The changes of position and velocity of a body at `offset` from a mass whose g times mass is `gm`, in a `time`.
/// A body at the mass itself goes straight. One that orbits too fast for its precision is sent past
/// [`Real::LIMIT`], so that it is reported as a blow-up.
#[inline(always)]
pub fn kepler<N: Number, const D: usize>(
    offset: Vector<N, D>,
    velocity: Vector<N, D>,
    gm: N,
    time: f64,
) -> [Vector<N, D>; 2] {
    let (one, squared) = (N::constant(1.0), offset.length_squared());
    let apart = squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT));
    let inverse = squared.inverse_sqrt().only_if(apart);
    let scale = inverse * N::parameter(time);
    let (pull, speed_squared) = (gm * inverse * scale * scale, velocity.length_squared() * scale * scale);
    let lost = pull.beyond(tuning::<N>().fastest) | speed_squared.beyond(tuning::<N>().fastest);
    let beta = pull + pull - speed_squared;
    let conic = Conic { pull, eta: offset.dot(velocity) * inverse * scale, beta, zeta: pull - beta };

    let ([mut g1, mut g2], found) = conic.solve_short();
    let open = !(found | lost);
    if N::anywhere(open) {
        [g1, g2] = N::apart(
            #[inline(always)]
            move || conic.solve_any(open, [g1, g2]),
        );
    }
    // Any s gives a point of the same conic, so an error in it changes only the time.
    let distance = (one + conic.eta * g1 + conic.zeta * g2).larger(N::constant(tuning::<N>().rounding));
    let fall = pull * distance.inverse();
    let moved = velocity * ((g1 + conic.eta * g2) * N::parameter(time)) - offset * (pull * g2);
    let turned = -(offset * (fall * (g1 * N::parameter(1.0 / time))) + velocity * (fall * g2));
    [Vector::select(lost, Vector([N::constant(4.0 * N::Real::LIMIT); D]), moved), turned.only_if(!lost)]
}

#[derive(Clone, Copy)]
struct Conic<N> {
    /// g times the mass.
    pull: N,
    /// The radial speed.
    eta: N,
    /// Minus twice the energy: positive on an ellipse.
    beta: N,
    zeta: N,
}

/// What one value of s tells.
struct Trial<N: Number> {
    /// Whether its time comes too soon.
    is_early: N::Mask,
    /// Whether its time is right to rounding.
    is_exact: N::Mask,
    /// Whether `correction` is an improvement.
    is_near: N::Mask,
    /// Whether `correction` leaves only rounding.
    is_last: N::Mask,
    correction: N,
    /// G₁ and G₂, without and with the correction.
    functions: [N; 2],
    corrected: [N; 2],
}

impl<N: Number> Conic<N> {
    /// G₁ and G₂ for a small part of an orbit, and where they are right.
    #[inline(always)]
    fn solve_short(&self) -> ([N; 2], N::Mask) {
        let Self { pull, eta, beta, zeta } = *self;
        let c = N::constant;
        // The time's series in s, reverted.
        let third = zeta * c(5.0 / 12.0) + beta * c(1.0 / 24.0) - eta * eta * c(5.0 / 8.0);
        let s = (c(1.0) - zeta * c(1.0 / 6.0)) + eta * ((eta - c(1.0)) * c(0.5) + third);
        let z = beta * s * s;
        let trial = self.trial(s, stumpff(z), c(1.0));
        let gentle = (eta.abs() + beta.abs() + pull.abs()).less(c(1.0)) & z.abs().at_most(c(SERIES_REACH));
        (trial.corrected, gentle & trial.is_last)
    }

    /// The same for any time, where `open` holds. The time rises with s, so a bracket cannot fail.
    #[inline(always)]
    fn solve_any(&self, open: N::Mask, [g1, g2]: [N; 2]) -> [N; 2] {
        let Tuning { quarterings, rounding, most_turns, .. } = tuning::<N>();
        let (c, bound) = (N::constant, self.beta.greater(N::zero()));
        let per_root = self.beta.abs().larger(c(rounding * rounding)).inverse_sqrt();
        let orbits = self.beta * per_root * self.beta * (self.pull * c(TAU)).inverse();
        let whole = orbits.floor();
        let time = N::select(bound & whole.at_least(c(1.0)), (orbits - whole) * orbits.inverse(), c(1.0));
        let farthest = N::select(bound, c(1.02 * TAU), c(f64::from(1u32 << quarterings) / 2.0)) * per_root;
        let first = time.smaller((self.beta.abs() + self.pull.abs() + c(1.0)).inverse_sqrt());
        let [.., g1, g2] = N::repeat_while(
            most_turns,
            open,
            [first, N::zero(), farthest, g1, g2],
            #[inline(always)]
            |[s, low, high, ..]| {
                let trial = self.trial(s, stumpff_of_any(self.beta * s * s), time);
                let (low, high) = (N::select(trial.is_early, s, low), N::select(trial.is_early, high, s));
                let corrected = s + trial.correction;
                let inside = trial.is_near & corrected.greater(low) & corrected.less(high);
                // Doubling at most, s never gets so far past the root that a hyperbola overflows.
                let next = N::select(inside, corrected, ((low + high) * c(0.5)).smaller(s + s));
                let Vector([g1, g2]) =
                    Vector::select(trial.is_last, Vector(trial.corrected), Vector(trial.functions));
                let done = trial.is_last | trial.is_exact | (high - low).at_most(high * c(2.0 * rounding));
                ([next, low, high, g1, g2], !done)
            },
        );
        [g1, g2]
    }

    #[inline(always)]
    fn trial(&self, s: N, [c2, c3]: [N; 2], time: N) -> Trial<N> {
        let (Self { pull, eta, beta, zeta }, c) = (*self, N::constant);
        let Tuning { last_correction: last, rounding, .. } = tuning::<N>();
        let (g2, g3) = (s * s * c2, s * s * s * c3);
        let (g0, g1) = (c(1.0) - beta * g2, s - beta * g3);
        let missing = (time - s) - (eta * g2 + zeta * g3);
        let distance = (c(1.0) + zeta * g2 + eta * g1).larger(c(rounding));
        let per_distance = distance.inverse();
        // Newton's step, and the next two terms of the reverted series as shares of it.
        let step = missing * per_distance;
        let second = (eta * g0 + zeta * g1) * c(0.5) * per_distance * step;
        let third = (pull - beta * distance) * c(1.0 / 6.0) * per_distance * (step * step);
        let by = step + step * (second * (second + second) - (second + third));
        let (half_square, sixth) = (by * by * c(0.5), beta * c(1.0 / 6.0) * by * (by * by));
        // A step that is too long may have overflowed what follows from it.
        let curvature = third.abs() + beta.abs() * (step * step);
        let tame = step.abs().at_most(s) & !second.beyond(0.25) & !curvature.beyond(1.0 / 16.0);
        let size = s + time + (eta * g2).abs() + (zeta * g3).abs();
        Trial {
            is_early: missing.greater(N::zero()),
            is_exact: missing.abs().at_most(size * c(rounding)),
            is_near: tame,
            is_last: step.abs().at_most(s * c(last)) & !second.beyond(last) & !curvature.beyond(last * last),
            correction: by,
            functions: [g1, g2],
            corrected: [
                g1 + (by * g0 - (beta * g1 * half_square + sixth * g0)),
                g2 + (by * g1 + (half_square * g0 - sixth * g1)),
            ],
        }
    }
}

/// c₂ and c₃ of a small argument. Terms are paired, which halves the chain of operations that wait for each other.
#[inline(always)]
fn stumpff<N: Number>(z: N) -> [N; 2] {
    let (terms, square) = (tuning::<N>().terms, z * z);
    let series = Vector::<N, 2>::from_fn(
        #[inline(always)]
        |which| {
            let coefficients = &INVERSE_FACTORIALS[2 + which..];
            let last = (terms - 1) / 2;
            let mut sum = N::constant(coefficients[4 * last]);
            if terms % 2 == 0 {
                sum = sum - z * N::constant(coefficients[4 * last + 2]);
            }
            for pair in (0..last).rev() {
                let own = N::constant(coefficients[4 * pair]) - z * N::constant(coefficients[4 * pair + 2]);
                sum = own + square * sum;
            }
            sum
        },
    );
    series.0
}

/// The same for a large one, which is quartered until it is small. The formulas for a double angle lead back.
#[inline(always)]
fn stumpff_of_any<N: Number>(whole: N) -> [N; 2] {
    let (c, quarterings) = (N::constant, tuning::<N>().quarterings);
    let (mut z, mut reach) = (whole, SERIES_REACH);
    for _ in 0..quarterings {
        z = N::select(whole.abs().greater(c(reach)), z * c(0.25), z);
        reach *= 4.0;
    }
    let [mut c2, mut c3] = stumpff(z);
    for _ in 0..quarterings {
        reach *= 0.25;
        let (quartered, c0, c1) = (whole.abs().greater(c(reach)), c(1.0) - z * c2, c(1.0) - z * c3);
        c3 = N::select(quartered, (c2 + c0 * c3) * c(0.25), c3);
        c2 = N::select(quartered, c1 * c1 * c(0.5), c2);
        z = N::select(quartered, z * c(4.0), z);
    }
    [c2, c3]
}
