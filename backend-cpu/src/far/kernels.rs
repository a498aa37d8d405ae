//! The inner loops: one target a lane.
//!
//! A pull is a long chain of operations that each wait for the last, and a processor can overlap only a few such
//! chains. So a batch of sources goes through three short loops: distances, their inverses, and the pulls.

use motes_core::pyramid::{Cell, GROUP};
use motes_core::space::separation;
use motes_core::{Grade, Mutual, SofteningLaw, Vector, with_softening};

use super::Source;
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, vectors};
use crate::several::Several;

/// The most targets in one call.
pub(super) const TARGETS: usize = GROUP;
/// Sources whose distances from all targets stay in the first-level cache.
const BATCH: usize = 32;

type Columns<T, const D: usize> = [Column<T, TARGETS>; D];

/// The cells that are far from a group.
#[derive(Clone, Copy)]
pub(super) struct Far<'a, T, const D: usize> {
    pub cells: &'a [Cell<T, D>],
    pub chosen: &'a [u32],
}

/// The field at each target: the sum over the far cells, if any, plus the sum over the sources. With a `shift` it is
/// that of the copy of a box which is so far away, and is added to what `fields` holds.
#[inline(never)]
pub(super) fn fields<T: Scalar, const D: usize>(
    (unit, group): (Unit, &mut Group<T, D>),
    force: &Mutual,
    (targets, shift): (&[Source<T, D>], Option<Vector<T, D>>),
    far: Option<Far<'_, T, D>>,
    sources: &[Source<T, D>],
    fields: &mut [Vector<T, D>],
) {
    let seen = |target: &Source<T, D>| target.position - shift.unwrap_or(Vector::ZERO);
    // Spare lanes repeat a real target, which keeps them clear of subnormals and so at full speed.
    group.positions.iter_mut().zip(seen(&targets[0]).0).for_each(|(column, value)| column.0.fill(value));
    for (at, target) in (0..TARGETS).zip(targets) {
        lanes::store(seen(target), &mut group.positions, at);
    }
    group.count = targets.len();
    let (mut from_far, mut from_near) = ([Column::ZERO; D], [Column::ZERO; D]);
    with_softening!(force.softening, law => {
        match far {
            Some(far) if force.is_coulomb() => group.add(unit, law, &Cells::<T, D, true>(far), &mut from_far),
            Some(far) => group.add(unit, law, &Cells::<T, D, false>(far), &mut from_far),
            None => {}
        }
        group.add(unit, law, &Bodies(sources), &mut from_near);
    });
    for (at, field) in (0..TARGETS).zip(fields) {
        let own = lanes::load::<T, D>(&from_far, at) + lanes::load(&from_near, at);
        *field = if shift.is_some() { *field + own } else { own };
    }
}

/// Carries on each target's sum with some more sources, as seen from the copy of a box that is `shift` away.
pub(super) fn add_on<T: Scalar, const D: usize>(
    unit: Unit,
    force: &Mutual,
    (targets, shift): (&[Vector<T, D>], Vector<T, D>),
    sources: &[Source<T, D>],
    sums: &mut [Vector<T, D>],
) {
    let (mut group, mut columns) = (Group { count: targets.len(), ..Group::default() }, [Column::ZERO; D]);
    for at in 0..TARGETS {
        let own = at.min(targets.len() - 1);
        lanes::store(targets[own] - shift, &mut group.positions, at);
        lanes::store(sums[own], &mut columns, at);
    }
    with_softening!(force.softening, law => group.add(unit, law, &Bodies(sources), &mut columns));
    (0..TARGETS).zip(sums).for_each(|(at, sum)| *sum = lanes::load(&columns, at));
}

/// A list of things that pull.
trait Pulls<T, const D: usize> {
    type Item;
    /// One of them, in every lane.
    type Spread<L: Lanes<Real = T>>;
    /// Whether two at once fit the registers.
    const IN_TWOS: bool;

