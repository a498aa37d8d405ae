//! Carries solids from the columns to their [stage](SolidStage), which works on whole records, and back.

use motes_core::pairs::Store;
use motes_core::solids::Impact;
use motes_core::{Contact, Record, Rules, Vector};
use rayon::prelude::*;

use crate::bodies::{BLOCK, Block, Bodies};
use crate::lanes::{self, Scalar};
use crate::solids::SolidStage;
use crate::workers::{Workers, room};

#[derive(Debug, Default)]
pub(crate) struct SolidBodies<T: Scalar, const D: usize> {
    stage: SolidStage<T, D>,
    indices: Vec<usize>,
    /// As the step found them.
    solids: Vec<Record<T, D>>,
    velocities_before: Vec<Vector<T, D>>,
    everything: Vec<Record<T, D>>,
}

impl<T: Scalar, const D: usize> SolidBodies<T, D> {
    /// Notes the solids before the forces act.
    pub fn gather(&mut self, bodies: &Bodies<T, D>) {
        self.indices.clear();
        self.indices.extend((0..bodies.len()).filter(|&index| bodies.is_solid(index)));
        self.solids.clear();
        self.solids.extend(self.indices.iter().map(|&index| bodies.body(index)));
    }

    /// The sum of each body's contacts with the other kind, solid or round.
    pub fn sum_contacts(
        &mut self,
        workers: Workers,
        bodies: &Bodies<T, D>,
        contact: &Contact,
        rules: &Rules<'_>,
        sums: &mut Vec<Vector<T, D>>,
    ) {
        sums.clear();
        if rules.solids().is_none() || !(0..bodies.len()).any(|index| bodies.is_solid(index)) {
            return;
        }
        let everything = room(&mut self.everything, bodies.len(), bodies.body(0));
        workers.each(everything.par_chunks_mut(4 * BLOCK).enumerate(), |(chunk, records)| {
            (chunk * 4 * BLOCK..).zip(records).for_each(|(index, record)| *record = bodies.body(index));
        });
        sums.resize(bodies.len(), Vector::ZERO);
        self.stage.add_grain_forces(workers, contact, everything, sums, rules);
    }

    /// See [`SolidStage::open_contacts`].
    pub fn open_contacts(&self) -> impl Iterator<Item = [usize; 2]> {
        self.stage.open_contacts()
    }

    /// Replaces the straight move that the solids have made. Returns how many islands stopped short.
    pub fn sweep(
        &mut self,
        workers: Workers,
        bodies: &mut Bodies<T, D>,
        rules: &Rules<'_>,
        observe: Option<&mut dyn FnMut(Impact)>,
    ) -> u64 {
        self.velocities_before.clear();
        for (solid, &index) in self.solids.iter_mut().zip(&self.indices) {
            let kicked = lanes::load(&bodies.blocks[index / BLOCK].velocity, index % BLOCK);
            self.velocities_before.push(std::mem::replace(&mut solid.velocity, kicked));
        }
        let stalled = self.stage.sweep(workers, &mut self.solids, &self.velocities_before, rules, observe);
        for (solid, &index) in self.solids.iter().zip(&self.indices) {
            let (block, at) = (&mut bodies.blocks[index / BLOCK], index % BLOCK);
            lanes::store(solid.position, &mut block.position, at);
            lanes::store(solid.velocity, &mut block.velocity, at);
        }
        stalled
    }

    /// Undoes any move since the sweep, which alone may move a solid.
    pub fn put_back(&self, block: &mut Block<T, D>) {
        let [first, end] = [block.first, block.first + block.count]
            .map(|bound| self.indices.partition_point(|&index| index < bound));
        for (solid, index) in self.solids[first..end].iter().zip(&self.indices[first..end]) {
            lanes::store(solid.position, &mut block.position, index % BLOCK);
        }
    }
}
