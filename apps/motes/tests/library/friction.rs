//! Spin and friction, against analytic results and conserved quantities.

use motes::files::Checkpoint;
use motes::glam::{DQuat, DVec3, dvec3};
use motes::measure::{self, Energies};
use motes::{BackendKind, Body, Contact, Force, Integrator, Partner, Precision, Scene, Simulation};
use motes_embedded::motes_core::{Backend, Fault};
use motes_embedded::{Lack, Plan};

use crate::{assert_near, assert_says, last_state, refusal, scene};

/// One grain of radius 0.5 that rests on a floor, under a weight that may be tilted.
fn on_a_floor(dimensions: usize, grain: &str, slope: f64, contact: &str, floor: &str) -> Scene {
    let z = if dimensions == 3 { ", 0" } else { "" };
    scene(&format!(
        "dimensions = {dimensions}\nprecision = 'f64'\ndt = 0.0005\nsteps = 4000\n{}
        bodies = [{{ rows = [{{ radius = 0.5, y = 0.4995, {grain} }}] }}{}]
        forces = [
            {{ type = 'weight', acceleration = [{}, -10{z}] }},
            {{ type = 'contact', stiffness = 1e4, damping = 60, {contact} }},
        ]",
        match floor {
            "plane" => format!("walls = [{{ normal = [0, 1{z}] }}]"),
            "chain" => "walls = [{ points = [[-50, 0], [50, 0]] }]".into(),
            "arena" => format!(
                "arena = {{ shape = 'box', min = [-50, 0{0}], max = [50, 9{1}] }}",
                z.replace('0', "-9"),
                z.replace('0', "9")
            ),
            _ => "collisions = { type = 'solid' }".into(),
        },
        if floor == "solid" {
            format!(", {{ rows = [{{ y = -1, hx = 50, hy = 1, hz = {}, fixed = true }}] }}", dimensions - 2)
        } else {
            String::new()
        },
        10.0 * slope,
    ))
}

#[test]
fn a_thrown_disc_ends_rolling_at_two_thirds_of_its_speed_and_a_ball_at_five_sevenths() {
    for floor in ["plane", "chain", "arena", "solid"] {
        for (dimensions, share) in [(2, 2.0 / 3.0), (3, 5.0 / 7.0)] {
            let grain = last_state(&on_a_floor(dimensions, "vx = 1", 0.0, "friction = 0.3", floor)).bodies[0];
            assert_near(grain.velocity.x, share, 1e-3);
            assert_near(grain.spin.z, -2.0 * share, 3e-3);
        }
    }
}

#[test]
fn resistance_to_rolling_holds_a_grain_on_a_gentle_slope_and_slows_it_on_a_steep_one() {
    let end = |slope| last_state(&on_a_floor(2, "", slope, "friction = 1, rolling = 0.2", "plane")).bodies[0];
    assert!(end(0.18).position.x < 2e-3 && end(0.18).velocity.length() < 1e-9, "{:?}", end(0.18));
    assert_near(end(0.3).velocity.x, 2.0 * (3.0 - 2.0) * 2.0 / 3.0, 0.02);
}

/// Two unequal balls that strike a glancing blow while they spin.
fn glancing_pair(turn: DQuat, case: u32) -> Scene {
    let wobble = |phase: f64| (f64::from(case) * phase).sin();
    let mut pair = [Body::at(dvec3(-0.7, 0.5 * wobble(1.3), 0.1)), Body::at(dvec3(0.6, 0.0, 0.0))];
    (pair[0].radius, pair[0].velocity, pair[0].spin) =
        (0.3, dvec3(2.0, 0.0, 0.0), dvec3(wobble(2.1), 3.0, wobble(0.7)) * 9.0);
    (pair[1].radius, pair[1].mass, pair[1].spin) = (0.8, 5.0, dvec3(4.0, wobble(5.9), -2.0));
    for body in &mut pair {
        [body.position, body.velocity, body.spin] =
            [body.position, body.velocity, body.spin].map(|vector| turn * vector);
    }
    let mut contact = Contact::new(2e3, if case.is_multiple_of(2) { 0.0 } else { 10.0 });
    (contact.friction, contact.rolling) = ([0.1, 0.6, 50.0][case as usize % 3], f64::from(case % 4) * 0.1);
    let builder = Scene::builder(1e-4).dimensions(3).precision(Precision::F64).steps(4000).bodies(pair);
    builder
        .forces([Force::Contact(contact)])
        .edit_settings(|settings| settings.integrator = Integrator::Leapfrog)
        .build()
        .unwrap()
}

