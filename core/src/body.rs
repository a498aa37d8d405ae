//! A body as people describe it, as a backend stores it, and as a force sees it.

use glam::DVec3;

use crate::vector::each_axis;
use crate::{Number, Real, Vector, motion};

/// One body, in a form that holds either precision and either dimension exactly. In two dimensions every
/// z is zero, but that of the spin.
///
/// ```
/// use motes_core::{Body, glam::DVec3};
///
/// let mut moon = Body::at(DVec3::new(60.0, 0.0, 0.0));
/// moon.velocity.y = 0.13;
/// moon.mass = 0.012;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Stays with the body for its whole life, and is never given to another.
    pub id: u32,
    /// Where its centre is.
    pub position: DVec3,
    /// How it moves.
    pub velocity: DVec3,
    /// Must be positive.
    pub mass: f64,
    /// How far it reaches, for contacts, collisions and walls.
    pub radius: f64,
    /// Electric charge, of either sign.
    pub charge: f64,
    /// A curvy puck's turn rate, in radians per unit of time, anticlockwise.
    pub turn: f64,
    /// Half the sides of a solid box. Zero for a round body.
    pub half: DVec3,
    /// Forces and blows never change a fixed body's velocity. It still pulls and pushes others.
    pub fixed: bool,
    /// The index of the conductor that holds this charge.
    pub parent: Option<u16>,
    /// A label of your own, which formulas and your own forces can read.
    pub kind: u8,
    /// A tracer feels gravity, Coulomb's law and the forces of one body, but acts on nothing, and passes through
    /// other bodies. Where bodies merge, the one of lowest id that it touches absorbs it.
    pub tracer: bool,
    /// Its angular velocity, in radians per unit of time. In two dimensions only z may be other than zero. Tables
    /// call it `wx wy wz`, and Python `angular_velocity`.
    pub spin: DVec3,
    /// A force that acts in the next step only, which then clears it. The sum of the body's forces starts from it.
    pub push: DVec3,
}

impl Body {
    /// A point of mass 1, at rest at `position`, with id 0.
    pub const fn at(position: DVec3) -> Self {
        Self {
            id: 0,
            position,
            velocity: DVec3::ZERO,
            mass: 1.0,
            radius: 0.0,
            charge: 0.0,
            turn: 0.0,
            half: DVec3::ZERO,
            fixed: false,
            parent: None,
            kind: 0,
            tracer: false,
            spin: DVec3::ZERO,
            push: DVec3::ZERO,
        }
    }

    /// Changes its momentum by so much, unless it is fixed.
    pub fn apply_impulse(&mut self, impulse: DVec3) {
        if !self.fixed {
            self.velocity += impulse / self.mass;
        }
    }

    /// What it adds to the mass of a world: nothing, if it is a tracer.
    #[doc(hidden)]
    pub const fn active_mass(&self) -> f64 {
        if self.tracer { 0.0 } else { self.mass }
    }
}

/// Every bit of a body, for sending it. The columns that are most often zero come last.
#[doc(hidden)]
impl Body {
    pub const WORDS: usize = 21;

    #[inline]
    pub fn to_words(&self) -> [u64; Self::WORDS] {
        // With no `..`, so that a new field does not compile until it is sent.
        let Self {
            id,
            position,
            velocity,
            mass,
            radius,
            charge,
            turn,
            half,
            fixed,
            parent,
            kind,
            tracer,
            spin,
            push,
        } = *self;
        let vectors = [position, velocity, DVec3::new(mass, radius, charge), spin, half, push]
            .map(|vector| vector.to_array());
        let flags = u64::from(fixed) | u64::from(tracer) << 1 | u64::from(kind) << 8;
        let mut words = [u64::from(id) | flags << 32; Self::WORDS];
        words[1..].iter_mut().zip(vectors.as_flattened()).for_each(|(word, value)| *word = value.to_bits());
        words[19..].copy_from_slice(&[turn.to_bits(), parent.map_or(0, |index| u64::from(index) + 1)]);
        words
    }

