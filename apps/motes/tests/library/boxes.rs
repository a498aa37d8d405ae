//! Periodic and shearing boxes.

use std::f64::consts::TAU;

use motes::glam::{DVec3, dvec3};
use motes::measure::{self, Energies};
use motes::{BackendKind, Scene, Simulation};

use crate::{assert_near, assert_says, last_state, refusal, scene};

const CUBE: &str =
    "dimensions = 3\nprecision = 'f64'\nboundary = { type = 'periodic', min = [0, 0, 0], max = [6, 5, 4] }";

fn gas(shift: DVec3, rest: &str) -> Scene {
    scene(&format!(
        "{CUBE}\ndt = 0.002\nsteps = 300\nintegrator = 'leapfrog'\n{rest}
        bodies = [{{ shape = 'lattice', count = 120, min = [0, 0, 0], max = [6, 5, 4], radius = 0.45, dispersion = 1, wz = 1, center = {:?} }}]",
        shift.to_array()
    ))
}

#[test]
fn where_the_faces_lie_makes_no_difference() {
    let shift = dvec3(2.3, -1.6, 7.2);
    for rest in [
        "forces = [{ type = 'contact', stiffness = 500, friction = 0.4 }]",
        "collisions = { type = 'merge' }",
    ] {
        let [mut plain, mut shifted] =
            [DVec3::ZERO, shift].map(|shift| Simulation::new(&gas(shift, rest)).unwrap());
        let steps = if rest.contains("merge") { 20 } else { 300 };
        let [ours, theirs] =
            [&mut plain, &mut shifted].map(|one| one.step(steps).and_then(|()| one.state()).unwrap());
        assert_eq!(plain.contact_count(), shifted.contact_count());
        assert!(ours.bodies.len() == theirs.bodies.len() && ours.bodies.len() + ours.springs.len() != 120);
        for (ours, theirs) in ours.bodies.iter().zip(&theirs.bodies) {
            let boxes = (theirs.position - ours.position - shift) / dvec3(6.0, 5.0, 4.0);
            assert!(
                boxes.distance(boxes.round())
                    + ours.velocity.distance(theirs.velocity)
                    + ours.spin.distance(theirs.spin)
                    < 1e-8
            );
        }
        let rules = plain.rules();
        assert_near(Energies::of(&ours, &rules).total(), Energies::of(&theirs, &rules).total(), 1e-8);
        assert_eq!(measure::clump_labels_under(&ours, &rules), measure::clump_labels_under(&theirs, &rules));
    }
}

#[test]
fn a_smooth_gas_in_a_box_keeps_its_energy_and_momentum() {
    let scene = gas(DVec3::ZERO, "forces = [{ type = 'contact', stiffness = 500 }]");
    let (first, last) = (scene.state(), &last_state(&scene));
    assert_near(
        Energies::of(last, &scene.rules()).total() / Energies::of(first, &scene.rules()).total(),
        1.0,
        1e-3,
    );
    assert!(measure::momentum(last).distance(measure::momentum(first)) < 1e-12);
}

#[test]
fn every_backend_finds_the_pairs_across_a_sliding_face() {
    let text = "dt = 0.01\nboundary = { type = 'shear', omega = 1, min = [-4, -3], max = [4, 3] }
        bodies = [{ shape = 'box', count = 500, min = [-4, -3], max = [4, 3], radius = 0.1, radius_spread = 0.9 }, { rows = [{ x = 3.9, radius = 2 }] }]";
    for &backend in BackendKind::ALL {
        let mut simulation = Simulation::builder(&scene(text)).backend(backend).build().unwrap();
        simulation.step(17).unwrap();
        let (bodies, mut expected, mut found) = (simulation.state().unwrap().bodies, Vec::new(), Vec::new());
        let copies = (-1..=1).flat_map(|i| {
            (-2..=2)
                .map(move |j| dvec3(8.0 * f64::from(i), 6.0 * f64::from(j) - 12.0 * 0.17 * f64::from(i), 0.0))
        });
        for (place, a) in bodies.iter().enumerate() {
            let touches = |b: &&motes::Body| {
                copies.clone().any(|copy| a.position.distance(b.position + copy) < a.radius + b.radius)
            };
            expected.extend(bodies[place + 1..].iter().filter(touches).map(|b| (a.id, b.id)));
        }
        simulation.for_each_contact(|a, b| found.push((a, b))).unwrap();
        assert_eq!(found, expected, "{backend}");
    }
}