#[test]
fn a_pair_keeps_its_momenta_to_rounding_and_never_gains_energy() {
    for case in 0..24 {
        let scene = glancing_pair(DQuat::IDENTITY, case);
        let (first, mut simulation) = (scene.state(), Simulation::new(&scene).unwrap());
        let (start, mut most_springs) = (Energies::of(first, &scene.rules()).total(), 0);
        let mut least = start;
        for _ in 0..200 {
            simulation.step(20).unwrap();
            let state = simulation.state().unwrap();
            assert!(measure::momentum(&state).distance(measure::momentum(first)) < 1e-13);
            assert!(measure::angular_momentum(&state).distance(measure::angular_momentum(first)) < 1e-12);
            // The springs' energy lags half a step behind.
            let energy = Energies::of(&state, &scene.rules()).total();
            assert!(energy < least + 2e-3 * start, "case {case}: {energy} after {least}");
            (least, most_springs) = (least.min(energy), most_springs.max(state.springs.len()));
        }
        let last = simulation.state().unwrap();
        assert!(most_springs == 1 && last.springs.is_empty(), "case {case}");
        assert!(measure::kinetic_energy(&last) < start, "case {case}");
    }
}

#[test]
fn no_direction_is_special() {
    let turn = DQuat::from_axis_angle(dvec3(1.0, 2.0, -2.0) / 3.0, 1.0);
    let [plain, turned] = [DQuat::IDENTITY, turn].map(|turn| last_state(&glancing_pair(turn, 7)));
    for (plain, turned) in plain.bodies.iter().zip(&turned.bodies) {
        assert!(
            (turn * plain.spin).distance(turned.spin) + (turn * plain.velocity).distance(turned.velocity)
                < 1e-9
        );
    }
}

#[test]
fn a_spring_turns_with_its_pair() {
    // Fixed bodies go where they are put, so the pair can be turned as one, about its normal and then across it.
    let text = "dimensions = 3\nprecision = 'f64'\ndt = 0.001
        bodies = [{ radius = 0.5, fixed = true, rows = [{}, { x = 0.9, vy = 1 }] }]
        forces = [{ type = 'contact', stiffness = 100, friction = 9 }]";
    for axis in [DVec3::X, DVec3::Z] {
        let mut simulation = Simulation::new(&scene(text)).unwrap();
        simulation.step(1).unwrap();
        let (first, mut at) = (simulation.state().unwrap().springs[0], dvec3(0.9, 0.0, 0.0));
        assert_eq!((first.body, first.partner, first.shear), (0, Partner::Grain(1), dvec3(0.0, 0.001, 0.0)));
        for _ in 0..1000 {
            at = DQuat::from_axis_angle(axis, 0.001) * at;
            for (id, position) in [(0, DVec3::ZERO), (1, at)] {
                let mut body = simulation.body(id).unwrap().unwrap();
                (body.position, body.velocity, body.spin) = (position, axis.cross(position), axis);
                simulation.set_body(body).unwrap();
            }
            simulation.step(1).unwrap();
        }
        let last = simulation.state().unwrap().springs[0].shear;
        assert!(last.distance(DQuat::from_axis_angle(axis, 1.0) * first.shear) < 1e-8, "{last}");
    }
}

