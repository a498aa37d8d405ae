//! Passing through what the ranks hold in id order, a page at a time, so that none holds it all.

use super::{Item, Network, Parcel};

/// A page has the items of this many ids.
const IDS: u64 = 1 << 14;

/// Who is given a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    First,
    All,
}

/// Some items in id order.
#[derive(Debug)]
pub struct Page<I> {
    /// Empty on a rank that it was not meant for.
    pub items: Vec<I>,
    /// The id at which the next page begins, if there is one.
    pub next: Option<u32>,
}

/// Items for one rank, in id order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bundle {
    ids: Vec<u32>,
    items: Parcel,
}

impl Bundle {
    pub fn put(&mut self, id: u32, item: &impl Item) {
        self.ids.push(id);
        self.items.put(item);
    }

    pub fn seal(self) -> Parcel {
        if self.ids.is_empty() {
            return Parcel::default();
        }
        let mut bytes = Parcel::of(&self.ids).into_bytes();
        bytes.extend_from_slice(self.items.bytes());
        bytes.into()
    }
}

/// The ids in some sealed bundles in ascending order, each with the bundle whose next item is its.
pub(crate) fn merge_bundles(bundles: &mut [Parcel]) -> Vec<(u32, u32)> {
    let mut ids = Vec::new();
    for (number, bundle) in (0..).zip(bundles).filter(|(_, bundle)| !bundle.is_spent()) {
        ids.extend(bundle.take::<Vec<u32>>().into_iter().map(|id| (id, number)));
    }
    ids.sort();
    ids
}

/// The page that begins at an id. `own` has the id and a key of each of this rank's items from there on.
pub(crate) fn page<K, I: Item>(
    network: &Network,
    audience: Audience,
    from: u32,
    own: impl Iterator<Item = (u32, K)>,
    item: impl Fn(K) -> I,
) -> Page<I> {
    let (mut own, mut bundle) = (own.peekable(), Bundle::default());
    while let Some((id, key)) = own.next_if(|&(id, _)| u64::from(id) < u64::from(from) + IDS) {
        bundle.put(id, &item(key));
    }
    let [next] = network.maxima([own.peek().map_or(f64::NEG_INFINITY, |&(id, _)| -f64::from(id))]);
    let mut bundles = match audience {
        Audience::First => network.collect(bundle.seal()),
        Audience::All => network.gather(&bundle.seal()),
    };
    let items =
        merge_bundles(&mut bundles).into_iter().map(|(_, rank)| bundles[rank as usize].take()).collect();
    Page { items, next: next.is_finite().then_some(-next as u32) }
}

/// Visits every page.
pub(crate) fn each_page<I>(mut page: impl FnMut(u32) -> Page<I>, mut visit: impl FnMut(Vec<I>)) {
    let mut from = Some(0);
    while let Some(Page { items, next }) = from.map(&mut page) {
        visit(items);
        from = next;
    }
}

/// Visits on every rank the items of all, given its own in id order.
pub(crate) fn each_of<I: Item + Copy>(network: &Network, own: &[(u32, I)], mut visit: impl FnMut(I)) {
    each_page(
        |from| page_of(network, Audience::All, from, own),
        |items| items.into_iter().for_each(&mut visit),
    );
}

/// The page that begins at an id, given all of this rank's items in id order.
pub(crate) fn page_of<I: Item + Copy>(
    network: &Network,
    audience: Audience,
    from: u32,
    own: &[(u32, I)],
) -> Page<I> {
    page(network, audience, from, own[own.partition_point(|&(id, _)| id < from)..].iter().copied(), |item| {
        item
    })
}
