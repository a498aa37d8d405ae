//! Who survives, and what it keeps.

use std::f64::consts::FRAC_PI_3;

use motes_core::glam::DVec3;
use motes_core::{Collisions, Conductor, Fault, Rules, Shape};

use super::{grain, merged};
use crate::world::{World, body};

#[test]
fn six_strike_one_in_the_same_step() {
    let angles = (0..6).map(|sixth| f64::from(sixth) * FRAC_PI_3);
    let mut bodies: Vec<_> = angles.map(|angle| grain(angle.cos(), angle.sin(), 1.0, 0.1)).collect();
    bodies.iter_mut().for_each(|body| body.charge = 1.0);
    bodies.push(grain(0.001, 0.0, 100.0, 1.0));
    bodies[6].velocity = DVec3::X;
    let (left, log) = merged::<f32, 2>(&bodies);
    assert_eq!((left.len(), left[0].id, left[0].mass, left[0].charge), (1, 6, 106.0, 6.0));
    assert!((left[0].velocity.x - 100.0 / 106.0).abs() < 1e-6);
    assert!(log.iter().map(|merger| (merger.survivor, merger.absorbed)).eq((0..6).map(|id| (6, id))));
    assert!(log.iter().all(|merger| (merger.speed - 1.0).abs() < 1e-6));
}

#[test]
fn a_tie_goes_to_the_lowest_id_which_keeps_its_other_columns() {
    let mut bodies = [grain(0.0, 0.0, 1.0, 0.6), grain(1.0, 0.0, 2.0, 0.6), grain(2.0, 0.0, 2.0, 0.6)];
    (bodies[0].parent, bodies[1].parent, bodies[1].turn, bodies[2].turn) = (Some(3), Some(4), 0.5, 9.0);
    let (left, _) = merged::<f32, 2>(&bodies);
    assert_eq!((left.len(), left[0].id, left[0].parent, left[0].turn), (1, 1, Some(4), 0.5));
}

#[test]
fn a_fixed_body_absorbs_a_heavier_one_and_is_not_moved() {
    let mut bodies = [0.0, 1.0, 2.0, 3.0].map(|x| grain(x, 0.0, 50.0, 0.6));
    (bodies[1].fixed, bodies[1].mass) = (true, 1.0);
    (bodies[2].fixed, bodies[2].mass, bodies[2].velocity) = (true, 2.0, DVec3::Y);
    let body = merged::<f32, 3>(&bodies).0[0];
    assert_eq!((body.id, body.fixed, body.mass), (2, true, 103.0));
    assert_eq!((body.position, body.velocity), (bodies[2].position, DVec3::Y));
}

#[test]
fn sweeping_up_points_does_not_change_a_radius() {
    for radius in (1..200).map(|index| f64::from(index as f32 * 0.37)) {
        let bodies = [grain(0.0, 0.0, 1.0, radius), grain(0.1, 0.0, 5.0, 0.0)];
        for (left, _) in [merged::<f32, 2>(&bodies), merged::<f32, 3>(&bodies)] {
            assert_eq!((left.len(), left[0].radius), (1, radius));
        }
    }
}

#[test]
fn sizes_whose_products_leave_the_range_still_merge() {
    for (length, mass) in [(1e11, 1e33), (1e-16, 1e-30)] {
        let bodies = [grain(length, 0.0, mass, length), grain(2.0 * length, 0.0, mass, length)];
        let body = merged::<f32, 3>(&bodies).0[0];
        assert!((body.position.x / length - 1.5).abs() < 1e-6, "{body:?}");
        assert!((body.radius / length - 2f64.cbrt()).abs() < 1e-6, "{body:?}");
    }
}

#[test]
fn too_little_storage_is_refused_and_changes_nothing() {
    let mut world = World::<f32, 2>::new([grain(0.0, 0.0, 1.0, 1.0); 3]);
    let (before, mut rules) = (world.read(), Rules::new(1.0, &[]));
    rules.collisions = Some(Collisions::Merge);
    assert!(matches!(world.step_in(2, &rules, 1), Err(Fault::Backend(full)) if full.capacity == 2));
    assert_eq!(world.read(), before);
}

#[test]
fn metal_still_knows_where_a_body_came_from_after_others_merge() {
    let plate =
        [Conductor::new(Shape::Box { min: DVec3::new(20.0, 9.0, 0.0), max: DVec3::new(20.1, 11.0, 0.0) })];
    let charge = body([19.0, 10.0, 0.0], |body| (body.velocity.x, body.charge) = (2.0, 1.0));
    let mut world = World::<f32, 2>::new([grain(0.0, 0.0, 1.0, 1.0), grain(0.0, -1.0, 1.0, 1.0), charge]);
    let mut rules = Rules::new(1.0, &[]);
    (rules.collisions, rules.conductors) = (Some(Collisions::Merge), &plate);
    assert_eq!(world.run(&rules, 1).body(1).parent, Some(0));
}
