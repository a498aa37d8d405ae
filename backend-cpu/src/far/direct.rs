//! The direct sum, which works out each pair's distance once for both of its bodies.
//!
//! Every body must still add its pulls in id order. So the table of pairs is cut into square tiles, taken one
//! anti-diagonal after another, and within a tile each lane runs one column behind the lane with the rows before its own.

use motes_core::{Mutual, SofteningLaw, Vector, with_softening};
use rayon::prelude::*;

use super::{Source, kernels};
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, WIDEST, vectors};
use crate::workers::Workers;

/// The side of a tile. Smaller ones idle more lanes at their edges, and larger ones more threads.
const SIDE: usize = 256;
/// A side, and room for the lanes that are before or past it.
const PADDED: usize = SIDE + 2 * WIDEST;

/// The field at each source.
pub(super) fn fields<T: Scalar, const D: usize>(
    workers: Workers,
    force: &Mutual,
    sources: &[Source<T, D>],
    fields: &mut [Vector<T, D>],
) {
    // Short anti-diagonals would leave threads waiting for longer than the shared distances save.
    let fewest_strips = if workers.threads == 1 { 3 } else { 6 * workers.threads };
    if sources.len() >= fewest_strips * SIDE {
        return by_tiles(workers, force, sources, fields);
    }
    workers.each(
        sources.par_chunks(kernels::TARGETS).zip(fields.par_chunks_mut(kernels::TARGETS)),
        |(targets, fields)| kernels::fields(workers.unit, force, targets, None, sources, fields),
    );
}

fn by_tiles<T: Scalar, const D: usize>(
    workers: Workers,
    force: &Mutual,
    sources: &[Source<T, D>],
    fields: &mut [Vector<T, D>],
) {
    fields.fill(Vector::ZERO);
    let last = sources.len().div_ceil(SIDE) - 1;
    for diagonal in 0..=2 * last {
        // It pairs the first of these strips with the last, the second with the last but one, and so on.
        let strips = diagonal.saturating_sub(last)..diagonal.min(last) + 1;
        let bodies = strips.start * SIDE..sources.len().min(strips.end * SIDE);
        let (sources, fields) = (&sources[bodies.clone()], &mut fields[bodies]);
        Tiles { workers, force }.fold(Strips { sources, fields });
    }
}

/// Some bodies, and their fields so far.
struct Strips<'a, T, const D: usize> {
    sources: &'a [Source<T, D>],
    fields: &'a mut [Vector<T, D>],
}

impl<T, const D: usize> Strips<'_, T, D> {
    fn count(&self) -> usize {
        self.sources.len().div_ceil(SIDE)
    }

    fn split(self, strips: usize) -> (Self, Self) {
        let at = self.sources.len().min(strips * SIDE);
        let (sources, fields) = (self.sources.split_at(at), self.fields.split_at_mut(at));
        (Self { sources: sources.0, fields: fields.0 }, Self { sources: sources.1, fields: fields.1 })
    }
}

struct Tiles<'a> {
    workers: Workers,
    force: &'a Mutual,
}

impl Tiles<'_> {
    /// Sums the tiles of one anti-diagonal. A strip that is left in the middle meets itself.
    fn fold<T: Scalar, const D: usize>(&self, strips: Strips<'_, T, D>) {
        let count = strips.count();
        let (rows, rest) = strips.split(count / 2);
        let (middle, columns) = rest.split(count % 2);
        self.workers.join(
            || self.pair(rows, columns),
            || {
                if !middle.sources.is_empty() {
                    let mut unused = [Vector::ZERO; SIDE];
                    let itself = Strips { sources: middle.sources, fields: &mut unused };
                    tile(self.workers.unit, self.force, middle, itself);
                }
            },
        );
    }

    fn pair<T: Scalar, const D: usize>(&self, rows: Strips<'_, T, D>, columns: Strips<'_, T, D>) {
        match rows.count() {
            0 => {}
            1 => tile(self.workers.unit, self.force, rows, columns),
            count => {
                let (rows, columns) = (rows.split(count / 2), columns.split(count - count / 2));
                self.workers.join(|| self.pair(rows.0, columns.1), || self.pair(rows.1, columns.0));
            }
        }
    }
}

