//! Sharing work between threads, or not when there is too little of it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::instructions::Unit;

/// What a stage may run on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers {
    pub unit: Unit,
    pub threads: usize,
}

impl Workers {
    /// One thread, unless the work is worth sharing.
    pub fn shared_if(self, worth_it: bool) -> Self {
        Self { threads: if worth_it { self.threads } else { 1 }, ..self }
    }

    pub fn join<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.threads > 1 { rayon::join(a, b) } else { (a(), b()) }
    }

    pub fn each<I: IndexedParallelIterator>(self, items: I, work: impl Fn(I::Item) + Sync + Send) {
        self.fold(items, (), work, |(), ()| ());
    }

    /// Joins the results of `work` in an order that depends on timing, so `join` must not round.
    pub fn fold<I: IndexedParallelIterator, R: Copy + Send + Sync>(
        self,
        items: I,
        neutral: R,
        work: impl Fn(I::Item) -> R + Sync + Send,
        join: impl Fn(R, R) -> R + Sync + Send,
    ) -> R {
        // Pieces small enough that the last one to finish keeps nobody waiting for long.
        let piece = items.len().div_ceil(32 * self.threads).max(1);
        let least = if self.threads > 1 { 1 } else { usize::MAX };
        items.with_min_len(least).with_max_len(piece).map(work).reduce(|| neutral, join)
    }
}

/// Working storage for each thread, kept from step to step.
#[derive(Debug, Default)]
pub(crate) struct PerThread<S>(Vec<Mutex<S>>);

impl<S: Default> PerThread<S> {
    pub fn prepare(&mut self, workers: Workers) {
        self.0.resize_with(self.0.len().max(workers.threads), Mutex::default);
    }

    pub fn mine(&self) -> MutexGuard<'_, S> {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes room for `length` items without shrinking, so that a steady step neither allocates nor fills.
pub(crate) fn room<I: Clone>(storage: &mut Vec<I>, length: usize, filler: I) -> &mut [I] {
    if storage.len() < length {
        storage.resize(length, filler);
    }
    &mut storage[..length]
}
