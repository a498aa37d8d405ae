//! Solids that could not keep their promises are refused, in scenes and in edits.

use motes::Simulation;

use crate::{assert_says, refusal, scene};

const SOLID: &str = "collisions = { type = 'solid' }\narena = { shape = 'box', min = [0, 0], max = [9, 9] }";

fn world(rows: &str, rest: &str) -> String {
    format!("dt = 1\nbodies = [{{ rows = [{rows}] }}]\n{rest}")
}

#[test]
fn a_scene_names_the_solid_at_fault() {
    let cube = "x = 4, y = 4, hx = 1, hy = 1";
    let emitter = format!("{SOLID}\nemitters = [{{ every = 1, body = {{ {cube} }} }}]");
    for (rows, rest, words) in [
        (format!("{{ {cube}, id = 7 }}, {{ {cube}, id = 3 }}"), SOLID, ["solids 3 and 7", "overlap"]),
        (format!("{{ {cube}, radius = 1 }}"), SOLID, ["rows.0.radius", "box"]),
        ("{ x = 4, y = 4, hx = 1 }".into(), SOLID, ["rows.0.hy", "every axis"]),
        ("{ x = 4, y = 8.5, hx = 1, hy = 1 }".into(), SOLID, ["rows.0.y", "arena"]),
        (format!("{{ {cube} }}"), "", ["rows.0.hx", "type = \"solid\""]),
        ("{ x = 1 }".into(), &emitter, ["emitters.0.body", "solid"]),
    ] {
        assert_says(&refusal(&world(&rows, rest)), &words);
    }
    let heap =
        "dt = 1\ncollisions = { type = 'solid' }\n[[bodies]]\nshape = 'disc'\ncount = 100000\nhx = 1\nhy = 1";
    assert_says(&refusal(heap), &["solids 0 and 1"]);
}

#[test]
fn solids_may_touch_and_a_pusher_may_start_outside() {
    let row = [0.1, 0.3, 0.5, 8.9].map(|x| format!("{{ x = {x}, y = 0.1, hx = 0.1, hy = 0.1 }},")).concat();
    let scene = scene(&world(&format!("{row} {{ x = -5, hx = 1, hy = 1, fixed = true }}"), SOLID));
    assert_eq!(scene.state().bodies.len(), 5);
}

#[test]
fn an_edit_gets_the_same_checks() {
    let rows = "{ x = 2, y = 2, hx = 1, hy = 1 }, { x = 6, y = 2, hx = 1, hy = 1 }";
    let mut simulation = Simulation::new(&scene(&world(rows, SOLID))).unwrap();
    let (before, mut body) = (simulation.hash().unwrap(), simulation.body(1).unwrap().unwrap());
    assert_says(&simulation.add_body(body).unwrap_err().to_string(), &["solids 1 and 2"]);
    for (x, words) in [(3.5, "solids 0 and 1"), (8.5, "arena")] {
        body.position.x = x;
        assert_says(&simulation.set_body(body).unwrap_err().to_string(), &[words]);
    }
    assert!(simulation.edit_settings(|settings| settings.collisions = None).is_err());
    assert_eq!(simulation.hash().unwrap(), before);
    body.position.x = 4.0;
    simulation.set_body(body).unwrap();
}

#[test]
fn an_overlap_is_found_anywhere_in_a_large_wall() {
    const WALL: &str = "dt = 1\ncollisions = { type = 'solid' }\n[[bodies]]\nshape = 'lattice'\ncount = 4096\n\
                        min = [0, 0]\nmax = [64, 64]\nhx = 0.5\nhy = 0.5\n";
    motes::Scene::parse(WALL).unwrap();
    for (column, row) in (0..64).map(|step| (step, step * 29 % 64)) {
        let (x, y) = (f64::from(column) + 0.9, f64::from(row) + 0.1);
        let text = format!("{WALL}[[bodies]]\nrows = [{{ x = {x}, y = {y}, hx = 0.05, hy = 0.05 }}]");
        let error = motes::Scene::parse(&text).unwrap_err().to_string();
        assert!(error.contains(&format!("solids {} and 4096 overlap", 64 * row + column)), "{error}");
    }
}
