//! Whole runs: the cradle, a gas, and the order of pairs.

use std::f64::consts::TAU;

use motes_core::curvy::{self, Puck};
use motes_core::glam::{DVec2, DVec3};
use motes_core::{Arena, Body, Curvy, Fault, Real, Record, Shape};

use super::table::*;
use crate::dice::fractions;

/// A puck on the circle of radius 5 about the origin, moving anticlockwise if `speed` is positive.
fn on_circle(angle: f64, speed: f64, mass: f64) -> Body {
    let outwards = DVec2::from_angle(angle);
    let velocity = outwards.perp() * speed;
    let mut puck = body((outwards * 5.0).to_array(), [velocity.x, velocity.y, speed / 5.0]);
    (puck.mass, puck.fixed) = if mass.is_finite() { (mass, false) } else { (1.0, true) };
    puck
}

/// One hit by a puck of mass 1 and speed 1 follows the elastic law of one dimension, along the circle.
fn check_cradle(curvy: Curvy, speed: f64, mass: f64) {
    let recoil = 2.0 * (1.0 - speed) / (1.0 + mass);
    let wanted = [2.0 * speed - 1.0 + recoil, speed + recoil];
    for sense in [1.0, -1.0] {
        let pucks = [on_circle(0.0, sense, 1.0), on_circle(0.7 * sense, speed * sense, mass)];
        for (end, wanted) in Table::<f32>::new(curvy, 0.01, &pucks).run(400).into_iter().zip(wanted) {
            let along = end.position.normalize().cross(end.velocity).z;
            assert_near(
                [end.position.length(), along, end.velocity.length(), 5.0 * end.turn],
                [5.0, sense * wanted, wanted.abs(), sense * wanted],
                1e-3,
                (curvy, sense, speed, mass),
            );
        }
    }
}

#[test]
fn the_cradle_works_in_both_senses_for_every_transfer_and_mass() {
    for transfer in TRANSFERS {
        for mass in [1.0, 0.25, 3.0, f64::INFINITY] {
            for speed in [0.0, 0.3, -0.6] {
                check_cradle(with_transfer(DEFAULT, transfer), speed, mass);
                check_cradle(with_transfer(CURLS, transfer), speed, mass);
            }
            check_cradle(with_transfer(WEZOREK, transfer), 0.0, mass);
        }
    }
}

#[test]
fn a_row_of_pucks_passes_the_motion_to_its_last() {
    let row =
        [(0.0, 1.0), (0.7, 0.0), (1.11, 0.0), (1.52, 0.0)].map(|(angle, speed)| on_circle(angle, speed, 1.0));
    let ends = Table::<f32>::new(DEFAULT, 0.01, &row).run(400);
    assert_near(
        [0, 1, 2, 3].map(|index| ends[index].velocity.length()),
        [0.0, 0.0, 0.0, 1.0],
        1e-3,
        "speeds",
    );
}

/// 30 unit pucks of speed 1, on circles of radius 4 to 16.
fn gas(masses: &[f64]) -> Vec<Body> {
    let mut next = fractions(30);
    (0..30)
        .map(|index| {
            let at = [4.0 * (index % 6) as f64 - 10.0, 4.0 * (index / 6) as f64 - 8.0];
            let heading = DVec2::from_angle(TAU * next());
            let mut puck = body(at, [heading.x, heading.y, (next() - 0.5).signum() / (4.0 + 12.0 * next())]);
            puck.mass = masses[index % masses.len()];
            puck
        })
        .collect()
}

fn check_gas(curvy: Curvy, masses: &[f64], shape: Shape, allowed_overlap: f64) {
    let energy =
        |pucks: &[Body]| pucks.iter().map(|puck| puck.mass * puck.velocity.length_squared()).sum::<f64>();
    let start = gas(masses);
    let mut table = Table::<f32>::new(curvy, 1.0 / 32.0, &start);
    table.rules.arena = Some(Arena::new(shape));
    let (mut drift, mut overlap, mut outside) = (0f64, 0f64, 0f64);
    for _ in 0..100_000 {
        let pucks = table.run(1);
        drift = drift.max((energy(&pucks) / energy(&start) - 1.0).abs());
        for (index, puck) in pucks.iter().enumerate() {
            let round = matches!(shape, Shape::Ball { .. });
            let reach = if round { puck.position.length() } else { puck.position.abs().max_element() };
            outside = outside.max(reach + 1.0 - 20.0);
            for other in &pucks[..index] {
                overlap = overlap.max(2.0 - puck.position.distance(other.position));
            }
        }
    }
    let report = format!("{curvy:?} {masses:?}: energy {drift:.1e}, overlap {overlap:.2}, wall {outside:.2}");
    println!("{report}");
    assert!(drift < 1e-3 && overlap > 0.0 && overlap < allowed_overlap && outside < 0.5, "{report}");
}

