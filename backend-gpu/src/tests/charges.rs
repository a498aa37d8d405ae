//! Conductors, recombination and emitters.

use motes_core::{Arena, Collisions, Conductor, Emitter, Integrator, Shape};

use super::*;
use crate::plan::Plan;
use crate::stages;

/// Overlapping boxes and balls, of which every third moves.
fn conductors(count: usize) -> Vec<Conductor> {
    let size = 0.7 / (count as f64).cbrt();
    let conductor = |(index, body): (usize, Body)| {
        let center = body.position;
        let mut conductor = Conductor::new(match index % 2 {
            0 => Shape::Ball { center, radius: size },
            _ => Shape::Box { min: center - size, max: center + 0.5 * size },
        });
        (conductor.velocity, conductor.since) = (body.velocity * f64::from(index % 3 == 1), 7);
        conductor
    };
    cloud(count, 0.0).into_iter().enumerate().map(conductor).collect()
}

fn held<const D: usize>(twins: &Twins<D>) -> usize {
    twins.records.iter().filter(|body| body.parent.is_some()).count()
}

fn metal_holds<const D: usize>(conductors: &[Conductor], iterations: u32) {
    let mut bodies = cloud(200, 0.01);
    bodies.iter_mut().step_by(5).for_each(|body| body.parent = Some(body.id as u16));
    bodies.iter_mut().step_by(7).for_each(|body| body.charge = 0.0);
    let mut rules = Rules::new(0.1, &[]);
    (rules.conductors, rules.integrator, rules.charges.timeshare) = (conductors, Integrator::Leapfrog, 3);
    rules.arena = Some(Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 1.5 }));
    let mut twins = Twins::<D>::new(&bodies);
    twins.gpu.runner.limits.iterations = iterations;
    assert!(held(twins.step(&rules, 25)) > 20);
    rules.conductors = &[];
    assert_eq!(held(twins.step(&rules, 1)), 0);
}

#[test]
fn metal_holds_charges_until_it_is_taken_away() {
    metal_holds::<2>(&conductors(9), 1 << 14);
    metal_holds::<3>(&conductors(9), 1 << 14);
    metal_holds::<2>(&conductors(90), 16);
}

#[test]
fn the_most_conductors_outlast_mesas_loops_and_one_more_is_refused() {
    let mut far =
        vec![Conductor::new(Shape::Ball { center: DVec3::splat(9.0), radius: 1.0 }); MOST_CONDUCTORS + 1];
    far[MOST_CONDUCTORS - 2..].fill(Conductor::new(Shape::Ball { center: DVec3::ZERO, radius: 1.0 }));
    let mut rules = Rules::new(0.1, &[]);
    (rules.conductors, rules.charges.timeshare) = (&far[..MOST_CONDUCTORS], 1);
    let mut twins = Twins::<2>::new(&cloud(8, 0.0));
    assert!(held(twins.step(&rules, 2)) > 2);
    rules.conductors = &far;
    assert_eq!(twins.gpu.step(&rules, &(), 1), Err(Error::TooManyConductors(far.len()).into()));
}

#[test]
fn changing_the_conductors_needs_no_new_shader() {
    let kernels = |count: usize| {
        let (metal, mut rules) = (conductors(count), Rules::new(0.1, &[]));
        rules.conductors = &metal;
        let mut plan =
            Plan::new(Gpu::new(2, &Options::default()).unwrap().runner.limits, 50, &Default::default());
        stages::step::<2>(
            &mut plan,
            stages::Counts { fewest: 50, most: 50 },
            &rules,
            &stages::sums::Custom::record::<2, _>(&()),
        );
        plan.dispatches.into_iter().map(|dispatch| dispatch.kernel.text).collect::<Vec<_>>()
    };
    assert!(kernels(1) == kernels(11));
    let mut twins = Twins::<2>::new(&cloud(50, 0.0));
    for (count, dragged) in [(3, 0.0), (3, 0.2), (3, -0.1), (11, 0.3), (2, 0.0)] {
        let (mut metal, mut rules) = (conductors(count), Rules::new(0.1, &[]));
        metal.iter_mut().for_each(|conductor| conductor.velocity = DVec3::X * dragged);
        rules.conductors = &metal;
        assert!(held(twins.step(&rules, 3)) > 5);
    }
}

fn row(count: u32, place: impl Fn(f64) -> f64) -> Vec<Body> {
    let charge = |id: u32| {
        let mut body = Body::at(DVec3::X * place(id.into()));
        (body.id, body.charge) = (id, [1.0, -1.0][id as usize % 2]);
        body
    };
    (0..count).map(charge).collect()
}

