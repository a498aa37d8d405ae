//! Generated bodies have the distribution that their keys ask for.

use std::f64::consts::PI;

use motes::glam::DVec3;
use motes::{Body, Scene, Simulation, measure};

use crate::{assert_near, assert_says, scene};

fn group(dimensions: usize, keys: &str) -> Vec<Body> {
    scene(&format!("dt = 1\nprecision = 'f64'\ndimensions = {dimensions}\nbodies = [{{ {keys} }}]"))
        .state()
        .bodies
        .clone()
}

fn mean(bodies: &[Body], of: impl Fn(&Body) -> f64) -> f64 {
    bodies.iter().map(of).sum::<f64>() / bodies.len() as f64
}

#[test]
fn shapes_are_filled_evenly() {
    for (dimensions, keys, mean_square) in [
        (2, "shape = 'ring', inner = 1, outer = 2", 2.5),
        (2, "shape = 'ring', inner = 1, outer = 2, slope = -1", 7.0 / 3.0),
        (2, "shape = 'disc', outer = 2", 2.0),
        (2, "shape = 'ball', outer = 2", 2.0),
        (3, "shape = 'disc', outer = 2, thickness = 3", 2.75),
        (3, "shape = 'ball', outer = 2", 2.4),
        (2, "shape = 'box', min = [-1, -2], max = [1, 2]", 5.0 / 3.0),
        (3, "shape = 'lattice', min = [-1, -1, -1], max = [1, 1, 1], jitter = 1", 1.0),
    ] {
        let bodies = group(dimensions, &format!("count = 8000, {keys}"));
        assert_near(mean(&bodies, |body| body.position.length_squared()), mean_square, 0.02 * mean_square);
        (0..3).for_each(|axis| assert_near(mean(&bodies, |body| body.position[axis]), 0.0, 0.04));
    }
}

#[test]
fn a_lattice_has_square_cells_and_no_site_twice() {
    let bodies = group(2, "shape = 'lattice', count = 6, min = [0, 0], max = [3, 2]");
    let sites: Vec<_> = bodies.iter().map(|body| (body.position.x, body.position.y)).collect();
    assert_eq!(sites, [(0.5, 0.5), (1.5, 0.5), (2.5, 0.5), (0.5, 1.5), (1.5, 1.5), (2.5, 1.5)]);
    for count in 1..60 {
        let bodies =
            group(3, &format!("shape = 'lattice', count = {count}, min = [0, 0, 0], max = [9, 1, 3]"));
        for (index, body) in bodies.iter().enumerate() {
            assert!(body.position.cmplt(DVec3::new(9.0, 1.0, 3.0)).all());
            assert!(bodies[..index].iter().all(|other| other.position != body.position));
        }
    }
}

#[test]
fn mass_and_cover_add_up_at_any_count() {
    for count in [1, 50, 3000] {
        let keys = format!(
            "shape = 'ball', outer = 2, count = {count}, total_mass = 5, cover = 0.3, radius_spread = 0.4"
        );
        for dimensions in [2, 3] {
            let (bodies, power) = (group(dimensions, &keys), dimensions as i32);
            assert_near(bodies.iter().map(|body| body.mass).sum(), 5.0, 1e-9);
            assert_near(bodies.iter().map(|body| (body.radius / 2.0).powi(power)).sum(), 0.3, 1e-9);
        }
    }
}

#[test]
fn velocity_spin_and_dispersion_add() {
    let bodies = group(
        2,
        "shape = 'disc', count = 8000, center = [5, 0], velocity = [1, 2], spin = 3, dispersion = 0.5",
    );
    let random = |body: &Body| {
        body.velocity - DVec3::new(1.0 - 3.0 * body.position.y, 2.0 + 3.0 * (body.position.x - 5.0), 0.0)
    };
    assert_near(mean(&bodies, |body| random(body).length_squared()), 0.5, 0.02);
}