#[test]
fn merging_keeps_angular_momentum_only_in_a_world_with_spin() {
    for (dimensions, bystander) in [(2, "wz = 1"), (3, "wx = 1"), (2, "")] {
        let scene = scene(&format!(
            "dimensions = {dimensions}\nprecision = 'f64'\ndt = 0.01\nsteps = 200\ncollisions = {{ type = 'merge' }}
            bodies = [{{ radius = 0.5, rows = [{{ x = -2, y = 0.6, vx = 1 }}, {{ mass = 3 }}, {{ y = 9, {bystander} }}] }}]"
        ));
        let last = last_state(&scene);
        let lost = measure::angular_momentum(&last).distance(measure::angular_momentum(scene.state()));
        assert_eq!(last.bodies.len(), 2);
        assert_near(lost, if bystander.is_empty() { 0.75 * 0.6 } else { 0.0 }, 1e-12);
    }
}

#[test]
fn a_checkpoint_in_mid_avalanche_resumes_exactly_on_every_backend() {
    let scene = Scene::load_with(
        "drum",
        &[
            "bodies.0.count=200",
            "arena.radius=12",
            "arena.spin=0.6",
            "bodies.0.min=[-8.4,-8.4]",
            "bodies.0.max=[8.4,8.4]",
        ],
    )
    .unwrap();
    let mut whole = Simulation::new(&scene).unwrap();
    whole.step(4000).unwrap();
    let (bytes, state) = (whole.checkpoint().unwrap().to_bytes(), whole.state().unwrap());
    assert!(state.springs.len() > 100 && state.bodies.iter().any(|body| body.velocity.y < -1.0));
    let mut forgetful = state.clone();
    forgetful.springs.pop();
    assert_ne!(forgetful.hash(), state.hash());
    whole.step(60).unwrap();
    for &backend in BackendKind::ALL {
        let mut resumed = Simulation::builder(&scene).backend(backend).build().unwrap();
        resumed.resume(&Checkpoint::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(resumed.state().unwrap(), state);
        resumed.step(30).unwrap();
        resumed.move_to(BackendKind::Cpu).unwrap();
        resumed.step(30).unwrap();
        assert_eq!(resumed.hash().unwrap(), whole.hash().unwrap(), "{backend}");
    }
}

#[test]
fn a_board_with_too_few_springs_says_so_and_loses_nothing() {
    const PLAN: Plan = {
        let mut plan = Plan::with_features(motes::backend::Features::ALL.in_precision(Precision::F32), 3);
        plan.springs = Some(2);
        plan
    };
    let scene = scene(
        "dt = 0.001\nintegrator = 'leapfrog'\nbodies = [{ radius = 0.5, rows = [{ wz = 1 }, { x = 0.9 }, { x = 0.45, y = 0.7, vx = 1 }] }]
        forces = [{ type = 'contact', stiffness = 100, friction = 1 }]",
    );
    let mut world = <motes_embedded::world!(f32, 2, PLAN)>::new();
    world.load(scene.state().progress, &scene.state().bodies).unwrap();
    let Err(Fault::Backend(lack @ Lack::Room(_))) = world.advance(&scene.rules(), &(), 1) else {
        panic!("it fits")
    };
    assert_eq!(lack.to_string(), "there is room for only 2 contacts with friction");
    assert_eq!(world.state_hash(), scene.state().hash());
}

#[test]
fn what_friction_cannot_do_is_refused() {
    let rough = "{ type = 'contact', stiffness = 1, friction = 0.5 }";
    assert_says(&refusal(&format!("dt = -0.1\nforces = [{rough}]")), &["dt", "takes energy away"]);
    assert_says(
        &refusal(&format!("dt = 0.1\nintegrator = 'yoshida4'\nforces = [{rough}]")),
        &["forces.0", "leapfrog"],
    );
    assert_says(
        &refusal(&format!("dt = 0.1\nforces = [{rough}, {rough}]")),
        &["forces.1", "only one contact"],
    );
    assert_says(&refusal("dt = 0.1\nbodies = [{ rows = [{ wx = 1 }] }]"), &["wx", "flat"]);
}
