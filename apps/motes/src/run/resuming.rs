//! Tests that growing files carry on from their marks.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::trajectory::Trajectory;
use crate::Rules;
use crate::files::checkpoint::tests::{assert_refused, first, sample};
use crate::files::{Checkpoint, Stream};
use crate::picture::View;

const RULES: Rules<'static> = Rules::new(0.25, &[]);

fn view() -> View {
    View { width: 48, trails: 3, ..View::default() }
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
fn a_run_cut_off_anywhere_resumes_to_the_bytes_of_an_unbroken_one() {
    for name in ["run.csv", "run.npy", "run.xyz", "run.vtk", "run.gif"] {
        let whole = tempfile::tempdir().unwrap();
        let mut trajectory = Trajectory::create(whole.path().join(name), &view()).unwrap();
        write_steps(&mut trajectory, 0..6);
        trajectory.finish().unwrap();

        for (marked, torn) in [(0, 1), (1, 0), (3, 17), (6, 5)] {
            let broken = tempfile::tempdir().unwrap();
            let path = broken.path().join(name);
            let mut trajectory = Trajectory::create(&path, &view()).unwrap();
            write_steps(&mut trajectory, 0..marked);
            let mut checkpoint = first();
            checkpoint.marks.push(trajectory.mark().unwrap());
            write_steps(&mut trajectory, marked..8);
            drop(trajectory);
            let grown = if name == "run.vtk" { path.with_added_extension("series") } else { path.clone() };
            let file = fs::File::options().write(true).open(grown).unwrap();
            file.set_len(file.metadata().unwrap().len() - torn).unwrap();

            let checkpoint = Checkpoint::from_bytes(&checkpoint.to_bytes()).unwrap();
            let mut trajectory = Trajectory::resume(&path, &view(), &checkpoint.marks[1]).unwrap();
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
fn xyz_that_release_1_began_gains_no_arrays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.xyz");
    let mut trajectory = Trajectory::create(&path, &view()).unwrap();
    write_steps(&mut trajectory, 0..1);
    let mut mark = trajectory.mark().unwrap();
    drop(trajectory);
    // The last field, a tag with a length and a flag, is the one that release 1 lacks.
    mark.memo.truncate(mark.memo.len() - 11);
    write_steps(&mut Trajectory::resume(&path, &view(), &mark).unwrap(), 1..3);
    let text = fs::read_to_string(path).unwrap();
    assert_eq!(["Properties", "momenta"].map(|word| text.matches(word).count()), [3, 1]);
}

#[test]
fn a_stream_continues_only_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("series.csv");
    let checkpoint = first();
    let resume = || Stream::resume(&path, &checkpoint.marks[0]);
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

#[cfg(target_os = "linux")]
#[test]
fn a_stream_reports_a_full_disk() {
    let mut stream = Stream::create(Path::new("/dev/full")).unwrap();
    let error = stream.append(b"1\n").and_then(|()| stream.finish()).unwrap_err();
    assert!(error.to_string().contains("No space left"), "{error}");
}
