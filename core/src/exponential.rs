//! The exponential and the logarithm. Powers of two are put on and taken off a bit of the exponent at a time, which
//! is exact and needs no operation on integers.

use core::f64::consts::{LN_2, LOG2_E, SQRT_2};

use crate::number::power_of_two;
use crate::portable::has_root;
use crate::{Number, Precision, Real};

/// What differs between the precisions.
struct Method {
    /// ln 2 as a part so short that its product with any exponent is exact, and the rest.
    ln_2: [f64; 2],
    /// The arguments whose exponentials are normal numbers.
    domain: [f64; 2],
    exponent_bits: u32,
    /// The exponent that lifts [`Real::TINY`] to 1.
    lift: i64,
    exponential_terms: u32,
    logarithm_terms: u32,
}

impl Method {
    const fn of(precision: Precision) -> Self {
        const BEYOND_F64: f64 = 2.319_046_813_846_299_6e-17;
        let is_f32 = matches!(precision, Precision::F32);
        let first = f64::from_bits(LN_2.to_bits() & (u64::MAX << if is_f32 { 38 } else { 21 }));
        Self {
            ln_2: [first, LN_2 - first + BEYOND_F64],
            domain: if is_f32 { [-86.0, 88.0] } else { [-708.0, 709.0] },
            exponent_bits: if is_f32 { 7 } else { 10 },
            lift: if is_f32 { 120 } else { 1000 },
            exponential_terms: if is_f32 { 7 } else { 13 },
            logarithm_terms: if is_f32 { 4 } else { 10 },
        }
    }
}

/// 1/n!, and 2/(2n + 1).
const SERIES: [[f64; 2]; 14] = {
    let (mut terms, mut factorial, mut n) = ([[1.0, 2.0]; 14], 1.0, 1);
    while n < terms.len() {
        factorial *= n as f64;
        terms[n] = [1.0 / factorial, 2.0 / (2 * n + 1) as f64];
        n += 1;
    }
    terms
};

#[inline(always)]
pub fn exponential<N: Number>(x: N) -> N {
    let Method { ln_2, domain: [least, most], exponent_bits, exponential_terms, .. } =
        const { Method::of(N::Real::PRECISION) };
    let (one, within) = (N::constant(1.0), x.smaller(N::constant(most)).larger(N::constant(least)));
    let doublings = (within * N::constant(LOG2_E) + N::constant(0.5)).floor();
    let rest = within - doublings * N::constant(ln_2[0]) - doublings * N::constant(ln_2[1]);
    let mut series = N::constant(SERIES[exponential_terms as usize][0]);
    for term in (2..exponential_terms as usize).rev() {
        series = series * rest + N::constant(SERIES[term][0]);
    }
    let mut power = one + (rest + rest * rest * series);
    let (halves, mut left) = (doublings.less(N::zero()), doublings.abs());
    for bit in (0..exponent_bits).rev() {
        let step = N::constant((1 << bit) as f64);
        let factor =
            N::select(halves, N::constant(power_of_two(-(1 << bit))), N::constant(power_of_two(1 << bit)));
        let takes = left.at_least(step);
        (power, left) = (power * N::select(takes, factor, one), left - step.only_if(takes));
    }
    power.only_if(x.at_least(N::constant(least)))
}

#[inline(always)]
pub fn logarithm<N: Number>(x: N) -> N {
    let Method { ln_2, exponent_bits, lift, logarithm_terms, .. } = const { Method::of(N::Real::PRECISION) };
    let (one, half) = (N::constant(1.0), N::constant(0.5));
    let positive = N::select(has_root(x), x, one);
    let is_small = positive.less(one);
    let mut mantissa = positive * N::select(is_small, N::constant(power_of_two(lift)), one);
    let mut exponent = N::constant(-lift as f64).only_if(is_small);
    for bit in (0..exponent_bits).rev() {
        let takes = mantissa.at_least(N::constant(power_of_two(1 << bit)));
        mantissa = mantissa * N::select(takes, N::constant(power_of_two(-(1 << bit))), one);
        exponent = exponent + N::constant((1 << bit) as f64).only_if(takes);
    }
    let is_high = mantissa.greater(N::constant(SQRT_2));
    let (excess, exponent) =
        (mantissa * N::select(is_high, half, one) - one, exponent + one.only_if(is_high));

    // ln(1 + f) = 2 artanh s, for s = f / (2 + f). It is arranged so that the error of s counts only beside f².
    let ratio = excess * (N::constant(2.0) + excess).inverse();
    let (squared, half_square) = (ratio * ratio, half * excess * excess);
    let mut series = N::zero();
    for term in (1..logarithm_terms as usize + 1).rev() {
        series = (series + N::constant(SERIES[term][1])) * squared;
    }
    let small = ratio * (half_square + series) + exponent * N::constant(ln_2[1]);
    exponent * N::constant(ln_2[0]) + (excess - (half_square - small))
}
