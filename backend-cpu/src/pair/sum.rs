//! Sums the pulls of one list, a tile of rows at a time: first the offsets, then the law, then the sums.

use std::ops::Range;

use motes_core::space::{Geometry, Space};
use motes_core::{Vector, pair};

use super::lists::List;
use super::{Row, around};
use crate::bodies::{BLOCK, Column};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::near::in_geometry;

/// The [inputs](motes_core::formula::INPUTS) of a law for a tile of pairs.
pub(crate) type Inputs<T> = [Column<T>; 9];

/// A law of pairs.
pub(crate) trait Factors<T>: Sync {
    /// Whether it needs more than the distance.
    fn reads_traits(&self) -> bool;

    /// The [factors](pair::add_pull) of the first `count` pairs.
    fn of<'a>(
        &'a self,
        unit: Unit,
        pairs: (&'a Inputs<T>, usize),
        scratch: &'a mut Vec<Column<T>>,
    ) -> &'a Column<T>;
}

/// What all lists share.
pub(super) struct World<'a, T, const D: usize> {
    pub unit: Unit,
    pub rows: &'a [Row<T>],
    /// Empty if the law reads none.
    pub traits: &'a [[T; 4]],
    pub space: Option<Space<T, D>>,
    pub law: &'a dyn Factors<T>,
    pub cutoff: f64,
}

/// Fills in the sums of the list whose first body is at this place.
pub(super) fn sum<T: Scalar, const D: usize>(
    world: &World<'_, T, D>,
    list: (usize, &List),
    sums: &mut [Vector<T, D>],
) {
    on_lanes!(world.unit, sum_on_lanes::<T, D>(world, list, sums));
}

/// The positions and the ordinals in the first rows.
#[inline(always)]
pub(super) fn own<L: Lanes, const D: usize>(rows: &[Row<L::Real>]) -> (Vector<L, D>, L) {
    let rows = &rows[..L::WIDTH];
    let [x, y, z, ordinal] = L::gather(
        #[inline(always)]
        |lane| rows[lane],
    );
    (Vector::new(x, y, z), ordinal)
}

#[inline(always)]
fn gathered<L: Lanes>(rows: &[[L::Real; 4]], places: &[u32]) -> [L; 4] {
    let places = &places[..L::WIDTH];
    L::gather(
        #[inline(always)]
        |lane| rows[places[lane] as usize],
    )
}

#[inline(always)]
fn sum_on_lanes<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    world: &World<'_, T, D>,
    (first, list): (usize, &List),
    sums: &mut [Vector<T, D>],
) {
    let (mut offsets, mut inputs, mut scratch) = ([Column::<T>::ZERO; D], [Column::ZERO; 9], Vec::new());
    let (space, reach) = (lanes::splat_space::<L, D>(&world.space), pair::reach::<L>(world.cutoff));
    let (mut gang, mut carried) = (0, Vector::<L, D>::zero());
    for (tile, partners) in list.partners.chunks(BLOCK).enumerate() {
        let rows = tile * BLOCK / L::WIDTH..(tile * BLOCK + partners.len()) / L::WIDTH;
        // Which of the tile's vectors are a gang's.
        let part = |gang: usize| -> Range<usize> {
            let start = if gang == 0 { 0 } else { list.ends[gang - 1] };
            start.max(rows.start) - rows.start
                ..(list.ends[gang].min(rows.end) - rows.start).min(BLOCK / L::WIDTH)
        };
        let gangs = gang..gang + 1 + list.ends[gang..].iter().take_while(|&&end| end < rows.end).count();
        for gang in gangs.clone() {
            let place = first + gang * L::WIDTH;
            let (position, ordinal) = own::<L, D>(&world.rows[place..]);
            in_geometry!(&around(&space, position, reach + reach), |geometry| {
                for at in part(gang).map(|vector| vector * L::WIDTH) {
                    let [x, y, z, _] = gathered::<L>(world.rows, &partners[at..]);
                    let offset = geometry.offset(position, Vector::new(x, y, z));
                    lanes::store(offset, &mut offsets, at);
                    pair::squared(offset).store(&mut inputs[0].0[at..]);
                }
            });
            if !world.traits.is_empty() {
                let (Vector([mass, radius, charge]), kind) = own::<L, 3>(&world.traits[place..]);
                for at in part(gang).map(|vector| vector * L::WIDTH) {
                    let in_order = ordinal.less(gathered::<L>(world.rows, &partners[at..])[3]);
                    let (own, other) =
                        ([mass, radius, charge, kind], gathered::<L>(world.traits, &partners[at..]));
                    for which in 0..4 {
                        L::select(in_order, own[which], other[which]).store(&mut inputs[1 + which].0[at..]);
                        L::select(in_order, other[which], own[which]).store(&mut inputs[5 + which].0[at..]);
                    }
                }
            }
        }
        let factors = world.law.of(world.unit, (&inputs, partners.len()), &mut scratch);
        for present in gangs {
            let mut total = std::mem::replace(&mut carried, Vector::zero());
            for at in part(present).map(|vector| vector * L::WIDTH) {
                let pair = (lanes::load(&offsets, at), inputs[0].lanes(at));
                total = pair::add_pull(total, pair, factors.lanes(at), reach);
            }
            if list.ends[present] > rows.end {
                carried = total;
            } else {
                // A copy, so that the total itself can stay in registers.
                let mut whole = std::hint::black_box(total);
                for (lane, sum) in sums[present * L::WIDTH..].iter_mut().take(L::WIDTH).enumerate() {
                    *sum = lanes::lane(&mut whole, lane);
                }
                gang += 1;
            }
        }
    }
}
