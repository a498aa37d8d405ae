//! Lists each cell's far cells and each leaf's near leaves. A cell takes the sources that its parent left undecided,
//! and tests a vector of them at a time.

use std::ops::Range;

use motes_core::space::separation;
use rayon::prelude::*;

use super::Input;
use super::moments::{Cells, PIECE};
use super::rows::{View, unpack};
use super::tree::Link;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::workers::room;

/// Where a cell's two lists are.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    piece: u32,
    edges: [u32; 3],
}

#[derive(Debug, Default)]
pub(super) struct Lists {
    spans: Vec<Span>,
    pieces: Vec<Vec<u32>>,
}

/// The lists of some cells, from the root on.
#[derive(Clone, Copy)]
struct Listed<'a> {
    spans: &'a [Span],
    pieces: &'a [Vec<u32>],
}

impl<'a> Listed<'a> {
    #[inline(always)]
    fn list(self, cell: usize, which: usize) -> &'a [u32] {
        let Span { piece, edges } = self.spans[cell];
        &self.pieces[piece as usize][edges[which] as usize..edges[which + 1] as usize]
    }
}

impl Lists {
    /// In order.
    #[inline(always)]
    pub fn far(&self, cell: usize) -> &[u32] {
        Listed { spans: &self.spans, pieces: &self.pieces }.list(cell, 0)
    }

    /// In order, from the leaf itself on.
    #[inline(always)]
    pub fn near(&self, leaf: usize) -> &[u32] {
        Listed { spans: &self.spans, pieces: &self.pieces }.list(leaf, 1)
    }

    pub fn find<T: Scalar, const D: usize>(&mut self, input: Input<'_, T>, cells: &Cells<T>) {
        let Input { workers, tree, .. } = input;
        let pieces_of = |level: &Range<usize>| level.len().div_ceil(PIECE);
        let spans = room(&mut self.spans, tree.leaves().end, Span::default());
        let pieces = room(&mut self.pieces, tree.levels.iter().map(pieces_of).sum(), Vec::new());
        let mut done = 0;
        for level in &tree.levels {
            let (spans, pieces) = (spans[..level.end].split_at_mut(level.start), pieces.split_at_mut(done));
            let above = Listed { spans: spans.0, pieces: pieces.0 };
            workers.each(
                spans.1.par_chunks_mut(PIECE).zip(pieces.1).enumerate(),
                |(piece, (spans, lists))| {
                    let piece =
                        Piece { first: level.start + piece * PIECE, number: done + piece, spans, lists };
                    on_lanes!(workers.unit, walk_piece::<T, D>(input, cells.reaches.view(), above, piece));
                },
            );
            done += pieces_of(level);
        }
    }
}

struct Piece<'a> {
    first: usize,
    number: usize,
    spans: &'a mut [Span],
    lists: &'a mut Vec<u32>,
}

/// A list that a vector can be written past the end of.
#[derive(Default)]
struct Pile {
    cells: Vec<u32>,
    count: usize,
}

impl Pile {
    #[inline(always)]
    fn make_room(&mut self, more: usize) -> &mut [u32] {
        &mut room(&mut self.cells, (self.count + more + WIDEST).next_multiple_of(1024), 0)[self.count..]
    }

    #[inline(always)]
    fn keep<L: Lanes>(&mut self, cells: &[u32], bits: u32) {
        L::keep(cells, bits, &mut self.cells[self.count..]);
        self.count += bits.count_ones() as usize;
    }

    #[inline(always)]
    fn add_halves(&mut self, links: &[Link], cells: &[u32]) {
        for (halves, &cell) in self.make_room(2 * cells.len()).as_chunks_mut().0.iter_mut().zip(cells) {
            *halves = links[cell as usize].halves;
        }
        self.count += 2 * cells.len();
    }

    #[inline(always)]
    fn take(&mut self) -> &mut [u32] {
        &mut self.cells[..std::mem::take(&mut self.count)]
    }
}

