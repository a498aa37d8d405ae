use motes_core::backend::Broadphase;
use motes_core::scalar::{Reach, SpatialHash};
use motes_core::{Body, Contact};
use proptest::prelude::*;

use crate::dice::{random, seeded};
use crate::world::{World, body};

/// Checks the hash against all pairs, and returns how many touch.
fn compare<const D: usize>(bodies: &[Body], buckets: usize) -> usize {
    let bodies = World::<f32, D>::new(bodies).bodies;
    let (mut buckets, mut entries, mut found) = (vec![0; buckets], vec![0; bodies.len()], Vec::new());
    let mut hash = SpatialHash::new(Reach::Radius, &mut buckets, &mut entries);
    hash.rebuild(&bodies).unwrap();
    hash.propose(&bodies, &mut |a, b| found.push((a, b))).unwrap();
    let all = (0..bodies.len()).flat_map(|a| (0..bodies.len()).map(move |b| (a, b)));
    let touches = |&(a, b): &(usize, usize)| {
        a != b
            && Contact::touches(bodies[b].position - bodies[a].position, bodies[a].radius + bodies[b].radius)
    };
    assert_eq!(found, all.filter(touches).collect::<Vec<_>>());
    found.len() / 2
}

fn cloud(seed: u64, count: usize, center: f64, width: f64, mut radius: impl FnMut(f64) -> f64) -> Vec<Body> {
    let mut random = random(seed);
    (0..count)
        .map(|_| body([(); 3].map(|()| center + width * random()), |body| body.radius = radius(random())))
        .collect()
}

#[test]
fn a_table_of_128_buckets_finds_each_pair_once_at_negative_coordinates() {
    assert!(compare::<2>(&cloud(1, 1500, -70.0, 25.0, |_| 0.5), 128) > 1000);
    assert!(compare::<3>(&cloud(2, 1500, -3.0, 6.0, |_| 0.5), 128) > 1000);
}

#[test]
fn neighbouring_cells_may_share_a_bucket() {
    assert!(compare::<3>(&cloud(3, 300, 0.0, 3.0, |_| 0.5), 2) > 300);
}

#[test]
fn one_grain_may_be_100_times_larger() {
    let mut bodies = cloud(4, 1500, 0.0, 60.0, |_| 0.5);
    bodies[700].radius = 50.0;
    assert!(compare::<2>(&bodies, 128) > 500 && compare::<3>(&bodies, 4096) > 100);
}

#[test]
fn a_heap_at_one_point_has_every_pair() {
    assert_eq!(compare::<2>(&cloud(5, 100, 1.0, 0.0, |_| 0.5), 128), 4950);
}

proptest! {
    #![proptest_config(seeded(1, 64))]

    #[test]
    fn any_sizes_anywhere_match_all_pairs(seed: u64, center in -6.0..10.0f64, width in -1.0..2.0f64, spread in 0.0..4.0f64) {
        let radius = |share: f64| if share < -0.8 { 0.0 } else { 10f64.powf(spread * (share - 1.0)) };
        let bodies = cloud(seed, 120, -(10f64.powf(center)), 10f64.powf(width), radius);
        compare::<2>(&bodies, 128);
        compare::<3>(&bodies, 128);
    }
}
