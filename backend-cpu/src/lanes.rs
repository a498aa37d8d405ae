//! The number types that run the core's laws on several bodies at once.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};

use fearless_simd::prelude::*;
use motes_core::portable::{self, Bits32, Sealed};
use motes_core::space::Space;
use motes_core::{Mask, Number, Real, Vector};

use crate::bodies::Column;
use crate::instructions::Token;
use crate::several::{Eight, Several};

/// The most lanes in a vector. Storage that is read by the vector has this many spare places.
pub(crate) const WIDEST: usize = 16;

/// A [`Number`] with one body in each lane.
pub(crate) trait Lanes: Number {
    const WIDTH: usize;
    /// Eight of these at once, or just one where that gains nothing.
    type Several: Several<Self>;

    fn splat(value: Self::Real) -> Self;
    /// Reads the first `WIDTH` values.
    fn load(values: &[Self::Real]) -> Self;
    /// Writes the first `WIDTH` values.
    fn store(self, values: &mut [Self::Real]);
    /// One bit for each lane, the first lowest.
    fn bits(mask: Self::Mask) -> u32;
    /// Each lane takes the value of the one above, and the highest takes `entering`.
    fn shift(self, entering: Self::Real) -> Self;
    fn lowest(self) -> Self::Real;
    /// Writes the whole parts of values that fit `i32`.
    fn truncate(self, whole: &mut [i32]);
    /// The value in each lane.
    fn values(&mut self) -> &mut [Self::Real];

    /// Asks for the line of the cache that an item starts in, without waiting for it.
    #[inline(always)]
    fn prefetch<I>(_: &I) {}

    /// Four vectors from a row of four for each lane.
    #[inline(always)]
    fn gather(row: impl Fn(usize) -> [Self::Real; 4]) -> [Self; 4] {
        let mut columns = [Self::zero(); 4];
        for lane in 0..Self::WIDTH {
            for (column, value) in columns.iter_mut().zip(row(lane)) {
                column.values()[lane] = value;
            }
        }
        columns
    }

    /// The reverse of [`gather`](Self::gather).
    #[inline(always)]
    fn scatter([mut a, mut b, mut c, mut d]: [Self; 4], mut put: impl FnMut(usize, [Self::Real; 4])) {
        for lane in 0..Self::WIDTH {
            put(lane, [a.values()[lane], b.values()[lane], c.values()[lane], d.values()[lane]]);
        }
    }

    /// Packs those of the first `WIDTH` values whose bit is set into `kept`, which has `WIDEST` places.
    #[inline(always)]
    fn keep(values: &[u32], mut bits: u32, kept: &mut [u32]) {
        let mut count = 0;
        for &value in &values[..Self::WIDTH] {
            kept[count] = value;
            count += (bits & 1) as usize;
            bits >>= 1;
        }
    }

    /// One bit for each of the first `WIDTH` words, set where the word has any bit of `flag`.
    #[inline(always)]
    fn flagged(words: &[u32], flag: u32) -> u32 {
        let mut bits = 0;
        for lane in 0..Self::WIDTH {
            bits |= u32::from(words[lane] & flag != 0) << lane;
        }
        bits
    }
}

/// Each lane's number, from `first` up.
#[inline(always)]
pub(crate) fn numbered<L: Lanes>(first: usize) -> L {
    let mut numbers = L::zero();
    for (lane, number) in numbers.values().iter_mut().enumerate() {
        *number = L::Real::constant(lane as f64);
    }
    numbers + L::constant(first as f64)
}

/// The bits of the first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u32 {
    (1 << count.min(WIDEST)) - 1
}

/// Where each vector starts among `count` of `N` places. The compiler sees that all lie within the `N`.
#[inline(always)]
pub(crate) fn vectors<L: Lanes, const N: usize>(count: usize) -> impl Iterator<Item = usize> + use<L, N> {
    (0..count.min(N).div_ceil(L::WIDTH)).map(|vector| vector * L::WIDTH)
}

#[inline(always)]
pub(crate) fn splat<L: Lanes, const D: usize>(vector: Vector<L::Real, D>) -> Vector<L, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| L::splat(vector[axis]),
    )
}

#[inline(always)]
pub(crate) fn splat_space<L: Lanes, const D: usize>(
    space: &Option<Space<L::Real, D>>,
) -> Option<Space<L, D>> {
    Some(space.as_ref()?.map(
        #[inline(always)]
        |value| L::splat(value),
    ))
}

/// The vector in one lane.
#[inline(always)]
pub(crate) fn lane<L: Lanes, const D: usize>(vectors: &mut Vector<L, D>, lane: usize) -> Vector<L::Real, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| vectors[axis].values()[lane],
    )
}

/// The greatest value in any lane, or zero.
#[inline(always)]
pub(crate) fn greatest<L: Lanes>(mut values: L) -> f64 {
    let mut greatest = L::Real::ZERO;
    for &value in &*values.values() {
        greatest = greatest.larger(value);
    }
    greatest.to_f64()
}

