//! What users stored with a release carries on in every later one. The files in `release-*` are never written again.

use std::path::{Path, PathBuf};

use motes::files::Checkpoint;
use motes::recording::{Recording, Session};
use motes::{BackendKind, Scene, Simulation};

fn stored(release: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/files/release-{release}/{name}"))
}

#[test]
fn scenes_of_the_first_release_resume_from_its_checkpoints() {
    for (name, last_hash) in [
        ("dust", "7827408c94893710"),
        ("charges", "2aa6b5feac00d3de"),
        ("pucks", "f551069b6b2954ce"),
        ("solids", "6d0459395ee67d62"),
    ] {
        let scene = Scene::load(stored(1, &format!("{name}.toml"))).unwrap();
        let checkpoint = Checkpoint::read(stored(1, &format!("{name}.checkpoint"))).unwrap();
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

/// Together they use each law, column and key that came with it.
#[test]
fn scenes_of_the_second_release_resume_from_its_checkpoints() {
    for (name, last_hash) in [
        ("formulas", "ccfb7929c264229f"),
        ("galaxy", "746c2290cb456b0b"),
        ("grains", "0634c64170234b37"),
        ("patch", "4956ebf9fa7d961a"),
        ("planets", "5749d71560d283da"),
        ("ring", "0dfce8de1c448bbf"),
        ("triple", "724d07bbcffb9480"),
    ] {
        let scene = Scene::load(stored(2, &format!("{name}.toml"))).unwrap();
        let checkpoint = Checkpoint::read(stored(2, &format!("{name}.checkpoint"))).unwrap();
        let [mut unbroken, mut resumed] = [(); 2].map(|()| Simulation::new(&scene).unwrap());
        unbroken.step(40).unwrap();
        assert_eq!(unbroken.state().unwrap(), checkpoint.to_state(), "{name}");
        resumed.resume(&checkpoint).unwrap();
        let alone = Simulation::from_checkpoint(&checkpoint, BackendKind::Cpu).unwrap();
        for mut simulation in [unbroken, resumed, alone] {
            simulation.step(40).unwrap();
            assert_eq!(simulation.hash().unwrap().to_string(), last_hash, "{name}");
        }
    }
}

#[test]
fn a_recording_and_a_boards_log_of_the_second_release_replay() {
    let scene = Scene::load(stored(2, "grains.toml")).unwrap();
    for (recording, actions, last_hash) in [
        (Recording::read(stored(2, "grains.recording")), 5, "88b0565ee0a7c95b"),
        (Recording::from_board_log(&scene, stored(2, "grains.log"), None), 6, "076ae68343698473"),
    ] {
        let recording = recording.unwrap();
        assert_eq!(recording.actions().count(), actions);
        let mut session = Session::replay(&recording, BackendKind::Cpu).unwrap();
        session.step(recording.scene().steps()).unwrap();
        assert_eq!(session.hash().unwrap().to_string(), last_hash);
    }
}