    #[inline]
    pub fn from_words(words: [u64; Self::WORDS]) -> Self {
        let vector =
            |number: usize| DVec3::from_array([1, 2, 3].map(|axis| f64::from_bits(words[3 * number + axis])));
        let ([mass, radius, charge], flags) = (vector(2).to_array(), words[0] >> 32);
        Self {
            id: words[0] as u32,
            position: vector(0),
            velocity: vector(1),
            mass,
            radius,
            charge,
            turn: f64::from_bits(words[19]),
            half: vector(4),
            fixed: flags & 1 != 0,
            parent: words[20].checked_sub(1).map(|index| index as u16),
            kind: (flags >> 8) as u8,
            tracer: flags & 2 != 0,
            spin: vector(3),
            push: vector(5),
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

/// A [`Body`] in a world's own precision and dimension, as a board stores it. `From` converts either way.
/// It lacks [`Body::spin`] and [`Body::push`], which only the worlds that use them have room for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record<T, const D: usize> {
    /// See [`Body::id`].
    pub id: u32,
    /// See [`Body::position`].
    pub position: Vector<T, D>,
    /// See [`Body::velocity`].
    pub velocity: Vector<T, D>,
    /// See [`Body::mass`].
    pub mass: T,
    /// See [`Body::radius`].
    pub radius: T,
    /// See [`Body::charge`].
    pub charge: T,
    /// See [`Body::turn`].
    pub turn: T,
    /// See [`Body::half`].
    pub half: Vector<T, D>,
    /// See [`Body::fixed`].
    pub fixed: bool,
    /// See [`Body::parent`].
    pub parent: Option<u16>,
    /// See [`Body::tracer`].
    pub tracer: bool,
    /// See [`Body::kind`].
    pub kind: u8,
}

impl<T: Real, const D: usize> Record<T, D> {
    /// A point at rest, with every other column at its default.
    pub const fn new(id: u32, position: Vector<T, D>, mass: T) -> Self {
        Self {
            id,
            position,
            velocity: Vector::ZERO,
            mass,
            radius: T::ZERO,
            charge: T::ZERO,
            turn: T::ZERO,
            half: Vector::ZERO,
            fixed: false,
            parent: None,
            tracer: false,
            kind: 0,
        }
    }

    /// What a force sees of this body.
    #[inline(always)]
    pub fn particle(&self) -> Particle<T, D> {
        let kind = T::constant(self.kind.into());
        Particle::new(self.position, self.velocity, self.mass, self.radius, self.charge).of_kind(kind)
    }

    /// The inverse of the mass, or zero for a fixed body.
    #[doc(hidden)]
    #[inline(always)]
    pub fn mobility(&self) -> T {
        motion::mobility(self.mass, self.fixed)
    }
}

/// Rounds to the precision, and flushes as the end of a step does, so no backend is handed a subnormal.
impl<T: Real, const D: usize> From<&Body> for Record<T, D> {
    fn from(body: &Body) -> Self {
        let number = |value: f64| motion::flush(T::constant(value));
        let vector = |value: DVec3| motion::flush_vector(Vector::parameter(value));
        Self {
            id: body.id,
            position: vector(body.position),
            velocity: vector(body.velocity),
            mass: T::constant(body.mass),
            radius: number(body.radius),
            charge: number(body.charge),
            turn: number(body.turn),
            half: vector(body.half),
            fixed: body.fixed,
            parent: body.parent,
            tracer: body.tracer,
            kind: body.kind,
        }
    }
}

impl<T: Real, const D: usize> From<&Record<T, D>> for Body {
    fn from(record: &Record<T, D>) -> Self {
        Self {
            id: record.id,
            position: record.position.into(),
            velocity: record.velocity.into(),
            mass: record.mass.to_f64(),
            radius: record.radius.to_f64(),
            charge: record.charge.to_f64(),
            turn: record.turn.to_f64(),
            half: record.half.into(),
            fixed: record.fixed,
            parent: record.parent,
            tracer: record.tracer,
            kind: record.kind,
            ..Self::default()
        }
    }
}

/// What a [`ForceLaw`](crate::ForceLaw) sees of a body. [`Record::particle`] makes one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Particle<N, const D: usize> {
    /// Where its centre is.
    pub position: Vector<N, D>,
    /// How it moves.
    pub velocity: Vector<N, D>,
    /// Always positive.
    pub mass: N,
    /// Zero for a point.
    pub radius: N,
    /// Of either sign.
    pub charge: N,
    /// A whole number: see [`Body::kind`].
    pub kind: N,
}

impl<N: Number, const D: usize> Particle<N, D> {
    /// For backends, which fill it from storage of their own.
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(position: Vector<N, D>, velocity: Vector<N, D>, mass: N, radius: N, charge: N) -> Self {
        Self { position, velocity, mass, radius, charge, kind: N::zero() }
    }

    /// The same body with a kind.
    #[doc(hidden)]
    #[inline(always)]
    pub fn of_kind(self, kind: N) -> Self {
        Self { kind, ..self }
    }

    /// The same body in another type of number.
    #[inline(always)]
    pub(crate) fn map<M: Number>(&self, convert: impl Fn(N) -> M) -> Particle<M, D> {
        Particle {
            position: each_axis!(axis => convert(self.position[axis])),
            velocity: each_axis!(axis => convert(self.velocity[axis])),
            mass: convert(self.mass),
            radius: convert(self.radius),
            charge: convert(self.charge),
            kind: convert(self.kind),
        }
    }
}
