//! Passing over bodies, wherever they are.

use motes_core::Body;

use super::{Page, Pages};

/// Bodies that can be passed over any number of times.
#[derive(Clone, Copy)]
pub enum BodyList<'a> {
    Here(&'a [Body]),
    Elsewhere(&'a dyn Pages),
}

impl<'a> BodyList<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Here(bodies) => bodies.len(),
            Self::Elsewhere(pages) => pages.count(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn iter(self) -> Bodies<'a> {
        match self {
            Self::Here(bodies) => Bodies { here: bodies.iter(), elsewhere: None },
            Self::Elsewhere(pages) => Bodies::from_page(pages, 0),
        }
    }
}

impl<'a> IntoIterator for BodyList<'a> {
    type Item = Body;
    type IntoIter = Bodies<'a>;

    fn into_iter(self) -> Bodies<'a> {
        self.iter()
    }
}

/// The items of one page after another, each fetched when it is reached.
#[derive(Clone)]
pub struct Paged<I> {
    items: Vec<I>,
    taken: usize,
    next: Option<u32>,
}

impl<I> Paged<I> {
    pub fn from_page(first: u32) -> Self {
        Self { items: Vec::new(), taken: 0, next: Some(first) }
    }

    #[inline(never)]
    pub fn next(&mut self, page: impl Fn(u32) -> Page<I>) -> Option<&I> {
        while self.taken == self.items.len() {
            let (items, next) = page(self.next?);
            *self = Self { items, taken: 0, next };
        }
        self.taken += 1;
        self.items.get(self.taken - 1)
    }
}

#[derive(Clone)]
pub struct Bodies<'a> {
    here: std::slice::Iter<'a, Body>,
    /// Boxed, so that a pass over bodies that are here stays in registers.
    elsewhere: Option<Box<Fetching<'a>>>,
}

#[derive(Clone)]
struct Fetching<'a> {
    pages: &'a dyn Pages,
    paged: Paged<Body>,
}

impl Fetching<'_> {
    fn next(&mut self) -> Option<&Body> {
        self.paged.next(|from| self.pages.page(from))
    }
}

impl<'a> Bodies<'a> {
    pub(super) fn from_page(pages: &'a dyn Pages, first: u32) -> Self {
        let fetching = Fetching { pages, paged: Paged::from_page(first) };
        Self { here: [].iter(), elsewhere: Some(Box::new(fetching)) }
    }
}

impl Iterator for Bodies<'_> {
    type Item = Body;

    #[inline(always)]
    fn next(&mut self) -> Option<Body> {
        match self.here.next() {
            None => self.elsewhere.as_mut()?.next(),
            body => body,
        }
        .copied()
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<Body> {
        match &mut self.elsewhere {
            None => self.here.nth(skipped).copied(),
            Some(fetching) => {
                (0..skipped).try_for_each(|_| fetching.next().map(drop))?;
                fetching.next().copied()
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.here.len(), self.elsewhere.is_none().then_some(self.here.len()))
    }
}
