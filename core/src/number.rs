//! The number trait that laws are written against, and its scalar implementations.

use core::fmt::Debug;
use core::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

use crate::portable::{self, Bits32, Sealed};
use crate::{exponential, sinusoid, subnormal};

/// The result of a comparison. Combine masks with `&`, `|` and `!`, and spend them in [`Number::select`].
///
/// Only backends implement it.
pub trait Mask: Sealed + Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {}

impl Sealed for bool {}
impl Mask for bool {}

/// A number whose every operation gives the same bits on every backend.
///
/// It may stand for one value, for a vector of lanes or for a line of a shader, so a law cannot branch
/// on it. Method names differ from those of `f32` (`recip`, `sqrt`, `min`) wherever the bits do.
///
/// ```
/// use motes_core::Number;
///
/// /// `if x > 1.0 { 1.0 / x } else { x }`, for every backend.
/// fn peak<N: Number>(x: N) -> N {
///     N::select(x.greater(N::constant(1.0)), x.inverse(), x)
/// }
///
/// assert_eq!([peak(0.5f32), peak(4.0)], [0.5, 0.25]);
/// ```
///
/// Only backends implement it, so it can gain operations.
pub trait Number:
    Sealed + Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// The precision of one value.
    type Real: Real;
    /// What comparisons give.
    type Mask: Mask;

    /// A value that never changes, rounded to this precision. A GPU compiles it into the shader.
    fn constant(value: f64) -> Self;

    /// A value that may change between steps, rounded to this precision. A GPU needs no new shader for it.
    #[inline(always)]
    fn parameter(value: f64) -> Self {
        Self::constant(value)
    }

    /// Whether `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// Whether `self <= other`.
    fn at_most(self, other: Self) -> Self::Mask;
    /// Whether `self == other`.
    fn equals(self, other: Self) -> Self::Mask;
    /// `then` where the mask holds, `otherwise` elsewhere. Both are always computed.
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The greatest whole number that is not above this one.
    fn floor(self) -> Self;
    /// `1 / self` to within two units in the last place. Zero gives zero.
    fn inverse(self) -> Self;
    /// `1 / √self` to within two units in the last place. Zero and negative values give zero.
    fn inverse_sqrt(self) -> Self;

    /// `1 / √self` of a positive value, to 1e-6 in `f32`. Mutual forces spend most of their time here.
    #[doc(hidden)]
    fn inverse_sqrt_quick(self) -> Self;

    /// Whether the magnitude is above `limit`, infinite or NaN, even where a compiler assumes the last
    /// two never occur.
    #[doc(hidden)]
    #[inline(always)]
    fn beyond(self, limit: f64) -> Self::Mask {
        !self.abs().at_most(Self::constant(limit))
    }

    /// +0 in place of a magnitude under `least`.
    #[doc(hidden)]
    #[inline(always)]
    fn unless_under(self, least: f64) -> Self {
        Self::select(self.abs().less(Self::constant(least)), Self::zero(), self)
    }

    /// +0 in place of an `f32` under [`subnormal::LEAST`](crate::subnormal::LEAST).
    #[doc(hidden)]
    #[inline(always)]
    fn unless_subnormal(self) -> Self {
        match Self::Real::PRECISION {
            Precision::F32 => self.unless_under(subnormal::LEAST),
            Precision::F64 => self,
        }
    }

    /// The nearest value whose magnitude is at most `most`. It is no NaN.
    #[doc(hidden)]
    #[inline(always)]
    fn limited_to(self, most: f64) -> Self {
        self.smaller(Self::constant(most)).larger(Self::constant(-most))
    }

    /// Whether the mask may hold in any lane. A law may skip work if not, but the answer must not show in its result.
    #[doc(hidden)]
    #[inline(always)]
    fn anywhere(_mask: Self::Mask) -> bool {
        true
    }

    /// Runs part of a law in a function of its own, which keeps a rare or large part out of an inner loop.
    #[doc(hidden)]
    #[inline(never)]
    fn apart<R>(part: impl FnOnce() -> R) -> R {
        part()
    }

    /// A loop of at most `most` turns. Each lane stops by itself: it keeps its state once a turn has said not to go on.
    #[doc(hidden)]
    #[inline(always)]
    fn repeat_while<const K: usize>(
        most: u32,
        mut going: Self::Mask,
        mut state: [Self; K],
        turn: impl Fn([Self; K]) -> ([Self; K], Self::Mask),
    ) -> [Self; K] {
        for _ in 0..most {
            if !Self::anywhere(going) {
                break;
            }
            let (next, goes_on) = turn(state);
            for part in 0..K {
                state[part] = Self::select(going, next[part], state[part]);
            }
            going = going & goes_on;
        }
        state
    }

    /// Zero.
    #[inline(always)]
    fn zero() -> Self {
        Self::constant(0.0)
    }

    /// Whether `self > other`.
    #[inline(always)]
    fn greater(self, other: Self) -> Self::Mask {
        other.less(self)
    }

    /// Whether `self >= other`.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self::Mask {
        other.at_most(self)
    }

    /// The smaller of two values.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// The larger of two values.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// This value where the mask holds, zero elsewhere.
    #[inline(always)]
    fn only_if(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// The square root. Zero and negative values give zero.
    #[inline(always)]
    fn root(self) -> Self {
        self * self.inverse_sqrt()
    }

    /// The sine of an angle in radians. It is good to the last place of 1 for angles up to 10⁴ (10⁸ in `f64`), and
    /// beyond that to the last place of the angle.
    #[inline(always)]
    fn sine(self) -> Self {
        sinusoid::sine_after(self, 0.0)
    }

    /// The cosine, as good as the [sine](Self::sine).
    #[inline(always)]
    fn cosine(self) -> Self {
        sinusoid::sine_after(self, 1.0)
    }

    /// e to this power, to within two units in the last place. It is zero below −86 (−708 in `f64`), and grows no
    /// more beyond 88 (709).
    #[inline(always)]
    fn exponential(self) -> Self {
        exponential::exponential(self)
    }

    /// The natural logarithm, to within two units in the last place. Zero and negative values give zero.
    #[inline(always)]
    fn logarithm(self) -> Self {
        exponential::logarithm(self)
    }
}

