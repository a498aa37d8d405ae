//! The links between cells. Branches come first, a level at a time, and then the leaves in order. So each pass
//! writes one stretch of rows while it reads those before or after.

use std::ops::Range;

use crate::far::shape::Shape;
use crate::workers::{Workers, room};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub first: u32,
    pub count: u32,
    pub parent: u32,
    /// Until they are linked, its place among the divisions and its first leaf.
    pub halves: [u32; 2],
}

impl Link {
    #[inline(always)]
    pub fn bodies(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub links: Vec<Link>,
    /// The branches of each depth, and last all the leaves.
    pub levels: Vec<Range<usize>>,
    /// The leaves whose fields are wanted: all, unless some are another rank's.
    pub wanted: Range<usize>,
}

impl Tree {
    pub fn leaves(&self) -> Range<usize> {
        self.levels[self.levels.len() - 1].clone()
    }

    /// The bodies of the leaves that are wanted.
    pub fn wanted_bodies(&self) -> Range<usize> {
        self.links[self.wanted.start].bodies().start..self.links[self.wanted.end - 1].bodies().end
    }

    /// Shares out some leaves, a `piece` at a time, with an item for each of their bodies.
    pub fn share<I: Send>(
        &self,
        workers: Workers,
        leaves: Range<usize>,
        piece: usize,
        items: &mut [I],
        work: &(dyn Fn(Range<usize>, &mut [I]) + Sync),
    ) {
        if leaves.len() <= piece {
            return work(leaves, items);
        }
        let middle = leaves.start + (leaves.len() / 2).next_multiple_of(piece);
        let items = items.split_at_mut((self.links[middle].first - self.links[leaves.start].first) as usize);
        workers.join(
            || self.share(workers, leaves.start..middle, piece, items.0, work),
            || self.share(workers, middle..leaves.end, piece, items.1, work),
        );
    }

    /// For a shape whose root is no leaf.
    pub fn link(&mut self, shape: &Shape, leaf: usize) {
        let (links, branches) = (room(&mut self.links, shape.cells, Link::default()), shape.cells / 2);
        links[0] = Link { first: 0, count: shape.bodies as u32, parent: 0, halves: [0, branches as u32] };
        self.levels.clear();
        let mut level = 0..1;
        while !level.is_empty() {
            let mut next = level.end;
            for parent in level.clone() {
                let Link { first, count, halves: [place, first_leaf], .. } = links[parent];
                let division = shape.divisions[place as usize];
                let below = division.lower_bodies;
                let parts = [
                    (first, below, [place + 1, first_leaf]),
                    (
                        first + below,
                        count - below,
                        [place + below, first_leaf + division.lower_cells.div_ceil(2)],
                    ),
                ];
                links[parent].halves = parts.map(|(first, count, halves)| {
                    let is_leaf = count as usize <= leaf;
                    let cell = if is_leaf { halves[1] as usize } else { next };
                    next += usize::from(!is_leaf);
                    links[cell] = Link { first, count, parent: parent as u32, halves };
                    cell as u32
                });
            }
            let below = level.end..next;
            self.levels.push(std::mem::replace(&mut level, below));
        }
        self.levels.push(branches..shape.cells);
        self.wanted = self.leaves();
    }
}

/// A tree in any form, given the halves of each of its cells.
impl Tree {
    /// Links the cells under some roots, and returns where those are. The first `spare` places are left for their
    /// parents. `placed` is told where each cell goes, in order, and answers how many bodies a leaf has.
    pub fn link_from<C: Copy>(
        &mut self,
        spare: usize,
        roots: &[C],
        halves: &impl Fn(C) -> Option<[C; 2]>,
        placed: &mut impl FnMut(C, usize) -> usize,
    ) -> Vec<u32> {
        let (mut level, mut leaves, mut next) = (roots.to_vec(), 0, spare);
        self.levels.clear();
        while !level.is_empty() {
            let below: Vec<_> = level.iter().filter_map(|&cell| halves(cell)).flatten().collect();
            leaves += level.len() - below.len() / 2;
            self.levels.extend(Some(next..next).filter(|_| !below.is_empty()));
            next += below.len() / 2;
            level = below;
        }
        self.levels.push(next..next);
        room(&mut self.links, next + leaves, Link::default());
        let mut first = 0;
        (0..)
            .zip(roots)
            .map(|(parent, &root)| self.place((root, parent, 0), &mut first, halves, placed))
            .collect()
    }

    /// Each level grows to its full length as its cells are placed.
    fn place<C: Copy>(
        &mut self,
        (cell, parent, depth): (C, u32, usize),
        next_body: &mut u32,
        halves_of: &impl Fn(C) -> Option<[C; 2]>,
        placed: &mut impl FnMut(C, usize) -> usize,
    ) -> u32 {
        let (halves, first) = (halves_of(cell), *next_body);
        let level = if halves.is_some() { depth } else { self.levels.len() - 1 };
        let place = self.levels[level].end;
        self.levels[level].end += 1;
        let bodies = placed(cell, place) as u32;
        *next_body += if halves.is_none() { bodies } else { 0 };
        let place_half = |half| self.place((half, place as u32, depth + 1), next_body, halves_of, placed);
        let halves = halves.map_or([0; 2], |halves| halves.map(place_half));
        self.links[place] = Link { first, count: *next_body - first, parent, halves };
        place as u32
    }
}
