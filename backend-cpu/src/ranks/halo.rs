//! The ghosts of one rank. They are chosen with a skin, and serve until a body could have crossed it.

use motes_core::pyramid::Bounds;
use motes_core::space::{Geometry, Space};
use motes_core::spin::Axial;
use motes_core::{Boundary, Force, Rules, Vector};
use rayon::prelude::*;

use super::{Network, Parcel, Wired};
use crate::bodies::{Block, Bodies};
use crate::far::spread::top::Top;
use crate::lanes;
use crate::workers::Workers;

/// How far each body's neighbours can be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reach {
    /// Whether bodies that touch are neighbours.
    pub touches: bool,
    /// Bodies that are nearer than this are.
    pub cutoff: f64,
    pub boundary: Option<Boundary>,
}

impl Reach {
    pub fn of(rules: &Rules<'_>) -> Self {
        let cutoff = |force: &Force| if let Force::Pair(pair) = force { pair.cutoff } else { 0.0 };
        Self {
            touches: rules.has_near_forces() || rules.merges(),
            cutoff: rules.forces.iter().map(cutoff).fold(0.0, f64::max),
            boundary: rules.boundary,
        }
    }

    pub fn is_nothing(&self) -> bool {
        !self.touches && self.cutoff == 0.0
    }

    /// Two bodies are neighbours only if they are nearer than the sum of this for both. It allows for rounding.
    pub fn of_body(&self, radius: f64) -> f64 {
        1.001 * (0.5 * self.cutoff).max(if self.touches { radius } else { 0.0 })
    }

    pub fn space<T: Wired, const D: usize>(&self, time: f64) -> Option<Space<T, D>> {
        self.boundary.map(|boundary| Space::new(&boundary, T::constant(boundary.slide(time))))
    }
}

/// What a halo was chosen for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    pub reach: Reach,
    pub skin: f64,
    pub time: f64,
}

impl Cover {
    /// Whether this rank's bodies are still near enough to where they were, which their origins hold.
    pub fn holds<T: Wired, const D: usize>(
        &self,
        workers: Workers,
        homes: [&Bodies<T, D>; 2],
        time: f64,
    ) -> bool {
        if self.reach.is_nothing() {
            return true;
        }
        let space = self.reach.space::<T, D>(time);
        let slid =
            self.reach.boundary.map_or(0.0, |boundary| (boundary.slide_speed() * (time - self.time)).abs());
        let allowed = 0.495 * (self.skin - slid) - space.map_or(0.0, |space| space.slack().to_f64());
        let limit = T::constant(allowed * allowed);
        let stays = |block: &Block<T, D>| {
            (0..block.count).fold(true, |stays, at| {
                let moved = space.offset(lanes::load(&block.origin, at), lanes::load(&block.position, at));
                stays & (moved.length_squared() <= limit)
            })
        };
        allowed >= 0.0
            && homes.iter().all(|home| workers.fold(home.blocks.par_iter(), true, stays, |a, b| a & b))
    }
}

/// Finds the ranks that need a ghost of a body.
pub(crate) struct Finder<'a, const D: usize> {
    top: &'a Top,
    /// For each cell of the top, the bounds of all that its bodies reach.
    reached: Vec<Bounds<f64, D>>,
    rank: usize,
    reach: Reach,
    /// The skin, and in a box what rounding may add.
    margin: f64,
    space: Option<Space<f64, D>>,
    /// How far any body reaches out of the box.
    overhang: f64,
}

impl<'a, const D: usize> Finder<'a, D> {
    /// `twigs` has the bounds of all that the bodies of each twig reach.
    pub fn new<T: Wired>(rank: usize, cover: &Cover, top: &'a Top, twigs: Vec<Bounds<f64, D>>) -> Self {
        let mut reached = vec![Bounds::point(Vector::ZERO); top.cells.len()];
        top.twigs.iter().zip(twigs).for_each(|(&twig, bounds)| reached[twig] = bounds);
        for (cell, [lower, upper]) in top.branches_upwards() {
            reached[cell] = reached[lower].join(&reached[upper]);
        }
        let overhang = cover.reach.boundary.zip(reached.first()).map_or(0.0, |(boundary, all)| {
            let along =
                |axis: usize| (boundary.min[axis] - all.min[axis]).max(all.max[axis] - boundary.max[axis]);
            (0..D).filter(|&axis| boundary.wraps(D)[axis]).map(along).fold(0.0, f64::max)
        });
        let slack = cover.reach.space::<T, D>(cover.time).map_or(0.0, |space| space.slack().to_f64());
        let (reach, space) = (cover.reach, cover.reach.space(cover.time));
        Self { top, reached, rank, reach, margin: cover.skin + 2.0 * slack, space, overhang }
    }

    /// Visits them, perhaps repeatedly.
    pub fn ranks_near(&self, position: Vector<f64, D>, radius: f64, visit: &mut impl FnMut(usize)) {
        let far = self.reach.of_body(radius) + self.margin;
        self.descend(0, position, far, visit);
        if let Some(space) = &self.space {
            space.each_copy_near(position, far + self.overhang, |copy| self.descend(0, copy, far, visit));
        }
    }

