//! What a viewer is told of the engine's structures, against brute force.

use motes::glam::{DVec3, dvec3};
use motes::structures::{Bins, Cell, HashSearch};
use motes::{BackendKind, Body, Scene, Simulation, Solids};

fn holds(cell: &Cell, point: DVec3) -> bool {
    point.cmpge(cell.min).all() && point.cmple(cell.max).all()
}

#[test]
fn each_cell_of_the_pyramid_lies_in_the_one_above_it() {
    let scene = Scene::load_with("galaxy", &["bodies.0.count=1000"]).unwrap();
    let [cells, plain] = [BackendKind::Cpu, BackendKind::Embedded].map(|backend| {
        Simulation::builder(&scene).backend(backend).build().unwrap().pyramid_cells().unwrap()
    });
    assert_eq!(cells, plain);
    assert!(scene.state().bodies.iter().all(|body| holds(&cells[0], body.position)));
    assert!(cells.iter().any(|cell| cell.level >= 3));
    for (place, cell) in cells.iter().enumerate().skip(1) {
        let parent = cells[..place].iter().rfind(|above| above.level + 1 == cell.level).unwrap();
        assert!(holds(parent, cell.min) && holds(parent, cell.max));
    }
}

#[test]
fn a_search_finds_every_partner_and_a_small_table_only_adds_impostors() {
    let scene = Scene::load_with("dust-ring", &["bodies.0.count=600", "bodies.0.cover=0.5"]).unwrap();
    let bodies = &scene.state().bodies;
    for body in &bodies[..50] {
        let [small, large] = [4, 30].map(|bits| HashSearch::new(scene.state(), body.position, bits));
        let touches = |&index: &usize| {
            bodies[index].position.distance(body.position) < bodies[index].radius + body.radius
        };
        assert!((0..bodies.len()).filter(touches).all(|index| small.neighbours.contains(&index)));
        assert_eq!((&small.neighbours, small.cells.len(), large.impostors.len()), (&large.neighbours, 9, 0));
        assert!(small.impostors.len() > 60);
        for at in small.impostors.iter().map(|&index| bodies[index].position) {
            assert!(
                small.unrelated.iter().any(|cell| holds(cell, at))
                    && !small.cells.iter().any(|cell| holds(cell, at))
            );
        }
    }
}

#[test]
fn a_diagonal_shot_sweeps_the_bins_on_its_way_and_a_floor_goes_to_a_coarser_level() {
    let mut solid = Body::at(dvec3(8.0, 8.0, 0.0));
    (solid.half, solid.velocity) = (dvec3(1.0, 1.0, 0.0), dvec3(160.0, -160.0, 0.0));
    let bins = Bins::new(&solid, &Solids::DEFAULT, 2, 1.0);
    // Ten on the diagonal, and the two beside each corner that it crosses.
    assert_eq!((bins.spanned.len(), bins.swept.len()), (1, 30));

    (solid.half.x, solid.velocity) = (1000.0, DVec3::ZERO);
    let bins = Bins::new(&solid, &Solids::DEFAULT, 2, 1.0);
    assert_eq!((bins.spanned.len(), bins.spanned[0].level, bins.swept.len()), (32, 1, 0));
}
