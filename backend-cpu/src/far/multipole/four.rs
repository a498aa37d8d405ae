//! Four vectors as one number. A loop over a table of terms then pays for each entry once in four, and has four
//! sums in flight.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

use motes_core::portable::Sealed;
use motes_core::{Mask, Number};

/// Four numbers, or four masks.
#[derive(Clone, Copy)]
pub(super) struct Four<N>(pub [N; 4]);

macro_rules! on_each {
    (impl $operator:ident::$method:ident($($other:ident)?)) => {
        impl<N: Copy + $operator<Output = N>> $operator for Four<N> {
            type Output = Self;
            on_each!($method($($other)?) -> Self);
        }
    };
    ($method:ident($($other:ident)?) -> $output:ty) => {
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> $output {
            let [a, b, c, d] = self.0;
            Four([a.$method($($other.0[0])?), b.$method($($other.0[1])?), c.$method($($other.0[2])?), d.$method($($other.0[3])?)])
        }
    };
}

on_each!(impl Add::add(other));
on_each!(impl Sub::sub(other));
on_each!(impl Mul::mul(other));
on_each!(impl Neg::neg());
on_each!(impl BitAnd::bitand(other));
on_each!(impl BitOr::bitor(other));
on_each!(impl Not::not());

impl<N> Sealed for Four<N> {}

impl<M: Mask> Mask for Four<M> {}

impl<N: Number> Number for Four<N> {
    type Real = N::Real;
    type Mask = Four<N::Mask>;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self([N::constant(value); 4])
    }
    #[inline(always)]
    fn select(mask: Self::Mask, then: Self, mut otherwise: Self) -> Self {
        for part in 0..4 {
            otherwise.0[part] = N::select(mask.0[part], then.0[part], otherwise.0[part]);
        }
        otherwise
    }
    on_each!(less(other) -> Self::Mask);
    on_each!(at_most(other) -> Self::Mask);
    on_each!(equals(other) -> Self::Mask);
    on_each!(abs() -> Self);
    on_each!(floor() -> Self);
    on_each!(inverse() -> Self);
    on_each!(inverse_sqrt() -> Self);
    on_each!(inverse_sqrt_quick() -> Self);
}
