//! Chains of choices, rounds of choices and a sorted list of pairs all remove the same bodies.

use motes_core::charges::{Pairing, pairing_distance, recombines};
use motes_core::{Body, Record, Rules};

use super::bench::*;
use crate::dice::Dice;
use crate::world::World;

type Bodies = [Record<f32, 2>];

fn pair(bodies: &Bodies, first: usize, second: usize, distance: f64) -> Option<f32> {
    let (first, second) = (&bodies[first], &bodies[second]);
    let offset = second.position - first.position;
    recombines(offset, first.charge, second.charge, 0.5 * distance as f32).then(|| pairing_distance(offset))
}

fn left_by_core(bodies: &Bodies, distance: f64) -> Vec<usize> {
    let mut world = World::<f32, 2>::new(bodies.iter().map(|&body| Body::from(&body)));
    let mut rules = Rules::new(0.0, &[]);
    rules.charges.recombine = distance;
    world.run(&rules, 1).bodies.iter().map(|body| body.id as usize).collect()
}

fn left_by_sorting(bodies: &Bodies, distance: f64) -> Vec<usize> {
    let mut pairs = Vec::new();
    for high in 0..bodies.len() {
        pairs.extend(
            (0..high).filter_map(|low| Some((pair(bodies, low, high, distance)?.to_bits(), low, high))),
        );
    }
    pairs.sort_unstable();
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    for (_, low, high) in pairs {
        if left.contains(&low) && left.contains(&high) {
            left.retain(|&index| index != low && index != high);
        }
    }
    left
}

fn left_by_rounds(bodies: &Bodies, distance: f64) -> Vec<usize> {
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    loop {
        let choose = |index| {
            let partners = left
                .iter()
                .filter_map(|&other| Some((pair(bodies, index, other, distance)?.to_bits(), other)));
            partners.min().map(|(_, other)| other)
        };
        let choices: Vec<_> = (0..bodies.len()).map(choose).collect();
        let before = left.len();
        left.retain(|&index| choices[index].is_none_or(|choice| choices[choice] != Some(index)));
        if left.len() == before {
            return left;
        }
    }
}

#[test]
fn all_three_ways_agree() {
    let (mut dice, mut removed) = (Dice::new(9), 0);
    for trial in 0..200 {
        let bodies = World::<f32, 2>::new((0..trial / 2).map(|_| {
            // On a lattice most distances tie, and some are zero.
            let position = dice.within(4.0, 2);
            let position = if trial % 2 == 0 { position.round() } else { position };
            charge(position, dice.sign() * dice.between(0.8, 2.3).floor())
        }))
        .bodies;
        let distance = dice.between(0.5, 4.0);
        let left = left_by_sorting(&bodies, distance);
        assert_eq!(left_by_core(&bodies, distance), left);
        assert_eq!(left_by_rounds(&bodies, distance), left);
        removed += bodies.len() - left.len();
    }
    assert!(removed > 2000, "only {removed} removed");
}

#[test]
fn the_nearest_equal_and_opposite_partner_is_taken() {
    let left = |row: &[(f64, f64)], distance| {
        let world = World::<f32, 2>::new(row.iter().map(|&(x, amount)| charge(xy(x, 0.0), amount)));
        left_by_core(&world.bodies, distance)
    };
    assert_eq!(left(&[(0.0, 1.0), (0.5, -1.0), (0.75, 1.0)], 1.0), [0]);
    assert_eq!(left(&[(1.0, 1.0), (0.0, 1.0), (0.5, -1.0)], 1.0), [1]);
    assert_eq!(left(&[(0.0, 1.0), (0.1, -2.0), (0.2, 0.0), (0.3, 0.0), (1.0, -1.0)], 1.0), [0, 1, 2, 3, 4]);
    assert_eq!(left(&[(0.0, 1.0), (0.0, -1.0)], 0.0), [0, 1]);
    assert_eq!(left(&[(0.0, 1.0), (1e9, -1.0), (2e9, 3.0)], 1e300), [2]);
}

#[test]
fn a_long_row_takes_linear_time() {
    // Gaps shrink along the row, so the first chain runs its whole length.
    let (count, mut searches) = (1001, 0);
    let mut links = vec![0; count];
    let pairing = Pairing::new(&mut links, |index, visit| {
        searches += 1;
        for other in [index.wrapping_sub(1), index + 1].into_iter().filter(|&other| other < count) {
            visit(other, (count - index.min(other)) as f32);
        }
    });
    assert!((0..count).all(|index| pairing.is_gone(index) == (index > 0)));
    assert!(searches <= 3 * count, "{searches} searches");
}

#[test]
fn opposite_charges_fall_together_and_vanish() {
    let forces = [softened(1.0, 0.05)];
    let mut rules = Rules::new(0.001, &forces);
    rules.charges.recombine = 0.1;
    let bodies = [charge(xy(-0.5, 0.0), 1.0), charge(xy(0.5, 0.0), -1.0), charge(xy(0.0, 50.0), 1.0)];
    let mut world = World::<f32, 2>::new(bodies);
    world.run(&rules, 3000);
    assert_eq!((world.bodies.len(), world.body(0).id, world.progress.recombined), (1, 2, 2));
}
