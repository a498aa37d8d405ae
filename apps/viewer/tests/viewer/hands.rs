//! What the cursor does in each kind of world, seen in a replay of the recording.

use eframe::egui::vec2;
use motes::glam::dvec3;
use motes::{BackendKind, Force, Shape, Softening};

use crate::user::User;

#[test]
fn the_swarms_point_is_dragged_its_softening_changed_and_a_body_watched() {
    let mut user = User::opens("swarm", &[]);
    let body = motes::Scene::load("swarm").unwrap().state().bodies[5];
    user.click_at(user.place("swarm", body.position.truncate().to_array()));
    assert!(user.reads("Body 5").is_some());
    user.drag(user.place("swarm", [96.0, 64.0]), user.place("swarm", [40.0, 100.0]), 0);
    user.click("Plummer");
    user.slide("Softening", 1.0);
    user.click("Trails");
    user.play(8);
    let (_, session, _) = user.replay(BackendKind::Cpu);
    let [Force::Attractor(point)] = session.simulation().rules().forces else { panic!() };
    assert!(point.at.distance(dvec3(40.0, 100.0, 0.0)) < 0.1, "{point:?}");
    assert!(matches!(point.softening, Softening::Plummer(law) if law.length == 96.0), "{point:?}");
}

#[test]
fn metal_is_drawn_charged_and_dragged_with_its_charges() {
    let mut user = User::opens("charge-sharing", &["bodies.0.count=10"]);
    let [middle, rim, far] =
        [[2.0, 1.5], [2.5, 1.5], [3.0, -1.5]].map(|point| user.place("charge-sharing", point));
    user.click("Draw a ball");
    user.drag(middle, rim, 0);
    for (tool, offset) in [("Place +", -9.0), ("Place −", 9.0)] {
        user.click(tool);
        user.click_at(middle + vec2(offset, 0.0));
    }
    user.click("Move");
    user.drag(middle, far, 100);
    let (_, session, state) = user.replay(BackendKind::Embedded);
    let metal = session.simulation().rules().conductors[2];
    let Shape::Ball { center, radius } = metal.shape else { panic!() };
    assert!(center.distance(dvec3(3.0, -1.5, 0.0)) < 0.02 && (radius - 0.5).abs() < 0.01, "{metal:?}");
    assert_eq!(metal.velocity.length(), 0.0);
    let placed: Vec<_> = state.bodies[10..].iter().map(|body| (body.charge, body.parent)).collect();
    assert_eq!(placed, [(1.0, Some(2)), (-1.0, Some(2))]);
}

#[test]
fn a_puck_is_shot_along_an_arc_and_the_world_stops_at_the_collision() {
    let mut user = User::opens("curvy-billiards", &[]);
    let cue = motes::Scene::load("curvy-billiards").unwrap().state().bodies[0].position.truncate().into();
    user.slide("Bend", 0.4);
    user.slide("Steps per frame", 0.8);
    user.click("Stop at each collision, and show it");
    user.drag(user.place("curvy-billiards", cue), user.place("curvy-billiards", [8.0, 0.0]), 0);
    user.click("Play");
    let report = user.rest();
    let (_, _, state) = user.replay(BackendKind::Cpu);
    assert!((285..=315).contains(&report.step), "{report:?}");
    assert!(
        state.bodies[0].position.distance(dvec3(8.0, 0.0, 0.0)) < 0.5
            && state.bodies[1].velocity.length() > 0.0
    );
}

#[test]
fn a_peg_is_lifted_out_and_a_needle_cannot_be_dragged_through_its_rail() {
    let mut user = User::opens("needle-and-peg", &[]);
    user.click("Bins");
    let place = |user: &User, point| user.place("needle-and-peg", point);
    user.drag(place(&user, [0.0, 8.0]), place(&user, [0.0, 58.0]), 40);
    user.rest();
    let lifted = user.save("Checkpoint…", "lifted.checkpoint");
    let peg = motes::files::Checkpoint::read(&lifted).unwrap().to_state().bodies[1];
    assert!((peg.position.y - 48.0).abs() < 1.0 && !peg.fixed, "{peg:?}");

    user.drag(place(&user, [-40.0, -18.5]), place(&user, [-40.0, -40.0]), 20);
    let (recording, _, state) = user.replay(BackendKind::Embedded);
    assert!(
        recording
            .actions()
            .any(|(_, action)| matches!(action, motes::recording::Action::Launch { id: 2, .. }))
    );
    for (index, a) in state.bodies.iter().enumerate() {
        for b in &state.bodies[..index] {
            assert!(
                ((a.position - b.position).abs() - a.half - b.half).truncate().max_element() >= 0.0,
                "{a:?} {b:?}"
            );
        }
    }
    assert!(state.bodies[2].position.y > -19.0);
}

#[test]
fn the_slider_for_grains_starts_the_dust_again_and_the_structures_are_shown() {
    let mut user = User::opens("dust-ring", &["bodies.0.count=400"]);
    user.slide("Grains", 0.0);
    user.wait_for(|user| user.reads("10,000 bodies"));
    user.click("Pyramid");
    user.click("Hash cells");
    user.click("Clump");
    user.rest();
    let mut impostors = |share| {
        user.slide("Table size", share);
        user.window.hover_at(user.place("dust-ring", [0.8, 0.0]));
        user.window.run_steps(2);
        user.reads("impostors").unwrap().rsplit(' ').next().unwrap().replace(',', "").parse::<u32>().unwrap()
    };
    assert!(impostors(0.0) > 9000 && impostors(1.0) < 5);
}
