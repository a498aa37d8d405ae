//! A list that shares its past with its copies, so that keeping a moment costs nothing.

use std::iter::successors;
use std::sync::Arc;

use super::Entry;

#[derive(Clone, Default)]
pub struct History(Option<Arc<(Entry, History)>>);

impl History {
    pub fn push(&mut self, entry: Entry) {
        self.0 = Some(Arc::new((entry, std::mem::take(self))));
    }

    pub fn last(&self) -> Option<&Entry> {
        self.0.as_deref().map(|(entry, _)| entry)
    }

    /// The oldest first.
    pub fn to_vec(&self) -> Vec<Entry> {
        let links = successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref());
        let mut entries: Vec<_> = links.map(|(entry, _)| entry.clone()).collect();
        entries.reverse();
        entries
    }
}

/// A loop, since the default would recurse once for each entry.
impl Drop for History {
    fn drop(&mut self) {
        while let Some((_, mut earlier)) = self.0.take().and_then(Arc::into_inner) {
            self.0 = earlier.0.take();
        }
    }
}

impl std::fmt::Debug for History {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("History").field("last", &self.last()).finish_non_exhaustive()
    }
}
