//! Forces that no subnormal can shape.
//!
//! A graphics card may keep a subnormal `f32` or flush it to zero, and the kick multiplies a force by `dt / mass`,
//! which can lift that difference into view. So wherever a force is formed or summed, every backend flushes. Results
//! that never were subnormal keep their bits, and so does all of `f64`, which only IEEE processors run.

use core::ops::{Add, Mul, Neg, Sub};

use crate::number::power_of_two;
use crate::portable::Sealed;
use crate::vector::each_axis;
use crate::{ForceLaw, Number, Particle, Precision, Real, Vector};

/// Twice the least normal `f32`. Devices also disagree about a result that rounds up to that one.
pub const LEAST: f64 = 2.0 * f32::MIN_POSITIVE as f64;

/// [`Number::unless_subnormal`] for each component.
#[inline(always)]
pub fn flush<N: Number, const D: usize>(vector: Vector<N, D>) -> Vector<N, D> {
    each_axis!(axis => vector[axis].unless_subnormal())
}

/// A sum of forces with one more. Two that nearly cancel can leave a subnormal.
#[inline(always)]
pub fn add_force<N: Number, const D: usize>(sum: Vector<N, D>, force: Vector<N, D>) -> Vector<N, D> {
    flush(sum + force)
}

/// A law's force, with every result on the way flushed. Whoever writes the law need not think of subnormals.
#[inline(always)]
pub fn force<N: Number, const D: usize>(law: &impl ForceLaw, body: &Particle<N, D>, time: N) -> Vector<N, D> {
    Flushed::unwrap(law.force(&body.map(Flushed), Flushed(time)))
}

/// A number that is never subnormal.
#[derive(Clone, Copy)]
pub struct Flushed<N>(pub N);

impl<N: Number> Flushed<N> {
    /// A vector that has no subnormals already.
    #[inline(always)]
    pub fn wrap<const D: usize>(vector: Vector<N, D>) -> Vector<Self, D> {
        each_axis!(axis => Self(vector[axis]))
    }

    #[inline(always)]
    pub fn unwrap<const D: usize>(vector: Vector<Self, D>) -> Vector<N, D> {
        each_axis!(axis => vector[axis].0)
    }

    #[inline(always)]
    fn new(value: N) -> Self {
        Self(value.unless_subnormal())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<N: Number> $operator for Flushed<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul);

impl<N: Number> Neg for Flushed<N> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<N> Sealed for Flushed<N> {}

impl<N: Number> Number for Flushed<N> {
    type Real = N::Real;
    type Mask = N::Mask;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self::new(N::constant(value))
    }
    #[inline(always)]
    fn parameter(value: f64) -> Self {
        Self::new(N::parameter(value))
    }
    #[inline(always)]
    fn zero() -> Self {
        Self(N::zero())
    }
    #[inline(always)]
    fn less(self, other: Self) -> N::Mask {
        self.0.less(other.0)
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> N::Mask {
        self.0.at_most(other.0)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> N::Mask {
        self.0.equals(other.0)
    }
    #[inline(always)]
    fn select(mask: N::Mask, then: Self, otherwise: Self) -> Self {
        Self(N::select(mask, then.0, otherwise.0))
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
    fn inverse(self) -> Self {
        if N::Real::PRECISION == Precision::F64 {
            return Self(self.0.inverse());
        }
        // Past 2¹⁰², the last correction would be subnormal. Scaling by a power of two changes no other result.
        let is_huge = self.0.abs().greater(N::constant(power_of_two(100)));
        let scale = N::select(is_huge, N::constant(power_of_two(-32)), N::constant(1.0));
        Self::new((self.0 * scale).inverse() * scale)
    }
    #[inline(always)]
    fn inverse_sqrt(self) -> Self {
        Self(self.0.inverse_sqrt())
    }
    #[inline(always)]
    fn inverse_sqrt_quick(self) -> Self {
        Self(self.0.inverse_sqrt_quick())
    }
    #[inline(always)]
    fn exponential(self) -> Self {
        Self(self.0.exponential())
    }
    #[inline(always)]
    fn logarithm(self) -> Self {
        Self(self.0.logarithm())
    }
    #[inline(always)]
    fn beyond(self, limit: f64) -> N::Mask {
        self.0.beyond(limit)
    }
    #[inline(always)]
    fn apart<R>(part: impl FnOnce() -> R) -> R {
        N::apart(part)
    }
    #[inline(always)]
    fn anywhere(mask: N::Mask) -> bool {
        N::anywhere(mask)
    }
    #[inline(always)]
    fn repeat_while<const K: usize>(
        most: u32,
        going: N::Mask,
        state: [Self; K],
        turn: impl Fn([Self; K]) -> ([Self; K], N::Mask),
    ) -> [Self; K] {
        let bare = N::repeat_while(
            most,
            going,
            Self::unwrap(Vector(state)).0,
            #[inline(always)]
            |state| {
                let (next, goes_on) = turn(Self::wrap(Vector(state)).0);
                (Self::unwrap(Vector(next)).0, goes_on)
            },
        );
        Self::wrap(Vector(bare)).0
    }
}
