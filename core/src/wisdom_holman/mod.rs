//! The map of Wisdom and Holman, *Symplectic maps for the N-body problem* (1991), split as by Hernandez and Dehnen,
//! *A study of symplectic integrators for planetary system problems* (2017). Positions are taken from the primary and
//! velocities from the centre of mass, so no body waits for another, and two bodies alone move exactly.
//!
//! A step is half a [`Drift`], a kick from the [`perturbations`], and the other half. The state stays in the world's
//! own frame between them. Every backend makes a half drift in these passes:
//!
//! 1. Sum the [`Survey`], and find the [`primary`]: the first body that no other [`outranks`].
//!    [`Drift::heliocentre`] takes both. Round an attractor there is no primary, and no need of either.
//! 2. [`Drift::orbit`] for each body, and sum the [`Recoil`].
//! 3. [`Drift::shift`] once, and [`Drift::finish`] for each body. The step fails at the lowest id that has blown up.
//!
//! Sums leave out tracers. They are taken from zero in runs of [`RUN`] bodies, and then the runs are summed from zero.

mod kepler;

pub use kepler::kepler;

use crate::merge::outranks;
use crate::space::separation;
use crate::subnormal::{Flushed, add_force};
use crate::vector::each_axis;
use crate::{
    Force, Grade, Number, Particle, Real, Record, Rules, Softening, SofteningLaw, Unsoftened, Vector, motion,
};

/// The bodies in a run of a sum.
pub const RUN: usize = 256;

/// The place among the forces of the one that the drifts follow: the first attractor, or else the first gravity.
#[inline(always)]
pub fn central_force(forces: &[Force]) -> Option<usize> {
    let is_gravity = |force: &Force| matches!(force, Force::Mutual(mutual) if !mutual.is_coulomb());
    let attractor = forces.iter().position(|force| matches!(force, Force::Attractor(_)));
    attractor.or_else(|| forces.iter().position(is_gravity))
}

/// The index of the primary among some bodies, unless all are tracers.
#[inline]
pub fn primary<T: Real, const D: usize>(bodies: impl Iterator<Item = Record<T, D>>) -> Option<usize> {
    let ranks = bodies
        .enumerate()
        .filter(|(_, body)| !body.tracer)
        .map(|(index, body)| (index, body.mass, body.fixed));
    ranks
        .reduce(|best, next| if outranks(next.1, next.2, best.1, best.2) { next } else { best })
        .map(|best| best.0)
}

/// The forces of the kick in order, each with whether it must see the primary as having no mass.
#[inline(always)]
pub fn perturbations<'a>(rules: &Rules<'a>) -> impl Iterator<Item = (&'a Force, bool)> + use<'a> {
    let central = central_force(rules.forces);
    let forces = rules.forces.iter().enumerate().map(move |(place, force)| (force, Some(place) == central));
    forces.filter(|(force, is_central)| !(*is_central && matches!(force, Force::Attractor(_))))
}

/// Half of the motion of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift<'a> {
    /// The attractor or the gravity that it follows. With none, bodies go straight.
    central: Option<&'a Force>,
    time: f64,
    /// The second half does what the first does in the opposite order.
    is_second: bool,
}

/// The sums of mass and of momentum.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type names both")]
pub struct Survey<N, const D: usize> {
    pub momentum: Vector<N, D>,
    pub mass: N,
}

impl<N: Number, const D: usize> Survey<N, D> {
    /// Of no bodies.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { momentum: Vector::zero(), mass: N::zero() }
    }

    /// Of one body.
    #[inline(always)]
    pub fn of(mass: N, velocity: Vector<N, D>) -> Self {
        Self { momentum: crate::subnormal::flush(velocity * mass), mass }
    }

    /// Of these bodies and some more.
    #[inline(always)]
    pub fn with(&self, more: &Self) -> Self {
        Self { momentum: add_force(self.momentum, more.momentum), mass: self.mass + more.mass }
    }
}

/// What all bodies orbit.
#[derive(Clone, Copy, Debug)]
pub struct Heliocentre<N, const D: usize> {
    /// Where the primary is.
    pub position: Vector<N, D>,
    /// g times its mass.
    pub gm: N,
    /// The velocity of the centre of mass, which for a fixed primary is its own.
    pub velocity: Vector<N, D>,
    /// The inverse of its mass, or zero if nothing moves it.
    pub mobility: N,
    /// That velocity less the primary's.
    pub lag: Vector<N, D>,
    /// Its share of all the mass.
    pub share: N,
}

