//! The springs between grains, laid out for one body a lane.
//!
//! Each gang of bodies has a row for their first partners, one for their second, and so on. Both bodies of a pair
//! keep a copy, so a step reads and writes whole rows, and no thread touches another's.

use motes_core::Vector;
use motes_core::granular::{Kept, Key, Springs};
use rayon::prelude::*;

use super::{CHUNK, Neighbours, Pair};
use crate::Error;
use crate::bodies::{Bodies, Column};
use crate::lanes::{self, Scalar, WIDEST};
use crate::sort::Entry;
use crate::workers::Workers;

pub(super) const GANG: usize = WIDEST;

pub(super) type Row<T, const D: usize> = [Column<T, GANG>; D];

/// The rows of one chunk of the hash's order.
#[derive(Debug, Default)]
pub(super) struct Sheet<T, const D: usize> {
    /// The first row of each gang, and the end of the last.
    pub starts: Vec<usize>,
    /// How many partners each body has.
    pub counts: Vec<[u32; GANG]>,
    /// Their places. A body that has run out of partners has the first place.
    pub partners: Vec<[u32; GANG]>,
    /// Either is empty if the contact has no such spring.
    pub shears: Vec<Row<T, D>>,
    pub rolls: Vec<Row<T, D>>,
}

impl<T: Scalar, const D: usize> Sheet<T, D> {
    /// Lays out pairs that are in order of body and then of partner's id, with slack springs.
    fn lay_out(&mut self, bodies: usize, pairs: &[Pair], has: [bool; 2]) -> Result<(), Error> {
        let Self { starts, counts, partners, shears, rolls } = self;
        counts.clear();
        counts.resize(bodies.div_ceil(GANG), [0; GANG]);
        let runs = || pairs.chunk_by(|a, b| a.body == b.body).map(|run| (run[0].body as usize % CHUNK, run));
        runs().for_each(|(body, run)| counts[body / GANG][body % GANG] = run.len() as u32);
        starts.clear();
        let mut rows = 0;
        for gang in &*counts {
            starts.push(rows);
            rows += gang.iter().fold(0, |most, &count| most.max(count)) as usize;
        }
        starts.push(rows);
        refill(partners, rows, [0; GANG])?;
        refill(shears, rows * usize::from(has[0]), [Column::ZERO; D])?;
        refill(rolls, rows * usize::from(has[1]), [Column::ZERO; D])?;
        for (body, run) in runs() {
            let rows = partners[starts[body / GANG]..].iter_mut();
            rows.zip(run).for_each(|(row, pair)| row[body % GANG] = pair.partner);
        }
        Ok(())
    }

    /// The rows of the body at a place, and its lane.
    #[inline(always)]
    fn rows_of(&self, place: usize) -> (std::ops::Range<usize>, usize) {
        let (gang, lane) = (place % CHUNK / GANG, place % GANG);
        (self.starts[gang]..self.starts[gang] + self.counts[gang][lane] as usize, lane)
    }

    #[inline(always)]
    fn get(&self, row: usize, lane: usize) -> Springs<T, D> {
        let of = |rows: &[Row<T, D>]| rows.get(row).map_or(Vector::ZERO, |row| lanes::load(row, lane));
        Springs { shear: of(&self.shears), roll: of(&self.rolls) }
    }

    #[inline(always)]
    fn set(&mut self, row: usize, lane: usize, Springs { shear, roll }: Springs<T, D>) {
        self.shears.get_mut(row).into_iter().for_each(|row| lanes::store(shear, row, lane));
        self.rolls.get_mut(row).into_iter().for_each(|row| lanes::store(roll, row, lane));
    }
}

fn refill<I: Clone>(storage: &mut Vec<I>, length: usize, filler: I) -> Result<(), Error> {
    storage.clear();
    storage.try_reserve(length).map_err(|_| Error::OutOfMemory)?;
    storage.resize(length, filler);
    Ok(())
}

/// It names bodies by id, so it stays true whatever becomes of them or of the lists.
#[derive(Debug, Default)]
pub(super) struct Table<T, const D: usize> {
    pub sheets: Vec<Sheet<T, D>>,
    /// The id of each body, in order, and its place.
    bodies: Vec<(u32, u32)>,
    /// The id at each place.
    ids: Vec<u32>,
    /// The edition of the lists, and which springs it has.
    made_for: Option<(u64, [bool; 2])>,
}

