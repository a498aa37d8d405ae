//! A sum with no rounding, whose value therefore depends on no order: a fixed-point number as wide as the range of `f64`.
//!
//! Neal, *Fast exact summation using small and large superaccumulators* (2015).

use crate::spread::Team;

/// Each digit holds 32 bits, and has as many to spare for carries.
const DIGITS: usize = 67;
const LEAST_EXPONENT: i32 = -1074;
/// The carries are passed on after this many terms, long before a digit could overflow.
const PATIENCE: u32 = 1 << 29;

#[derive(Clone, Debug)]
pub struct ExactSum {
    digits: [i64; DIGITS],
    terms: u32,
    /// How many terms were infinite or no number.
    wild: u64,
}

impl Default for ExactSum {
    fn default() -> Self {
        Self { digits: [0; DIGITS], terms: 0, wild: 0 }
    }
}

impl ExactSum {
    pub fn add(&mut self, term: f64) {
        if !term.is_finite() {
            return self.wild += 1;
        }
        let (exponent, fraction) = ((term.to_bits() << 1 >> 53) as usize, term.to_bits() << 12 >> 12);
        let place = exponent.max(1) - 1;
        let shifted = u128::from(fraction | u64::from(exponent > 0) << 52) << (place % 32);
        for (part, digit) in self.digits[place / 32..][..3].iter_mut().enumerate() {
            *digit += i64::from((shifted >> (32 * part)) as u32) * if term < 0.0 { -1 } else { 1 };
        }
        self.terms += 1;
        if self.terms == PATIENCE {
            self.carry();
        }
    }

    pub fn join(mut self, mut other: Self) -> Self {
        other.carry();
        self.digits.iter_mut().zip(other.digits).for_each(|(own, other)| *own += other);
        self.wild += other.wild;
        self.carry();
        self
    }

    /// The sum of all members' terms, to within a unit in the last place. It is no number if any term was not finite.
    pub fn total(mut self, team: &dyn Team) -> f64 {
        self.carry();
        let mut words: Vec<_> = self.digits.iter().map(|&digit| digit as u64).chain([self.wild]).collect();
        team.add_up(&mut words);
        self.digits = std::array::from_fn(|place| words[place] as i64);
        self.carry();
        let sign = if self.digits[DIGITS - 1] < 0 { -1 } else { 1 };
        self.digits.iter_mut().for_each(|digit| *digit *= sign);
        self.carry();
        let worth = |(place, digit): (i32, i64)| libm::ldexp(digit as f64, 32 * place + LEAST_EXPONENT);
        if words[DIGITS] > 0 {
            f64::NAN
        } else {
            sign as f64 * (0..).zip(self.digits).map(worth).sum::<f64>()
        }
    }

    /// Leaves every digit but the highest between 0 and 2³².
    fn carry(&mut self) {
        for place in 1..DIGITS {
            self.digits[place] += self.digits[place - 1] >> 32;
            self.digits[place - 1] &= 0xFFFF_FFFF;
        }
        self.terms = 0;
    }
}

impl FromIterator<f64> for ExactSum {
    fn from_iter<All: IntoIterator<Item = f64>>(terms: All) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::spread::Alone;

    fn sum(terms: &[f64]) -> f64 {
        terms.iter().copied().collect::<ExactSum>().total(&Alone)
    }

    #[test]
    fn nothing_is_rounded_away() {
        assert_eq!(sum(&[f64::MAX, 5e-324, 1e100, -f64::MAX, -1e100]), 5e-324);
        assert_eq!(sum(&[1e16, -1.5, -1e16]), -1.5);
        assert_eq!(sum(&[]), 0.0);
        assert!(sum(&[1.0, f64::INFINITY]).is_nan());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn all_but_one_term_cancel_in_any_order(
            kept in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::NEGATIVE,
            others in prop::collection::vec(prop::num::f64::NORMAL | prop::num::f64::NEGATIVE, 0..40),
        ) {
            let first: ExactSum = others.iter().copied().chain([kept]).collect();
            prop_assert_eq!(first.join(others.iter().rev().map(|term| -term).collect()).total(&Alone), kept);
        }
    }
}
