//! The CPU's stage gives the scalar form's bits, whatever the side of its bins.

use motes_core::glam::DVec3;
use motes_core::solids::{self, Mover, Pair, Workspace};
use motes_core::{Arena, Body, Collisions, Contact, Real, Record, Rules, Shape, Solids, Vector};

use super::SolidStage;
use crate::workers::Workers;

#[path = "../../tests/cpu/dice.rs"]
mod dice;
use dice::Dice;

/// Solids that do not overlap, with walls, pushers and bullets among them, and grains anywhere.
fn scatter<T: Real, const D: usize>(count: u32, grains: f64, reach: f64) -> Vec<Record<T, D>> {
    let dice = &mut Dice(count.into());
    let mut bodies: Vec<Record<T, D>> = Vec::new();
    for id in 0..count {
        let mut body = Body::at([(); 3].map(|()| dice.between(-reach, reach)).into());
        (body.id, body.mass, body.fixed) = (3 * id, dice.power(0.1, 10.0), dice.below(10) == 0);
        let fastest = if dice.below(100) == 0 { 10.0 } else { 0.5 };
        body.velocity = [(); 3].map(|()| dice.signed(0.05, fastest)).into();
        if body.fixed && dice.below(4) > 0 {
            body.velocity = DVec3::ZERO;
        }
        if dice.between(0.0, 1.0) < grains {
            body.radius = dice.power(0.05, 2.0);
        } else {
            body.half = [(); 3].map(|()| dice.power(0.1, 1.5)).into();
        }
        bodies.push(Record::from(&body));
    }
    let mut overlapping = vec![];
    solids::overlaps(&bodies, &mut vec![0; bodies.len()], |_, id| overlapping.push(id)).unwrap();
    bodies.retain(|body| !overlapping.contains(&body.id));
    bodies
}

fn rules(bin: f64, restitution: f64, reach: f64) -> Rules<'static> {
    let (mut rules, mut solids) = (Rules::new(0.5, &[]), Solids::DEFAULT);
    (solids.bin, solids.restitution) = (bin, restitution);
    rules.collisions = Some(Collisions::Solid(solids));
    rules.arena = Some(Arena::new(Shape::Box { min: DVec3::splat(-reach), max: DVec3::splat(reach) }));
    rules
}

/// Unlike `==`, printing tells the two zeros apart.
#[track_caller]
fn assert_same_bits<E: std::fmt::Debug>(ours: &[E], scalar: &[E]) {
    assert_eq!(ours.len(), scalar.len());
    ours.iter().zip(scalar).for_each(|(ours, scalar)| assert_eq!(format!("{ours:?}"), format!("{scalar:?}")));
}

/// Returns how many islands stalled.
fn sweeps_agree<T: Real, const D: usize>(count: u32, reach: f64, restitution: f64, dt: f64) -> u64 {
    sweeps_of_agree(scatter::<T, D>(count, 0.1, reach), reach, restitution, dt, 0.02)
}

fn sweeps_of_agree<T: Real, const D: usize>(
    mut bodies: Vec<Record<T, D>>,
    reach: f64,
    restitution: f64,
    dt: f64,
    kick: f64,
) -> u64 {
    let (count, mut stage) = (bodies.len(), SolidStage::default());
    let (movers, order) = (&mut vec![Mover::EMPTY; bodies.len()], &mut vec![0; bodies.len()]);
    let pairs = &mut vec![Pair::EMPTY; 32 * bodies.len()];
    let workspace = &mut Workspace { movers, order, pairs };
    let (mut stalled, mut impacts) = (0, 0);
    for (step, bin) in [16.0, 16.0, 0.01, 3.0, 3.0, 1e6].into_iter().enumerate() {
        let mut rules = rules(bin, restitution, reach);
        rules.dt = dt;
        bodies.remove(step);
        let before: Vec<_> = bodies.iter().map(|body| body.velocity).collect();
        for body in bodies.iter_mut().filter(|body| !body.fixed) {
            body.velocity[1] = body.velocity[1] - T::constant(kick);
        }
        let (mut ours, mut our_log, mut log) = (bodies.clone(), vec![], vec![]);
        let ours_stalled = match step % 2 {
            0 => stage.sweep(
                Workers::all_if(true),
                &mut ours,
                &before,
                &rules,
                Some(&mut |impact| our_log.push(impact)),
            ),
            _ => stage.sweep(Workers::all_if(true), &mut ours, &before, &rules, None),
        };
        let scalar = solids::sweep(&mut bodies, &before, &rules, workspace, Some(&mut |hit| log.push(hit)));
        assert_eq!(Ok(ours_stalled), scalar);
        assert_same_bits(&ours, &bodies);
        assert_same_bits(&our_log, if step % 2 == 0 { &log } else { &[] });
        (stalled, impacts) = (stalled + ours_stalled, impacts + log.len());
    }
    assert!(impacts > count / 20, "only {impacts} impacts");
    stalled
}

