//! [Recombination](motes_core::charges), in rounds.

use motes_core::scalar::Reach;
use motes_core::space::separation;
use motes_core::{Charges, Number, charges};

use super::partners::Partners;
use super::removal;
use super::rounds::Rounds;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Records work that gives their fate to the bodies that recombine. Those that have one already take no part.
pub fn recombine<const D: usize>(plan: &mut Plan, settings: &Charges) {
    let reach: f32 = charges::recombination_reach(settings);
    let mut shader = Shader::new::<D>(include_str!("recombination.wgsl"));
    shader.law("recombines", |at: Vector<D>, charge: Float, other: Vector<D>, other_charge: Float| {
        charges::recombines(separation(at, other), charge, other_charge, Float::parameter(reach.into()))
    });
    shader.law("pairing_distance", |at: Vector<D>, other: Vector<D>| {
        charges::pairing_distance(separation(at, other))
    });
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
