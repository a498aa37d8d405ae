//! The `motes` binary, run as a user would run it.

mod accuracy;
mod cases;
mod commands;
mod conform;
#[cfg(target_os = "linux")]
mod faults;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
#[cfg(feature = "mpi")]
mod ranks;
mod releases;
mod reports;
#[cfg(unix)]
mod survival;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A small scene with gravity, and contacts from the start.
const CLOUD: &str = "dust-cloud --set bodies.0.count=100 --set bodies.0.cover=0.5";

/// Grains that rub each other and a turning wall from the first step.
#[cfg(unix)]
const DRUM: &str = "drum --set bodies.0.radius=0.62 --set arena.radius=28.5";

/// An empty folder to run in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "motes {line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        self.ok(&format!("{line} --json")).parse().unwrap()
    }

    /// Runs a command that must fail with this status and these words, and leave no new file.
    #[track_caller]
    fn fails(&self, line: &str, status: i32, words: &str) {
        let before = self.files();
        let output = self.command(line).output().unwrap();
        assert!(stderr(&output).contains(words), "motes {line}: {}", stderr(&output));
        assert_eq!((output.status.code(), self.files()), (Some(status), before), "motes {line}");
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
