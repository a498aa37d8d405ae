//! The direct sum, which works out each pair's distance once for both of its bodies.
//!
//! Every body must still add its pulls in id order. So a strip of bodies, the rows, meets all later bodies, the
//! columns, one after another. Each lane has a run of rows, and hands a column and its sum on to the lane with the
//! next run. The last lane hands them on to the next strip, which another thread may be sweeping close behind.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use motes_core::space::separation;
use motes_core::{Mutual, SofteningLaw, Vector, with_softening};
use rayon::prelude::*;

use super::{Source, kernels};
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, vectors};
use crate::workers::Workers;

/// Rows in a strip. They stay in the first-level cache.
const ROWS: usize = 256;
/// How many columns a strip hands on at a time.
const HANDFUL: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Direct {
    /// Each component of each body's sum so far, as the bits of an `f64`.
    sums: Vec<AtomicU64>,
    /// For each strip, the first column that it has not yet handed on.
    reached: Vec<AtomicUsize>,
}

impl Direct {
    /// The field at each source.
    pub fn fields<T: Scalar, const D: usize>(
        &mut self,
        workers: Workers,
        force: &Mutual,
        sources: &[Source<T, D>],
        fields: &mut [Vector<T, D>],
    ) {
        // With few strips, threads would wait for each other for longer than the shared distances save.
        let fewest_strips = if workers.threads == 1 { 2 } else { 4 * workers.threads };
        if sources.len() < fewest_strips * ROWS {
            return workers.each(
                sources.par_chunks(kernels::TARGETS).zip(fields.par_chunks_mut(kernels::TARGETS)),
                |(targets, fields)| {
                    kernels::fields(
                        (workers.unit, &mut Default::default()),
                        force,
                        (targets, None),
                        None,
                        sources,
                        fields,
                    )
                },
            );
        }
        self.sums.clear();
        self.sums.resize_with(D * sources.len(), AtomicU64::default);
        self.reached.clear();
        self.reached.resize_with(sources.len().div_ceil(ROWS), AtomicUsize::default);
        let last_unlike =
            sources.iter().rposition(|source| source.weight != sources[sources.len() - 1].weight);
        // Strips are taken in order by threads that are running, so the one that is waited for never waits for long.
        let strips = Mutex::new(fields.chunks_mut(ROWS).enumerate());
        let take = || strips.lock().unwrap_or_else(PoisonError::into_inner).next();
        workers.each((0..workers.threads).into_par_iter(), |_| {
            while let Some((number, fields)) = take() {
                let alike = last_unlike.is_none_or(|index| index < number * ROWS);
                let strip = Strip { shared: self, sources, number, alike };
                with_softening!(force.softening, law => strip.sweep_on(workers.unit, law, fields));
            }
        });
    }
}

struct Strip<'a, T, const D: usize> {
    shared: &'a Direct,
    sources: &'a [Source<T, D>],
    number: usize,
    /// Whether its rows and columns all have one weight.
    alike: bool,
}

impl<T: Scalar, const D: usize> Strip<'_, T, D> {
    fn sweep_on<S: SofteningLaw>(&self, unit: Unit, law: S, fields: &mut [Vector<T, D>]) {
        on_lanes!(unit, sweep::<T, D, S>(self, law, fields));
    }

    /// Waits until the strip before has handed on the columns below `end`.
    fn wait_for(&self, end: usize) {
        let Some(before) = self.number.checked_sub(1) else { return };
        while self.shared.reached[before].load(Ordering::Acquire) < end.min(self.sources.len()) {
            std::thread::yield_now();
        }
    }

    /// A body and its sum so far. Past the last it has no weight, and a position that is clear of subnormals.
    #[inline(always)]
    fn receive(&self, index: usize) -> (Source<T, D>, Vector<T, D>) {
        let Some(&source) = self.sources.get(index) else {
            return (Source { weight: T::ZERO, ..self.sources[0] }, Vector::ZERO);
        };
        let mut sum = Vector::ZERO;
        for (part, bits) in sum.0.iter_mut().zip(&self.shared.sums[D * index..][..D]) {
            *part = T::constant(f64::from_bits(bits.load(Ordering::Relaxed)));
        }
        (source, sum)
    }

    #[inline(always)]
    fn hand_on<L: Lanes<Real = T>>(&self, index: usize, sums: Vector<L, D>) {
        for (part, bits) in sums.0.iter().zip(&self.shared.sums[D * index..][..D]) {
            bits.store(part.lowest().to_f64().to_bits(), Ordering::Relaxed);
        }
    }
}

