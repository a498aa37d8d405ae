//! Pushes, and edits of one body, of many and of whole columns.

use motes::files::Checkpoint;
use motes::glam::{DVec3, dvec3};
use motes::recording::{Action, Recording, Session};
use motes::{BackendKind, Body, Column, Scene, Simulation};

use crate::{assert_near, assert_says, on_each_backend, scene};

const THREE: &str =
    "dt = 0.5\nbodies = [{ rows = [{ mass = 2 }, { x = 5, fixed = true }, { x = 9, tracer = true }] }]";

fn velocities<const N: usize>(simulation: &mut Simulation) -> [DVec3; N] {
    std::array::from_fn(|id| simulation.body(id as u32).unwrap().unwrap().velocity)
}

#[test]
fn forces_add_up_and_act_in_the_next_step_only() {
    for integrator in ["euler", "leapfrog", "yoshida4"] {
        for mut simulation in on_each_backend(&scene(&format!("integrator = {integrator:?}\n{THREE}"))) {
            for (id, force) in
                [(0, dvec3(8.0, 0.0, 0.0)), (0, dvec3(4.0, -4.0, 0.0)), (1, DVec3::X), (2, DVec3::Y)]
            {
                simulation.apply_force(id, force).unwrap();
            }
            assert_eq!(simulation.net_forces().unwrap()[0], dvec3(12.0, -4.0, 0.0));
            simulation.step(4).unwrap();
            let expected = [dvec3(3.0, -1.0, 0.0), DVec3::ZERO, 0.5 * DVec3::Y];
            for (found, expected) in velocities::<3>(&mut simulation).into_iter().zip(expected) {
                assert_near(found.distance(expected), 0.0, 1e-6);
            }
            assert!(simulation.state().unwrap().bodies.iter().all(|body| body.push == DVec3::ZERO));
        }
    }
}

#[test]
fn a_push_acts_through_all_substeps_and_among_few_bodies() {
    for integrator in ["radau", "wisdom-holman", "leapfrog"] {
        let planet = "bodies = [{ rows = [{ mass = 1e3 }, { x = 1e6 }] }]\nforces = [{ type = \"gravity\" }]";
        let scene = scene(&format!("dt = 0.5\nprecision = \"f64\"\nintegrator = {integrator:?}\n{planet}"));
        for backend in [BackendKind::Cpu, BackendKind::Embedded] {
            let mut simulation = Simulation::builder(&scene).backend(backend).build().unwrap();
            simulation.apply_force(1, 6.0 * DVec3::Y).and_then(|()| simulation.step(3)).unwrap();
            assert_near(velocities::<2>(&mut simulation)[1].y, 3.0, 1e-9);
        }
    }
}

#[test]
fn an_impulse_acts_at_once_and_bad_pushes_change_nothing() {
    for mut simulation in on_each_backend(&scene(THREE)) {
        (0..2).for_each(|id| simulation.apply_impulse(id, 3.0 * DVec3::X).unwrap());
        assert_eq!(velocities(&mut simulation), [1.5 * DVec3::X, DVec3::ZERO]);
        let before = simulation.hash();
        assert_says(&simulation.apply_force(3, DVec3::X).unwrap_err().to_string(), &["no body with id 3"]);
        assert_says(&simulation.apply_force(0, DVec3::Z).unwrap_err().to_string(), &["push_z", "flat"]);
        assert!(
            simulation.apply_force(0, DVec3::NAN).is_err()
                && simulation.apply_impulse(0, DVec3::MAX).is_err()
        );
        assert_eq!(simulation.hash(), before);
    }
}

#[test]
fn a_pending_force_is_state() {
    let scene = scene(THREE);
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.apply_force(0, 4.0 * DVec3::X).unwrap();
    assert_ne!(simulation.hash().unwrap(), scene.state().hash());
    let (snapshot, bytes) = (simulation.save().unwrap(), simulation.checkpoint().unwrap().to_bytes());
    for mut other in on_each_backend(&scene) {
        other.restore(&snapshot).and_then(|()| other.step(2)).unwrap();
        assert_eq!(velocities(&mut other), [DVec3::X]);
        other.resume(&Checkpoint::from_bytes(&bytes).unwrap()).and_then(|()| other.step(2)).unwrap();
        assert_eq!(velocities(&mut other), [DVec3::X]);
    }
}

