//! The force accumulator over slices.
//!
//! Each law gets a loop of its own, with its parameters in local variables. The compiler then rounds them
//! once, before the loop, which matters where `f64` is done in software.

use core::marker::PhantomData;

use super::granular::{self, Setting};
use super::pyramid::source;
use super::tree::list_massive;
use super::{Everything, FeatureSet, Full, Multipoles, Pyramid, Scratch, contacts, formulas};
use crate::backend::Accumulator;
use crate::extras::Layout;
use crate::features::{each_softening, has, only_with};
use crate::force::WithLaw;
use crate::formula::Registers;
use crate::space::Space;
use crate::subnormal::{self, add_force};
use crate::{
    Arena, Boundary, Contact, CustomForces, Force, ForceLaw, Kind, Mutual, Real, Record, Rules, Shape,
    SofteningLaw, Summation, Vector, boris, motion, solids, step, wisdom_holman,
};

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
    setting: Setting<'s, T>,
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
        let setting = Setting { time, ..Setting::default() };
        Ok(Self { scratch, time: T::constant(time), setting, features: PhantomData })
    }

    /// Gives it the bodies' optional columns, before any force. The springs have stretched for `dt` since they were kept.
    #[inline(always)]
    pub(super) fn with_extras(mut self, (layout, rows): (Layout, &'s [T]), dt: f64) -> Self {
        only_with!(F, FRICTION, self.setting = Setting { spins: layout.spins(rows), dt, ..self.setting });
        only_with!(F, PUSH, {
            self.scratch.sums.iter_mut().zip(layout.pushes(rows)).for_each(|(sum, push)| *sum = push);
        });
        self
    }

    /// [Adds](step::add_forces) the rules' forces in order, then the program's own.
    pub fn add_all(
        &mut self,
        bodies: &[Record<T, D>],
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        step: Option<u64>,
    ) -> Result<(), Full> {
        step::add_forces(self, bodies, rules, step.filter(|_| has!(F, MULTIRATE)))?;
        self.add_custom(bodies, rules, custom)
    }

    /// The same for the kick of a Wisdom-Holman step, whose primary may be one of the bodies.
    pub(super) fn add_perturbations(
        &mut self,
        bodies: &mut [Record<T, D>],
        rules: &Rules<'_>,
        custom: &impl CustomForces,
    ) -> Result<(), Full> {
        for (force, without_primary) in wisdom_holman::perturbations(rules) {
            let primary = if without_primary { wisdom_holman::primary(bodies.iter().copied()) } else { None };
            let mass = primary.map(|index| core::mem::replace(&mut bodies[index].mass, T::ZERO));
            let added = self.add(bodies, force, rules);
            if let Some((index, mass)) = primary.zip(mass) {
                bodies[index].mass = mass;
            }
            added?;
        }
        self.add_custom(bodies, rules, custom)
    }

    #[inline(always)]
    fn add_custom<U: CustomForces>(
        &mut self,
        bodies: &[Record<T, D>],
        rules: &Rules<'_>,
        custom: &U,
    ) -> Result<(), Full> {
        let time = self.time;
        for law in 0..U::PAIR_LAWS {
            let factor = &mut |pair: &_| custom.pair_factor(law, pair, time);
            in_geometry!(F, rules, self.setting.time, |geometry| {
                formulas::add_pairs(self.scratch, bodies, geometry, custom.pair_cutoff(law), factor)?;
            });
        }
        for (sum, body) in self.scratch.sums.iter_mut().zip(bodies) {
            custom.add_to(sum, &body.particle(), time);
        }
        Ok(())
    }

    /// Makes whole sums ready for a kick of length `dt` in the rules' magnetic fields.
    #[inline(always)]
    pub(super) fn turn(&mut self, bodies: &[Record<T, D>], rules: &Rules<'_>, dt: f64) {
        if (has!(F, MAGNETIC) || has!(F, FORMULA)) && boris::sources(rules).next().is_some() {
            formulas::turn::<F, T, D>(self.scratch.sums, bodies, rules, self.time, dt);
        }
    }

    #[inline(never)]
    fn add_mutual(
        &mut self,
        bodies: &[Record<T, D>],
        (force, rules): (&Mutual, &Rules<'_>),
        softening: &impl SofteningLaw,
    ) -> Result<(), Full> {
        let Scratch { sums, order, nodes, poles, terms, .. } = self.scratch;
        let space = has!(F, BOUNDARY).then(|| Space::<T, D>::at(rules, self.setting.time)).flatten();
        let copies = space.as_ref().zip(rules.boundary.as_ref());
        let mut add = |index: usize, field: Vector<T, D>| {
            let amount = force.amount(bodies[index].mass, bodies[index].charge);
            sums[index] = add_force(sums[index], Mutual::force(field, amount));
        };
        let mut sources = bodies.len();
        if has!(F, TRACER) && bodies.iter().any(|body| body.tracer) {
            let massive = list_massive("bodies", bodies, order)?;
            sources = massive.len();
            let all_directly = force.solver.choose(sources) == Summation::Direct;
            let massive = massive.iter().map(|keyed| &bodies[keyed.index as usize]);
            for (index, target) in bodies.iter().enumerate().filter(|(_, body)| all_directly || body.tracer) {
                add(
                    index,
                    of_copies(copies, |shift| {
                        direct_field(force, softening, seen(target.position, shift), massive.clone())
                    }),
                );
            }
            if all_directly {
                return Ok(());
            }
        }
        match force.solver.choose(sources) {
            Summation::Pyramid => {
                only_with!(
                    F,
                    PYRAMID,
                    Pyramid::build(force, bodies, order, nodes)?.fields(softening, copies, add)
                )
            }
            Summation::Multipole => only_with!(F, MULTIPOLE, {
                Multipoles::build(force, bodies, order, poles, terms)?.fields(softening, add);
            }),
            Summation::Direct => only_with!(F, DIRECT, {
                for (index, target) in bodies.iter().enumerate() {
                    add(
                        index,
                        of_copies(copies, |shift| {
                            direct_field(force, softening, seen(target.position, shift), bodies.iter())
                        }),
                    );
                }
            }),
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
        let is_listed = contacts::are_listed::<F, T, D>(self.scratch, bodies.len());
        let mut added =
            if is_listed { contacts::add_between_listed(self.scratch, bodies, contact) } else { Ok(()) };
        added?;
        let mut add = |walls: Option<Shape>| {
            if is_listed {
                contacts::add_listed_totals(self.scratch, bodies, contact, walls);
            } else {
                added = contacts::add_from_hash(self.scratch, bodies, contact, walls);
            }
        };
        match arena {
            Some(arena) => each_arena::<F>(
                arena,
                #[inline(always)]
                |arena| add(Some(arena.shape)),
            ),
            None => add(None),
        }
        added
    }
}

/// A box at one moment, if there is one.
pub(super) type Copies<'a, T, const D: usize> = Option<(&'a Space<T, D>, &'a Boundary)>;

/// The sum of a field over the [copies](Boundary::copies) of a box, each of which is summed from zero.
#[inline(always)]
pub(super) fn of_copies<T: Real, const D: usize>(
    copies: Copies<'_, T, D>,
    field: impl Fn(Option<Vector<T, D>>) -> Vector<T, D>,
) -> Vector<T, D> {
    match copies {
        Some((space, boundary)) => {
            boundary.copies(D).fold(Vector::ZERO, |sum, copy| sum + field(Some(space.shift_to(copy))))
        }
        None => field(None),
    }
}

/// A copy pulls on a point as the box itself pulls on this one.
#[inline(always)]
pub(super) fn seen<T: Real, const D: usize>(
    point: Vector<T, D>,
    shift: Option<Vector<T, D>>,
) -> Vector<T, D> {
    shift.map_or(point, |shift| point - shift)
}

#[inline(always)]
fn direct_field<'a, T: Real, const D: usize>(
    force: &Mutual,
    softening: &impl SofteningLaw,
    target: Vector<T, D>,
    sources: impl Iterator<Item = &'a Record<T, D>>,
) -> Vector<T, D> {
    let mut field = Vector::ZERO;
    for body in sources {
        let (position, weight) = source(force, body);
        field += Mutual::pull(softening, target, position, weight);
    }
    field
}

/// Adds a force of one body to every sum.
struct EachBody<'a, T, const D: usize> {
    sums: &'a mut [Vector<T, D>],
    bodies: &'a [Record<T, D>],
    time: T,
}