/// Reads a vector of each lane from one column for each axis.
#[inline(always)]
pub(crate) fn load<L: Lanes, const D: usize>(
    columns: &[impl AsRef<[L::Real]>; D],
    at: usize,
) -> Vector<L, D> {
    Vector::from_fn(
        #[inline(always)]
        |axis| L::load(&columns[axis].as_ref()[at..]),
    )
}

#[inline(always)]
pub(crate) fn store<L: Lanes, const D: usize>(
    vector: Vector<L, D>,
    columns: &mut [impl AsMut<[L::Real]>; D],
    at: usize,
) {
    for axis in 0..D {
        vector[axis].store(&mut columns[axis].as_mut()[at..]);
    }
}

/// A precision, which is also the lanes of the scalar instruction set.
pub(crate) trait Scalar: Real + Lanes + UnwindSafe + RefUnwindSafe {
    type On<S: Token>: Lanes<Real = Self>;
    const ZEROS: &'static Column<Self>;

    /// A normal number that rises with an index.
    fn ordinal(index: usize) -> Self;
}

/// One vector register.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Token, T: Register>(T::Vector<S>);

#[derive(Clone, Copy)]
pub(crate) struct WideMask<M>(M);

pub(crate) trait Register: Copy {
    type Vector<S: Token>: SimdFloat<S>;
}

macro_rules! forward {
    ($operator:ident::$method:ident($($other:ident)?) for Wide) => {
        impl<S: Token, T: Register> $operator for Wide<S, T> {
            forward!($method $($other)?);
        }
    };
    ($operator:ident::$method:ident($($other:ident)?) for WideMask) => {
        impl<M: $operator<Output = M>> $operator for WideMask<M> {
            forward!($method $($other)?);
        }
    };
    ($method:ident $($other:ident)?) => {
        type Output = Self;
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            Self(self.0.$method($($other.0)?))
        }
    };
}

forward!(Add::add(other) for Wide);
forward!(Sub::sub(other) for Wide);
forward!(Mul::mul(other) for Wide);
forward!(Neg::neg() for Wide);
forward!(BitAnd::bitand(other) for WideMask);
forward!(BitOr::bitor(other) for WideMask);
forward!(Not::not() for WideMask);

impl<M> Sealed for WideMask<M> {}
impl<M: Copy + BitAnd<Output = M> + BitOr<Output = M> + Not<Output = M>> Mask for WideMask<M> {}

impl<S: Token, T: Register> Sealed for Wide<S, T> {}

macro_rules! precision {
    ($real:ident, $bits:ident, $vector:ident, $mask:ident, { $($roots:tt)* }, { $($integers:tt)* }) => {
        impl Register for $real {
            type Vector<S: Token> = S::$vector;
        }

        impl Scalar for $real {
            type On<S: Token> = Wide<S, $real>;
            const ZEROS: &Column<Self> = &Column::ZERO;

            #[inline(always)]
            fn ordinal(index: usize) -> Self {
                Self::from_bits(Self::MIN_POSITIVE.to_bits() + index as $bits)
            }
        }

        impl Lanes for $real {
            const WIDTH: usize = 1;
            type Several = Self;

            #[inline(always)]
            fn splat(value: Self) -> Self {
                value
            }
            #[inline(always)]
            fn load(values: &[Self]) -> Self {
                values[0]
            }
            #[inline(always)]
            fn store(self, values: &mut [Self]) {
                values[0] = self;
            }
            #[inline(always)]
            fn bits(mask: bool) -> u32 {
                mask.into()
            }
            #[inline(always)]
            fn shift(self, entering: Self) -> Self {
                entering
            }
            #[inline(always)]
            fn lowest(self) -> Self {
                self
            }
            #[inline(always)]
            fn truncate(self, whole: &mut [i32]) {
                whole[0] = self.to_i32();
            }
            #[inline(always)]
            fn values(&mut self) -> &mut [Self] {
                std::slice::from_mut(self)
            }
        }

        impl<S: Token> Number for Wide<S, $real> {
            type Real = $real;
            type Mask = WideMask<S::$mask>;

            #[inline(always)]
            fn constant(value: f64) -> Self {
                Self::splat(value as $real)
            }
            #[inline(always)]
            fn less(self, other: Self) -> Self::Mask {
                WideMask(self.0.simd_lt(other.0))
            }
            #[inline(always)]
            fn at_most(self, other: Self) -> Self::Mask {
                WideMask(self.0.simd_le(other.0))
            }
            #[inline(always)]
            fn equals(self, other: Self) -> Self::Mask {
                WideMask(self.0.simd_eq(other.0))
            }
            #[inline(always)]
            fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self {
                Self(mask.0.select(then.0, otherwise.0))
            }
            #[inline(never)]
            fn apart<R>(part: impl FnOnce() -> R) -> R {
                S::witnessed().vectorize(part)
            }
            #[inline(always)]
            fn anywhere(mask: Self::Mask) -> bool {
                Self::bits(mask) != 0
            }
            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }
            #[inline(always)]
            fn floor(self) -> Self {
                Self(self.0.floor())
            }
            #[inline(always)]
            fn limited_to(self, most: f64) -> Self {
                Self(self.0.min(Self::constant(most).0).max(Self::constant(-most).0))
            }
            $($roots)*
        }

        impl<S: Token> Lanes for Wide<S, $real> {
            const WIDTH: usize = S::$vector::LEN;

            #[inline(always)]
            fn splat(value: $real) -> Self {
                Self(S::$vector::splat(S::witnessed(), value))
            }
            #[inline(always)]
            fn load(values: &[$real]) -> Self {
                Self(S::$vector::from_slice(S::witnessed(), &values[..Self::WIDTH]))
            }
            #[inline(always)]
            fn store(self, values: &mut [$real]) {
                self.0.store_slice(&mut values[..Self::WIDTH]);
            }
            #[inline(always)]
            fn bits(mask: Self::Mask) -> u32 {
                mask.0.to_bitmask() as u32
            }
            #[inline(always)]
            fn shift(self, entering: $real) -> Self {
                Self(self.0.slide::<1>(Self::splat(entering).0))
            }
            #[inline(always)]
            fn lowest(self) -> $real {
                self.0[0]
            }
            #[inline(always)]
            fn values(&mut self) -> &mut [$real] {
                self.0.as_mut_slice()
            }
            #[inline(always)]
            fn prefetch<I>(item: &I) {
                S::witnessed().prefetch(std::ptr::from_ref(item).cast());
            }
            $($integers)*
        }
    };
}

