//! Building a world from nothing, and measuring it.

use egui_kittest::kittest::Queryable;
use motes::{BackendKind, Scene};
use motes_core::declare::{Choice, Declared};

use crate::user::User;

fn blank() -> User {
    let mut user = User::opens("kepler", &[]);
    user.click("New");
    user.rest();
    user
}

#[test]
fn every_tool_builds_its_thing_the_text_describes_it_and_undo_takes_each_back() {
    let mut user = blank();
    let mut hashes = vec![user.rest().hash];
    for (tool, points) in [
        ("Body", &[[-4.0, 3.0]][..]),
        ("Body", &[[-4.0, 1.0], [-3.0, 2.0]]),
        ("Grains", &[[0.0, 3.0]]),
        ("Charge +", &[[4.0, 3.0]]),
        ("Move", &[[-4.0, 3.0], [-5.0, 4.0]]),
        ("Throw", &[[-5.0, 4.0], [-5.0, 3.0]]),
        ("Erase", &[[0.0, 3.0]]),
        ("Solid", &[[1.0, -3.0], [3.0, -2.0]]),
    ] {
        user.wield(tool, "new", points);
        let hash = user.rest().hash;
        assert!(!hashes.contains(&hash), "{tool} did nothing");
        hashes.push(hash);
    }
    let (_, _, state) = user.replay(BackendKind::Embedded);
    assert_eq!(state.progress.step, 0);
    assert!(
        state.bodies[0].position.distance([-5.0, 4.0, 0.0].into()) < 0.03
            && state.bodies[0].velocity.y < -2.0
    );

    user.click("Text");
    user.rest();
    let text = user.window.get_by_label("Scene text").value().unwrap();
    assert_eq!(Scene::parse(&text).unwrap().state().hash(), state.hash(), "{text}");

    user.play(8);
    user.click("Reset");
    assert_eq!(user.rest().hash, state.hash());
    user.click("Undo");
    assert!(user.rest().step >= 8);
    while let Some(hash) = hashes.pop().and(hashes.last().copied()) {
        user.click("Undo");
        assert_eq!(user.rest().hash, hash);
    }
}

#[test]
fn a_world_that_was_left_comes_back_with_undo() {
    let mut user = blank();
    user.wield("Body", "new", &[[0.0, 0.0]]);
    let built = user.rest().hash;
    user.click("New");
    assert_ne!(user.rest().hash, built);
    user.click("Undo");
    assert_eq!(user.rest().hash, built);
}

#[test]
fn a_wall_holds_a_body_up_with_its_weight_until_it_is_erased() {
    let mut user = blank();
    user.wield("Wall", "new", &[[-2.0, 0.0], [2.0, 0.0]]);
    user.wield("Body", "new", &[[0.0, 0.42]]);
    user.wield("Move", "new", &[[0.0, 0.42]]);
    user.fill("body mass", "2");
    user.click("Laws");
    user.pick("Add a force", "weight");
    user.slide("Steps per frame", 1.0);
    user.play(2000);
    for force in ["weight 19", "contact 19"] {
        assert_eq!(user.number_after(force), 0.6);
    }
    user.click("Build");
    user.wield("Erase", "new", &[[1.5, 0.0]]);
    user.play(4000);
    assert!(user.replay(BackendKind::Cpu).2.bodies[0].position.y < -1.0);
}

#[test]
fn every_force_can_be_added_run_and_removed() {
    let mut user = blank();
    user.wield("Body", "new", &[[1.0, 1.0], [2.0, 1.0]]);
    user.click("Laws");
    user.click("Remove contact");
    let words = motes::Force::BLANK.variants().iter().map(|variant| (variant.word, variant.word));
    let formulas = [
        ("formula for a force", "formula"),
        ("formula for an energy", "formula"),
        ("formula for a pair", "pair"),
    ];
    for (item, name) in words.filter(|word| !["formula", "pair"].contains(&word.0)).chain(formulas) {
        user.pick("Add a force", item);
        user.click("Step");
        user.rest();
        user.click(&format!("Remove {name}"));
    }
    assert!(user.replay(BackendKind::Embedded).1.simulation().rules().forces.is_empty());
}

#[test]
fn a_formula_is_typed_and_a_bad_number_is_refused() {
    let mut user = blank();
    user.wield("Body", "new", &[[1.0, 0.0]]);
    user.wield("Move", "new", &[[1.0, 0.0]]);
    user.click("Laws");
    user.pick("Add a force", "formula for an energy");
    user.fill("formula energy", "k * w");
    assert!(user.reads("`w`").is_some());
    user.fill("formula energy", "k * y");
    user.fill("formula k", "7.25");
    user.rest();
    assert_eq!(user.number_after("formula 7"), 0.25);

    user.fill("contact stiffness", "0");
    user.wait_for(|user| user.reads("must be positive"));
    user.click("Dismiss");
    let (_, session, _) = user.replay(BackendKind::Cpu);
    assert!(
        matches!(session.simulation().rules().forces[0], motes::Force::Contact(law) if law.stiffness == 24_000.0)
    );
}

#[test]
fn neutral_metal_turns_its_opposite_charges_to_a_charge_nearby() {
    let mut user = blank();
    user.click("Metal ball");
    user.click("Fill it with neutral pairs");
    user.wield("Metal ball", "new", &[[0.0, 0.0], [1.5, 0.0]]);
    user.click("Charge +");
    user.click("Fixed");
    user.wield("Charge +", "new", &[[-2.5, 0.0]]);
    user.slide("Steps per frame", 1.0);
    user.play(4000);
    let (_, _, state) = user.replay(BackendKind::Cpu);
    let inside = || state.bodies.iter().filter(|body| body.parent == Some(0));
    assert!(inside().count() >= 40 && inside().map(|body| body.charge).sum::<f64>() == 0.0);
    // A conducting ball of radius a, at d from a unit charge, gets a dipole of about a³ / d².
    let dipole: f64 = inside().map(|body| body.charge * body.position.x).sum();
    assert!((0.1..1.0).contains(&dipole), "{dipole}");

    user.wield("Erase", "new", &[[0.0, 0.0]]);
    assert_eq!(user.replay(BackendKind::Cpu).2.bodies.len(), 1);
}

#[test]
fn the_voltmeter_the_clock_and_the_energies_read_true() {
    let mut user = blank();
    user.wield("Body", "new", &[[0.0, 2.0]]);
    user.click("Laws");
    user.pick("Add a force", "electric");
    user.fill("electric field y", "3");
    user.pick("Add a force", "weight");
    user.click("Build");
    user.click("Voltmeter");
    user.rest();
    assert_eq!(user.number_after("voltage "), -12.0);

    let time = 0.001 * user.play(100).step as f64;
    user.click("Measure");
    assert!((user.number_after("time ") - time).abs() < 1e-9);
    let [kinetic, total] = ["kinetic\u{a0}", "total\u{a0}"].map(|name| user.number_after(name));
    assert!(
        (kinetic / (0.5 * (9.8 * time).powi(2)) - 1.0).abs() < 1e-3 && (total - 19.6).abs() < 0.2,
        "{kinetic} {total}"
    );
}

#[test]
fn a_reset_says_when_it_drops_a_changed_force() {
    let mut user = User::opens("kepler", &[]);
    user.play(4);
    user.click("Reset");
    user.rest();
    assert_eq!(user.reads("as they were at step 0"), None);
    user.play(4);
    user.click("Laws");
    user.click("Remove attractor");
    user.click("Reset");
    user.wait_for(|user| user.reads("as they were at step 0"));
}
