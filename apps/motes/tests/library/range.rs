//! In any units a scene is right, or refused with a message that names f64.

use std::f64::consts::FRAC_PI_2;

use motes::Scene;

use crate::{assert_near, assert_says, last_state, refusal, scene};

/// A quarter of a circular orbit, with these units of length, time and mass.
fn orbit(precision: &str, force: &str, [length, time, mass]: [f64; 3]) -> String {
    let (dt, speed, light) = (FRAC_PI_2 * time / 100.0, length / time, 1e-6 * mass);
    let gm = length * speed * speed;
    let (constant, k, charge) = (gm / mass, gm * light / (mass * mass), mass);
    let force = match force {
        "gravity" => format!("type = 'gravity', g = {constant:e}"),
        "attractor" => format!("type = 'attractor', mass = {gm:e}"),
        _ => format!("type = 'coulomb', k = {k:e}"),
    };
    format!(
        "precision = '{precision}'\nintegrator = 'leapfrog'\nsteps = 100\ndt = {dt:e}\nforces = [{{ {force} }}]
        [[bodies]]
        rows = [{{ mass = {mass:e}, charge = {charge:e} }},
            {{ x = {length:e}, vy = {speed:e}, mass = {light:e}, charge = -{charge:e} }}]"
    )
}

#[test]
fn an_orbit_in_any_units_is_right_or_refused() {
    let units = [1e-30, 1e-12, 1e-8, 1e-4, 1.0, 1e4, 1e8, 1e12, 1e30];
    let mut accepted = 0;
    for (index, force) in
        (0..729).flat_map(|index| ["gravity", "attractor", "coulomb"].map(|force| (index, force)))
    {
        let units = [units[index % 9], units[index / 9 % 9], units[index / 81]];
        let text = orbit("f32", force, units);
        match Scene::parse(&text) {
            Ok(scene) => {
                let end = last_state(&scene).bodies[1].position / units[0];
                assert!(end.x.abs() < 1e-3 && (end.y - 1.0).abs() < 1e-3, "ended at {end}:\n{text}");
                accepted += 1;
            }
            Err(error) => assert_says(&error.to_string(), &["f64"]),
        }
    }
    assert!(accepted > 150, "only {accepted} were accepted");
}

#[test]
fn planets_and_electrons_in_si_run_in_f64() {
    for (force, units) in [("gravity", [1.5e11, 5e6, 2e30]), ("coulomb", [5.3e-11, 2.4e-17, 9e-25])] {
        assert_says(&refusal(&orbit("f32", force, units)), &["line", "precision = \"f64\""]);
        assert_near(
            last_state(&scene(&orbit("f64", force, units))).bodies[1].position.y / units[0],
            1.0,
            1e-3,
        );
    }
}

#[test]
fn a_push_that_the_flush_would_eat_is_refused() {
    let text = "dt = 1e-6\nsteps = 1e12\nbodies = [{ rows = [{ x = 1 }] }]\nforces = [{ type = 'wind', force = [1e-13, 0] }]";
    assert_says(&refusal(text), &["change of velocity", "f64"]);
}

#[test]
fn a_drag_whose_force_would_fade_into_the_subnormals_is_refused() {
    let text = "dt = 1e5\nforces = [{ type = 'drag', rate = 1e-6 }]\nbodies = [{ rows = [{ x = 1, vx = 1e-3, mass = 1e-15 }] }]";
    assert_says(&refusal(text), &["rate times the least mass", "f64"]);
    scene(&text.replace("1e-15", "1e-11"));
}

#[test]
fn a_stray_tiny_coordinate_is_fine() {
    for rows in ["{ x = 1e-17, y = 1, vx = 1, vy = 6e-17 }, { x = 1e-17 }", "{ x = 1e-17, vy = 1 }"] {
        let text = format!("dt = 0.01\nbodies = [{{ rows = [{rows}] }}]\nforces = [{{ type = 'gravity' }}]");
        assert_eq!(scene(&text).warnings(), [""; 0]);
    }
}

#[test]
fn small_things_far_from_the_origin_get_a_warning() {
    let text =
        "dt = 0.001\nbodies = [{ rows = [{ x = 1e6, vx = 1, radius = 0.1 }] }]\ncollisions.type = 'merge'";
    assert_says(&scene(text).warnings().join("\n"), &["a radius", "a step's move", "f64"]);
    assert_eq!(Scene::parse_with(text, &["precision=f64"]).unwrap().warnings(), [""; 0]);
}
