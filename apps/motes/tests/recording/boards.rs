//! What a board logs replays on a computer, and a damaged log is refused with its place.

use motes::glam::{DVec2, DVec3, dvec3};
use motes::recording::{Action, Recording};
use motes::{BackendKind, Body, Error, Scene, StateHash};
use motes_embedded::motes_core::{Record, Spoon};
use motes_embedded::{HeapWorld, Input, Session, View};

use crate::replay;

fn scene() -> Scene {
    Scene::load_with("pile", &["bodies.0.count=40"]).unwrap()
}

/// Two sessions, between lines of other things, with their last hashes.
fn log() -> (String, [StateHash; 2]) {
    let (scene, mut log) = (scene(), String::from("boot\0\r\n"));
    let bodies: Vec<Record<f32, 2>> = scene.state().bodies.iter().map(Record::from).collect();
    let board = motes_embedded::Scene::new("", scene.rules(), &bodies, View::new(DVec2::ZERO, DVec2::ONE));
    let mut world = HeapWorld::with_capacity(41);
    let mut session = Session::start(&mut world, &board, &mut log).unwrap();
    let mut new = Body::at(dvec3(0.8, 1.7, 0.0));
    (new.radius, new.mass, new.kind, new.spin, new.velocity.x) = (0.05, 0.1, 3, DVec3::Z, -1e-300);
    for input in [
        Input::Tilt(dvec3(0.3, -0.0, 0.0)),
        Input::Stir(Spoon::new(DVec3::Y, 0.7, dvec3(1.0 / 3.0, 2.0, 0.0), 30.0)),
        Input::Add(new),
        Input::ApplyForce { id: 40, force: DVec3::X * 0.1 },
        Input::ApplyImpulse { id: 2, impulse: DVec3::Y * 0.7 },
        Input::Remove(5),
    ] {
        assert_eq!(session.apply(input), Ok(true));
        session.advance(7).unwrap();
    }
    let first = session.log_hash();
    session.restart(&board).unwrap();
    session.advance(3).unwrap();
    let second = session.log_hash();
    (log + "other\nmotes 9 tilt 3f", [first, second])
}

fn read(log: &str, session: usize) -> Result<Recording, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b"\xFF\xFE", log.as_bytes()].concat()).unwrap();
    Recording::from_board_log(&scene(), &file, session.try_into().ok())
}

#[test]
fn every_input_replays_on_every_backend() {
    let (log, [first, second]) = log();
    let recording = Recording::from_bytes(&read(&log, 1).unwrap().to_bytes()).unwrap();
    assert_eq!(recording.actions().next(), Some((0, &Action::Tilt(dvec3(0.3, 0.0, 0.0)))));
    for &backend in BackendKind::ALL {
        assert_eq!(replay(&recording, backend), Ok(first), "{backend}");
    }
    assert_eq!(replay(&read(&log, 0).unwrap(), BackendKind::Cpu), Ok(second));
}

#[test]
fn damage_is_refused_with_its_place() {
    let (log, _) = log();
    for (from, to, words) in [
        ("remove 5", "remove five", "line 8 is damaged: \"five\" is where an id should be"),
        ("remove 5", "remove 5 6", "the end of the line"),
        ("35 remove", "3 remove", "line 8 is damaged: its step is out of order"),
        ("mass=", "mess=", "line 5 is damaged"),
        ("tilt 3fd", "tilt 7ff", "line 3 is damaged"),
        ("motes 35 remove 5", "", "astray between steps 0 and 42"),
        ("start", "stop", "no session in it starts as pile does"),
    ] {
        let refusal =
            read(&log.replace(from, to), 1).and_then(|recording| replay(&recording, BackendKind::Cpu));
        assert!(refusal.as_ref().unwrap_err().to_string().contains(words), "{refusal:?}");
    }
    assert!(read(&log, 3).unwrap_err().to_string().contains("no session 3 of pile in it, as it has 2"));
}
