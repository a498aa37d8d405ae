//! Sums the moments of the pyramid's cells into place.

use std::ops::Range;

use motes_core::pyramid::{Bounds, Cell, CellReport, GROUP, LEAF, Summing};
use motes_core::{Mutual, Vector};
use rayon::prelude::*;

use super::Source;
use super::shape::{Division, Shape, Twig, WORTH_SHARING};
use crate::bodies::BLOCK;
use crate::lanes::Scalar;
use crate::workers::{Workers, room};

/// What a walk needs of a cell. Cells lie in depth-first order, so the lower half is the next one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link<T, const D: usize> {
    pub center: Vector<T, D>,
    pub far_squared: T,
    /// The upper half, or zero in a leaf.
    pub upper: u32,
    pub first: u32,
    pub count: u32,
}

impl<T, const D: usize> Link<T, D> {
    #[inline(always)]
    pub fn bodies(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Pyramid<T, const D: usize> {
    /// In sorted order, with a leaf's worth of spare places at the end.
    pub sources: Vec<Source<T, D>>,
    pub links: Vec<Link<T, D>>,
    pub cells: Vec<Cell<T, D>>,
    pub bounds: Vec<Bounds<T, D>>,
    /// The cells that are groups, in order.
    pub groups: Vec<u32>,
    cell_count: usize,
}

impl<T: Scalar, const D: usize> Pyramid<T, D> {
    pub fn reports(&self) -> impl Iterator<Item = CellReport> {
        (0..self.cell_count).map(|at| {
            CellReport::new(self.links[at].first, self.links[at].count, &self.bounds[at], &self.cells[at])
        })
    }

    /// Lays out the shape's twigs one behind the other, from cell number `first` on.
    pub fn build(
        &mut self,
        mut first: usize,
        workers: Workers,
        sources: &[Source<T, D>],
        shape: &Shape,
        force: &Mutual,
    ) {
        self.cell_count = first + shape.cells;
        let (order, sorted) = (shape.order(), room(&mut self.sources, shape.bodies + LEAF, Source::NONE));
        workers.each(order.par_chunks(4 * BLOCK).zip(sorted.par_chunks_mut(4 * BLOCK)), |(order, sorted)| {
            order.iter().zip(sorted).for_each(|(entry, source)| *source = sources[entry.index()]);
        });
        let link = Link { center: Vector::ZERO, far_squared: T::ZERO, upper: 0, first: 0, count: 0 };
        room(&mut self.links, self.cell_count, link);
        room(&mut self.cells, self.cell_count, Cell::EMPTY);
        room(&mut self.bounds, self.cell_count, Bounds::point(Vector::ZERO));
        self.groups.clear();
        for Twig { bodies, cells } in shape.twigs.iter().cloned() {
            let places = Places {
                first,
                links: &mut self.links[first..][..cells],
                cells: &mut self.cells[first..][..cells],
                bounds: &mut self.bounds[first..][..cells],
            };
            let filler = Filler { workers, sources: &self.sources, theta: force.opening_angle(D) };
            let divisions = &shape.divisions[bodies.start..];
            match force.is_coulomb() {
                true => filler.fill::<true>(bodies, divisions, places),
                false => filler.fill::<false>(bodies, divisions, places),
            }
            self.find_groups(first as u32);
            first += cells;
        }
    }

    fn find_groups(&mut self, cell: u32) {
        let Link { count, upper, .. } = self.links[cell as usize];
        if count as usize <= GROUP {
            return self.groups.push(cell);
        }
        self.find_groups(cell + 1);
        self.find_groups(upper);
    }
}

/// The places of a cell and of all within it.
struct Places<'a, T, const D: usize> {
    first: usize,
    links: &'a mut [Link<T, D>],
    cells: &'a mut [Cell<T, D>],
    bounds: &'a mut [Bounds<T, D>],
}

impl<T, const D: usize> Places<'_, T, D> {
    /// The places of the cell's halves.
    #[inline(always)]
    fn halves(&mut self, lower_cells: usize) -> (Places<'_, T, D>, Places<'_, T, D>) {
        let links = self.links[1..].split_at_mut(lower_cells);
        let cells = self.cells[1..].split_at_mut(lower_cells);
        let bounds = self.bounds[1..].split_at_mut(lower_cells);
        (
            Places { first: self.first + 1, links: links.0, cells: cells.0, bounds: bounds.0 },
            Places { first: self.first + 1 + lower_cells, links: links.1, cells: cells.1, bounds: bounds.1 },
        )
    }
}

struct Filler<'a, T, const D: usize> {
    workers: Workers,
    sources: &'a [Source<T, D>],
    theta: f64,
}

impl<T: Scalar, const D: usize> Filler<'_, T, D> {
    fn fill<const SIGNED: bool>(
        &self,
        bodies: Range<usize>,
        divisions: &[Division],
        mut places: Places<'_, T, D>,
    ) {
        let (mut sum, mut upper);
        if bodies.len() <= LEAF {
            let sources = &self.sources[bodies.clone()];
            let (mut bounds, mut weight) = (Bounds::point(sources[0].position), T::ZERO);
            for source in sources {
                bounds = bounds.join(&Bounds::point(source.position));
                weight = weight + Summing::<T, D>::size_of(source.weight, SIGNED);
            }
            (sum, upper) = (Summing::new(bounds, weight), 0);
            sources.iter().for_each(|source| sum.add_body(source.position, source.weight, SIGNED));
        } else {
            let (below, lower_cells) =
                (divisions[0].lower_bodies as usize, divisions[0].lower_cells as usize);
            let (middle, divisions, halves) =
                (bodies.start + below, divisions[1..].split_at(below - 1), places.halves(lower_cells));
            self.workers.shared_if(bodies.len() > WORTH_SHARING).join(
                || self.fill::<SIGNED>(bodies.start..middle, divisions.0, halves.0),
                || self.fill::<SIGNED>(middle..bodies.end, divisions.1, halves.1),
            );
            upper = 1 + lower_cells;
            let halves = [&places.cells[1], &places.cells[upper]];
            sum = Summing::new(
                places.bounds[1].join(&places.bounds[upper]),
                halves[0].weight + halves[1].weight,
            );
            halves.iter().for_each(|half| sum.add_cell(half, SIGNED));
            upper += places.first;
        }
        let cell = sum.finish(self.theta, SIGNED);
        let (first, count) = (bodies.start as u32, bodies.len() as u32);
        places.links[0] =
            Link { center: cell.center, far_squared: cell.far_squared, upper: upper as u32, first, count };
        places.cells[0] = cell;
        places.bounds[0] = sum.bounds;
    }
}
