//! Neighbour lists that are mended one body at a time, as Box2D mends its fat bounding boxes.
//!
//! Each body has an anchor near it, and a row of the later bodies whose anchors are near its own. Only a body that has
//! strayed from its anchor searches again, so one fast grain costs a heap at rest nothing. The lists depend on nothing
//! but the anchors and radii that they hold, so no edit of the bodies has to be announced.

use super::{Full, Scratch};
use crate::grid::{self, LEVELS, Lattice};
use crate::space::separation;
use crate::{Contact, Real, Record, Vector};

/// How far a body may stray from its anchor, in radii.
const LEASH: f64 = 0.39;
/// Two bodies are listed if their anchors are within this many times the sum of their radii. It allows for rounding.
const LISTED: f64 = 1.4;
/// Two bodies that are this far apart need no longer be listed.
const PARTED: f64 = 1.8;
/// The count of a row that overflowed. Its body tries every later one.
const CROWDED: u16 = u16::MAX;

/// The most bodies that can be listed. An index is kept as one more than itself, so that zero is none.
pub const MOST_LISTED: usize = u16::MAX as usize - 1;

/// The places in each body's row: enough for a packing of grains that differ a little.
pub const fn row_length(dimensions: usize) -> usize {
    10 * (dimensions - 1)
}

/// What the lists keep of one body.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour<T, const D: usize> {
    anchor: Vector<T, D>,
    radius: T,
    /// For one kick: the body's mobility, and the sum of its contacts with earlier bodies.
    pub(super) mobility: T,
    pub(super) total: Vector<T, D>,
    bucket: u16,
    /// The next body in that bucket.
    next: u16,
    count: u16,
    tracer: bool,
}

impl<T: Real, const D: usize> Neighbour<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        anchor: Vector::ZERO,
        radius: T::ZERO,
        mobility: T::ZERO,
        total: Vector::ZERO,
        bucket: 0,
        next: 0,
        count: 0,
        tracer: false,
    };

    #[inline(always)]
    fn holds(&self, position: Vector<T, D>) -> bool {
        let leash = self.radius * T::constant(LEASH);
        separation(self.anchor, position).length_squared() <= leash * leash
    }
}

/// The [grid](crate::grid) that holds the anchors.
#[derive(Clone, Copy, Debug)]
pub struct AnchorGrid<T> {
    bodies: u32,
    bits: u16,
    /// A bit for each level that has bodies.
    occupied: u16,
    largest: T,
    levels: [Lattice<T>; LEVELS],
}

impl<T: Real> AnchorGrid<T> {
    /// One that holds no bodies.
    pub const EMPTY: Self = Self {
        bodies: 0,
        bits: 0,
        occupied: 0,
        largest: T::ZERO,
        levels: [Lattice { radius: T::ZERO, per_cell: T::ZERO }; LEVELS],
    };

    #[inline(always)]
    fn level(&self, radius: T) -> usize {
        if self.occupied == 1 { 0 } else { grid::level(radius, self.largest) }
    }
}

/// The lists, over a [`Scratch`].
pub(super) struct Lists<'a, T, const D: usize> {
    grid: &'a mut AnchorGrid<T>,
    heads: &'a mut [u16],
    pub neighbours: &'a mut [Neighbour<T, D>],
    rows: &'a mut [u16],
}

/// The four parts of a [`Scratch`] that they take.
pub(super) type Parts<'a, T, const D: usize> =
    (&'a mut [AnchorGrid<T>], &'a mut [u16], &'a mut [Neighbour<T, D>], &'a mut [u16]);

impl<T: Real, const D: usize> Scratch<'_, T, D> {
    pub(super) fn can_list(&self, bodies: usize) -> bool {
        !self.anchor_grid.is_empty() && bodies <= self.neighbours.len().min(MOST_LISTED)
    }
}

impl<'a, T: Real, const D: usize> Lists<'a, T, D> {
    const ROW: usize = row_length(D);

