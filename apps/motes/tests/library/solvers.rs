//! The multipole solver and multirate gravity, as a scene meets them.

use motes::files::Checkpoint;
use motes::{Scene, Simulation, measure};

use crate::{assert_near, assert_says, last_state, refusal, scene};

const BINARY: &str = "integrator = 'leapfrog'\ndt = 0.002\nsteps = 21000\nprecision = 'f64'
    bodies = [{ rows = [{ x = 0.5, vy = 0.4 }, { x = -0.5, vy = -0.4 }], mass = 0.5 }]
    forces = [{ type = 'gravity', every = 7 }]";

fn with(text: &str, overrides: &[&str]) -> Scene {
    Scene::parse_with(text, overrides).unwrap()
}

#[test]
fn an_odd_pace_is_leapfrog_with_a_step_that_many_times_as_long() {
    let [paced, long] =
        [&[][..], &["forces.0.every=1", "dt=0.014", "steps=3000"]].map(|set| last_state(&with(BINARY, set)));
    assert!(paced.bodies[0].position.distance(long.bodies[0].position) < 1e-9);
    assert!(paced.bodies[0].velocity.distance(long.bodies[0].velocity) < 1e-9);
}

#[test]
fn the_kick_falls_in_the_middle_step_and_net_forces_are_not_scaled() {
    let mut simulation = Simulation::new(&with(BINARY, &["forces.0.every=4", "integrator=euler"])).unwrap();
    assert_near(simulation.net_forces().unwrap()[0].x, -0.25, 1e-12);
    let kicked = |_| {
        let before = simulation.body(0).unwrap().unwrap().velocity;
        simulation.step(1).unwrap();
        simulation.body(0).unwrap().unwrap().velocity != before
    };
    assert_eq!([0; 8].map(kicked), [false, false, true, false, false, false, true, false]);
}

#[test]
fn a_checkpoint_between_kicks_resumes_exactly() {
    let scene = with(BINARY, &["steps=20"]);
    for step in 0..8 {
        let [mut first, mut second] = [(); 2].map(|()| Simulation::new(&scene).unwrap());
        first.step(step).unwrap();
        second.resume(&Checkpoint::from_bytes(&first.checkpoint().unwrap().to_bytes()).unwrap()).unwrap();
        second.step(20 - step).unwrap();
        assert_eq!(second.state().unwrap(), last_state(&scene));
    }
}

#[test]
fn what_is_unwise_is_warned_of_and_what_cannot_work_is_refused() {
    let warnings = |text, overrides| with(text, overrides).warnings().join("\n");
    assert_eq!(warnings(BINARY, &[]), "");
    assert_says(&warnings(BINARY, &["forces.0.every=8"]), &["forces.0.every", "7 or 9"]);
    assert_says(&warnings(BINARY, &["forces.0.every=901"]), &["forces.0.every", "too long"]);
    assert_says(&warnings(BINARY, &["forces.0.tolerance=1e-4"]), &["no effect", "multipole"]);
    let fine = ["forces.0.solver=multipole", "forces.0.tolerance=1e-6", "precision=f32", "steps=10"];
    assert_says(&warnings(BINARY, &fine), &["forces.0.tolerance", "f64"]);
    assert_says(&refusal(&BINARY.replace("leapfrog", "yoshida4")), &["forces.0.every", "yoshida4"]);
    assert_says(&refusal(&BINARY.replace("every = 7", "every = 0")), &["forces.0.every"]);
    assert_says(&refusal(&BINARY.replace("every = 7", "tolerance = 0.1")), &["forces.0.tolerance", "1e-2"]);

    let star = "dt = 0.001\nforces = [{ type = 'gravity' }]
        bodies = [{ shape = 'ring', count = 2048, mass = 1e-6, orbit = 1 }, { rows = [{ mass = 1 }] }]";
    assert_says(&warnings(star, &[]), &["forces.0.solver", "body 2048", "multipole"]);
    for quiet in [&["forces.0.solver=multipole"], &["bodies.0.count=2047"], &["bodies.1.rows.0.mass=1e-4"]] {
        assert!(!warnings(star, quiet).contains("outweighs"), "{quiet:?}");
    }
}

/// A giant's pull on its star is all that moves the star, so an error of the tree would show at once.
#[test]
fn light_bodies_do_not_disturb_the_dominant_ones() {
    let system = |rocks: usize| {
        last_state(&scene(&format!(
            "dimensions = 3\nprecision = 'f64'\nintegrator = 'leapfrog'\ndt = 0.5\nsteps = 100
            forces = [{{ type = 'gravity', solver = 'multipole' }}]
            bodies = [{{ rows = [{{ mass = 1 }}, {{ x = 5, vy = 0.45, mass = 1e-3 }}, {{ y = 9, vx = -0.33, mass = 3e-4 }}] }},
                {{ shape = 'ring', count = {rocks}, inner = 30, outer = 50, thickness = 3, mass = 1e-18, orbit = 1 }}]"
        )))
    };
    let [few, many] = [1, 3000].map(system);
    (0..3).for_each(|id| assert!(few.bodies[id].position.distance(many.bodies[id].position) < 1e-11));
}

#[test]
fn a_sphere_keeps_its_energy_and_its_momentum() {
    let scene =
        Scene::load_with("galaxy", &["bodies.0.count=3000", "steps=300", "forces.0.solver=multipole"])
            .unwrap();
    let (first, last, rules) = (scene.state(), &last_state(&scene), scene.rules());
    assert_near(measure::energy(last, &rules) / measure::energy(first, &rules), 1.0, 1e-3);
    assert!(measure::momentum(last).distance(measure::momentum(first)) < 1e-7);
}
