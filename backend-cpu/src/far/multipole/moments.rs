//! The pass up the tree, which finds each cell's centre and moments, and the one down, which finds its reach.

use motes_core::Vector;
use motes_core::multipole::{
    self, Cell, Centering, MEASURED_UP_TO, MOST_LEAF, MOST_TERMS, add_body, add_half,
};
use motes_core::pyramid::{Bounds, Summing};
use rayon::prelude::*;

use super::Input;
use super::rows::{HEAD, Quad, Rows, Terms, View, pack, put, unpack};
use super::tree::Link;
use crate::instructions::on_lanes;
use crate::lanes::{Lanes, Scalar, WIDEST};

/// Cells in one thread's piece of a level.
pub(super) const PIECE: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Cells<T> {
    /// A [`Cell`], and its moments.
    pub moments: Rows<T>,
    /// The least corner and the size, then the greatest corner.
    pub extents: Rows<T>,
    /// The centre and the reach, then the size and the ambient field.
    pub reaches: Rows<T>,
}

impl<T: Scalar> Cells<T> {
    pub fn sum_moments<const D: usize>(&mut self, input: Input<'_, T>) {
        let Input { workers, method, tree, .. } = input;
        let (count, width) = (tree.leaves().end, HEAD + method.term_counts(D)[0].div_ceil(4));
        self.moments.reshape(count, width);
        self.extents.reshape(count, 2);
        self.reaches.reshape(count, 2);
        for level in tree.levels.iter().rev() {
            let (_, moments, lower_moments) = self.moments.around(level.clone());
            let (_, extents, lower_extents) = self.extents.around(level.clone());
            let lower = (*level != tree.leaves()).then_some([lower_moments, lower_extents]);
            let rows = moments.par_chunks_mut(PIECE * width).zip(extents.par_chunks_mut(PIECE * 2));
            workers.each(
                tree.links[level.clone()].par_chunks(PIECE).zip(rows),
                |(links, (moments, extents))| {
                    on_lanes!(workers.unit, sum_piece::<T, D>(input, links, lower, moments, extents));
                },
            );
        }
    }

    pub fn find_reaches<const D: usize>(&mut self, input: Input<'_, T>) {
        let Input { workers, tree, .. } = input;
        for level in &tree.levels {
            let (above, reaches, _) = self.reaches.around(level.clone());
            let own = [self.moments.view(), self.extents.view()];
            workers.each(reaches.par_chunks_mut(PIECE * 2).enumerate(), |(piece, reaches)| {
                on_lanes!(
                    workers.unit,
                    find_reaches::<T, D>(input, level.start + piece * PIECE, own, above, reaches)
                );
            });
        }
    }
}

/// The bodies of a cell in each lane. A lane that has run out repeats its last body.
pub(super) struct Members<'a, L: Lanes> {
    bodies: &'a [Quad<L::Real>],
    places: [(usize, usize); WIDEST],
    pub counts: L,
    /// The greatest count that is not over the limit.
    pub most: usize,
}

impl<'a, L: Lanes<Real = T>, T: Scalar> Members<'a, L> {
    #[inline(always)]
    pub fn new(bodies: &'a [Quad<T>], links: &[Link], limit: usize) -> Self {
        let mut members = Self { bodies, places: [(0, 0); WIDEST], counts: L::zero(), most: 0 };
        for lane in 0..L::WIDTH {
            let own = links[lane.min(links.len() - 1)].bodies();
            members.places[lane] = (own.start, own.end - 1);
            members.counts.values()[lane] = T::constant(multipole::crowd(own.len() as u32).into());
            members.most = members.most.max(if own.len() <= limit { own.len() } else { 0 });
        }
        members
    }

    #[inline(always)]
    pub fn place(&self, lane: usize, member: usize) -> usize {
        (self.places[lane].0 + member).min(self.places[lane].1)
    }

    #[inline(always)]
    pub fn at<const D: usize>(&self, member: usize) -> (Vector<L, D>, L) {
        unpack(L::gather(
            #[inline(always)]
            |lane| self.bodies[self.place(lane, member)],
        ))
    }
}

/// What the pass up finds for a cell in each lane, beside its moments.
struct Found<L, const D: usize> {
    cell: Cell<L, D>,
    bounds: Bounds<L, D>,
    size: L,
}

