//! Half of a [Wisdom-Holman](motes_core::wisdom_holman) drift. A block is one run of its sums.

use motes_core::pairs::Store;
use motes_core::wisdom_holman::{self, Drift, Heliocentre, RUN, Recoil, Shift, Survey};
use motes_core::{Particle, Vector};
use rayon::prelude::*;

use crate::abreast::{self, Abreast};
use crate::bodies::{BLOCK, Block, Bodies};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::motion::First;
use crate::workers::{Workers, room};

const _: () = assert!(RUN == BLOCK);

/// A Kepler orbit takes about as long as this many plain moves.
const COST: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Orbits<T, const D: usize> {
    /// The index of the primary, and the revision of the bodies for which it was found.
    primary: Option<(Option<usize>, u64)>,
    /// Each block's sum.
    recoils: Vec<Recoil<T, D>>,
}

impl<T: Scalar, const D: usize> Orbits<T, D> {
    pub fn primary(&mut self, bodies: &Bodies<T, D>) -> Option<usize> {
        let known = self.primary.filter(|&(_, revision)| revision == bodies.revision);
        let find =
            || (wisdom_holman::primary((0..bodies.len()).map(|index| bodies.body(index))), bodies.revision);
        self.primary.insert(known.unwrap_or_else(find)).0
    }

    /// Returns the lowest id that has blown up.
    pub fn drift(
        &mut self,
        workers: Workers,
        bodies: &mut Bodies<T, D>,
        tracers: &mut Bodies<T, D>,
        drift: &Drift<'_>,
    ) -> Option<u32> {
        let (unit, primary) = (workers.unit, self.primary(bodies).filter(|_| drift.has_primary()));
        let centre = &heliocentre(&bodies.blocks, primary, drift);
        let recoils = room(&mut self.recoils, bodies.blocks.len(), Recoil::zero());
        workers.each(bodies.blocks.par_iter_mut().zip(&mut *recoils), |(block, recoil)| {
            *recoil = orbit_on(unit, block, drift, centre, primary, false);
        });
        let shift = &drift.shift(centre, &recoils.iter().fold(Recoil::zero(), |sum, run| sum.with(run)));
        let body = bodies.each_block(workers, |block| finish_on(unit, block, drift, shift, primary));
        let tracer = tracers.each_block_costing(COST, workers, |block| {
            orbit_on(unit, block, drift, centre, None, true);
            finish_on(unit, block, drift, shift, None)
        });
        body.map(|index| bodies.id(index)).into_iter().chain(tracer.map(|index| tracers.id(index))).min()
    }
}

#[inline(always)]
pub(crate) fn heliocentre<T: Scalar, const D: usize>(
    blocks: &[Block<T, D>],
    primary: Option<usize>,
    drift: &Drift<'_>,
) -> Heliocentre<T, D> {
    let mut survey = Survey::zero();
    let Some(primary) = primary else {
        let nobody = Particle::new(Vector::ZERO, Vector::ZERO, T::ZERO, T::ZERO, T::ZERO);
        return drift.heliocentre(&survey, &nobody, false);
    };
    for block in blocks {
        let mut run = Survey::zero();
        for at in 0..block.count.min(BLOCK) {
            run = run.with(&Survey::of(block.mass.0[at], lanes::load(&block.velocity, at)));
        }
        survey = survey.with(&run);
    }
    let (block, at) = (&blocks[primary / BLOCK], primary % BLOCK);
    drift.heliocentre(&survey, &block.particle(at), block.fixed::<T>(at))
}

#[inline(always)]
fn is_primary<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &Block<T, D>,
    at: usize,
    primary: Option<usize>,
) -> L::Mask {
    let place =
        primary.and_then(|index| index.checked_sub(block.first)).map_or(BLOCK, |place| place.min(BLOCK));
    lanes::numbered::<L>(at).equals(L::constant(place as f64))
}

#[inline(always)]
fn is_idle<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &Block<T, D>,
    at: usize,
    primary: Option<usize>,
) -> L::Mask {
    let idle = block.fixed::<L>(at) | !block.filled::<L>(at);
    if primary.is_some() { idle | is_primary::<L, T, D>(block, at, primary) } else { idle }
}

#[inline(never)]
pub(crate) fn orbit_on<T: Scalar, const D: usize>(
    unit: Unit,
    block: &mut Block<T, D>,
    drift: &Drift<'_>,
    centre: &Heliocentre<T, D>,
    primary: Option<usize>,
    are_tracers: bool,
) -> Recoil<T, D> {
    on_lanes!(unit, orbit::<T, D>(block, drift, centre, primary, are_tracers))
}

/// Each body's own part of the drift. Returns the sum of their recoils.
#[inline(always)]
fn orbit<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    drift: &Drift<'_>,
    centre: &Heliocentre<T, D>,
    primary: Option<usize>,
    are_tracers: bool,
) -> Recoil<T, D> {
    let drift = *drift;
    let centre = centre.map(
        #[inline(always)]
        |value| Abreast(L::splat(value), L::splat(value)),
    );
    // The primary is most often the first body, and without it there may be one pass fewer.
    let first = usize::from(primary == Some(0) && block.first == 0 && block.count + 2 * L::WIDTH <= BLOCK);
    let mut sum = Recoil::zero();
    // The Kepler solver is one long chain, in which a single vector would mostly wait.
    for at in (first..block.count).step_by(2 * L::WIDTH) {
        let idle = Abreast(
            is_idle::<L, T, D>(block, at, primary),
            is_idle::<L, T, D>(block, at + L::WIDTH, primary),
        );
        let motion = [abreast::load::<L, D>(&block.position, at), abreast::load(&block.velocity, at)];
        let mass = (!are_tracers).then_some(Abreast(block.mass.lanes(at), block.mass.lanes(at + L::WIDTH)));
        let ([position, velocity], recoil) = drift.orbit(&centre, motion, mass, idle);
        for (second, at) in [(false, at), (true, at + L::WIDTH)] {
            block.set_motion(at, [abreast::half(position, second), abreast::half(velocity, second)]);
            if !are_tracers {
                let (mut position, mut velocity) =
                    (abreast::half(recoil.position, second), abreast::half(recoil.velocity, second));
                // Idle lanes add zero.
                for lane in 0..L::WIDTH {
                    let (position, velocity) =
                        (lanes::lane(&mut position, lane), lanes::lane(&mut velocity, lane));
                    sum = sum.with(&Recoil { position, velocity });
                }
            }
        }
    }
    sum
}

#[inline(never)]
fn finish_on<T: Scalar, const D: usize>(
    unit: Unit,
    block: &mut Block<T, D>,
    drift: &Drift<'_>,
    shift: &Shift<T, D>,
    primary: Option<usize>,
) -> First {
    on_lanes!(unit, finish::<T, D>(block, drift, shift, primary))
}

/// Returns the first body that has blown up.
#[inline(always)]
pub(crate) fn finish<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &mut Block<T, D>,
    drift: &Drift<'_>,
    shift: &Shift<T, D>,
    primary: Option<usize>,
) -> First {
    let shift = Shift {
        orbiters: lanes::splat(shift.orbiters),
        primary: lanes::splat(shift.primary),
        recoil: lanes::splat(shift.recoil),
    };
    let mut first = First::NONE;
    for at in block.vectors::<L>() {
        let is_primary = is_primary::<L, T, D>(block, at, primary);
        let (motion, blown) =
            drift.finish::<L, D>(&shift, block.motion(at), is_primary, block.fixed::<L>(at));
        block.set_motion(at, motion);
        first.note::<L, T, D>(block, at, blown);
    }
    first
}
