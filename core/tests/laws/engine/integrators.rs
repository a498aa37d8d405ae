use std::f64::consts::TAU;

use motes_core::glam::DVec3;
use motes_core::{Attractor, Fault, Force, Integrator, Mutual, Rules, Solver};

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
