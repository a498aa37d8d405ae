//! The `f32` of a graphics card that has no subnormals, to find without one any result that they shape.

use std::ops::{Add, Mul, Neg, Sub};

use motes_core::portable::{Bits32, Sealed};
use motes_core::{Number, Precision, Real};

/// An `f32` that becomes zero wherever it would be subnormal. Any law or scalar world runs on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Flushing(f32);

impl Flushing {
    /// It looks at the result before rounding, as the most eager devices do.
    fn new(exact: f64, rounded: f32) -> Self {
        Self(if exact.abs() < f32::MIN_POSITIVE.into() { 0f32.copysign(rounded) } else { rounded })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Flushing {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self::new(self.to_f64().$method(other.to_f64()), self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul);

impl Neg for Flushing {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sealed for Flushing {}

impl Number for Flushing {
    type Real = Self;
    type Mask = bool;

    fn constant(value: f64) -> Self {
        Self::new(value, value as f32)
    }
    fn less(self, other: Self) -> bool {
        self < other
    }
    fn at_most(self, other: Self) -> bool {
        self <= other
    }
    fn equals(self, other: Self) -> bool {
        self == other
    }
    fn select(mask: bool, then: Self, otherwise: Self) -> Self {
        if mask { then } else { otherwise }
    }
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    motes_core::portable_roots!();
}

impl Bits32 for Flushing {
    fn guess(self, magic: u32, shift: u32) -> Self {
        Self::constant(self.0.guess(magic, shift).into())
    }
}

impl Real for Flushing {
    const PRECISION: Precision = f32::PRECISION;
    const ZERO: Self = Self(0.0);
    const FLUSH: f64 = f32::FLUSH;
    const LIMIT: f64 = f32::LIMIT;
    const SAME_POINT: f64 = f32::SAME_POINT;
    const HUGE: f64 = <f32 as Real>::HUGE;
    const TINY: f64 = f32::TINY;

    fn to_f64(self) -> f64 {
        self.0.into()
    }
    fn to_i32(self) -> i32 {
        self.0 as i32
    }
}
