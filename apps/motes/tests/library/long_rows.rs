//! Many rows in a scene are parsed one at a time, and mean what few would.

use motes::Scene;

use crate::assert_says;

const COUNT: usize = 2500;

/// Both ways to write the rows, in which row `i` is on line `3 + 3 i`. One row has `odd` as its second key.
fn scenes(at: usize, odd: &str) -> [String; 2] {
    let second = |index| if index == at { odd } else { "vy = 1" };
    let inline = (0..COUNT).map(|index| format!("{{ x = {index}, {} }}\n, # }}, {{\n\n", second(index)));
    let sections = (0..COUNT).map(|index| format!("[[bodies.rows]] # [\n{}\nx = {index}\n", second(index)));
    [
        format!("dt = 1\nbodies = [{{ rows = [\n{}] }}]", inline.collect::<String>()),
        format!("dt = 1\n[[bodies]]\n{}", sections.collect::<String>()),
    ]
}

#[test]
fn every_row_is_read_in_order() {
    for text in scenes(1500, "id = 9000") {
        let bodies = Scene::parse(&text).unwrap().state().bodies.clone();
        let read = bodies.iter().map(|body| (body.id as usize, body.position.x, body.velocity.y));
        let others = (0..COUNT).filter(|&index| index != 1500).map(|index| (index, index as f64, 1.0));
        assert!(read.eq(others.chain([(9000, 1500.0, 0.0)])));
        let changed =
            Scene::parse_with(&text, &["bodies.0.rows.7.mass=3", "bodies.0.rows.2500.x=-1"]).unwrap();
        assert_eq!((changed.state().bodies[7].mass, changed.state().bodies.len()), (3.0, COUNT + 1));
    }
}

#[test]
fn a_fault_in_any_row_is_placed() {
    for at in [0, 1200, COUNT - 2, COUNT - 1] {
        for (odd, words) in [
            ("mass = -1", "positive"),
            ("mas = 1", "did you mean"),
            ("y = 1e30", "f64"),
            ("y = .5", "a digit on each side"),
            ("y = { z = 1 }", "a table"),
        ] {
            // A section's keys begin on the line below its header.
            for (text, first) in scenes(at, odd).iter().zip([3, 4]) {
                let error = Scene::parse(text).unwrap_err().to_string();
                assert_says(&error, &[&format!("line {}:", first + 3 * at), words]);
            }
        }
    }
}

#[test]
fn other_long_lists_are_whole_and_stray_rows_are_refused() {
    let many = |item: &str| vec![item; COUNT].join(",");
    let groups = format!("dt = 1\nbodies = [{}]", many("{ shape = 'disc', count = 2 }"));
    assert_eq!(Scene::parse(&groups).unwrap().state().bodies.len(), 2 * COUNT);
    for text in [
        "escape = {radius=1},ROWS",
        "bodies = [{ rows = [ROWS ROWS] }]",
        "bodies = [{ rows = [ROWS,,ROWS] }]",
    ] {
        let error = Scene::parse(&format!("dt = 1\n{}", text.replace("ROWS", &many("{x=1}")))).unwrap_err();
        assert_says(&error.to_string(), &["line 2", "not valid TOML"]);
    }
}
