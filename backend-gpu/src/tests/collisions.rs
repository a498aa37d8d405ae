//! Merging and curvy pucks, with their events.

use motes_core::{Arena, Collisions, Curvy, CurvyRules, Shape};

use super::*;

fn colliding(collisions: Collisions, dt: f64) -> Rules<'static> {
    let mut rules = Rules::new(dt, &[]);
    rules.collisions = Some(collisions);
    rules
}

fn pucks(rules: CurvyRules) -> Rules<'static> {
    colliding(Collisions::Curvy(Curvy::new(rules)), 0.02)
}

/// Bodies in a row that each touch the next. The row visits the ids in strides.
fn row(count: usize, stride: usize) -> Vec<Body> {
    let mut bodies = cloud(count, 0.0);
    for (index, body) in bodies.iter_mut().enumerate() {
        (body.position, body.radius) = (DVec3::X * (index * stride % count) as f64, 0.6);
    }
    bodies
}

#[test]
fn clouds_merge_step_after_step() {
    let rules = colliding(Collisions::Merge, 0.1);
    for count in [0, 1, 150, 1500] {
        let radius = 0.35 / (count as f64).sqrt();
        let mut twins = Twins::<2>::new(&cloud(count, radius));
        assert!(twins.step_logged(&rules, 12).len() >= count / 3);
    }
    assert!(Twins::<3>::new(&cloud(900, 0.06)).step(&rules, 12).progress.merged > 300);
}

#[test]
fn ten_thousand_bodies_merge_into_one() {
    let rules = colliding(Collisions::Merge, 0.01);
    let mut swallowed = cloud(10_000, 0.0);
    swallowed[7000].radius = 3.0;
    for bodies in [row(10_000, 1), row(10_000, 3571), swallowed] {
        assert_eq!(Twins::<2>::new(&bodies).step_logged(&rules, 2).len(), 9999);
    }
}

#[test]
fn a_group_may_outlast_mesas_loops() {
    let mut twins = Twins::<2>::new(&row(70_000, 1));
    assert_eq!(twins.step(&colliding(Collisions::Merge, 0.01), 1).records.len(), 1);
}

#[test]
fn several_large_groups_merge_in_fine_pieces() {
    let mut twins = Twins::<2>::new(&cloud(700, 0.04));
    twins.gpu.runner.limits.iterations = 48;
    assert!((5..200).contains(&twins.step(&colliding(Collisions::Merge, 0.01), 1).records.len()));
    assert!(twins.gpu.runner.budgets["group_size"] > 48);
}

fn turning(mut bodies: Vec<Body>) -> Vec<Body> {
    bodies.iter_mut().for_each(|body| body.turn = 30.0 * body.position.z * body.velocity.z);
    bodies.iter_mut().step_by(11).for_each(|body| body.turn *= 20.0);
    bodies
}

#[test]
fn pucks_collide_under_every_rule_set() {
    for set in [CurvyRules::Conserving, CurvyRules::Curls, CurvyRules::Wezorek] {
        let mut rules = pucks(set);
        rules.arena = Some(Arena::new(Shape::Box { min: DVec3::NEG_ONE, max: DVec3::ONE }));
        for (count, radius) in [(60, 0.08), (600, 0.025)] {
            let events = Twins::<2>::new(&turning(cloud(count, radius))).step_logged(&rules, 15);
            assert!(events.len() > count / 10, "{} collisions under {set:?}", events.len());
        }
    }
}

#[test]
fn a_pile_of_pucks_collides_in_the_serial_order() {
    for iterations in [1 << 14, 24] {
        let mut twins = Twins::<2>::new(&turning(cloud(40, 2.0)));
        twins.gpu.runner.limits.iterations = iterations;
        assert!(twins.step_logged(&pucks(CurvyRules::Conserving), 2).len() > 100);
    }
}

#[test]
fn a_long_row_of_pucks_takes_few_rounds() {
    let mut twins = Twins::<2>::new(&row(5000, 1));
    assert!(twins.step_logged(&pucks(CurvyRules::Conserving), 1).len() > 2000);
    assert!(twins.gpu.runner.budgets["puck_rounds"] < 50);
}

#[test]
fn a_blow_up_before_collisions_names_the_cores_step_and_body() {
    let mut bodies = cloud(100, 0.001);
    bodies[30..].iter_mut().step_by(20).for_each(|body| body.velocity.x = 1e12);
    for mut rules in [pucks(CurvyRules::Conserving), colliding(Collisions::Merge, 0.02)] {
        rules.dt = 0.3;
        let mut twins = Twins::<2>::new(&bodies);
        assert_eq!(twins.step_core(&rules, &(), 9), Err(Fault::BlowUp { step: 4, id: 91 }));
        assert_eq!(twins.gpu.step(&rules, &(), 9), Err(Fault::BlowUp { step: 4, id: 91 }));
    }
}