precision!(
    f32,
    u32,
    f32s,
    mask32s,
    {
        motes_core::portable_roots!();

        /// Magnitudes are in the order of their bits, which are quicker to compare.
        #[inline(always)]
        fn unless_under(self, least: f64) -> Self {
            let magnitude = self.0.to_bits() & 0x7FFF_FFFF;
            let signed = magnitude.bitcast::<S::i32s>();
            Self::select(WideMask(signed.simd_gt((least as f32).to_bits() as i32 - 1)), self, Self::zero())
        }
    },
    {
        type Several = Eight<Self>;

        #[inline(always)]
        fn gather(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
            let mut rows = [Self::zero().0; 4];
            for (lane, rows) in rows.iter_mut().enumerate() {
                *rows = S::join(
                    #[inline(always)]
                    |block| row(4 * block + lane).simd_into(S::witnessed()),
                );
            }
            let [a, b, c, d] = S::witnessed().transpose(rows);
            [Self(a), Self(b), Self(c), Self(d)]
        }
        #[inline(always)]
        fn scatter([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
            let rows = S::witnessed().transpose([a.0, b.0, c.0, d.0]);
            for lane in 0..Self::WIDTH {
                put(lane, rows[lane % 4].as_slice().as_chunks().0[lane / 4]);
            }
        }
        #[inline(always)]
        fn truncate(self, whole: &mut [i32]) {
            self.0.to_int::<S::i32s>().store_slice(&mut whole[..Self::WIDTH]);
        }
        #[inline(always)]
        fn keep(values: &[u32], bits: u32, kept: &mut [u32]) {
            let values = S::u32s::from_slice(S::witnessed(), &values[..Self::WIDTH]);
            values
                .compress(S::mask32s::from_bitmask(S::witnessed(), bits.into()))
                .store_slice(&mut kept[..Self::WIDTH]);
        }
        #[inline(always)]
        fn flagged(words: &[u32], flag: u32) -> u32 {
            (S::u32s::from_slice(S::witnessed(), &words[..Self::WIDTH]) & flag).simd_ne(0).to_bitmask() as u32
        }
    }
);

precision!(
    f64,
    u64,
    f64s,
    mask64s,
    {
        #[inline(always)]
        fn inverse(self) -> Self {
            Self(Self::splat(1.0).0 / self.0).only_if(portable::invertible(self))
        }
        #[inline(always)]
        fn inverse_sqrt(self) -> Self {
            self.inverse_sqrt_quick().only_if(portable::has_root(self))
        }
        #[inline(always)]
        fn inverse_sqrt_quick(self) -> Self {
            Self(Self::splat(1.0).0 / self.0.sqrt())
        }
    },
    {
        type Several = Self;

        #[inline(always)]
        fn truncate(self, whole: &mut [i32]) {
            for lane in 0..Self::WIDTH {
                whole[lane] = self.0[lane].to_i32();
            }
        }
    }
);

impl<S: Token> Bits32 for Wide<S, f32> {
    #[inline(always)]
    fn guess(self, magic: u32, shift: u32) -> Self {
        Self(S::f32s::from_bits(S::u32s::splat(S::witnessed(), magic) - (self.0.to_bits() >> shift)))
    }
}
