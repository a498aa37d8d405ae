//! A run on a driver that drops work or loses its device ends on the right hash, or fails and says why.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::{Desk, stderr};

/// Bodies merge and arrive, and the trajectory and the log make each step a batch that is read back.
const SCENE: &str = r#"
dt = 0.05
steps = 30
bodies = [{ shape = "lattice", count = 25, min = [-1, -1], max = [1, 1], radius = 0.1, dispersion = 0.5 }]
collisions = { type = "merge" }
emitters = [{ every = 2, body = { x = 3, vx = -9, radius = 0.1 } }]
"#;
const RUN: &str = "run scene.toml --json --trajectory frames.xyz --every 1 --log log.csv";
const FILES: [&str; 2] = ["frames.xyz", "log.csv"];

struct Rig {
    desk: Desk,
    hash: Value,
    files: [Vec<u8>; 2],
}

impl Rig {
    fn new() -> Self {
        let (desk, source) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faulty-driver"));
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o"]).args([desk.path("driver.so"), source.join("driver.c")]);
        let compiled = compiler.arg("-ldl").output().expect("the faulty driver needs a C compiler");
        assert!(compiled.status.success(), "it needs libvulkan-dev: {}", stderr(&compiled));
        fs::copy(source.join("driver.json"), desk.path("driver.json")).unwrap();
        fs::write(desk.path("scene.toml"), SCENE).unwrap();
        let summary: Value = desk.ok(RUN).parse().unwrap();
        assert!(summary["merged"].as_u64() > Some(5));
        Self { hash: summary["hash"].clone(), files: FILES.map(|name| desk.read(name)), desk }
    }

    /// Runs a command on the faulty driver, and demands that the fault struck.
    fn run(&self, line: &str, faults: &[(&str, u32)]) -> Output {
        let mut command = self.desk.command(&format!("{line} --backend gpu"));
        command
            .envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, self.desk.path("driver.json"))));
        command.env("WGPU_BACKEND", "vulkan").envs(faults.iter().map(|(name, at)| (name, at.to_string())));
        let output = command.output().unwrap();
        let said = stderr(&output);
        assert!(said.contains("faulty driver") && !said.contains("panicked"), "{faults:?}: {said}");
        output
    }

    #[track_caller]
    fn assert_right(&self, output: &Output, case: &str) {
        assert!(output.status.success(), "{case}: {}", stderr(output));
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["hash"], self.hash, "{case}");
        assert!(FILES.map(|name| self.desk.read(name)) == self.files, "{case}: the files differ");
    }

    /// Demands a failure with these words. If it left a checkpoint, follows its advice and returns the step.
    #[track_caller]
    fn recover(&self, output: &Output, words: &str) -> Option<u64> {
        let said = stderr(output);
        assert!(
            output.status.code() == Some(1) && output.stdout.is_empty() && said.contains(words),
            "{said}"
        );
        let (before, advice) = said.split_once(" is saved; to carry on, run it with ")?;
        self.assert_right(&self.desk.command(&format!("{RUN} {advice}")).output().unwrap(), advice);
        before.rsplit(' ').next().unwrap().parse().ok()
    }
}

fn survives(fault: &str, submissions: u32) {
    let rig = Rig::new();
    for at in 1..=submissions {
        rig.assert_right(&rig.run(RUN, &[(fault, at)]), &format!("{fault}={at}"));
    }
}

#[test]
fn a_submission_that_is_dropped_runs_again() {
    survives("DROP", 20);
}

#[test]
fn dispatches_that_are_skipped_run_again() {
    survives("SKIP", 20);
}

#[test]
fn a_pass_that_is_cut_short_runs_again() {
    survives("CUT", 4);
}

#[test]
fn a_lost_device_leaves_a_checkpoint_once_the_run_has_begun() {
    let rig = Rig::new();
    let saved: Vec<_> =
        (1..=20).map(|at| rig.recover(&rig.run(RUN, &[("LOSE", at)]), "the GPU was lost")).collect();
    assert!(
        saved.is_sorted_by_key(Option::is_some) && saved[0].is_none() && saved[19].is_some(),
        "{saved:?}"
    );

    let saving = format!("{RUN} --checkpoint own.checkpoint --checkpoint-every 4");
    assert!(rig.recover(&rig.run(&saving, &[("LOSE", 120)]), "own.checkpoint") >= Some(8));
}

#[test]
fn work_that_is_always_dropped_is_an_error() {
    let rig = Rig::new();
    for (fault, at, begun) in [("DROP", 1, false), ("SKIP", 1, false), ("DROP", 30, true), ("SKIP", 9, true)]
    {
        let output = rig.run(RUN, &[(fault, at), ("AGAIN", 1)]);
        assert_eq!(rig.recover(&output, "dropped the same work 3 times").is_some(), begun, "{fault}={at}");
    }
}

#[test]
fn conform_reports_the_first_line_that_differs() {
    let output = Rig::new().run("conform --only decay", &[("SKIP", 4), ("AGAIN", 1)]);
    let report = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(1), "{report}");
    assert!(
        report.contains("0 match, 2 differ") && report.contains("found    failure: the GPU dropped"),
        "{report}"
    );
}
