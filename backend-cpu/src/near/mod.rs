//! The near field: Verlet lists of neighbours from a spatial hash, and the contacts between them.
//!
//! While bodies move slowly for their size, the lists are made with a skin round each body and serve until one
//! leaves its skin. That never shows in a result, since a listed pair that does not touch adds nothing. Each
//! step tests only a short list, of the pairs within a margin, which is drawn again once bodies could have crossed it.

mod contacts;
mod crowd;
mod hash;
mod pairs;
mod rubbing;
mod search;
mod springs;

use motes_core::space::{Geometry, Space};
use motes_core::{Contact, Vector};
use rayon::prelude::*;

use crate::Error;
use crate::bodies::{BLOCK, Block, Bodies};
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::sort;
use crate::workers::{Workers, room};

pub(crate) use rubbing::Rubbing;
pub(crate) use search::MOST_PAIRS;

/// Bodies in one list of neighbours, which is one thread's piece of work.
const CHUNK: usize = 512;
/// The skin's thickness, as a share of the radius.
const SKIN: f64 = 0.4;
/// A skin makes longer lists, so it has to last this many steps to pay.
const WORTH_A_SKIN: f64 = 4.0;
/// The short list's margin, as a share of the largest radius.
const MARGIN: f64 = 0.2;
/// With more partners than this for each body, pairs are listed only for a stage that needs lists.
const CROWDED: usize = 64;
const WORTH_SHARING: usize = 2048;

/// What a contact needs of a body, side by side.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Grain<T, const D: usize> {
    position: Vector<T, D>,
    radius: T,
    velocity: Vector<T, D>,
    mobility: T,
}

impl<T: Scalar, const D: usize> Grain<T, D> {
    const NONE: Self =
        Self { position: Vector::ZERO, radius: T::ZERO, velocity: Vector::ZERO, mobility: T::ZERO };

    /// The position and the radius of the grain that a closure finds for each lane.
    #[inline(always)]
    fn spheres<'a, L: Lanes<Real = T>>(grain: impl Fn(usize) -> &'a Self) -> (Vector<L, D>, L) {
        let [x, y, z, radius] = L::gather(
            #[inline(always)]
            |lane| {
                let Self { position, radius, .. } = *grain(lane);
                [position.x(), position.y(), position.z(), radius]
            },
        );
        (Vector::new(x, y, z), radius)
    }

    #[inline(always)]
    fn touches(&self, other: &Self, space: &impl Geometry<T, D>) -> bool {
        Contact::touches(space.offset(self.position, other.position), self.radius + other.radius)
    }
}

/// Runs an expression with a geometry whose kind is known when it is compiled, so that open space pays for no box.
macro_rules! in_geometry {
    ($space:expr, |$geometry:ident| $run:expr) => {
        match $space {
            None => {
                let $geometry = &motes_core::space::Open;
                $run
            }
            $geometry @ Some(_) => $run,
        }
    };
}
pub(crate) use in_geometry;

/// Two bodies, by their places in the hash's order.
#[derive(Clone, Copy, Debug, Default)]
struct Pair {
    body: u32,
    partner: u32,
}

/// Visits the pairs that pass a test, in order. Testing many before visiting any keeps the tests independent of each
/// other, with no branch to mispredict.
#[inline(always)]
fn sift<T: Scalar, const D: usize>(
    pairs: &[Pair],
    grains: &[Grain<T, D>],
    test: impl Fn(&Grain<T, D>, &Grain<T, D>) -> bool,
    mut visit: impl FnMut(Pair),
) {
    for pairs in pairs.chunks(64) {
        let mut passed = 0u64;
        for pair in pairs.iter().rev() {
            passed =
                2 * passed + u64::from(test(&grains[pair.body as usize], &grains[pair.partner as usize]));
        }
        while passed != 0 {
            visit(pairs[passed.trailing_zeros() as usize]);
            passed &= passed - 1;
        }
    }
}

