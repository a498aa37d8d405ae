//! What the cursor does in each kind of world, seen in a replay of the recording.

use eframe::egui::vec2;
use egui_kittest::kittest::Queryable;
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
    user.click("Laws");
    user.pick("attractor softening", "plummer");
    user.fill("attractor softening length", "96");
    user.click("Look");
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
    user.click("Metal ball");
    user.drag(middle, rim, 0);
    for (tool, offset) in [("Charge +", -9.0), ("Charge −", 9.0)] {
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
    user.slide("Steps per frame", 0.75);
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
    user.click("Look");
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
    user.click("Laws");
    user.slide("Grains", 0.0);
    user.wait_for(|user| user.reads("10,000 bodies"));
    user.click("Look");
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

#[test]
fn a_plate_takes_its_fixed_charges_along_and_a_welded_piece_stays_whole() {
    let mut user = User::opens("crt", &[]);
    user.drag(user.place("crt", [-1.6, 0.7]), user.place("crt", [-1.6, 1.7]), 100);
    let (_, session, state) = user.replay(BackendKind::Cpu);
    let pieces = motes::measure::metal_pieces(&state, &session.simulation().rules());
    assert_eq!(pieces[0].bodies, 12);
    assert!(state.bodies[..12].iter().all(|charge| (charge.position.y - 1.7).abs() < 0.07 && charge.fixed));

    let mut user = User::opens("capacitor", &[]);
    user.drag(user.place("capacitor", [2.0, 0.55]), user.place("capacitor", [2.5, 0.85]), 100);
    let (_, session, state) = user.replay(BackendKind::Cpu);
    let rules = session.simulation().rules();
    let pieces = motes::measure::metal_pieces(&state, &rules);
    assert_eq!(
        Vec::from_iter(pieces.iter().map(|piece| (piece.conductors.len(), piece.bodies))),
        [(4, 70); 2]
    );
    let Shape::Ball { center, .. } = rules.conductors[0].shape else { panic!() };
    assert!(center.distance(dvec3(-1.0, 2.0, 0.0)) < 0.02, "{center}");
}

#[test]
fn the_needle_puzzle_waits_and_can_be_solved() {
    let mut user = User::opens("needle-puzzle", &[]);
    let pull = |user: &mut User, from, to| {
        user.drag(user.place("needle-puzzle", from), user.place("needle-puzzle", to), 160);
        user.replay(BackendKind::Cpu).2.bodies[0].position.x
    };
    user.click("Step");
    assert!(pull(&mut user, [-40.0, 7.0], [40.0, 7.0]) < -13.0, "the peg holds the door");
    pull(&mut user, [-40.0, -18.5], [-80.0, -18.5]);
    assert!(pull(&mut user, [-14.0, 7.0], [40.0, 7.0]) > 35.0);
}

#[test]
fn a_collision_is_studied_under_other_rules() {
    let mut user = User::opens("curvy-gas", &[]);
    user.click("Study a collision");
    assert!(user.reads("are parting").is_none());
    let world = user.window.get_by_label("World").rect();
    user.drag(world.center(), world.left_center() + vec2(20.0, 100.0), 0);
    assert!(user.reads("are parting").is_some());
    user.pick("curvy transfer", "linear");
    let (_, session, _) = user.replay(BackendKind::Cpu);
    assert_eq!(session.simulation().rules().pucks().unwrap().transfer, motes::Transfer::Linear);
}
