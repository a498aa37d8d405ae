//! The inner loops: one target a lane, a few sources at a time.

use motes_core::pyramid::{Cell, GROUP};
use motes_core::{Expansion, Mutual, SofteningLaw, Vector, with_softening};

use super::Source;
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::several::Several;

/// The most targets in one call.
pub(super) const TARGETS: usize = GROUP;

type Columns<T, const D: usize> = [Column<T, TARGETS>; D];

/// The cells that are far from a group.
#[derive(Clone, Copy)]
pub(super) struct Far<'a, T, const D: usize> {
    pub cells: &'a [Cell<T, D>],
    pub chosen: &'a [u32],
}

/// The field at each target: the sum over the far cells, if any, plus the sum over the sources.
#[inline(never)]
pub(super) fn fields<T: Scalar, const D: usize>(
    unit: Unit,
    force: &Mutual,
    targets: &[Source<T, D>],
    far: Option<Far<'_, T, D>>,
    sources: &[Source<T, D>],
    fields: &mut [Vector<T, D>],
) {
    // Spare lanes repeat a real target, which keeps them clear of subnormals and so at full speed.
    let mut positions = targets[0].position.0.map(|value| Column([value; TARGETS]));
    for (at, target) in (0..TARGETS).zip(targets) {
        lanes::store(target.position, &mut positions, at);
    }
    let mut sums = [Column::ZERO; D];
    let mut group = Group { positions: &positions, count: targets.len(), sums: &mut sums };
    with_softening!(force.softening, law => {
        match far {
            Some(far) if force.is_coulomb() => group.add(unit, &Cells::<_, T, D, true>(law, far)),
            Some(far) => group.add(unit, &Cells::<_, T, D, false>(law, far)),
            None => {}
        }
        group.add(unit, &Bodies(law, sources));
    });
    for (at, field) in (0..TARGETS).zip(fields) {
        *field = lanes::load(&sums, at);
    }
}

/// Builds a number or a vector from an expression for each item of a batch.
macro_rules! of_each {
    ($build:path, $index:pat => $part:expr) => {
        $build(
            #[inline(always)]
            |$index| $part,
        )
    };
}

/// A list of things that pull, and the law of their pull in two parts.
///
/// A pull is a long chain of operations that each wait for the last. Starting one batch while finishing the one
/// before keeps more of the processor busy.
trait Pulls<T, const D: usize> {
    type Item;
    /// How many are best taken at once.
    type Batch<L: Lanes<Real = T>>: Several<L>;
    type Started<M>;

    fn items(&self) -> &[Self::Item];
    fn start<L: Lanes<Real = T>, M: Several<L>>(
        &self,
        batch: &[Self::Item],
        targets: Vector<M, D>,
    ) -> Self::Started<M>;
    fn finish<L: Lanes<Real = T>, M: Several<L>>(
        &self,
        batch: &[Self::Item],
        targets: Vector<M, D>,
        started: Self::Started<M>,
    ) -> Vector<M, D>;

    /// Adds the pulls of all whole batches but the last to `sum`, in order, and returns the items that are left.
    #[inline(always)]
    fn add<'i, L: Lanes<Real = T>, M: Several<L>>(
        &self,
        items: &'i [Self::Item],
        targets: Vector<L, D>,
        sum: &mut Vector<L, D>,
    ) -> &'i [Self::Item] {
        let Some((first, later)) = items.split_at_checked(M::COUNT) else { return items };
        let targets = of_each!(M::vector, _ => targets);
        let mut started = self.start::<L, M>(first, targets);
        for (batch, next) in items.chunks_exact(M::COUNT).zip(later.chunks_exact(M::COUNT)) {
            let ahead = self.start::<L, M>(next, targets);
            M::add_parts(self.finish::<L, M>(batch, targets, std::mem::replace(&mut started, ahead)), sum);
        }
        &items[later.len() / M::COUNT * M::COUNT..]
    }
}

struct Bodies<'a, S, T, const D: usize>(S, &'a [Source<T, D>]);

