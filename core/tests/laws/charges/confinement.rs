//! A trapped charge slides along walls, moves through metal that touches, and never leaves it.

use motes_core::charges::pieces;
use motes_core::glam::DVec3;
use motes_core::{Body, Conductor, Drag, Electric, Force, Integrator, Real, Rules, Shape};

use super::bench::*;
use crate::dice::Dice;
use crate::world::World;

/// Where a unit charge comes to rest in a uniform field.
fn settled<T: Real>(metal: &[Conductor], from: DVec3, field: DVec3, integrator: Integrator) -> Body {
    let forces = [Force::Electric(Electric::new(field)), Force::Drag(Drag::new(1.0))];
    let mut rules = with_metal(Rules::new(0.01, &forces), metal);
    rules.integrator = integrator;
    World::<T, 2>::new([charge(from, 1.0)]).run(&rules, 4000).body(0)
}

fn assert_settles(metal: &[Conductor], from: DVec3, field: DVec3, want: DVec3) {
    for integrator in [Integrator::Euler, Integrator::Leapfrog] {
        assert_near(settled::<f32>(metal, from, field, integrator).position, want, 0.01);
        assert_near(settled::<f64>(metal, from, field, integrator).position, want, 0.01);
    }
}

#[test]
fn a_charge_slides_round_a_ball() {
    assert_settles(&[ball(xy(3.0, 2.0), 2.0)], xy(4.5, 2.5), DVec3::Y, xy(3.0, 4.0));
}

#[test]
fn a_charge_crosses_a_bar_between_two_discs() {
    assert_settles(&dumbbell(), xy(-0.5, 0.0), DVec3::X, xy(5.0, 0.0));
    assert_settles(&dumbbell(), xy(4.5, 0.1), -DVec3::X, xy(-1.0, 0.0));
}

#[test]
fn boxes_that_abut_conduct_and_the_least_gap_insulates() {
    let boxes = |seam: f64| [slab(xy(-1.0, -1.0), xy(0.1, 1.0)), slab(xy(seam, -1.0), xy(1.0, 1.0))];
    assert_settles(&boxes(0.1), xy(-0.5, 0.0), DVec3::X, xy(1.0, 0.0));
    assert_settles(&boxes(0.1), xy(0.5, 0.0), -DVec3::X, xy(-1.0, 0.0));
    assert_settles(&boxes(0.1f32.next_up().into()), xy(-0.5, 0.0), DVec3::X, xy(0.1, 0.0));
    let together = boxes(0.1).map(|half| moving(half, xy(0.3, 0.0)));
    assert_settles(&together, xy(-0.5, 0.0), DVec3::X, xy(13.0, 0.0));
}

#[test]
fn rounding_never_carries_a_charge_between_balls_that_nearly_touch() {
    let mut dice = Dice::new(3);
    for _ in 0..200 {
        let (center, way) = (dice.within(50.0, 3), dice.within(1.0, 3).normalize());
        let radius = dice.between(0.1, 30.0);
        let balls = [ball(center, radius), ball(center + way * (2.0 * radius + 1e-9), radius)];
        let forces = [Force::Electric(Electric::new(way * 100.0))];
        let mut rules = with_metal(Rules::new(0.1, &forces), &balls);
        rules.charges.timeshare = 1;
        let mut world = World::<f32, 3>::new([charge(center, 1.0)]);
        assert!((0..50).all(|_| world.run(&rules, 1).body(0).parent == Some(0)));
    }
}

#[test]
fn only_the_outward_velocity_relative_to_the_metal_is_lost() {
    for metal in [ball(DVec3::ZERO, 1.0), slab(DVec3::NEG_ONE, DVec3::ONE)] {
        let metal = [moving(metal, xy(2.0, 0.0))];
        let rules = with_metal(Rules::new(0.5, &[]), &metal);
        let strike = shot(DVec3::new(0.0, -0.25, 0.5), DVec3::new(9.0, 0.5, -1.0));
        let inside = shot(DVec3::ZERO, DVec3::new(2.5, 0.5, -1.0));
        let mut world = World::<f64, 3>::new([strike, inside]);
        assert_near(world.run(&rules, 1).body(0).position, xy(2.0, 0.0), 1e-12);
        assert_near(world.body(0).velocity, DVec3::new(2.0, 0.5, -1.0), 1e-12);
        assert_eq!(world.body(1).velocity, inside.velocity);
    }
}

