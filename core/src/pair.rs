//! Forces between any two bodies that are nearer than a cutoff.
//!
//! A body's pulls are summed from zero in ascending partner id, and that total joins the other forces. Both bodies of
//! a pair work out the same factor, so their forces have exactly opposite bits. Tracers have no partners.

use crate::number::power_of_two;
use crate::subnormal::Flushed;
use crate::vector::{each_axis, least_sum};
use crate::{Number, Particle, Precision, Real, Vector, formula};

/// What a [`PairLaw`] sees of two bodies. In each array, the body of lower id comes first.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair<N> {
    /// The square of the distance between their centres.
    pub distance_squared: N,
    /// Always positive.
    pub mass: [N; 2],
    /// Zero for a point.
    pub radius: [N; 2],
    /// Of either sign.
    pub charge: [N; 2],
    /// Whole numbers: see [`Body::kind`](crate::Body::kind).
    pub kind: [N; 2],
}

impl<N: Number> Pair<N> {
    /// The distance between their centres.
    #[inline(always)]
    pub fn distance(&self) -> N {
        self.distance_squared.root()
    }

    /// Two bodies, given the [square](squared) of their offset and whether the first has the lower id.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of<const D: usize>(squared: N, [a, b]: [&Particle<N, D>; 2], in_order: N::Mask) -> Self {
        let ordered = |a: N, b: N| [N::select(in_order, a, b), N::select(in_order, b, a)];
        Self {
            distance_squared: squared,
            mass: ordered(a.mass, b.mass),
            radius: ordered(a.radius, b.radius),
            charge: ordered(a.charge, b.charge),
            kind: ordered(a.kind, b.kind),
        }
    }

    /// From the [inputs](formula::INPUTS) of a formula.
    #[doc(hidden)]
    #[inline(always)]
    pub fn from_inputs(input: impl Fn(usize) -> N) -> Self {
        Self {
            distance_squared: input(0),
            mass: [input(1), input(5)],
            radius: [input(2), input(6)],
            charge: [input(3), input(7)],
            kind: [input(4), input(8)],
        }
    }

    #[inline(always)]
    pub(crate) fn inputs(&self) -> [N; 9] {
        let Self { distance_squared, mass, radius, charge, kind } = *self;
        [distance_squared, mass[0], radius[0], charge[0], kind[0], mass[1], radius[1], charge[1], kind[1]]
    }
}

/// A force along the line between two bodies that are nearer than a cutoff. Write it once, and it runs on every
/// backend with the same bits. [`Pairwise`] adds it to a world.
///
/// ```
/// use motes_core::{Number, Pair, PairLaw};
///
/// /// A screened repulsion between charges.
/// struct Yukawa {
///     screening: f64,
/// }
///
/// impl PairLaw for Yukawa {
///     const NAME: &'static str = "yukawa";
///
///     fn cutoff(&self) -> f64 {
///         8.0 / self.screening
///     }
///
///     fn repulsion<N: Number>(&self, pair: &Pair<N>, _time: N) -> N {
///         let screened = pair.distance() * N::parameter(self.screening);
///         let bare = pair.charge[0] * pair.charge[1] * pair.distance_squared.inverse();
///         bare * (N::constant(1.0) + screened) * (-screened).exponential()
///     }
/// }
/// ```
pub trait PairLaw: Sync {
    /// Names the force in checkpoints and messages.
    const NAME: &'static str;

    /// Bodies that are this far apart, or farther, feel nothing. It is positive, and at most half of any box.
    fn cutoff(&self) -> f64;

    /// The force that pushes the two apart. A negative one pulls them together.
    fn repulsion<N: Number>(&self, pair: &Pair<N>, time: N) -> N;
}

/// A [`PairLaw`] as one of a program's [own forces](crate::CustomForces). These act before its forces of one body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pairwise<L>(pub L);

/// The [factor](add_pull) of a law.
#[inline(always)]
pub fn factor<N: Number>(law: &impl PairLaw, pair: &Pair<N>, time: N) -> N {
    let inputs = pair.inputs();
    let flushed = Pair::from_inputs(
        #[inline(always)]
        |input| Flushed(inputs[input]),
    );
    formula::tamed(-law.repulsion(&flushed, Flushed(time)).0 * pair.distance_squared.inverse_sqrt())
}

/// How far each body reaches, for a broadphase.
#[inline(always)]
pub fn reach<N: Number>(cutoff: f64) -> N {
    N::parameter(0.5 * cutoff)
}

/// The square of an offset. Two bodies for which it is zero are at one point, and do not act on each other.
#[inline(always)]
pub fn squared<N: Number, const D: usize>(offset: Vector<N, D>) -> N {
    let squared = offset.length_squared();
    squared.only_if(squared.at_least(least_sum()))
}

/// A body's total with one more pull: the offset to its partner times a factor. Beyond the cutoff that adds zero.
#[inline(always)]
pub fn add_pull<N: Number, const D: usize>(
    total: Vector<N, D>,
    (offset, squared): (Vector<N, D>, N),
    factor: N,
    reach: N,
) -> Vector<N, D> {
    // No sum of such terms is subnormal.
    const FAINTEST: f64 = power_of_two(-100);
    let cutoff = reach + reach;
    let pull = offset * factor.only_if(squared.less(cutoff * cutoff) & squared.greater(N::zero()));
    match N::Real::PRECISION {
        Precision::F32 => total + each_axis!(axis => pull[axis].unless_under(FAINTEST)),
        Precision::F64 => total + pull,
    }
}
