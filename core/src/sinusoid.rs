//! The sine and the cosine of any angle. Cody and Waite, *Software manual for the elementary functions* (1980).

use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use crate::curvy::series::{cosine, sine};
use crate::{Number, Precision, Real};

const fn leading(value: f64, bits: u32) -> f64 {
    f64::from_bits(value.to_bits() & (u64::MAX << (53 - bits)))
}

/// π/2 in parts so short that their products with a count of quarter turns are exact.
const fn quarter_turn(precision: Precision) -> [f64; 4] {
    const BEYOND_F64: f64 = 6.123_233_995_736_766e-17;
    let bits = if matches!(precision, Precision::F32) { 11 } else { 26 };
    let first = leading(FRAC_PI_2, bits);
    let second = leading(FRAC_PI_2 - first, bits);
    let third = leading(FRAC_PI_2 - first - second, bits);
    [first, second, third, FRAC_PI_2 - first - second - third + BEYOND_F64]
}

/// The sine of `angle` and so many quarter turns more.
#[inline(always)]
pub fn sine_after<N: Number>(angle: N, quarters: f64) -> N {
    let (one, two) = (N::constant(1.0), N::constant(2.0));
    let turns = (angle * N::constant(FRAC_2_PI) + N::constant(0.5)).floor();
    let mut rest = angle;
    for part in const { quarter_turn(N::Real::PRECISION) } {
        rest = rest - turns * N::constant(part);
    }
    // Only an angle too large to reduce is out of this range.
    let rest = rest.smaller(one).larger(-one);
    let turns = turns + N::constant(quarters);
    let quadrant = turns - (turns * N::constant(0.25)).floor() * N::constant(4.0);
    let is_odd = (quadrant - two).abs().equals(one);
    let size = N::select(is_odd, cosine(rest), sine(rest));
    N::select(quadrant.less(two), size, -size)
}
