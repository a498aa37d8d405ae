//! The adaptive Gauss-Radau integrator. What REBOUND's IAS15 finds is printed by `benches/peers/run orbits`.

use motes::{BackendKind, ForceLaw, Number, Particle, Scene, Simulation, Vector, measure};

use crate::wisdom_holman::{GIANTS_AT_LAST, OUTER_PLANETS};
use crate::{assert_near, assert_says, last_state, refusal, scene};

const HEAD: &str = "precision = 'f64'\nintegrator = 'radau'\n";

#[test]
fn the_outer_planets_keep_their_energy_for_10_000_orbits_of_jupiter() {
    // A hundred steps are the scene's 100,000 years, and 119 are 10,000 orbits.
    let scene = Scene::parse_with(OUTER_PLANETS, &["integrator=radau", "dt=365250.025"]).unwrap();
    let (mut simulation, first) =
        (Simulation::new(&scene).unwrap(), measure::energy(scene.state(), &scene.rules()));
    for step in 1..=119 {
        simulation.step(1).unwrap();
        let state = simulation.state().unwrap();
        assert_near(measure::energy(&state, &scene.rules()) / first - 1.0, 0.0, 1e-13);
        for (planet, expected) in state.bodies[1..].iter().zip(GIANTS_AT_LAST).filter(|_| step == 100) {
            assert_near(planet.position.distance(expected.into()), 0.0, 1e-5);
        }
    }
}

#[test]
fn the_error_of_the_energy_has_no_trend() {
    // A trend would have one sign in every copy, where rounding has either.
    let errors = Vec::from_iter((0..16).map(|copy| {
        let changes =
            ["integrator=radau", "dt=4e5", "steps=10", &format!("bodies.1.rows.0.anomaly={}", 20 * copy)];
        let scene = Scene::parse_with(OUTER_PLANETS, &changes).unwrap();
        measure::energy(&last_state(&scene), &scene.rules()) / measure::energy(scene.state(), &scene.rules())
            - 1.0
    }));
    let (sum, squares) =
        errors.iter().fold((0.0, 0.0), |(sum, squares), error| (sum + error, squares + error * error));
    assert!(sum.abs() < 2.5 * f64::sqrt(squares), "{errors:?}");
}

#[test]
fn a_kozai_triple_reaches_the_eccentricity_that_ias15_finds() {
    let scene = scene(include_str!("../scenes/kozai.toml"));
    let mut simulation = Simulation::new(&scene).unwrap();
    let eccentricity = |_| {
        simulation.step(1).unwrap();
        measure::elements(&simulation.state().unwrap(), &scene.rules())[1].unwrap().e
    };
    assert_near((0..scene.steps()).map(eccentricity).fold(0.0, f64::max), 0.978_337, 1e-5);
}

#[test]
fn a_damped_spring_is_followed_to_rounding_however_stiff_its_friction() {
    for rate in [0.3, 400.0f64] {
        let forces = format!(
            "forces = [{{ type = 'leash', radius = 0, stiffness = 4 }}, {{ type = 'drag', rate = {rate} }}]"
        );
        let end = last_state(&scene(&format!(
            "{HEAD}dt = 5\nsteps = 2\n{forces}\nbodies = [{{ rows = [{{ vx = 1 }}] }}]"
        )));
        let (half, time) = (rate / 2.0, 10.0);
        let root = (half * half - 4.0).abs().sqrt();
        let expected = match half < 2.0 {
            true => (-half * time).exp() * (root * time).sin() / root,
            false => (-4.0 / (half + root) * time).exp() / (2.0 * root),
        };
        assert_near(end.bodies[0].position.x / expected, 1.0, 1e-12);
    }
}

#[test]
fn a_force_of_your_own_sees_the_time_of_each_node() {
    struct Ramp;

    impl ForceLaw for Ramp {
        const NAME: &'static str = "ramp";

        fn force<N: Number, const D: usize>(&self, _: &Particle<N, D>, time: N) -> Vector<N, D> {
            Vector::new(time * time * time, N::zero(), N::zero())
        }
    }
    let scene = scene(&format!("{HEAD}dt = 1\nbodies = [{{ rows = [{{}}] }}]"));
    let mut simulation = Simulation::builder(&scene).custom_forces(Ramp).build().unwrap();
    simulation.step(2).unwrap();
    assert_near(simulation.state().unwrap().bodies[0].position.x, 32.0 / 20.0, 1e-14);
}

#[test]
fn it_passes_the_kink_of_a_leash() {
    // Out to the leash, half a period of the spring, and back to the middle.
    let scene = scene(&format!(
        "{HEAD}dt = {}\nsteps = 1\nforces = [{{ type = 'leash', radius = 1, stiffness = 1 }}]\nbodies = [{{ rows = [{{ vx = 1 }}] }}]",
        2.0 + std::f64::consts::PI
    ));
    let body = last_state(&scene).bodies[0];
    assert_near(body.position.x, 0.0, 1e-5);
    assert_near(body.velocity.x, -1.0, 1e-5);
}

