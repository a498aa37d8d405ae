//! The sources of one rank's twigs. Most are its own bodies. The others come for one sum, and their fields go back.

use std::ops::Range;

use motes_core::Vector;

use super::top::{Branch, Top};
use crate::far::Source;
use crate::far::shape::Shape;
use crate::ranks::{Network, Own, Parcel, Wired};
use crate::sort::Entry;
use crate::sums::Totals;
use crate::workers::room;

/// A source on its way to the rank of its twig. They order by key and then id.
type Visitor<T, const D: usize> = ([u32; 2], (Vector<T, D>, T));

#[derive(Debug, Default)]
pub(super) struct Stretch<T, const D: usize> {
    /// In order of twig, key and id.
    pub sources: Vec<Source<T, D>>,
    /// The places of each twig among them.
    pub twigs: Vec<Range<usize>>,
    /// For each, the index of a body here. Those of visitors follow, in the order in which they came.
    origins: Vec<u32>,
    /// How many visitors each rank sent.
    visitors: Vec<usize>,
}

impl<T: Wired, const D: usize> Stretch<T, D> {
    /// Takes each source to its twig, and gives the shape their keys. `sources` go by index, and `order` is sorted.
    pub fn gather(
        &mut self,
        network: &Network,
        top: &Top,
        (own, sources, order): (Own<'_, T, D>, &[Source<T, D>], &[Entry]),
        shape: &mut Shape,
    ) {
        let (bodies, mut parcels) = (own.bodies, network.parcels());
        for twig in leaving(network, top) {
            let parcel = &mut parcels[twig.ranks[0]];
            parcel.put(&[twig.places.start, twig.brought.len()]);
            for entry in &order[twig.brought.clone()] {
                let Source { position, weight } = sources[entry.index()];
                parcel.put(&([entry.key(), bodies.id(entry.index())], (position, weight)));
            }
        }
        // With the first place of its twig before it, and its origin behind.
        let mut came: Vec<(usize, Visitor<T, D>, u32)> = Vec::new();
        self.visitors.clear();
        for mut parcel in network.exchange(parcels) {
            let before = came.len();
            while !parcel.is_spent() {
                let [twig, count] = parcel.take::<[usize; 2]>();
                (0..count).for_each(|_| came.push((twig, parcel.take(), (bodies.len() + came.len()) as u32)));
            }
            self.visitors.push(came.len() - before);
        }
        came.sort_by_key(|&(twig, (order, _), _)| (twig, order));

        let count = top.twigs_of(network.rank()).map(|twig| twig.places.len()).sum();
        let (entries, mut came) = (shape.entries(count), came.into_iter().peekable());
        self.sources.resize(count, Source::NONE);
        self.origins.resize(count, 0);
        let mut place = 0;
        let mut add = |key: u32, source: Source<T, D>, origin: u32| {
            (entries[place], self.sources[place], self.origins[place]) =
                (Entry::new(key, place), source, origin);
            place += 1;
        };
        self.twigs.clear();
        for twig in top.twigs_of(network.rank()) {
            let mut rest = &order[twig.brought.clone()];
            loop {
                let visitor = came.next_if(|visitor| visitor.0 == twig.places.start);
                let is_earlier = |entry: &Entry, [key, id]: [u32; 2]| {
                    entry.key() < key || entry.key() == key && bodies.id(entry.index()) < id
                };
                while let [entry, later @ ..] = rest
                    && visitor.is_none_or(|(_, (order, _), _)| is_earlier(entry, order))
                {
                    add(entry.key(), sources[entry.index()], entry.index() as u32);
                    rest = later;
                }
                let Some((_, ([key, _], (position, weight)), origin)) = visitor else { break };
                add(key, Source { position, weight }, origin);
            }
            let start = self.twigs.last().map_or(0, |last| last.end);
            self.twigs.push(start..start + twig.places.len());
        }
    }

    /// Tells each body where its field is, given the totals' values in the shape's order.
    pub fn give_back(
        &self,
        network: &Network,
        top: &Top,
        (own, order): (Own<'_, T, D>, &[Entry]),
        (shape, totals): (&Shape, &mut Totals<T, D>),
    ) {
        let (bodies, Totals { values, places, .. }) = (own.bodies.len(), totals);
        let places = room(places, bodies + self.visitors.iter().sum::<usize>(), 0);
        (0..)
            .zip(shape.order())
            .for_each(|(place, entry)| places[self.origins[entry.index()] as usize] = place);
        let mut visitors = places[bodies..].iter().map(|&place| values[place as usize]);
        let parcels =
            self.visitors.iter().map(|&count| Parcel::from_iter(visitors.by_ref().take(count))).collect();
        let mut lengths = vec![0; network.size()];
        leaving(network, top)
            .for_each(|twig| lengths[twig.ranks[0]] += twig.brought.len() * size_of::<[T; D]>());
        let mut parcels = network.exchange_expecting(parcels, lengths.into_iter());
        for twig in leaving(network, top) {
            for entry in &order[twig.brought.clone()] {
                places[entry.index()] = values.len() as u32;
                values.push(parcels[twig.ranks[0]].take());
            }
        }
        own.give_ghosts_nothing(values, places);
    }
}

/// The twigs of other ranks in which this one has bodies.
fn leaving<'a>(network: &Network, top: &'a Top) -> impl Iterator<Item = &'a Branch> {
    let rank = network.rank();
    top.twigs
        .iter()
        .map(|&twig| &top.cells[twig])
        .filter(move |twig| twig.ranks[0] != rank && !twig.brought.is_empty())
}