    /// Brings the lists up to date, and readies each body's mobility and total.
    #[inline(never)]
    pub fn of(
        bodies: &[Record<T, D>],
        (grid, heads, neighbours, rows): Parts<'a, T, D>,
    ) -> Result<Self, Full> {
        const WHAT: &str = "bodies in the neighbour lists";
        if bodies.len() > MOST_LISTED {
            return Err(Full::new(WHAT, MOST_LISTED));
        }
        let grid = grid.first_mut().ok_or(Full::new(WHAT, 0))?;
        let neighbours = Full::take(WHAT, neighbours, bodies.len())?;
        let rows = Full::take(WHAT, rows, bodies.len() * Self::ROW)?;
        Full::take("buckets", heads, 2)?;

        let mut has_changed = grid.bodies as usize != bodies.len();
        let mut lists = Self { grid, heads, neighbours, rows };
        for (index, body) in bodies.iter().enumerate() {
            let own = &mut lists.neighbours[index];
            own.mobility = body.mobility();
            own.total = Vector::ZERO;
            if own.radius != body.radius || own.tracer != body.tracer {
                has_changed = true;
            } else if !own.holds(body.position) && !has_changed && !body.tracer {
                lists.anchor(index, body.position, true);
            }
        }
        if has_changed {
            lists.list_afresh(bodies);
        }
        Ok(lists)
    }

    /// Fits an empty grid to the bodies' radii, and puts them in it.
    #[cold]
    fn list_afresh(&mut self, bodies: &[Record<T, D>]) {
        let listed = |body: &Record<T, D>| body.radius * T::constant(LISTED);
        let largest = bodies.iter().fold(T::ZERO, |largest, body| largest.larger(listed(body)));
        let bits = (2 * bodies.len()).next_power_of_two().min(self.heads.len()).clamp(2, 1 << 16).ilog2();
        *self.grid =
            AnchorGrid { bodies: bodies.len() as u32, bits: bits as u16, largest, ..AnchorGrid::EMPTY };
        self.heads[..1 << bits].fill(0);
        for (own, body) in self.neighbours.iter_mut().zip(bodies) {
            *own = Neighbour {
                anchor: body.position,
                radius: body.radius,
                tracer: body.tracer,
                count: 0,
                ..*own
            };
            let level = grid::level(listed(body), largest);
            let is_first = self.grid.occupied >> level & 1 == 0;
            if largest > T::ZERO && (is_first || self.grid.levels[level].radius < listed(body)) {
                self.grid.occupied |= 1 << level;
                self.grid.levels[level] = Lattice::new(listed(body), largest);
            }
        }
        for (index, body) in bodies.iter().enumerate().filter(|(_, body)| !body.tracer) {
            self.anchor(index, body.position, false);
        }
    }

    /// Gives a body a new anchor, and lists it with all that are near that.
    #[inline(never)]
    fn anchor(&mut self, index: usize, position: Vector<T, D>, has_strayed: bool) {
        if self.grid.occupied == 0 {
            return;
        }
        let mut own = self.neighbours[index];
        if has_strayed {
            self.leave_bucket(index);
            // Ahead of the body, it lasts nearly twice as long.
            let strayed = separation(own.anchor, position);
            let ahead = own.radius * T::constant(0.8 * LEASH) * strayed.length_squared().inverse_sqrt_quick();
            own.anchor = position + strayed * ahead;
            if !own.holds(position) {
                own.anchor = position;
            }
        }
        self.neighbours[index].anchor = own.anchor;
        self.neighbours[index].count = 0;
        let radius = own.radius * T::constant(LISTED);
        let mut levels = self.grid.occupied;
        while levels != 0 {
            self.search(index, levels.trailing_zeros() as usize % LEVELS, has_strayed);
            levels &= levels - 1;
        }
        let level = self.grid.level(radius);
        let bucket = grid::bucket(self.grid.levels[level].cell(own.anchor), level, self.grid.bits.into());
        self.neighbours[index].bucket = bucket as u16;
        self.neighbours[index].next = core::mem::replace(&mut self.heads[bucket as usize], index as u16 + 1);
    }

    #[inline(always)]
    fn leave_bucket(&mut self, index: usize) {
        let Neighbour { bucket, next, .. } = self.neighbours[index];
        let mut link = &mut self.heads[usize::from(bucket)];
        while usize::from(*link) != index + 1 {
            let earlier = usize::from(*link) - 1;
            link = &mut self.neighbours[earlier].next;
        }
        *link = next;
    }

