//! Partners without lists, for a crowd in which so many bodies overlap that lists would fill the memory.

use super::hash::SpatialHash;
use super::search::{Search, in_order};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{Lanes, Scalar};

#[derive(Debug, Default)]
pub(super) struct Crowd {
    found: Vec<u32>,
    /// A bit for each body, by index. All are clear between searches.
    marks: Vec<u64>,
}

impl Crowd {
    /// The places of all that may touch the body at one place, in any order, some perhaps twice.
    pub fn around<T: Scalar, const D: usize>(
        &mut self,
        unit: Unit,
        hash: &SpatialHash<T, D>,
        place: usize,
    ) -> &mut [u32] {
        let count = on_lanes!(unit, search_all_levels::<T, D>(hash, place, &mut self.found));
        &mut self.found[..count]
    }

    /// Visits the index of each of those, once, in ascending order.
    pub fn around_in_order<T: Scalar, const D: usize>(
        &mut self,
        unit: Unit,
        hash: &SpatialHash<T, D>,
        place: usize,
        mut visit: impl FnMut(usize),
    ) {
        let count = self.around(unit, hash, place).len();
        let (found, words) = (&mut self.found[..count], hash.order.len().div_ceil(64));
        let index = |place: u32| hash.order[place as usize].index();
        if 4 * count < words {
            return in_order(found, &hash.order, |partner| visit(index(partner)));
        }
        self.marks.resize(words, 0);
        found.iter().for_each(|&partner| self.marks[index(partner) / 64] |= 1 << (index(partner) % 64));
        for (word, bits) in self.marks.iter_mut().enumerate() {
            while *bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                *bits &= *bits - 1;
            }
        }
    }
}

#[inline(always)]
fn search_all_levels<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    hash: &SpatialHash<T, D>,
    place: usize,
    found: &mut Vec<u32>,
) -> usize {
    let mut search = Search::new(hash, place, found);
    for (level, lattice) in hash.levels.iter().enumerate() {
        let Some(lattice) = lattice else { continue };
        let (_, sides) = lattice.span(search.center, search.radius);
        // Among much smaller bodies, it is quicker to try them all than to visit every cell.
        if sides.iter().map(|&side| u64::from(side)).fold(1, u64::saturating_mul) > hash.order.len() as u64 {
            search.count = 0;
            search.run::<L>(0..hash.order.len());
            let reach = (search.radius + hash.largest) * T::constant(2.0);
            search.across_faces(
                reach,
                #[inline(always)]
                |search| search.run::<L>(0..hash.order.len()),
            );
            break;
        }
        search.level::<L>(level, lattice);
    }
    search.count
}
