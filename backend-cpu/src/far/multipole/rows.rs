//! Rows of numbers, four at a time, and moving them into lanes and back.

use motes_core::Vector;
use motes_core::multipole::{Cell, MOST_TERMS};

use crate::lanes::{Lanes, Scalar, WIDEST};
use crate::workers::room;

/// Mostly a vector, with a number last.
pub(in crate::far) type Quad<N> = [N; 4];

/// Room for any expansion.
pub(super) type Terms<N> = [N; MOST_TERMS];

const _: () = assert!(MOST_TERMS.is_multiple_of(4));

#[inline(always)]
pub(in crate::far) fn pack<N: Copy, const D: usize>(vector: Vector<N, D>, number: N) -> Quad<N> {
    [vector[0], vector[1], vector[D - 1], number]
}

#[inline(always)]
pub(in crate::far) fn unpack<N: motes_core::Number, const D: usize>(
    [x, y, z, number]: Quad<N>,
) -> (Vector<N, D>, N) {
    (Vector::new(x, y, z), number)
}

/// The quads of a [`Cell`], which come before its moments.
pub(super) const HEAD: usize = 2;

#[inline(always)]
pub(super) fn cell<N: motes_core::Number, const D: usize>(head: [Quad<N>; HEAD]) -> Cell<N, D> {
    let ((center, radius), (residue, weight)) = (unpack(head[0]), unpack(head[1]));
    Cell { center, radius, residue, weight }
}

/// A row for each cell.
#[derive(Debug, Default)]
pub(super) struct Rows<T> {
    quads: Vec<Quad<T>>,
    pub width: usize,
}

impl<T: Scalar> Rows<T> {
    /// Makes room, and leaves what was there.
    pub fn reshape(&mut self, rows: usize, width: usize) -> &mut [Quad<T>] {
        self.width = width;
        room(&mut self.quads, rows * width, [T::ZERO; 4])
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, T> {
        View { quads: &self.quads, width: self.width, first: 0 }
    }

    pub fn row(&self, row: usize) -> &[Quad<T>] {
        self.view().row(row)
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [Quad<T>] {
        &mut self.quads[row * self.width..][..self.width]
    }

    /// The rows before some, those rows, and the rows after.
    pub fn around(&mut self, rows: std::ops::Range<usize>) -> (View<'_, T>, &mut [Quad<T>], View<'_, T>) {
        let width = self.width;
        let (before, rest) = self.quads.split_at_mut(rows.start * width);
        let (own, after) = rest.split_at_mut(rows.len() * width);
        (View { quads: before, width, first: 0 }, own, View { quads: after, width, first: rows.end })
    }
}

/// Rows to read, from number `first` on.
#[derive(Clone, Copy)]
pub(super) struct View<'a, T> {
    pub quads: &'a [Quad<T>],
    pub width: usize,
    pub first: usize,
}

impl<'a, T: Scalar> View<'a, T> {
    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [Quad<T>] {
        &self.quads[(row - self.first) * self.width..][..self.width]
    }

    /// A row for each lane.
    #[inline(always)]
    pub fn pick<L: Lanes<Real = T>>(&self, row: impl Fn(usize) -> usize) -> Picked<'a, T> {
        let mut rows = [self.row(row(0)); WIDEST];
        for lane in 1..L::WIDTH {
            rows[lane] = self.row(row(lane));
        }
        Picked(rows)
    }
}

pub(super) struct Picked<'a, T>([&'a [Quad<T>]; WIDEST]);

impl<T: Scalar> Picked<'_, T> {
    #[inline(always)]
    pub fn quad<L: Lanes<Real = T>>(&self, quad: usize) -> Quad<L> {
        L::gather(
            #[inline(always)]
            |lane| self.0[lane][quad],
        )
    }

    #[inline(always)]
    pub fn cell<L: Lanes<Real = T>, const D: usize>(&self) -> Cell<L, D> {
        cell([self.quad(0), self.quad(1)])
    }

    /// The rest of the rows, from quad `first` on.
    #[inline(always)]
    pub fn terms<L: Lanes<Real = T>>(&self, first: usize, terms: &mut Terms<L>) {
        for (quad, terms) in (first..self.0[0].len()).zip(terms.as_chunks_mut().0) {
            *terms = self.quad(quad);
        }
    }
}

/// Writes quads into the rows of up to a vector's worth of cells, from quad `first` on.
#[inline(always)]
pub(super) fn put<L: Lanes>(rows: &mut [Quad<L::Real>], width: usize, first: usize, quads: &[Quad<L>]) {
    for (at, &quad) in (first..width).zip(quads) {
        L::scatter(
            quad,
            #[inline(always)]
            |lane, values| {
                if let Some(place) = rows.get_mut(lane * width + at) {
                    *place = values;
                }
            },
        );
    }
}
