//! Several vectors as one number. A law then interleaves their operations, which hides the latency of its
//! Newton steps far better than the processor's own reordering can.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

use motes_core::portable::{Bits32, Sealed};
use motes_core::{Mask, Number};

/// Some numbers of type `N`, side by side.
pub(crate) trait Several<N: Number>: Number<Real = N::Real> {
    const COUNT: usize;

    fn from_fn(part: impl Fn(usize) -> N) -> Self;
    fn part(self, index: usize) -> N;
}

impl<N: Number> Several<N> for N {
    const COUNT: usize = 1;

    #[inline(always)]
    fn from_fn(part: impl Fn(usize) -> N) -> N {
        part(0)
    }
    #[inline(always)]
    fn part(self, _: usize) -> N {
        self
    }
}

/// Two numbers, or two masks.
#[derive(Clone, Copy)]
pub(crate) struct Two<N>(N, N);

impl<N> Two<N> {
    #[inline(always)]
    fn half(self, bit: usize) -> N {
        if bit == 0 { self.0 } else { self.1 }
    }
}

pub(crate) type Eight<N> = Two<Two<Two<N>>>;

impl<N: Bits32> Several<N> for Eight<N> {
    const COUNT: usize = 8;

    #[inline(always)]
    fn from_fn(part: impl Fn(usize) -> N) -> Self {
        let lower = Two(Two(part(0), part(1)), Two(part(2), part(3)));
        Two(lower, Two(Two(part(4), part(5)), Two(part(6), part(7))))
    }
    #[inline(always)]
    fn part(self, index: usize) -> N {
        self.half(index & 4).half(index & 2).half(index & 1)
    }
}

macro_rules! on_both {
    (impl $operator:ident::$method:ident($($other:ident)?)) => {
        impl<N: $operator<Output = N>> $operator for Two<N> {
            type Output = Self;
            on_both!($method($($other)?) -> Self);
        }
    };
    ($method:ident($($other:ident)?) -> $output:ty) => {
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> $output {
            Two(self.0.$method($($other.0)?), self.1.$method($($other.1)?))
        }
    };
}

on_both!(impl Add::add(other));
on_both!(impl Sub::sub(other));
on_both!(impl Mul::mul(other));
on_both!(impl Neg::neg());
on_both!(impl BitAnd::bitand(other));
on_both!(impl BitOr::bitor(other));
on_both!(impl Not::not());

impl<M: Mask> Mask for Two<M> {}

impl<N> Sealed for Two<N> {}

impl<N: Bits32> Number for Two<N> {
    type Real = N::Real;
    type Mask = Two<N::Mask>;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self(N::constant(value), N::constant(value))
    }
    #[inline(always)]
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self {
        Self(N::select(mask.0, then.0, otherwise.0), N::select(mask.1, then.1, otherwise.1))
    }
    on_both!(less(other) -> Self::Mask);
    on_both!(at_most(other) -> Self::Mask);
    on_both!(equals(other) -> Self::Mask);
    on_both!(abs() -> Self);
    on_both!(floor() -> Self);
    motes_core::portable_roots!();
}

impl<N: Bits32> Bits32 for Two<N> {
    #[inline(always)]
    fn guess(self, magic: u32, shift: u32) -> Self {
        Self(self.0.guess(magic, shift), self.1.guess(magic, shift))
    }
}