    fn items(&self) -> &[Self::Item];
    fn spread<L: Lanes<Real = T>>(&self, item: &Self::Item) -> (Vector<L, D>, Self::Spread<L>);
    fn pull<L: Lanes<Real = T>>(
        law: &impl SofteningLaw,
        source: &Self::Spread<L>,
        offset: Vector<L, D>,
        square: L,
        inverse: L,
    ) -> Vector<L, D>;
}

struct Bodies<'a, T, const D: usize>(&'a [Source<T, D>]);

impl<T: Scalar, const D: usize> Pulls<T, D> for Bodies<'_, T, D> {
    type Item = Source<T, D>;
    type Spread<L: Lanes<Real = T>> = L;
    const IN_TWOS: bool = true;

    #[inline(always)]
    fn items(&self) -> &[Source<T, D>] {
        self.0
    }

    #[inline(always)]
    fn spread<L: Lanes<Real = T>>(&self, source: &Source<T, D>) -> (Vector<L, D>, L) {
        (lanes::splat(source.position), L::splat(source.weight))
    }

    #[inline(always)]
    fn pull<L: Lanes<Real = T>>(
        law: &impl SofteningLaw,
        &weight: &L,
        offset: Vector<L, D>,
        square: L,
        inverse: L,
    ) -> Vector<L, D> {
        offset * law.pull_given(square, inverse, weight)
    }
}

struct Cells<'a, T, const D: usize, const SIGNED: bool>(Far<'a, T, D>);

impl<T: Scalar, const D: usize, const SIGNED: bool> Pulls<T, D> for Cells<'_, T, D, SIGNED> {
    type Item = u32;
    type Spread<L: Lanes<Real = T>> = Cell<L, D>;
    const IN_TWOS: bool = false;

    #[inline(always)]
    fn items(&self) -> &[u32] {
        self.0.chosen
    }

    #[inline(always)]
    fn spread<L: Lanes<Real = T>>(&self, &index: &u32) -> (Vector<L, D>, Cell<L, D>) {
        let cell = &self.0.cells[index as usize];
        let mut second = [Vector::zero(); D];
        for axis in 0..D {
            second[axis] = lanes::splat(cell.second[axis]);
        }
        let cell = Cell {
            center: lanes::splat(cell.center),
            far_squared: L::zero(),
            weight: L::splat(cell.weight),
            net: L::splat(cell.net),
            dipole: lanes::splat(cell.dipole),
            second,
            half_trace: L::splat(cell.half_trace),
        };
        (cell.center, cell)
    }

    #[inline(always)]
    fn pull<L: Lanes<Real = T>>(
        law: &impl SofteningLaw,
        cell: &Cell<L, D>,
        offset: Vector<L, D>,
        square: L,
        inverse: L,
    ) -> Vector<L, D> {
        cell.pull_along(offset, &law.expansion_given(square, inverse), SIGNED)
    }
}

/// The targets, and for each source of a batch a row of its distances from them. Several calls of [`fields`] share
/// one, as clearing it takes as long as a distant copy. This order of fields is a little faster than the compiler's.
#[repr(C)]
pub(super) struct Group<T, const D: usize> {
    positions: Columns<T, D>,
    count: usize,
    squares: Column<T, { BATCH * TARGETS }>,
    inverses: Column<T, { BATCH * TARGETS }>,
}

impl<T: Copy + Default, const D: usize> Default for Group<T, D> {
    fn default() -> Self {
        let distances = Column([T::default(); BATCH * TARGETS]);
        Self {
            positions: [Column([T::default(); TARGETS]); D],
            count: 0,
            squares: distances,
            inverses: distances,
        }
    }
}

impl<T: Scalar, const D: usize> Group<T, D> {
    fn add<S: SofteningLaw, P: Pulls<T, D>>(
        &mut self,
        unit: Unit,
        law: S,
        pulls: &P,
        sums: &mut Columns<T, D>,
    ) {
        on_lanes!(unit, add_pulls::<T, D, S, P>(self, law, pulls, sums));
    }
}

/// The distances of some sources from all targets: a row for each, with no gaps between rows.
#[derive(Clone, Copy)]
struct Rows<'a, T> {
    squares: &'a [T],
    inverses: &'a [T],
    length: usize,
}

