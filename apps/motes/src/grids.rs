//! A broadphase for looking at a state: a hierarchy of sorted grids, which keeps no list of pairs.

use std::collections::BTreeMap;

use motes_core::glam::DVec3;
use rayon::slice::ParallelSliceMut;

use crate::wrap::Wrap;
use crate::{Body, State};

/// One grid for each power of two in size, so that a giant does not coarsen the grid of the dust. Tracers are in none.
pub struct Grids<'a> {
    state: &'a State,
    wrap: Option<Wrap>,
    /// From the finest up.
    grids: Vec<Grid>,
    pairs_solids: bool,
}

/// Bodies sorted by cell, in the order z, y, x. A cell is as wide as the largest of them.
struct Grid {
    side: f64,
    solid: bool,
    entries: Vec<Entry>,
}

/// A cell, and the index of a body in it.
type Entry = ([i64; 3], usize);

/// Some bodies of one grid, by its level.
pub type Place<'a> = (usize, &'a [Entry]);

impl<'a> Grids<'a> {
    pub fn new(state: &'a State, wrap: Option<Wrap>, reach: impl Fn(&Body) -> f64) -> Self {
        let mut by_size = BTreeMap::<_, Vec<usize>>::new();
        for (index, body) in
            state.bodies.iter().enumerate().filter(|(_, body)| body.position.is_finite() && !body.tracer)
        {
            let level = if reach(body) > 0.0 { libm::frexp(reach(body)).1 } else { i32::MIN };
            by_size.entry((level, body.half != DVec3::ZERO)).or_default().push(index);
        }
        let grid = |((_, solid), members): (_, Vec<usize>)| {
            let side = members.iter().map(|&index| 2.001 * reach(&state.bodies[index])).fold(0.0, f64::max);
            let mut entries: Vec<_> =
                members.into_iter().map(|index| (cell(state.bodies[index].position, side), index)).collect();
            entries.par_sort_unstable();
            Grid { side, solid, entries }
        };
        Self { state, wrap, grids: by_size.into_iter().map(grid).collect(), pairs_solids: false }
    }

    /// Lets two solids be a pair too.
    pub fn with_pairs_of_solids(self) -> Self {
        Self { pairs_solids: true, ..self }
    }

    /// Pieces of work that together cover every pair. They do not depend on the number of threads.
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let grids = self.grids.iter().enumerate();
        grids.flat_map(|(level, grid)| grid.entries.chunks(4096).map(move |entries| (level, entries)))
    }

    /// Visits the indices of pairs that may touch, each once. By default two solids are no pair.
    pub fn pairs_at(&self, (level, entries): Place<'_>, mut visit: impl FnMut(usize, usize)) {
        let can_touch =
            |grid: &Grid| grid.side > 0.0 && (self.pairs_solids || !(grid.solid && self.grids[level].solid));
        for (above, grid) in self.grids[level..].iter().enumerate().filter(|(_, grid)| can_touch(grid)) {
            for &(_, a) in entries {
                let own = self.state.bodies[a].position;
                let mut search = |from: DVec3| {
                    grid.near(from, self.state.dimensions, |b| {
                        // In a small box, several copies find the same body.
                        let other = self.state.bodies[b].position;
                        let is_nearest = |wrap: Wrap| {
                            wrap.offset(own, other).distance(other - from) < 0.5 * wrap.least_side()
                        };
                        if (above > 0 || a < b) && self.wrap.is_none_or(is_nearest) {
                            visit(a, b);
                        }
                    });
                };
                search(own);
                self.wrap.iter().for_each(|wrap| wrap.each_copy_near(own, grid.side, &mut search));
            }
        }
    }
}

impl Grid {
    fn near(&self, point: DVec3, dimensions: usize, mut visit: impl FnMut(usize)) {
        let ([z, y, x], deep) = (cell(point, self.side), i64::from(dimensions > 2));
        for z in z - deep..=z + deep {
            for y in y - 1..=y + 1 {
                let row = &self.entries[self.entries.partition_point(|entry| entry.0 < [z, y, x - 1])..];
                row.iter().take_while(|entry| entry.0 <= [z, y, x + 1]).for_each(|entry| visit(entry.1));
            }
        }
    }
}

fn cell(point: DVec3, side: f64) -> [i64; 3] {
    [point.z, point.y, point.x].map(|along| (along / side).floor().clamp(-4e18, 4e18) as i64)
}
