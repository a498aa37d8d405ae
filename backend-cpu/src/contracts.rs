//! This backend's stages keep the contracts of the core's traits.

use motes_contracts::{accumulator, broadphase};
use motes_core::{Body, Progress, Vector};

use crate::bodies::BLOCK;
use crate::engine::Engine;
use crate::lanes;
use crate::near::Neighbours;
use crate::solids::SweptBins;
use crate::workers::Workers;

fn engine() -> Engine<f32, 2> {
    Engine::new(Workers::all_if(false))
}

/// Bodies that have only moved are moved in place, as by a step, so that lists with a skin are kept.
fn show(engine: &mut Engine<f32, 2>, bodies: &[Body]) {
    if bodies.len() != engine.bodies.len() {
        engine.load(Progress::default(), bodies);
    }
    for (index, body) in bodies.iter().enumerate() {
        let block = &mut engine.bodies.blocks[index / BLOCK];
        lanes::store(Vector::<f32, 2>::parameter(body.position), &mut block.position, index % BLOCK);
    }
}

#[test]
fn the_sums_are_an_accumulator() {
    let mut engine = engine();
    accumulator::check(|bodies, script| {
        engine.load(Progress::default(), bodies);
        let (mut sums, bodies) = engine.sums(&(), 0.0);
        script.run(&mut sums, bodies);
        (0..bodies.len()).map(|index| bodies.read(index)).collect()
    });
}

#[test]
fn the_neighbour_lists_are_a_broadphase() {
    // With no step, every body is slow enough for a skin.
    for dt in [0.0, 1.0] {
        let mut engine = engine();
        engine.near.dt = dt;
        broadphase::check(|bodies| {
            show(&mut engine, bodies);
            broadphase::proposals(&mut engine.near, &engine.bodies)
        });
        broadphase::check_search(|bodies, expected| {
            // One that has had to list a crowd would go on listing.
            if bodies.len() != engine.bodies.len() {
                engine.near = Neighbours::new(engine.workers);
                engine.near.dt = dt;
            }
            show(&mut engine, bodies);
            expected.run(&mut engine.near, &engine.bodies);
        });
    }
}

#[test]
fn the_swept_bins_are_a_broadphase() {
    let mut bins = SweptBins::<f64, 2>::new(1.0).unwrap();
    broadphase::check(|bodies| {
        let corners =
            |body: &Body| [-1.0, 1.0].map(|side| (body.position + side * body.radius).truncate().to_array());
        broadphase::proposals(&mut bins, &bodies.iter().map(corners).collect::<Vec<_>>()[..])
    });
}