#[inline(always)]
fn sum_piece<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    input: Input<'_, T>,
    links: &[Link],
    lower: Option<[View<'_, T>; 2]>,
    moment_rows: &mut [Quad<T>],
    extent_rows: &mut [Quad<T>],
) {
    let (count, width) = (input.method.term_counts(D)[0], moment_rows.len() / links.len());
    let (mut moments, mut work) = ([L::zero(); MOST_TERMS], [L::zero(); MOST_TERMS]);
    let mut held = [(Vector::zero(), L::zero()); MOST_LEAF];
    let rows = moment_rows.chunks_mut(L::WIDTH * width).zip(extent_rows.chunks_mut(L::WIDTH * 2));
    for (links, (moment_rows, extent_rows)) in links.chunks(L::WIDTH).zip(rows) {
        moments[..count].fill(L::zero());
        let (members, own) = (Members::new(input.bodies, links, MEASURED_UP_TO), &mut moments[..count]);
        let Found::<L, D> { cell, bounds, size } = match lower {
            None => sum_leaves(input.method.signed, &members, &mut held[..members.most], own, &mut work),
            Some(lower) => sum_branches(input, &members, links, lower, own, &mut work),
        };
        put(moment_rows, width, 0, &[pack(cell.center, cell.radius), pack(cell.residue, cell.weight)]);
        put(moment_rows, width, HEAD, moments.as_chunks().0);
        put(extent_rows, 2, 0, &[pack(bounds.min, size), pack(bounds.max, size)]);
    }
}

#[inline(always)]
fn sum_leaves<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    signed: bool,
    members: &Members<'_, L>,
    held: &mut [(Vector<L, D>, L)],
    moments: &mut [L],
    work: &mut Terms<L>,
) -> Found<L, D> {
    let (mut bounds, mut total, mut counted) = (Bounds::point(members.at(0).0), L::zero(), L::zero());
    for (member, held) in held.iter_mut().enumerate() {
        let (position, weight) = members.at(member);
        *held = (position, weight.only_if(counted.less(members.counts)));
        bounds = bounds.join(&Bounds::point(position));
        total = total + Summing::<L, D>::size_of(held.1, signed);
        counted = counted + L::constant(1.0);
    }
    let mut sum = Centering::new(bounds, total);
    for &(position, weight) in &*held {
        sum.add_body(position, Summing::<L, D>::size_of(weight, signed));
    }
    let (cell, mut farthest) = (sum.finish(), L::zero());
    for &(position, _) in &*held {
        farthest = farthest.larger(cell.offset_of(position).length_squared());
    }
    let cell = cell.reaching(farthest);
    let units = cell.units();
    for &body in &*held {
        add_body(&cell, units, body, moments, work);
    }
    Found { cell, bounds, size: L::zero() }
}

#[inline(always)]
fn sum_branches<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    input: Input<'_, T>,
    members: &Members<'_, L>,
    links: &[Link],
    [lower_moments, lower_extents]: [View<'_, T>; 2],
    moments: &mut [L],
    work: &mut Terms<L>,
) -> Found<L, D> {
    let half = |half: usize| move |lane: usize| links[lane.min(links.len() - 1)].halves[half] as usize;
    let rows = [lower_moments.pick::<L>(half(0)), lower_moments.pick::<L>(half(1))];
    let halves = [rows[0].cell(), rows[1].cell()];
    let (mut parts, mut sizes) = ([Bounds::point(Vector::zero()); 2], [L::zero(); 2]);
    for which in 0..2 {
        let extent = lower_extents.pick::<L>(half(which));
        (parts[which].min, sizes[which]) = unpack(extent.quad(0));
        parts[which].max = unpack(extent.quad(1)).0;
    }
    let bounds = parts[0].join(&parts[1]);
    let (cell, mut farthest) = (Centering::of_halves(bounds, &halves), L::zero());
    for member in 0..members.most {
        farthest = farthest.larger(cell.offset_of(members.at(member).0).length_squared());
    }
    let measured = members.counts.at_most(L::constant(MEASURED_UP_TO as f64));
    let cell = cell.reaching(L::select(measured, farthest, cell.corner_squared(&bounds)));
    for (rows, half) in rows.iter().zip(&halves) {
        rows.terms(HEAD, work);
        add_half(input.method, &cell, half, &mut work[..moments.len()], moments);
    }
    Found { cell, bounds, size: multipole::size(cell.radius, sizes) }
}

#[inline(always)]
fn find_reaches<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    Input { method, tree, bodies, .. }: Input<'_, T>,
    first: usize,
    [moments, extents]: [View<'_, T>; 2],
    above: View<'_, T>,
    reaches: &mut [Quad<T>],
) {
    for (first, reaches) in (first..).step_by(L::WIDTH).zip(reaches.chunks_mut(L::WIDTH * 2)) {
        let links = &tree.links[first..][..reaches.len() / 2];
        let own = |lane: usize| first + lane.min(links.len() - 1);
        let rows = moments.pick::<L>(own);
        let cell = rows.cell::<L, D>();
        // The moments up to the second order, and perhaps a few more.
        let low = [rows.quad(HEAD), rows.quad(HEAD + 1), rows.quad(HEAD + 2)];
        let ambient = match first {
            0 => L::zero(),
            _ => above.pick::<L>(|lane| tree.links[own(lane)].parent as usize).quad(1)[1],
        };
        let reach = method.reach(&cell, low.as_flattened(), Members::new(bodies, links, 0).counts, ambient);
        let ambient = ambient.larger(method.surface_field(&cell, low[0][0]).net);
        let size = extents.pick::<L>(own).quad(0)[3];
        put(reaches, 2, 0, &[pack(cell.center, reach), [size, ambient, size, size]]);
    }
}
