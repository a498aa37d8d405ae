//! Merging joins exactly the bodies that touch, and loses no mass, charge, momentum or volume.

mod conservation;
mod cube_root;
mod rules;

use motes_core::glam::DVec3;
use motes_core::merge::{Merger, merge};
use motes_core::{Body, Real};

use crate::world::rounded;

fn grain(x: f64, y: f64, mass: f64, radius: f64) -> Body {
    let mut body = Body::at(DVec3::new(x, y, 0.0));
    (body.mass, body.radius) = (mass, radius);
    body
}

/// What is left, and the log. Checks that each survivor keeps its origin.
fn merged<T: Real, const D: usize>(bodies: &[Body]) -> (Vec<Body>, Vec<Merger>) {
    let before = rounded::<T, D>(bodies);
    let (mut records, mut log) = (before.clone(), Vec::new());
    let mut origins: Vec<_> = records.iter().map(|record| record.position).collect();
    let [mut buckets, mut entries, mut links] = [(); 3].map(|()| vec![7; bodies.len() + 2]);
    let observe = |merger| log.push(merger);
    let left = merge(&mut records, &mut origins, &mut buckets, &mut entries, &mut links, observe).unwrap();
    records.truncate(left);
    assert!(
        records.iter().zip(origins).all(|(record, origin)| before[record.id as usize].position == origin)
    );
    (records.iter().map(Body::from).collect(), log)
}