impl<T: Scalar, const D: usize> Table<T, D> {
    /// The table of some springs between grains.
    pub fn of(springs: &[Kept<T, D>]) -> Result<Self, Error> {
        let both_ways = |kept: &Kept<T, D>| {
            let [body, partner] = kept.key.ids();
            [([body, partner], kept.springs), ([partner, body], kept.springs.reversed())]
        };
        let mut copies: Vec<_> = springs.iter().flat_map(both_ways).collect();
        copies.sort_unstable_by_key(|&(ids, _)| ids);
        let mut ids: Vec<_> = copies.iter().map(|&([body, _], _)| body).collect();
        ids.dedup();
        let place = |id: u32| ids.partition_point(|&other| other < id) as u32;
        let mut sheets = Vec::new();
        for copies in copies.chunk_by(|a, b| place(a.0[0]) as usize / CHUNK == place(b.0[0]) as usize / CHUNK)
        {
            let pairs: Vec<_> =
                copies.iter().map(|&([a, b], _)| Pair { body: place(a), partner: place(b) }).collect();
            let (mut sheet, mut springs) = (Sheet::default(), copies.iter());
            sheet.lay_out(CHUNK, &pairs, [true; 2])?;
            for (rows, lane) in Vec::from_iter((0..CHUNK).map(|place| sheet.rows_of(place))) {
                rows.zip(&mut springs).for_each(|(row, &(_, springs))| sheet.set(row, lane, springs));
            }
            sheets.push(sheet);
        }
        Ok(Self { sheets, bodies: ids.iter().copied().zip(0..).collect(), ids, made_for: None })
    }

    pub fn remembers(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub fn is_for(&self, near: &Neighbours<T, D>, has: [bool; 2]) -> bool {
        self.made_for == Some((near.edition, has))
    }

    /// Lays out the pairs that may touch now, with the springs that they have in an older table.
    pub fn follow(
        &mut self,
        workers: Workers,
        old: &Self,
        (near, bodies): (&Neighbours<T, D>, &Bodies<T, D>),
        has: [bool; 2],
    ) -> Result<(), Error> {
        let order = &near.hash.order;
        self.made_for = None;
        self.ids.clear();
        self.bodies.clear();
        if has != [false; 2] {
            self.ids.extend(order.iter().map(|entry| bodies.id(entry.index())));
            self.bodies.extend((0..bodies.len()).map(|index| (bodies.id(index), near.places[index])));
        }
        self.sheets.resize_with(order.len().div_ceil(CHUNK), Sheet::default);
        let work = self.sheets.par_iter_mut().zip(order.par_chunks(CHUNK)).enumerate();
        let fill = |(chunk, (sheet, order)): (usize, (&mut Sheet<T, D>, &[Entry]))| {
            let laid_out = sheet.lay_out(order.len(), near.lists.chunks[chunk].candidates(), has).is_ok();
            if laid_out && has != [false; 2] {
                for (place, entry) in (chunk * CHUNK..).zip(order) {
                    old.hand_over(entry.index(), sheet, place, &self.ids);
                }
            }
            laid_out
        };
        if !workers.fold(work, true, fill, |a, b| a & b) {
            return Err(Error::OutOfMemory);
        }
        self.made_for = Some((near.edition, has));
        Ok(())
    }

    /// Copies one body's springs to its `place` in a new sheet. It is probably still at this `index` in id order.
    #[inline(always)]
    fn hand_over(&self, index: usize, sheet: &mut Sheet<T, D>, place: usize, ids: &[u32]) {
        let found = match self.bodies.get(index) {
            Some(&(id, _)) if id == ids[place] => Ok(index),
            _ => self.bodies.binary_search_by_key(&ids[place], |&(id, _)| id),
        };
        let Ok(old_place) = found.map(|index| self.bodies[index].1 as usize) else { return };
        let old = &self.sheets[old_place / CHUNK];
        let ((mut old_rows, old_lane), (rows, lane)) = (old.rows_of(old_place), sheet.rows_of(place));
        let old_id = |row: usize| self.ids[old.partners[row][old_lane] as usize];
        for row in rows {
            let id = ids[sheet.partners[row][lane] as usize];
            while !old_rows.is_empty() && old_id(old_rows.start) < id {
                old_rows.start += 1;
            }
            if !old_rows.is_empty() && old_id(old_rows.start) == id {
                sheet.set(row, lane, old.get(old_rows.start, old_lane));
            }
        }
    }

    /// The lower body's copy of each spring that is stretched, in order.
    pub fn kept(&self) -> impl Iterator<Item = Kept<T, D>> {
        self.bodies.iter().flat_map(move |&(body, place)| {
            let sheet = &self.sheets[place as usize / CHUNK];
            let (rows, lane) = sheet.rows_of(place as usize);
            rows.filter_map(move |row| {
                let partner = self.ids[sheet.partners[row][lane] as usize];
                Kept::of(Key { body, class: Key::GRAIN, partner }, sheet.get(row, lane))
                    .filter(|_| body < partner)
            })
        })
    }
}