/// How many bits a world's numbers have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// `f32`, on every backend.
    #[default]
    F32,
    /// `f64`, on every backend but the GPU.
    F64,
}

/// One value of a [`Precision`]: `f32` or `f64`.
pub trait Real:
    Number<Real = Self, Mask = bool> + PartialOrd + Debug + Default + Send + Sync + 'static
{
    /// Which precision this is.
    const PRECISION: Precision;
    /// Zero, for constant data.
    const ZERO: Self;
    /// Smaller positions, velocities and turn rates become +0 at the end of a step. It lies far above
    /// the subnormals, which some devices keep and others drop.
    const FLUSH: f64;
    /// A position or velocity of greater magnitude is a blow-up.
    const LIMIT: f64;
    /// Two things that are closer than this are at the same point, and exert no pull.
    #[doc(hidden)]
    const SAME_POINT: f64;
    /// [`Number::inverse`] and [`Number::inverse_sqrt`] treat smaller magnitudes as zero.
    #[doc(hidden)]
    const TINY: f64;
    /// No value in a formula has a greater magnitude. Its inverse is found with no subnormal on the way.
    #[doc(hidden)]
    const HUGE: f64;

    /// The same value as `f64`, exactly.
    fn to_f64(self) -> f64;
    /// Rounds towards zero, and saturates.
    #[doc(hidden)]
    fn to_i32(self) -> i32;
}

pub(crate) const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

macro_rules! scalar_operations {
    ($real:ty, $floor:path) => {
        type Real = $real;
        type Mask = bool;

        #[inline(always)]
        fn constant(value: f64) -> Self {
            value as $real
        }
        #[inline(always)]
        fn less(self, other: Self) -> bool {
            self < other
        }
        #[inline(always)]
        fn at_most(self, other: Self) -> bool {
            self <= other
        }
        #[inline(always)]
        fn equals(self, other: Self) -> bool {
            self == other
        }
        #[inline(always)]
        fn select(mask: bool, then: Self, otherwise: Self) -> Self {
            if mask { then } else { otherwise }
        }
        #[inline(always)]
        fn anywhere(mask: bool) -> bool {
            mask
        }
        #[inline(always)]
        fn abs(self) -> Self {
            <$real>::abs(self)
        }
        #[inline(always)]
        fn floor(self) -> Self {
            $floor(self)
        }
    };
}

impl Sealed for f32 {}
impl Sealed for f64 {}

impl Number for f32 {
    scalar_operations!(f32, libm::floorf);
    crate::portable_roots!();

    /// By the exponent's bits, since a board may compare floats in software.
    #[inline(always)]
    fn unless_subnormal(self) -> Self {
        if self.to_bits() & 0x7F00_0000 == 0 { 0.0 } else { self }
    }
}

impl Bits32 for f32 {
    #[inline(always)]
    fn guess(self, magic: u32, shift: u32) -> Self {
        f32::from_bits(magic.wrapping_sub(self.to_bits() >> shift))
    }
}

impl Number for f64 {
    scalar_operations!(f64, libm::floor);

    #[inline(always)]
    fn inverse(self) -> Self {
        (1.0 / self).only_if(portable::invertible(self))
    }
    #[inline(always)]
    fn inverse_sqrt(self) -> Self {
        self.inverse_sqrt_quick().only_if(portable::has_root(self))
    }
    #[inline(always)]
    fn inverse_sqrt_quick(self) -> Self {
        1.0 / libm::sqrt(self)
    }
}

impl Real for f32 {
    const PRECISION: Precision = Precision::F32;
    const ZERO: Self = 0.0;
    const FLUSH: f64 = power_of_two(-60);
    const LIMIT: f64 = power_of_two(40);
    const SAME_POINT: f64 = power_of_two(-36);
    const TINY: f64 = power_of_two(-120);
    const HUGE: f64 = power_of_two(100);

    #[inline(always)]
    fn to_f64(self) -> f64 {
        f64::from(self)
    }
    #[inline(always)]
    fn to_i32(self) -> i32 {
        self as i32
    }
}

impl Real for f64 {
    const PRECISION: Precision = Precision::F64;
    const ZERO: Self = 0.0;
    const FLUSH: f64 = power_of_two(-400);
    const LIMIT: f64 = power_of_two(250);
    const SAME_POINT: f64 = power_of_two(-240);
    const TINY: f64 = power_of_two(-1000);
    const HUGE: f64 = power_of_two(1000);

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }
    #[inline(always)]
    fn to_i32(self) -> i32 {
        self as i32
    }
}
