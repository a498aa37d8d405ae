//! The operators on expansions. In the field's shorthand they are P2M, M2M, M2L, L2L and L2P.
//!
//! With offsets `a` from a cell's centre in units of its radius, moment `k` is the sum of `aᵏ / k!` times each
//! body's share of the weight. Component `e` of a local field is the sum of `aⁿ / n!` times local term `n + e`, so
//! term 0 is unused. Neither holds a power of a length, which would leave the range of `f32`.
//!
//! `work` is any storage that is as long as a local expansion.

use core::ops::Range;

use super::terms::{MOST_ORDER, Table, term_count};
use super::{Cell, Method, kernel};
use crate::{Number, Vector};

/// The terms of just this order, which is at least 1.
#[inline(always)]
fn terms_of<const D: usize>(order: usize) -> Range<usize> {
    term_count(order - 1, D)..term_count(order, D)
}

/// `value / k` at each place `k` from 1.
#[inline(always)]
fn fractions<N: Number>(value: N) -> [N; MOST_ORDER + 1] {
    let mut fractions = [value; MOST_ORDER + 1];
    for k in 2..MOST_ORDER {
        fractions[k] = value * N::constant(1.0 / k as f64);
    }
    fractions
}

/// `valueᵏ / k!` at each place `k` from 1.
#[inline(always)]
fn exponential_series<N: Number>(value: N) -> [N; MOST_ORDER + 1] {
    let mut series = fractions(value);
    series[MOST_ORDER] = value * N::constant(1.0 / MOST_ORDER as f64);
    for k in 2..=MOST_ORDER {
        series[k] = series[k - 1] * series[k];
    }
    series
}

/// Fills in `first · offsetⁿ / n!` for each term but the highest order's.
#[inline(always)]
fn monomials<N: Number, const D: usize>(first: N, offset: Vector<N, D>, terms: &mut [N]) {
    let mut factors = [fractions(offset[0]); D];
    for axis in 1..D {
        factors[axis] = fractions(offset[axis]);
    }
    terms[0] = first;
    for (index, term) in Table::of::<D>().terms[..terms.len()].iter().enumerate().skip(1) {
        terms[index] =
            terms[usize::from(term.below[0])] * factors[usize::from(term.axis)][usize::from(term.power)];
    }
}

/// Adds a body to a leaf's moments. `units` are [`units`](Cell::units).
#[inline(always)]
pub fn add_body<N: Number, const D: usize>(
    cell: &Cell<N, D>,
    [per_radius, per_weight]: [N; 2],
    (position, weight): (Vector<N, D>, N),
    moments: &mut [N],
    work: &mut [N],
) {
    let own = &mut work[..moments.len()];
    monomials(weight * per_weight, cell.offset_of(position) * per_radius, own);
    for (moment, own) in moments.iter_mut().zip(own) {
        *moment = *moment + *own;
    }
}

/// Adds a half to a cell's moments. It overwrites `its_moments`.
#[inline(always)]
pub fn add_half<N: Number, const D: usize>(
    method: &Method,
    cell: &Cell<N, D>,
    half: &Cell<N, D>,
    its_moments: &mut [N],
    moments: &mut [N],
) {
    let [per_radius, per_weight] = cell.units();
    let (ratio, mut scale) = (half.radius * per_radius, half.weight * per_weight);
    its_moments[0] = its_moments[0] * scale;
    for order in 1..method.order {
        scale = scale * ratio;
        for moment in &mut its_moments[terms_of::<D>(order)] {
            *moment = *moment * scale;
        }
    }
    let offset = cell.offset_of_cell(half) * per_radius;
    for axis in 0..D {
        let series = exponential_series(offset[axis]);
        for shift in Table::of::<D>().shifts(axis, method.order - 1).iter().rev() {
            let (high, low) = (usize::from(shift.high), usize::from(shift.low));
            its_moments[high] = its_moments[high] + its_moments[low] * series[usize::from(shift.power)];
        }
    }
    for (moment, shifted) in moments.iter_mut().zip(its_moments) {
        *moment = *moment + *shifted;
    }
}

