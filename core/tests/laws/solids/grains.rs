//! Round bodies against solids.

use motes_core::glam::DVec3;
use motes_core::solids::grain_force;
use motes_core::{Body, Contact, Vector};

use super::yard::{Yard, assert_near, cube, fixed, weighing};

fn grain(position: [f64; 3], velocity: [f64; 3]) -> Body {
    let mut body = Body::at(position.into());
    (body.radius, body.velocity) = (0.1, velocity.into());
    body
}

#[test]
fn the_spring_acts_from_the_nearest_point_or_face() {
    // With this stiffness the force is the overlap.
    let force = |offset| {
        let (contact, half) = (Contact::new(0.5, 0.0), Vector([4.0, 2.0, 3.0]));
        DVec3::from(grain_force::<f64, 3>(&contact, Vector(offset), Vector::ZERO, 1.0, half, 1.0))
    };
    for (offset, expected) in [
        ([1.0, 2.75, 0.0], [0.0, 0.25, 0.0]),
        ([-4.3, 2.4, 0.0], [-0.3, 0.4, 0.0]),
        ([4.8, 2.8, 0.0], [0.0; 3]),
        ([4.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        ([1.0, 0.5, -2.5], [0.0, 0.0, -1.5]),
        ([0.0; 3], [0.0, 3.0, 0.0]),
    ] {
        assert!(force(offset).abs_diff_eq(expected.into(), 1e-12), "{} at {offset:?}", force(offset));
    }
}

#[test]
fn a_grain_bounces_off_a_solid_and_pushes_it() {
    let bodies = [grain([-0.7, 0.2, 0.0], [1.0, 0.0, 0.0]), weighing(3.0, cube([0.0; 3], [0.0; 3]))];
    let mut world: Yard = Yard::new(1e-4, 0.0, &bodies);
    world.contact = Some(Contact::new(5e3, 0.0).with_restitution(0.6));
    world.run(2000);
    assert_near(world.body(1).velocity.x - world.body(0).velocity.x, 0.6, 0.01);
    assert_near(world.momentum().x, 1.0, 1e-5);
}

#[test]
fn a_grain_rests_on_a_solid_that_rests_on_another() {
    let still = [0.0; 3];
    let bodies = [fixed(cube(still, still)), cube([0.0, 1.0, 0.0], still), grain([0.2, 1.6, 0.0], still)];
    let mut world = Yard::<f64, 2>::new(1e-3, 0.0, &bodies).falling();
    world.contact = Some(Contact::new(1e4, 50.0));
    world.run(2000);
    assert_eq!(world.body(1).position.y, 1.0);
    // The reduced mass is a half, so the spring's rate is the stiffness. The dashpot sees no motion.
    assert_near(world.body(2).position.y, 1.6 - 10.0 / 1e4, 1e-6);
}