impl<T: Real, const D: usize> WithLaw for EachBody<'_, T, D> {
    #[inline(always)]
    fn run(&mut self, law: impl ForceLaw) {
        for (sum, body) in self.sums.iter_mut().zip(self.bodies) {
            *sum = add_force(*sum, subnormal::force(&law, &body.particle(), self.time));
        }
    }
}

impl<T: Real, const D: usize, F: FeatureSet> Accumulator for Sums<'_, '_, T, D, F> {
    type Bodies = [Record<T, D>];
    type Error = Full;

    fn add(&mut self, bodies: &[Record<T, D>], force: &Force, rules: &Rules<'_>) -> Result<(), Full> {
        match force.kind() {
            Kind::OneBody(law) => {
                law.specialise::<F>(&mut EachBody { sums: self.scratch.sums, bodies, time: self.time });
            }
            Kind::Formula(law) => only_with!(F, FORMULA, {
                formulas::add_formula(
                    self.scratch.sums,
                    bodies,
                    &rules.formulas.force(law.formula),
                    self.time,
                );
            }),
            Kind::Pair(law) if has!(F, FORMULA) && has!(F, PAIR) => {
                let (program, mut registers) = (rules.formulas.force(law.formula), Registers::default());
                registers.prepare(&program, self.time);
                let factor = &mut |pair: &_| registers.of_pair(&program, pair);
                in_geometry!(F, rules, self.setting.time, |geometry| {
                    formulas::add_pairs(self.scratch, bodies, geometry, law.cutoff, factor)?;
                });
            }
            Kind::Pair(_) => {}
            Kind::Far(mutual) => {
                if has!(F, DIRECT) || has!(F, PYRAMID) {
                    each_softening!(F, mutual.softening, |law, _| self.add_mutual(
                        bodies,
                        (mutual, rules),
                        &law
                    )?);
                }
            }
            Kind::Near(law) if has!(F, GRANULAR) && has!(F, CONTACT) && rules.is_granular() => {
                in_geometry!(F, rules, self.setting.time, |geometry| {
                    granular::add::<F, T, D>(self.scratch, bodies, (law, rules), geometry, self.setting)?;
                });
            }
            Kind::Near(&law) => only_with!(F, CONTACT, {
                self.add_contacts(bodies, law, rules.arena.as_ref())?;
                if has!(F, SOLIDS) && rules.solids().is_some() {
                    solids::add_grain_forces(
                        &law,
                        bodies,
                        self.scratch.sums,
                        self.scratch.entries,
                        self.scratch.reactions,
                    )?;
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
