use std::f64::consts::TAU;

use motes_core::glam::DVec3;
use motes_core::{
    Attractor, Body, Contact, Drag, Fault, Force, Gas, Integrator, Leash, Mutual, Rules, Solver,
};

use crate::world::{World, body};

/// How far from its start a body is after one orbit of eccentricity 0.5.
fn miss(integrator: Integrator, steps: usize) -> f64 {
    let forces = [Force::Attractor(Attractor::new(DVec3::ZERO, 1.0))];
    let mut rules = Rules::new(TAU / steps as f64, &forces);
    rules.integrator = integrator;
    let start = body([0.5, 0.0, 0.0], |body| body.velocity.y = 3f64.sqrt());
    World::<f64, 2>::new([start]).run(&rules, steps).body(0).position.distance(start.position)
}

#[test]
fn a_kepler_orbit_closes_at_each_integrators_order() {
    for (integrator, order) in [(Integrator::Leapfrog, 2.0), (Integrator::Yoshida4, 4.0)] {
        let found = (miss(integrator, 400) / miss(integrator, 800)).log2();
        assert!((found - order).abs() < 0.02, "{integrator:?} has order {found}");
    }
    assert!(miss(Integrator::Yoshida4, 800) < 1e-5);
}

/// The order at which the end of a run of unit length converges.
fn order(integrator: Integrator, forces: &[Force], bodies: &[Body]) -> f64 {
    let [coarse, middle, fine] = [50, 100, 200].map(|steps| {
        let mut rules = Rules::new(1.0 / steps as f64, forces);
        rules.integrator = integrator;
        World::<f64, 2>::new(bodies).run(&rules, steps).body(0).position
    });
    (coarse.distance(middle) / middle.distance(fine)).log2()
}

#[test]
fn drag_and_gas_keep_the_integrators_order_and_damping_has_the_first() {
    let star = Force::Attractor(Attractor::new(DVec3::ZERO, 1.0));
    let friction = [star, Force::Gas(Gas::new(2.0, 1.0, 0.1)), Force::Drag(Drag::new(0.7))];
    let grains = [0.9, 1.1].map(|x| body([x, 0.0, 0.0], |body| (body.velocity.y, body.radius) = (0.7, 5.0)));
    for (integrator, forces, expected) in [
        (Integrator::Leapfrog, &friction[..], 2.0),
        (Integrator::Yoshida4, &friction[..], 4.0),
        (Integrator::Leapfrog, &[Force::Contact(Contact::new(0.1, 1.0))][..], 1.0),
    ] {
        let found = order(integrator, forces, &grains);
        assert!((found - expected).abs() < 0.1, "{integrator:?} has order {found} with {forces:?}");
    }
}

#[test]
fn a_damped_spring_follows_its_formula() {
    let (stiffness, rate) = (9.0, 1.0);
    let forces = [Force::Leash(Leash::new(0.0, stiffness)), Force::Drag(Drag::new(rate))];
    let mut rules = Rules::new(0.01, &forces);
    rules.integrator = Integrator::Leapfrog;
    let mut world = World::<f64, 2>::new([body([0.0; 3], |body| body.velocity.x = 1.0)]);
    let frequency = f64::sqrt(stiffness - rate * rate / 4.0);
    let expected = f64::exp(-rate) * f64::sin(2.0 * frequency) / frequency;
    assert!((world.run(&rules, 200).body(0).position.x - expected).abs() < 5e-5);
}

#[test]
fn friction_far_too_strong_for_the_step_never_speeds_a_body_up_or_turns_it_round() {
    for rate in [1.0, 2.0, 10.0, 1e6] {
        let forces = [Force::Drag(Drag::new(rate))];
        let mut rules = Rules::new(1.0, &forces);
        rules.integrator = Integrator::Leapfrog;
        let mut world = World::<f64, 2>::new([body([0.0; 3], |body| body.velocity.x = 1.0)]);
        assert!((0.0..1.0).contains(&world.run(&rules, 1).body(0).velocity.x), "{rate}");
    }
}

#[test]
fn a_step_that_runs_out_of_room_at_a_later_kick_is_undone() {
    let mut gravity = Mutual::gravity(1e-12);
    gravity.solver = Solver::Pyramid;
    let forces = [Force::Mutual(gravity), Force::Attractor(Attractor::new(DVec3::Y, 1e-3))];
    let mut rules = Rules::new(1.0, &forces);
    rules.integrator = Integrator::Yoshida4;
    // Evenly spaced at the first kick, which takes few cells, and ever wider apart at the second.
    let (first, second) = (0.675_603_595_979_828_8, 0.5);
    let bodies = (0..24).map(|index| {
        let (even, uneven) = (f64::from(index), 2f64.powi(index));
        let speed = (uneven - even) / (second - first);
        body([even - speed * first, 0.0, 0.0], |body| body.velocity.x = speed)
    });
    let mut world = World::<f64, 2>::new(bodies);
    world.cells = Some(7);
    let before = world.read();
    assert!(matches!(world.step(&rules, 1), Err(Fault::Backend(full)) if full.capacity == 7));
    assert_eq!((world.read(), world.progress.step), (before, 0));
    (rules.integrator, rules.dt) = (Integrator::Leapfrog, 2.0 * first);
    world.run(&rules, 1);
}
