//! The number type that records.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

use motes_core::portable::{Bits32, Sealed};
use motes_core::{Mask, Number};

use super::tape::{self, Operation, Place, push};

/// An `f32` in the law that is being recorded.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub(super) Place);

/// A `bool` in the law that is being recorded.
#[derive(Clone, Copy, Debug)]
pub struct Flag(pub(super) Place);

macro_rules! operator {
    ($type:ty, $trait:ident, $method:ident, $kind:ident, $sign:literal) => {
        impl $trait for $type {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(push(Operation::$kind(self.0, $sign, other.0)))
            }
        }
    };
    ($type:ty, $trait:ident, $method:ident, $kind:ident) => {
        impl $trait for $type {
            type Output = Self;
            fn $method(self) -> Self {
                Self(push(Operation::$kind(self.0)))
            }
        }
    };
}

operator!(Float, Add, add, Arithmetic, '+');
operator!(Float, Sub, sub, Arithmetic, '-');
operator!(Float, Mul, mul, Arithmetic, '*');
operator!(Float, Neg, neg, Negate);
operator!(Flag, BitAnd, bitand, Logic, '&');
operator!(Flag, BitOr, bitor, Logic, '|');
operator!(Flag, Not, not, Not);

impl Sealed for Flag {}
impl Mask for Flag {}

impl Sealed for Float {}

impl Number for Float {
    type Real = f32;
    type Mask = Flag;

    fn constant(value: f64) -> Self {
        Self(push(Operation::Constant((value as f32).to_bits())))
    }
    fn parameter(value: f64) -> Self {
        Self(tape::parameter(value as f32))
    }
    fn less(self, other: Self) -> Flag {
        Flag(push(Operation::Compare(self.0, "<", other.0)))
    }
    fn at_most(self, other: Self) -> Flag {
        Flag(push(Operation::Compare(self.0, "<=", other.0)))
    }
    fn equals(self, other: Self) -> Flag {
        Flag(push(Operation::Compare(self.0, "==", other.0)))
    }
    fn select(mask: Flag, then: Self, otherwise: Self) -> Self {
        Self(push(Operation::Select { mask: mask.0, then: then.0, otherwise: otherwise.0 }))
    }
    fn abs(self) -> Self {
        Self(push(Operation::Abs(self.0)))
    }
    fn floor(self) -> Self {
        Self(push(Operation::Floor(self.0)))
    }
    fn beyond(self, limit: f64) -> Flag {
        Flag(push(Operation::Beyond { of: self.0, limit: (limit as f32).to_bits() }))
    }
    fn repeat_while<const K: usize>(
        most: u32,
        going: Flag,
        state: [Self; K],
        turn: impl Fn([Self; K]) -> ([Self; K], Flag),
    ) -> [Self; K] {
        let after = tape::record_loop(most, going.0, state.map(|value| value.0), |state| {
            let (next, goes_on) = turn(state.map(Self));
            (next.map(|value| value.0), goes_on.0)
        });
        after.map(Self)
    }
    motes_core::portable_roots!();
}

impl Bits32 for Float {
    fn guess(self, magic: u32, shift: u32) -> Self {
        Self(push(Operation::Guess { of: self.0, magic, shift }))
    }
}
