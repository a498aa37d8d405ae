//! Saving, and scenes that change on disk.

use motes::files::{Checkpoint, write_atomically};
use motes::{Scene, Simulation};

use crate::user::{User, start};

#[test]
fn a_saved_scene_and_a_checkpoint_carry_on_as_the_world_does() {
    let mut user = User::opens("swarm", &[]);
    user.click("Laws");
    user.pick("attractor softening", "spline");
    user.play(8);
    let mut saved = Simulation::new(&Scene::load(user.save("Scene…", "now.toml")).unwrap()).unwrap();
    let mut resumed = Simulation::new(&Scene::load("swarm").unwrap()).unwrap();
    resumed.resume(&Checkpoint::read(user.save("Checkpoint…", "now.checkpoint")).unwrap()).unwrap();
    assert!(std::fs::read(user.save("Picture…", "now.png")).unwrap().starts_with(b"\x89PNG"));

    user.click("Step");
    saved.step(1).unwrap();
    resumed.step(1).unwrap();
    assert_eq!(resumed.hash(), Ok(user.rest().hash));
    assert_eq!(saved.state().unwrap().bodies, resumed.state().unwrap().bodies);
}

#[test]
fn a_scene_is_reloaded_when_it_changes_and_a_mistake_in_it_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    // In one step, or the viewer might now and then read half of it.
    let write =
        |text: &str| write_atomically(&path, |out| write!(out, "dt = 1\n[[bodies]]\n{text}")).unwrap();
    write("row = []");
    let mut user = User::new(start(&path, &[]));
    user.wait_for(|user| user.reads("line 3"));
    write("rows = [{ x = 0 }, { x = 1 }]");
    user.wait_for(|user| user.reads("2 bodies"));
    assert_eq!(user.viewer().problem(), None);

    write("rows = [{ x = 0, mass = -1 }]");
    user.wait_for(|user| user.reads("must be positive"));
    assert!(user.reads("2 bodies").is_some());
    user.click("Dismiss");

    user.ask_to_save("Scene…", &path);
    user.click("Replace");
    user.wait_for(|user| user.viewer().problem().cloned());
    assert!(std::fs::read_to_string(&path).unwrap().contains("mass = -1"));
}

#[test]
fn a_table_is_saved_and_opens_as_a_world() {
    let mut user = User::opens("galaxy", &["bodies.0.count=30"]);
    let table = user.save("Table…", "it's a \"table\".csv");
    assert_eq!(User::new(start(table, &[])).rest().hash, user.rest().hash);
}

#[test]
fn the_text_is_edited_beside_the_picture_and_a_mistake_loses_nothing() {
    let mut user = User::opens("swarm", &[]);
    let hash = user.rest().hash;
    user.click("Text");
    user.fill("Scene text", "dt = 1\n[[bodies]]\nfile = 'swarm.csv'\nmas = 2");
    user.click("Apply");
    user.wait_for(|user| user.reads("line 4"));
    user.click("Dismiss");
    assert_eq!(user.rest().hash, hash);
    user.fill("Scene text", "dt = 1\n[[bodies]]\nfile = 'swarm.csv'\n[[bodies]]\nrows = [{ id = 99 }]");
    user.click("Apply");
    user.wait_for(|user| user.reads("25 bodies"));
}
