//! Mutual forces: the field at each body, by direct sum, or by the core's [pyramid](motes_core::pyramid) or
//! [multipole](motes_core::multipole) solver.

mod build;
mod direct;
mod kernels;
mod multipole;
mod shape;
pub(crate) mod spread;
mod walk;

use motes_core::multipole::Method;
use motes_core::pyramid::{Bounds, CellReport, LEAF};
use motes_core::{Mutual, Summation, Vector};
use rayon::prelude::*;

use crate::bodies::{BLOCK, Bodies};
use crate::lanes::{self, Scalar};
use crate::sort;
use crate::sums::Totals;
use crate::workers::{PerThread, Workers, room};

/// A body as a source of the field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<T, const D: usize> {
    pub position: Vector<T, D>,
    pub weight: T,
}

impl<T: Scalar, const D: usize> Source<T, D> {
    const NONE: Self = Self { position: Vector::ZERO, weight: T::ZERO };
}

#[derive(Debug, Default)]
pub(crate) struct FarField<T: Scalar, const D: usize> {
    /// In id order.
    sources: Vec<Source<T, D>>,
    direct: direct::Direct,
    shape: shape::Shape,
    multipoles: multipole::Multipoles<T, D>,
    pyramid: build::Pyramid<T, D>,
    lists: PerThread<walk::Lists<T, D>>,
}

impl<T: Scalar, const D: usize> FarField<T, D> {
    /// The field at each of one or more bodies, of which one may count as `weightless`. Returns them as sources.
    pub fn sum(
        &mut self,
        workers: Workers,
        bodies: &Bodies<T, D>,
        force: &Mutual,
        weightless: Option<usize>,
        totals: &mut Totals<T, D>,
    ) -> &[Source<T, D>] {
        let count = bodies.len();
        let bounds = self.pack(workers, bodies, force);
        if let Some(index) = weightless {
            self.sources[index].weight = force.weight(T::ZERO);
        }
        let sources = &self.sources[..count];
        let (fields, places) =
            (room(&mut totals.values, count, Vector::ZERO), room(&mut totals.places, count, 0));
        let (shape, shifts) = (&mut self.shape, &totals.shifts[..]);
        match force.solver.choose(count) {
            Summation::Direct => {
                (0..).zip(places).for_each(|(index, place)| *place = index);
                if shifts.is_empty() {
                    self.direct.fields(workers, force, sources, fields);
                } else {
                    direct_with_copies(workers, force, sources, shifts, fields);
                }
            }
            Summation::Pyramid => {
                shape.find(workers, sources, &bounds, LEAF);
                self.pyramid.build(0, workers, sources, shape, force);
                self.lists.prepare(workers);
                workers.join(
                    || walk::fields(workers, &self.pyramid, (force, shifts), &self.lists, fields),
                    || sort::invert(shape.order(), places),
                );
            }
            Summation::Multipole => {
                let method = Method::of(force, D);
                shape.find(workers, sources, &bounds, method.leaf);
                workers.join(
                    || self.multipoles.fields(workers, &method, sources, shape, fields),
                    || sort::invert(shape.order(), places),
                );
            }
        }
        if let Some(index) = weightless {
            let field = &mut totals.values[totals.places[index] as usize];
            *field = *field * T::ZERO;
        }
        sources
    }

    pub fn inspect(
        &mut self,
        workers: Workers,
        bodies: &Bodies<T, D>,
        force: &Mutual,
        order: &mut dyn FnMut(u32),
        cell: &mut dyn FnMut(&CellReport),
    ) {
        let bounds = self.pack(workers, bodies, force);
        let sources = &self.sources[..bodies.len()];
        self.shape.find(workers, sources, &bounds, LEAF);
        self.pyramid.build(0, workers, sources, &self.shape, force);
        self.shape.order().iter().for_each(|entry| order(bodies.id(entry.index())));
        self.pyramid.reports().for_each(|report| cell(&report));
    }

    /// Puts each body's position and weight side by side, and returns their bounds.
    fn pack(&mut self, workers: Workers, bodies: &Bodies<T, D>, force: &Mutual) -> Bounds<T, D> {
        let sources = room(&mut self.sources, bodies.len(), Source::NONE);
        workers.shared_if(bodies.len() > 8192).fold(
            bodies.blocks.par_iter().zip(sources.par_chunks_mut(BLOCK)),
            Bounds::point(lanes::load(&bodies.blocks[0].position, 0)),
            |(block, sources)| {
                let amounts = force.amount(&block.mass, &block.charge);
                let scale: T = force.weight(T::constant(1.0));
                for (at, source) in (0..BLOCK).zip(sources.iter_mut()) {
                    *source =
                        Source { position: lanes::load(&block.position, at), weight: scale * amounts.0[at] };
                }
                shape::bounds(sources.iter().map(|source| source.position))
            },
            |a, b| a.join(&b),
        )
    }
}

/// No distance serves two bodies here, as a copy's offsets round differently each way.
fn direct_with_copies<T: Scalar, const D: usize>(
    workers: Workers,
    force: &Mutual,
    sources: &[Source<T, D>],
    shifts: &[Vector<T, D>],
    fields: &mut [Vector<T, D>],
) {
    let groups = sources.par_chunks(kernels::TARGETS).zip(fields.par_chunks_mut(kernels::TARGETS));
    workers.each(groups, |(targets, fields)| {
        fields.fill(Vector::ZERO);
        let group = &mut kernels::Group::default();
        for &shift in shifts {
            kernels::fields((workers.unit, group), force, (targets, Some(shift)), None, sources, fields);
        }
    });
}
