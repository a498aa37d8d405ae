//! What users stored with a release carries on in every later one. The files in `release-1` are never written again.

use std::path::Path;

use motes::files::Checkpoint;
use motes::{Scene, Simulation};

#[test]
fn scenes_of_the_first_release_resume_from_its_checkpoints() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/release-1");
    for (name, last_hash) in [
        ("dust", "b7387618c044d133"),
        ("charges", "2aa6b5feac00d3de"),
        ("pucks", "f551069b6b2954ce"),
        ("solids", "6d0459395ee67d62"),
    ] {
        let scene = Scene::load(folder.join(format!("{name}.toml"))).unwrap();
        let checkpoint = Checkpoint::read(folder.join(format!("{name}.checkpoint"))).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        simulation.step(20).unwrap();
        assert_eq!(simulation.hash().unwrap(), checkpoint.to_state().hash(), "{name}");

        let mut resumed = Simulation::new(&scene).unwrap();
        resumed.resume(&checkpoint).unwrap();
        resumed.step(20).unwrap();
        assert_eq!(resumed.hash().unwrap().to_string(), last_hash, "{name}");
    }
}