#[test]
fn recordings_replay_pushes() {
    let mut session = Session::new(&scene(THREE), BackendKind::Cpu).unwrap();
    session
        .apply(Action::ApplyForce { id: 0, force: 4.0 * DVec3::X })
        .and_then(|()| session.step(2))
        .unwrap();
    session.apply(Action::ApplyImpulse { id: 0, impulse: DVec3::Y }).and_then(|()| session.step(1)).unwrap();
    let recording = Recording::from_bytes(&session.recording().unwrap().to_bytes()).unwrap();
    let mut replay = Session::replay(&recording, BackendKind::Embedded).unwrap();
    replay.step(3).unwrap();
    assert_eq!(replay.simulation_mut().body(0).unwrap().unwrap().velocity, dvec3(1.0, 0.5, 0.0));
}

#[test]
fn edits_in_place_leave_what_a_list_of_bodies_would() {
    let scene = scene("dt = 1\nbodies = [{ shape = \"disc\", count = 700, kind = 3, wz = 2 }]");
    for mut simulation in on_each_backend(&scene) {
        let mut expected = scene.state().bodies.clone();
        for id in [0, 699, 255, 256, 300] {
            let place = expected.iter().position(|body| body.id == id).unwrap();
            assert_eq!(simulation.remove_body(id), Ok(expected.remove(place)));
            assert_eq!(simulation.body(id), Ok(None));
        }
        let new = (700..1000).map(|id| {
            let mut body = Body::at(DVec3::X * f64::from(id));
            (body.id, body.tracer) = (id, id % 7 == 0);
            body
        });
        assert_eq!(simulation.add_bodies(new.clone()), Ok(700..1000));
        expected.extend(new);
        assert!(simulation.add_bodies([Body::default(), Body::at(DVec3::Z)]).is_err());
        assert_eq!((simulation.progress().next_id, &simulation.state().unwrap().bodies), (1000, &expected));
        assert!(expected.iter().step_by(13).all(|body| simulation.body(body.id) == Ok(Some(*body))));
    }
}

#[test]
fn whole_columns_are_read_and_written() {
    for mut simulation in on_each_backend(&scene(THREE)) {
        simulation.set_columns(&[(Column::Y, &[1.0, 2.0, 3.0]), (Column::PushX, &[4.0, 4.0, 2.0])]).unwrap();
        simulation.step(1).unwrap();
        assert_eq!(simulation.column(Column::Y).unwrap(), [1.0, 2.0, 3.0]);
        assert_eq!(simulation.column(Column::Vx).unwrap(), [1.0, 0.0, 1.0]);
        let before = simulation.hash();
        let cases: [(_, &[f64], _); 4] = [
            (Column::X, &[1.0], "1 values"),
            (Column::Id, &[0.0, 1.0, 2.0], "keeps its id"),
            (Column::Mass, &[1.0, -1.0, 1.0], "body 1: mass"),
            (Column::Z, &[0.0, 0.0, 1.0], "flat"),
        ];
        for (column, values, said) in cases {
            assert_says(&simulation.set_columns(&[(column, values)]).unwrap_err().to_string(), &[said]);
        }
        assert_eq!(simulation.hash(), before);
    }
}

