use motes_core::glam::{DVec3, dvec3};
use motes_core::{
    Arena, Attractor, Drag, Electric, Fault, Force, Gas, Leash, Mutual, Rules, Shape, Weight, Wind,
};

use crate::world::{World, body};

fn on_a_probe(forces: &[Force]) -> DVec3 {
    let probe = body([3.0, 4.0, 0.0], |body| {
        (body.mass, body.charge, body.velocity) = (2.0, -3.0, dvec3(1.0, 0.0, 0.5))
    });
    World::<f64, 3>::new([probe]).forces(&Rules::new(1.0, forces))[0]
}

#[test]
fn each_force_follows_its_formula_and_they_add_up() {
    let inwards = dvec3(-0.6, -0.8, 0.0);
    let cases = [
        (Force::Wind(Wind::new(DVec3::X)), DVec3::X),
        (Force::Weight(Weight::new(DVec3::Y)), 2.0 * DVec3::Y),
        (Force::Electric(Electric::new(DVec3::Z)), -3.0 * DVec3::Z),
        (Force::Attractor(Attractor::new(DVec3::ZERO, 50.0)), 4.0 * inwards),
        (Force::Leash(Leash::new(4.0, 3.0)), 6.0 * inwards),
        (Force::Leash(Leash::new(6.0, 3.0)), DVec3::ZERO),
        (Force::Drag(Drag::new(0.5)), dvec3(-1.0, 0.0, -0.5)),
        (Force::Gas(Gas::new(0.5, 20.0, 0.25)), 1.5 * dvec3(-0.8, 0.6, 0.0) - dvec3(1.0, 0.0, 0.5)),
    ];
    for (force, expected) in cases {
        assert!(on_a_probe(&[force]).abs_diff_eq(expected, 1e-14), "{force:?}");
    }
    assert!(on_a_probe(&cases.map(|case| case.0)).abs_diff_eq(cases.iter().map(|case| case.1).sum(), 1e-13));
}

#[test]
fn sums_start_each_step_at_zero() {
    let mut world = World::<f32, 2>::new([body([0.0; 3], |body| body.mass = 4.0)]);
    world.step(&Rules::new(1.0, &[Force::Wind(Wind::new(DVec3::X))]), 8).unwrap();
    assert_eq!(world.body(0).velocity.x, 2.0);
}

#[test]
fn a_fixed_body_pulls_but_keeps_its_velocity() {
    let anchor = body([0.0; 3], |body| (body.fixed, body.velocity) = (true, DVec3::Y));
    let mut world = World::<f64, 2>::new([anchor, body([2.0, 0.0, 0.0], |_| ())]);
    world.step(&Rules::new(0.5, &[Force::Mutual(Mutual::gravity(1.0))]), 1).unwrap();
    assert_eq!([world.body(0).velocity, world.body(1).velocity], [DVec3::Y, -0.125 * DVec3::X]);
}

#[test]
fn walls_reflect_and_hold_up_a_resting_body() {
    for shape in [
        Shape::Box { min: DVec3::NEG_ONE, max: DVec3::ONE },
        Shape::Ball { center: DVec3::ZERO, radius: 1.0 },
    ] {
        let mut arena = Arena::new(shape);
        arena.restitution = 0.5;
        let mut rules = Rules::new(0.01, &[]);
        rules.arena = Some(arena);
        let mut world = World::<f32, 2>::new([body([0.0; 3], |body| {
            (body.radius, body.velocity) = (0.25, DVec3::NEG_Y)
        })]);
        world.step(&rules, 100).unwrap();
        assert!(world.body(0).velocity.abs_diff_eq(0.5 * DVec3::Y, 1e-6));

        let weight = [Force::Weight(Weight::new(-10.0 * DVec3::Y))];
        rules.forces = &weight;
        world.step(&rules, 20_000).unwrap();
        assert!((world.body(0).position.y + 0.75).abs() < 0.02, "{:?}", world.body(0));
    }
}

#[test]
fn escapes_are_removed_and_counted() {
    let mut world = World::<f32, 3>::new(
        [1.0, 0.0, -2.0, 0.1].map(|speed| body([0.0; 3], |body| body.velocity.z = speed)),
    );
    let mut rules = Rules::new(1.0, &[]);
    rules.escape = Some(2.5);
    world.step(&rules, 3).unwrap();
    assert_eq!((world.bodies.iter().map(|body| body.id).collect(), world.progress.escaped), (vec![1, 3], 2));
}

#[test]
fn a_blow_up_names_its_step_and_lowest_body() {
    let mut world =
        World::<f32, 2>::new([0.0, 1.0, 1.0].map(|speed| body([0.0; 3], |body| body.velocity.x = speed)));
    // Each step multiplies the speed by −4, so it passes 2^40 in step 21.
    assert_eq!(
        world.step(&Rules::new(1.0, &[Force::Drag(Drag::new(5.0))]), 99),
        Err(Fault::BlowUp { step: 21, id: 1 })
    );
}

#[test]
fn decaying_speeds_end_at_positive_zero() {
    let mut world = World::<f32, 2>::new([body([0.0; 3], |body| body.velocity.x = -1.0)]);
    world.step(&Rules::new(0.5, &[Force::Drag(Drag::new(1.0))]), 61).unwrap();
    assert_eq!(world.bodies[0].velocity.x().to_bits(), 0);
}
