//! [Recombination](motes_core::charges), in rounds.

use motes_core::scalar::Reach;
use motes_core::space::Geometry;
use motes_core::{Charges, Number, charges};

use super::partners::Partners;
use super::rounds::Rounds;
use super::{boundary, removal};
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

/// Records work that gives their fate to the bodies that recombine. Those that have one already take no part.
pub fn recombine<const D: usize>(plan: &mut Plan, settings: &Charges) {
    let reach: f32 = charges::recombination_reach(settings);
    let mut shader = Shader::new::<D>(include_str!("recombination.wgsl"));
    let space = boundary::declare::<D>(plan, &mut shader);
    shader.law(
        "recombines",
        |slide: Float, at: Vector<D>, charge: Float, other: Vector<D>, other_charge: Float| {
            charges::recombines(
                space(slide).offset(at, other),
                charge,
                other_charge,
                Float::parameter(reach.into()),
            )
        },
    );
    shader.law("pairing_distance", |slide: Float, at: Vector<D>, other: Vector<D>| {
        charges::pairing_distance(space(slide).offset(at, other))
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