#[test]
fn new_bodies_must_fit_the_box_and_clear_the_solids() {
    let sized = |radius, half| {
        let mut body = Body::default();
        (body.radius, body.half) = (radius, dvec3(half, half, 0.0));
        body
    };
    let boxed = "dt = 0.01\nforces = [{ type = \"contact\", stiffness = 1 }]\n\
                 boundary = { type = \"periodic\", min = [0, 0], max = [10, 10] }";
    let mut simulation = Simulation::new(&scene(boxed)).unwrap();
    let big = simulation.add_body(sized(4.0, 0.0)).unwrap();
    assert!(simulation.add_body(sized(1.5, 0.0)).is_err() && simulation.add_body(sized(1.0, 0.0)).is_ok());
    simulation.remove_body(big).unwrap();
    assert!(
        simulation.add_bodies([sized(3.0, 0.0); 2]).is_err() && simulation.add_body(sized(3.0, 0.0)).is_ok()
    );

    let mut simulation = Simulation::new(&scene("dt = 1\ncollisions = { type = \"solid\" }")).unwrap();
    assert!(
        simulation.add_bodies([sized(0.0, 1.0); 2]).is_err() && simulation.add_body(sized(0.0, 1.0)).is_ok()
    );
    assert!(simulation.add_body(sized(0.0, 2.0)).is_err());
}

/// The CPU keeps its lists of neighbours, and its springs in their own layout, through a restore.
#[test]
fn going_back_gives_the_same_bits_whatever_came_between() {
    let scene = Scene::load("drum").unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(1500).unwrap();
    let (state, mut snapshot) = (
        simulation.state().unwrap(),
        Simulation::new(&Scene::load("swarm").unwrap()).unwrap().save().unwrap(),
    );
    assert!(simulation.restore(&scene_in_3d()).is_err());
    assert!(!state.springs.is_empty());
    simulation.save_into(&mut snapshot).unwrap();
    assert_eq!(snapshot.state(), &state);
    let then = |simulation: &mut Simulation| simulation.step(30).and_then(|()| simulation.hash()).unwrap();
    let expected = then(&mut simulation);
    let detours: [fn(&mut Simulation); 4] = [
        |_| {},
        |simulation| simulation.step(200).unwrap(),
        |simulation| simulation.remove_body(5).and_then(|_| simulation.step(1)).unwrap(),
        |simulation| simulation.move_to(BackendKind::Cpu).and_then(|()| simulation.step(1)).unwrap(),
    ];
    for detour in detours {
        detour(&mut simulation);
        simulation.restore(&snapshot).unwrap();
        assert_eq!(then(&mut simulation), expected);
    }
}

fn scene_in_3d() -> motes::Snapshot {
    Simulation::new(&scene("dimensions = 3\ndt = 1")).unwrap().save().unwrap()
}

#[test]
fn many_bodies_go_as_they_would_one_by_one() {
    let mut together = Simulation::new(&Scene::load("drum").unwrap()).unwrap();
    together.step(1500).unwrap();
    let mut singly = Simulation::from_checkpoint(&together.checkpoint().unwrap(), BackendKind::Cpu).unwrap();
    assert!(together.remove_bodies(&[3, u32::MAX]).is_err());
    let ids = Vec::from_iter((0..200).rev().step_by(3));
    together.remove_bodies(&ids).unwrap();
    assert!(ids.iter().all(|&id| singly.remove_body(id).is_ok()));
    assert_eq!(together.state(), singly.state());
}

#[test]
fn rows_of_motion_are_in_id_order_among_tracers() {
    let mut simulation =
        Simulation::new(&Scene::load_with("dust-cloud", &["bodies.0.count=700"]).unwrap()).unwrap();
    for every in [usize::MAX, 3] {
        let tracers = Vec::from_iter((1..=700).map(|place| f64::from(place % every == 0)));
        simulation.set_columns(&[(Column::Tracer, &tracers)]).unwrap();
        for columns in [[Column::X, Column::Y], [Column::Vx, Column::Vy], [Column::Y, Column::X]] {
            let (mut rows, bodies) = (vec![0.0; 1400], simulation.state().unwrap().bodies);
            simulation.read_columns(&columns, &mut rows).unwrap();
            assert_eq!(
                rows,
                Vec::from_iter(bodies.iter().flat_map(|body| columns.map(|column| column.get(body))))
            );
            assert!(simulation.read_columns(&columns, &mut rows[1..]).is_err());
        }
    }
}