#[test]
fn the_copies_pull_as_bodies_in_their_places_would() {
    for (solver, tolerance) in [("direct", 1e-12), ("pyramid", 5e-3)] {
        let boxed = scene(&format!(
            "precision = 'f64'\ndt = 1\nboundary = {{ type = 'periodic', axes = ['x'], min = [0, 0], max = [3, 1], images = 2 }}
            bodies = [{{ shape = 'box', count = 300, min = [0, 0], max = [3, 1] }}]
            forces = [{{ type = 'gravity', solver = '{solver}', softening = {{ type = 'plummer', length = 0.1 }} }}]"
        ));
        let bodies = &boxed.state().bodies;
        let (forces, mut energy) = (Simulation::new(&boxed).unwrap().net_forces().unwrap(), 0.0);
        for (body, force) in bodies.iter().zip(forces) {
            let others = (-2..=2).flat_map(|copy| {
                bodies.iter().map(move |other| other.position + DVec3::X * 3.0 * f64::from(copy))
            });
            let offsets = others.map(|other| other - body.position).filter(|&offset| offset != DVec3::ZERO);
            let exact: DVec3 =
                offsets.clone().map(|offset| offset * (offset.length_squared() + 0.01).powf(-1.5)).sum();
            energy -= 0.5 * offsets.map(|offset| (offset.length_squared() + 0.01).powf(-0.5)).sum::<f64>();
            assert!(force.distance(exact) < tolerance * 500.0, "{force} and {exact}");
        }
        assert_near(measure::potential_energy(boxed.state(), &boxed.rules()) / energy, 1.0, 1e-3);
    }
}

#[test]
fn charges_recombine_and_clumps_hold_together_across_a_face() {
    let pair = |rest: &str| {
        scene(&format!(
            "{CUBE}\ndt = 1\nsteps = 1\n{rest}\nbodies = [{{ radius = 0.3, y = 1, z = 1, rows = [{{ x = 0.1, charge = 1 }}, {{ x = 5.7, charge = -1 }}] }}]"
        ))
    };
    assert_eq!(last_state(&pair("charges = { recombine = 0.5 }")).progress.recombined, 2);
    let clump = measure::clumps(pair("").state(), &pair("").rules())[0];
    assert!(clump.position.distance(dvec3(5.9, 1.0, 1.0)) < 1e-12 && (clump.radius - 0.5).abs() < 1e-12);
}

fn epicycle(precision: &str, integrator: &str, steps_an_orbit: u64, orbits: u64) -> Scene {
    scene(&format!(
        "dimensions = 3\nprecision = '{precision}'\nintegrator = '{integrator}'\ndt = {}\nsteps = {}
        boundary = {{ type = 'shear', omega = 2, min = [-1, -3, 0], max = [1, 3, 0] }}
        bodies = [{{ rows = [{{ x = 0.5, vx = 2, vy = -1.5, z = 0.3 }}] }}]",
        TAU / 2.0 / steps_an_orbit as f64,
        steps_an_orbit * orbits
    ))
}

#[test]
fn an_epicycle_neither_grows_nor_fades() {
    for integrator in ["euler", "leapfrog", "yoshida4"] {
        let body = last_state(&epicycle("f64", integrator, 16, 100)).bodies[0];
        // Its centre has drifted with the shear for a whole number of orbits.
        let boxes = (body.position.y + 1.5 * 100.0 * TAU / 2.0) / 6.0;
        assert!(
            body.position.with_y(boxes - boxes.round()).distance(dvec3(0.5, 0.0, 0.3)) < 1e-9,
            "{body:?}"
        );
        assert!(body.velocity.distance(dvec3(2.0, -1.5, 0.0)) < 1e-9);
    }
    let body = last_state(&epicycle("f32", "leapfrog", 100, 3000)).bodies[0];
    assert_near(body.velocity.x.hypot(2.0 * (body.velocity.y + 3.0 * body.position.x)), 2.0, 2e-3);
    assert_near(body.velocity.z.hypot(2.0 * body.position.z), 0.6, 2e-4);
}

