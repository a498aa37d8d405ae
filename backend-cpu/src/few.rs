//! A few bodies under one mutual force and nothing else, such as a planetary system. A step of these is over in less
//! time than it takes to start a pass, so here all steps are one kernel. The laws and the bits are the same.

use std::convert::Infallible;
use std::marker::PhantomData;

use motes_core::features::Only;
use motes_core::radau::{self, Clock, Pause, System, Track};
use motes_core::space::separation;
use motes_core::step::{self, Confinement, Kick, Moment, Path, Stages, Start};
use motes_core::subnormal::add_force;
use motes_core::wisdom_holman::{Drift, Recoil};
use motes_core::{
    Curvy, Fault, Features, Force, Grade, Mutual, Precision, Rules, Softening, SofteningLaw, Summation,
    Unsoftened, Vector,
};

use crate::bodies::{Block, Bodies, Column};
use crate::engine::Engine;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::motion::{First, drift, flush};
use crate::sums::{Columns, kick};
use crate::{Error, orbit, substeps};

const MOST_BODIES: usize = 32;

/// Up to this many bodies past the last whole vector share its distances, and need no vector of their own.
const MOST_STRAGGLERS: usize = 2;

const FEATURES: Features = Features::LEAPFROG
    .with(Features::YOSHIDA4)
    .with(Features::WISDOM_HOLMAN)
    .with(Features::RADAU)
    .with(Features::BACKWARDS)
    .with(Features::DIRECT)
    .with(Features::UNSOFTENED)
    .with(Features::FLOOR)
    .with(Features::PLUMMER)
    .with(Features::SPLINE);

/// The force of a world that is so simple.
pub(crate) fn only_force<'a, T: Scalar, const D: usize>(
    engine: &Engine<T, D>,
    rules: &Rules<'a>,
) -> Option<&'a Mutual> {
    let ([Force::Mutual(force)], count) = (rules.forces, engine.bodies.len()) else { return None };
    let is_simple = (1..=MOST_BODIES).contains(&count)
        && engine.tracers.len() == 0
        && !engine.bodies.may_have_parents
        && !engine.bodies.may_be_pushed
        && force.solver.choose(count) == Summation::Direct
        && Features::of(rules, count).without(FEATURES) == Features::NONE;
    is_simple.then_some(force)
}

pub(crate) fn steps<T: Scalar, const D: usize>(
    engine: &mut Engine<T, D>,
    rules: &Rules<'_>,
    force: &Mutual,
    count: u64,
) -> Result<(), Fault<Error>> {
    let Engine { workers, bodies, orbits, progress, .. } = engine;
    let primary = orbits.primary(bodies).filter(|_| !force.is_coulomb());
    let blown = on_lanes!(
        workers.unit,
        take_steps::<T, D>(bodies, rules, force, (workers.unit, primary), (&mut progress.step, count))
    );
    blown.map_err(|index| Fault::BlowUp { step: progress.step + 1, id: bodies.id(index) })
}

/// Fails with the index of the first body that blew up.
#[inline(always)]
fn take_steps<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    bodies: &mut Bodies<T, D>,
    rules: &Rules<'_>,
    force: &Mutual,
    (unit, primary): (Unit, Option<usize>),
    (taken, count): (&mut u64, u64),
) -> Result<(), usize> {
    let (sums, tracks) = (&mut [Column::ZERO; D], &mut Vec::new());
    let pulls = Pulls { block: &mut bodies.blocks[0], force, sums, lanes: PhantomData::<L> };
    let mut few = Few { pulls, unit, primary, tracks };
    for _ in 0..count {
        step::step(&mut few, rules)?;
        *taken += 1;
    }
    Ok(())
}

struct Pulls<'a, L, T, const D: usize> {
    block: &'a mut Block<T, D>,
    force: &'a Mutual,
    sums: &'a mut Columns<T, D>,
    lanes: PhantomData<L>,
}

impl<L: Lanes<Real = T>, T: Scalar, const D: usize> Pulls<'_, L, T, D> {
    /// Sums the force on each body.
    #[inline(always)]
    fn sum(&mut self) {
        match self.force.softening {
            Softening::None => self.sum_with(&Unsoftened),
            softening => self.sum_with(&softening),
        }
    }

    #[inline(always)]
    fn sum_with(&mut self, law: &impl SofteningLaw) {
        let (block, count) = (&*self.block, self.block.count.min(MOST_BODIES));
        let (amounts, scale) =
            (self.force.amount(&block.mass, &block.charge), self.force.weight(T::constant(1.0)));
        let whole = if count > L::WIDTH && count % L::WIDTH <= MOST_STRAGGLERS {
            count - count % L::WIDTH
        } else {
            count
        };
        let mut stragglers = [Vector::<T, D>::ZERO; MOST_STRAGGLERS];
        for at in lanes::vectors::<L, MOST_BODIES>(whole) {
            let (targets, amount) = (lanes::load::<L, D>(&block.position, at), amounts.lanes::<L>(at));
            let mut field = Vector::zero();
            for source in 0..count {
                let offset = separation(targets, lanes::splat(lanes::load(&block.position, source)));
                let squared = offset.length_squared();
                let inverse = law.inverse_distance(squared, Grade::Quick);
                field += offset * law.pull_given(squared, inverse, L::splat(scale * amounts.0[source]));
                if let Some(its_field) = source.checked_sub(whole).and_then(|place| stragglers.get_mut(place))
                {
                    let mut opposite = offset * law.pull_given(squared, inverse, L::splat(scale) * amount);
                    for lane in 0..L::WIDTH {
                        *its_field = *its_field - lanes::lane(&mut opposite, lane);
                    }
                }
            }
            lanes::store(add_force(Vector::zero(), Mutual::force(field, amount)), self.sums, at);
        }
        let mut forces = Vector::<L, D>::zero();
        for (target, mut field) in (whole..count).zip(stragglers) {
            for source in (whole..count).filter(|&source| source != target) {
                let (at, from) = (lanes::load(&block.position, target), lanes::load(&block.position, source));
                field += Mutual::pull(law, at, from, scale * amounts.0[source]);
            }
            let force = lanes::splat(add_force(Vector::ZERO, Mutual::force(field, amounts.0[target])));
            forces =
                Vector::select(lanes::numbered::<L>(whole).equals(L::constant(target as f64)), force, forces);
        }
        if whole < count {
            // As a whole vector, since a load cannot be forwarded from several smaller stores.
            lanes::store(forces, self.sums, whole);
        }
    }
}