impl<N: Number, const D: usize> Heliocentre<N, D> {
    /// The same in another type of number.
    #[inline(always)]
    pub fn map<M: Number>(&self, convert: impl Fn(N) -> M) -> Heliocentre<M, D> {
        Heliocentre {
            position: each_axis!(axis => convert(self.position[axis])),
            gm: convert(self.gm),
            velocity: each_axis!(axis => convert(self.velocity[axis])),
            mobility: convert(self.mobility),
            lag: each_axis!(axis => convert(self.lag[axis])),
            share: convert(self.share),
        }
    }
}

/// What bodies do to the primary: their own changes, each times its mass over the primary's.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type names both")]
pub struct Recoil<N, const D: usize> {
    pub position: Vector<N, D>,
    pub velocity: Vector<N, D>,
}

impl<N: Number, const D: usize> Recoil<N, D> {
    /// From no bodies.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { position: Vector::zero(), velocity: Vector::zero() }
    }

    /// From these bodies and some more.
    #[inline(always)]
    pub fn with(&self, more: &Self) -> Self {
        Self {
            position: add_force(self.position, more.position),
            velocity: add_force(self.velocity, more.velocity),
        }
    }
}

/// What is left to do once the recoil is known.
#[derive(Clone, Copy, Debug)]
pub struct Shift<N, const D: usize> {
    /// The move of each body that orbits.
    pub orbiters: Vector<N, D>,
    /// The move of the primary.
    pub primary: Vector<N, D>,
    /// What the primary's velocity loses.
    pub recoil: Vector<N, D>,
}

impl<'a> Drift<'a> {
    /// The halves of a step.
    #[inline(always)]
    pub fn halves(rules: &Rules<'a>) -> [Self; 2] {
        let central = central_force(rules.forces).map(|place| &rules.forces[place]);
        let first = Self { central, time: 0.5 * rules.dt, is_second: false };
        [first, Self { is_second: true, ..first }]
    }

    /// Whether one of the bodies is the primary.
    #[inline(always)]
    pub fn has_primary(&self) -> bool {
        matches!(self.central, Some(Force::Mutual(_)))
    }

    /// What the bodies orbit. In a world of tracers alone, the `primary` is all zeros.
    #[inline(always)]
    pub fn heliocentre<N: Number, const D: usize>(
        &self,
        survey: &Survey<N, D>,
        primary: &Particle<N, D>,
        fixed: N::Mask,
    ) -> Heliocentre<N, D> {
        let (zero, one) = (Vector::zero(), N::constant(1.0));
        let still = Heliocentre {
            position: zero,
            gm: N::zero(),
            velocity: zero,
            mobility: N::zero(),
            lag: zero,
            share: one,
        };
        match self.central {
            Some(Force::Attractor(point)) => Heliocentre {
                position: crate::subnormal::flush(Vector::parameter(point.at)),
                gm: N::parameter(point.g * point.mass).unless_subnormal(),
                ..still
            },
            Some(Force::Mutual(gravity)) => {
                let (per_mass, primary) = (Flushed(survey.mass).inverse(), primary.map(Flushed));
                let velocity =
                    Vector::select(fixed, primary.velocity, Flushed::wrap(survey.momentum) * per_mass);
                Heliocentre {
                    position: Flushed::unwrap(primary.position),
                    gm: gravity.weight(primary.mass).0,
                    velocity: Flushed::unwrap(velocity),
                    mobility: motion::mobility(primary.mass, fixed).0,
                    lag: Flushed::unwrap(velocity - primary.velocity),
                    share: N::select(fixed, one, (primary.mass * per_mass).0),
                }
            }
            _ => still,
        }
    }

