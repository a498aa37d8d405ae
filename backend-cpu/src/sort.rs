//! A radix sort of body indices by key: count, scan and scatter, on every core.

use rayon::prelude::*;

use crate::workers::Workers;

/// A key and a body's index. Entries order by key, then index, which is by key, then id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(u64);

impl Entry {
    #[inline(always)]
    pub fn new(key: u32, index: usize) -> Self {
        Self(u64::from(key) << 32 | index as u64)
    }

    #[inline(always)]
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The first pass deals entries into this many piles by their top bits. Each pile is then sorted alone.
const PILES: usize = 64;
/// The most threads that deal.
const HANDS: usize = 32;
const WORTH_SHARING: usize = 8192;
const WIDEST_DIGIT: u32 = 11;

/// Sorts entries that are in index order and whose keys have `bits` bits. `spare` is as long.
pub(crate) fn sort(workers: Workers, entries: &mut [Entry], spare: &mut [Entry], bits: u32) {
    if entries.len() < WORTH_SHARING {
        return sort_alone(entries, spare, bits);
    }
    let low_bits = bits.saturating_sub(PILES.ilog2());
    let hand = entries.len().div_ceil(HANDS.min(2 * workers.threads));
    let mut ends = [[0; PILES]; HANDS];
    let ends = &mut ends[..entries.len().div_ceil(hand)];
    workers.each(
        entries.par_chunks(hand).zip(spare.par_chunks_mut(hand)).zip(&mut *ends),
        |((from, to), ends)| {
            scatter(from, to, low_bits, ends);
        },
    );

    let pile_of = |hand: usize, pile: usize| if pile == 0 { 0 } else { ends[hand][pile - 1] as usize }..ends[hand][pile] as usize;
    let sizes = std::array::from_fn(|pile| (0..ends.len()).map(|hand| pile_of(hand, pile).len()).sum());
    workers.each(piles(entries, &sizes).into_par_iter().enumerate(), |(pile, mut to)| {
        for (index, dealt) in spare.chunks(hand).enumerate() {
            let part = &dealt[pile_of(index, pile)];
            to[..part.len()].copy_from_slice(part);
            to = &mut to[part.len()..];
        }
    });
    workers.each(piles(entries, &sizes).into_par_iter().zip(piles(spare, &sizes)), |(pile, spare)| {
        sort_alone(pile, spare, low_bits);
    });
}

fn piles<'a>(mut entries: &'a mut [Entry], sizes: &[usize; PILES]) -> [&'a mut [Entry]; PILES] {
    sizes.map(|size| entries.split_off_mut(..size).expect("the piles add up to the entries"))
}

/// Sorts by the low `bits` of the keys, least significant digit first.
fn sort_alone<'a>(mut entries: &'a mut [Entry], mut spare: &'a mut [Entry], bits: u32) {
    if entries.len() <= 64 || bits == 0 {
        return entries.sort_unstable();
    }
    let passes = bits.div_ceil(WIDEST_DIGIT.min(entries.len().ilog2() + 1));
    let digit = bits.div_ceil(passes);
    let mut ends = [0; 1 << WIDEST_DIGIT];
    for pass in 0..passes {
        scatter(entries, spare, pass * digit, &mut ends[..1 << digit]);
        std::mem::swap(&mut entries, &mut spare);
    }
    if passes % 2 == 1 {
        spare.copy_from_slice(entries);
    }
}

/// One stable pass by the digit at `shift`. Leaves where each digit's entries end.
#[inline(always)]
fn scatter(from: &[Entry], to: &mut [Entry], shift: u32, ends: &mut [u32]) {
    let mask = ends.len() - 1;
    let digit = |entry: &Entry| (entry.key() >> shift) as usize & mask;
    ends.fill(0);
    from.iter().for_each(|entry| ends[digit(entry)] += 1);
    let mut start = 0;
    for count in ends.iter_mut() {
        start += std::mem::replace(count, start);
    }
    for entry in from {
        let next = &mut ends[digit(entry)];
        to[*next as usize] = *entry;
        *next += 1;
    }
}

/// Writes where in the sorted order each body is.
pub(crate) fn invert(sorted: &[Entry], places: &mut [u32]) {
    (0..).zip(sorted).for_each(|(place, entry)| places[entry.index()] = place);
}

/// Fills in the starts of some keys in the sorted order, from `first` on.
pub(crate) fn starts(order: &[Entry], first: usize, starts: &mut [u32]) {
    let before = order.partition_point(|entry| (entry.key() as usize) < first);
    starts.fill(0);
    for entry in &order[before..] {
        let Some(count) = starts.get_mut(entry.key() as usize - first) else { break };
        *count += 1;
    }
    let mut start = before as u32;
    for count in starts {
        start += std::mem::replace(count, start);
    }
}