impl<S: SofteningLaw, T: Scalar, const D: usize> Pulls<T, D> for Bodies<'_, S, T, D> {
    type Item = Source<T, D>;
    type Batch<L: Lanes<Real = T>> = L::Four;
    type Started<M> = M;

    #[inline(always)]
    fn items(&self) -> &[Source<T, D>] {
        self.1
    }

    #[inline(always)]
    fn start<L: Lanes<Real = T>, M: Several<L>>(&self, batch: &[Source<T, D>], targets: Vector<M, D>) -> M {
        (of_each!(M::vector, at => lanes::splat(batch[at].position)) - targets).length_squared()
    }

    #[inline(always)]
    fn finish<L: Lanes<Real = T>, M: Several<L>>(
        &self,
        batch: &[Source<T, D>],
        targets: Vector<M, D>,
        distance_squared: M,
    ) -> Vector<M, D> {
        let offset = of_each!(M::vector, at => lanes::splat(batch[at].position)) - targets;
        Mutual::pull_along(
            &self.0,
            offset,
            distance_squared,
            of_each!(M::from_fn, at => L::splat(batch[at].weight)),
        )
    }
}

struct Cells<'a, S, T, const D: usize, const SIGNED: bool>(S, Far<'a, T, D>);

impl<S: SofteningLaw, T: Scalar, const D: usize, const SIGNED: bool> Pulls<T, D>
    for Cells<'_, S, T, D, SIGNED>
{
    type Item = u32;
    type Batch<L: Lanes<Real = T>> = L::Two;
    type Started<M> = (Vector<M, D>, Expansion<M>);

    #[inline(always)]
    fn items(&self) -> &[u32] {
        self.1.chosen
    }

    #[inline(always)]
    fn start<L: Lanes<Real = T>, M: Several<L>>(
        &self,
        batch: &[u32],
        targets: Vector<M, D>,
    ) -> Self::Started<M> {
        let offset =
            of_each!(M::vector, at => lanes::splat(self.1.cells[batch[at] as usize].center)) - targets;
        (offset, self.0.expansion(offset.length_squared()))
    }

    #[inline(always)]
    fn finish<L: Lanes<Real = T>, M: Several<L>>(
        &self,
        batch: &[u32],
        _: Vector<M, D>,
        (offset, kernel): Self::Started<M>,
    ) -> Vector<M, D> {
        let cells = [&self.1.cells[batch[0] as usize], &self.1.cells[batch[M::COUNT - 1] as usize]];
        let mut second = [Vector::zero(); D];
        for axis in 0..D {
            second[axis] = of_each!(M::vector, at => lanes::splat(cells[at].second[axis]));
        }
        let cell = Cell {
            center: Vector::zero(),
            far_squared: M::zero(),
            weight: of_each!(M::from_fn, at => L::splat(cells[at].weight)),
            net: of_each!(M::from_fn, at => L::splat(cells[at].net)),
            dipole: of_each!(M::vector, at => lanes::splat(cells[at].dipole)),
            second,
            half_trace: of_each!(M::from_fn, at => L::splat(cells[at].half_trace)),
        };
        cell.pull_along(offset, &kernel, SIGNED)
    }
}

struct Group<'a, T, const D: usize> {
    positions: &'a Columns<T, D>,
    count: usize,
    sums: &'a mut Columns<T, D>,
}

impl<T: Scalar, const D: usize> Group<'_, T, D> {
    fn add<P: Pulls<T, D>>(&mut self, unit: Unit, pulls: &P) {
        on_lanes!(unit, add_pulls::<T, D, P>(self, pulls));
    }
}

#[inline(always)]
fn add_pulls<L: Lanes<Real = T>, T: Scalar, const D: usize, P: Pulls<T, D>>(
    group: &mut Group<'_, T, D>,
    pulls: &P,
) {
    for at in (0..group.count).step_by(L::WIDTH) {
        let (targets, mut sum) = (lanes::load::<L, D>(group.positions, at), Vector::zero());
        let mut rest = pulls.items();
        if const { P::Batch::<L>::COUNT > 1 } {
            rest = pulls.add::<L, P::Batch<L>>(rest, targets, &mut sum);
        }
        for item in rest.chunks_exact(1) {
            sum += pulls.finish::<L, L>(item, targets, pulls.start::<L, L>(item, targets));
        }
        lanes::store(lanes::load(group.sums, at) + sum, group.sums, at);
    }
}