    /// A body's position and velocity after its own part of the drift, and its recoil. A tracer's `mass` is zero, or
    /// none, which gives the same with less work. The primary and fixed bodies are `idle`, and stay as they are.
    #[inline(always)]
    pub fn orbit<N: Number, const D: usize>(
        &self,
        centre: &Heliocentre<N, D>,
        [position, velocity]: [Vector<N, D>; 2],
        mass: Option<N>,
        idle: N::Mask,
    ) -> ([Vector<N, D>; 2], Recoil<N, D>) {
        let (position, velocity) = (Flushed::wrap(position), Flushed::wrap(velocity));
        let (time, gm) = (Flushed::parameter(self.time), Flushed(centre.gm));
        let ratio = Flushed(mass.unwrap_or(N::zero())) * Flushed(centre.mobility);
        let (both, has_mass) = (Flushed::constant(1.0) + ratio, mass.is_some());
        let mut offset = separation(Flushed::wrap(centre.position), position);
        let before = velocity - Flushed::wrap(centre.velocity);
        let mut start = before;
        if self.is_second {
            let lag = Flushed::wrap(centre.lag);
            offset += if has_mass { lag - before * ratio } else { lag } * time;
            if let Some(softening) = self.softening() {
                start += unsoftening(softening, offset, gm) * time;
            }
        }
        let (start, total) = if has_mass { (start * both, gm * both) } else { (start, gm) };
        let [mut moved, mut gained] = kepler(offset.only_if(!idle), start, total, self.time);
        if has_mass {
            gained = gained * both.inverse();
        }
        if let Some(softening) = self.softening() {
            gained += unsoftening(softening, if self.is_second { offset } else { offset + moved }, gm) * time;
        }
        let mut recoil = Recoil::zero();
        if has_mass {
            // The primary's motion moves every offset alike, but for the part that a body itself causes.
            moved = moved - if self.is_second { before } else { before + gained } * (ratio * time);
            // A body that blows up must not take those of lower id with it.
            let counts = !(idle | motion::blown_up(moved, gained));
            recoil.position = Flushed::unwrap((moved * ratio).only_if(counts));
            recoil.velocity = Flushed::unwrap((gained * ratio).only_if(counts));
        }
        let (moved, gained) = (moved.only_if(!idle), gained.only_if(!idle));
        ([Flushed::unwrap(position + moved), Flushed::unwrap(velocity + gained)], recoil)
    }

    /// The moves that keep the centre of mass on its line, given the sum of all recoils.
    #[inline(always)]
    pub fn shift<N: Number, const D: usize>(
        &self,
        centre: &Heliocentre<N, D>,
        total: &Recoil<N, D>,
    ) -> Shift<N, D> {
        let (time, lag) = (Flushed::parameter(self.time), Flushed::wrap(centre.lag));
        let jump = if self.is_second { lag } else { lag + Flushed::wrap(total.velocity) } * time;
        let orbiters = Flushed::wrap(centre.velocity) * time
            + (jump - Flushed::wrap(total.position)) * Flushed(centre.share);
        Shift {
            orbiters: Flushed::unwrap(orbiters),
            primary: Flushed::unwrap(orbiters - jump),
            recoil: total.velocity,
        }
    }

    /// A body's position and velocity at the end of the drift, flushed, and whether it has blown up.
    #[inline(always)]
    pub fn finish<N: Number, const D: usize>(
        &self,
        shift: &Shift<N, D>,
        [position, velocity]: [Vector<N, D>; 2],
        is_primary: N::Mask,
        fixed: N::Mask,
    ) -> ([Vector<N, D>; 2], N::Mask) {
        let free = position + Vector::select(is_primary, shift.primary, shift.orbiters);
        let position = Vector::select(fixed, motion::drift(position, velocity, self.time), free);
        let velocity = velocity - shift.recoil.only_if(is_primary);
        (
            [motion::flush_vector(position), motion::flush_vector(velocity)],
            motion::blown_up(position, velocity),
        )
    }

    #[inline(always)]
    fn softening(&self) -> Option<&Softening> {
        let softening = match self.central? {
            Force::Attractor(point) => &point.softening,
            Force::Mutual(gravity) => &gravity.softening,
            _ => return None,
        };
        (!matches!(softening, Softening::None)).then_some(softening)
    }
}

/// The softened pull less the exact one that a Kepler orbit follows.
#[inline(always)]
fn unsoftening<N: Number, const D: usize>(
    softening: &Softening,
    offset: Vector<N, D>,
    gm: N,
) -> Vector<N, D> {
    let squared = offset.length_squared();
    offset * (Unsoftened.pull(squared, gm, Grade::Full) - softening.pull(squared, gm, Grade::Full))
}