const ROUND: Shape = Shape::Ball { center: DVec3::ZERO, radius: 20.0 };

#[test]
fn a_gas_keeps_its_energy_and_its_pucks_apart() {
    check_gas(DEFAULT, &[1.0], ROUND, 0.5);
}

#[test]
fn so_does_a_gas_of_unequal_masses_in_a_box() {
    check_gas(
        DEFAULT,
        &[1.0, 2.0, 8.0],
        Shape::Box { min: DVec3::splat(-20.0), max: DVec3::splat(20.0) },
        1.0,
    );
}

#[test]
fn so_does_a_gas_of_curls() {
    check_gas(CURLS, &[1.0], ROUND, 0.5);
}

/// One step from all pairs, each fired when it is the first unresolved one for both its pucks. Returns how many
/// rounds that took.
fn step_in_rounds<T: Real>(curvy: Curvy, bodies: &mut [Record<T, 2>], dt: f64) -> usize {
    let mut pucks: Vec<_> = bodies.iter().map(|body| Puck::of(body, body.position)).collect();
    for Puck { position, motion, .. } in &mut pucks {
        (*position, motion.velocity) = curvy::advance(*position, motion.velocity, motion.turn, dt);
    }
    let mut waiting: Vec<_> =
        (0..pucks.len()).flat_map(|i| (i + 1..pucks.len()).map(move |j| (i, j))).collect();
    waiting.retain(|&(i, j)| curvy.meet(&pucks[i], &pucks[j]));
    let mut rounds = 0;
    while !waiting.is_empty() {
        let (seen, mut claimed) = (pucks.clone(), vec![false; pucks.len()]);
        waiting.retain(|&(i, j)| {
            let waits = claimed[i] || claimed[j];
            (claimed[i], claimed[j]) = (true, true);
            if !waits {
                [pucks[i].motion, pucks[j].motion] = curvy.collide(&seen[i], &seen[j]);
            }
            waits
        });
        rounds += 1;
    }
    for (body, puck) in bodies.iter_mut().zip(pucks) {
        (body.position, body.velocity, body.turn) = (puck.position, puck.motion.velocity, puck.motion.turn);
        *body = Record::from(&Body::from(&*body));
    }
    rounds
}

#[test]
fn rounds_give_the_serial_result() {
    let mut next = fractions(7);
    let mut crowd: Vec<_> = (0..150)
        .map(|index| {
            let mut puck =
                body([14.0 * next(), 14.0 * next()], [next() - 0.5, next() - 0.5, 2.0 * next() - 1.0]);
            (puck.mass, puck.radius, puck.fixed) = (0.5 + next(), 0.1 + next(), index % 17 == 5);
            puck
        })
        .collect();
    // It touches more pucks than are listed at a time.
    crowd[3].radius = 12.0;
    for curvy in [DEFAULT, CURLS, WEZOREK] {
        let mut table = Table::<f32>::new(curvy, 0.5, &crowd);
        let (mut bodies, mut most_rounds) = (table.world.bodies.clone(), 0);
        for _ in 0..10 {
            table.run(1);
            most_rounds = most_rounds.max(step_in_rounds(curvy, &mut bodies, 0.5));
            assert_eq!(bodies, table.world.bodies, "{curvy:?}");
        }
        assert!(most_rounds > 2);
    }
}

#[test]
fn under_his_rules_a_pair_collides_only_as_it_starts_to_overlap() {
    let pucks = [body([0.0, 0.0], [1.0, 0.0, 0.02]), body([2.5, 1.2], [0.0; 3])];
    let mut table = Table::<f64>::new(WEZOREK, 0.01, &pucks);
    let (mut last, mut hits, mut overlaps) = (0.0, 0, 0);
    for _ in 0..200 {
        let [a, b] = table.run(1)[..] else { unreachable!() };
        let overlapping = a.position.distance(b.position) < 2.0;
        overlaps += usize::from(overlapping);
        if b.turn != last {
            assert_eq!((overlapping, overlaps), (true, 1));
            (last, hits) = (b.turn, hits + 1);
        }
    }
    assert!(hits == 1 && overlaps > 10, "{hits} hits in {overlaps} steps of overlap");
}

#[test]
fn a_step_without_room_changes_nothing() {
    for curvy in [DEFAULT, WEZOREK] {
        let mut table = Table::<f32>::new(curvy, 0.1, &gas(&[1.0]));
        let before = table.world.bodies.clone();
        assert!(matches!(table.step_in(29), Err(Fault::Backend(full)) if full.capacity == 29));
        assert_eq!(table.world.bodies, before);
    }
}