fn recombined(bodies: &[Body], distance: f64, iterations: u32) -> (u64, u32) {
    let mut rules = Rules::new(0.1, &[]);
    rules.charges.recombine = distance;
    let mut twins = Twins::<2>::new(bodies);
    twins.gpu.runner.limits.iterations = iterations;
    twins.step(&rules, 2);
    (twins.progress.recombined, twins.gpu.runner.budgets.get("recombination_rounds").copied().unwrap_or(0))
}

#[test]
fn a_long_row_of_charges_recombines_in_few_rounds() {
    for bodies in [row(6001, |index| index), row(6001, |index| index - index * index / 32_768.0)] {
        let (gone, rounds) = recombined(&bodies, 1.5, 1 << 14);
        assert!(gone >= 5900 && rounds < 100, "{gone} went in {rounds} rounds");
    }
}

#[test]
fn crowds_of_charges_recombine_in_order_of_separation() {
    assert_eq!(recombined(&row(61, |_| 0.0), 1.0, 1 << 14).0, 60);
    for (count, distance, iterations) in [(200, 0.3, 64), (1500, 0.08, 1 << 14), (500, 0.5, 1 << 14)] {
        let mut bodies = cloud(count, 0.0);
        bodies.iter_mut().for_each(|body| body.charge = (2.4 * count as f64 * body.charge).round());
        assert!(recombined(&bodies, distance, iterations).0 > count as u64 / 3);
    }
}

fn emitters() -> Vec<Emitter> {
    let emitter = |(mut body, every): (Body, u64)| {
        (body.charge, body.mass, body.parent) = (body.charge.signum(), 1e-3, Some(0));
        body.velocity *= 5.0;
        Emitter::new(every, body)
    };
    cloud(6, 0.02).into_iter().zip([1, 1, 2, 3, 1, 7]).map(emitter).collect()
}

#[test]
fn bodies_come_and_go_in_every_way_at_once() {
    let (emitters, metal) = (emitters(), conductors(4));
    let mut rules = Rules::new(0.05, &[]);
    (rules.emitters, rules.conductors, rules.escape) = (&emitters, &metal, Some(1.2));
    (rules.collisions, rules.charges.recombine) = (Some(Collisions::Merge), 0.12);
    let mut bodies = cloud(400, 0.015);
    bodies.iter_mut().for_each(|body| body.charge = body.charge.signum());
    let mut twins = Twins::<2>::new(&bodies);
    twins.step_logged(&rules, 80);
    let Progress { escaped, merged, recombined, emitted, .. } = twins.progress;
    assert!([escaped, merged, recombined, emitted].iter().all(|&tally| tally > 20), "{:?}", twins.progress);
    let mut newest = Body::from(twins.records.last().unwrap());
    newest.mass = 2.0;
    assert!(twins.gpu.edit(&newest).unwrap());
}

#[test]
fn emitters_fill_an_empty_world_and_the_solver_follows_the_count() {
    let (emitters, forces) = (emitters(), [gravity(Solver::Auto)]);
    let mut rules = Rules::new(0.01, &forces);
    rules.emitters = &emitters;
    assert_eq!(Twins::<2>::new(&[]).step(&rules, 30).records.len(), 119);
    let mut twins = Twins::<2>::new(&cloud(Solver::DIRECT_UP_TO - 10, 0.0));
    assert!(twins.step(&rules, 5).records.len() > Solver::DIRECT_UP_TO + 4);
}

#[test]
fn emitters_stop_before_the_step_that_lacks_a_place_or_an_id() {
    let emitters = [Emitter::new(2, Body::default()); 3];
    let mut rules = Rules::new(0.01, &[]);
    rules.emitters = &emitters;
    let mut twins = Twins::<2>::new(&cloud(80, 0.0));
    twins.gpu.runner.limits.buffer = 3200;
    let refusal = Error::TooManyBodies { bodies: 101, fit: 100 };
    assert_eq!(twins.gpu.step(&rules, &(), 50), Err(refusal.into()));
    twins.step_core(&rules, &(), 13).unwrap();
    twins.assert_same();

    let mut twins = Twins::<2>::new(&[]);
    twins.progress.next_id = u32::MAX - 9;
    twins.gpu.load(twins.progress, &[]).unwrap();
    assert_eq!(twins.gpu.step(&rules, &(), 50), Err(Error::NoMoreIds.into()));
    twins.step_core(&rules, &(), 7).unwrap();
    assert_eq!(twins.assert_same().progress.next_id, u32::MAX);
}
