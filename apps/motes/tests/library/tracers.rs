//! Tracers feel forces, and act on nothing.

use std::fs;

use motes::glam::DVec3;
use motes::{BackendKind, Body, Column, Scene, Simulation, State, measure};

use crate::{assert_near, assert_says, last_state, refusal, scene};

const DUST: &str = "[[bodies]]\nid = 0\nshape = 'disc'\ncount = 2100\nouter = 1.3\ntracer = true\nmass = 50\ncharge = -1\nradius = 0.02\n";

fn last_on(scene: &Scene, backend: BackendKind) -> State {
    let mut simulation = Simulation::builder(scene).hardware(backend.into()).build().unwrap();
    simulation.step(scene.steps()).unwrap();
    simulation.state().unwrap()
}

#[test]
fn any_number_of_tracers_leaves_the_other_bodies_bits_alone() {
    let gravity = "{ type = 'gravity', softening = { type = 'plummer', length = 0.02 }";
    for (count, laws) in [
        (
            40,
            format!(
                "integrator = 'wisdom-holman'\nforces = [{gravity} }}]\ncollisions = {{ type = 'merge' }}"
            ),
        ),
        (
            300,
            format!("forces = [{gravity}, solver = 'pyramid' }}, {{ type = 'contact', stiffness = 900 }}]"),
        ),
        (2100, format!("integrator = 'wisdom-holman'\nforces = [{gravity}, solver = 'multipole' }}]")),
        (40, "forces = [{ type = 'coulomb', k = 1e-3 }]\ncharges = { recombine = 0.1 }".into()),
    ] {
        let bodies = format!(
            "[[bodies]]\nid = 5000\nshape = 'disc'\ncount = {count}\ntotal_mass = 1\ncover = 0.1\ncharge = 1"
        );
        let [alone, among] =
            ["", DUST].map(|dust| scene(&format!("dt = 0.01\nsteps = 3\n{laws}\n{bodies}\n{dust}")));
        let expected = last_state(&alone);
        for backend in [BackendKind::Cpu, BackendKind::Gpu, BackendKind::Embedded] {
            let found = last_on(&among, backend);
            let (tracers, others): (Vec<Body>, _) = found.bodies.iter().partition(|body| body.tracer);
            assert!(others == expected.bodies, "{backend}: {laws}");
            assert!(!tracers.is_empty() && tracers.iter().all(|tracer| tracer.velocity != DVec3::ZERO));
            assert_eq!(
                measure::Energies::of(&found, &among.rules()),
                measure::Energies::of(&expected, &alone.rules())
            );
            assert_eq!(measure::center_of_mass(&found), measure::center_of_mass(&expected));
            assert_eq!(measure::clumps(&found, &among.rules()), measure::clumps(&expected, &alone.rules()));
        }
    }
}

#[test]
fn a_tracer_feels_the_exact_sum_whatever_the_solver() {
    let text = format!(
        "dt = 1\nprecision = 'f64'\nforces = [{{ type = 'gravity', solver = 'pyramid', theta = 1 }}]\n{DUST}[[bodies]]\nshape = 'ring'\ncount = 200"
    );
    let scene = scene(&text);
    let (tracers, sources) = scene.state().bodies.split_at(2100);
    for (tracer, force) in tracers.iter().zip(Simulation::new(&scene).unwrap().net_forces().unwrap()) {
        let pull = |source: &Body| {
            (source.position - tracer.position) / source.position.distance(tracer.position).powi(3)
        };
        let expected = sources.iter().map(pull).sum::<DVec3>() * tracer.mass;
        assert!(force.distance(expected) < 1e-11 * expected.length());
    }
}

#[test]
fn the_touching_body_of_lowest_id_absorbs_a_tracer_and_stays_as_it_was() {
    let scene = scene(
        "dt = 0.01\nsteps = 1\ncollisions = { type = 'merge' }\n[[bodies]]\nrows = [
            { tracer = true, radius = 0.6, vy = 2, mass = 99, charge = 3 }, { x = 1, radius = 0.5 },
            { x = -0.7, radius = 0.5, mass = 9 }, { y = 5, radius = 1, tracer = true }, { y = 5, radius = 1, tracer = true }]",
    );
    for backend in [BackendKind::Cpu, BackendKind::Gpu, BackendKind::Embedded] {
        let mut simulation = Simulation::builder(&scene).hardware(backend.into()).build().unwrap();
        simulation.keep_events(true);
        simulation.step(1).unwrap();
        let events =
            Vec::from_iter(simulation.take_events().into_iter().map(|event| (event.ids, event.speed)));
        assert_eq!(events, [([1, 0], 2.0)]);
        assert_eq!(simulation.state().unwrap().bodies, scene.state().bodies[1..]);
        assert_eq!(simulation.progress().merged, 1);
    }
}

#[test]
fn only_a_tracer_may_be_given_a_mass_of_zero() {
    let folder = tempfile::tempdir().unwrap();
    let table = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        format!("file = {:?}", folder.path().join(name))
    };
    let (mixed, plain) =
        (table("mixed.csv", "x,mass,tracer\n1,0,1\n2,0,0\n"), table("plain.csv", "x,mass\n1,0\n"));
    for group in
        ["rows = [{ mass = 0 }]", "mass = 0\nrows = [{}]", "mass = 0\nshape = 'disc'\ncount = 2", &plain]
    {
        assert_says(&refusal(&format!("dt = 1\n[[bodies]]\n{group}")), &["mass", "`tracer`"]);
        let bodies = scene(&format!("dt = 1\n[[bodies]]\ntracer = true\n{group}")).state().bodies.clone();
        assert!(bodies.iter().all(|body| body.tracer && Column::Mass.get(body) == 1.0), "{group}");
    }
    assert_says(&refusal(&format!("dt = 1\n[[bodies]]\n{mixed}")), &["row 2", "`tracer`"]);
    assert_says(
        &refusal("dt = 1\nemitters = [{ every = 1, body = { mass = 0 } }]"),
        &["emitters.0", "`tracer`"],
    );
    assert_says(
        &refusal(
            "dt = 1\ncollisions = { type = 'solid' }\nbodies = [{ rows = [{ hx = 1, hy = 1, tracer = true }] }]",
        ),
        &["solid", "tracer"],
    );
}

#[test]
fn a_tracer_has_no_mass_in_its_orbit_or_in_the_centre_of_mass() {
    let scene = scene(
        "dt = 0.001\nprecision = 'f64'\nbarycentric = true\nforces = [{ type = 'gravity' }]
        bodies = [{ rows = [{ x = 3, mass = 4 }] }, { primary = 0, rows = [{ a = 1, mass = 1000, tracer = true }] }]",
    );
    let [star, tracer] = scene.state().bodies[..] else { panic!("two bodies") };
    assert_eq!((star.position, star.velocity, tracer.velocity.y), (DVec3::ZERO, DVec3::ZERO, 2.0));
    assert_near(measure::elements(scene.state(), &scene.rules())[1].unwrap().a, 1.0, 1e-15);
}

#[test]
fn a_step_too_long_for_a_tracers_pericentre_gets_a_warning() {
    let comet = Scene::load_with("comet", &["integrator=leapfrog"]).unwrap();
    assert_says(&comet.accuracy_warnings().concat(), &["body 3", "pericentre", "radau"]);
}
