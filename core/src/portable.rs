//! `f32` reciprocals and roots from `+ - *` alone, for a backend's own [`Number`] type.
//!
//! Hardware division and roots may round differently on each GPU, so these start from an integer guess
//! and refine it with Newton steps.

use crate::{Number, Real};

/// Keeps [`Number`] and its masks to the types that backends supply, so that they can gain operations.
pub trait Sealed {}

/// The one integer operation that the `f32` routines need.
pub trait Bits32: Number {
    /// The float whose bits are `magic - (self's bits >> shift)`, wrapping.
    fn guess(self, magic: u32, shift: u32) -> Self;
}

/// Implements the reciprocal and roots of [`Number`] for a type that has [`Bits32`].
#[doc(hidden)]
#[macro_export]
macro_rules! portable_roots {
    () => {
        #[inline(always)]
        fn inverse(self) -> Self {
            $crate::portable::inverse(self)
        }
        #[inline(always)]
        fn inverse_sqrt(self) -> Self {
            $crate::portable::inverse_sqrt(self)
        }
        #[inline(always)]
        fn inverse_sqrt_quick(self) -> Self {
            $crate::portable::inverse_sqrt_quick(self)
        }
    };
}

/// Where [`Number::inverse`] is not zero.
#[inline(always)]
pub fn invertible<N: Number>(x: N) -> N::Mask {
    has_root(x.abs())
}

/// Where [`Number::inverse_sqrt`] is not zero.
#[inline(always)]
pub fn has_root<N: Number>(x: N) -> N::Mask {
    x.at_least(N::constant(N::Real::TINY))
}

/// [`Number::inverse`] in `f32`.
#[inline(always)]
pub fn inverse<N: Bits32>(x: N) -> N {
    let two = N::constant(2.0);
    let y = x.guess(0x7EF3_11C7, 0).only_if(invertible(x));
    let y = y * (two - x * y);
    let y = y * (two - x * y);
    // Adding the correction, rather than scaling by it, makes powers of two exact.
    y + y * (N::constant(1.0) - x * y)
}

/// Two Newton steps with constants that centre the error on zero: at most 8e-7.
#[inline(always)]
pub fn inverse_sqrt_quick<N: Bits32>(x: N) -> N {
    let half = N::constant(0.5) * x;
    let y = x.guess(0x5F37_6908, 1);
    let y = y * (N::constant(1.500_878_9) - half * y * y);
    y * (N::constant(1.500_000_6) - half * y * y)
}

/// [`Number::inverse_sqrt`] in `f32`.
#[inline(always)]
pub fn inverse_sqrt<N: Bits32>(x: N) -> N {
    let half = N::constant(0.5);
    let y = inverse_sqrt_quick(x);
    (y + y * (half - half * x * y * y)).only_if(has_root(x))
}