struct Rows<T, const D: usize> {
    positions: [Column<T, ROWS>; D],
    weights: Column<T, ROWS>,
    sums: [Column<T, ROWS>; D],
    /// Each row's distance from the column in its lane.
    squares: Column<T, ROWS>,
    inverses: Column<T, ROWS>,
}

/// One column in each lane.
struct Passing<L, const D: usize> {
    position: Vector<L, D>,
    weight: L,
    sum: Vector<L, D>,
}

#[inline(always)]
fn sweep<L: Lanes<Real = T>, T: Scalar, const D: usize, S: SofteningLaw>(
    strip: &Strip<'_, T, D>,
    law: S,
    fields: &mut [Vector<T, D>],
) {
    // The highest lane is the first to meet a column, so it has the first run.
    let (run, last_lane) = (ROWS / L::WIDTH, L::WIDTH - 1);
    let place = |row: usize| row % run * L::WIDTH + last_lane - row / run;
    let (first, zero) = (strip.number * ROWS, Column::ZERO);
    let mut rows =
        Rows { positions: [zero; D], weights: zero, sums: [zero; D], squares: zero, inverses: zero };
    strip.wait_for(first + ROWS);
    for row in 0..ROWS {
        let (source, sum) = strip.receive(first + row);
        lanes::store(source.position, &mut rows.positions, place(row));
        rows.weights.0[place(row)] = source.weight;
        lanes::store(sum, &mut rows.sums, place(row));
    }
    let position = lanes::splat::<L, D>(strip.sources[0].position);
    let mut passing = Passing { position, weight: L::zero(), sum: Vector::zero() };
    let (end, reached) = (strip.sources.len() + last_lane, &strip.shared.reached[strip.number]);
    for handful in (first..end).step_by(HANDFUL) {
        strip.wait_for(handful + HANDFUL);
        let handful = handful..end.min(handful + HANDFUL);
        for column in handful.clone() {
            let (source, sum) = strip.receive(column);
            for axis in 0..D {
                passing.position[axis] = passing.position[axis].shift(source.position[axis]);
                passing.sum[axis] = passing.sum[axis].shift(sum[axis]);
            }
            passing.weight = passing.weight.shift(source.weight);
            rows.meet(&law, &mut passing, strip.alike);
            // The rows are also the first columns, and keep their own sums.
            if column >= first + ROWS + last_lane {
                strip.hand_on(column - last_lane, passing.sum);
            }
        }
        reached.store(handful.end - last_lane, Ordering::Release);
    }
    for (row, field) in (0..ROWS).zip(fields) {
        *field = lanes::load(&rows.sums, place(row));
    }
}

impl<T: Scalar, const D: usize> Rows<T, D> {
    /// The three loops of the other [`kernels`].
    #[inline(always)]
    fn meet<L: Lanes<Real = T>>(&mut self, law: &impl SofteningLaw, column: &mut Passing<L, D>, alike: bool) {
        for at in vectors::<L, ROWS>(ROWS) {
            separation(lanes::load(&self.positions, at), column.position)
                .length_squared()
                .store(&mut self.squares.0[at..]);
        }
        kernels::invert::<L, T>(law, &self.squares.0, &mut self.inverses.0);
        if alike { self.exchange::<L, true>(law, column) } else { self.exchange::<L, false>(law, column) }
    }

    /// Where weights are `ALIKE`, the pulls of two bodies on each other differ only in sign.
    #[inline(always)]
    fn exchange<L: Lanes<Real = T>, const ALIKE: bool>(
        &mut self,
        law: &impl SofteningLaw,
        column: &mut Passing<L, D>,
    ) {
        for at in vectors::<L, ROWS>(ROWS) {
            let offset = separation(lanes::load(&self.positions, at), column.position);
            let (square, inverse) = (self.squares.lanes(at), self.inverses.lanes(at));
            let pull = offset * law.pull_given(square, inverse, column.weight);
            lanes::store(lanes::load(&self.sums, at) + pull, &mut self.sums, at);
            let opposite =
                if ALIKE { pull } else { offset * law.pull_given(square, inverse, self.weights.lanes(at)) };
            column.sum = column.sum - opposite;
        }
    }
}
