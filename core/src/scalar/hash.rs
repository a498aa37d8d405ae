//! A spatial hash with no walls, built by count, scan and scatter.

use super::Full;
use crate::backend::Broadphase;
use crate::grid::{self, LEVELS, Lattice};
use crate::pairs::{PairSearch, Reach};
use crate::space::{Geometry, Open};
use crate::{Contact, Real, Record, Vector};

/// How many partners are sorted at a time. A body with more takes further passes, so no list can fill up.
const BATCH: usize = 16;

/// Finds the bodies that touch. Unrelated cells may share a bucket: the distance test rejects those
/// impostors, and sorting drops a partner that is met twice.
#[derive(Debug)]
pub struct SpatialHash<'a, T, const D: usize, G = Open> {
    geometry: G,
    reach: Reach<T>,
    levels: [Option<Lattice<T>>; LEVELS],
    bits: u32,
    ends: &'a mut [u32],
    entries: &'a mut [u32],
}

impl<'a, T: Real, const D: usize> SpatialHash<'a, T, D> {
    /// An empty hash. `entries` needs a place for each body. The table grows with the bodies, as far as the
    /// largest power of two that fits in `buckets`, which needs at least two places.
    pub fn new(reach: Reach<T>, buckets: &'a mut [u32], entries: &'a mut [u32]) -> Self {
        Self::within(Open, reach, buckets, entries)
    }
}

impl<'a, T: Real, const D: usize, G: Geometry<T, D>> SpatialHash<'a, T, D, G> {
    /// The same for bodies that may be in a box.
    pub fn within(geometry: G, reach: Reach<T>, buckets: &'a mut [u32], entries: &'a mut [u32]) -> Self {
        Self { geometry, reach, levels: [None; LEVELS], bits: 1, ends: buckets, entries }
    }

    /// Visits the index of each body that touches body `index`, once, in ascending order. The bodies are
    /// where they were at the last rebuild.
    pub fn partners(&self, bodies: &[Record<T, D>], index: usize, mut visit: impl FnMut(usize)) {
        let mut from = 0;
        loop {
            let (batch, count) = self.next_partners(bodies, index, from);
            batch[..count].iter().for_each(|&partner| visit(partner as usize));
            if count < BATCH {
                return;
            }
            from = batch[BATCH - 1] + 1;
        }
    }

    /// The lowest indices, from `from` upwards, that touch body `index`.
    fn next_partners(&self, bodies: &[Record<T, D>], index: usize, from: u32) -> ([u32; BATCH], usize) {
        let body = &bodies[index];
        let (mut batch, mut count) = ([0; BATCH], 0);
        self.candidates(bodies, body, |candidate| {
            if candidate < from
                || candidate as usize == index
                || !self.touch(body, &bodies[candidate as usize])
            {
                return;
            }
            if let Err(place @ ..BATCH) = batch[..count].binary_search(&candidate) {
                count = BATCH.min(count + 1);
                batch.copy_within(place..count - 1, place + 1);
                batch[place] = candidate;
            }
        });
        (batch, count)
    }

    #[inline(always)]
    fn touch(&self, body: &Record<T, D>, other: &Record<T, D>) -> bool {
        let reach = self.reach.of(body.radius) + self.reach.of(other.radius);
        Contact::touches(self.geometry.offset(body.position, other.position), reach) && !other.tracer
    }

    /// Visits all that share a bucket with a cell near `body`, some perhaps twice. A tracer has no partners.
    fn candidates(&self, bodies: &[Record<T, D>], body: &Record<T, D>, mut visit: impl FnMut(u32)) {
        if body.tracer {
            return;
        }
        let radius = self.reach.of(body.radius);
        for (level, lattice) in self.levels.iter().enumerate() {
            let Some(lattice) = lattice else { continue };
            let most_cells = bodies.len().max(64);
            let mut fits = self.search(level, lattice, (body.position, radius), most_cells, &mut visit);
            if let Some(space) = self.geometry.space() {
                space.each_copy_near(body.position, lattice.reach(radius), |copy| {
                    fits &=
                        self.search(level, lattice, (copy, radius + space.slack()), most_cells, &mut visit);
                });
            }
            if !fits {
                return (0..bodies.len() as u32).for_each(visit);
            }
        }
    }

