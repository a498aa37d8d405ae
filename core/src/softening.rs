//! What becomes of 1/r² at close range.

use crate::{Number, Real};

/// How exact an inverse square root has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grade {
    /// To 1e-6 in `f32`, for the inner loops of mutual forces.
    Quick,
    /// To the last place or two.
    Full,
}

impl Grade {
    #[inline(always)]
    fn inverse_sqrt<N: Number>(self, positive: N) -> N {
        match self {
            Self::Quick => positive.inverse_sqrt_quick(),
            Self::Full => positive.inverse_sqrt(),
        }
    }

    /// 1/r, or zero for two things at the same point.
    #[inline(always)]
    fn inverse_distance<N: Number>(self, squared: N) -> N {
        let apart = squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT));
        self.inverse_sqrt(squared).only_if(apart)
    }
}

/// A pull of the form `offset · g(r)`, with the derivatives that a cell of the pyramid needs.
///
/// They are ratios rather than powers of r, which would leave the range of `f32`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Expansion<N> {
    /// s, the inverse of the softened distance.
    pub inverse: N,
    /// g / s, which is 1/r² where nothing is softened.
    pub strength: N,
    /// −(g′/r) / (3 g s²), which is 1 where nothing is softened.
    pub slope: N,
    /// −((g′/r)′/r) / (6 g s⁴), which is −2.5 where nothing is softened.
    pub curve: N,
}

impl<N: Number> Expansion<N> {
    #[inline(always)]
    fn inverse_square(inverse: N) -> Self {
        Self { inverse, strength: inverse * inverse, slope: N::constant(1.0), curve: N::constant(-2.5) }
    }

    #[inline(always)]
    fn except(self, mask: N::Mask, strength: N, slope: N, curve: N) -> Self {
        Self {
            inverse: self.inverse,
            strength: N::select(mask, strength, self.strength),
            slope: N::select(mask, slope, self.slope),
            curve: N::select(mask, curve, self.curve),
        }
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Unsoftened {}
    impl Sealed for super::Floor {}
    impl Sealed for super::Plummer {}
    impl Sealed for super::Spline {}
    impl Sealed for super::Softening {}
}

/// A way to soften 1/r². Zero distance gives no pull, and never NaN.
///
/// It is sealed, as [`Rules`](crate::Rules) can name only the built-in ones. A [`ForceLaw`](crate::ForceLaw)
/// of your own can use them:
///
/// ```
/// use motes_core::{Grade, Plummer, SofteningLaw, Vector};
///
/// let offset = Vector([3.0, 0.0]);
/// let pull = offset * Plummer::new(4.0).pull(offset.length_squared(), 125.0, Grade::Full);
/// assert!((pull - Vector([3.0, 0.0])).length() < 1e-12);
/// ```
pub trait SofteningLaw: sealed::Sealed {
    /// The factor that turns the offset to a source into its pull: `weight / r³` where nothing is softened.
    #[inline(always)]
    fn pull<N: Number>(&self, distance_squared: N, weight: N, grade: Grade) -> N {
        self.pull_given(distance_squared, self.inverse_distance(distance_squared, grade), weight)
    }

    /// The slow part of a pull or an expansion, which a backend may work out in a pass of its own.
    #[doc(hidden)]
    #[inline(always)]
    fn inverse_distance<N: Number>(&self, distance_squared: N, grade: Grade) -> N {
        grade.inverse_distance(distance_squared)
    }

    /// The rest of a pull.
    #[doc(hidden)]
    fn pull_given<N: Number>(&self, distance_squared: N, inverse: N, weight: N) -> N;

    /// The rest of an expansion.
    #[doc(hidden)]
    fn expansion_given<N: Number>(&self, distance_squared: N, inverse: N) -> Expansion<N>;

    /// g and its derivatives.
    #[doc(hidden)]
    #[inline(always)]
    fn expansion<N: Number>(&self, distance_squared: N) -> Expansion<N> {
        self.expansion_given(distance_squared, self.inverse_distance(distance_squared, Grade::Quick))
    }

    /// The potential at a distance from a unit source: −1/r where nothing is softened. It is for
    /// measurements, and never feeds the state.
    fn potential(&self, distance: f64) -> f64;
}

/// Plain 1/r².
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unsoftened;

impl SofteningLaw for Unsoftened {
    #[inline(always)]
    fn pull_given<N: Number>(&self, _: N, s: N, weight: N) -> N {
        (weight * s) * (s * s)
    }

    #[inline(always)]
    fn expansion_given<N: Number>(&self, _: N, inverse: N) -> Expansion<N> {
        Expansion::inverse_square(inverse)
    }

