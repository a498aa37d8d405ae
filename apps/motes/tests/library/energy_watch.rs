//! A run whose energy goes wrong says so, and a sound one stays quiet.

use motes::run::{Plan, Run};
use motes::{ErrorKind, Scene, Simulation};

use crate::{assert_says, scene};

/// The bodies pass at a distance of 0.0004 in step 500.
const CLOSE_PASS: &str = "dt = 0.001571739\nintegrator = 'leapfrog'\nforces = [{ type = 'gravity' }]
    bodies = [{ rows = [{ x = -0.5, vy = -0.02 }, { x = 0.5, vy = 0.02 }] }]\n";
const CIRCLE: &str = "dt = 0.01\nintegrator = 'leapfrog'\nforces = [{ type = 'attractor', mass = 1 }]
    bodies = [{ rows = [{ x = 1, vy = 1 }] }]\n";

fn start(scene: &Scene) -> Run {
    Run::start(Simulation::new(scene).unwrap(), Plan::new(scene)).unwrap()
}

fn finish(mut run: Run, most: u64) -> String {
    while !run.is_done() {
        run.advance(most).unwrap();
    }
    run.conclude().unwrap().warnings.join("\n")
}

fn warnings(text: &str, overrides: &[&str]) -> String {
    finish(start(&Scene::parse_with(text, overrides).unwrap()), u64::MAX)
}

#[test]
fn a_close_pass_is_named_with_its_time_and_a_cure_that_works() {
    let said = warnings(CLOSE_PASS, &[]);
    assert_says(&said, &["energy rose", "between steps 495 and 510", "softening"]);
    assert_eq!(finish(start(&scene(CLOSE_PASS)), 7), said, "batches make no difference");
    assert_eq!(warnings(CLOSE_PASS, &["forces.0.softening={ type = 'plummer', length = 0.05 }"]), "");
}

#[test]
fn nothing_that_takes_or_brings_energy_hides_a_close_pass() {
    for extra in [
        "forces.1={ type = 'drag', rate = 0.001 }",
        "escape.radius=5",
        "collisions.type=merge",
        "emitters=[{ every = 100, body = { y = 50, vy = 9, mass = 1e-6 } }]",
        "bodies.1={ shape = 'ring', count = 600, inner = 90, outer = 99, mass = 1e-9 }",
    ] {
        assert_says(&warnings(CLOSE_PASS, &[extra]), &["energy rose"]);
    }
}

#[test]
fn a_slow_loss_is_named_unless_something_dissipates() {
    let ball = "dt = 0.01\nsteps = 3000\nbodies = [{ rows = [{ y = 1 }] }]\nforces = [{ type = 'weight', acceleration = [0, -1] }]
        arena = { shape = 'box', min = [-1, 0], max = [1, 2] }";
    assert_says(&warnings(ball, &[]), &["energy fell", "little by little", "leapfrog"]);
    assert_eq!(warnings(ball, &["integrator=leapfrog"]), "");
    assert_eq!(warnings(ball, &["arena.restitution=0.5"]), "");
}

#[test]
fn the_first_steps_of_a_fall_are_no_error() {
    let fall = "dt = 0.1\nbodies = [{ rows = [{}] }]\nforces = [{ type = 'weight', acceleration = [0, -1] }]";
    for steps in ["steps=1", "steps=5", "steps=200"] {
        assert_eq!(warnings(fall, &[steps]), "");
    }
}

#[test]
fn what_comes_and_goes_is_no_error() {
    let soft = "softening = { type = 'plummer', length = 0.05 }";
    for world in [
        format!("bodies = [{{ rows = [{{ x = -0.5 }}, {{ x = 0.5 }}], radius = 0.05 }}]\nforces = [{{ type = 'gravity', {soft} }}]\ncollisions.type = 'merge'"),
        format!("bodies = [{{ shape = 'disc', count = 60, total_mass = 1, radius = 0.02 }}]\nforces = [{{ type = 'gravity', {soft} }}]\ncollisions.type = 'merge'"),
        format!("bodies = [{{ shape = 'disc', count = 30, total_mass = 1, dispersion = 1 }}]\nforces = [{{ type = 'gravity', {soft} }}]\nescape.radius = 1.5"),
        format!("bodies = [{{ rows = [{{ charge = 1 }}, {{ x = 1, charge = -1 }}] }}]\nforces = [{{ type = 'coulomb', {soft} }}]\ncharges.recombine = 0.1"),
        format!("emitters = [{{ every = 90, body = {{ charge = 1, vx = 1 }} }}]\nforces = [{{ type = 'coulomb', {soft} }}]\nescape.radius = 3"),
        "emitters = [{ every = 7, body.vy = 3 }]\nforces = [{ type = 'weight', acceleration = [0, -9] }]\nescape.radius = 2".into(),
        "bodies = [{ rows = [{ vx = 1, fixed = true }, { x = 1 }], radius = 0.1 }]\nforces = [{ type = 'contact', stiffness = 1e4 }]".into(),
        "bodies = [{ rows = [{ x = 1 }] }]\nforces = [{ type = 'gas', rate = 1, gm = 1 }]".into(),
    ] {
        assert_eq!(warnings(&format!("dt = 0.001\nsteps = 3000\nintegrator = 'leapfrog'\n{world}"), &[]), "", "{world}");
    }
}

#[test]
fn an_edit_is_no_error_and_the_watch_goes_on_after_it() {
    let edited = |speed: f64| {
        let mut run = start(&scene(CIRCLE));
        run.advance(1).unwrap();
        let mut body = run.simulation_mut().body(0).unwrap().unwrap();
        body.velocity *= speed;
        run.simulation_mut().set_body(body).unwrap();
        finish(run, u64::MAX)
    };
    assert_eq!(edited(1.3), "");
    assert_says(&edited(0.05), &["energy", "attractor"]);
}

#[test]
fn a_strict_run_ends_at_the_warning() {
    let scene = scene(CLOSE_PASS);
    let mut plan = Plan::new(&scene);
    plan.strict = true;
    let mut run = Run::start(Simulation::new(&scene).unwrap(), plan).unwrap();
    let error = (0..1000).find_map(|_| run.advance(u64::MAX).err()).unwrap();
    assert_eq!((error.kind(), run.simulation().progress().step), (ErrorKind::Run, 510));
}

#[test]
fn a_flight_so_long_that_its_moves_round_away_is_named() {
    let flight = "dt = 1\nsteps = 3e6\nbodies = [{ rows = [{ vx = 0.1 }] }]";
    assert_says(&warnings(flight, &[]), &["move", "f64"]);
}
