//! The force accumulator over slices.
//!
//! Each law gets a loop of its own, with its parameters in local variables. The compiler then rounds them
//! once, before the loop, which matters where `f64` is done in software.

use core::marker::PhantomData;

use super::pyramid::source;
use super::step::has_solids;
use super::{Everything, FeatureSet, Full, Pyramid, Reach, Scratch, SpatialHash, has};
use crate::backend::{Accumulator, Broadphase};
use crate::{
    Arena, Attractor, Contact, CustomForces, Force, ForceLaw, Mutual, Real, Record, Rules, Shape, Softening,
    SofteningLaw, Unsoftened, Vector, motion, solids,
};

/// Runs an expression with a softening that is known when it is compiled, as a law and as a [`Softening`].
macro_rules! each_softening {
    ($set:ty, $softening:expr, |$law:pat_param, $known:pat_param| $run:expr) => {
        each_softening!(@ $set, $softening, $law, $known, $run, Floor FLOOR Plummer PLUMMER Spline SPLINE)
    };
    (@ $set:ty, $softening:expr, $law:pat, $known:pat, $run:expr, $($variant:ident $feature:ident)*) => {
        match $softening {
            Softening::None => if has!($set, UNSOFTENED) {
                let ($law, $known) = (Unsoftened, Softening::None);
                $run
            },
            $(Softening::$variant(law) => if has!($set, $feature) {
                let ($law, $known) = (law, Softening::$variant(law));
                $run
            },)*
        }
    };
}

/// Runs a function with an arena whose kind of shape is known when it is compiled.
#[inline(always)]
pub(super) fn each_arena<F: FeatureSet>(arena: &Arena, mut run: impl FnMut(Arena)) {
    match arena.shape {
        Shape::Box { min, max } if has!(F, BOX_ARENA) => {
            run(Arena { shape: Shape::Box { min, max }, ..*arena })
        }
        Shape::Ball { center, radius } if has!(F, BALL_ARENA) => {
            run(Arena { shape: Shape::Ball { center, radius }, ..*arena });
        }
        _ => {}
    }
}

/// Each body's sum of forces, kept in a [`Scratch`].
#[derive(Debug)]
pub struct Sums<'s, 'a, T, const D: usize, F = Everything> {
    scratch: &'s mut Scratch<'a, T, D>,
    time: T,
    features: PhantomData<F>,
}

impl<'s, 'a, T: Real, const D: usize> Sums<'s, 'a, T, D> {
    /// Zero for each of `count` bodies. Forces will see this time.
    pub fn new(scratch: &'s mut Scratch<'a, T, D>, count: usize, time: f64) -> Result<Self, Full> {
        Self::admitted(scratch, count, time)
    }
}

impl<'s, 'a, T: Real, const D: usize, F: FeatureSet> Sums<'s, 'a, T, D, F> {
    /// The caller has made sure that `F` has all that the forces use.
    #[inline(always)]
    pub(super) fn admitted(
        scratch: &'s mut Scratch<'a, T, D>,
        count: usize,
        time: f64,
    ) -> Result<Self, Full> {
        Full::take("bodies", scratch.sums, count)?.fill(Vector::ZERO);
        Ok(Self { scratch, time: T::constant(time), features: PhantomData })
    }