#[test]
fn each_conductor_that_holds_a_body_has_its_turn() {
    let at = |x| ball(xy(x, 0.0), 1.0);
    let metal = [at(0.5), at(9.0), at(0.0), at(-0.5)];
    let mut rules = with_metal(Rules::new(1.0, &[]), &metal);
    rules.charges.timeshare = 2;
    let mut world = World::<f32, 2>::new([charge(DVec3::ZERO, 1.0)]);
    assert_eq!([(); 8].map(|()| world.run(&rules, 1).body(0).parent.unwrap()), [0, 2, 2, 3, 3, 0, 0, 2]);
}

#[test]
fn a_charged_disc_leaves_charge_on_one_that_it_brushes() {
    let metal = [moving(ball(xy(-3.0, 1.5), 1.0), xy(0.2, 0.0)), ball(DVec3::ZERO, 1.0)];
    let forces = [softened(0.1, 0.05), Force::Drag(Drag::new(1.0))];
    let rules = with_metal(Rules::new(0.01, &forces), &metal);
    let mut dice = Dice::new(4);
    let mut world = World::<f32, 2>::new((0..30).map(|_| charge(xy(-3.0, 1.5) + dice.within(0.9, 2), 1.0)));
    let mut after = |steps| {
        let mut labels = [0; 2];
        pieces(&rules, world.run(&rules, steps).progress.step, 2, &mut labels);
        (labels, world.bodies.iter().filter(|body| body.parent == Some(1)).count())
    };
    assert_eq!(after(800), ([0, 1], 0));
    assert_eq!(after(700).0, [0, 0]);
    let (labels, shared) = after(700);
    assert!(labels == [0, 1] && (8..=22).contains(&shared), "{shared} of 30");
    assert_eq!(after(800), ([0, 1], shared));
}

/// Judged in `f64` against the true outline. Only a box's faces are rounded first.
fn holds<const D: usize>(shape: Shape, point: DVec3) -> bool {
    match shape {
        Shape::Ball { center, radius } => point.distance(center) <= radius,
        Shape::Box { min, max } => {
            (0..D).all(|axis| (min[axis] as f32..=max[axis] as f32).contains(&(point[axis] as f32)))
        }
        _ => unreachable!(),
    }
}

fn no_charge_leaves<const D: usize>(seed: u64, integrator: Integrator) {
    let mut dice = Dice::new(seed);
    let (wind, centers) = (dice.within(0.5, D), [(); 6].map(|()| dice.within(1.0, D)));
    let metal: [Conductor; 6] = std::array::from_fn(|index| {
        let (center, half) = (centers[index], dice.within(0.8, D).abs() + 0.1);
        let shape = if index % 2 == 0 { ball(center, half.x) } else { slab(center - half, center + half) };
        moving(shape, wind + dice.within(0.003, D))
    });
    let mut world = World::<f32, D>::new(
        (0..12).map(|index| shot(centers[index % 6] + dice.within(0.09, D), dice.within(50.0, D))),
    );
    let (mut handovers, shakes) = (0, [(); 101].map(|()| dice.within(200.0, D)));
    for step in 1..=100_000 {
        // A field that keeps changing throws the charges at every wall.
        let shake = Electric::new(shakes[step as usize / 50 % shakes.len()]);
        let forces = [softened(0.1, 0.05), Force::Electric(shake)];
        let mut rules = with_metal(Rules::new(0.01, &forces), &metal);
        rules.integrator = integrator;
        let before = world.read();
        for (before, body) in before.iter().zip(world.run(&rules, 1).read()) {
            let parent = body.parent.expect("a charge is free");
            for index in [parent, before.parent.unwrap_or(parent)] {
                let shape = metal[usize::from(index)].shape_at(step, rules.dt);
                assert!(holds::<D>(shape, body.position), "step {step}: {body:?} is outside {shape:?}");
            }
            handovers += u32::from(before.parent != body.parent);
        }
    }
    assert!(handovers > 1000, "only {handovers} changes of parent");
}

#[test]
fn no_charge_leaves_a_random_union_of_moving_shapes() {
    no_charge_leaves::<2>(5, Integrator::Euler);
    no_charge_leaves::<3>(6, Integrator::Leapfrog);
}
