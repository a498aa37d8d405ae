//! Stacks, heaps and sliding under weight.

use motes_core::Body;
use motes_core::glam::DVec3;

use super::yard::{Yard, assert_near, fixed, solid, weighing};

const STILL: [f64; 3] = [0.0; 3];

/// A floor whose top is at zero, and boxes of unequal mass whose ids are not in order of height.
fn stack(height: u32, gap: f64) -> Vec<Body> {
    let mut bodies = vec![fixed(solid([0.0, -0.5, 0.0], [50.0, 0.5, 50.0], STILL))];
    bodies.extend((0..height).map(|id| {
        let level = f64::from(id * 7 % height);
        weighing(0.3 + f64::from(id), solid([0.0, 0.15 + gap + level * (0.3 + gap), 0.0], [0.15; 3], STILL))
    }));
    bodies
}

#[test]
fn a_stack_of_twenty_never_moves_a_bit() {
    for e in [0.0, 0.5, 1.0] {
        let mut world: Yard = Yard::new(0.01, e, &stack(20, 0.0)).falling();
        let start = world.bodies.clone();
        assert_eq!(world.run(300).bodies, start);
        assert_eq!((world.stalled, world.impacts.len()), (0, 0));
    }
}

#[test]
fn dropped_boxes_come_to_rest_in_a_stack() {
    for (height, e) in [(20, 0.0), (20, 0.5), (5, 0.8), (1, 0.95)] {
        let mut world: Yard = Yard::new(0.01, e, &stack(height, 0.2)).falling();
        let rested = world.run(1500).bodies.clone();
        assert_eq!(world.run(10).bodies, rested, "at restitution {e}");
        for (id, expected) in stack(height, 0.0).iter().enumerate() {
            assert_near(world.body(id).position.y, expected.position.y, 1e-4);
            assert_eq!(world.body(id).velocity, DVec3::ZERO);
        }
        assert_eq!(world.stalled, 0);
    }
}

#[test]
fn solids_that_fall_together_still_bounce() {
    let bodies = [solid(STILL, [0.5; 3], STILL), solid([0.0, 1.01, 0.0], [0.5; 3], [0.0, -0.05, 0.0])];
    let mut world = Yard::<f64, 2>::new(0.01, 1.0, &bodies).falling();
    world.run(50);
    assert_near(world.body(1).velocity.y - world.body(0).velocity.y, 0.05, 1e-9);
}

#[test]
fn a_box_slides_over_tiles_without_catching() {
    for (level, speed) in [(0.0, 1.0), (0.0, 37.3), (-123.4, 3.3), (1000.1, 0.7)] {
        // Their tops are level on paper, and differ by rounding.
        let mut bodies = vec![solid([0.0, level + 0.4, 0.0], [0.2; 3], [speed, 0.0, 0.0])];
        bodies.extend((0..120).map(f64::from).map(|tile| {
            let depth = 0.1 + 0.07 * (tile % 5.0);
            fixed(solid([0.7 * tile, level - depth, 0.0], [0.35, depth, 1.0], STILL))
        }));
        let mut world: Yard = Yard::new(0.01, 0.0, &bodies).falling();
        let slider = world.run(200).body(0);
        assert_near(slider.position.x, 2.0 * speed, 1e-3);
        assert_near(slider.position.y, level + 0.2, 1e-3);
    }
}

#[test]
fn a_pusher_keeps_pace_with_a_long_row_on_a_floor() {
    let mut bodies = vec![fixed(solid([-9.0, 0.15, 0.0], [0.15; 3], [0.7, 0.0, 0.0])), stack(0, 0.0)[0]];
    bodies.extend((0..30).map(|i| solid([-8.0 + 0.4 * f64::from(i), 0.15, 0.0], [0.15; 3], STILL)));
    let mut world: Yard = Yard::new(0.01, 0.0, &bodies).falling();
    world.run(2000);
    assert_near(world.body(0).position.x, 5.0, 2e-3);
    assert_near(world.body(31).position.x, 14.0, 2e-3);
    assert_eq!(world.stalled, 0);
}

#[test]
fn a_lift_carries_a_stack_up_and_down() {
    for speed in [1.3, -1.3] {
        let mut bodies = stack(10, 0.0);
        bodies.iter_mut().for_each(|body| body.velocity.y = speed);
        let mut world: Yard = Yard::new(0.01, 0.5, &bodies).falling();
        world.run(500);
        for (id, start) in bodies.iter().enumerate() {
            assert_near(world.body(id).position.y, start.position.y + 5.0 * speed, 1e-3);
            assert_near(world.body(id).velocity.y, speed, 1e-6);
        }
    }
}

#[test]
fn a_brick_wall_stands_on_the_arena_floor() {
    let bricks: Vec<_> = (0..400)
        .map(|brick| (f64::from(brick % 20), f64::from(brick / 20)))
        .map(|(x, y)| solid([0.6 * x + 0.3 * (y % 2.0), 0.2 * y - 19.9, 0.0], [0.3, 0.1, 0.1], STILL))
        .collect();
    let mut world = Yard::<f32, 2>::new(0.01, 0.3, &bricks).falling().within(20.0);
    let start = world.bodies.clone();
    assert_eq!(world.run(20).bodies, start);
}
