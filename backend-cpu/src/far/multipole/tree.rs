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
}

impl Tree {
    pub fn leaves(&self) -> Range<usize> {
        self.levels[self.levels.len() - 1].clone()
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
    }
}
