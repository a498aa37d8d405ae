//! [Radau's substeps](motes_core::radau), with a track for each vector of bodies. Those of tracers come last.

use std::marker::PhantomData;

use motes_core::radau::{self, Clock, Pause, System, Track};
use motes_core::{Rules, Vector, step};
use rayon::prelude::*;

use crate::Error;
use crate::bodies::{BLOCK, Block, Bodies, Column};
use crate::custom::Custom;
use crate::engine::Engine;
use crate::lanes::{self, Lanes, Scalar, first_lanes};
use crate::sums::Columns;

/// A new track for each vector of a block.
#[inline(always)]
pub(crate) fn add_tracks<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    tracks: &mut Vec<Track<L, D>>,
    block: &Block<T, D>,
) {
    for at in block.vectors::<L>() {
        let ([position, velocity], filled) = (block.motion::<L>(at), block.filled::<L>(at));
        tracks.push(Track::new(position.only_if(filled), velocity.only_if(filled)));
    }
}

/// What some sums of forces do to one vector of a block.
#[inline(always)]
pub(crate) fn acceleration<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &Columns<T, D>,
    block: &Block<T, D>,
    at: usize,
) -> Vector<L, D> {
    (lanes::load::<L, D>(sums, at) * block.mobility.lanes(at)).only_if(block.filled::<L>(at))
}

/// Takes substeps in a step that began at `time`.
#[inline(always)]
pub(crate) fn take<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    engine: &mut Engine<T, D>,
    rules: &Rules<'_>,
    (custom, time): (&dyn Custom<T, D>, f64),
    clock: &mut Clock,
) -> Result<Pause, Error> {
    let mut tracks = Vec::new();
    for block in engine.bodies.blocks.iter().chain(&engine.tracers.blocks) {
        add_tracks::<L, T, D>(&mut tracks, block);
    }
    let first_tracer = engine.bodies.len().div_ceil(L::WIDTH);
    let sums = [&engine.bodies, &engine.tracers].map(|home| vec![[Column::ZERO; D]; home.blocks.len()]);
    let forces = Forces { engine, rules, custom, time, sums };
    radau::integrate(&mut Substeps { forces, first_tracer, lanes: PhantomData }, &mut tracks, clock)
}

/// What does not depend on the instruction set.
struct Forces<'a, T: Scalar, const D: usize> {
    engine: &'a mut Engine<T, D>,
    rules: &'a Rules<'a>,
    custom: &'a dyn Custom<T, D>,
    time: f64,
    /// For each block of the other bodies, and of the tracers.
    sums: [Vec<Columns<T, D>>; 2],
}

impl<T: Scalar, const D: usize> Forces<'_, T, D> {
    #[inline(never)]
    fn sum(&mut self, after: f64) -> Result<(), Error> {
        let (custom, time) = (self.custom, self.time + after);
        let (mut sums, bodies) = self.engine.sums(custom, time);
        step::add_forces(&mut sums, bodies, self.rules, None)?;
        sums.add_custom_pairs(bodies, self.rules)?;
        let Engine { workers, terms, granular, bodies, tracers, .. } = &*self.engine;
        for (home, sums) in [bodies, tracers].into_iter().zip(&mut self.sums) {
            workers.each(home.blocks.par_iter().zip(sums), |(block, sums)| {
                *sums =
                    terms.sum(workers.unit, (block, home.are_tracers, home.pushes()), granular, custom, time);
            });
        }
        Ok(())
    }
}

struct Substeps<'a, L, T: Scalar, const D: usize> {
    forces: Forces<'a, T, D>,
    /// The first vector of tracers.
    first_tracer: usize,
    lanes: PhantomData<L>,
}

impl<L: Lanes<Real = T>, T: Scalar, const D: usize> Substeps<'_, L, T, D> {
    /// Whether a vector is of tracers, and the index of its first body.
    #[inline(always)]
    fn locate(&self, vector: usize) -> (bool, usize) {
        let tracer = vector.checked_sub(self.first_tracer);
        (tracer.is_some(), tracer.unwrap_or(vector) * L::WIDTH)
    }

    #[inline(always)]
    fn home(&self, is_tracer: bool) -> &Bodies<T, D> {
        if is_tracer { &self.forces.engine.tracers } else { &self.forces.engine.bodies }
    }

    #[inline(always)]
    fn block_mut(&mut self, vector: usize) -> (&mut Block<T, D>, usize) {
        let ((is_tracer, index), Engine { bodies, tracers, .. }) =
            (self.locate(vector), &mut *self.forces.engine);
        (&mut if is_tracer { tracers } else { bodies }.blocks[index / BLOCK], index % BLOCK)
    }
}

impl<L: Lanes<Real = T>, T: Scalar, const D: usize> System<D> for Substeps<'_, L, T, D> {
    type Lanes = L;
    type Error = Error;

    #[inline(always)]
    fn feels_velocity(&self) -> bool {
        true
    }

    #[inline(always)]
    fn set_position(&mut self, vector: usize, position: Vector<L, D>) {
        let (block, at) = self.block_mut(vector);
        lanes::store(position, &mut block.position, at);
    }

    #[inline(always)]
    fn set_velocity(&mut self, vector: usize, velocity: Vector<L, D>) {
        let (block, at) = self.block_mut(vector);
        lanes::store(velocity, &mut block.velocity, at);
    }

    #[inline(always)]
    fn sum_forces(&mut self, after: f64) -> Result<(), Error> {
        self.forces.sum(after)
    }

    #[inline(always)]
    fn acceleration(&self, vector: usize) -> Vector<L, D> {
        let (is_tracer, index) = self.locate(vector);
        let sums = &self.forces.sums[usize::from(is_tracer)][index / BLOCK];
        acceleration(sums, &self.home(is_tracer).blocks[index / BLOCK], index % BLOCK)
    }

    #[inline(always)]
    fn greatest(values: L) -> f64 {
        lanes::greatest(values)
    }

    #[inline(never)]
    fn first_touch(&self, tracks: &[Track<L, D>], length: f64) -> Option<f64> {
        if !self.forces.rules.merges() {
            return None;
        }
        let mut bodies = Vec::with_capacity(tracks.len() * L::WIDTH);
        for (vector, track) in tracks.iter().enumerate() {
            let (is_tracer, first) = self.locate(vector);
            let home = self.home(is_tracer);
            for index in first..home.len().min(first + L::WIDTH) {
                let radius = home.blocks[index / BLOCK].radius.0[index % BLOCK];
                bodies.push((track.map(|mut lanes| lanes.values()[index - first]), radius, is_tracer));
            }
        }
        radau::first_touch(
            bodies.iter().map(|(track, radius, is_tracer)| (track, *radius, *is_tracer)),
            length,
        )
    }

    #[inline(never)]
    fn lowest_id(&self, marked: impl Fn(usize) -> L::Mask) -> Option<u32> {
        let vectors = self.first_tracer + self.home(true).len().div_ceil(L::WIDTH);
        let lowest_in = |vector| {
            let (is_tracer, first) = self.locate(vector);
            let home = self.home(is_tracer);
            let bits = L::bits(marked(vector)) & first_lanes(home.len() - first);
            (bits != 0).then(|| home.id(first + bits.trailing_zeros() as usize))
        };
        (0..vectors).filter_map(lowest_in).min()
    }
}
