//! Users' files are read as they were meant, and results survive other programs, full disks and lost power.

mod clumps;
mod formats;
mod outputs;
mod stored;
mod tables;
mod trajectories;

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use motes::files::Checkpoint;
use motes::{Body, State};

/// Three bodies in 3D and `f32` at step 7, with every column in use.
fn sample() -> State {
    Checkpoint::from_bytes(include_bytes!("format-1.checkpoint")).unwrap().to_state()
}

fn state_of(dimensions: usize, bodies: impl IntoIterator<Item = Body>) -> State {
    let mut state = sample();
    (state.dimensions, state.bodies) = (dimensions, bodies.into_iter().collect());
    state.bodies.iter_mut().zip(0..).for_each(|(body, id)| body.id = id);
    state.progress.next_id = state.bodies.len() as u32;
    state
}

/// Runs one of this folder's scripts in `folder`, with NumPy, ASE, OVITO and VTK at hand.
fn python(script: &str, folder: &Path) {
    let run = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    static PYTHON: OnceLock<String> = OnceLock::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let python = PYTHON.get_or_init(|| run(&mut Command::new(root.join("../../scripts/python-readers"))));
    run(Command::new(python.trim()).arg(root.join("tests/files").join(script)).current_dir(folder));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, motes::Error>, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), motes::ErrorKind::Input, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error} lacks one of {words:?}");
}
