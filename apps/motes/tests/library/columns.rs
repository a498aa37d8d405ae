//! Optional columns, from a scene to the files of its run.

use std::fs;

use motes::files::{TableOptions, Trajectory, parse_table, read_table, write_state};
use motes::{Column, Simulation, State};
use motes_core::Features;

use crate::docs::page;
use crate::{assert_says, last_state, refusal, samples, scene};

fn kinds(state: &State) -> Vec<u8> {
    state.bodies.iter().map(|body| body.kind).collect()
}

#[test]
fn every_column_comes_back_from_every_table_and_is_in_the_manual() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), samples::scene());
    for name in ["a.csv", "a.npy", "a.xyz"] {
        write_state(folder.path().join(name), scene.state()).unwrap();
        let table = read_table(folder.path().join(name), &TableOptions::new(3)).unwrap();
        let rounded = |body| Column::ALL.iter().map(|column| column.get(body) as f32).collect::<Vec<_>>();
        assert_eq!(rounded(&table.bodies[1]), rounded(&scene.state().bodies[1]), "{name}");
        assert_eq!(table.warnings, [""; 0], "{name}");
    }
    for column in Column::ALL {
        assert!(page("files.md").contains(&format!("`{column}`")), "files.md lacks {column}");
    }
}

/// Backends keep such columns apart, by their features.
#[test]
fn each_optional_column_has_a_feature_and_a_tag_in_the_manual() {
    for column in motes_core::declare::Column::ALL.iter().filter(|column| column.is_optional()) {
        let (mut body, field) = (motes::Body::default(), column.form().field);
        column.set(&mut body, column.default_value() + 1.0);
        assert_ne!(Features::of_body(&body).without(Features::RELEASE_1), Features::NONE, "{column:?}");
        assert!(page("checkpoints.md").contains(&format!("{} `{}`", field.tag, field.name)), "{column:?}");
    }
}

#[test]
fn a_kind_outlives_merges_edits_and_emission() {
    let text = "dt = 1\nsteps = 1\ncollisions.type = 'merge'\nemitters = [{ every = 1, body = { x = 9, kind = 255 } }]
        bodies = [{ rows = [{ mass = 2, kind = 3 }, { x = 0.1 }, { x = 5 }], radius = 1, kind = 4 }]";
    assert_eq!(kinds(&last_state(&scene(text))), [3, 4, 255]);
    let mut simulation = Simulation::new(&scene(text)).unwrap();
    let mut body = simulation.remove_body(1).unwrap();
    body.kind = 8;
    simulation.add_body(body).unwrap();
    assert_eq!(kinds(&simulation.state().unwrap()), [3, 4, 8]);
    assert_says(&refusal(&text.replace("255", "256")), &["kind", "0 to 255"]);
}

#[test]
fn a_column_of_that_name_with_any_invalid_value_is_ignored_with_a_warning() {
    let read = |text: &str| parse_table("t.csv", text.as_bytes(), &TableOptions::new(2)).unwrap();
    for invalid in ["rock", "256", "-1", "0.5"] {
        let table = read(&format!("kind,x\n3,1\n{invalid},2\n"));
        assert_eq!(
            table.bodies.iter().map(|body| (body.position.x, body.kind)).collect::<Vec<_>>(),
            [(1.0, 0), (2.0, 0)]
        );
        assert_eq!(table.columns, [Column::X]);
        assert_says(&table.warnings.concat(), &["`kind` is ignored", "0 to 255"]);
    }
    assert_eq!(read("kind,x,Kind\n3,1,4\n").bodies[0].kind, 3);
}

#[test]
fn a_trajectory_keeps_the_columns_that_it_began_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.csv");
    let ends = |text: &str, later_kind: u8| {
        let scene = scene(&format!("dt = 1\n{text}"));
        let (mut trajectory, mut state) =
            (Trajectory::create(&path, scene.view()).unwrap(), scene.state().clone());
        trajectory.write(&state, &scene.rules()).unwrap();
        state.progress.step = 1;
        state.bodies[0].kind = later_kind;
        trajectory.write(&state, &scene.rules()).unwrap();
        trajectory.finish().unwrap();
        let text = fs::read_to_string(&path).unwrap();
        text.lines().map(|line| line.rsplit(',').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ends("bodies = [{ rows = [{}] }]", 5), "fixed 0 0");
    assert_eq!(ends("bodies = [{ rows = [{ kind = 2 }] }]", 0), "kind 2 0");
    assert_eq!(ends("bodies = [{ rows = [{}] }]\nemitters = [{ every = 1, body.kind = 5 }]", 5), "kind 0 5");
}
