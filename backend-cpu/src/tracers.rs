//! What other bodies do to tracers, which have [`Bodies`] of their own.

use std::sync::{Mutex, PoisonError};

use motes_core::merge::{Merger, absorber};
use motes_core::pairs::Store;
use motes_core::space::{Geometry, Space};
use motes_core::subnormal::add_force;
use motes_core::{Contact, Mutual, Record, Shape, SofteningLaw, Vector, with_softening};

use crate::bodies::{BLOCK, Block, Bodies, Column};
use crate::far::Source;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::motion::First;
use crate::sums::{Columns, Totals};
use crate::workers::Workers;

/// Visits every body as its store and its index there.
pub(crate) fn in_id_order<T: Scalar, const D: usize>(
    bodies: &Bodies<T, D>,
    tracers: &Bodies<T, D>,
    mut visit: impl FnMut(&Bodies<T, D>, usize),
) {
    let mut waiting = (0..tracers.len()).peekable();
    for index in 0..bodies.len() {
        while let Some(tracer) = waiting.next_if(|&tracer| tracers.id(tracer) < bodies.id(index)) {
            visit(tracers, tracer);
        }
        visit(bodies, index);
    }
    waiting.for_each(|tracer| visit(tracers, tracer));
}

/// Adds a mutual force, summed directly over its sources.
pub(crate) fn add_pulls<T: Scalar, const D: usize>(
    unit: Unit,
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    force: &Mutual,
    totals: &Totals<T, D>,
) {
    on_lanes!(unit, add_pulls_on_lanes::<T, D>(sums, block, force, totals));
}

#[inline(always)]
fn add_pulls_on_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    force: &Mutual,
    totals: &Totals<T, D>,
) {
    let mut fields: Columns<T, D> = [Column::ZERO; D];
    let given = totals.at_tracers.get(block.first..).unwrap_or_default();
    (0..block.count).zip(given).for_each(|(at, &field)| lanes::store(field, &mut fields, at));
    for copy in 0..if totals.sources.is_empty() { 0 } else { totals.shifts.len().max(1) } {
        let shift = totals.shifts.get(copy).copied().unwrap_or(Vector::ZERO);
        // Source by source, so that neighbouring pulls never wait for each other.
        let (mut targets, mut of_copy) = ([Column::ZERO; D], [Column::ZERO; D]);
        for at in block.vectors::<L>() {
            lanes::store(lanes::load::<L, D>(&block.position, at) - lanes::splat(shift), &mut targets, at);
        }
        for source in &totals.sources {
            with_softening!(force.softening, law => add_source::<L, T, D>(&mut of_copy, (block, &targets), &law, source));
        }
        for at in block.vectors::<L>() {
            lanes::store(lanes::load::<L, D>(&fields, at) + lanes::load(&of_copy, at), &mut fields, at);
        }
    }
    for at in block.vectors::<L>() {
        let force = Mutual::force(
            lanes::load::<L, D>(&fields, at),
            force.amount(&block.mass, &block.charge).lanes(at),
        );
        lanes::store(add_force(lanes::load(sums, at), force), sums, at);
    }
}

#[inline(always)]
fn add_source<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    fields: &mut Columns<T, D>,
    (block, targets): (&Block<T, D>, &Columns<T, D>),
    law: &impl SofteningLaw,
    source: &Source<T, D>,
) {
    let (position, weight) = (lanes::splat::<L, D>(source.position), L::splat(source.weight));
    for at in block.vectors::<L>() {
        let pull = Mutual::pull(law, lanes::load(targets, at), position, weight);
        lanes::store(lanes::load(fields, at) + pull, fields, at);
    }
}

/// Adds the only part of a contact force that a tracer feels.
pub(crate) fn add_walls<T: Scalar, const D: usize>(
    unit: Unit,
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    contact: &Contact,
    walls: &Shape,
) {
    on_lanes!(unit, add_walls_on_lanes::<T, D>(sums, block, contact, walls));
}

#[inline(always)]
fn add_walls_on_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    contact: &Contact,
    walls: &Shape,
) {
    for at in block.vectors::<L>() {
        let total = add_force(Vector::zero(), contact.walls(walls, &block.particle::<L>(at)));
        lanes::store(add_force(lanes::load(sums, at), total), sums, at);
    }
}

/// Removes the tracers that touch a body, and observes each in id order. Returns how many went.
pub(crate) fn absorb<T: Scalar, const D: usize>(
    workers: Workers,
    space: &Option<Space<T, D>>,
    bodies: &Bodies<T, D>,
    tracers: &mut Bodies<T, D>,
    observe: impl FnMut(Merger),
) -> u64 {
    if tracers.len() == 0 {
        return 0;
    }
    let massive: Vec<_> = (0..bodies.len()).map(|index| bodies.body(index)).collect();
    let touching = Mutex::new(Vec::new());
    tracers.each_block_costing(massive.len(), workers, |block| {
        let bits = on_lanes!(workers.unit, touching_any::<T, D>(block, &massive, space));
        if bits.contains(&true) {
            let found = (0..block.count).filter(|&at| bits[at]).map(|at| block.first + at);
            touching.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
        }
        First::NONE
    });
    let mut gone = touching.into_inner().unwrap_or_else(PoisonError::into_inner);
    gone.sort_unstable();
    gone.iter()
        .filter_map(|&index| absorber(space, &tracers.body(index), massive.iter().copied()))
        .for_each(observe);
    gone.first().map_or(0, |&first| tracers.remove(first, |_, index| gone.binary_search(&index).is_ok()))
}

#[inline(always)]
fn touching_any<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    block: &Block<T, D>,
    massive: &[Record<T, D>],
    space: &Option<Space<T, D>>,
) -> [bool; BLOCK] {
    let (mut touching, space) = ([false; BLOCK], lanes::splat_space::<L, D>(space));
    for at in block.vectors::<L>() {
        let (tracer, mut bits) = (block.particle::<L>(at), 0);
        for body in massive {
            let offset = space.offset(tracer.position, lanes::splat(body.position));
            bits |= L::bits(Contact::touches(offset, tracer.radius + L::splat(body.radius)));
        }
        for lane in 0..L::WIDTH {
            touching[at + lane] = bits >> lane & 1 != 0;
        }
    }
    touching
}
