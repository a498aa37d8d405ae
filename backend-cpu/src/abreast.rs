//! Two vectors as one number, or two such pairs. A long law then has that many chains of operations in flight, and a loop over a table
//! pays for each entry once for all of them.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

use motes_core::portable::Sealed;
use motes_core::{Mask, Number, Vector};

use crate::lanes::Lanes;

/// Two numbers, or two masks. They are no array, as each operation of a law would then leave the compiler a loop to undo.
#[derive(Clone, Copy)]
pub(crate) struct Abreast<N>(pub N, pub N);

impl<N> Abreast<N> {
    #[inline(always)]
    pub fn half_mut(&mut self, is_second: bool) -> &mut N {
        if is_second { &mut self.1 } else { &mut self.0 }
    }
}

/// Reads two vectors in a row from one column for each axis.
#[inline(always)]
pub(crate) fn load<L: Lanes, const D: usize>(
    columns: &[impl AsRef<[L::Real]>; D],
    at: usize,
) -> Vector<Abreast<L>, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| {
            Abreast(L::load(&columns[axis].as_ref()[at..]), L::load(&columns[axis].as_ref()[at + L::WIDTH..]))
        },
    )
}

/// Two vectors as one.
#[inline(always)]
pub(crate) fn both<N: Number, const D: usize>(
    first: Vector<N, D>,
    second: Vector<N, D>,
) -> Vector<Abreast<N>, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| Abreast(first[axis], second[axis]),
    )
}

/// One of the vectors.
#[inline(always)]
pub(crate) fn half<N: Number, const D: usize>(
    mut vectors: Vector<Abreast<N>, D>,
    is_second: bool,
) -> Vector<N, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| *vectors[axis].half_mut(is_second),
    )
}

macro_rules! on_each {
    (impl $operator:ident::$method:ident($($other:ident)?)) => {
        impl<N: $operator<Output = N>> $operator for Abreast<N> {
            type Output = Self;
            on_each!($method($($other)?) -> Self);
        }
    };
    ($method:ident($($other:ident)?) -> $output:ty) => {
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> $output {
            Abreast(self.0.$method($($other.0)?), self.1.$method($($other.1)?))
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

impl<N> Sealed for Abreast<N> {}

impl<M: Mask> Mask for Abreast<M> {}

impl<N: Number> Number for Abreast<N> {
    type Real = N::Real;
    type Mask = Abreast<N::Mask>;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self(N::constant(value), N::constant(value))
    }
    #[inline(always)]
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self {
        Self(N::select(mask.0, then.0, otherwise.0), N::select(mask.1, then.1, otherwise.1))
    }
    #[inline(always)]
    fn apart<R>(part: impl FnOnce() -> R) -> R {
        N::apart(part)
    }
    #[inline(always)]
    fn anywhere(mask: Self::Mask) -> bool {
        N::anywhere(mask.0 | mask.1)
    }
    #[inline(always)]
    fn unless_under(self, least: f64) -> Self {
        Self(self.0.unless_under(least), self.1.unless_under(least))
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
