//! The operations that a formula is made of. Each takes finite values to a finite one that is not subnormal.

use crate::{Number, Real};

/// What an [`Operation`] does with its operands `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the rest are what they are called")]
pub enum Code {
    /// Loads the number whose place in its tape is `a` + 256 `b`.
    Constant,
    /// Likewise, a number that may change between steps.
    Parameter,
    Negate,
    Inverse,
    InverseRoot,
    Absolute,
    Exponential,
    Logarithm,
    Sine,
    Cosine,
    Add,
    Subtract,
    Multiply,
    Power,
    Minimum,
    Maximum,
    /// 1 if `a < b`, and otherwise 0. The next two are like it.
    Less,
    AtMost,
    Equal,
    /// `b` unless `a` is zero, and then `c`.
    Choose,
}

/// What to do, the register for the result, and the registers of the operands. The result's is none of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation(pub Code, pub u8, pub [u8; 3]);

/// What a formula keeps of a result.
#[inline(always)]
pub fn tamed<N: Number>(value: N) -> N {
    value.limited_to(N::Real::HUGE).unless_subnormal()
}

impl Code {
    /// How many registers it reads.
    pub const fn operands(self) -> usize {
        use Code::*;
        match self {
            Constant | Parameter => 0,
            Negate | Inverse | InverseRoot | Absolute | Exponential | Logarithm | Sine | Cosine => 1,
            Add | Subtract | Multiply | Power | Minimum | Maximum | Less | AtMost | Equal => 2,
            Choose => 3,
        }
    }

    /// Its result. One that loads a number is handed that as `a`.
    #[inline(always)]
    pub fn apply<N: Number>(self, a: N, b: N, c: N) -> N {
        match self {
            Self::Constant | Self::Parameter => a.unless_subnormal(),
            Self::Negate => -a,
            Self::Inverse => a.inverse().limited_to(N::Real::HUGE),
            Self::InverseRoot => a.inverse_sqrt(),
            Self::Absolute => a.abs(),
            Self::Exponential => exponential(a),
            Self::Logarithm => logarithm(a),
            Self::Sine => a.sine().unless_subnormal(),
            Self::Cosine => a.cosine(),
            Self::Add => tamed(a + b),
            Self::Subtract => tamed(a - b),
            Self::Multiply => tamed(a * b),
            Self::Power => power(a, b),
            Self::Minimum => a.smaller(b),
            Self::Maximum => a.larger(b),
            Self::Less => N::constant(1.0).only_if(a.less(b)),
            Self::AtMost => N::constant(1.0).only_if(a.at_most(b)),
            Self::Equal => N::constant(1.0).only_if(a.equals(b)),
            Self::Choose => N::select(a.equals(N::zero()), c, b),
        }
    }
}

#[inline(always)]
fn exponential<N: Number>(x: N) -> N {
    N::apart(
        #[inline(always)]
        move || x.exponential().limited_to(N::Real::HUGE),
    )
}

#[inline(always)]
fn logarithm<N: Number>(x: N) -> N {
    N::apart(
        #[inline(always)]
        move || x.logarithm(),
    )
}

/// A negative base needs a whole exponent, and zero has no power but its zeroth. Otherwise the result is zero.
#[inline(always)]
fn power<N: Number>(base: N, exponent: N) -> N {
    let (zero, half) = (N::zero(), exponent * N::constant(0.5));
    let size = exponential(tamed(exponent * logarithm(base.abs())));
    let (is_negative, is_whole) = (base.less(zero), exponent.floor().equals(exponent));
    let exists = crate::portable::invertible(base) & (is_whole | !is_negative) | exponent.equals(zero);
    N::select(is_negative & !half.floor().equals(half), -size, size).only_if(exists)
}
