//! The energy of the formulas that are potentials.

use motes_core::formula::{Registers, Role};
use motes_core::{Body, FormulaForce, Pair, PairForce, Record, Rules};
use rayon::prelude::*;

use super::exact::ExactSum;
use crate::State;
use crate::grids::Grids;
use crate::settings::{evaluator, massive};
use crate::state::{Part, counts};
use crate::wrap::{self, Wrap};

pub(super) fn energy(state: &State, rules: &Rules<'_>, law: &FormulaForce) -> f64 {
    if rules.formulas.role(law.formula) != Role::Potential {
        return 0.0;
    }
    let mut potential = evaluator(rules.formulas.value(law.formula), state.progress.step as f64 * rules.dt);
    massive(state.list()).map(|body| potential(&body).x).sum()
}

/// Each pair counts from its value at the cutoff, so that none makes the energy jump as it crosses that.
pub(super) fn energy_of_pairs(
    &Part { state, ghosts, team, .. }: &Part<'_>,
    rules: &Rules<'_>,
    law: &PairForce,
) -> f64 {
    let (program, wrap, edge) =
        (rules.formulas.value(law.formula), Wrap::of(state, rules), law.cutoff * law.cutoff);
    let grids = Grids::new(state, wrap, |_| 0.5 * law.cutoff).with_pairs_of_solids();
    let energy_at = |place| {
        let (mut registers, mut sum) = (Registers::default(), ExactSum::default());
        registers.prepare(&program, state.progress.step as f64 * rules.dt);
        grids.pairs_at(place, |a, b| {
            let both = [&state.bodies[a], &state.bodies[b]];
            let squared = wrap::offset(wrap.as_ref(), both[0].position, both[1].position).length_squared();
            if squared > 0.0 && squared < edge && counts(ghosts, a, b) {
                let both = both.map(|body: &Body| Record::<f64, 3>::from(body).particle());
                let mut at =
                    |squared| registers.of_pair(&program, &Pair::of(squared, both.each_ref(), a < b));
                sum.add(at(squared) - at(edge));
            }
        });
        sum
    };
    Vec::from_iter(grids.places())
        .into_par_iter()
        .map(energy_at)
        .reduce(ExactSum::default, ExactSum::join)
        .total(team)
}
