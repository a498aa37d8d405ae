//! The lists of neighbours, as a [`Broadphase`].

use motes_core::backend::Broadphase;
use motes_core::pairs::PairSearch;

use super::{CHUNK, Neighbours};
use crate::Error;
use crate::bodies::Bodies;
use crate::lanes::Scalar;

impl<T: Scalar, const D: usize> Neighbours<T, D> {
    /// Visits the bodies that touch one, in id order.
    fn partners(&mut self, index: usize, mut visit: impl FnMut(usize)) {
        let place = self.places[index];
        if let Some(crowd) = &mut self.crowd {
            return crowd.around_in_order(self.workers.unit, &self.hash, place as usize, |partner| {
                if self.packed[index].touches(&self.packed[partner], &self.hash.space) {
                    visit(partner);
                }
            });
        }
        let listed = self.lists.chunks[place as usize / CHUNK].candidates();
        let own = listed[listed.partition_point(|pair| pair.body < place)..].iter();
        for partner in own.take_while(|pair| pair.body == place).map(|pair| pair.partner as usize) {
            if self.grains[place as usize].touches(&self.grains[partner], &self.hash.space) {
                visit(self.hash.order[partner].index());
            }
        }
    }
}

impl<T: Scalar, const D: usize> Broadphase for Neighbours<T, D> {
    type Bodies = Bodies<T, D>;
    /// Takes the index of a body and that of a partner that it touches.
    type Pairs<'p> = dyn FnMut(usize, usize) + 'p;
    type Error = Error;

    fn rebuild(&mut self, bodies: &Bodies<T, D>) -> Result<(), Error> {
        self.catch_up(bodies)
    }

    fn propose(&mut self, bodies: &Bodies<T, D>, pairs: &mut Self::Pairs<'_>) -> Result<(), Error> {
        (0..bodies.len()).for_each(|index| self.partners(index, |partner| pairs(index, partner)));
        Ok(())
    }
}

impl<T: Scalar, const D: usize> PairSearch for Neighbours<T, D> {
    fn partners_in_any_order(&mut self, _: &Bodies<T, D>, index: usize, visit: impl FnMut(usize)) {
        self.partners(index, visit);
    }

    fn pairs_in_any_order(&mut self, bodies: &Bodies<T, D>, mut visit: impl FnMut(usize, usize)) {
        if let Some(crowd) = &mut self.crowd {
            for (place, entry) in self.hash.order.iter().enumerate() {
                for partner in
                    crowd.around(self.workers.unit, &self.hash, place).iter().map(|&at| at as usize)
                {
                    if partner < place && self.grains[place].touches(&self.grains[partner], &self.hash.space)
                    {
                        visit(entry.index(), self.hash.order[partner].index());
                    }
                }
            }
            return;
        }
        let workers = self.workers_for(bodies.len());
        let touching = self.lists.touching(workers, &self.hash, &self.grains);
        touching.for_each(|pair| visit(pair.key() as usize, pair.index()));
    }

    fn pairs_after(
        &mut self,
        bodies: &Bodies<T, D>,
        last: [u32; 2],
        batch: &mut [[u32; 2]],
    ) -> Result<usize, Error> {
        self.list_all()?;
        let workers = self.workers_for(bodies.len());
        let sorted = self.lists.touching_in_order(workers, &self.hash, &self.grains);
        let indices = |pair: &crate::sort::Entry| [pair.key(), pair.index() as u32];
        let rest = &sorted[sorted.partition_point(|pair| indices(pair) <= last)..];
        Ok(batch.iter_mut().zip(rest).map(|(place, pair)| *place = indices(pair)).count())
    }
}
