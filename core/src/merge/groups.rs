//! Connected groups from pairs: a union-find with path halving, in one word for each body.

const ABSORBED: u32 = u32::MAX;

/// Bodies joined into groups. The order of the pairs, and repeats among them, never show in the result.
#[derive(Debug)]
pub struct Groups<'a> {
    /// For each body a lower member of its group, or itself if it is the lowest.
    links: &'a mut [u32],
    /// Most steps join nothing, and then the links are never written.
    any_joined: bool,
}

impl<'a> Groups<'a> {
    /// As many bodies as there are links, each by itself.
    pub fn new(links: &'a mut [u32]) -> Self {
        Self { links, any_joined: false }
    }

    /// Makes one group of those of two bodies.
    pub fn join(&mut self, first: usize, second: usize) {
        if !core::mem::replace(&mut self.any_joined, true) {
            self.links.iter_mut().zip(0..).for_each(|(link, index)| *link = index);
        }
        let (first, second) = (self.root(first), self.root(second));
        self.links[first.max(second)] = first.min(second) as u32;
    }

    /// Visits each group of two or more, in order of lowest member, to be told the index of its survivor.
    pub fn settle(self, mut survivor: impl FnMut(Members<'_>) -> usize) -> Option<Absorbed<'a>> {
        let links = self.any_joined.then_some(self.links)?;
        for index in 0..links.len() {
            links[index] = links[links[index] as usize];
        }
        // Each body goes in just behind its lowest, which turns the group into an ascending ring.
        for index in (0..links.len()).rev() {
            let lowest = links[index] as usize;
            if lowest < index {
                links[index] = core::mem::replace(&mut links[lowest], index as u32);
            }
        }
        for first in 0..links.len() {
            if links[first] == ABSORBED || links[first] as usize == first {
                continue;
            }
            let kept = survivor(Members { links, first, next: Some(first) });
            let mut at = first;
            while links[at] != ABSORBED {
                at = core::mem::replace(&mut links[at], ABSORBED) as usize;
            }
            links[kept] = kept as u32;
        }
        Some(Absorbed(links))
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.links[index] as usize != index {
            self.links[index] = self.links[self.links[index] as usize];
            index = self.links[index] as usize;
        }
        index
    }
}

/// The bodies that another has absorbed.
#[derive(Debug)]
pub struct Absorbed<'a>(&'a [u32]);

impl Absorbed<'_> {
    /// Whether the body at this index is one.
    pub fn contains(&self, index: usize) -> bool {
        self.0[index] == ABSORBED
    }
}

/// The indices in one group, in ascending order.
#[derive(Clone, Debug)]
pub struct Members<'a> {
    links: &'a [u32],
    first: usize,
    next: Option<usize>,
}

impl Members<'_> {
    /// The lowest index.
    pub fn first(&self) -> usize {
        self.first
    }
}

impl Iterator for Members<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let index = self.next?;
        self.next = Some(self.links[index] as usize).filter(|&next| next != self.first);
        Some(index)
    }
}
