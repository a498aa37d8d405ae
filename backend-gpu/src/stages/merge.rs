//! [Merging](motes_core::merge): a union-find over the bodies that touch, then each group's
//! members in order, and what each becomes.

use motes_core::Particle;
use motes_core::merge::{self, Blend, Totals};
use motes_core::scalar::Reach;
use motes_core::space::{Geometry, separation};
use motes_core::spin::Axial;

use super::partners::Partners;
use super::rounds::Rounds;
use super::{boundary, events, extras, removal, tracers};
use crate::fusion::Access;
use crate::law::{Flag, Float, Value, Vector, structure};
use crate::plan::Plan;
use crate::shader::Shader;

/// How many sorted pieces each pass of the sort joins.
const WAYS: u32 = 16;

type Member<const D: usize> = Particle<Float, D>;

structure!(Blend { offset: Vector<D>, velocity: Vector<D>, volume: Float });

/// Records the merging. Every body gets a fate, which for those that are absorbed is to go.
pub fn merge<const D: usize>(plan: &mut Plan, is_rough: bool) {
    let (most, mut shader) = (plan.most, Shader::new::<D>(include_str!("merge.wgsl")));
    removal::declare_fates(plan, &mut shader);
    plan.reserve("ties", most, 16);
    plan.reserve("members", 2 + 2 * most, 4);
    plan.run_each(&shader, "untie", Access::OwnBody);

    Partners::<D>::find(plan, Reach::Radius, &mut shader);
    Rounds { stage: "merge", budget: "merge_rounds", look: "tie_partners", act: "shorten_ties" }
        .record(plan, &mut shader);
    let largest = plan.budget(&mut shader, "group_size", WAYS).min(most);
    list_members(plan, &mut shader, largest);
    shader.law("speed_between", |survivor: Vector<D>, member: Vector<D>| (member - survivor).length());
    let space = boundary::declare::<D>(plan, &mut shader);
    shader.law("speed_across", |slide: Float, tracer: Member<D>, body: Member<D>| {
        space(slide).nearest([separation(tracer.position, body.position), body.velocity - tracer.velocity])[1]
            .length()
    });
    shader.law("beside", |slide: Float, point: Vector<D>, member: Member<D>| {
        space(slide).beside(point, member)
    });
    events::declare(plan, &mut shader);
    if plan.has_tracers {
        tracers::through_massive(plan, &mut shader, "absorb_tracers", most, 1);
    }
    fuse::<D>(plan, &mut shader, largest, is_rough);
}

/// Sorts each group's members, to and fro between the halves of `members`.
fn list_members(plan: &mut Plan, shader: &mut Shader, largest: u32) {
    let (most, mut half, mut length) = (plan.most, 0, 1);
    plan.run(shader, "allot_members", most);
    plan.run(shader, "scatter_members", most);
    shader.constant("WAYS", WAYS).word("members_from", half);
    while length < largest {
        shader.word("members_to", most - half).word("piece_length", length);
        plan.run_long(shader, "sort_members", most, WAYS * (length.ilog2() + 1));
        (half, length) = (most - half, length * WAYS);
        shader.word("members_from", half);
    }
}

/// Sums have one order, so a group has one thread. A large group takes several dispatches.
fn fuse<const D: usize>(plan: &mut Plan, shader: &mut Shader, largest: u32, is_rough: bool) {
    let totals = |[mass, charge, largest]: [Float; 3]| Totals { mass, charge, largest };
    shader.law("outranks", merge::outranks::<Float>);
    shader.law("add_to_totals", |sums: [Float; 3], member: Member<D>| {
        let Totals { mass, charge, largest } = totals(sums).with(&member);
        [mass, charge, largest]
    });
    shader.law(
        "add_to_blend",
        |blend: Blend<Float, D>, sums: [Float; 3], survivor: Member<D>, member: Member<D>| {
            blend.with(&totals(sums), &survivor, &member)
        },
    );
    shader.law(
        "finish_blend",
        |blend: Blend<Float, D>, sums: [Float; 3], survivor: Member<D>, fixed: Flag| {
            blend.finish(&totals(sums), &survivor, fixed)
        },
    );
    let iterations = plan.iterations(4096);
    let unfinished = if 2 * largest > iterations { plan.most / 2 } else { 1 };
    plan.reserve("fusions", unfinished, Blend::<Float, D>::LAYOUT.stride() + 32);
    extras::declare_spins::<D>(plan, shader);
    let visit_all = |plan: &mut Plan, shader: &mut Shader| {
        for first in (0..2 * largest).step_by(iterations as usize) {
            shader.word("first_visit", first).word("end_visit", first + iterations);
            plan.run_long(shader, "fuse", plan.most, 4 * iterations.min(2 * largest));
        }
    };
    if plan.spin_word.is_some() {
        let shader = &mut shader.clone();
        shader.include(include_str!("merge_spins.wgsl")).word("is_rough", is_rough.into());
        shader.law(
            "add_angular_momentum",
            |sum: Axial<Float, D>,
             sums: [Float; 3],
             survivor: Member<D>,
             member: Member<D>,
             spin: Axial<Float, D>| {
                merge::add_angular_momentum(sum, &totals(sums), &survivor, &member, spin)
            },
        );
        shader.law("merged_spin", |blend: Blend<Float, D>, angular: Axial<Float, D>, radius: Float| {
            blend.spin(angular, radius)
        });
        plan.run(shader, "note_spins", plan.most);
        visit_all(plan, shader);
    }
    visit_all(plan, shader);
}