#[test]
fn the_work_of_the_stress_heats_a_patch_that_loses_nothing() {
    let scene = scene(
        "precision = 'f64'\nintegrator = 'leapfrog'\ndt = 0.001\nboundary = { type = 'shear', omega = 1, min = [-8, -8], max = [8, 8] }
        bodies = [{ shape = 'lattice', count = 144, min = [-8, -8], max = [8, 8], radius = 0.5, dispersion = 1 }]
        forces = [{ type = 'contact', stiffness = 2000 }]",
    );
    let mut simulation = Simulation::new(&scene).unwrap();
    let heat = |state: &motes::State| {
        let flow = measure::shear_flow(state, &scene.rules()).unwrap();
        (72.0 * flow.dispersion.length_squared() + measure::elastic_energy(state, &scene.rules()), flow)
    };
    let (first, mut work) = (heat(scene.state()).0, 0.0);
    assert_near(first / 144.0, 1.0, 0.2);
    for _ in 0..1000 {
        simulation.step(2).unwrap();
        let flow = heat(&simulation.state().unwrap()).1;
        work += 1.5 * (flow.kinetic_stress + flow.contact_stress) * 256.0 * 0.002;
    }
    let gained = heat(&simulation.state().unwrap()).0 - first;
    assert!(gained > first && (work / gained - 1.0).abs() < 0.01, "{work} and {gained}");
}

#[test]
fn gravity_passes_stress_along_a_trailing_pair() {
    let scene = scene(
        "dt = 0.1\nboundary = { type = 'shear', omega = 1, min = [-8, -8], max = [8, 8] }
        bodies = [{ rows = [{ x = 7, y = 2 }, { x = -6, y = -2, mass = 2 }] }]\nforces = [{ type = 'gravity' }]",
    );
    assert_near(
        measure::shear_flow(scene.state(), &scene.rules()).unwrap().far_stress * 256.0,
        2.0 * 12.0 / 125.0,
        1e-12,
    );
}

#[test]
fn what_cannot_work_in_a_box_is_refused() {
    let with = |rest: &str| refusal(&format!("{CUBE}\ndt = 0.01\n{rest}"));
    let contact = "forces = [{ type = 'contact', stiffness = 1 }]";
    assert_says(
        &with(&format!("{contact}\nbodies = [{{ rows = [{{ radius = 1.5 }}, {{ radius = 0.6 }}] }}]")),
        &["2.1", "half the box"],
    );
    assert_says(&with("charges = { recombine = 3 }"), &["charges.recombine", "half the box"]);
    assert_says(&with("integrator = 'radau'"), &["integrator", "leapfrog"]);
    assert_says(
        &with("forces = [{ type = 'gravity', solver = 'multipole' }]"),
        &["forces.0.solver", "pyramid"],
    );
    assert_says(&with("arena = { shape = 'ball', radius = 1 }"), &["arena", "[[walls]]"]);
    assert_says(&with("collisions = { type = 'solid' }"), &["collisions.type", "wrap"]);
    assert_says(&with(&format!("{contact}\nwalls = [{{ normal = [0, 1, 0] }}]")), &["walls.0", "along y"]);
    let flat =
        |keys: &str| refusal(&format!("dt = 0.1\nboundary = {{ min = [0, 0], max = [1, 1], {keys} }}"));
    assert_says(&flat("type = 'periodic', axes = ['z']"), &["boundary.axes", "flat"]);
    assert_says(&flat("type = 'periodic', axes = ['x', 'x']"), &["boundary.axes", "each once"]);
    assert_says(&flat("type = 'periodic', images = 6"), &["boundary.images", "at most 5"]);
    assert_says(&flat("type = 'shear', omega = 11"), &["dt", "1 / omega"]);

    let mut simulation = Simulation::new(&gas(DVec3::ZERO, contact)).unwrap();
    let mut body = simulation.body(0).unwrap().unwrap();
    body.position.x = -1.0;
    simulation.set_body(body).unwrap();
    assert_eq!(simulation.body(0).unwrap().unwrap().position.x, 5.0);
    body.radius = 1.6;
    assert_says(&simulation.set_body(body).unwrap_err().to_string(), &["half the box"]);
}
