//! The optional columns follow their bodies, and cost nothing until one is used.

use motes_core::{Collisions, Emitter};

use super::*;

fn has_buffer(twins: &Twins<2>) -> bool {
    format!("{:?}", twins.gpu.runner.storage).contains("extras")
}

/// Bodies merge, escape and arrive.
fn eventful(emitters: &[Emitter]) -> Rules<'_> {
    let mut rules = Rules::new(0.1, &[]);
    rules.collisions = Some(Collisions::Merge);
    rules.escape = Some(1.3);
    rules.emitters = emitters;
    rules
}

fn gun(spin: f64) -> [Emitter; 1] {
    let mut body = Body::at(DVec3::new(0.1, 0.2, 0.0));
    body.velocity.x = 1.0;
    body.spin.z = spin;
    [Emitter::new(2, body)]
}

#[test]
fn spins_and_kinds_follow_bodies_through_merging_escape_and_emission() {
    let mut bodies = cloud(400, 0.015);
    bodies.iter_mut().for_each(|body| (body.spin.z, body.kind) = (body.id.into(), body.id as u8));
    let mut twins = Twins::<2>::new(&bodies);
    let Progress { merged, escaped, emitted, .. } = twins.step(&eventful(&gun(2.0)), 12).progress;
    assert!(merged > 20 && escaped > 10 && emitted == 6, "{:?}", twins.progress);
}

#[test]
fn the_buffer_comes_with_the_first_edit_or_emitter_that_needs_it() {
    let bodies = cloud(50, 0.015);
    let mut twins = Twins::<2>::new(&bodies);
    assert!(!has_buffer(twins.step(&eventful(&gun(0.0)), 3)));
    assert!(has_buffer(twins.step(&eventful(&gun(7.0)), 3)));

    let (mut twins, mut body) = (Twins::<2>::new(&bodies), bodies[9]);
    body.push.x = 0.3;
    assert!(twins.gpu.edit(&body).unwrap());
    LAYOUT.pack(&body, &mut twins.rows[LAYOUT.row(9)]);
    assert!(has_buffer(twins.assert_same().step(&eventful(&gun(0.0)), 3)));
}
