//! Playing, changing backend, rewinding, and what drawing costs.

use motes::recording::{Action, Session};
use motes::{BackendKind, Force, Scene, Simulation, StateHash};
use motes_viewer::Start;

use crate::user::{User, start};

const SMALL: &[&str] = &["bodies.0.count=400"];

fn plain_hash(scene: &str, overrides: &[&str], steps: u64) -> StateHash {
    let mut simulation = Simulation::new(&Scene::load_with(scene, overrides).unwrap()).unwrap();
    simulation.step(steps).unwrap();
    simulation.hash().unwrap()
}

#[test]
fn pause_slide_stir_and_change_backend_then_replay_without_a_window() {
    let mut user = User::new(Start { frames: None, ..start("dust-ring", SMALL) });
    user.wait_for(|user| user.reads("hash ").filter(|_| user.step() >= 8));
    user.click("Pause");
    let paused = user.rest();
    assert_eq!(paused.hash, plain_hash("dust-ring", SMALL, paused.step));
    user.window.check_accessibility();

    user.click("Laws");
    user.slide("Stickiness", 1.0);
    let [from, to] = [[0.8, -0.4], [0.8, 0.4]].map(|point| user.place("dust-ring", point));
    user.drag(from, to, 4);
    let stirred = user.rest();
    for button in ["GPU", "Embedded", "CPU"] {
        let before = user.rest();
        user.click(button);
        let moved = user.rest();
        assert_eq!(moved.hash, before.hash, "{button}");
        user.drag(to, from, 4);
        assert_eq!(user.rest().uploads == moved.uploads, button == "GPU");
    }
    user.click("Contacts only");
    user.play(8);

    let (recording, session, state) = user.replay(BackendKind::Cpu);
    let stirs = |(step, action): (u64, &Action)| matches!(action, Action::Stir(stir) if stir.velocity.y > 0.0 && step < stirred.step);
    assert!(recording.actions().any(stirs));
    let dt = session.simulation().rules().dt;
    let forces = session.simulation().rules().forces;
    assert!(
        matches!(forces, [Force::Attractor(_), Force::Contact(law), Force::Leash(_)] if law.damping == 80.0 && dt <= law.longest_step(2))
    );
    for backend in [BackendKind::Gpu, BackendKind::Embedded] {
        let mut session = Session::replay(&recording, backend).unwrap();
        session.step(recording.scene().steps()).unwrap();
        assert_eq!(session.hash(), Ok(state.hash()));
    }

    let path = user.folder.path().join("played.recording");
    let mut again =
        User::new(Start { steps_per_frame: Some(state.progress.step), frames: Some(1), ..start(path, &[]) });
    assert_eq!(again.rest().hash, state.hash());
}

#[test]
fn single_steps_rewinding_and_reset_have_the_hashes_of_a_plain_run() {
    let mut user = User::opens("swarm", &[]);
    for step in 1..=4 {
        user.click("Step");
        assert_eq!(user.rest().step, step);
    }
    for (share, step) in [(0.25, 1), (0.75, 3)] {
        user.slide("Rewind", share);
        let report = user.rest();
        assert_eq!((report.step, report.hash), (step, plain_hash("swarm", &[], step)));
    }
    let report = user.play(8);
    assert_eq!(report.hash, plain_hash("swarm", &[], report.step));
    user.click("Reset");
    assert_eq!(user.rest().hash, plain_hash("swarm", &[], 0));
}

#[test]
fn a_large_world_costs_no_upload_on_the_gpu_and_one_a_frame_on_the_cpu() {
    const FRAMES: u64 = 8;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.toml");
    // The view is of a small part, since a software adapter is slow to fill pixels.
    let text = "dt = 0.01\n[[bodies]]\nshape = 'disc'\ncount = 150000\nouter = 1\nvx = 0.01\n[view]\nmin = [0, 0]\nmax = [0.05, 0.05]";
    std::fs::write(&path, text).unwrap();
    let [cpu, gpu] = [BackendKind::Cpu, BackendKind::Gpu].map(|backend| {
        User::new(Start { backend, steps_per_frame: Some(1), frames: Some(FRAMES), ..start(&path, &[]) })
            .rest()
    });
    assert_eq!((cpu.step, cpu.hash), (FRAMES, gpu.hash));
    assert_eq!((cpu.uploads, gpu.uploads), (1 + FRAMES, 0));
    assert_eq!((cpu.readings, gpu.readings), (1, 1));
}

#[test]
fn the_window_answers_in_the_middle_of_a_frame_that_would_take_days() {
    let steps_per_frame = 1_000_000_000;
    let mut user = User::impatient(Start {
        steps_per_frame: Some(steps_per_frame),
        frames: None,
        ..start("dust-ring", SMALL)
    });
    user.wait_for(|user| user.reads("hash ").filter(|_| user.step() > 0));
    user.click("Pause");
    let report = user.rest();
    assert!(report.step < steps_per_frame && report.hash == plain_hash("dust-ring", SMALL, report.step));
}

#[test]
fn a_world_that_a_backend_cannot_hold_stays_where_it_is() {
    let mut user = User::opens("swarm", &["precision=f64"]);
    user.click("GPU");
    user.wait_for(|user| user.reads("the GPU offers only f32"));
    user.click("Dismiss");
    user.play(4);
}

#[test]
fn a_scene_takes_seconds_and_then_stops_or_loops() {
    let mut user = User::new(Start { steps_per_frame: None, frames: None, ..start("swarm", &["steps=20"]) });
    let mut frames = 0;
    user.wait_for(|user| {
        frames += 1;
        user.reads("The end")
    });
    assert!((300..450).contains(&frames), "{frames}");
    assert_eq!(user.rest().hash, plain_hash("swarm", &[], 20));

    user.slide("Steps per frame", 0.4);
    user.click("Again");
    user.wait_for(|user| (5..15).contains(&user.step()).then_some(()));
    user.wait_for(|user| user.reads("The end"));
    user.click("Over and over");
    for step in [19, 3, 19] {
        user.wait_for(|user| (user.step().abs_diff(step) <= 1).then_some(()));
    }
    user.click("Look");
    user.click("Keep going");
    user.wait_for(|user| (user.step() > 25).then_some(()));
}

#[test]
fn the_gallery_opens_a_scene() {
    let mut user = User::new(Start::default());
    user.click("kepler");
    user.wait_for(|user| user.reads("1 body").filter(|_| user.step() > 0));
}
