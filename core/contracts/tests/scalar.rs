//! The core's own stages keep their contracts, and a stage that breaks one is caught.

use motes_contracts::{accumulator, broadphase};
use motes_core::scalar::{Reach, Scratch, SpatialHash, Sums};
use motes_core::{Body, Record, Vector};

fn records(bodies: &[Body]) -> Vec<Record<f32, 2>> {
    bodies.iter().map(Record::from).collect()
}

fn proposals(bodies: &[Body]) -> Vec<(usize, usize)> {
    broadphase::proposals(
        &mut SpatialHash::new(Reach::Radius, &mut [0; 64], &mut [0; 1024]),
        &records(bodies)[..],
    )
}

#[test]
fn the_sums_are_an_accumulator() {
    accumulator::check(|bodies, script| {
        let (mut records, mut sums) = (records(bodies), [Vector([7.0; 2]); 1024]);
        let mut scratch =
            Scratch { sums: &mut sums, buckets: &mut [0; 64], entries: &mut [0; 1024], ..Scratch::default() };
        script.run(&mut Sums::new(&mut scratch, bodies.len(), 0.0).unwrap(), &mut records[..]);
        records.iter().map(Body::from).collect()
    });
}

#[test]
fn the_spatial_hash_is_a_broadphase() {
    broadphase::check(proposals);
    broadphase::check_search(|bodies, expected| {
        expected
            .run(&mut SpatialHash::new(Reach::Radius, &mut [0; 64], &mut [0; 1024]), &records(bodies)[..]);
    });
}

#[test]
#[should_panic = "is missed"]
fn giving_each_pair_only_once_is_a_breach() {
    broadphase::check(|bodies| proposals(bodies).into_iter().filter(|(a, b)| a < b).collect());
}
