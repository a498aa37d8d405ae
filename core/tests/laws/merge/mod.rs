//! Merging joins exactly the bodies that touch, and loses no mass, charge, momentum or volume.

mod conservation;
mod cube_root;
mod rules;

use motes_core::glam::DVec3;
use motes_core::merge::{Merger, merge};
use motes_core::scalar::{Reach, SpatialHash};
use motes_core::space::Open;
use motes_core::{Body, Real};

use crate::world::rounded;

fn grain(x: f64, y: f64, mass: f64, radius: f64) -> Body {
    let mut body = Body::at(DVec3::new(x, y, 0.0));
    (body.mass, body.radius) = (mass, radius);
    body
}

/// What is left, and the log.
fn merged<T: Real, const D: usize>(bodies: &[Body]) -> (Vec<Body>, Vec<Merger>) {
    let (mut records, mut log) = (rounded::<T, D>(bodies), Vec::new());
    let [mut buckets, mut entries, mut links] = [(); 3].map(|()| vec![7; bodies.len() + 2]);
    let hash = &mut SpatialHash::new(Reach::Radius, &mut buckets, &mut entries);
    let absorbed =
        merge((hash, &Open), &mut records, (None, false), &mut links, |merger| log.push(merger)).unwrap();
    records.retain(|record| !absorbed.as_ref().is_some_and(|gone| gone.contains(record.id as usize)));
    (records.iter().map(Body::from).collect(), log)
}
