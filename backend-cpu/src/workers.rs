//! Sharing work between threads, or not when there is too little of it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

use crate::instructions::Unit;

/// What a stage may run on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers {
    pub unit: Unit,
    pub threads: usize,
}

impl Workers {
    /// The fastest instructions, and rayon's shared pool if the work is worth starting it for.
    pub fn all_if(worth_it: bool) -> Self {
        Self { unit: Unit::fastest(), threads: if worth_it { rayon::current_num_threads() } else { 1 } }
    }

    /// One thread, unless the work is worth sharing.
    pub fn shared_if(self, worth_it: bool) -> Self {
        Self { threads: if worth_it { self.threads } else { 1 }, ..self }
    }

    pub fn join<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.threads == 1 {
            return (a(), b());
        }
        let (mut a, mut b, mut from_a, mut from_b) = (Some(a), Some(b), None, None);
        join_erased(&mut || from_a = a.take().map(|a| a()), &mut || from_b = b.take().map(|b| b()));
        from_a.zip(from_b).expect("both halves have run")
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
        let (count, piece) = (items.len(), if self.threads > 1 { piece } else { usize::MAX });
        items.with_producer(&Fold { workers: self, count, piece, neutral, work, join })
    }
}

/// Rayon's own `join` and `reduce` are compiled afresh for each closure, which would double the build's time.
fn join_erased(a: &mut (dyn FnMut() + Send), b: &mut (dyn FnMut() + Send)) {
    rayon::join(a, b);
}

struct Fold<R, W, J> {
    workers: Workers,
    count: usize,
    piece: usize,
    neutral: R,
    work: W,
    join: J,
}

impl<R: Copy + Send + Sync, W: Sync, J: Fn(R, R) -> R + Sync> Fold<R, W, J> {
    fn run<P: Producer>(&self, items: P, count: usize) -> R
    where
        W: Fn(P::Item) -> R,
    {
        if count <= self.piece {
            return items.into_iter().map(&self.work).fold(self.neutral, &self.join);
        }
        let (first, second) = items.split_at(count / 2);
        let (first, second) =
            self.workers.join(|| self.run(first, count / 2), || self.run(second, count - count / 2));
        (self.join)(first, second)
    }
}

impl<I, R: Copy + Send + Sync, W: Fn(I) -> R + Sync, J: Fn(R, R) -> R + Sync> ProducerCallback<I>
    for &Fold<R, W, J>
{
    type Output = R;

    fn callback<P: Producer<Item = I>>(self, items: P) -> R {
        self.run(items, self.count)
    }
}

/// Working storage for each thread, kept from step to step.
#[derive(Debug, Default)]
pub(crate) struct PerThread<S>(Vec<Mutex<S>>);

/// A copy starts afresh, since nothing is kept here from one use to the next.
impl<S> Clone for PerThread<S> {
    fn clone(&self) -> Self {
        Self(Vec::new())
    }
}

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
