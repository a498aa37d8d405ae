//! [Recombination](motes_core::charges), in rounds.

use motes_core::scalar::Reach;
use motes_core::{Number, Rules, charges};

use super::partners::Partners;
use super::removal;
use super::rounds::Rounds;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Half the distance within which charges recombine, if they ever do.
pub fn reach(rules: &Rules<'_>) -> Option<f32> {
    Some(charges::recombination_reach(&rules.charges)).filter(|&reach| reach > 0.0)
}

/// Records work that gives their fate to the bodies that recombine. Those that have one already take no part.
pub fn recombine<const D: usize>(plan: &mut Plan, reach: f32) {
    let mut shader = Shader::new::<D>(include_str!("recombination.wgsl"));
    shader.law("recombines", |at: Vector<D>, charge: Float, other: Vector<D>, other_charge: Float| {
        charges::recombines(other - at, charge, other_charge, Float::parameter(reach.into()))
    });
    shader.law("separation_of", |at: Vector<D>, other: Vector<D>| charges::pairing_distance(other - at));
    removal::declare_fates(plan, &mut shader);
    Partners::<D>::find(plan, Reach::Same(reach), &mut shader);
    plan.reserve("choices", plan.most, 8);
    Rounds {
        stage: "recombination",
        budget: "recombination_rounds",
        look: "choose_partners",
        act: "pair_off",
    }
    .record(plan, &mut shader);
}