impl<L: Lanes<Real = T>, T: Scalar, const D: usize> System<D> for Pulls<'_, L, T, D> {
    type Lanes = L;
    type Error = Infallible;

    #[inline(always)]
    fn feels_velocity(&self) -> bool {
        false
    }

    #[inline(always)]
    fn set_position(&mut self, vector: usize, position: Vector<L, D>) {
        lanes::store(position, &mut self.block.position, vector * L::WIDTH);
    }

    #[inline(always)]
    fn set_velocity(&mut self, vector: usize, velocity: Vector<L, D>) {
        lanes::store(velocity, &mut self.block.velocity, vector * L::WIDTH);
    }

    #[inline(always)]
    fn sum_forces(&mut self, _: f64) -> Result<(), Infallible> {
        self.sum();
        Ok(())
    }

    #[inline(always)]
    fn acceleration(&self, vector: usize) -> Vector<L, D> {
        substeps::acceleration(self.sums, self.block, vector * L::WIDTH)
    }

    #[inline(always)]
    fn greatest(values: L) -> f64 {
        lanes::greatest(values)
    }

    #[inline(always)]
    fn first_touch(&self, _: &[Track<L, D>], _: f64) -> Option<f64> {
        None
    }

    /// Here a body is known by its index.
    fn lowest_id(&self, marked: impl Fn(usize) -> L::Mask) -> Option<u32> {
        self.block.vectors::<L>().find_map(|at| {
            let bits = L::bits(marked(at / L::WIDTH)) & first_lanes(self.block.count - at);
            (bits != 0).then(|| at as u32 + bits.trailing_zeros())
        })
    }
}

struct Few<'a, L, T, const D: usize> {
    pulls: Pulls<'a, L, T, D>,
    unit: Unit,
    primary: Option<usize>,
    tracks: &'a mut Vec<Track<L, D>>,
}

#[inline(always)]
fn unless_blown(first: First) -> Result<(), usize> {
    first.index().map_or(Ok(()), Err)
}

impl<L: Lanes<Real = T>, T: Scalar, const D: usize> Stages for Few<'_, L, T, D> {
    type Features = Only<{ FEATURES.bits() }>;
    type Error = usize;

    #[inline(always)]
    fn start(&mut self, start: Start) -> Result<(), usize> {
        if let Some(time) = start.drift {
            drift::<L, T, D>(self.pulls.block, time);
        }
        Ok(())
    }

    #[inline(always)]
    fn kick_and_move(&mut self, Kick { dt, perturbs, .. }: Kick, path: Path, time: f64) -> Result<(), usize> {
        let weightless = self.primary.filter(|_| perturbs);
        let mass = weightless.map(|index| std::mem::take(&mut self.pulls.block.mass.0[index]));
        self.pulls.sum();
        let Pulls { block, sums, .. } = &mut self.pulls;
        if let Some((index, mass)) = weightless.zip(mass) {
            block.mass.0[index] = mass;
        }
        kick::<L, T, D>(sums, block, dt);
        let blown = drift::<L, T, D>(block, time);
        if path == Path::Onward {
            flush::<L, T, D>(block, None);
        }
        unless_blown(blown)
    }

    #[inline(always)]
    fn orbit(&mut self, half: &Drift<'_>) -> Result<(), usize> {
        let block = &mut *self.pulls.block;
        let centre = orbit::heliocentre(std::slice::from_ref(block), self.primary, half);
        let recoil =
            Recoil::zero().with(&orbit::orbit_on(self.unit, block, half, &centre, self.primary, false));
        unless_blown(orbit::finish::<L, T, D>(block, half, &half.shift(&centre, &recoil), self.primary))
    }

    #[inline(always)]
    fn integrate(&mut self, clock: &mut Clock) -> Result<bool, usize> {
        if const { matches!(T::PRECISION, Precision::F64) } {
            self.tracks.clear();
            substeps::add_tracks(self.tracks, self.pulls.block);
            if let Ok(Pause::BlowUp(index)) = radau::integrate(&mut self.pulls, self.tracks, clock) {
                return Err(index as usize);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn confine(&mut self, _: Confinement<'_>) -> Result<(), usize> {
        flush::<L, T, D>(self.pulls.block, None);
        Ok(())
    }

    fn collide_pucks(&mut self, _: &Curvy) -> Result<(), usize> {
        unreachable!("not among its features")
    }

    fn travel(&mut self, _: f64, _: Moment) -> Result<(), Self::Error> {
        unreachable!("not among its features")
    }

    fn sweep_solids(&mut self) -> Result<(), usize> {
        unreachable!("not among its features")
    }

    fn merge(&mut self) -> Result<(), usize> {
        unreachable!("not among its features")
    }

    fn recombine(&mut self) -> Result<(), usize> {
        unreachable!("not among its features")
    }

    fn emit(&mut self) -> Result<(), usize> {
        unreachable!("not among its features")
    }
}
