//! How round bodies turn. Each is a uniform disc in two dimensions, and a uniform ball in three.

use core::ops::{Add, Mul, Sub};

use glam::DVec3;

use crate::{Number, Real, Vector, motion};

/// The moment of inertia, over mass times radius squared.
pub const fn inertia_factor(dimensions: usize) -> f64 {
    if dimensions == 2 { 0.5 } else { 0.4 }
}

/// An angular velocity or a torque. In two dimensions x and y stay zero, and cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "each is the component about that axis")]
pub struct Axial<N, const D: usize> {
    pub x: N,
    pub y: N,
    pub z: N,
}

impl<T: Real, const D: usize> Axial<T, D> {
    /// For constant data.
    pub const ZERO: Self = Self { x: T::ZERO, y: T::ZERO, z: T::ZERO };
}

impl<N: Number, const D: usize> Axial<N, D> {
    /// A turn about z.
    #[inline(always)]
    pub fn about_z(z: N) -> Self {
        Self { x: N::zero(), y: N::zero(), z }
    }

    /// No turn.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::about_z(N::zero())
    }

    /// The cross product of two vectors.
    #[inline(always)]
    pub fn between(a: Vector<N, D>, b: Vector<N, D>) -> Self {
        let z = a.x() * b.y() - a.y() * b.x();
        match D {
            2 => Self::about_z(z),
            _ => Self { x: a.y() * b.z() - a.z() * b.y(), y: a.z() * b.x() - a.x() * b.z(), z },
        }
    }

    /// The cross product with a vector: the velocity at the end of that arm.
    #[inline(always)]
    pub fn cross(self, arm: Vector<N, D>) -> Vector<N, D> {
        let Self { x, y, z } = self;
        match D {
            2 => arm.perp() * z,
            _ => Vector::new(y * arm.z() - z * arm.y(), z * arm.x() - x * arm.z(), x * arm.y() - y * arm.x()),
        }
    }

    /// Its components as a vector, which only three dimensions have room for.
    #[inline(always)]
    pub fn axis(self) -> Vector<N, D> {
        Vector::new(self.x, self.y, self.z)
    }

    #[inline(always)]
    fn zip(self, other: Self, join: impl Fn(N, N) -> N) -> Self {
        let z = join(self.z, other.z);
        if D == 2 { Self::about_z(z) } else { Self { x: join(self.x, other.x), y: join(self.y, other.y), z } }
    }

    /// [`motion::flush`] for each component.
    #[inline(always)]
    pub fn flushed(self) -> Self {
        self.zip(
            self,
            #[inline(always)]
            |own, _| motion::flush(own),
        )
    }

    /// [`Number::unless_subnormal`] for each component.
    #[inline(always)]
    pub fn unless_subnormal(self) -> Self {
        self.zip(
            self,
            #[inline(always)]
            |own, _| own.unless_subnormal(),
        )
    }

    /// A sum of torques with one more, as [`add_force`](crate::subnormal::add_force) sums forces.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        (self + other).unless_subnormal()
    }

    /// `then` where the mask holds, `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(mask: N::Mask, then: Self, otherwise: Self) -> Self {
        then.zip(
            otherwise,
            #[inline(always)]
            |then, otherwise| N::select(mask, then, otherwise),
        )
    }

    /// This spin as the state keeps it: flushed, and within [`Real::LIMIT`].
    #[inline(always)]
    pub fn settled(self) -> Self {
        let limit = N::constant(N::Real::LIMIT);
        self.zip(
            self,
            #[inline(always)]
            |own, _| motion::flush(own).smaller(limit).larger(-limit),
        )
    }

    /// This spin after a torque has acted for `dt`. `rim` is that torque over the radius, which keeps to the range of
    /// a force. A point never turns.
    #[inline(always)]
    pub fn kicked(self, rim: Self, mobility: N, radius: N, dt: f64) -> Self {
        let at_rim = ((rim * mobility).unless_subnormal() * N::parameter(dt)).unless_subnormal();
        (self + at_rim * (radius * N::constant(inertia_factor(D))).inverse()).settled()
    }
}

impl<N: Number, const D: usize> Add for Axial<N, D> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a + b,
        )
    }
}

impl<N: Number, const D: usize> Sub for Axial<N, D> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |a, b| a - b,
        )
    }
}

impl<N: Number, const D: usize> Mul<N> for Axial<N, D> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: N) -> Self {
        self.zip(
            self,
            #[inline(always)]
            |own, _| own * factor,
        )
    }
}

impl<const D: usize> From<DVec3> for Axial<f64, D> {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

/// The spins among rows of [optional columns](crate::extras).
#[derive(Clone, Copy, Debug)]
pub struct Spins<R> {
    pub(crate) rows: R,
    pub(crate) width: usize,
    pub(crate) first: usize,
}

impl<R> Spins<R> {
    /// That of the body at an index.
    #[inline(always)]
    pub fn get<T: Real, const D: usize>(&self, index: usize) -> Axial<T, D>
    where
        R: AsRef<[T]>,
    {
        let own = &self.rows.as_ref()[index * self.width + self.first..][..3];
        Axial { x: own[0], y: own[1], z: own[2] }
    }

    /// Changes it.
    #[inline(always)]
    pub fn set<T: Real, const D: usize>(&mut self, index: usize, spin: Axial<T, D>)
    where
        R: AsMut<[T]>,
    {
        self.rows.as_mut()[index * self.width + self.first..][..3].copy_from_slice(&[spin.x, spin.y, spin.z]);
    }
}
