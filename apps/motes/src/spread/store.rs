//! Bodies while they are being made or read.

use std::collections::TryReserveError;
use std::convert::Infallible;
use std::ops::Range;

use motes_core::{Body, Precision, Progress};

use super::list::Bodies;
use super::{BodyList, Page, Pages, Shelf, Spread};
use crate::limits::MOST_BODIES;

const PAGE: usize = 8192;

/// A list of bodies. With a shelf, only the last few are here.
#[derive(Debug, Default)]
pub struct Store {
    shelf: Option<Box<dyn Shelf>>,
    /// Whole pages.
    shelved: usize,
    here: Vec<Body>,
}

impl From<Vec<Body>> for Store {
    fn from(here: Vec<Body>) -> Self {
        Self { here, ..Self::default() }
    }
}

impl Store {
    pub fn on(shelf: Option<Box<dyn Shelf>>) -> Self {
        Self { shelf, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.shelved * PAGE + self.here.len()
    }

    fn ranks(&self) -> usize {
        self.shelf.as_ref().map_or(1, |shelf| shelf.ranks())
    }

    /// The most bodies that it takes, which grows with the ranks for as long as there are ids.
    pub fn limit(&self) -> usize {
        MOST_BODIES.saturating_mul(self.ranks()).min(u32::MAX as usize)
    }

    /// How many of some bodies one rank would hold.
    pub fn share_of(&self, count: usize) -> usize {
        count.div_ceil(self.ranks())
    }

    pub fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        let count = self.here.len() + more;
        match self.shelf.is_none() && count > self.here.capacity() {
            // Doubling keeps many small additions fast, but would waste much after a large one.
            true => self.here.try_reserve_exact(more.max(count / 16)),
            false => Ok(()),
        }
    }

    #[inline]
    pub fn push(&mut self, body: Body) {
        self.here.push(body);
        if let Some(shelf) = self.shelf.as_ref().filter(|_| self.here.len() == PAGE) {
            shelf.put(self.shelved, &self.here);
            self.shelved += 1;
            self.here.clear();
        }
    }

    pub fn truncate(&mut self, count: usize) {
        if let Some(shelf) = self.shelf.as_ref().filter(|_| count < self.shelved * PAGE) {
            self.shelved = count / PAGE;
            self.here = shelf.get(self.shelved);
        }
        self.here.truncate(count - self.shelved * PAGE);
    }

    pub fn list(&self) -> BodyList<'_> {
        if self.shelved == 0 { BodyList::Here(&self.here) } else { BodyList::Elsewhere(self) }
    }

    pub fn within(&self, span: Range<usize>) -> impl Iterator<Item = Body> + Clone + use<'_> {
        let (bodies, skipped) = match span.start.checked_sub(self.shelved * PAGE) {
            Some(first) => (BodyList::Here(&self.here[first..]).iter(), 0),
            None => (Bodies::from_page(self, (span.start / PAGE) as u32), span.start % PAGE),
        };
        bodies.skip(skipped).take(span.len())
    }

    pub fn stretch(&mut self, span: Range<usize>) -> Stretch<'_> {
        Stretch { store: self, span }
    }

    pub fn all(&mut self) -> Stretch<'_> {
        self.stretch(0..self.len())
    }

    /// Puts them in the order of their ids, which all differ.
    pub fn sort(&mut self) {
        if self.shelved == 0 {
            return self.here.sort_unstable_by_key(|body| body.id);
        }
        // A world gives its pages in that order, and this kind rounds nothing.
        if let (_, Some(world)) = std::mem::take(self).finish((Precision::F64, 3), Progress::start(u32::MAX))
        {
            self.shelf = Some(world.shelf());
            self.extend(BodyList::Elsewhere(&*world));
        }
    }

    /// The bodies of a state: these, or else those on the ranks.
    pub fn finish(
        mut self,
        kind: (Precision, usize),
        progress: Progress,
    ) -> (Vec<Body>, Option<Box<dyn Spread>>) {
        let Some(shelf) = self.shelf else {
            self.here.shrink_to_fit();
            return (self.here, None);
        };
        shelf.put(self.shelved, &self.here);
        (Vec::new(), Some(shelf.spread(self.shelved + 1, kind, progress)))
    }

    /// For a store with no shelf.
    pub fn into_vec(self) -> Vec<Body> {
        self.here
    }
}

impl Extend<Body> for Store {
    fn extend<All: IntoIterator<Item = Body>>(&mut self, bodies: All) {
        match self.shelf {
            None => self.here.extend(bodies),
            Some(_) => bodies.into_iter().for_each(|body| self.push(body)),
        }
    }
}

impl Pages for Store {
    fn count(&self) -> usize {
        self.len()
    }

    fn page(&self, number: u32) -> Page<Body> {
        match self.shelf.as_ref().filter(|_| (number as usize) < self.shelved) {
            Some(shelf) => (shelf.get(number as usize), Some(number + 1)),
            None => (self.here.clone(), None),
        }
    }
}

/// Some neighbours in a [`Store`], to change.
#[derive(Debug)]
pub struct Stretch<'a> {
    store: &'a mut Store,
    span: Range<usize>,
}

impl Stretch<'_> {
    pub fn len(&self) -> usize {
        self.span.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Body> + Clone + use<'_> {
        self.store.within(self.span.clone())
    }

    /// Changes each in order.
    pub fn update(&mut self, mut change: impl FnMut(&mut Body)) {
        let Ok(()) = self.try_update(|_, body| {
            change(body);
            Ok::<_, Infallible>(())
        });
    }

    /// The same with each one's place in the stretch, up to the first that fails.
    pub fn try_update<E>(
        &mut self,
        mut change: impl FnMut(usize, &mut Body) -> Result<(), E>,
    ) -> Result<(), E> {
        let (Store { shelf, shelved, here }, Range { start, end }) = (&mut *self.store, self.span.clone());
        let mut change_page = |number: usize, bodies: &mut [Body]| {
            let places = (number * PAGE..end).zip(bodies).skip(start.saturating_sub(number * PAGE));
            places.into_iter().try_for_each(|(place, body)| change(place - start, body))
        };
        if let Some(shelf) = shelf {
            for number in start / PAGE..end.div_ceil(PAGE).min(*shelved) {
                let mut page = shelf.get(number);
                change_page(number, &mut page)?;
                shelf.put(number, &page);
            }
        }
        change_page(*shelved, here)
    }
}
