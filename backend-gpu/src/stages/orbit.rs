//! Half of a [Wisdom-Holman](motes_core::wisdom_holman) drift.

use motes_core::wisdom_holman::{Drift, Heliocentre, RUN, Recoil, Shift, Survey};
use motes_core::{Number, Particle, merge};

use crate::fusion::Access;
use crate::law::{Flag, Float, Layout, Value, Vector, structure};
use crate::plan::Plan;
use crate::shader::Shader;

/// What a body's orbit costs at the most, in pulls.
const COST: u32 = 512;

/// A body at the end of the drift.
struct Finished<N: Number, const D: usize> {
    motion: [motes_core::Vector<N, D>; 2],
    blown: N::Mask,
}

structure!(Finished { motion: [Vector<D>; 2], blown: Flag });
structure!(Survey { momentum: Vector<D>, mass: Float });
structure!(Recoil { position: Vector<D>, velocity: Vector<D> });
structure!(Shift { orbiters: Vector<D>, primary: Vector<D>, recoil: Vector<D> });
structure!(Heliocentre {
    position: Vector<D>,
    gm: Float,
    velocity: Vector<D>,
    mobility: Float,
    lag: Vector<D>,
    share: Float,
});

/// Records it. Afterwards `status.primary` holds.
pub fn drift<const D: usize>(plan: &mut Plan, drift: &Drift<'_>) {
    let mut shader = super::motion::shader::<D>(plan);
    shader.include(include_str!("orbit.wgsl"));
    shader.constant("RUN", RUN as u32).constant("HAS_PRIMARY", drift.has_primary().into());
    declare_laws::<D>(&mut shader, drift);

    let (most, runs) = (plan.most, if drift.has_primary() { plan.most.div_ceil(RUN as u32) } else { 0 });
    let [survey, recoil] = [Survey::<Float, D>::LAYOUT, Recoil::<Float, D>::LAYOUT];
    let run = Layout::of_struct(&[survey, recoil, Float::LAYOUT]);
    let header = Layout::of_struct(&[run, Heliocentre::<Float, D>::LAYOUT, Shift::<Float, D>::LAYOUT]);
    plan.stage = "orbits";
    plan.reserve("orbits", 1, header.stride() + run.stride() * u64::from(runs.max(1)));
    plan.reserve("recoils", most, recoil.stride());

    let mut sum = |plan: &mut Plan, each_run: &str, all_runs: &str| {
        let iterations = plan.iterations(4096);
        if runs > 0 {
            plan.run_long(&shader, each_run, runs, most.min(RUN as u32));
        }
        for first in (0..runs.max(1)).step_by(iterations as usize) {
            shader.word("first_run", first).word("end_run", first + iterations);
            plan.run_long(&shader, all_runs, 1, 16 + iterations.min(runs));
        }
        shader.clone()
    };
    let shader = sum(plan, "survey_runs", "find_centre");
    plan.run_long(&shader, "follow_orbits", most, COST);
    let shader = sum(plan, "sum_recoils", "find_shift");
    plan.run_each(&shader, "finish_orbits", Access::OwnBody);
    // A body that blows up here comes before any that blows up in the kick.
    plan.end_fusion();
}

fn declare_laws<const D: usize>(shader: &mut Shader, drift: &Drift<'_>) {
    type Centre<const D: usize> = Heliocentre<Float, D>;
    shader.law("outranks", merge::outranks::<Float>).law("survey_of", Survey::<Float, D>::of);
    shader.law("join_surveys", |sum: Survey<Float, D>, more: Survey<Float, D>| sum.with(&more));
    shader.law("join_recoils", |sum: Recoil<Float, D>, more: Recoil<Float, D>| sum.with(&more));
    shader.law("heliocentre", |survey: Survey<Float, D>, primary: Particle<Float, D>, fixed: Flag| {
        drift.heliocentre(&survey, &primary, fixed)
    });
    shader.law("orbit", |centre: Centre<D>, motion: [Vector<D>; 2], mass: Float, idle: Flag| {
        let ([position, velocity], recoil) = drift.orbit(&centre, motion, Some(mass), idle);
        [position, velocity, recoil.position, recoil.velocity]
    });
    shader.law("shift_of", |centre: Centre<D>, total: Recoil<Float, D>| drift.shift(&centre, &total));
    shader.law("finish", |shift: Shift<Float, D>, motion: [Vector<D>; 2], is_primary: Flag, fixed: Flag| {
        let (motion, blown) = drift.finish(&shift, motion, is_primary, fixed);
        Finished { motion, blown }
    });
}
