//! Planes, chains, and walls that move.

use std::f64::consts::TAU;

use motes::glam::{DVec3, dvec2};
use motes::measure::{self, Energies};
use motes::{Body, Scene, Simulation};

use crate::{assert_near, assert_says, last_state, refusal, scene};

fn falling(walls: &str, grains: &str, contact: &str, steps: u64) -> Scene {
    scene(&format!(
        "precision = 'f64'\nintegrator = 'leapfrog'\ndt = 0.0005\nsteps = {steps}\n{walls}
        bodies = [{{ radius = 0.5, rows = [{grains}] }}]
        forces = [{{ type = 'weight', acceleration = [0, -10] }}, {{ type = 'contact', stiffness = 1e4, {contact} }}]"
    ))
}

#[test]
fn a_grain_rolls_down_a_chain_as_it_does_down_a_plane() {
    let points: Vec<_> =
        (0..=200).map(|place| [f64::from(place) * 0.04 - 1.0, 0.3 - f64::from(place) * 0.012]).collect();
    let [on_plane, on_chain] = ["normal = [0.3, 1]".into(), format!("points = {points:?}")].map(|wall| {
        last_state(&falling(
            &format!("walls = [{{ {wall} }}]"),
            "{ y = 0.53 }",
            "damping = 30, friction = 0.8",
            4000,
        ))
        .bodies[0]
    });
    assert!(on_plane.position.x > 3.0);
    assert!(on_plane.velocity.distance(on_chain.velocity) + on_plane.spin.distance(on_chain.spin) < 1e-7);
}

#[test]
fn a_smooth_grain_keeps_its_energy_over_inner_and_outer_joints() {
    let bowl: Vec<_> = (0..=120)
        .map(|place| f64::from(place) / 10.0 - 6.0)
        .map(|x| [x, 0.1 * x * x + 0.3 * x.cos()])
        .collect();
    let scene = falling(&format!("walls = [{{ points = {bowl:?} }}]"), "{ x = -4, y = 2.1 }", "", 0);
    let (mut simulation, first) =
        (Simulation::new(&scene).unwrap(), Energies::of(scene.state(), &scene.rules()).total());
    let mut farthest = 0f64;
    for _ in 0..100 {
        simulation.step(200).unwrap();
        let state = simulation.state().unwrap();
        assert_near(Energies::of(&state, &scene.rules()).total() / first, 1.0, 1e-3);
        farthest = farthest.max(state.bodies[0].position.x);
    }
    assert!(farthest > 3.0);
}

#[test]
fn a_chain_is_solid_from_both_sides_and_round_at_its_ends() {
    let thrown = |grain: &str| {
        let text = format!(
            "precision = 'f64'\nintegrator = 'leapfrog'\ndt = 1e-4\nsteps = 10000\nwalls = [{{ points = [[0, 0], [1, 0], [2, 0]] }}]
            bodies = [{{ rows = [{{ radius = 0.5, {grain} }}] }}]\nforces = [{{ type = 'contact', stiffness = 1e5 }}]"
        );
        last_state(&scene(&text)).bodies[0].velocity.truncate()
    };
    assert!(thrown("x = 1, y = 1, vy = -1").distance(dvec2(0.0, 1.0)) < 1e-3);
    assert!(thrown("x = 0.5, y = -1, vy = 1").distance(dvec2(0.0, -1.0)) < 1e-3);
    assert!(thrown("x = 2.35355, y = 1, vy = -1").distance(dvec2(1.0, 0.0)) < 2e-2);
}

#[test]
fn the_walls_carry_the_weight() {
    let wedge = "walls = [{ normal = [1, 1] }, { points = [[-3, -3], [3, 3]] }]";
    let scene = falling(wedge, "{ y = 0.71, mass = 3 }", "damping = 60", 2000);
    let forces = measure::wall_forces(&last_state(&scene), &scene.rules());
    assert!(forces.walls[0].truncate().distance(dvec2(-15.0, -15.0)) < 1e-6, "{forces:?}");
    assert!(forces.walls[1].truncate().distance(dvec2(15.0, -15.0)) < 1e-6 && forces.arena.is_none());

    let held = falling(
        "walls = [{ normal = [0.1, 1] }]",
        "{ y = 0.502 }",
        "damping = 60, friction = 1, rolling = 0.5",
        4000,
    );
    assert!(
        measure::wall_forces(&last_state(&held), &held.rules()).walls[0].distance(-10.0 * DVec3::Y) < 1e-6
    );
}

