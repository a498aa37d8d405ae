//! Free motion and walls.

use motes_core::glam::{DVec2, DVec3};
use motes_core::{Arena, Fault, Force, Real, Shape, Vector, Weight, curvy};

use super::table::*;

fn follows_the_circle<T: Real>(within: f64) {
    let velocity = Vector([0.6, -0.8].map(T::constant));
    for power in -200..=90 {
        for sense in [1.0, -1.0] {
            let turn = T::constant(sense * 1.07f64.powi(power));
            let (position, turned) = curvy::advance(Vector::ZERO, velocity, turn, 1.0);
            let (angle, start) = (turn.to_f64(), plane(velocity));
            let chord = DVec2::from_angle(0.5 * angle).rotate(start) * 2.0 * (0.5 * angle).sin() / angle;
            assert_near(plane(position).to_array(), chord.to_array(), within, angle);
            assert_near(
                plane(turned).to_array(),
                DVec2::from_angle(angle).rotate(start).to_array(),
                within,
                angle,
            );
            if curvy::turns_gently(turn, 1.0) {
                assert_eq!(curvy::advance_gently(Vector::ZERO, velocity, turn, 1.0), (position, turned));
            }
        }
    }
}

#[test]
fn a_move_of_any_angle_follows_the_circle() {
    follows_the_circle::<f32>(4e-7);
    follows_the_circle::<f64>(2e-15);
}

#[test]
fn speed_does_not_creep_at_any_turn_per_step() {
    for angle in [1e-3, 0.02, 0.11, 0.24, 0.26, 1.0, 1.57, 3.1, 20.0, 1e4, 1e11] {
        let (mut position, mut velocity) = (Vector::ZERO, Vector([0.6f32, 0.8]));
        for _ in 0..100_000 {
            (position, velocity) = curvy::advance(position, velocity, angle, 1.0);
        }
        assert_near([plane(velocity).length()], [1.0], 3e-4, angle);
    }
}

#[test]
fn forces_kick_the_tangent_velocity_before_the_move() {
    const DOWN: [Force; 1] = [Force::Weight(Weight::new(DVec3::new(0.0, -3.6, 0.0)))];
    let mut table = Table::<f32>::new(DEFAULT, 0.5, &[body([4.0, 6.0], [2.4, 0.0, -0.6])]);
    table.rules.forces = &DOWN;
    let end = table.run(1)[0];
    assert_near([end.position.x, end.position.y, end.turn], [5.048090, 4.934785, -0.6], 1e-5, "end");
}

#[test]
fn walls_change_only_a_free_pucks_velocity() {
    let square = Shape::Box { min: DVec3::splat(-5.0), max: DVec3::splat(5.0) };
    for shape in [square, Shape::Ball { center: DVec3::ZERO, radius: 5.0 }] {
        for (fixed, start, wanted) in [(false, 2.0, -1.0), (false, -2.0, -2.0), (true, 2.0, 2.0)] {
            let mut puck = body([4.5, 0.0], [start, 1.0, 0.5]);
            puck.fixed = fixed;
            let mut table = Table::<f64>::new(DEFAULT, 1e-6, &[puck]);
            let open = Table::<f64>::new(DEFAULT, 1e-6, &[puck]).run(1)[0];
            table.rules.arena.insert(Arena::new(shape)).restitution = 0.5;
            let end = table.run(1)[0];
            assert_eq!((end.position, end.turn), (open.position, 0.5));
            assert_near([end.velocity.x, end.velocity.y], [wanted, 1.0], 1e-5, (shape, fixed));
        }
    }
}

#[test]
fn a_turn_rate_past_the_limit_is_a_blow_up() {
    let pucks = [body([0.0, 0.0], [1.0, 0.0, 1.0]), body([9.0, 0.0], [1.0, 0.0, 1e13])];
    let result = Table::<f32>::new(DEFAULT, 0.1, &pucks).step_in(2);
    assert_eq!(result, Err(Fault::BlowUp { step: 1, id: 1 }));
}

#[test]
fn a_tiny_turn_rate_is_flushed() {
    let mut table = Table::<f32>::new(DEFAULT, 0.1, &[body([0.0, 0.0], [1.0, 0.0, 0.0])]);
    table.world.bodies[0].turn = -1e-20;
    assert_eq!(table.run(1)[0].turn.to_bits(), 0);
}