#[test]
fn the_error_falls_with_the_tolerance() {
    let error = |tolerance: f64| {
        let text = format!(
            "{HEAD}tolerance = {tolerance}\ndt = {}\nsteps = 1\nforces = [{{ type = 'attractor', mass = 1 }}]
            bodies = [{{ primary = 'attractor', rows = [{{ a = 1, e = 0.9 }}] }}]",
            20.0 * std::f64::consts::TAU
        );
        last_state(&scene(&text)).bodies[0].position.y.abs()
    };
    let errors = [1e-3, 1e-5, 1e-9].map(error);
    assert!(errors[0] > 100.0 * errors[1] && errors[0] < 1e-3 && errors[2] < 1e-10, "{errors:?}");
}

#[test]
fn bodies_that_meet_in_the_middle_of_a_step_merge() {
    for backend in [BackendKind::Cpu, BackendKind::Embedded] {
        for (miss, left) in [(0.0015, 1), (0.0025, 2)] {
            let scene = scene(&format!(
                "{HEAD}dt = 100\ncollisions = {{ type = 'merge' }}\n[[bodies]]\nradius = 0.001
                rows = [{{ x = -7, vx = 1 }}, {{ x = 7, y = {miss}, vx = -1, mass = 3 }}, {{ x = -3, y = -4, vy = 1, tracer = true }}]"
            ));
            let mut simulation = Simulation::builder(&scene).hardware(backend.into()).build().unwrap();
            simulation.step(1).unwrap();
            let state = simulation.state().unwrap();
            assert_eq!(state.bodies.len(), left);
            assert_near(measure::center_of_mass(&state).x, 3.5 - 50.0, 1e-12);
        }
    }
}

#[test]
fn points_that_collide_are_a_blow_up_that_names_one() {
    let scene = scene(&format!(
        "{HEAD}dt = 5\nforces = [{{ type = 'gravity' }}]\nbodies = [{{ rows = [{{ y = 90 }}, {{ x = -1 }}, {{ x = 1 }}] }}]"
    ));
    for backend in [BackendKind::Cpu, BackendKind::Embedded] {
        let error =
            Simulation::builder(&scene).hardware(backend.into()).build().unwrap().step(1).unwrap_err();
        assert_says(&error.to_string(), &["body 1 blew up in step 1", "softening"]);
    }
}

#[test]
fn what_it_cannot_do_is_refused() {
    assert_says(&refusal("dt = 1\nintegrator = 'radau'"), &["integrator", "f64"]);
    for (keys, place) in [
        ("tolerance = 0.1", "tolerance"),
        ("forces = [{ type = 'contact', stiffness = 1 }]", "forces.0"),
        ("arena = { shape = 'ball', radius = 1 }", "arena"),
        ("forces = [{ type = 'gravity', solver = 'pyramid' }]", "forces.0.solver"),
        ("forces = [{ type = 'gravity' }]\nbodies = [{ shape = 'disc', count = 3000 }]", "forces.0.solver"),
    ] {
        assert_says(&refusal(&format!("{HEAD}dt = 1\n{keys}")), &[place]);
    }
    assert_says(&scene("dt = 1\ntolerance = 1e-6").warnings().concat(), &["tolerance", "radau"]);
}

#[test]
fn a_body_that_drag_has_brought_to_rest_costs_few_substeps() {
    struct Counter(std::sync::atomic::AtomicU64);
    impl ForceLaw for Counter {
        const NAME: &'static str = "counter";

        fn force<N: Number, const D: usize>(&self, _: &Particle<N, D>, _: N) -> Vector<N, D> {
            let sums = self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            assert!(sums < 300_000, "it crawls");
            Vector::zero()
        }
    }
    let well = "{ type = 'attractor', at = [-0.74095876, -0.29105307], mass = 300, softening = { type = 'plummer', length = 0.5 } }";
    let text = format!(
        "{HEAD}dt = 0.125\nforces = [{well}, {{ type = 'drag', rate = 7.7 }}]\nbodies = [{{ rows = [{{ vy = 1 }}] }}]"
    );
    let scene = scene(&text);
    let builder = Simulation::builder(&scene).custom_forces(Counter(0.into()));
    let mut simulation = builder.hardware(BackendKind::Embedded.into()).build().unwrap();
    simulation.step(160).unwrap();
    let rest = simulation.state().unwrap().bodies[0].position;
    assert_near(rest.distance([-0.74095876, -0.29105307, 0.0].into()), 0.0, 1e-14);
}
