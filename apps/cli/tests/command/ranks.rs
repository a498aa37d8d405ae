//! `mpirun -np N motes run` gives what one process gives, and fails as one.

use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use motes::files::Checkpoint;
use serde_json::Value;

use crate::{DRUM, Desk, stderr};

const MPIRUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/mpirun");

impl Desk {
    fn on_ranks(&self, ranks: usize, line: &str) -> Command {
        let mut command = Command::new(MPIRUN);
        command.current_dir(self.0.path()).arg(ranks.to_string()).arg(env!("CARGO_BIN_EXE_motes"));
        command.args(line.split_whitespace()).stdin(Stdio::null());
        command
    }

    #[track_caller]
    fn json_on(&self, ranks: usize, line: &str) -> Value {
        let output = self.on_ranks(ranks, &format!("{line} --json")).output().unwrap();
        assert!(output.status.success(), "motes {line} on {ranks} ranks: {}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn fails_on_ranks(&self, line: &str, status: i32, words: &str) {
        assert_one_error(&self.on_ranks(3, line).output().unwrap(), status, words);
    }
}

#[track_caller]
fn assert_one_error(output: &Output, status: i32, words: &str) {
    let said = stderr(output);
    assert!(said.contains(words) && said.matches("error:").count() == 1, "{said}");
    assert_eq!(output.status.code(), Some(status), "{said}");
}

/// All but what names the hardware or times it.
fn results(mut report: Value) -> Value {
    report
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["device", "seconds", "ranks", "traffic"].contains(&key.as_str()));
    report
}

/// Runs a line in one process and on some ranks, each in a folder with these inputs.
#[track_caller]
fn assert_same_files(ranks: usize, inputs: &[(&str, &[u8])], line: &str) -> (Desk, Value) {
    let [alone, spread] = [Desk::new(), Desk::new()];
    for (name, bytes) in inputs {
        [&alone, &spread].iter().for_each(|desk| fs::write(desk.path(name), bytes).unwrap());
    }
    let (expected, found) = (alone.json(line), spread.json_on(ranks, line));
    assert_eq!((&expected["ranks"], &found["ranks"]), (&1.into(), &ranks.into()));
    assert_eq!(results(expected), results(found.clone()), "{line}");
    assert_eq!(alone.files(), spread.files(), "{line}");
    alone
        .files()
        .iter()
        .for_each(|name| assert!(alone.read(name) == spread.read(name), "{line}: {name} differs"));
    (spread, found)
}

#[test]
fn the_snapshots_match_on_any_number_of_ranks() {
    for ranks in [1, 2, 3, 5] {
        let report = Desk::new().json_on(ranks, "conform");
        assert!(report["identical"] == true && report["scenes"].as_u64() > Some(35), "{report}");
        assert!(report["device"].as_str().unwrap().starts_with(&format!("{ranks} rank")), "{report}");
    }
}

#[test]
fn every_kind_of_file_is_that_of_one_process() {
    let files =
        "--series totals.csv --series-every 10 --plot totals.svg --checkpoint saved --every 20 --steps 40";
    for (ranks, line) in [
        (
            3,
            "accretion --set bodies.0.count=3000 --set bodies.0.cover=0.1 --log log.csv --final last.npy --trajectory all.xyz --elements orbits.csv --orbit-plot orbits.svg --eccentricity-plot e.svg",
        ),
        (
            2,
            "saturn-wakes --set bodies.0.count=1500 --final last.vtk --trajectory all.npy --clumps clumps.csv --png last.png",
        ),
        (5, &format!("{DRUM} --final last.csv --trajectory all.gif --log log.csv --log-touches")),
        (3, "liquid --final last.xyz --trajectory all.vtk"),
    ] {
        assert_same_files(ranks, &[], &format!("run {line} {files}"));
    }
}

/// Several pages of bodies from each source, and several tiles for their energy.
#[test]
fn a_large_world_is_loaded_measured_and_written_in_pieces() {
    let rows = (0..9000).map(|row| format!("{},{},{}\n", 700_000 - 7 * row, row % 97, row / 97));
    let table = format!("id,x,y\n{}", rows.collect::<String>());
    let scene = r#"
        dt = 1e-3
        barycentric = true
        escape = { radius = 120 }
        bodies = [
            { shape = "ring", count = 140000, inner = 20, outer = 60, total_mass = 1e3, cover = 0.1, orbit = 1 },
            { file = "table.csv", mass = 0.01, radius = 0.1 },
        ]
        forces = [
            { type = "attractor", mass = 1e5, softening = { type = "plummer", length = 5 } },
            { type = "gravity", softening = { type = "plummer", length = 1 } },
            { type = "contact", stiffness = 1e4, damping = 10, friction = 0.3 },
        ]"#;
    let inputs = [("table.csv", table.as_bytes()), ("large.toml", scene.as_bytes())];
    let (desk, report) =
        assert_same_files(3, &inputs, "run large.toml --steps 2 --checkpoint saved --final last.npy");
    assert!(
        report["escaped"].as_u64() > Some(0) && report["elastic_energy"].as_f64() > Some(0.0),
        "{report}"
    );
    let line = "run large.toml --steps 3 --resume saved";
    assert_eq!(desk.json_on(2, line)["hash"], desk.json(line)["hash"]);
}

