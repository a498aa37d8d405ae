//! What merging, recombination and pucks ask of a backend that runs them on its host, so that each is written
//! once, whatever holds the bodies and finds their pairs.

use crate::backend::Broadphase;
use crate::{Real, Record, Vector};

/// Bodies in id order, by index.
pub trait Store<T, const D: usize> {
    /// How many there are.
    fn count(&self) -> usize;
    /// One body.
    fn body(&self, index: usize) -> Record<T, D>;
    /// Replaces one body.
    fn replace(&mut self, index: usize, body: &Record<T, D>);
    /// Changes how one body moves, which leaves a broadphase up to date.
    fn set_motion(&mut self, index: usize, velocity: Vector<T, D>, turn: T);
}

impl<T: Real, const D: usize> Store<T, D> for [Record<T, D>] {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }
    #[inline(always)]
    fn body(&self, index: usize) -> Record<T, D> {
        self[index]
    }
    #[inline(always)]
    fn replace(&mut self, index: usize, body: &Record<T, D>) {
        self[index] = *body;
    }
    #[inline(always)]
    fn set_motion(&mut self, index: usize, velocity: Vector<T, D>, turn: T) {
        self[index].velocity = velocity;
        self[index].turn = turn;
    }
}

/// How far each body reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach<T> {
    /// As far as its own radius.
    Radius,
    /// This far, whatever its radius.
    Same(T),
}

impl<T: Real> Reach<T> {
    /// The reach of a body with this radius.
    #[inline(always)]
    pub fn of(self, radius: T) -> T {
        match self {
            Self::Radius => radius,
            Self::Same(reach) => reach,
        }
    }
}

/// A [`Broadphase`] that can give its pairs in the way that costs a stage least. These give only bodies that
/// touch, as of the last rebuild.
pub trait PairSearch: Broadphase {
    /// Visits partners of one body, in any order and perhaps repeatedly: at least all that reach as far as it.
    fn partners_in_any_order(&mut self, bodies: &Self::Bodies, index: usize, visit: impl FnMut(usize));

    /// Visits each pair at least once, either way round, in any order.
    fn pairs_in_any_order(&mut self, bodies: &Self::Bodies, visit: impl FnMut(usize, usize));

    /// Fills the front of `batch` with the pairs that follow `last`, the lower index first, in ascending order.
    /// Returns how many: fewer than fit only at the end. `[0, 0]` comes before all pairs.
    fn pairs_after(
        &mut self,
        bodies: &Self::Bodies,
        last: [u32; 2],
        batch: &mut [[u32; 2]],
    ) -> Result<usize, Self::Error>;
}