#[test]
fn a_wall_gives_a_grain_its_own_motion() {
    let end = |walls: &str, contact: &str| -> Body {
        last_state(&falling(walls, "{ y = 0.4995 }", contact, 4500)).bodies[0]
    };
    // A belt takes a disc to a third of its own speed, and the disc then rolls on it.
    let carried = end("walls = [{ normal = [0, 1], velocity = [3, 0] }]", "damping = 60, friction = 0.5");
    assert_near(carried.velocity.x, 1.0, 2e-3);
    assert_near(carried.spin.z, 4.0, 8e-3);
    let floor = "arena = { shape = 'box', min = [-9, 0], max = [9, 9], shake = { amplitude = [0, 0.1], frequency = 0.5 } }";
    let shaken = end(floor, "damping = 60");
    assert_near(shaken.position.y, 0.4995 + 0.1 * (TAU * 1.125).sin(), 1e-4);
    assert_near(shaken.velocity.y, 0.05 * TAU * (TAU * 1.125).cos(), 1e-3);
    // In a drum, resistance to rolling lifts a grain to the angle whose tangent it is.
    let drum = "arena = { shape = 'ball', center = [0, 2], radius = 2, spin = 0.1 }";
    let lifted = end(drum, "damping = 60, friction = 2, rolling = 0.5");
    assert_near(libm::atan2(lifted.position.x, 2.0 - lifted.position.y), 0.225, 2e-3);
}

#[test]
fn a_paddle_strikes_with_the_speed_of_the_point_that_it_touches() {
    let text = "precision = 'f64'\nintegrator = 'leapfrog'\ndt = 1e-5\nsteps = 5000
        walls = [{ points = [[1, 1], [9, 1]], at = [1, 1], spin = 0.5 }]
        bodies = [{ rows = [{ radius = 0.5, x = 5, y = 1.501 }] }]\nforces = [{ type = 'contact', stiffness = 1e6 }]";
    assert_near(last_state(&scene(text)).bodies[0].velocity.y, 2.0 * 0.5 * 4.0, 1e-2);
}

#[test]
fn a_chain_from_code_is_the_chain_of_a_file_and_is_written_back() {
    let read = scene(
        "dt = 0.1\nforces = [{ type = 'contact', stiffness = 1 }]\nwalls = [{ normal = [0, 2] }, { points = [[0, 0], [1, 2]], spin = 3 }]",
    );
    let mut settings = read.settings().clone();
    settings.walls.pop();
    settings.wall_points.clear();
    settings.add_chain([dvec2(0.0, 0.0), dvec2(1.0, 2.0)]).spin = 3.0;
    assert_eq!(&settings, read.settings());
    let text = Scene::text_of(read.state(), &read.rules(), read.view(), "none.csv");
    assert_eq!(Scene::parse_with(&text, &["bodies=[]"]).unwrap().settings(), &settings);
}

#[test]
fn a_wall_that_cannot_work_is_refused() {
    let with = |walls: &str| {
        refusal(&format!("dt = 0.1\nforces = [{{ type = 'contact', stiffness = 1 }}]\nwalls = [{walls}]"))
    };
    assert_says(&with("{ at = [0, 1] }"), &["line 3", "walls.0.normal", "`points`"]);
    assert_says(&with("{ normal = [0, 1], points = [[0, 0], [1, 0]] }"), &["walls.0.normal", "either"]);
    assert_says(&with("{ points = [[0, 0]] }"), &["walls.0.points", "two or more"]);
    assert_says(&with("{ points = [[0, 0], [1, 0], [1, 0]] }"), &["walls.0.points.2", "same"]);
    assert_says(
        &with(&format!("{{ points = {:?} }}", Vec::from_iter((0..1025).map(|x| [x, 0])))),
        &["1025", "1024"],
    );
    assert_says(&refusal("dt = 0.1\nwalls = [{ normal = [0, 1] }]"), &["walls", "contact"]);
    assert_says(
        &refusal("dt = 0.1\narena = { shape = 'ball', radius = 1, spin = 1 }"),
        &["arena", "contact"],
    );
    let behind = falling("walls = [{ normal = [0, -1] }]", "{ y = 1 }", "", 1);
    assert_says(&behind.warnings().concat(), &["walls.0", "away from its normal"]);
}