#[inline(always)]
fn walk_piece<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    Input { method, tree, .. }: Input<'_, T>,
    reaches: View<'_, T>,
    above: Listed<'_>,
    piece: Piece<'_>,
) {
    let (links, is_leaf) = (&tree.links[..], piece.first >= tree.leaves().start);
    let (method, reaches) = (*method, reaches.quads.as_chunks::<2>().0);
    let [mut pending, mut far, mut opened, mut passed] = <[Pile; 4]>::default();
    let wanted = tree.wanted_bodies();
    piece.lists.clear();
    for (cell, span) in (piece.first..).zip(piece.spans) {
        let inherited = if cell == 0 { &[0] } else { above.list(links[cell].parent as usize, 1) };
        pending.make_room(inherited.len())[..inherited.len()].copy_from_slice(inherited);
        pending.count = inherited.len();
        let (center, reach) = unpack::<T, D>(reaches[cell][0]);
        let (center, reach, size) =
            (lanes::splat::<L, D>(center), L::splat(reach), L::splat(reaches[cell][1][0]));
        while pending.count > 0 {
            let count = std::mem::take(&mut pending.count);
            far.make_room(count);
            opened.make_room(count);
            passed.make_room(2 * count);
            pending.cells[count..][..WIDEST].fill(0);
            for at in (0..count).step_by(L::WIDTH) {
                let sources = &pending.cells[at..][..L::WIDTH];
                let (its_center, its_reach) = unpack(L::gather(
                    #[inline(always)]
                    |lane| reaches[sources[lane] as usize][0],
                ));
                let [its_size, ..] = L::gather(
                    #[inline(always)]
                    |lane| reaches[sources[lane] as usize][1],
                );
                let listed = first_lanes(L::WIDTH.min(count - at));
                let is_far =
                    listed & L::bits(method.are_far(separation(center, its_center), [reach, its_reach]));
                let larger = (listed ^ is_far) & L::bits(its_size.greater(size));
                let mut tied = if is_leaf { 0 } else { (listed ^ is_far) & L::bits(its_size.equals(size)) };
                far.keep::<L>(sources, is_far);
                opened.keep::<L>(sources, larger);
                passed.keep::<L>(sources, listed ^ is_far ^ larger ^ tied);
                while tied != 0 {
                    passed.add_halves(links, &[sources[tied.trailing_zeros() as usize]]);
                    tied &= tied - 1;
                }
            }
            pending.add_halves(links, opened.take());
        }

        let start = piece.lists.len();
        let (far, own) = (far.take(), links[cell].bodies());
        if own.start < wanted.end && wanted.start < own.end {
            append_in_order(piece.lists, far, |cell| links[cell as usize].first);
        }
        let middle = piece.lists.len();
        if is_leaf {
            let (near, mut later) = (passed.take(), 0);
            for at in 0..near.len() {
                near[later] = near[at];
                later += usize::from(near[at] as usize >= cell);
            }
            append_in_order(piece.lists, &mut near[..later], |leaf| leaf);
        } else {
            piece.lists.extend_from_slice(passed.take());
        }
        *span = Span {
            piece: piece.number as u32,
            edges: [start, middle, piece.lists.len()].map(|at| at as u32),
        };
    }
}

/// Sorts by keys that all differ. A cell's rank is the number of those before it, and counting takes no branch.
#[inline(always)]
fn append_in_order(list: &mut Vec<u32>, cells: &mut [u32], key: impl Fn(u32) -> u32) {
    const FEW: usize = 192;
    const TOGETHER: usize = 32;
    let start = list.len();
    if cells.len() > FEW {
        cells.sort_unstable_by_key(|&cell| key(cell));
        return list.extend_from_slice(cells);
    }
    list.extend_from_slice(cells);
    let mut keys = [0; FEW];
    keys.iter_mut().zip(&*cells).for_each(|(place, &cell)| *place = key(cell) as i32);
    for (own, some) in keys.as_chunks::<TOGETHER>().0.iter().zip(cells.chunks(TOGETHER)) {
        let mut ranks = [0; TOGETHER];
        for &other in &keys[..cells.len()] {
            for at in 0..TOGETHER {
                ranks[at] += u32::from(other < own[at]);
            }
        }
        for (&cell, rank) in some.iter().zip(ranks) {
            list[start + rank as usize] = cell;
        }
    }
}