#[test]
fn a_seed_gives_the_same_bits_and_each_group_its_own() {
    let text = "dt = 1\ndimensions = 3\nprecision = 'f64'\nforces = [{ type = 'gravity' }]\nbodies = [
        { shape = 'plummer', count = 40 },
        { shape = 'ring', count = 40, inner = 2, outer = 3, taper = 0.5, orbit = 1, dispersion = 0.1, cover = 0.1 }]";
    let state = |overrides| Scene::parse_with(text, overrides).unwrap().state().clone();
    assert_eq!(state(&[]).hash().to_string(), "d8776a9434acaa91");
    assert_ne!(state(&["seed=2"]).bodies[0].position, state(&[]).bodies[0].position);
    assert_eq!(state(&["bodies.0.count=9"]).bodies[9].position, state(&[]).bodies[40].position);
}

#[test]
fn orbits_balance_the_real_mean_pull() {
    for overrides in [&[][..], &["dimensions=3", "bodies.0.thickness=0.05"]] {
        let overrides = [overrides, &["bodies.0.count=16000", "bodies.0.dispersion=0", "forces.2="]].concat();
        let scene = Scene::load_with("dust-ring", &overrides).unwrap();
        let accelerations = Simulation::new(&scene).unwrap().accelerations().unwrap();
        // Ids run from the inside out, so each chunk is a narrow band.
        for (bodies, accelerations) in scene.state().bodies.chunks(4000).zip(accelerations.chunks(4000)) {
            let inwards = bodies.iter().zip(accelerations).map(|(body, a)| -a.dot(body.position.with_z(0.0)));
            let needed = mean(bodies, |body| body.velocity.length_squared());
            assert_near(inwards.sum::<f64>() / 4000.0, needed, 0.03 * needed);
        }
    }
}

#[test]
fn a_light_disc_round_a_body_has_keplers_speeds() {
    let text = "dt = 1e-3\nprecision = 'f64'\nforces = [{ type = 'gravity', g = 2 }]
        bodies = [{ rows = [{ x = 7, mass = 8 }] }, { shape = 'disc', count = 500, mass = 1e-15, center = [7, 0], orbit = 0.5 }]";
    for body in &scene(text).state().bodies[1..] {
        let offset = body.position - 7.0 * DVec3::X;
        assert_near(offset.cross(body.velocity).z, 2.0 * offset.length().sqrt(), 1e-6);
    }
    assert_says(&Scene::parse_with(text, &["forces.0="]).unwrap().warnings()[0], &["500 of 500", "no orbit"]);
}

#[test]
fn moons_circle_their_planet_and_leave_the_star_to_carry_them_all() {
    let text = "dt = 1e-4\nprecision = 'f64'\nforces = [{ type = 'attractor', mass = 1 }, { type = 'gravity' }]
        [[bodies]]\nrows = [{ x = 1, vy = 1, mass = 0.001 }]
        [[bodies]]\nshape = 'ring'\ncount = 50\nouter = 0.02\nmass = 1e-15\ncenter = [1, 0]\nvelocity = [0, 1]\norbit = 1";
    for moon in &scene(text).state().bodies[1..] {
        let circular = (0.001 / moon.position.distance(DVec3::X)).sqrt();
        assert_near(moon.velocity.distance(DVec3::Y) / circular, 1.0, 0.01);
    }
}

#[test]
fn a_plummer_sphere_is_in_virial_equilibrium() {
    let scene =
        Scene::load_with("galaxy", &["forces.0.g=4", "bodies.0.scale=2", "bodies.0.outer=2000"]).unwrap();
    let (state, rules) = (scene.state(), scene.rules());
    let potential = measure::potential_energy(state, &rules);
    assert_near(potential, -3.0 * PI / 32.0 * 4.0 / 2.0, 0.005);
    assert_near(-2.0 * measure::kinetic_energy(state) / potential, 1.0, 0.02);
    assert_near(measure::momentum(state).length(), 0.0, 1e-6);
}
