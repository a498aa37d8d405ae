//! Emitters add bodies on time, with new ids, or refuse before anything changes.

use motes_core::charges::{emissions, emit, room_to_emit};
use motes_core::glam::DVec3;
use motes_core::scalar::Full;
use motes_core::{Body, Emitter, Progress, Rules};

use super::bench::*;
use crate::world::World;

#[test]
fn bodies_come_on_time_in_the_order_of_the_list() {
    let emitters = [3, 2, 0].map(|every| Emitter::new(every, charge(DVec3::ZERO, every as f64)));
    let mut rules = Rules::new(1.0, &[]);
    rules.emitters = &emitters;
    let mut world = World::<f32, 2>::new([Body::default()]);
    let bodies: Vec<_> = world.run(&rules, 7).bodies.iter().map(|body| (body.id, body.charge)).collect();
    assert_eq!(bodies, [(0, 0.0), (1, 2.0), (2, 3.0), (3, 2.0), (4, 3.0), (5, 2.0)]);
    assert_eq!((world.progress.emitted, world.progress.next_id), (5, 6));
    assert_eq!(
        [emissions(&emitters, 0, 7), emissions(&emitters, 3, 3), emissions(&emitters, 6, 1)],
        [5, 3, 0]
    );
}

#[test]
fn a_charge_emitted_in_metal_is_caught_there() {
    let mut body = shot(DVec3::ZERO, xy(100.0, 0.0));
    body.parent = Some(0);
    let (emitters, metal) = ([Emitter::new(1, body)], [ball(xy(50.0, 0.0), 1.0), ball(DVec3::ZERO, 1.0)]);
    let mut rules = with_metal(Rules::new(1.0, &[]), &metal);
    rules.emitters = &emitters;
    let parents: Vec<_> = World::<f32, 2>::new(Vec::<Body>::new())
        .run(&rules, 2)
        .bodies
        .iter()
        .map(|body| body.parent)
        .collect();
    assert_eq!(parents, [Some(1), None]);
}

#[test]
fn running_out_of_places_or_ids_changes_nothing() {
    let emitters = [Emitter::new(1, Body::default()); 2];
    let (mut progress, mut ids) = (Progress::start(u32::MAX - 3), Vec::new());
    assert_eq!(room_to_emit(&emitters, &progress, 3, 4), Err(Full::new("bodies", 4)));
    emit(&emitters, &mut progress, |body| ids.push(body.id));
    assert_eq!(room_to_emit(&emitters, &progress, 2, 4).unwrap_err().what, "ids");
    assert_eq!(room_to_emit(&emitters[..1], &progress, 2, 4), Ok(1));
    emit(&emitters[..1], &mut progress, |body| ids.push(body.id));
    assert_eq!((ids, progress.next_id), (vec![u32::MAX - 3, u32::MAX - 2, u32::MAX - 1], u32::MAX));
}
