//! Whatever is done to a world replays to the same hash, on any backend and in any later release.

mod actions;
mod boards;
mod files;
mod structures;

use motes::glam::{DVec3, dvec3};
use motes::recording::{Action, Recording, Session, Stir};
use motes::{BackendKind, Error, Scene, Simulation, StateHash};

fn dust() -> Scene {
    Scene::load_with("dust-ring", &["bodies.0.count=200"]).unwrap()
}

fn stir() -> Action {
    Action::Stir(Stir::new(dvec3(0.7, 0.0, 0.0), 0.5, DVec3::X, 20.0))
}

fn replay(recording: &Recording, backend: BackendKind) -> Result<StateHash, Error> {
    let mut session = Session::replay(recording, backend)?;
    session.step(recording.scene().steps())?;
    assert!(!session.is_replaying());
    session.hash()
}

#[test]
fn an_untouched_world_has_the_hash_of_a_plain_run_and_a_stirred_one_replays_on_every_backend() {
    let mut plain = Simulation::new(&dust()).unwrap();
    let mut session = Session::new(&dust(), BackendKind::Cpu).unwrap();
    plain.step(10).unwrap();
    session.step(10).unwrap();
    assert_eq!(session.hash(), plain.hash());

    for action in [stir(), Action::Stir(Stir::default())] {
        session.apply(action).unwrap();
        session.step(5).unwrap();
        plain.step(5).unwrap();
    }
    assert_ne!(session.hash(), plain.hash());
    let recording = Recording::from_bytes(&session.recording().unwrap().to_bytes()).unwrap();
    for &backend in BackendKind::ALL {
        assert_eq!(replay(&recording, backend), session.hash(), "{backend}");
    }

    plain.resume(&session.checkpoint().unwrap()).unwrap();
    plain.step(5).unwrap();
    session.step(5).unwrap();
    assert_eq!(session.hash(), plain.hash());
}

#[test]
fn a_rewind_forgets_what_came_after_and_can_be_undone() {
    let mut session = Session::new(&dust(), BackendKind::Cpu).unwrap();
    session.apply(stir()).unwrap();
    session.step(4).unwrap();
    let early = session.save().unwrap();
    session.apply(Action::Stir(Stir::default())).unwrap();
    session.apply(Action::Remove(3)).unwrap();
    session.step(4).unwrap();
    let late = session.save().unwrap();

    session.restore(&early).unwrap();
    session.step(4).unwrap();
    let recording = session.recording().unwrap();
    assert_eq!(recording.actions().count(), 1);
    assert_eq!(replay(&recording, BackendKind::Cpu), session.hash());

    session.restore(&late).unwrap();
    assert_eq!(replay(&session.recording().unwrap(), BackendKind::Cpu), Ok(late.hash()));
}

#[test]
fn a_replay_says_where_it_went_astray() {
    let mut session = Session::new(&dust(), BackendKind::Cpu).unwrap();
    for round in 0..4 {
        if round == 2 {
            session.simulation_mut().remove_body(0).unwrap();
        }
        session.step(3).unwrap();
        session.hash().unwrap();
    }
    let error = replay(&session.recording().unwrap(), BackendKind::Cpu).unwrap_err();
    assert!(error.to_string().contains("astray between steps 6 and 9"), "{error}");
}

#[test]
fn a_long_history_is_dropped_without_overflowing_the_stack() {
    let mut session = Session::new(&Scene::load("swarm").unwrap(), BackendKind::Cpu).unwrap();
    (0..100_000).for_each(|_| session.apply(Action::Stir(Stir::default())).unwrap());
    assert_eq!(session.recording().unwrap().actions().count(), 100_000);
}
