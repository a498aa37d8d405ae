//! Measurements against hand sums, brute force and conservation.

use std::f64::consts::TAU;

use motes::glam::DVec3;
use motes::{Scene, Simulation, measure};

use crate::{assert_near, last_state, scene};

#[test]
fn two_bodies_by_hand() {
    let scene = scene(
        "dt = 1\nforces = [{ type = 'gravity', g = 2 }, { type = 'coulomb', k = 4 }]
        bodies = [{ rows = [{ x = 1, vy = 2, mass = 3, charge = 5 }, { x = 5, vx = 1, charge = 1 }] }]",
    );
    let state = scene.state();
    assert_eq!(measure::kinetic_energy(state), 6.5);
    assert_eq!(measure::potential_energy(state, &scene.rules()), 5.0 - 1.5);
    assert_eq!(measure::momentum(state), DVec3::new(1.0, 6.0, 0.0));
    assert_eq!(measure::angular_momentum(state), DVec3::new(0.0, 0.0, 6.0));
    assert_eq!((measure::half_mass_radius(state), measure::total_charge(state)), (1.0, 6.0));
}

#[test]
fn each_conservative_force_keeps_its_energy() {
    for force in [
        "type = 'wind', force = [1, 2]",
        "type = 'weight', acceleration = [1, 2]",
        "type = 'electric', field = [1, 2]",
        "type = 'leash', radius = 0.2, stiffness = 3, at = [0.5, 0]",
        "type = 'attractor', mass = 2, softening = { type = 'floor', length = 0.5, ceiling = 1.1 }",
        "type = 'gravity', softening = { type = 'spline', length = 1 }",
        "type = 'coulomb', softening = { type = 'plummer', length = 0.3 }",
    ] {
        let scene = scene(&format!(
            "dt = 5e-4\nsteps = 2000\nprecision = 'f64'\nintegrator = 'leapfrog'\nforces = [{{ {force} }}]
            bodies = [{{ rows = [{{ x = 1, vy = 0.3, mass = 2, charge = 3 }}, {{ y = 1, vx = -0.4, charge = -1 }}] }}]"
        ));
        let (first, last, rules) = (scene.state(), &last_state(&scene), scene.rules());
        assert!((measure::kinetic_energy(last) - measure::kinetic_energy(first)).abs() > 0.01, "{force}");
        assert_near(measure::energy(last, &rules), measure::energy(first, &rules), 1e-4);
    }
}

#[test]
fn the_tree_agrees_with_all_pairs() {
    let plasma = [
        "forces.0.type=coulomb",
        "bodies.0.charge=1",
        "bodies.1={ shape = 'ball', count = 1000, charge = -2 }",
    ];
    for (name, overrides, length) in
        [("dust-cloud", &[][..], 0.02), ("galaxy", &[], 0.03), ("galaxy", &plasma, 0.03)]
    {
        let scene = Scene::load_with(name, &[overrides, &["bodies.0.count=4500"]].concat()).unwrap();
        let point =
            |body: &motes::Body| (body.position, if overrides.is_empty() { body.mass } else { body.charge });
        let points: Vec<_> = scene.state().bodies.iter().map(point).collect();
        let mut exact = 0.0;
        for (index, (here, ours)) in points.iter().enumerate() {
            for (there, theirs) in &points[..index] {
                exact += ours * theirs / (here.distance_squared(*there) + length * length).sqrt();
            }
        }
        let expected = if overrides.is_empty() { -exact } else { exact };
        assert_near(measure::potential_energy(scene.state(), &scene.rules()) / expected, 1.0, 1e-3);
    }
}

/// The greatest relative error of the energy in the first ten orbits and in the last ten, at eccentricity 0.5.
fn kepler_errors(steps_an_orbit: u64, orbits: u64) -> [f64; 2] {
    let scene = scene(&format!(
        "dt = {}\nprecision = 'f64'\nintegrator = 'leapfrog'\nforces = [{{ type = 'attractor', mass = 1 }}]
        bodies = [{{ rows = [{{ x = 1.5, vy = {} }}] }}]",
        TAU / steps_an_orbit as f64,
        (1f64 / 3.0).sqrt()
    ));
    let mut simulation = Simulation::new(&scene).unwrap();
    [0, orbits - 20].map(|skipped| {
        simulation.step(skipped * steps_an_orbit).unwrap();
        let error = |_| {
            simulation.step(1).unwrap();
            (measure::energy(&simulation.state().unwrap(), &scene.rules()) / -0.5 - 1.0).abs()
        };
        (0..10 * steps_an_orbit).map(error).fold(0.0, f64::max)
    })
}

#[test]
fn leapfrog_is_second_order_and_does_not_drift() {
    let [early, late] = kepler_errors(200, 1000);
    assert!(early < 2e-3, "{early}");
    assert_near(late / early, 1.0, 0.01);
    assert_near(early / kepler_errors(400, 20)[0], 4.0, 0.1);
}
