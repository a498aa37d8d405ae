//! Results from the textbook.

use motes_core::charges::Probe;
use motes_core::glam::DVec3;
use motes_core::{Drag, Electric, Force, Integrator, Mutual, Rules, Solver};

use super::bench::*;
use crate::dice::Dice;
use crate::world::World;

const COULOMB: Force = Force::Mutual(Mutual::coulomb(1.0));

#[test]
fn like_charges_part_and_unlike_ones_close() {
    let rows = [(0.0, 0.0, 2.0), (2.0, 0.0, 3.0), (0.0, 1e4, 2.0), (2.0, 1e4, -3.0)];
    let mut bodies = rows.map(|(x, y, amount)| charge(xy(x, y), amount));
    bodies[1].mass = 4.0;
    let bodies = World::<f32, 2>::new(bodies).run(&Rules::new(0.01, &[COULOMB]), 1).read();
    for (body, speed) in bodies.iter().zip([-0.015, 0.00375, 0.015, -0.015]) {
        assert_near(body.velocity, xy(speed, 0.0), 1e-6);
    }
}

#[test]
fn four_charges_find_the_corners_of_a_square() {
    let (forces, square) = ([COULOMB, Force::Drag(Drag::new(1.0))], [slab(xy(-1.0, -1.0), xy(1.0, 1.0))]);
    let starts = [xy(0.3, 0.2), xy(-0.2, 0.3), xy(-0.25, -0.2), xy(0.2, -0.35)];
    let mut world = World::<f32, 2>::new(starts.map(|start| charge(start, 1.0)));
    for (body, start) in
        world.run(&with_metal(Rules::new(0.01, &forces), &square), 3000).read().iter().zip(starts)
    {
        assert_eq!((body.position, body.velocity), (xy(start.x.signum(), start.y.signum()), DVec3::ZERO));
    }
}

#[test]
fn two_joined_discs_share_their_charge_equally() {
    // Unsoftened, close passes heat so dense a crowd faster than drag cools it.
    let (forces, metal) = ([softened(1.0, 0.05), Force::Drag(Drag::new(1.0))], dumbbell());
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let mut world = World::<f32, 2>::new((0..100).map(|_| charge(dice.within(0.9, 2), 1.0)));
        world.run(&with_metal(Rules::new(0.01, &forces), &metal), 2000);
        let left = world.bodies.iter().filter(|body| body.position.x() < 2.0).count();
        println!("{left} of 100 stay on the left");
        assert!((45..=55).contains(&left));
    }
}

#[test]
fn a_charged_ball_screens_a_uniform_field() {
    let outside = Force::Electric(Electric::new(xy(40.0, 0.0)));
    let (forces, cage) = ([COULOMB, outside, Force::Drag(Drag::new(5.0))], [ball(DVec3::ZERO, 1.0)]);
    let mut dice = Dice::new(7);
    let mut world = World::<f32, 3>::new((0..300).map(|_| charge(dice.within(0.9, 3), 1.0)));
    let bodies = world.run(&with_metal(Rules::new(0.005, &forces), &cage), 800).read();
    let field = Probe::at(DVec3::ZERO, &forces, &bodies).field.length();
    println!("the field at the centre is {field:.2}");
    assert!(field < 6.0);
    assert!(bodies.iter().all(|body| body.position.length() > 0.999), "all charge lies on the surface");
}

#[test]
fn an_electron_follows_a_parabola() {
    let (field, speed, mass) = (3.0, 2.0, 0.5);
    let forces = [Force::Electric(Electric::new(xy(0.0, field)))];
    let mut electron = shot(DVec3::ZERO, xy(speed, 0.0));
    (electron.charge, electron.mass) = (-1.0, mass);
    // Euler runs ahead by half a step's worth of velocity. Leapfrog is exact.
    for (integrator, within) in [(Integrator::Euler, 3.1e-3), (Integrator::Leapfrog, 1e-4)] {
        let mut rules = Rules::new(0.001, &forces);
        rules.integrator = integrator;
        let mut world = World::<f32, 2>::new([electron]);
        for tenth in 1..=10 {
            let x = speed * 0.1 * f64::from(tenth);
            let y = -field * x * x / (2.0 * mass * speed * speed);
            assert_near(world.run(&rules, 100).body(0).position, xy(x, y), within);
        }
    }
}

/// The median and 99th percentile of each body's error in force, relative to that force.
fn plasma_errors<const D: usize>() -> (f64, f64) {
    let mut law = Mutual::coulomb(1.0);
    law.solver = Solver::Pyramid;
    let (forces, mut dice) = ([Force::Mutual(law)], Dice::new(8));
    let plasma = [1.0, -1.0].into_iter().cycle().take(10_000);
    let world = World::<f32, D>::new(plasma.map(|sign| charge(dice.within(1.0, D), sign)));
    let (bodies, sums) = (world.read(), world.forces(&Rules::new(1.0, &forces)));
    let errors = bodies.iter().zip(sums).take(1000).map(|(body, sum)| {
        let exact = Probe::at(body.position, &forces, &bodies).field * body.charge;
        sum.distance(exact) / exact.length()
    });
    let mut errors: Vec<f64> = errors.collect();
    errors.sort_by(f64::total_cmp);
    (errors[500], errors[990])
}

#[test]
fn the_pyramid_is_accurate_on_a_neutral_plasma() {
    let (flat, solid) = (plasma_errors::<2>(), plasma_errors::<3>());
    println!("median and 99th percentile: 2D {flat:.5?}, 3D {solid:.5?}");
    assert!(flat.0 < 2e-3 && flat.1 < 5e-2);
    assert!(solid.0 < 2e-2 && solid.1 < 2e-1);
}
