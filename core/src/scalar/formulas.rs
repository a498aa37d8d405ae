//! Formulas, forces of pairs and magnetic fields, one body at a time.

use super::{FeatureSet, Full, Reach, Scratch, SpatialHash};
use crate::backend::Broadphase;
use crate::features::has;
use crate::formula::{Program, Registers};
use crate::space::Geometry;
use crate::subnormal::add_force;
use crate::{Pair, Real, Record, Rules, Vector, boris, pair};

#[inline(never)]
pub(super) fn add_formula<T: Real, const D: usize>(
    sums: &mut [Vector<T, D>],
    bodies: &[Record<T, D>],
    program: &Program<'_>,
    time: T,
) {
    let mut registers = Registers::default();
    registers.prepare(program, time);
    for (sum, body) in sums.iter_mut().zip(bodies) {
        *sum = add_force(*sum, registers.of_body(program, &body.particle()));
    }
}

/// Adds the [pulls](pair::add_pull) with these factors.
#[inline(never)]
pub(super) fn add_pairs<T: Real, const D: usize>(
    Scratch { sums, buckets, entries, .. }: &mut Scratch<'_, T, D>,
    bodies: &[Record<T, D>],
    geometry: impl Geometry<T, D>,
    cutoff: f64,
    factor: &mut dyn FnMut(&Pair<T>) -> T,
) -> Result<(), Full> {
    let reach = pair::reach(cutoff);
    let mut hash = SpatialHash::within(geometry, Reach::Same(reach), buckets, entries);
    hash.rebuild(bodies)?;
    for (index, (sum, body)) in sums.iter_mut().zip(bodies).enumerate() {
        let mut total = Vector::ZERO;
        hash.partners(bodies, index, |partner| {
            let offset = geometry.offset(body.position, bodies[partner].position);
            let (squared, both) = (pair::squared(offset), [body.particle(), bodies[partner].particle()]);
            let factor = factor(&Pair::of(squared, both.each_ref(), index < partner));
            total = pair::add_pull(total, (offset, squared), factor, reach);
        });
        *sum = add_force(*sum, total);
    }
    Ok(())
}

/// [Turns](boris) the sums for a kick of length `dt`.
#[inline(never)]
pub(super) fn turn<F: FeatureSet, T: Real, const D: usize>(
    sums: &mut [Vector<T, D>],
    bodies: &[Record<T, D>],
    rules: &Rules<'_>,
    time: T,
    dt: f64,
) {
    let mut turn = |mut registers: Option<&mut Registers<T>>| {
        for (sum, body) in sums.iter_mut().zip(bodies) {
            let field = boris::field(rules, &body.particle(), time, registers.as_deref_mut());
            *sum = boris::turned(*sum, field, [body.charge, body.mobility()], dt);
        }
    };
    if has!(F, FORMULA) { turn(Some(&mut Registers::default())) } else { turn(None) }
}
