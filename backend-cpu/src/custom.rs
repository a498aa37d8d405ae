//! A program's own forces, behind a pointer so that the rest of the step is compiled once, in this crate.

use motes_core::{CustomForces, Pair};

use crate::bodies::{BLOCK, Block, Column};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::pair::{Factors, Inputs};
use crate::sums::Columns;
use crate::workers::room;

pub(crate) trait Custom<T, const D: usize>: Sync {
    fn is_empty(&self) -> bool;
    fn add_to_block(&self, unit: Unit, sums: &mut Columns<T, D>, block: &Block<T, D>, time: f64);
    /// The cutoff of one of its laws of pairs, if it has that many.
    fn cutoff(&self, law: usize) -> Option<f64>;
    fn factors(&self, unit: Unit, law: (usize, f64), pairs: (&Inputs<T>, usize), factors: &mut Column<T>);
}

impl<U: CustomForces, T: Scalar, const D: usize> Custom<T, D> for U {
    fn is_empty(&self) -> bool {
        U::COUNT == 0
    }

    fn add_to_block(&self, unit: Unit, sums: &mut Columns<T, D>, block: &Block<T, D>, time: f64) {
        if const { U::COUNT > U::PAIR_LAWS } {
            on_lanes!(unit, add_custom::<T, D, U>(sums, block, self, time));
        }
    }

    fn cutoff(&self, law: usize) -> Option<f64> {
        (law < U::PAIR_LAWS).then(|| self.pair_cutoff(law))
    }

    fn factors(&self, unit: Unit, law: (usize, f64), pairs: (&Inputs<T>, usize), factors: &mut Column<T>) {
        if const { U::PAIR_LAWS > 0 } {
            on_lanes!(unit, pair_factors::<T, U>(self, law, pairs, factors));
        }
    }
}

/// One of its laws of pairs, at some time.
pub(crate) struct CustomPairs<'a, T, const D: usize> {
    pub custom: &'a dyn Custom<T, D>,
    pub law: usize,
    pub time: f64,
}

impl<T: Scalar, const D: usize> Factors<T> for CustomPairs<'_, T, D> {
    fn reads_traits(&self) -> bool {
        true
    }

    fn of<'a>(
        &'a self,
        unit: Unit,
        pairs: (&'a Inputs<T>, usize),
        scratch: &'a mut Vec<Column<T>>,
    ) -> &'a Column<T> {
        let factors = &mut room(scratch, 1, Column::ZERO)[0];
        self.custom.factors(unit, (self.law, self.time), pairs, factors);
        factors
    }
}

#[inline(always)]
fn add_custom<L: Lanes<Real = T>, T: Scalar, const D: usize, U: CustomForces>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    custom: &U,
    time: f64,
) {
    for at in block.vectors::<L>() {
        let mut sum = lanes::load::<L, D>(sums, at);
        custom.add_to(&mut sum, &block.particle(at), L::constant(time));
        lanes::store(sum, sums, at);
    }
}

#[inline(always)]
fn pair_factors<L: Lanes<Real = T>, T: Scalar, U: CustomForces>(
    custom: &U,
    (law, time): (usize, f64),
    (inputs, count): (&Inputs<T>, usize),
    factors: &mut Column<T>,
) {
    for at in lanes::vectors::<L, BLOCK>(count) {
        let pair = Pair::from_inputs(
            #[inline(always)]
            |input| inputs[input].lanes::<L>(at),
        );
        custom.pair_factor(law, &pair, L::constant(time)).store(&mut factors.0[at..]);
    }
}
