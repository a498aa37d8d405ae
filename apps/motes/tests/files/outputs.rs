use std::fs;
use std::io::Error;

use motes::files::{
    Output, TableOptions, check_output, read_table, write_accelerations, write_atomically, write_state,
};
use motes::glam::DVec3;
use motes::{Body, Precision};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[cfg(unix)]
use crate::sample;
use crate::{assert_refused, state_of};

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_result_reads_back_exactly(patterns in prop::collection::vec(any::<u64>(), 1000)) {
        let folder = tempfile::tempdir().unwrap();
        for precision in [Precision::F32, Precision::F64] {
            let single = precision == Precision::F32;
            let round = |value: f64| if single { f64::from(value as f32) } else { value };
            // The shortest digits of this f32, parsed as an f64, round to its neighbour.
            let numbers = patterns.iter().chain(&[0x15AE_43FD, 1 << 31, 1 << 63]);
            let numbers = numbers.map(|&bits| if single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) });
            let mut state = state_of(2, numbers.filter(|x| x.is_finite()).map(|x| Body::at(DVec3::new(x, 1.125, 0.0))));
            state.precision = precision;
            for path in ["a.csv", "a.npy"].map(|name| folder.path().join(name)) {
                write_state(&path, &state).unwrap();
                let table = read_table(&path, &TableOptions::new(2)).unwrap();
                prop_assert!(table.warnings.is_empty());
                let mut read = state.clone();
                read.bodies = table.bodies;
                read.bodies.iter_mut().for_each(|body| body.position.x = round(body.position.x));
                prop_assert_eq!(read.hash(), state.hash());
            }
        }
    }
}

#[test]
fn accelerations_have_the_axes_of_their_world() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    for (dimensions, text) in [(2, "id,ax,ay\n0,0.1,-2\n"), (3, "id,ax,ay,az\n0,0.1,-2,3\n")] {
        write_accelerations(&path, &state_of(dimensions, [Body::default()]), &[DVec3::new(0.1, -2.0, 3.0)])
            .unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_bad_path_is_refused_and_nothing_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("in.csv"), "x\n1\n").unwrap();
    fs::hard_link(at("in.csv"), at("hard.csv")).unwrap();
    let check = |name| check_output(at(name), Output::State, &[at("in.csv"), at("other.npy")]);
    check("new.CSV").unwrap();
    for name in ["in.csv", "./in.csv", "hard.csv", "other.npy"] {
        assert_refused(check(name), &["overwrite"]);
    }
    assert_refused(check("missing/a.csv"), &["missing/a.csv"]);
    assert_refused(check("a.txt"), &[".csv", ".vtk"]);
    assert_refused(check("."), &["folder"]);

    let half_written =
        write_atomically(at("in.csv"), |out| out.write_all(&[0; 100_000]).and(Err(Error::other("lost"))));
    assert!(half_written.is_err());
    assert_eq!(fs::read(at("in.csv")).unwrap(), b"x\n1\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_result_that_cannot_take_its_name_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("last.csv");
    let blocked = write_atomically(&path, |out| out.write_all(b"x\n1\n").and(fs::create_dir(&path)));
    let message = blocked.unwrap_err().to_string();
    assert_eq!(fs::read(message.split_once("kept in ").unwrap().1).unwrap(), b"x\n1\n");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_pipes_are_written_into() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, pipe] = ["file.csv", "link.csv", "pipe"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("file.csv", &link).unwrap();
    write_state(&link, &sample()).unwrap();
    assert!(link.is_symlink());
    assert_refused(check_output(&link, Output::State, std::slice::from_ref(&file)), &["overwrite"]);

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    check_output(&pipe, Output::State, std::slice::from_ref(&file)).unwrap();
    let source = pipe.clone();
    let reader = std::thread::spawn(|| fs::read(source).unwrap());
    write_state(&pipe, &sample()).unwrap();
    assert_eq!(reader.join().unwrap(), fs::read(file).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    use motes::files::Trajectory;
    let full = std::path::Path::new("/dev/full");
    let results = [
        write_state(full, &sample()),
        Trajectory::create(full, &Default::default()).unwrap().write(&sample(), &motes::Rules::new(1.0, &[])),
    ];
    for error in results.map(Result::unwrap_err) {
        assert_eq!(error.kind(), motes::ErrorKind::Run);
        assert!(error.to_string().contains("No space left"), "{error}");
    }
}
