//! The near pairs. A leaf meets the bodies of all later leaves that are near it, one of those in each lane, and each
//! distance serves both bodies.
//!
//! A thread has a stretch of leaves, and writes only their fields. So it also works out what earlier stretches do
//! to them, and pairs that span two stretches are worked out twice.

use std::ops::Range;

use motes_core::multipole::{MOST_LEAF, SLOTS};
use motes_core::space::separation;
use motes_core::{SofteningLaw, Vector, with_softening};

use super::Input;
use super::rows::{Quad, View, pack, unpack};
use super::walk::Lists;
use crate::bodies::Column;
use crate::far::kernels::invert;
use crate::instructions::on_lanes;
use crate::lanes::{self, Lanes, Scalar, WIDEST, first_lanes};
use crate::several::Several;
use crate::workers::room;

/// Bodies whose distances from a leaf's stay in the first-level cache.
const STRIP: usize = 64;
const DISTANCES: usize = MOST_LEAF * STRIP;

#[derive(Debug, Default)]
pub(super) struct Near<T> {
    fields: Vec<Quad<T>>,
    /// The pairs of all leaves up to each.
    costs: Vec<u64>,
}

impl<T: Scalar> Near<T> {
    /// The field at each body of those in near leaves.
    pub fn sum<const D: usize>(&mut self, input: Input<'_, T>, lists: &Lists) -> &[Quad<T>] {
        let Input { workers, tree, bodies, .. } = input;
        let fields = room(&mut self.fields, bodies.len(), [T::ZERO; 4]);
        self.costs.clear();
        self.costs.extend(tree.leaves().scan(0, |sum, leaf| {
            *sum += u64::from(tree.links[leaf].count) * (2 + lists.near(leaf).len() as u64);
            Some(*sum)
        }));
        Stretches { input, lists, costs: &self.costs }.share::<D>(
            tree.wanted.clone(),
            workers.threads,
            &mut fields[tree.wanted_bodies()],
        );
        fields
    }
}

struct Stretches<'a, T> {
    input: Input<'a, T>,
    lists: &'a Lists,
    costs: &'a [u64],
}

impl<T: Scalar> Stretches<'_, T> {
    /// Cuts some leaves into so many stretches of equal cost.
    fn share<const D: usize>(&self, leaves: Range<usize>, parts: usize, fields: &mut [Quad<T>]) {
        let Input { workers, method, tree, .. } = self.input;
        if parts == 1 || leaves.len() < 2 {
            return with_softening!(method.softening, law => self.sum::<D, _>(law, leaves, fields));
        }
        let costs = &self.costs[leaves.start - tree.leaves().start..][..leaves.len()];
        let lower_cost = costs[0] + (costs[costs.len() - 1] - costs[0]) / parts as u64 * (parts / 2) as u64;
        let middle = leaves.start + costs.partition_point(|&cost| cost <= lower_cost).min(costs.len() - 1);
        let fields =
            fields.split_at_mut((tree.links[middle].first - tree.links[leaves.start].first) as usize);
        workers.join(
            || self.share::<D>(leaves.start..middle, parts / 2, fields.0),
            || self.share::<D>(middle..leaves.end, parts - parts / 2, fields.1),
        );
    }

    fn sum<const D: usize, S: SofteningLaw>(&self, law: S, leaves: Range<usize>, fields: &mut [Quad<T>]) {
        on_lanes!(
            self.input.workers.unit,
            sum_stretch::<T, D, S>(self.input, self.lists, law, leaves, fields)
        );
    }
}

#[inline(always)]
fn sum_stretch<L: Lanes<Real = T>, T: Scalar, const D: usize, S: SofteningLaw>(
    Input { tree, bodies, .. }: Input<'_, T>,
    lists: &Lists,
    law: S,
    own: Range<usize>,
    fields: &mut [Quad<T>],
) {
    let (base, mut places) = (tree.links[own.start].first as usize, Vec::new());
    let mut meeting = Meeting::<T, D>::new();
    fields.fill([T::ZERO; 4]);
    for leaf in tree.leaves().start..own.end {
        let mut near = lists.near(leaf);
        if leaf < own.start {
            if near.last().is_none_or(|&last| (last as usize) < own.start) {
                continue;
            }
            let from = |end: usize| near.partition_point(|&other| (other as usize) < end);
            near = &near[from(own.start)..from(own.end)];
        }
        let places = room(&mut places, (near.len() + 1) * MOST_LEAF, 0);
        let mut count = 0;
        for &other in near {
            // Writing a full leaf's worth costs less than a loop whose length is hard to predict.
            let link = &tree.links[other as usize];
            (link.first..).zip(&mut places[count..][..MOST_LEAF]).for_each(|(place, kept)| *kept = place);
            count += link.count as usize;
        }
        let members = tree.links[leaf].bodies();
        places[count..][..WIDEST].fill(members.start as u32);

        meeting.slots.0[..members.len() * D * SLOTS].fill(T::ZERO);
        for first in (0..count).step_by(STRIP) {
            let (places, count) = (&places[first..], STRIP.min(count - first));
            meeting.meet::<L>(&law, &bodies[members.clone()], bodies, places, count);
            for (&place, &given) in places[..count].iter().zip(&meeting.given) {
                if let Some(field) = fields.get_mut((place as usize).wrapping_sub(base))
                    && place as usize >= members.end
                {
                    *field = add(*field, given);
                }
            }
        }
        if leaf >= own.start {
            meeting.add_slots::<L>(&mut fields[members.start - base..members.end - base]);
        }
    }
}

