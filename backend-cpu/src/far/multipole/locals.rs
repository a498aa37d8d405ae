//! Hands local expansions down the tree, and turns those of the leaves into fields.

use std::ops::Range;

use motes_core::Vector;
use motes_core::multipole::{Cell, MOST_LEAF, MOST_TERMS, add_parent, field_at};
use rayon::prelude::*;

use super::Input;
use super::moments::{Cells, Members, PIECE};
use super::rows::{Quad, Rows, Terms, View, pack, put, unpack};
use crate::instructions::on_lanes;
use crate::lanes::{Lanes, Scalar};

/// Adds to each branch its parent's expansion.
pub(super) fn pass_down<T: Scalar, const D: usize>(
    input: Input<'_, T>,
    cells: &Cells<T>,
    locals: &mut Rows<T>,
) {
    let (workers, levels, width) = (input.workers, &input.tree.levels, locals.width);
    for level in &levels[1..levels.len() - 1] {
        let (above, own, _) = locals.around(level.clone());
        workers.each(own.par_chunks_mut(PIECE * width).enumerate(), |(piece, own)| {
            let down = Down { input, cells: cells.moments.view(), above };
            on_lanes!(workers.unit, pass_to_branches::<T, D>(down, level.start + piece * PIECE, own));
        });
    }
}

/// Each body's `near` field plus that of its leaf's expansion.
pub(super) fn fields<T: Scalar, const D: usize>(
    input: Input<'_, T>,
    cells: &Cells<T>,
    locals: &Rows<T>,
    near: &[Quad<T>],
    fields: &mut [Vector<T, D>],
) {
    let down = Down { input, cells: cells.moments.view(), above: locals.view() };
    input.tree.share(input.workers, input.tree.wanted.clone(), PIECE, fields, &|leaves, fields| {
        on_lanes!(input.workers.unit, pass_to_bodies::<T, D>(down, leaves, near, fields));
    });
}

#[derive(Clone, Copy)]
struct Down<'a, T> {
    input: Input<'a, T>,
    cells: View<'a, T>,
    above: View<'a, T>,
}

impl<T: Scalar> Down<'_, T> {
    /// The whole local expansions of up to a vector's worth of cells, whose own sums are in `own`.
    #[inline(always)]
    fn complete<L: Lanes<Real = T>, const D: usize>(
        &self,
        cells: Range<usize>,
        own: View<'_, T>,
        [locals, work]: &mut [Terms<L>; 2],
    ) -> Cell<L, D> {
        let Input { method, tree, .. } = self.input;
        let cell = |lane: usize| (cells.start + lane).min(cells.end - 1);
        let parent = |lane: usize| tree.links[cell(lane)].parent as usize;
        own.pick::<L>(cell).terms(0, locals);
        self.above.pick::<L>(parent).terms(0, work);
        let cell = self.cells.pick::<L>(cell).cell();
        add_parent(method, &cell, &self.cells.pick::<L>(parent).cell(), work, locals);
        cell
    }
}

#[inline(always)]
fn pass_to_branches<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    down: Down<'_, T>,
    first: usize,
    rows: &mut [Quad<T>],
) {
    let (width, mut terms) = (down.above.width, [[L::zero(); MOST_TERMS]; 2]);
    for (first, rows) in (first..).step_by(L::WIDTH).zip(rows.chunks_mut(L::WIDTH * width)) {
        down.complete::<L, D>(
            first..first + rows.len() / width,
            View { quads: rows, width, first },
            &mut terms,
        );
        put(rows, width, 0, terms[0].as_chunks().0);
    }
}

#[inline(always)]
fn pass_to_bodies<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    down: Down<'_, T>,
    leaves: Range<usize>,
    near: &[Quad<T>],
    fields: &mut [Vector<T, D>],
) {
    let Input { method, tree, bodies, .. } = down.input;
    let (base, mut terms) = (tree.links[leaves.start].first as usize, [[L::zero(); MOST_TERMS]; 2]);
    for first in leaves.clone().step_by(L::WIDTH) {
        let leaves = first..leaves.end.min(first + L::WIDTH);
        let cell = down.complete::<L, D>(leaves.clone(), down.above, &mut terms);
        let (members, [per_radius, _]) =
            (Members::<L>::new(bodies, &tree.links[leaves], MOST_LEAF), cell.units());
        let [locals, work] = &mut terms;
        for member in 0..members.most {
            let far = field_at(method, &cell, per_radius, members.at(member).0, locals, work);
            let near = L::gather(
                #[inline(always)]
                |lane| near[members.place(lane, member)],
            );
            // A lane that has run out writes its last body's field again.
            L::scatter(
                pack(unpack(near).0 + far, L::zero()),
                #[inline(always)]
                |lane, field| fields[members.place(lane, member) - base] = unpack(field).0,
            );
        }
    }
}
