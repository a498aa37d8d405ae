use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use motes::files::{Checkpoint, Stream, Trajectory, write_state};
use motes::picture::View;
use motes_core::Rules;

use crate::{FORMAT_1, assert_refused, python, sample};

const RULES: Rules<'static> = Rules::new(0.25, &[]);

fn view() -> View {
    let mut view = View::default();
    (view.width, view.trails) = (48, 3);
    view
}

/// The bodies move, and one leaves half way.
fn write_steps(trajectory: &mut Trajectory, steps: std::ops::Range<u64>) {
    for step in steps {
        let mut state = sample();
        state.progress.step = step;
        state.bodies.truncate(if step < 4 { 3 } else { 2 });
        state.bodies[1].position.x = 4e8 * step as f64;
        trajectory.write(&state, &RULES).unwrap();
    }
}

fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn outside_readers_find_every_value() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["last.csv", "last.npy", "last.xyz", "last.vtk"] {
        write_state(&folder.path().join(name), &sample()).unwrap();
    }
    for name in ["run.csv", "run.npy", "run.xyz", "r\"un.vtk", "run.gif"] {
        // It is never finished, as if the run had been killed between frames.
        let mut trajectory = Trajectory::create(&folder.path().join(name), &view()).unwrap();
        let mut state = sample();
        for step in [0, 2, 4] {
            state.progress.step = step;
            trajectory.write(&state, &RULES).unwrap();
            state.bodies.pop();
        }
        std::mem::forget(trajectory);
    }
    python("read_results.py", folder.path());
}

#[test]
fn a_run_cut_off_anywhere_resumes_to_the_bytes_of_an_unbroken_one() {
    for name in ["run.csv", "run.npy", "run.xyz", "run.vtk", "run.gif"] {
        let whole = tempfile::tempdir().unwrap();
        let mut trajectory = Trajectory::create(&whole.path().join(name), &view()).unwrap();
        write_steps(&mut trajectory, 0..6);
        trajectory.finish().unwrap();

        for (marked, torn) in [(0, 1), (1, 0), (3, 17), (6, 5)] {
            let broken = tempfile::tempdir().unwrap();
            let path = broken.path().join(name);
            let mut trajectory = Trajectory::create(&path, &view()).unwrap();
            write_steps(&mut trajectory, 0..marked);
            let mut checkpoint = Checkpoint::from_bytes("format-1", FORMAT_1).unwrap();
            checkpoint.marks.push(trajectory.mark().unwrap());
            write_steps(&mut trajectory, marked..8);
            drop(trajectory);
            let grown = if name == "run.vtk" { path.with_added_extension("series") } else { path.clone() };
            let file = fs::File::options().write(true).open(grown).unwrap();
            file.set_len(file.metadata().unwrap().len() - torn).unwrap();

            let checkpoint = Checkpoint::from_bytes("saved", &checkpoint.to_bytes()).unwrap();
            let mut trajectory =
                Trajectory::resume(&path, &view(), checkpoint.mark(Trajectory::LABEL).unwrap()).unwrap();
            write_steps(&mut trajectory, marked.saturating_sub(1)..6);
            trajectory.finish().unwrap();
            assert!(
                contents(broken.path()) == contents(whole.path()),
                "{name}, marked after {marked} frames"
            );
        }
    }
}

#[test]
fn a_stream_continues_only_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("series.csv");
    let checkpoint = Checkpoint::from_bytes("format-1", FORMAT_1).unwrap();
    let resume = || Stream::resume(&path, checkpoint.mark("series").unwrap());
    assert_refused(resume(), &["series.csv"]);
    for (text, why) in [("a,", "shorter"), ("a thesis", "not the file")] {
        fs::write(&path, text).unwrap();
        assert_refused(resume(), &[why]);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, "a,b,torn").unwrap();
    let mut stream = resume().unwrap();
    stream.append(b",c").unwrap();
    stream.finish().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"a,b,c");
}