    fn descend(&self, cell: usize, point: Vector<f64, D>, far: f64, visit: &mut impl FnMut(usize)) {
        let (branch, Bounds { min, max }) = (&self.top.cells[cell], self.reached[cell]);
        let gap = (min - point).larger(point - max).larger(Vector::ZERO);
        if branch.ranks != [self.rank; 2] && gap.length_squared() <= far * far {
            match branch.halves {
                Some(halves) => halves.into_iter().for_each(|half| self.descend(half, point, far, visit)),
                None => visit(branch.ranks[0]),
            }
        }
    }
}

/// Bodies go by their indices, in ascending order.
#[derive(Debug, Default)]
pub(crate) struct Halo {
    pub ghosts: Vec<u32>,
    /// For each rank, the bodies here of which it has ghosts, and the ghosts here of its bodies.
    pub sent: Vec<Vec<u32>>,
    pub received: Vec<Vec<u32>>,
    /// None once it no longer serves.
    pub cover: Option<Cover>,
}

impl Halo {
    pub fn is_ghost(&self, index: usize) -> bool {
        self.ghosts.binary_search(&(index as u32)).is_ok()
    }

    pub fn own<'a, T, const D: usize>(&'a self, bodies: &'a Bodies<T, D>) -> Own<'a, T, D> {
        Own { bodies, ghosts: &self.ghosts }
    }

    /// Gives each ghost something of its body, which takes so many bytes.
    pub fn spread<S>(
        &self,
        (network, bytes): (&Network, usize),
        store: &mut S,
        put: impl Fn(&S, usize, &mut Parcel),
        take: impl Fn(&mut S, usize, &mut Parcel),
    ) {
        let mut parcels = network.parcels();
        for (parcel, sent) in parcels.iter_mut().zip(&self.sent) {
            sent.iter().for_each(|&index| put(store, index as usize, parcel));
        }
        let lengths = (0..network.size()).map(|rank| self.received.get(rank).map_or(0, Vec::len) * bytes);
        for (mut parcel, received) in
            network.exchange_expecting(parcels, lengths).into_iter().zip(&self.received)
        {
            received.iter().for_each(|&index| take(store, index as usize, &mut parcel));
        }
    }

    /// Makes the ghosts exact again after a kick, in which they felt only some of their neighbours.
    pub fn refresh<T: Wired, const D: usize>(
        &self,
        network: &Network,
        bodies: &mut Bodies<T, D>,
        spins: bool,
    ) {
        let bytes = size_of::<T>() * (2 * D + if spins { 3 } else { 0 });
        let put = |bodies: &Bodies<T, D>, index, parcel: &mut Parcel| {
            parcel.put(&bodies.motion(index));
            let Axial { x, y, z } = bodies.spin(index);
            spins.then(|| parcel.put(&[x, y, z]));
        };
        let take = |bodies: &mut Bodies<T, D>, index, parcel: &mut Parcel| {
            let motion = parcel.take();
            bodies.set_exactly(index, motion, spins.then(|| parcel.take()));
        };
        self.spread((network, bytes), bodies, put, take);
    }

    /// Follows the removal of some bodies, which their ghosts share.
    pub fn forget(&mut self, gone: &[usize]) {
        for list in self.sent.iter_mut().chain(&mut self.received).chain([&mut self.ghosts]) {
            list.retain_mut(|index| {
                gone.binary_search(&(*index as usize)).map_err(|before| *index -= before as u32).is_err()
            });
        }
    }
}

/// A rank's own bodies, among its ghosts.
#[derive(Clone, Copy)]
pub(crate) struct Own<'a, T, const D: usize> {
    pub bodies: &'a Bodies<T, D>,
    ghosts: &'a [u32],
}

impl<'a, T: Wired, const D: usize> Own<'a, T, D> {
    /// All of some bodies that have no ghosts among them.
    pub fn all(bodies: &'a Bodies<T, D>) -> Self {
        Self { bodies, ghosts: &[] }
    }

    pub fn len(self) -> usize {
        self.bodies.len() - self.ghosts.len()
    }

    pub fn indices(self) -> impl Iterator<Item = usize> + use<'a, T, D> {
        self.starting_at(0)
    }

    /// The indices of those with this id or a later one.
    pub fn starting_at(self, id: u32) -> impl Iterator<Item = usize> + use<'a, T, D> {
        let first = self.bodies.count_before(id);
        let mut ghosts = &self.ghosts[self.ghosts.partition_point(|&ghost| (ghost as usize) < first)..];
        (first..self.bodies.len()).filter(move |&index| {
            let is_ghost = ghosts.first() == Some(&(index as u32));
            ghosts = &ghosts[usize::from(is_ghost)..];
            !is_ghost
        })
    }

    pub fn give_ghosts_nothing(self, fields: &mut Vec<Vector<T, D>>, places: &mut [u32]) {
        self.ghosts.iter().for_each(|&ghost| places[ghost as usize] = fields.len() as u32);
        fields.push(Vector::ZERO);
    }
}
