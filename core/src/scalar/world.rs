//! The storage that a scalar step works in, all of which the caller owns.

use super::{AnchorGrid, FeatureSet, Features, Keyed, Neighbour, Node, Pole};
use crate::charges::Metal;
use crate::extras::Layout;
use crate::features::has;
use crate::granular::{Kept, Piece};
use crate::radau::Track;
use crate::solids::{Mover, Pair};
use crate::spin::Axial;
use crate::{Progress, Real, Record, Vector};

/// A state.
#[derive(Debug)]
pub struct World<'a, T, const D: usize> {
    /// The step number and the tallies.
    pub progress: &'a mut Progress,
    /// The bodies in id order, then spare places for emitters to fill.
    pub storage: &'a mut [Record<T, D>],
    /// Their optional columns.
    pub extras: Extras<'a, T>,
    /// How many places hold bodies.
    pub count: usize,
}

/// The [optional columns](crate::extras) of a [`World`]. By default there are none.
#[derive(Debug, Default)]
pub struct Extras<'a, T> {
    /// It has room for what the emitters use, too.
    pub layout: Layout,
    /// A row for each place.
    pub rows: &'a mut [T],
}

impl<T: Real, const D: usize> World<'_, T, D> {
    #[inline(always)]
    pub(super) fn bodies(&mut self) -> &mut [Record<T, D>] {
        &mut self.storage[..self.count]
    }

    /// Removes the body with this id, and its springs.
    pub fn remove_body<F: FeatureSet>(&mut self, id: u32, springs: &mut [Kept<T, D>]) {
        self.remove::<F>(&mut [], |_, body| body.id == id);
        if has!(F, FRICTION) {
            super::granular::prune(springs, self.bodies());
        }
    }

    /// Removes bodies, and keeps the rest in order with any `origins` that they have. Returns how many went.
    pub(super) fn remove<F: FeatureSet>(
        &mut self,
        origins: &mut [Vector<T, D>],
        goes: impl Fn(usize, &Record<T, D>) -> bool,
    ) -> u64 {
        let mut kept = 0;
        for index in 0..self.count {
            if goes(index, &self.storage[index]) {
                continue;
            }
            if kept != index {
                self.storage[kept] = self.storage[index];
                if index < origins.len() {
                    origins[kept] = origins[index];
                }
                if has!(F, COLUMNS) {
                    let Extras { layout, rows } = &mut self.extras;
                    rows.copy_within(layout.row(index), layout.row(kept).start);
                }
            }
            kept += 1;
        }
        (core::mem::replace(&mut self.count, kept) - kept) as u64
    }
}

#[doc(hidden)]
impl Features {
    /// What needs [`Scratch::origins`], if only to undo a step that runs out of room.
    pub const KEEPS_ORIGINS: Self = Self::FIRST_DRIFT
        .with(Self::SEVERAL_KICKS)
        .with(Self::MOVES_APART)
        .with(Self::CONDUCTORS)
        .with(Self::CURVY);
    /// What needs [`Scratch::kept`], likewise.
    pub const KEEPS_VELOCITIES: Self = Self::SEVERAL_KICKS.with(Self::MOVES_APART).with(Self::SOLIDS);
    /// What moves bodies in a stage other than the kick's.
    pub const MOVES_APART: Self = Self::WISDOM_HOLMAN.with(Self::BOUNDARY);
}

/// Working storage. What a world does not use may be empty.
#[derive(Debug, Default)]
pub struct Scratch<'a, T, const D: usize> {
    /// One for each body.
    pub sums: &'a mut [Vector<T, D>],
    /// For [`Features::KEEPS_ORIGINS`], one for each body: where it began the step.
    pub origins: &'a mut [Vector<T, D>],
    /// For either tree and for tracers, one for each body.
    pub order: &'a mut [Keyed],
    /// For the pyramid, up to [`most_cells`](crate::pyramid::most_cells).
    pub nodes: &'a mut [Node<T, D>],
    /// For the multipole solver, one for each cell.
    pub poles: &'a mut [Pole<T, D>],
    /// For the multipole solver, each cell's [expansions](crate::multipole::Method::term_counts).
    pub terms: &'a mut [T],
    /// For the spatial hash, a power of two.
    pub buckets: &'a mut [u32],
    /// For the spatial hash and for solids, one for each body.
    pub entries: &'a mut [u32],
    /// For [`Features::NEIGHBOUR_LISTS`], one. It and the next three last from step to step, and start empty.
    pub anchor_grid: &'a mut [AnchorGrid<T>],
    /// For those lists, a power of two.
    pub heads: &'a mut [u16],
    /// For those lists, one for each body.
    pub neighbours: &'a mut [Neighbour<T, D>],
    /// For those lists, a [row](super::row_length) for each body.
    pub rows: &'a mut [u16],
    /// For merging and recombination, one for each body.
    pub links: &'a mut [u32],
    /// One for each conductor.
    pub metals: &'a mut [Metal<T, D>],
    /// For [`Features::KEEPS_VELOCITIES`], one for each body: its velocity as the step began, and later a
    /// solid's position after the sweep.
    pub kept: &'a mut [Vector<T, D>],
    /// With a contact force, one for each solid: what the round bodies push it with.
    pub reactions: &'a mut [Vector<T, D>],
    /// One for each solid.
    pub movers: &'a mut [Mover<T, D>],
    /// One for each two solids that may meet in a step.
    pub pairs: &'a mut [Pair<T>],
    /// For Radau's substeps, one for each body.
    pub tracks: &'a mut [Track<T, D>],
    /// For [`Features::GRANULAR`], up to [`most_pieces`](crate::granular::most_pieces).
    pub pieces: &'a mut [Piece<T, D>],
    /// With friction, one for each body: its torque over its radius.
    pub rims: &'a mut [Axial<T, D>],
    /// With friction, the springs in order and then empty places. Unlike the rest, they are part of the state.
    pub springs: &'a mut [Kept<T, D>],
    /// As many again, for the list that a step makes.
    pub next_springs: &'a mut [Kept<T, D>],
}