    /// Visits the cells of one level round a ball, unless they are too many.
    #[inline(always)]
    fn search(
        &self,
        level: usize,
        lattice: &Lattice<T>,
        (center, radius): (Vector<T, D>, T),
        most_cells: usize,
        visit: &mut impl FnMut(u32),
    ) -> bool {
        let (first, sides) = lattice.span(center, radius);
        let cells = sides.into_iter().fold(1, u32::saturating_mul);
        if cells as usize > most_cells {
            return false;
        }
        let mut cell = first;
        for _ in 0..cells {
            let bucket = grid::bucket(cell, level, self.bits) as usize;
            let start = if bucket == 0 { 0 } else { self.ends[bucket - 1] };
            self.entries[start as usize..self.ends[bucket] as usize].iter().for_each(|&entry| visit(entry));
            for axis in 0..D {
                cell[axis] = cell[axis].wrapping_add(1);
                if cell[axis].wrapping_sub(first[axis]) as u32 != sides[axis] {
                    break;
                }
                cell[axis] = first[axis];
            }
        }
        true
    }
}

impl<T: Real, const D: usize, G: Geometry<T, D>> Broadphase for SpatialHash<'_, T, D, G> {
    type Bodies = [Record<T, D>];
    /// Takes the index of a body and that of its partner. Each pair comes in both orders.
    type Pairs<'p> = dyn FnMut(usize, usize) + 'p;
    type Error = Full;

    fn rebuild(&mut self, bodies: &[Record<T, D>]) -> Result<(), Full> {
        let entries = Full::take("bodies in the spatial hash", self.entries, bodies.len())?;
        let wanted = (2 * bodies.len()).next_power_of_two();
        let bits = wanted.min(self.ends.len()).max(2).ilog2();
        let ends = Full::take("buckets", self.ends, 1 << bits)?;
        let reach = self.reach;
        let largest = bodies.iter().fold(T::ZERO, |largest, body| largest.larger(reach.of(body.radius)));
        self.levels = [None; LEVELS];
        self.bits = bits;
        if largest == T::ZERO {
            return Ok(());
        }
        for radius in bodies.iter().map(|body| reach.of(body.radius)) {
            let lattice = &mut self.levels[grid::level(radius, largest)];
            if lattice.is_none_or(|lattice| lattice.radius < radius) {
                *lattice = Some(Lattice::new(radius, largest));
            }
        }
        let bucket_of = |body: &Record<T, D>| {
            let level = grid::level(reach.of(body.radius), largest);
            grid::bucket(self.levels[level].unwrap_or_default().cell(body.position), level, bits) as usize
        };
        ends.fill(0);
        bodies.iter().for_each(|body| ends[bucket_of(body)] += 1);
        let mut start = 0;
        for count in ends.iter_mut() {
            start += core::mem::replace(count, start);
        }
        // Scattering moves each bucket's mark from its start to its end.
        for (index, body) in (0..).zip(bodies) {
            let next = &mut ends[bucket_of(body)];
            entries[*next as usize] = index;
            *next += 1;
        }
        Ok(())
    }

    fn propose(&mut self, bodies: &[Record<T, D>], pairs: &mut Self::Pairs<'_>) -> Result<(), Full> {
        (0..bodies.len()).for_each(|index| self.partners(bodies, index, |partner| pairs(index, partner)));
        Ok(())
    }
}

impl<T: Real, const D: usize, G: Geometry<T, D>> PairSearch for SpatialHash<'_, T, D, G> {
    fn partners_in_any_order(&mut self, bodies: &[Record<T, D>], index: usize, mut visit: impl FnMut(usize)) {
        self.candidates(bodies, &bodies[index], |candidate| {
            if candidate as usize != index && self.touch(&bodies[index], &bodies[candidate as usize]) {
                visit(candidate as usize);
            }
        });
    }

    fn pairs_in_any_order(&mut self, bodies: &[Record<T, D>], mut visit: impl FnMut(usize, usize)) {
        for index in 0..bodies.len() {
            self.partners_in_any_order(bodies, index, |partner| visit(index, partner));
        }
    }

    fn pairs_after(
        &mut self,
        bodies: &[Record<T, D>],
        [mut first, mut second]: [u32; 2],
        batch: &mut [[u32; 2]],
    ) -> Result<usize, Full> {
        let mut filled = 0;
        while (first as usize) < bodies.len() && filled < batch.len() {
            let (partners, count) = self.next_partners(bodies, first as usize, second + 1);
            for (place, &partner) in batch[filled..].iter_mut().zip(&partners[..count]) {
                *place = [first, partner];
                second = partner;
                filled += 1;
            }
            if count < BATCH {
                first += 1;
                second = first;
            }
        }
        Ok(filled)
    }
}
