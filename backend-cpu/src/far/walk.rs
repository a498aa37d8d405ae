//! Walks the pyramid for several neighbouring groups at once, one group a lane. They open much the same
//! cells, so one walk with a mask costs a fraction of separate ones, and gives each the same lists.

use motes_core::pyramid::{Bounds, Cell, LEAF};
use motes_core::{Mutual, Vector};

use super::build::Pyramid;
use super::{Source, kernels};
use crate::bodies::Column;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::workers::{PerThread, Workers, room};

/// Cells, each with a bit for every group to which it applies.
#[derive(Debug, Default)]
struct Shared {
    cells: Vec<u32>,
    groups: Vec<u32>,
    count: usize,
}

impl Shared {
    /// Whether a cell applies to any group is hard to predict, so this writes it either way.
    #[inline(always)]
    fn offer(&mut self, cell: u32, groups: u32) {
        if self.count + WIDEST >= self.cells.len() {
            self.grow();
        }
        self.cells[self.count] = cell;
        self.groups[self.count] = groups;
        self.count += usize::from(groups != 0);
    }

    #[cold]
    fn grow(&mut self) {
        let length = 2 * self.count + 1024;
        self.cells.resize(length, 0);
        self.groups.resize(length, 0);
    }

    /// The cells of the group in one lane.
    #[inline(always)]
    fn of_lane<'a, L: Lanes>(&self, lane: usize, own: &'a mut Vec<u32>) -> &'a [u32] {
        let own = room(own, self.count + WIDEST, 0);
        let mut kept = 0;
        for at in (0..self.count).step_by(L::WIDTH) {
            let bits = L::flagged(&self.groups[at..], 1 << lane) & first_lanes(self.count - at);
            L::keep(&self.cells[at..], bits, &mut own[kept..]);
            kept += bits.count_ones() as usize;
        }
        &own[..kept]
    }
}

#[derive(Debug, Default)]
pub(super) struct Lists<T, const D: usize> {
    pending: Vec<(u32, u32)>,
    far: Shared,
    near: Shared,
    own: Vec<u32>,
    sources: Vec<Source<T, D>>,
}

/// The field at each body, in the pyramid's order.
pub(super) fn fields<T: Scalar, const D: usize>(
    workers: Workers,
    pyramid: &Pyramid<T, D>,
    (force, shifts): (&Mutual, &[Vector<T, D>]),
    lists: &PerThread<Lists<T, D>>,
    fields: &mut [Vector<T, D>],
) {
    if !shifts.is_empty() {
        fields.fill(Vector::ZERO);
    }
    Walker { workers, pyramid, force, shifts, lists }.share(&pyramid.groups, fields);
}

struct Walker<'a, T, const D: usize> {
    workers: Workers,
    pyramid: &'a Pyramid<T, D>,
    force: &'a Mutual,
    /// Where each copy of a box is. Empty in open space.
    shifts: &'a [Vector<T, D>],
    lists: &'a PerThread<Lists<T, D>>,
}

impl<T: Scalar, const D: usize> Walker<'_, T, D> {
    fn share(&self, groups: &[u32], fields: &mut [Vector<T, D>]) {
        if groups.len() <= WIDEST {
            let (unit, lists) = (self.workers.unit, &mut *self.lists.mine());
            let scratch = &mut kernels::Group::default();
            for copy in 0..self.shifts.len().max(1) {
                let pull = (self.force, self.shifts.get(copy).copied());
                on_lanes!(
                    unit,
                    sum_groups::<T, D>((unit, scratch), self.pyramid, pull, groups, lists, fields)
                );
            }
            return;
        }
        let groups = groups.split_at((groups.len() / 2).next_multiple_of(WIDEST));
        let first = |groups: &[u32]| self.pyramid.links[groups[0] as usize].first as usize;
        let fields = fields.split_at_mut(first(groups.1) - first(groups.0));
        self.workers.join(|| self.share(groups.0, fields.0), || self.share(groups.1, fields.1));
    }
}

#[inline(always)]
fn sum_groups<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    (unit, scratch): (Unit, &mut kernels::Group<T, D>),
    pyramid: &Pyramid<T, D>,
    (force, shift): (&Mutual, Option<Vector<T, D>>),
    groups: &[u32],
    lists: &mut Lists<T, D>,
    mut fields: &mut [Vector<T, D>],
) {
    for groups in groups.chunks(L::WIDTH) {
        walk::<L, T, D>(pyramid, groups, shift.unwrap_or(Vector::ZERO), lists);
        for (lane, &group) in groups.iter().enumerate() {
            let leaves = lists.near.of_lane::<L>(lane, &mut lists.own);
            let near = room(&mut lists.sources, leaves.len() * LEAF, Source::NONE);
            let mut count = 0;
            for &leaf in leaves {
                // Copying a full leaf's worth costs less than a loop whose length is hard to predict.
                let bodies = pyramid.links[leaf as usize].bodies();
                near[count..][..LEAF].copy_from_slice(&pyramid.sources[bodies.start..][..LEAF]);
                count += bodies.len();
            }
            let far =
                kernels::Far { cells: &pyramid.cells, chosen: lists.far.of_lane::<L>(lane, &mut lists.own) };
            let targets = &pyramid.sources[pyramid.links[group as usize].bodies()];
            let own = fields.split_off_mut(..targets.len()).expect("the groups add up to the bodies");
            kernels::fields((unit, scratch), force, (targets, shift), Some(far), &near[..count], own);
        }
    }
}

#[inline(always)]
fn walk<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    pyramid: &Pyramid<T, D>,
    groups: &[u32],
    shift: Vector<T, D>,
    lists: &mut Lists<T, D>,
) {
    let (mut min, mut max) = ([Column::<T, WIDEST>::ZERO; D], [Column::<T, WIDEST>::ZERO; D]);
    for (lane, &group) in groups.iter().enumerate() {
        lanes::store(pyramid.bounds[group as usize].min - shift, &mut min, lane);
        lanes::store(pyramid.bounds[group as usize].max - shift, &mut max, lane);
    }
    let bounds = Bounds::<L, D> { min: lanes::load(&min, 0), max: lanes::load(&max, 0) };
    let Lists { pending, far, near, .. } = lists;
    (far.count, near.count) = (0, 0);
    let (mut cell, mut active) = (0, first_lanes(groups.len()));
    loop {
        let link = &pyramid.links[cell as usize];
        let is_far =
            active & L::bits(Cell::is_far(lanes::splat(link.center), L::splat(link.far_squared), &bounds));
        far.offer(cell, is_far);
        active &= !is_far;
        if active != 0 && link.upper != 0 {
            pending.push((link.upper, active));
            cell += 1;
        } else {
            near.offer(cell, active);
            let Some(next) = pending.pop() else { return };
            (cell, active) = next;
        }
    }
}
