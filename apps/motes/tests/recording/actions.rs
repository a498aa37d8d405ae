//! Each action does what it says, or is refused and leaves no trace.

use motes::glam::{DVec3, dvec3};
use motes::recording::{Action, Session, Stir};
use motes::{BackendKind, Body, Collisions, Scene, Solids};

fn session(text: &str) -> Session {
    Session::new(&Scene::parse(text).unwrap(), BackendKind::Cpu).unwrap()
}

#[test]
fn a_spoon_drags_by_its_stated_law_and_a_rod_reaches_along_its_axis() {
    let text = "dimensions = 3\ndt = 0.01\n[[bodies]]\nrows = [{x=0,y=0,z=0,mass=3}, {x=1,y=0,z=0}, {x=2,y=0,z=0}, {x=1,y=0,z=9}]";
    for (axis, far) in [(DVec3::ZERO, 0.0), (DVec3::Z, 0.5625)] {
        let (mut session, mut stir) = (session(text), Stir::new(DVec3::ZERO, 2.0, DVec3::Y, 10.0));
        stir.axis = axis;
        session.apply(Action::Stir(stir)).unwrap();
        let found = session.simulation_mut().accelerations().unwrap();
        for (found, share) in found.into_iter().zip([1.0, 0.5625, 0.0, far]) {
            assert!(found.distance(DVec3::Y * 10.0 * share) <= 1e-5 * share, "{found} for {share}");
        }
    }
}

#[test]
fn a_driven_solid_pushes_another_against_a_wall_and_stops() {
    let mut session = session(
        "dt = 1\n[collisions]\ntype = 'solid'\n[[bodies]]\nhx = 1\nhy = 1\nrows = [{x=0,y=0}, {x=5,y=0}, {x=10,y=0,fixed=1}]",
    );
    session.apply(Action::Launch { id: 0, velocity: DVec3::X * 100.0, turn: 0.0, fixed: true }).unwrap();
    session.step(3).unwrap();
    let bodies = session.simulation_mut().state().unwrap().bodies;
    for pair in bodies.windows(2) {
        assert!((2.0..2.001).contains(&(pair[1].position.x - pair[0].position.x)), "{pair:?}");
    }
    let mut intruder = Body::at(dvec3(10.5, 1.5, 0.0));
    intruder.half = dvec3(1.0, 1.0, 0.0);
    assert!(session.apply(Action::Add(intruder)).unwrap_err().to_string().contains("solid 2"));
    intruder.position.y = 2.5;
    session.apply(Action::Add(intruder)).unwrap();
}

#[test]
fn a_driven_conductor_goes_on_from_where_it_is_and_carries_its_charge() {
    let mut session = session(
        "dt = 1\n[[bodies]]\nrows = [{x=0,y=0,charge=1}]\n[[conductors]]\nshape = 'ball'\ncenter = [0, 0]\nradius = 1",
    );
    session.step(1).unwrap();
    for velocity in [DVec3::X * 3.0, DVec3::Y * 2.0, DVec3::ZERO] {
        session.apply(Action::DriveConductor { index: 0, velocity }).unwrap();
        session.step(4).unwrap();
    }
    let charge = session.simulation_mut().body(0).unwrap().unwrap();
    assert!(charge.position.distance(dvec3(12.0, 8.0, 0.0)) <= 1.0, "{charge:?}");
}

#[test]
fn a_refused_action_is_not_recorded() {
    let mut session = session("dt = 0.1\n[[bodies]]\nrows = [{x=0,y=0}]");
    let mut massless = Body::default();
    massless.mass = 0.0;
    for (action, words) in [
        (Action::Stir(Stir::new(DVec3::NAN, 1.0, DVec3::X, 1.0)), "NaN"),
        (Action::Stir(Stir::new(DVec3::ZERO, 1.0, DVec3::X, 11.0)), "1 / dt"),
        (Action::Launch { id: 0, velocity: DVec3::Z, turn: 0.0, fixed: false }, "flat"),
        (Action::Remove(7), "id 7"),
        (Action::DriveConductor { index: 0, velocity: DVec3::X }, "no conductor 0"),
        (Action::Set(massless), "mass"),
    ] {
        let error = session.apply(action).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(session.recording().unwrap().actions().count(), 0);
}

#[test]
fn solids_are_turned_on_and_one_is_placed_anywhere_but_in_another() {
    let mut session = session("dt = 0.1");
    let mut settings = session.simulation().settings().clone();
    settings.collisions = Some(Collisions::Solid(Solids::DEFAULT));
    session.apply(Action::Settings(Box::new(settings))).unwrap();
    let solid = |x: f64| {
        let mut body = Body::at(x * DVec3::X);
        (body.id, body.half) = (1, dvec3(1.0, 1.0, 0.0));
        body
    };
    [0.0, 5.0].into_iter().for_each(|x| session.apply(Action::Add(solid(x))).unwrap());
    session.apply(Action::Set(solid(1.5))).unwrap_err();
    session.apply(Action::Set(solid(-3.0))).unwrap();

    let recording =
        motes::recording::Recording::from_bytes(&session.recording().unwrap().to_bytes()).unwrap();
    let mut replay = Session::replay(&recording, BackendKind::Cpu).unwrap();
    assert_eq!(replay.simulation_mut().body(1), Ok(Some(solid(-3.0))));
}