    fn potential(&self, distance: f64) -> f64 {
        if distance > 0.0 { -1.0 / distance } else { 0.0 }
    }
}

/// 1/r² with r clamped between two lengths. The direction stays a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The pull grows no more inside this distance. Must be positive.
    pub length: f64,
    /// The pull fades no more outside this distance.
    pub ceiling: Option<f64>,
}

impl Floor {
    /// A floor, and perhaps a ceiling.
    pub const fn new(length: f64, ceiling: Option<f64>) -> Self {
        Self { length, ceiling }
    }

    #[inline(always)]
    pub(crate) fn clamp<N: Number>(&self, inverse: N) -> N {
        let least = self.ceiling.map_or(0.0, |ceiling| 1.0 / ceiling);
        inverse.smaller(N::parameter(1.0 / self.length)).larger(N::parameter(least))
    }
}

impl SofteningLaw for Floor {
    #[inline(always)]
    fn pull_given<N: Number>(&self, _: N, s: N, weight: N) -> N {
        let clamped = self.clamp(s);
        (weight * s) * (clamped * clamped)
    }

    #[inline(always)]
    fn expansion_given<N: Number>(&self, _: N, inverse: N) -> Expansion<N> {
        let plain = Expansion::inverse_square(inverse);
        let clamped = self.clamp(plain.inverse);
        plain.except(
            !clamped.equals(plain.inverse),
            clamped * clamped,
            N::constant(1.0 / 3.0),
            N::constant(-0.5),
        )
    }

    fn potential(&self, distance: f64) -> f64 {
        let clamped = distance.min(self.ceiling.unwrap_or(f64::INFINITY)).max(self.length);
        -1.0 / clamped + (distance - clamped) / (clamped * clamped)
    }
}

/// r / (r² + ε²)^(3/2).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plummer {
    /// ε. Must be positive.
    pub length: f64,
}

impl Plummer {
    /// Softening of length ε.
    pub const fn new(length: f64) -> Self {
        Self { length }
    }
}

impl SofteningLaw for Plummer {
    #[inline(always)]
    fn inverse_distance<N: Number>(&self, distance_squared: N, grade: Grade) -> N {
        grade.inverse_sqrt(distance_squared + N::parameter(self.length * self.length))
    }

    #[inline(always)]
    fn pull_given<N: Number>(&self, _: N, s: N, weight: N) -> N {
        (weight * s) * (s * s)
    }

    #[inline(always)]
    fn expansion_given<N: Number>(&self, _: N, inverse: N) -> Expansion<N> {
        Expansion::inverse_square(inverse)
    }

    fn potential(&self, distance: f64) -> f64 {
        -1.0 / libm::sqrt(distance * distance + self.length * self.length)
    }
}

/// The cubic spline kernel of Monaghan and Lattanzio: exactly 1/r² from its length outwards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spline {
    /// h. Must be positive.
    pub length: f64,
}

/// A function of q = r/h in two pieces that meet at ½, as the coefficients of 1, q, q² and q³. The outer
/// piece also has a term in q⁻³.
pub(crate) struct Pieces {
    pub inner: [f64; 4],
    pub outer: [f64; 4],
    pub outer_inverse_cube: f64,
}

impl Pieces {
    /// g·h³.
    pub const KERNEL: Self = Self {
        inner: [32.0 / 3.0, 0.0, -38.4, 32.0],
        outer: [64.0 / 3.0, -48.0, 38.4, -32.0 / 3.0],
        outer_inverse_cube: -1.0 / 15.0,
    };
    /// −q·g′/3.
    const SLOPE: Self = Self {
        inner: [0.0, 0.0, 25.6, -32.0],
        outer: [0.0, 16.0, -25.6, 32.0 / 3.0],
        outer_inverse_cube: -1.0 / 15.0,
    };
    /// −(q²·g″ − q·g′)/6.
    const CURVE: Self = Self {
        inner: [0.0, 0.0, 0.0, -16.0],
        outer: [0.0, -8.0, 0.0, 16.0 / 3.0],
        outer_inverse_cube: 1.0 / 6.0,
    };

    #[inline(always)]
    pub fn at<N: Number>(&self, q: N, inverse_cube: N) -> N {
        let outer = cubic(&self.outer, q) + N::constant(self.outer_inverse_cube) * inverse_cube;
        N::select(q.less(N::constant(0.5)), cubic(&self.inner, q), outer)
    }
}