#[inline(always)]
fn add<T: Scalar>(a: Quad<T>, b: Quad<T>) -> Quad<T> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

/// A leaf's members, and a strip of the bodies that they meet.
struct Meeting<T, const D: usize> {
    positions: [Column<T, STRIP>; D],
    weights: Column<T, STRIP>,
    /// For each vector of the strip, its distances from each member.
    squares: Column<T, DISTANCES>,
    inverses: Column<T, DISTANCES>,
    /// For each member and axis, its sums.
    slots: Column<T, { MOST_LEAF * 3 * SLOTS }>,
    /// The members' pull on each body of the strip.
    given: [Quad<T>; STRIP],
}

impl<T: Scalar, const D: usize> Meeting<T, D> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            positions: [Column::ZERO; D],
            weights: Column::ZERO,
            squares: Column::ZERO,
            inverses: Column::ZERO,
            slots: Column::ZERO,
            given: [[T::ZERO; 4]; STRIP],
        }
    }

    /// The three loops of the other [kernels](crate::far::kernels).
    #[inline(always)]
    fn meet<L: Lanes<Real = T>>(
        &mut self,
        law: &impl SofteningLaw,
        members: &[Quad<T>],
        bodies: &[Quad<T>],
        places: &[u32],
        count: usize,
    ) {
        let row = members.len() * L::WIDTH;
        let mut alike = members.iter().fold(true, |alike, member| alike & (member[3] == members[0][3]));
        for (vector, at) in lanes::vectors::<L, STRIP>(count).enumerate() {
            let places = &places[at..][..L::WIDTH];
            let (position, weight) = unpack::<L, D>(L::gather(
                #[inline(always)]
                |lane| bodies[places[lane] as usize],
            ));
            alike &= L::bits(weight.equals(L::splat(members[0][3]))) == first_lanes(L::WIDTH);
            lanes::store(position, &mut self.positions, at);
            weight.store(&mut self.weights.0[at..]);
            for (member, square) in
                members.iter().zip(self.squares.0[vector * row..][..row].chunks_exact_mut(L::WIDTH))
            {
                separation(lanes::splat(unpack(*member).0), position).length_squared().store(square);
            }
        }
        self.weights.0[count..count.next_multiple_of(L::WIDTH)].fill(T::ZERO);
        let used = (count.div_ceil(L::WIDTH) * row).next_multiple_of(L::Several::COUNT * L::WIDTH);
        invert::<L, T>(law, &self.squares.0[..used], &mut self.inverses.0);
        match alike {
            true => self.exchange::<L, true>(law, members, count),
            false => self.exchange::<L, false>(law, members, count),
        }
    }

    /// Where weights are `ALIKE`, the pulls of two bodies on each other differ only in sign.
    #[inline(always)]
    fn exchange<L: Lanes<Real = T>, const ALIKE: bool>(
        &mut self,
        law: &impl SofteningLaw,
        members: &[Quad<T>],
        count: usize,
    ) {
        let row = members.len() * L::WIDTH;
        for (vector, at) in lanes::vectors::<L, STRIP>(count).enumerate() {
            let (position, weight) = (lanes::load::<L, D>(&self.positions, at), self.weights.lanes::<L>(at));
            let squares = self.squares.0[vector * row..][..row].chunks_exact(L::WIDTH);
            let inverses = self.inverses.0[vector * row..][..row].chunks_exact(L::WIDTH);
            let slots = self.slots.0.as_chunks_mut::<SLOTS>().0.as_chunks_mut::<D>().0;
            let (mut given, slot) = (Vector::<L, D>::zero(), at % SLOTS / L::WIDTH * L::WIDTH);
            for ((member, slots), (square, inverse)) in members.iter().zip(slots).zip(squares.zip(inverses)) {
                let (own_position, own_weight) = unpack::<T, D>(*member);
                let offset = separation(lanes::splat(own_position), position);
                let (square, inverse) = (L::load(square), L::load(inverse));
                let pull = offset * law.pull_given(square, inverse, weight);
                lanes::store(lanes::load(slots, slot) + pull, slots, slot);
                given = given
                    - if ALIKE {
                        pull
                    } else {
                        offset * law.pull_given(square, inverse, L::splat(own_weight))
                    };
            }
            let kept = &mut self.given[at..][..L::WIDTH];
            L::scatter(
                pack(given, L::zero()),
                #[inline(always)]
                |lane, given| kept[lane] = given,
            );
        }
    }

    /// Adds up each member's slots, a member in each lane.
    #[inline(always)]
    fn add_slots<L: Lanes<Real = T>>(&self, fields: &mut [Quad<T>]) {
        let slots = View { quads: self.slots.0.as_chunks().0, width: D * SLOTS / 4, first: 0 };
        for (first, fields) in (0..).step_by(L::WIDTH).zip(fields.chunks_mut(L::WIDTH)) {
            let (rows, mut sum) = (slots.pick::<L>(|lane| first + lane), Vector::<L, D>::zero());
            for quad in 0..SLOTS / 4 {
                for axis in 0..D {
                    let [a, b, c, d] = rows.quad(axis * SLOTS / 4 + quad);
                    sum[axis] = sum[axis] + a + b + c + d;
                }
            }
            L::scatter(
                pack(sum, L::zero()),
                #[inline(always)]
                |lane, sum| {
                    if let Some(field) = fields.get_mut(lane) {
                        *field = add(*field, sum);
                    }
                },
            );
        }
    }
}