    /// Adds the rules' forces in order, then the program's own.
    pub fn add_all(
        &mut self,
        bodies: &[Record<T, D>],
        rules: &Rules<'_>,
        custom: &impl CustomForces,
    ) -> Result<(), Full> {
        rules.forces.iter().try_for_each(|force| self.add(bodies, force, rules))?;
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            custom.add_to(sum, &body.particle(), self.time);
        }
        Ok(())
    }

    #[inline(always)]
    fn add_local(&mut self, bodies: &[Record<T, D>], law: impl ForceLaw) {
        let time = self.time;
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            *sum += law.force(&body.particle(), time);
        }
    }

    #[inline(never)]
    fn add_mutual(
        &mut self,
        bodies: &[Record<T, D>],
        force: &Mutual,
        softening: &impl SofteningLaw,
    ) -> Result<(), Full> {
        let Scratch { sums, order, nodes, .. } = self.scratch;
        let mut add = |index: usize, field: Vector<T, D>| {
            sums[index] += Mutual::force(field, force.amount(bodies[index].mass, bodies[index].charge));
        };
        if has!(F, PYRAMID) && force.solver.uses_pyramid(bodies.len()) {
            Pyramid::build(force, bodies, order, nodes)?.fields(softening, add);
        } else if has!(F, DIRECT) {
            for (index, target) in bodies.iter().enumerate() {
                let mut field = Vector::ZERO;
                for body in bodies {
                    let (position, weight) = source(force, body);
                    field += Mutual::pull(softening, target.position, position, weight);
                }
                add(index, field);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_contacts(
        &mut self,
        bodies: &[Record<T, D>],
        contact: Contact,
        arena: Option<&Arena>,
    ) -> Result<(), Full> {
        let Scratch { sums, buckets, entries, .. } = self.scratch;
        let mut hash = SpatialHash::new(Reach::Radius, buckets, entries);
        hash.rebuild(bodies)?;
        let mut add = |walls: Option<Shape>| add_contacts(sums, bodies, &hash, contact, walls);
        match arena {
            Some(arena) => each_arena::<F>(arena, |arena| add(Some(arena.shape))),
            None => add(None),
        }
        Ok(())
    }
}

#[inline(always)]
fn add_contacts<T: Real, const D: usize>(
    sums: &mut [Vector<T, D>],
    bodies: &[Record<T, D>],
    hash: &SpatialHash<'_, T, D>,
    contact: Contact,
    walls: Option<Shape>,
) {
    for (index, (sum, body)) in sums.iter_mut().zip(bodies).enumerate() {
        let mut total = Vector::ZERO;
        hash.partners(bodies, index, |partner| {
            let other = &bodies[partner];
            total += contact.between(
                other.position - body.position,
                other.velocity - body.velocity,
                body.radius + other.radius,
                body.mobility() + other.mobility(),
            );
        });
        if let Some(walls) = &walls {
            total += contact.walls(walls, &body.particle());
        }
        *sum += total;
    }
}

impl<T: Real, const D: usize, F: FeatureSet> Accumulator for Sums<'_, '_, T, D, F> {
    type Bodies = [Record<T, D>];
    type Error = Full;

    fn add(&mut self, bodies: &[Record<T, D>], force: &Force, rules: &Rules<'_>) -> Result<(), Full> {
        macro_rules! with {
            ($feature:ident, $add:expr) => {
                if has!(F, $feature) {
                    $add
                }
            };
        }
        match *force {
            Force::Wind(law) => with!(WIND, self.add_local(bodies, law)),
            Force::Weight(law) => with!(WEIGHT, self.add_local(bodies, law)),
            Force::Electric(law) => with!(ELECTRIC, self.add_local(bodies, law)),
            Force::Leash(law) => with!(LEASH, self.add_local(bodies, law)),
            Force::Drag(law) => with!(DRAG, self.add_local(bodies, law)),
            Force::Gas(law) => with!(GAS, self.add_local(bodies, law)),
            Force::Attractor(law) => with!(
                ATTRACTOR,
                each_softening!(F, law.softening, |_, softening| {
                    self.add_local(bodies, Attractor { softening, ..law })
                })
            ),
            Force::Mutual(ref mutual) => {
                if has!(F, DIRECT) || has!(F, PYRAMID) {
                    each_softening!(F, mutual.softening, |law, _| self.add_mutual(bodies, mutual, &law)?);
                }
            }
            Force::Contact(law) => with!(CONTACT, {
                self.add_contacts(bodies, law, rules.arena.as_ref())?;
                if has_solids::<F>(rules) {
                    solids::add_grain_forces(&law, bodies, self.scratch.sums, self.scratch.entries)?;
                }
            }),
        }
        Ok(())
    }

    fn spend(&mut self, bodies: &mut [Record<T, D>], dt: f64) {
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            body.velocity =
                motion::kick(body.velocity, core::mem::replace(sum, Vector::ZERO), body.mobility(), dt);
        }
    }
}
