//! The springs between grains, laid out for one body a lane.
//!
//! Each gang of bodies has a row for their first partners, one for their second, and so on. Both bodies of a pair
//! keep a copy, so a step reads and writes whole rows, and no thread touches another's. A gang's bodies have about as
//! many partners as each other, so few lanes idle.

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

const NOWHERE: u32 = u32::MAX;

pub(super) type Row<T, const D: usize> = [Column<T, GANG>; D];

/// The rows of one chunk of the hash's order.
#[derive(Debug, Default)]
pub(super) struct Sheet<T, const D: usize> {
    /// The first row of each gang, and the end of the last.
    pub starts: Vec<usize>,
    /// The body in each seat of each gang, counted from the chunk's first, and the seat of each body.
    pub members: Vec<u16>,
    seats: Vec<u16>,
    /// How many partners the body in each seat has.
    pub counts: Vec<u32>,
    /// Their places. A body that has run out of partners has the first place.
    pub partners: Vec<[u32; GANG]>,
    /// Either is empty if the contact has no such spring.
    pub shears: Vec<Row<T, D>>,
    pub rolls: Vec<Row<T, D>>,
}

impl<T: Scalar, const D: usize> Sheet<T, D> {
    /// Lays out pairs that are in order of body and then of partner's id, with slack springs.
    fn lay_out(&mut self, bodies: usize, pairs: &[Pair], has: [bool; 2]) -> Result<(), Error> {
        let Self { starts, members, seats, counts, partners, shears, rolls } = self;
        let (bodies, mut of_body) = (bodies.next_multiple_of(GANG), [0u32; CHUNK]);
        pairs.iter().for_each(|pair| of_body[pair.body as usize % CHUNK] += 1);
        // A counting sort. Those with very many partners come last, in any order.
        let (class, mut next_seat) = (|count: u32| count.min(31) as usize, [0u16; 33]);
        of_body[..bodies].iter().for_each(|&count| next_seat[class(count) + 1] += 1);
        (1..next_seat.len()).for_each(|class| next_seat[class] += next_seat[class - 1]);
        members.resize(bodies, 0);
        counts.resize(bodies, 0);
        seats.clear();
        for (body, &count) in (0..).zip(&of_body[..bodies]) {
            let seat = next_seat[class(count)];
            next_seat[class(count)] += 1;
            (members[usize::from(seat)], counts[usize::from(seat)]) = (body, count);
            seats.push(seat);
        }
        starts.clear();
        let mut rows = 0;
        for gang in counts.as_chunks::<GANG>().0 {
            starts.push(rows);
            rows += gang.iter().fold(0, |most, &count| most.max(count)) as usize;
        }
        starts.push(rows);
        refill(partners, rows, [0; GANG])?;
        refill(shears, rows * usize::from(has[0]), [Column::ZERO; D])?;
        refill(rolls, rows * usize::from(has[1]), [Column::ZERO; D])?;
        let mut taken = [0u32; CHUNK];
        for pair in pairs {
            let (body, taken) = (pair.body as usize % CHUNK, &mut taken[pair.body as usize % CHUNK]);
            let seat = usize::from(seats[body]);
            partners[starts[seat / GANG] + *taken as usize][seat % GANG] = pair.partner;
            *taken += 1;
        }
        Ok(())
    }

    /// The rows of the body at a place, and its lane.
    #[inline(always)]
    fn rows_of(&self, place: usize) -> (std::ops::Range<usize>, usize) {
        let seat = usize::from(self.seats[place % CHUNK]);
        let first = self.starts[seat / GANG];
        (first..first + self.counts[seat] as usize, seat % GANG)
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
    /// While it follows an older table: the place here of each place there.
    moves: Vec<u32>,
    /// And the reverse. Either has [`NOWHERE`] for a body that the other lacks.
    origins: Vec<u32>,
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
        Ok(Self { sheets, bodies: ids.iter().copied().zip(0..).collect(), ids, ..Self::default() })
    }

    pub fn remembers(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub fn is_for(&self, near: &Neighbours<T, D>, has: [bool; 2]) -> bool {
        self.made_for == Some((near.edition, has))
    }

    /// Becomes a copy of another table, which was made for an edition of the same lists only if it `is_kin`.
    pub fn copy_from(&mut self, other: &Self, is_kin: bool) {
        self.sheets.resize_with(other.sheets.len(), Sheet::default);
        for (own, other) in self.sheets.iter_mut().zip(&other.sheets) {
            let Sheet { starts, members, seats, counts, partners, shears, rolls } = other;
            own.starts.clone_from(starts);
            own.members.clone_from(members);
            own.seats.clone_from(seats);
            own.counts.clone_from(counts);
            own.partners.clone_from(partners);
            own.shears.clone_from(shears);
            own.rolls.clone_from(rolls);
        }
        self.bodies.clone_from(&other.bodies);
        self.ids.clone_from(&other.ids);
        self.made_for = other.made_for.filter(|_| is_kin);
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
            self.match_places(old);
        }
        self.sheets.resize_with(order.len().div_ceil(CHUNK), Sheet::default);
        let work = self.sheets.par_iter_mut().zip(order.par_chunks(CHUNK)).enumerate();
        let fill = |(chunk, (sheet, order)): (usize, (&mut Sheet<T, D>, &[Entry]))| {
            let laid_out = sheet.lay_out(order.len(), near.lists.chunks[chunk].candidates(), has).is_ok();
            if laid_out && has != [false; 2] {
                for (place, &origin) in self.origins[chunk * CHUNK..][..order.len()].iter().enumerate() {
                    if origin != NOWHERE {
                        old.hand_over(origin as usize, sheet, place, &self.moves);
                    }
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

    fn match_places(&mut self, old: &Self) {
        for (places, count) in [(&mut self.moves, old.ids.len()), (&mut self.origins, self.ids.len())] {
            places.clear();
            places.resize(count, NOWHERE);
        }
        let mut rest = &old.bodies[..];
        for &(id, place) in &self.bodies {
            while let [(old_id, origin), later @ ..] = rest
                && *old_id <= id
            {
                if *old_id == id {
                    (self.moves[*origin as usize], self.origins[place as usize]) = (place, *origin);
                }
                rest = later;
            }
        }
    }

    /// Copies the springs of the body at one place to its place in a new sheet.
    #[inline(always)]
    fn hand_over(&self, origin: usize, sheet: &mut Sheet<T, D>, place: usize, moves: &[u32]) {
        let old = &self.sheets[origin / CHUNK];
        let ((old_rows, old_lane), (mut rows, lane)) = (old.rows_of(origin), sheet.rows_of(place));
        for old_row in old_rows {
            let springs = old.get(old_row, old_lane);
            if springs == Springs::slack() {
                continue;
            }
            let partner = moves[old.partners[old_row][old_lane] as usize];
            // Both lists are in id order.
            if let Some(row) = rows.clone().find(|&row| sheet.partners[row][lane] == partner) {
                sheet.set(row, lane, springs);
                rows.start = row + 1;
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