    /// Lists a body with those of one level. Until all have anchors, only earlier bodies are in the grid.
    #[inline(always)]
    fn search(&mut self, index: usize, level: usize, all_have_anchors: bool) {
        let Neighbour { anchor, radius, .. } = self.neighbours[index];
        let is_near = |other: &Neighbour<T, D>| {
            Contact::touches(separation(anchor, other.anchor), (radius + other.radius) * T::constant(LISTED))
        };
        let (first, sides) = self.grid.levels[level].span(anchor, radius * T::constant(LISTED));
        let cells = sides.into_iter().fold(1, u32::saturating_mul);
        if cells as usize > self.neighbours.len().max(64) {
            for other in 0..if all_have_anchors { self.neighbours.len() } else { index } {
                if other != index && !self.neighbours[other].tracer && is_near(&self.neighbours[other]) {
                    self.list(index, other);
                }
            }
            return;
        }
        let (bits, mut cell) = (u32::from(self.grid.bits), first);
        let mask = (1 << bits) - 1;
        for _ in 0..sides[1..].iter().product() {
            // Neighbours along x have neighbouring buckets.
            let start = grid::bucket(cell, level, bits);
            for bucket in start..start + sides[0] {
                let mut link = self.heads[(bucket & mask) as usize];
                while let Some(other) = self.neighbours.get(usize::from(link).wrapping_sub(1)) {
                    let found = usize::from(core::mem::replace(&mut link, other.next)) - 1;
                    if is_near(other) {
                        self.list(index, found);
                    }
                }
            }
            for axis in 1..D {
                cell[axis] = cell[axis].wrapping_add(1);
                if cell[axis].wrapping_sub(first[axis]) as u32 != sides[axis] {
                    break;
                }
                cell[axis] = first[axis];
            }
        }
    }

    /// Puts the later of two bodies in the row of the earlier, in order, unless it is there.
    #[inline(always)]
    fn list(&mut self, one: usize, other: usize) {
        let (earlier, mut later) = (one.min(other), one.max(other) as u16);
        let count = &mut self.neighbours[earlier].count;
        let row = &mut self.rows[earlier * Self::ROW..][..Self::ROW];
        let Some(listed) = row.get_mut(..usize::from(*count)) else { return };
        for place in listed {
            if *place >= later {
                if *place == later {
                    return;
                }
                core::mem::swap(place, &mut later);
            }
        }
        match row.get_mut(usize::from(*count)) {
            Some(place) => (*place, *count) = (later, *count + 1),
            None => *count = CROWDED,
        }
    }

    /// Visits each later body that touches body `index`, in ascending order, with the offset to it.
    #[inline(always)]
    pub fn each_touching(
        &mut self,
        bodies: &[Record<T, D>],
        index: usize,
        mut visit: impl FnMut(usize, &Record<T, D>, &mut Neighbour<T, D>, Vector<T, D>),
    ) {
        let (neighbours, mut some_have_parted) = (&mut self.neighbours[..bodies.len()], false);
        let (Record { position, radius, .. }, count) = (bodies[index], neighbours[index].count);
        let apart = |partner: usize| {
            (separation(position, bodies[partner].position), radius + bodies[partner].radius)
        };
        let Some(row) = self.rows[index * Self::ROW..][..Self::ROW].get_mut(..count.into()) else {
            for partner in (index + 1..bodies.len()).filter(|&partner| !bodies[partner].tracer) {
                let (offset, reach) = apart(partner);
                if Contact::touches(offset, reach) {
                    visit(partner, &bodies[partner], &mut neighbours[partner], offset);
                }
            }
            return;
        };
        for partner in row.iter().map(|&partner| usize::from(partner)) {
            let (offset, reach) = apart(partner);
            if Contact::touches(offset, reach) {
                visit(partner, &bodies[partner], &mut neighbours[partner], offset);
            } else if !Contact::touches(offset, reach * T::constant(PARTED)) {
                some_have_parted = true;
            }
        }
        if some_have_parted {
            neighbours[index].count = drop_parted(row, bodies, index);
        }
    }
}

/// Returns how many are left at the front of the row.
#[inline(never)]
fn drop_parted<T: Real, const D: usize>(row: &mut [u16], bodies: &[Record<T, D>], index: usize) -> u16 {
    let (body, mut kept) = (&bodies[index], 0);
    for place in 0..row.len() {
        let other = &bodies[usize::from(row[place])];
        if Contact::touches(
            separation(body.position, other.position),
            (body.radius + other.radius) * T::constant(PARTED),
        ) {
            row[usize::from(kept)] = row[place];
            kept += 1;
        }
    }
    kept
}