#[inline(always)]
fn add_pulls<L: Lanes<Real = T>, T: Scalar, const D: usize, S: SofteningLaw, P: Pulls<T, D>>(
    Group { positions, count, squares, inverses, .. }: &mut Group<T, D>,
    law: S,
    pulls: &P,
    sums: &mut Columns<T, D>,
) {
    let (law, length) = (&law, TARGETS.min(*count).next_multiple_of(L::WIDTH));
    for batch in pulls.items().chunks(BATCH) {
        for (row, item) in batch.iter().enumerate() {
            let (position, squares) = (pulls.spread::<L>(item).0, &mut squares.0[row * length..][..TARGETS]);
            for at in vectors::<L, TARGETS>(length) {
                separation(lanes::load(positions, at), position).length_squared().store(&mut squares[at..]);
            }
        }
        let used = (batch.len() * length).next_multiple_of(L::Several::COUNT * L::WIDTH);
        invert_apart::<L, T>(law, &squares.0[..used], &mut inverses.0);
        let rows = Rows { squares: &squares.0, inverses: &inverses.0, length };
        let (twos, ones) = if P::IN_TWOS { batch.as_chunks::<2>() } else { (&[][..], batch) };
        for (index, [one, other]) in twos.iter().enumerate() {
            let sources = [pulls.spread(one), pulls.spread(other)];
            add_rows::<L, T, D, P, 2>(law, sources, rows, 2 * index, positions, sums);
        }
        for (index, one) in ones.iter().enumerate() {
            add_rows::<L, T, D, P, 1>(
                law,
                [pulls.spread(one)],
                rows,
                2 * twos.len() + index,
                positions,
                sums,
            );
        }
    }
}

/// The inverse distances, [several](Lanes::Several) vectors at a time.
#[inline(always)]
pub(super) fn invert<L: Lanes<Real = T>, T: Scalar>(
    law: &impl SofteningLaw,
    squares: &[T],
    inverses: &mut [T],
) {
    let together = L::Several::COUNT * L::WIDTH;
    for (squares, inverses) in squares.chunks_exact(together).zip(inverses.chunks_exact_mut(together)) {
        let squares = L::Several::from_fn(
            #[inline(always)]
            |part| L::load(&squares[part * L::WIDTH..]),
        );
        let found = law.inverse_distance(squares, Grade::Quick);
        for part in 0..L::Several::COUNT {
            found.part(part).store(&mut inverses[part * L::WIDTH..]);
        }
    }
}

/// The same as a call, which a whole batch can afford. One copy of it then serves every kind of pull.
#[inline(always)]
fn invert_apart<L: Lanes<Real = T>, T: Scalar>(law: &impl SofteningLaw, squares: &[T], inverses: &mut [T]) {
    L::apart(
        #[inline(always)]
        || invert::<L, T>(law, squares, inverses),
    );
}

/// Adds the pulls of `K` sources, whose rows begin with number `first`.
#[inline(always)]
fn add_rows<L: Lanes<Real = T>, T: Scalar, const D: usize, P: Pulls<T, D>, const K: usize>(
    law: &impl SofteningLaw,
    sources: [(Vector<L, D>, P::Spread<L>); K],
    Rows { squares, inverses, length }: Rows<'_, T>,
    first: usize,
    targets: &Columns<T, D>,
    sums: &mut Columns<T, D>,
) {
    let rows: [_; K] = std::array::from_fn(
        #[inline(always)]
        |row| (&squares[(first + row) * length..][..TARGETS], &inverses[(first + row) * length..][..TARGETS]),
    );
    for at in vectors::<L, TARGETS>(length) {
        let (target, mut sum) = (lanes::load::<L, D>(targets, at), lanes::load(sums, at));
        for ((position, source), (squares, inverses)) in sources.iter().zip(rows) {
            sum += P::pull(
                law,
                source,
                separation(target, *position),
                L::load(&squares[at..]),
                L::load(&inverses[at..]),
            );
        }
        lanes::store(sum, sums, at);
    }
}