#[test]
fn solids_move_as_in_the_scalar_form() {
    sweeps_agree::<f32, 2>(200, 10.0, 0.0, 0.5);
    sweeps_agree::<f32, 3>(4096, 25.0, 0.5, 0.5);
    sweeps_agree::<f64, 2>(1000, 60.0, 0.9, 0.5);
    sweeps_agree::<f64, 3>(60, 3.0, 0.3, 0.5);
}

/// Boxes on the floor of the arena that touch or nearly do, all at rest but a few.
fn heap<T: Real, const D: usize>(seed: u64, across: u32, layers: u32) -> Vec<Record<T, D>> {
    let (dice, mut x) = (&mut Dice(seed), -99.0);
    let mut bodies = Vec::new();
    for column in 0..across {
        x += 1.0 + [0.0, 0.0, 1.0 / 1024.0, 1.0 / 64.0][dice.below(4)];
        for layer in 0..1 + dice.below(layers as usize) {
            let mut body = Body::at(DVec3::new(x, layer as f64 - 99.5, 0.0));
            body.id = bodies.len() as u32;
            body.half = DVec3::splat(0.5);
            body.mass = [1.0, 1.0, 1.0, 3.0][dice.below(4)];
            body.fixed = dice.below(60) == 0;
            if column % 25 == 6 {
                body.velocity = DVec3::new(dice.signed(0.5, 3.0), dice.between(-0.5, 0.5).max(0.0), 0.0);
            }
            bodies.push(Record::from(&body));
        }
    }
    bodies
}

#[test]
fn solids_that_sleep_move_as_in_the_scalar_form() {
    for (seed, restitution) in (0..12).zip([1.0, 0.9, 0.5].into_iter().cycle()) {
        let kick = if seed % 2 == 0 { 0.0 } else { 0.02 };
        sweeps_of_agree(heap::<f32, 2>(seed, 60, 1 + seed as u32 % 4 / 2), 100.0, restitution, 0.5, kick);
    }
    sweeps_of_agree(heap::<f64, 3>(12, 80, 2), 100.0, 1.0, 0.5, 0.0);
}

#[test]
fn islands_stall_as_in_the_scalar_form() {
    assert!(sweeps_agree::<f32, 2>(60, 6.0, 1.0, 2000.0) > 0);
}

fn grain_forces_agree<T: Real, const D: usize>(count: u32, grains: f64, reach: f64) {
    let (bodies, contact) = (scatter::<T, D>(count, grains, reach), Contact::new(100.0, 3.0));
    let start: Vec<Vector<T, D>> = bodies.iter().map(|body| body.position).collect();
    let (mut sums, mut stage) = (start.clone(), SolidStage::default());
    solids::add_grain_forces(&contact, &bodies, &mut sums, &mut vec![0; bodies.len()], &mut start.clone())
        .unwrap();
    assert_ne!(sums, start);
    for bin in [16.0, 0.1, 2.0] {
        let mut ours = start.clone();
        stage.add_grain_forces(Workers::all_if(true), &contact, &bodies, &mut ours, &rules(bin, 0.0, reach));
        assert_same_bits(&ours, &sums);
    }
}

#[test]
fn grains_push_as_in_the_scalar_form() {
    grain_forces_agree::<f32, 2>(5000, 0.998, 10.0);
    grain_forces_agree::<f32, 3>(5000, 0.8, 12.0);
    grain_forces_agree::<f64, 2>(300, 0.5, 12.0);
}
