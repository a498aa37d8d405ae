//! Worked examples and small scenes, with answers that were computed apart from this code.

use motes_core::curvy::{self, Circle, CurvyVector, Exchange, Twist, WezorekVector};
use motes_core::glam::DVec3;
use motes_core::{Arena, Shape, Vector};

use super::table::*;

const WITHIN: f64 = 1e-5;

#[test]
fn a_circle_becomes_a_vector_and_moves() {
    let at = Vector([4.0f32, 6.0]);
    let start = Twist::from_circle(Circle::new(Vector([1.0, 2.0]), 5.0, -1.0, 3.0), at);
    assert_near(triple(start), [2.4, -1.8, -0.6], WITHIN, "start");
    let (position, end) = start.advance(at, 0.5);
    assert_near(plane(position).to_array(), [5.048090, 4.934785], WITHIN, "position");
    assert_near(triple(end), [1.760871, -2.428854, -0.6], WITHIN, "end");
}

#[test]
fn the_six_transfer_functions() {
    for (contact, wanted) in [
        (-0.5f32, [0.574286, 0.755929, 0.333333, 0.125225, 0.142857, 0.614788]),
        (0.6, [0.703500, 0.916157, 0.222222, 0.222222, 0.222222, 0.686589]),
    ] {
        assert_near(TRANSFERS.map(|each| each.share(contact, 0.25).into()), wanted, WITHIN, contact);
    }
}

#[test]
fn both_additions() {
    let (first, second) = (vector([3.0, 0.0, 0.6]), vector([0.0, 4.0, -0.4]));
    let sum = Twist::<f32>::add(first, second);
    assert_near(triple(sum), [3.0, 4.0, 0.2], WITHIN, "ours");
    assert_near(plane(sum.to_circle(Vector::ZERO).center).to_array(), [-20.0, 15.0], WITHIN, "centre");
    let his = WezorekVector(first).add(WezorekVector(second));
    assert_near(triple(his), [3.431829, 6.101029, 0.2], WITHIN, "his");
}

#[track_caller]
fn check(incoming: [[f64; 3]; 2], mass: f64, shares: [f64; 2], wanted: [[f64; 3]; 2]) -> Exchange<f32> {
    let (a, b) = (puck([0.0, 0.0], incoming[0], 1.0), puck([1.6, 1.2], incoming[1], mass));
    let exchange = DEFAULT.exchange(&a, &b);
    assert_near(exchange.share.map(f64::from), shares, WITHIN, "shares");
    assert_eq!(DEFAULT.collide(&a, &b), exchange.outgoing);
    for (got, wanted) in exchange.outgoing.into_iter().zip(wanted) {
        assert_near(triple(got), wanted, WITHIN, "outgoing");
    }
    exchange
}

#[test]
fn a_cradle_hit() {
    check([[1.0, 0.0, 0.6], [0.0; 3]], 1.0, [1.0, 0.0], [[0.0; 3], [0.28, 0.96, 0.6]]);
}

#[test]
fn a_hit_on_a_line() {
    check([[1.0, 0.0, 0.0], [0.0; 3]], 1.0, [0.0, 0.0], [[0.36, -0.48, 0.0], [0.64, 0.48, 0.0]]);
}

#[test]
fn a_general_hit_and_its_eight_vectors() {
    let Exchange { initial, impulse, residual, share, .. } = check(
        [[2.0, 0.0, 0.5], [-1.0, 0.5, -0.2]],
        1.0,
        [0.686589, 0.362624],
        [[0.870086, -0.496271, 0.078936], [-0.314626, 2.036584, 0.532700]],
    );
    let swapped = [[0.699347, -0.398886, 0.038717], [-0.252886, 1.636939, 0.261283]];
    for (side, offset) in [Vector([1.6, 1.2]), Vector([-1.6, -1.2])].into_iter().enumerate() {
        let sum = residual[side].add(impulse[1 - side].carry(-offset));
        assert_near(triple(sum), swapped[side], WITHIN, side);
        let circle = initial[side].impulse_circle(offset).scale(share[side]);
        assert_near(triple(impulse[side]), triple(circle), WITHIN, side);
    }
}

#[test]
fn a_hit_on_a_heavy_receding_puck() {
    check(
        [[1.0, 0.0, -0.01], [0.25, -0.25, 0.5]],
        3.0,
        [0.284101, 0.266250],
        [[0.200544, -0.278714, -0.300905], [0.646752, 0.027307, 0.468884]],
    );
}

#[test]
fn a_wall() {
    let arena = Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 5.5 });
    let velocity = curvy::bounce(&arena, Vector([-3.0f32, -4.0]), Vector([1.0, -2.0]), 1.0, false);
    assert_near(plane(velocity).to_array(), [2.2, -0.4], WITHIN, "velocity");
}

#[test]
fn the_arc_scene() {
    let end = Table::<f32>::new(DEFAULT, 0.5, &[body([4.0, 6.0], [2.4, -1.8, -0.6])]).run(1)[0];
    let got = [end.position.x, end.position.y, end.velocity.x, end.velocity.y, end.turn];
    assert_near(got, [5.048090, 4.934785, 1.760871, -2.428854, -0.6], WITHIN, "arc");
}

#[test]
fn the_cradle_scene() {
    let pucks = [body([5.0, 0.0], [0.0, 1.0, 0.2]), body([0.0, 5.0], [0.0; 3])];
    let [a, b] = Table::<f32>::new(DEFAULT, 0.01, &pucks).run(1000)[..] else { unreachable!() };
    assert_near([a.position.x, a.position.y, a.velocity.x, a.velocity.y], [1.951, 4.604, 0.0, 0.0], 0.02, 0);
    assert_near([b.position.x, b.position.y, b.turn], [-3.690, 3.374, 0.2], 0.02, 1);
}
