//! Charges in magnetic fields, against the analytic motions.

use motes::glam::DVec3;
use motes::{Scene, Simulation};

use crate::{assert_near, assert_says, last_state, refusal, scene};

fn ion(integrator: &str, dt: f64, steps: u64, forces: &str) -> Scene {
    scene(&format!(
        "dimensions = 3\nprecision = \"f64\"\nintegrator = {integrator:?}\ndt = {dt}\nsteps = {steps}\n\
         bodies = [{{ rows = [{{ vx = 1, vz = 0.5, mass = 2, charge = -3 }}] }}]\nforces = [{forces}]"
    ))
}

#[test]
fn the_speed_is_kept_however_long_the_step() {
    let fields = r#"{ type = "magnetic", field = [1, -2, 0.5] }, { type = "formula", magnetic_field = ["cos(y)", "t", 1] }"#;
    for integrator in ["euler", "leapfrog", "yoshida4"] {
        let end = last_state(&ion(integrator, 0.7, 1000, fields)).bodies[0];
        assert_near(end.velocity.length_squared(), 1.25, 1e-10);
    }
}

#[test]
fn a_helix_is_followed_to_the_order_of_the_integrator() {
    // It turns anticlockwise, at |q| B / m.
    let exact = DVec3::new(3f64.sin() / 3.0, (1.0 - 3f64.cos()) / 3.0, 0.5);
    let error = |integrator, steps: u64| {
        let scene = ion(integrator, 1.0 / steps as f64, steps, r#"{ type = "magnetic", field = [0, 0, 2] }"#);
        last_state(&scene).bodies[0].position.distance(exact)
    };
    assert_near(error("leapfrog", 50) / error("leapfrog", 100), 4.0, 0.1);
    assert_near(error("yoshida4", 50) / error("yoshida4", 100), 16.0, 0.5);
    assert!(error("radau", 2) < 1e-13);
}

#[test]
fn crossed_fields_leave_the_drift_velocity_as_it_is() {
    // E × B / B² is 1 along x.
    let fields = r#"{ type = "magnetic", field = [0, 0, 2] }, { type = "electric", field = [0, 2, 0] }"#;
    let end = last_state(&ion("leapfrog", 0.5, 100, fields)).bodies[0];
    assert!(end.velocity.distance(DVec3::new(1.0, 0.0, 0.5)) < 1e-12, "{end:?}");
}

#[test]
fn the_bottle_turns_an_ion_back_where_its_moment_says() {
    let mut simulation = Simulation::new(&Scene::load("magnetic-bottle").unwrap()).unwrap();
    let farthest =
        (0..240).map(|_| simulation.step(10).and_then(|()| simulation.body(0)).unwrap().unwrap().position.x);
    // 1 + (x / 2)² = 1 / sin² of the first angle.
    assert_near(farthest.fold(0.0, f64::max), 2.0 * 0.5 / 0.87, 0.03);
    assert_eq!(simulation.progress().escaped, 1);
}

#[test]
fn a_flat_field_is_one_number() {
    let flat = |field| format!("dt = 1\nforces = [{{ type = \"magnetic\", field = {field} }}]");
    assert_says(&refusal(&flat("[0, 1]")), &["forces.0.field", "one number, along z"]);
    assert_says(&refusal(&format!("dimensions = 3\n{}", flat("1"))), &["a list of 3 numbers"]);
}
