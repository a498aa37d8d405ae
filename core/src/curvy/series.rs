//! Trigonometry and the fifth root from portable operations, each to the precision of its number type.

use core::f64::consts::PI;

use crate::{Number, Precision, Real, motion};

const TERMS: usize = 18;

/// The Taylor coefficients (−1)ⁿ/(2n + first)!, for a `first` of 1 or 2.
const fn alternating(first: usize) -> [f64; TERMS] {
    let mut terms = [1.0 / first as f64; TERMS];
    let mut n = 1;
    while n < TERMS {
        terms[n] = -terms[n - 1] / ((2 * n + first - 1) * (2 * n + first)) as f64;
        n += 1;
    }
    terms
}

/// sin t / t, in powers of t².
pub(super) const SINE: [f64; TERMS] = alternating(1);
/// (1 − cos t) / t², in powers of t².
pub(super) const VERSINE: [f64; TERMS] = alternating(2);
/// asin t / t, in powers of t².
const ARCSINE: [f64; TERMS] = {
    let mut terms = [1.0; TERMS];
    let mut n = 1;
    while n < TERMS {
        terms[n] = terms[n - 1] * ((2 * n - 1) * (2 * n - 1)) as f64 / (2 * n * (2 * n + 1)) as f64;
        n += 1;
    }
    terms
};

/// The count that suits the precision.
#[inline(always)]
pub(super) fn count<N: Number>(single: usize, double: usize) -> usize {
    match N::Real::PRECISION {
        Precision::F32 => single,
        Precision::F64 => double,
    }
}

/// The first `terms` of a power series, by Horner's rule.
#[inline(always)]
pub(super) fn sum<N: Number>(coefficients: &[f64; TERMS], terms: usize, z: N) -> N {
    let mut total = N::constant(coefficients[terms - 1]);
    for done in 1..terms {
        total = total * z + N::constant(coefficients[terms - 1 - done]);
    }
    total
}

/// For angles up to π/2 either way.
#[inline(always)]
pub(crate) fn sine<N: Number>(angle: N) -> N {
    angle * sum(&SINE, count::<N>(7, 11), angle * angle)
}

/// For angles up to π/2 either way.
#[inline(always)]
pub(crate) fn cosine<N: Number>(angle: N) -> N {
    let z = angle * angle;
    N::constant(1.0) - z * sum(&VERSINE, count::<N>(6, 11), z)
}

/// The arccosines of `x` and of `−x`, which are π/2 ∓ asin x. They are exactly zero at the ends.
#[inline(always)]
pub(super) fn arccosines<N: Number>(x: N) -> (N, N) {
    let (one, two) = (N::constant(1.0), N::constant(2.0));
    // The series converges quickly for the sine of a quarter of the angle, which is at most 0.39.
    let half_sine = (N::constant(0.5) * (one - x.abs())).root();
    let quarter_sine = half_sine * (two + (two * (one + x.abs())).root()).inverse_sqrt();
    let acute =
        N::constant(4.0) * quarter_sine * sum(&ARCSINE, count::<N>(8, 18), quarter_sine * quarter_sine);
    let obtuse = N::constant(PI) - acute;
    let negative = x.less(N::zero());
    (N::select(negative, obtuse, acute), N::select(negative, acute, obtuse))
}

/// `x` to the power 0.2, from 0 to 1.
#[inline(always)]
pub(super) fn fifth_root<N: Number>(x: N) -> N {
    let one = N::constant(1.0);
    let (mut x, mut scale) = (motion::flush(x), one);
    // Powers of 32 bring x between 1/32 and 1, where its fourth root is a fair guess.
    let rungs = count::<N>(4, 7);
    for rung in 0..rungs {
        let root = (1u128 << (1 << (rungs - 1 - rung))) as f64;
        let power = root * root * root * root * root;
        let small = x.less(N::constant(1.0 / power));
        x = x * N::select(small, N::constant(power), one);
        scale = scale * N::select(small, N::constant(1.0 / root), one);
    }
    let mut inverse = N::constant(0.9) * x.root().inverse_sqrt();
    for _ in 0..count::<N>(4, 6) {
        let squared = inverse * inverse;
        inverse = inverse + N::constant(0.2) * inverse * (one - x * inverse * squared * squared);
    }
    (scale * inverse.inverse()).smaller(one)
}
