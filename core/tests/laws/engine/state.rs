use std::collections::HashSet;

use motes_core::{Body, Progress, StateHash};

#[test]
fn every_field_shows_in_the_hash() {
    let changes: [fn(&mut Progress, &mut Body); 19] = [
        |_, _| (),
        |progress, _| progress.step = 1,
        |progress, _| progress.next_id = 1,
        |progress, _| progress.escaped = 1,
        |progress, _| progress.recombined = 1,
        |progress, _| progress.emitted = 1,
        |progress, _| progress.merged = 1,
        |progress, _| progress.stalled = 1,
        |_, body| body.id = 1,
        |_, body| body.position.x = 1.0,
        |_, body| body.position.z = 1.0,
        |_, body| body.velocity.y = 1.0,
        |_, body| body.mass = 1.0 + f64::EPSILON,
        |_, body| body.radius = 1.0,
        |_, body| body.charge = 1.0,
        |_, body| body.turn = 1.0,
        |_, body| body.half.z = 1.0,
        |_, body| body.fixed = true,
        |_, body| body.parent = Some(0),
    ];
    let hashes: HashSet<StateHash> = HashSet::from_iter(changes.map(|change| {
        let (mut progress, mut body) = Default::default();
        change(&mut progress, &mut body);
        StateHash::of(&progress, [&body])
    }));
    assert_eq!(hashes.len(), changes.len());
}