#[inline(always)]
fn cubic<N: Number>(&[a, b, c, d]: &[f64; 4], q: N) -> N {
    N::constant(a) + q * (N::constant(b) + q * (N::constant(c) + q * N::constant(d)))
}

impl Spline {
    /// Softening that ends at distance h.
    pub const fn new(length: f64) -> Self {
        Self { length }
    }

    /// q and q⁻³, each capped where its piece is not used, so that nothing overflows.
    #[inline(always)]
    pub(crate) fn scaled<N: Number>(&self, distance_squared: N, inverse: N) -> (N, N) {
        let q = (distance_squared * inverse * N::parameter(1.0 / self.length)).smaller(N::constant(1.0));
        let inverse_q = (inverse * N::parameter(self.length)).smaller(N::constant(4.0));
        (q, inverse_q * inverse_q * inverse_q)
    }

    #[inline(always)]
    pub(crate) fn covers<N: Number>(&self, distance_squared: N) -> N::Mask {
        distance_squared.less(N::parameter(self.length * self.length))
    }
}

impl SofteningLaw for Spline {
    #[inline(always)]
    fn pull_given<N: Number>(&self, distance_squared: N, s: N, weight: N) -> N {
        let (q, inverse_cube) = self.scaled(distance_squared, s);
        let inside = self.covers(distance_squared);
        let s = N::select(inside, N::parameter(1.0 / self.length), s);
        (weight * s) * (s * s) * N::select(inside, Pieces::KERNEL.at(q, inverse_cube), N::constant(1.0))
    }

    #[inline(always)]
    fn expansion_given<N: Number>(&self, distance_squared: N, inverse: N) -> Expansion<N> {
        let plain = Expansion::inverse_square(inverse);
        let (q, inverse_cube) = self.scaled(distance_squared, plain.inverse);
        let kernel = Pieces::KERNEL.at(q, inverse_cube);
        let per_kernel = kernel.inverse();
        plain.except(
            self.covers(distance_squared),
            kernel * q * N::parameter(1.0 / (self.length * self.length)),
            Pieces::SLOPE.at(q, inverse_cube) * per_kernel,
            Pieces::CURVE.at(q, inverse_cube) * per_kernel,
        )
    }

    fn potential(&self, distance: f64) -> f64 {
        let q = distance / self.length;
        let scaled = if q < 0.5 {
            -2.8 + q * q * (16.0 / 3.0 + q * q * (6.4 * q - 9.6))
        } else if q < 1.0 {
            -3.2 + 1.0 / (15.0 * q) + q * q * (32.0 / 3.0 + q * (-16.0 + q * (9.6 - 32.0 / 15.0 * q)))
        } else {
            -1.0 / q
        };
        scaled / self.length
    }
}

/// One of the built-in softenings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Softening {
    /// See [`Unsoftened`].
    #[default]
    None,
    /// See [`Floor`].
    Floor(Floor),
    /// See [`Plummer`].
    Plummer(Plummer),
    /// See [`Spline`].
    Spline(Spline),
}

impl Softening {
    /// The distance within which it changes the pull much, or zero.
    #[doc(hidden)]
    pub const fn length(&self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Floor(Floor { length, .. })
            | Self::Plummer(Plummer { length })
            | Self::Spline(Spline { length }) => *length,
        }
    }
}

/// Runs an expression with a [`Softening`] as its own type, which keeps the choice out of inner loops.
#[doc(hidden)]
#[macro_export]
macro_rules! with_softening {
    ($softening:expr, $law:ident => $run:expr) => {
        match $softening {
            $crate::Softening::Floor($law) => $run,
            $crate::Softening::Plummer($law) => $run,
            $crate::Softening::Spline($law) => $run,
            _ => {
                let $law = $crate::Unsoftened;
                $run
            }
        }
    };
}

impl SofteningLaw for Softening {
    #[inline(always)]
    fn inverse_distance<N: Number>(&self, distance_squared: N, grade: Grade) -> N {
        with_softening!(*self, law => law.inverse_distance(distance_squared, grade))
    }

    #[inline(always)]
    fn pull_given<N: Number>(&self, distance_squared: N, inverse: N, weight: N) -> N {
        with_softening!(*self, law => law.pull_given(distance_squared, inverse, weight))
    }

    #[inline(always)]
    fn expansion_given<N: Number>(&self, distance_squared: N, inverse: N) -> Expansion<N> {
        with_softening!(*self, law => law.expansion_given(distance_squared, inverse))
    }

    fn potential(&self, distance: f64) -> f64 {
        with_softening!(*self, law => law.potential(distance))
    }
}