/// Adds the field of a far `source` to a target's local expansion. It overwrites the source's `moments`.
#[inline(always)]
pub fn interact<N: Number, const D: usize>(
    method: &Method,
    target: &Cell<N, D>,
    source: &Cell<N, D>,
    moments: &mut [N],
    locals: &mut [N],
    work: &mut [N],
) {
    let (table, order) = (Table::of::<D>(), method.order);
    let offset = target.offset_of_cell(source);
    let radial = kernel::radial(&method.softening, offset.length_squared());
    let derivatives = &mut work[..locals.len()];
    differentiate(order, offset * radial.inverse, &radial.factors, derivatives);

    let ratio = source.radius * radial.inverse;
    let mut scale = ratio;
    // Gravity has no dipole about the centre of mass, and its monopole is 1.
    if method.signed {
        for moment in &mut moments[1..=D] {
            *moment = *moment * scale;
        }
    }
    for order in 2..order {
        scale = scale * ratio;
        for moment in &mut moments[terms_of::<D>(order)] {
            *moment = *moment * scale;
        }
    }

    let first = if method.signed { 1 } else { 1 + D };
    let (ratio, mut scale) = (-(target.radius * radial.inverse), source.weight * radial.strength);
    for own_order in 1..=order {
        let count = term_count(order - own_order, D);
        let skipped = first.min(count);
        let used = &moments[skipped..count];
        for term in terms_of::<D>(own_order) {
            let mut sum = if method.signed { moments[0] * derivatives[term] } else { derivatives[term] };
            for (&moment, &product) in used.iter().zip(&table.products(term, count)[skipped..]) {
                sum = sum + moment * derivatives[usize::from(product)];
            }
            locals[term] = locals[term] + sum * scale;
        }
        scale = scale * ratio;
    }
}

/// The kernel's derivatives along a `unit` offset. Each round overwrites those of the one before, from the top.
#[inline(always)]
fn differentiate<N: Number, const D: usize>(
    order: usize,
    unit: Vector<N, D>,
    factors: &[N; MOST_ORDER],
    derivatives: &mut [N],
) {
    for round in 1..=order {
        derivatives[0] = factors[order - round];
        let terms = &Table::of::<D>().terms[1..term_count(round, D)];
        for (before, term) in terms.iter().enumerate().rev() {
            let along = unit[usize::from(term.axis)] * derivatives[usize::from(term.below[0])];
            derivatives[before + 1] = match term.power {
                1 => along,
                2 => along + derivatives[usize::from(term.below[1])],
                power => along + N::constant(f64::from(power - 1)) * derivatives[usize::from(term.below[1])],
            };
        }
    }
}

/// Adds its parent's local expansion to a cell's own. It overwrites `its_locals`.
#[inline(always)]
pub fn add_parent<N: Number, const D: usize>(
    method: &Method,
    cell: &Cell<N, D>,
    parent: &Cell<N, D>,
    its_locals: &mut [N],
    locals: &mut [N],
) {
    let per_radius = parent.radius.inverse();
    let offset = parent.offset_of_cell(cell) * per_radius;
    for axis in 0..D {
        let series = exponential_series(offset[axis]);
        for shift in Table::of::<D>().shifts(axis, method.order) {
            let (high, low) = (usize::from(shift.high), usize::from(shift.low));
            its_locals[low] = its_locals[low] + its_locals[high] * series[usize::from(shift.power)];
        }
    }
    let (ratio, mut scale) = (cell.radius * per_radius, N::constant(1.0));
    for order in 1..=method.order {
        for term in terms_of::<D>(order) {
            locals[term] = locals[term] + its_locals[term] * scale;
        }
        scale = scale * ratio;
    }
}

/// The field of a leaf's local expansion at one of its bodies.
#[inline(always)]
pub fn field_at<N: Number, const D: usize>(
    method: &Method,
    cell: &Cell<N, D>,
    per_radius: N,
    position: Vector<N, D>,
    locals: &[N],
    work: &mut [N],
) -> Vector<N, D> {
    let powers = &mut work[..term_count(method.order - 1, D)];
    monomials(N::constant(1.0), cell.offset_of(position) * per_radius, powers);
    let mut field = Vector::<N, D>::zero();
    // The smallest terms first.
    for (term, &power) in powers.iter().enumerate().rev() {
        let above = Table::of::<D>().products(term, 1 + D);
        for axis in 0..D {
            field[axis] = field[axis] + power * locals[usize::from(above[1 + axis])];
        }
    }
    field
}

impl<N: Number, const D: usize> Cell<N, D> {
    /// The inverses of its radius and its weight.
    #[inline(always)]
    pub fn units(&self) -> [N; 2] {
        [self.radius.inverse(), self.weight.inverse()]
    }
}