/// Brings some grains up to date, from a place in the hash's order on. Gives whether all are still inside their
/// skins, and the square of the longest move.
#[inline(always)]
fn follow<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    hash: &hash::SpatialHash<T, D>,
    first: usize,
    packed: &[Grain<T, D>],
    grains: &mut [Grain<T, D>],
) -> (bool, f64) {
    let (space, slack) =
        (lanes::splat_space::<L, D>(&hash.space), hash.space.map_or(T::ZERO, |space| space.slack()));
    let (mut outside, mut longest) = (0, L::zero());
    for (at, grains) in (first..).step_by(L::WIDTH).zip(grains.chunks_mut(L::WIDTH)) {
        let last = grains.len() - 1;
        let (before, _) = Grain::spheres::<L>(
            #[inline(always)]
            |lane| &grains[lane.min(last)],
        );
        for (grain, entry) in grains.iter_mut().zip(&hash.order[at..]) {
            *grain = packed[entry.index()];
        }
        let (position, radius) = Grain::spheres::<L>(
            #[inline(always)]
            |lane| &grains[lane.min(last)],
        );
        let moved = space.offset(lanes::load(&hash.centers, at), position).length_squared();
        // A little less than the skin, to cover rounding.
        let limit = radius * L::constant(0.99 * SKIN) - L::splat(slack);
        outside |=
            !L::bits(moved.at_most(limit * limit) & limit.at_least(L::zero())) & first_lanes(grains.len());
        longest = longest.larger(space.offset(before, position).length_squared());
    }
    (outside == 0, lanes::greatest(longest))
}

/// What decides the cells and the skin.
#[derive(Clone, Copy, Debug)]
struct Survey<T> {
    smallest: T,
    largest: T,
    all_slow: bool,
}

#[derive(Debug)]
pub(crate) struct Neighbours<T, const D: usize> {
    pub workers: Workers,
    /// The length of a step, to judge whether a skin pays.
    pub dt: f64,
    /// The radius of every charged body, if only charges are to find each other.
    reach: Option<T>,
    /// In id order.
    packed: Vec<Grain<T, D>>,
    /// In the hash's order.
    grains: Vec<Grain<T, D>>,
    /// Where in that order each body is.
    places: Vec<u32>,
    hash: hash::SpatialHash<T, D>,
    lists: search::Lists,
    lists_are_needed: bool,
    /// In place of the lists, while they would be too long.
    crowd: Option<crowd::Crowd>,
    /// The bodies' revision for which the lists have a skin.
    skin_for: Option<u64>,
    /// How much nearer two bodies may yet come before the short list has to be drawn again.
    leeway: f64,
    /// Rises whenever the pairs that may touch are listed anew.
    edition: u64,
}

impl<T: Scalar, const D: usize> Neighbours<T, D> {
    pub fn new(workers: Workers) -> Self {
        Self {
            workers,
            dt: 0.0,
            reach: None,
            packed: Vec::new(),
            grains: Vec::new(),
            places: Vec::new(),
            hash: hash::SpatialHash::default(),
            lists: search::Lists::default(),
            lists_are_needed: false,
            crowd: None,
            skin_for: None,
            leeway: 0.0,
            edition: 0,
        }
    }

    /// Gives every charged body this radius in place of its own, and makes points of the others.
    pub fn reach_for_charges(&mut self, reach: T) {
        if self.reach.replace(reach) != Some(reach) {
            self.skin_for = None;
        }
    }

    /// Tells it the boundary at the moment of the next rebuild.
    pub fn enter(&mut self, space: Option<Space<T, D>>) {
        if std::mem::replace(&mut self.hash.space, space) != space {
            self.skin_for = None;
        }
    }

    /// Lists every pair, from now on, for a stage that cannot do without.
    pub fn list_all(&mut self) -> Result<(), Error> {
        self.lists_are_needed = true;
        let workers = self.workers_for(self.hash.order.len());
        if self.crowd.is_some() {
            self.edition += 1;
            self.lists.search(workers, &self.hash, 2 * MOST_PAIRS)?;
        }
        self.crowd = None;
        Ok(())
    }

    #[inline(always)]
    fn radius(reach: Option<T>, block: &Block<T, D>, at: usize) -> T {
        reach.map_or(block.radius.0[at], |reach| reach.only_if(block.charge.0[at] != T::ZERO))
    }

    fn workers_for(&self, bodies: usize) -> Workers {
        self.workers.shared_if(bodies >= WORTH_SHARING)
    }

    fn pack(&mut self, bodies: &Bodies<T, D>) {
        let (workers, reach) = (self.workers_for(bodies.len()), self.reach);
        let packed = room(&mut self.packed, bodies.len(), Grain::NONE);
        workers.each(bodies.blocks.par_iter().zip(packed.par_chunks_mut(BLOCK)), |(block, grains)| {
            for (at, grain) in (0..BLOCK).zip(grains) {
                *grain = Grain {
                    position: lanes::load(&block.position, at),
                    radius: Self::radius(reach, block, at),
                    velocity: lanes::load(&block.velocity, at),
                    mobility: block.mobility.0[at],
                };
            }
        });
    }