/// One side of a tile, as columns. Its spare places have no weight.
struct Side<T, const D: usize> {
    positions: [Column<T, PADDED>; D],
    weights: Column<T, PADDED>,
    sums: [Column<T, PADDED>; D],
}

impl<T: Scalar, const D: usize> Side<T, D> {
    fn new(strip: &Strips<'_, T, D>, place: impl Fn(usize) -> usize) -> Self {
        // Spare places repeat a real position, which keeps them clear of subnormals and so at full speed.
        let positions = strip.sources[0].position.0.map(|value| Column([value; PADDED]));
        let mut side = Self { positions, weights: Column::ZERO, sums: [Column::ZERO; D] };
        for (index, (source, &sum)) in (0..SIDE).zip(strip.sources.iter().zip(&*strip.fields)) {
            lanes::store(source.position, &mut side.positions, place(index));
            side.weights.0[place(index)] = source.weight;
            lanes::store(sum, &mut side.sums, place(index));
        }
        side
    }

    fn put_back(&self, strip: Strips<'_, T, D>, place: impl Fn(usize) -> usize) {
        for (index, field) in (0..SIDE).zip(strip.fields) {
            *field = lanes::load(&self.sums, place(index));
        }
    }
}

/// Adds the columns' pulls to the rows' fields, and the rows' pulls to the columns'.
#[inline(never)]
fn tile<T: Scalar, const D: usize>(
    unit: Unit,
    force: &Mutual,
    rows: Strips<'_, T, D>,
    columns: Strips<'_, T, D>,
) {
    // Each lane has a run of rows. The highest lane is the first to meet a column, so it has the first run.
    let width = on_lanes!(unit, width::<T>());
    let (run_bits, last_lane) = ((SIDE / width).ilog2(), width - 1);
    let row = |index: usize| (index * width) % SIDE + last_lane - (index >> run_bits);
    let column = |index| last_lane + index;
    let mut sides = [Side::new(&rows, row), Side::new(&columns, column)];
    with_softening!(force.softening, law => sweep_on(unit, &law, &mut sides));
    sides[0].put_back(rows, row);
    sides[1].put_back(columns, column);
}

#[inline(always)]
fn width<L: Lanes<Real = T>, T: Scalar>() -> usize {
    L::WIDTH
}

fn sweep_on<T: Scalar, const D: usize, S: SofteningLaw>(unit: Unit, law: &S, sides: &mut [Side<T, D>; 2]) {
    on_lanes!(unit, sweep::<T, D, S>(law, sides));
}

/// The columns and their sums pass down the lanes. Each move has the three passes of the other [`kernels`].
#[inline(always)]
fn sweep<L: Lanes<Real = T>, T: Scalar, const D: usize, S: SofteningLaw>(
    law: &S,
    [rows, columns]: &mut [Side<T, D>; 2],
) {
    let (mut squares, mut inverses) = (Column::<T, SIDE>::ZERO, Column::<T, SIDE>::ZERO);
    let mut passing = Vector::<L, D>::zero();
    for column in 0..SIDE + L::WIDTH - 1 {
        let (position, weight) =
            (lanes::load::<L, D>(&columns.positions, column), columns.weights.lanes(column));
        for at in vectors::<L, SIDE>(SIDE) {
            (position - lanes::load(&rows.positions, at)).length_squared().store(&mut squares.0[at..]);
        }
        kernels::invert::<L, T>(law, &squares.0, &mut inverses.0);
        for axis in 0..D {
            passing[axis] = passing[axis].shift(columns.sums[axis].0[column + L::WIDTH - 1]);
        }
        for at in vectors::<L, SIDE>(SIDE) {
            let offset = position - lanes::load(&rows.positions, at);
            let (square, inverse) = (squares.lanes(at), inverses.lanes(at));
            let sum = lanes::load(&rows.sums, at) + offset * law.pull_given(square, inverse, weight);
            lanes::store(sum, &mut rows.sums, at);
            passing = passing - offset * law.pull_given(square, inverse, rows.weights.lanes(at));
        }
        for axis in 0..D {
            columns.sums[axis].0[column] = passing[axis].lowest();
        }
    }
}
