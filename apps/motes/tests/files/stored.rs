//! What users stored with a release carries on in every later one. The files in `release-1` are never written again.

use std::path::Path;

use motes::files::Checkpoint;
use motes::{Scene, Simulation};

#[test]
fn scenes_of_the_first_release_resume_from_its_checkpoints() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/release-1");
    for (name, last_hash) in [
        ("dust", "7827408c94893710"),
        ("charges", "2aa6b5feac00d3de"),
        ("pucks", "f551069b6b2954ce"),
        ("solids", "6d0459395ee67d62"),
    ] {
        let scene = Scene::load(folder.join(format!("{name}.toml"))).unwrap();
        let checkpoint = Checkpoint::read(folder.join(format!("{name}.checkpoint"))).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        simulation.step(20).unwrap();
        // Physics version 2 corrects gas under leapfrog, by a part in ten thousand of each kick here.
        if name == "dust" {
            for (now, then) in simulation.state().unwrap().bodies.iter().zip(&checkpoint.to_state().bodies) {
                assert!(now.position.distance(then.position) < 1e-4, "{now:?} {then:?}");
            }
        } else {
            assert_eq!(simulation.hash().unwrap(), checkpoint.to_state().hash(), "{name}");
        }

        let mut resumed = Simulation::new(&scene).unwrap();
        resumed.resume(&checkpoint).unwrap();
        resumed.step(20).unwrap();
        assert_eq!(resumed.hash().unwrap().to_string(), last_hash, "{name}");
    }
}
