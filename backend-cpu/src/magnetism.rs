//! [Turns](motes_core::boris) the sums of a block in the rules' magnetic fields.

use motes_core::boris::{self, Source};
use motes_core::subnormal::{add_force, flush};
use motes_core::{Rules, Vector};

use crate::bodies::{Block, Column};
use crate::formula::Prepared;
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar};
use crate::sums::Columns;
use crate::workers::Workers;

/// The fields at one moment.
#[derive(Debug, Default)]
pub(crate) struct Magnetism<T> {
    /// In order. `None` stands for the formula at the same place.
    uniform: Vec<Option<Vector<T, 3>>>,
    formulas: Vec<Prepared<T>>,
}

impl<T: Scalar> Magnetism<T> {
    pub fn clear(&mut self) {
        self.uniform.clear();
    }

    pub fn prepare(&mut self, workers: Workers, rules: &Rules<'_>, time: f64, count: usize) {
        for (place, source) in boris::sources(rules).enumerate() {
            self.uniform.push(match source {
                Source::Uniform(field) => Some(flush(Vector::parameter(field))),
                Source::Formula(program) => {
                    self.formulas.resize_with(self.formulas.len().max(place + 1), Prepared::default);
                    self.formulas[place].prepare(workers, &program, time, count);
                    None
                }
            });
        }
    }

    #[inline(always)]
    pub fn turn<const D: usize>(&self, unit: Unit, sums: &mut Columns<T, D>, block: &Block<T, D>, dt: f64) {
        if !self.uniform.is_empty() {
            self.turn_in_fields(unit, sums, block, dt);
        }
    }

    #[inline(never)]
    fn turn_in_fields<const D: usize>(
        &self,
        unit: Unit,
        sums: &mut Columns<T, D>,
        block: &Block<T, D>,
        dt: f64,
    ) {
        let fields = &mut [Column::ZERO; 3];
        for (place, uniform) in self.uniform.iter().enumerate() {
            match uniform {
                Some(field) => on_lanes!(unit, add_uniform::<T, D>(fields, block, *field)),
                None => self.formulas[place].add_to(unit, fields, block),
            }
        }
        on_lanes!(unit, turn::<T, D>(sums, block, fields, dt));
    }
}

#[inline(always)]
fn add_uniform<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    fields: &mut Columns<T, 3>,
    block: &Block<T, D>,
    field: Vector<T, 3>,
) {
    for at in block.vectors::<L>() {
        lanes::store(add_force(lanes::load::<L, 3>(fields, at), lanes::splat(field)), fields, at);
    }
}

#[inline(always)]
fn turn<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    block: &Block<T, D>,
    fields: &Columns<T, 3>,
    dt: f64,
) {
    for at in block.vectors::<L>() {
        let body = [block.charge.lanes(at), block.mobility.lanes(at)];
        lanes::store(
            boris::turned::<L, D>(lanes::load(sums, at), lanes::load(fields, at), body, dt),
            sums,
            at,
        );
    }
}