#[test]
fn a_watched_body_has_the_numbers_of_one_process() {
    let (desk, line) = (Desk::new(), format!("run {DRUM} --steps 3 --watch 70 --json"));
    let [alone, spread] = [desk.command(&line), desk.on_ranks(2, &line)].map(|mut run| run.output().unwrap());
    assert!(stderr(&alone).contains("speed") && stderr(&spread).contains(&stderr(&alone)), "{spread:?}");
}

#[test]
fn what_needs_all_bodies_in_one_place_has_a_limit() {
    let desk = Desk::new();
    fs::write(desk.path("many.toml"), "dt = 1\nsteps = 0\nbodies = [{ shape = 'disc', count = 250001 }]")
        .unwrap();
    desk.fails_on_ranks("run many.toml --clumps clumps.csv", 2, "needs all bodies on one rank");
    let warnings = desk.json_on(2, "run many.toml --png many.png")["warnings"].to_string();
    assert!(warnings.contains("shows at most 250000 of the 250001 bodies"), "{warnings}");
}

#[test]
fn a_checkpoint_resumes_on_any_ranks_and_any_backend() {
    let (desk, whole) = (Desk::new(), Desk::new());
    let run = |steps| {
        format!("run {DRUM} --steps {steps} --checkpoint saved --series totals.csv --series-every 20")
    };
    desk.json_on(3, &run(100));
    desk.json(&format!("{} --resume saved --backend embedded", run(110)));
    desk.json_on(2, &format!("{} --resume saved", run(200)));
    whole.json(&run(200));
    assert!(!Checkpoint::read(desk.path("saved")).unwrap().to_state().springs.is_empty());
    ["saved", "totals.csv"]
        .iter()
        .for_each(|name| assert!(desk.read(name) == whole.read(name), "{name} differs"));

    let mut damaged = desk.read("saved");
    damaged[900] ^= 1;
    fs::write(desk.path("damaged"), damaged).unwrap();
    desk.fails_on_ranks(&format!("run {DRUM} --resume damaged"), 2, "its checksum is wrong");
}

#[test]
fn any_failure_ends_all_ranks_with_one_message() {
    let desk = Desk::new();
    let runaway = "dt = 1\nbodies = [{ shape = \"disc\", count = 99 }, { rows = [{ x = 2, kind = 1 }] }]\n\
                   forces = [{ type = \"formula\", force = [\"99 * kind * x\", \"0\"] }]";
    fs::write(desk.path("runaway.toml"), runaway).unwrap();
    let alone = stderr(&desk.command("run runaway.toml").output().unwrap());
    assert!(alone.contains("body 99 blew up"), "{alone}");
    desk.fails_on_ranks("run runaway.toml", 1, &alone);
    desk.fails_on_ranks("run swarm --trajectory /dev/full", 1, "No space left");
    desk.fails_on_ranks("run missing.toml", 2, "cannot read missing.toml");
    desk.fails_on_ranks("run swarm --backend embedded", 2, "only the cpu backend");
    desk.fails_on_ranks("run solar-system", 2, "uses wisdom-holman, which cannot be spread over MPI ranks");
    desk.fails_on_ranks("run dust-ring --set bodies.0.count=150000001", 2, "the limit is 150000000");
    assert_eq!(desk.files(), ["runaway.toml"]);
}

/// A job that has written a checkpoint, and goes on. It is ended even if the test fails.
struct Job(Option<Child>);

impl Job {
    fn line(steps: u64) -> String {
        format!("run {DRUM} --series totals.csv --series-every 10 --checkpoint saved --steps {steps}")
    }

    fn start(desk: &Desk) -> Self {
        let line = Self::line(999_999_999) + " --checkpoint-every 30";
        let (job, start) =
            (Self(desk.on_ranks(3, &line).stderr(Stdio::piped()).spawn().ok()), Instant::now());
        while !desk.path("saved").exists() {
            assert!(start.elapsed().as_secs() < 240);
            sleep(Duration::from_millis(5));
        }
        job
    }

    /// Signals the last rank, or else `mpirun`, and waits for the end.
    fn signal(mut self, name: &str, to_a_rank: bool) -> Output {
        let launcher = self.0.as_ref().unwrap().id().to_string();
        let ranks = fs::read_to_string(format!("/proc/{launcher}/task/{launcher}/children")).unwrap();
        let target = if to_a_rank { ranks.split_whitespace().last().unwrap() } else { &launcher };
        assert!(Command::new("kill").args([name, target]).status().unwrap().success());
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}

#[test]
fn a_job_that_is_stopped_or_killed_goes_on_to_the_unbroken_files() {
    for (name, to_a_rank) in [("-KILL", true), ("-TERM", true), ("-USR1", false)] {
        let (desk, whole) = (Desk::new(), Desk::new());
        let output = Job::start(&desk).signal(name, to_a_rank);
        let step = Checkpoint::read(desk.path("saved")).unwrap().progress().step;
        match name {
            "-KILL" => assert!(!output.status.success() && step >= 30),
            _ => assert_one_error(&output, 1, &format!("interrupted at step {step};")),
        }
        let line = Job::line(step + 10);
        assert_eq!(desk.json_on(2, &format!("{line} --resume saved"))["hash"], whole.json(&line)["hash"]);
        assert!(desk.read("totals.csv") == whole.read("totals.csv"), "{name}");
    }
}
