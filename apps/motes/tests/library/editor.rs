//! What the viewer asks of the library.

use motes::editor::Wire;
use motes::glam::dvec3;
use motes::{Builtin, Scene, Simulation, State};

const BUSY: &str = r#"
    dt = 0.01
    bodies = [{ radius = 1, rows = [{ x = -0.0, y = 0.5, mass = 2, id = 3 }, { x = 5, y = 5, fixed = true, id = 7 }] }]
    walls = [{ points = [[8, 8], [9, 9], [9, 8]] }, { normal = [1, 0], at = [-9, 0] }, { points = [[-2, 0], [2, 0]] }]
    forces = [
        { type = "formula", force = ["k", "0"], parameters = { k = 3 } },
        { type = "contact", stiffness = 10 },
        { type = "pair", potential = "r", cutoff = 2 },
        { type = "weight", acceleration = [0, -4] },
    ]
"#;

#[test]
fn a_world_comes_back_from_rows_of_text_and_from_the_wire() {
    let builtins =
        Builtin::ALL.iter().filter(|builtin| !builtin.text.contains("000\n") || builtin.name == "liquid");
    for scene in
        builtins.map(|builtin| Scene::load(builtin.name)).chain([Scene::parse(BUSY)]).map(Result::unwrap)
    {
        let read =
            Scene::parse(&Scene::text_with_rows(scene.state(), &scene.rules(), scene.view(), 7)).unwrap();
        assert_eq!((read.state().hash(), read.steps()), (scene.state().hash(), 7), "{}", scene.name());
        assert_eq!(State::from_wire(&scene.state().to_wire()).as_ref(), Ok(scene.state()));
    }
}

#[test]
fn each_force_on_a_body_is_told_apart() {
    let forces = Simulation::new(&Scene::parse(BUSY).unwrap()).unwrap().forces_on(3).unwrap();
    let expected = [[3.0, 0.0], [0.0, 20.0], [0.0, 0.0], [0.0, -8.0]].map(|[x, y]| dvec3(x, y, 0.0));
    assert!(
        forces.iter().zip(expected).all(|(force, expected)| force.distance(expected) < 1e-4),
        "{forces:?}"
    );
}

#[test]
fn a_removed_wall_or_formula_leaves_what_a_scene_without_it_has() {
    let mut settings = Scene::parse(BUSY).unwrap().settings().clone();
    settings.remove_wall(0);
    settings.replace_force(0, None);
    let text =
        BUSY.replace("{ points = [[8, 8], [9, 9], [9, 8]] },", "").replace("{ type = \"formula\"", "#");
    assert_eq!(&settings, Scene::parse(&text).unwrap().settings());
}
