//! A vector of any [`Number`], in two or three dimensions.

use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub};

use glam::DVec3;

use crate::{Number, Real};

/// A vector from one expression for every axis, inlined so that it keeps the caller's instruction set.
macro_rules! each_axis {
    ($axis:ident => $component:expr) => {
        $crate::Vector::from_fn(
            #[inline(always)]
            |$axis| $component,
        )
    };
}
pub(crate) use each_axis;

/// `for axis in 1..D`, written out for y and z. A kernel inlines thousands of these, and to unroll them as loops would
/// take much of its time to compile.
macro_rules! after_first {
    ($axis:ident < $count:ident => $body:expr) => {
        if const { $count > 1 } {
            let $axis = const { 1 % $count };
            $body;
        }
        if const { $count > 2 } {
            let $axis = const { 2 % $count };
            $body;
        }
        if const { $count > 3 } {
            for $axis in 3..$count {
                $body;
            }
        }
    };
}

/// The least sum of products that counts. A subnormal term, which a device may drop, cannot change it.
#[inline(always)]
pub(crate) fn least_sum<N: Number>() -> N {
    N::constant(N::Real::TINY * (1 << 24) as f64)
}

/// By its bits, since a board compares `f64` in software.
pub(crate) const fn is_zero(vector: DVec3) -> bool {
    (vector.x.to_bits() | vector.y.to_bits() | vector.z.to_bits()) << 1 == 0
}

/// A vector in a world of `D` dimensions. In two dimensions z reads as zero and is dropped when written,
/// so one law serves both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<N, const D: usize>(pub [N; D]);

impl<N: Number, const D: usize> Vector<N, D> {
    /// A vector from its components.
    #[inline(always)]
    pub fn new(x: N, y: N, z: N) -> Self {
        let components = [x, y, z];
        each_axis!(axis => components[axis])
    }

    /// A vector from a function of the axis, called in the order x, y, z.
    #[inline(always)]
    pub fn from_fn(mut component: impl FnMut(usize) -> N) -> Self {
        // `array::from_fn` is not always inlined, and a call leaves the caller's instruction set behind.
        let mut components = [component(0); D];
        after_first!(axis < D => components[axis] = component(axis));
        Self(components)
    }

    /// The zero vector.
    #[inline(always)]
    pub fn zero() -> Self {
        Self([N::zero(); D])
    }

    /// A vector that may change between steps. See [`Number::parameter`].
    #[inline(always)]
    pub fn parameter(value: DVec3) -> Self {
        let components = value.to_array();
        each_axis!(axis => N::parameter(components[axis]))
    }

    /// The first component.
    #[inline(always)]
    pub fn x(self) -> N {
        self.0[0]
    }

    /// The second component.
    #[inline(always)]
    pub fn y(self) -> N {
        self.0[1]
    }

    /// The third component, or zero in two dimensions.
    #[inline(always)]
    pub fn z(self) -> N {
        if D > 2 { self.0[D - 1] } else { N::zero() }
    }

    /// The dot product, summed in the order x, y, z.
    #[inline(always)]
    pub fn dot(self, other: Self) -> N {
        let mut sum = self[0] * other[0];
        after_first!(axis < D => sum = sum + self[axis] * other[axis]);
        sum
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> N {
        self.dot(self)
    }

    /// The length. It is zero under 2⁻⁴⁸ (2⁻⁴⁸⁸ in `f64`), where devices could disagree on it.
    #[inline(always)]
    pub fn length(self) -> N {
        self.direction_and_length().1
    }

    /// The unit vector along this one, and the [length](Self::length). Where that is zero, so is the vector.
    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, N) {
        let squared = self.length_squared();
        let inverse = squared.inverse_sqrt().only_if(squared.at_least(least_sum()));
        (self * inverse, squared * inverse)
    }

    /// The part in the xy plane, turned a quarter anticlockwise about z.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y(), self.x(), N::zero())
    }

    /// `then` where the mask holds, `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(mask: N::Mask, then: Self, otherwise: Self) -> Self {
        each_axis!(axis => N::select(mask, then[axis], otherwise[axis]))
    }

    /// This vector where the mask holds, zero elsewhere.
    #[inline(always)]
    pub fn only_if(self, mask: N::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// The smaller of each pair of components.
    #[inline(always)]
    pub fn smaller(self, other: Self) -> Self {
        each_axis!(axis => self[axis].smaller(other[axis]))
    }

    /// The larger of each pair of components.
    #[inline(always)]
    pub fn larger(self, other: Self) -> Self {
        each_axis!(axis => self[axis].larger(other[axis]))
    }
}

impl<T: Real, const D: usize> Vector<T, D> {
    /// The zero vector, for constant data.
    pub const ZERO: Self = Self([T::ZERO; D]);
}

impl<T: Real, const D: usize> From<Vector<T, D>> for DVec3 {
    fn from(vector: Vector<T, D>) -> Self {
        Self::new(vector.x().to_f64(), vector.y().to_f64(), vector.z().to_f64())
    }
}

impl<N, const D: usize> Index<usize> for Vector<N, D> {
    type Output = N;
    #[inline(always)]
    fn index(&self, axis: usize) -> &N {
        &self.0[axis]
    }
}

impl<N, const D: usize> IndexMut<usize> for Vector<N, D> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut N {
        &mut self.0[axis]
    }
}

impl<N: Number, const D: usize> Add for Vector<N, D> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each_axis!(axis => self[axis] + other[axis])
    }
}

impl<N: Number, const D: usize> AddAssign for Vector<N, D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<N: Number, const D: usize> Sub for Vector<N, D> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        each_axis!(axis => self[axis] - other[axis])
    }
}

impl<N: Number, const D: usize> Mul<N> for Vector<N, D> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: N) -> Self {
        each_axis!(axis => self[axis] * factor)
    }
}

impl<N: Number, const D: usize> Neg for Vector<N, D> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        each_axis!(axis => -self[axis])
    }
}
