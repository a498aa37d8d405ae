//! What a scene is warned of or refused for, and what a blow-up is blamed on.

use motes::{Scene, Simulation};

use crate::{assert_near, assert_says, last_state, scene};

fn doubts(text: &str, overrides: &[&str]) -> String {
    Scene::parse_with(text, overrides).unwrap().accuracy_warnings().join("\n")
}

#[test]
fn a_dominant_mass_or_charge_sets_the_range_among_any_number_of_light_bodies() {
    for (force, count) in [("gravity", 19), ("gravity", 500), ("coulomb", 19)] {
        let scene = scene(&format!(
            "dt = 0.01\nsteps = 100\nintegrator = 'leapfrog'\nforces = [{{ type = '{force}' }}]
            bodies = [{{ rows = [{{ charge = -1 }}, {{ x = 1, vy = 1, mass = 1e-13, charge = 1e-13 }}] }},
                {{ shape = 'ring', count = {count}, inner = 2, outer = 3, mass = 1e-13, charge = 1e-13 }}]"
        ));
        assert_eq!(scene.warnings(), [""; 0]);
        assert_near(last_state(&scene).bodies[1].position.y, 1f64.sin(), 1e-4);
    }
}

#[test]
fn one_body_among_many_whose_kick_or_move_is_swallowed_is_named() {
    let crowd = |count: usize, force: &str, row: &str| {
        format!(
            "dt = 0.02\nsteps = 5000\nforces = [{force}]
            bodies = [{{ shape = 'disc', count = {count}, total_mass = 1, dispersion = 1 }}, {{ rows = [{{ {row}, mass = 1e-3 }}] }}]"
        )
    };
    let (weight, gravity) = ("{ type = 'weight', acceleration = [0.04, 0] }", "{ type = 'gravity' }");
    for (count, force, row, lost) in [
        (50, weight, "vx = 20000", "kick"),
        (50, "", "x = 1e5, vx = 0.1", "move"),
        (50, gravity, "x = 1e5, vx = 0.1", "move"),
        (3000, gravity, "x = 1e5, vx = 0.1", "move"),
        (3000, gravity, "x = 10, vx = 3000", "kick"),
    ] {
        let text = crowd(count, force, row);
        assert_says(&doubts(&text, &[]), &[&format!("body {count}'s {lost}"), "f64"]);
        assert_eq!(doubts(&text, &["precision=f64"]), "");
    }
    assert_eq!(doubts(&crowd(50, weight, "vy = 20000"), &[]), "", "the kick is across its flight");
}

/// The warning comes where a run shows that it should, and its cure works.
#[test]
fn a_contact_too_soft_for_a_wall_or_a_solid_is_named() {
    let solid = "bodies.1={ rows = [{ y = -0.05, hx = 1, hy = 0.05, fixed = true }] }";
    let obstacles =
        [&[solid, "collisions.type=solid"][..], &["arena={ shape = 'box', min = [-9, 0], max = [9, 99] }"]];
    for obstacle in obstacles {
        for (row, weight) in
            [("y = 0.1, vy = -30", 0), ("y = 0.1, vy = -12", 0), ("y = 0.5", -900), ("y = 0.5", -100)]
        {
            let text = format!(
                "dt = 2e-5\nbodies = [{{ rows = [{{ {row}, radius = 0.05 }}] }}]
                forces = [{{ type = 'contact', stiffness = 1e4, restitution = 0.5 }}, {{ type = 'weight', acceleration = [0, {weight}] }}]"
            );
            let passes = |overrides: &[&str]| {
                let mut simulation = Simulation::new(&Scene::parse_with(&text, overrides).unwrap()).unwrap();
                (0..700).any(|_| {
                    simulation.step(10).and_then(|()| simulation.body(0)).unwrap().unwrap().position.y < -0.05
                })
            };
            let said = doubts(&text, obstacle);
            assert_eq!(said.contains("too soft"), passes(obstacle), "{row} {weight} {obstacle:?}: {said}");
            if let Some((_, cure)) = said.split_once("; stiffness = ") {
                let stiffer = format!("forces.0.stiffness={}", cure.split(' ').next().unwrap());
                assert!(!passes(&[obstacle, &[&stiffer]].concat()), "{said}");
            }
        }
    }
}

#[test]
fn a_blow_up_is_blamed_only_on_what_could_have_caused_it() {
    let blame = |rows: &str, forces: &str| {
        let scene = scene(&format!("dt = 0.01\nbodies = [{{ rows = [{rows}] }}]\nforces = [{forces}]"));
        let error = Simulation::new(&scene).unwrap().step(1000).unwrap_err().to_string();
        ["contact", "gravity", "coulomb", "drag", "dt"]
            .into_iter()
            .filter(|word| error.contains(word))
            .collect::<Vec<_>>()
    };
    let close = "{ x = 0 }, { x = 1e-8 }, { x = 5, radius = 1 }";
    for other in
        ["'contact', stiffness = 500", "'contact', stiffness = 5e4", "'drag', rate = 300", "'coulomb'"]
    {
        assert_eq!(
            blame(close, &format!("{{ type = {other} }}, {{ type = 'gravity' }}")),
            ["gravity"],
            "{other}"
        );
    }
    let unfelt = "{ type = 'contact', stiffness = 1e7 }, { type = 'gravity' }, { type = 'drag', rate = 300 }";
    assert_eq!(blame("{ vx = 1 }", unfelt), ["drag", "dt"]);
}