    fn survey(&self, bodies: &Bodies<T, D>) -> Survey<T> {
        let slow = T::constant((self.dt * WORTH_A_SKIN / SKIN).powi(2));
        let mut nothing = Survey { smallest: T::constant(f64::INFINITY), largest: T::ZERO, all_slow: true };
        if self.hash.space.is_some_and(|space| space.shears()) {
            // No body's own move tells how far the copies have slid.
            nothing.all_slow = false;
        }
        let join = |a: Survey<T>, b: Survey<T>| Survey {
            smallest: a.smallest.smaller(b.smallest),
            largest: a.largest.larger(b.largest),
            all_slow: a.all_slow & b.all_slow,
        };
        let of_block = |block: &Block<T, D>| {
            (0..block.count.min(BLOCK)).fold(nothing, |survey, at| {
                let radius = Self::radius(self.reach, block, at);
                let all_slow =
                    lanes::load::<T, D>(&block.velocity, at).length_squared() * slow <= radius * radius;
                join(survey, Survey { smallest: radius, largest: radius, all_slow })
            })
        };
        self.workers_for(bodies.len()).fold(bodies.blocks.par_iter(), nothing, of_block, join)
    }

    /// Brings the grains into the hash's order. If all are still inside their skins, gives the longest move.
    fn gather(&mut self, count: usize) -> Option<f64> {
        let workers = self.workers_for(count);
        let grains = room(&mut self.grains, count, Grain::NONE);
        let (hash, packed, has_skin) = (&self.hash, &self.packed, self.skin_for.is_some());
        let (inside, longest_squared) = workers.fold(
            grains.par_chunks_mut(CHUNK).zip(hash.order.par_chunks(CHUNK)).enumerate(),
            (true, 0.0),
            |(chunk, (grains, order))| {
                if has_skin {
                    return on_lanes!(workers.unit, follow::<T, D>(hash, chunk * CHUNK, packed, grains));
                }
                grains.iter_mut().zip(order).for_each(|(grain, entry)| *grain = packed[entry.index()]);
                (true, 0.0)
            },
            |a, b| (a.0 & b.0, f64::max(a.1, b.1)),
        );
        inside.then(|| longest_squared.sqrt())
    }

    fn shorten(&mut self) {
        let margin = self.hash.largest * T::constant(MARGIN / (1.0 + SKIN));
        self.lists.shorten(self.workers_for(self.hash.order.len()), &self.grains, &self.hash.space, margin);
        // A little less than the margin, to cover rounding.
        self.leeway = 0.99 * margin.to_f64() - self.hash.space.map_or(0.0, |space| space.slack().to_f64());
        self.edition += 1;
    }

    /// Keeps the lists if their skins still hold, and makes new ones if not.
    fn catch_up(&mut self, bodies: &Bodies<T, D>) -> Result<(), Error> {
        self.lists.are_sorted = false;
        let (count, workers) = (bodies.len(), self.workers_for(bodies.len()));
        self.pack(bodies);
        if self.skin_for == Some(bodies.revision)
            && let Some(longest) = self.gather(count)
        {
            self.leeway -= 2.0 * longest;
            if self.leeway <= 0.0 {
                self.shorten();
            }
            return Ok(());
        }
        self.skin_for = None;
        self.edition += 1;
        let survey = self.survey(bodies);
        let growth = T::constant(if survey.all_slow { 1.0 + SKIN } else { 1.0 });
        self.hash.sort(workers, &self.packed[..count], &survey, growth);
        self.gather(count);
        self.hash.index(workers, &self.grains[..count], growth);
        let places = room(&mut self.places, count, 0);
        let most = if self.lists_are_needed { usize::MAX } else { CROWDED * count + (1 << 14) };
        let search = || self.lists.search(workers, &self.hash, most.min(2 * MOST_PAIRS));
        let (listed, ()) = workers.join(search, || sort::invert(&self.hash.order, places));
        self.crowd = listed.is_err().then(Default::default);
        if self.lists_are_needed {
            listed?;
        }
        if self.crowd.is_none() && survey.all_slow {
            self.skin_for = Some(bodies.revision);
            self.shorten();
        }
        Ok(())
    }
}
