//! Builds images, and runs them in QEMU.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::catalog::firmware_folder;

pub const M4F: &str = "thumbv7em-none-eabihf";
pub const M0: &str = "thumbv6m-none-eabi";

/// How long an image may stay silent.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// Builds an image, and returns a copy that later builds leave alone. Only `measure` looks at `scene`.
pub fn build(image: &str, target: &str, scene: &str) -> PathBuf {
    static BUILT: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let output = firmware_folder().join("target");
    let folder = output.join(target).join("release");
    let copy = folder.join(format!("{image}-{scene}.elf"));
    if !built.contains(&copy) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "--bin", image, "--target", target, "--target-dir"]);
        cargo.arg(&output).current_dir(firmware_folder()).env("MOTES_SCENE", scene);
        if image == "rp2040" {
            cargo.args(["--features", "rp2040"]);
        }
        assert!(cargo.status().unwrap().success(), "{image} does not build for {target}");
        fs::copy(folder.join(image), &copy).unwrap();
        built.push(copy.clone());
    }
    copy
}

/// A running emulator. Dropping it ends it.
pub struct Qemu {
    pub process: Child,
    lines: Receiver<String>,
}

impl Qemu {
    pub fn start(machine: &str, image: &Path, options: &[&str]) -> Self {
        let mut process = Command::new("qemu-system-arm")
            .args(["-M", machine, "-monitor", "none", "-display", "none", "-nic", "none", "-kernel"])
            .arg(image)
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::inherit())
            .spawn()
            .expect("qemu-system-arm is missing: scripts/test-firmware installs it");
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    /// The next line that the image prints, or `None` once it has exited.
    pub fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the image hangs");
        line.ok()
    }

    /// All that the image prints before it exits, which it must do with success.
    pub fn finish(mut self) -> Vec<String> {
        let lines: Vec<_> = std::iter::from_fn(|| self.line()).collect();
        assert!(self.process.wait().unwrap().success(), "the image failed: {lines:#?}");
        lines
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// What the `measure` image reports of a scene, by name. Cortex-M0 code runs on the same board, with its
/// larger memory: the count of instructions does not depend on the processor.
pub fn measure(scene: &str, target: &str, options: &[&str]) -> HashMap<String, u64> {
    let options = [&["-semihosting", "-icount", "shift=0"], options].concat();
    let lines = Qemu::start("mps2-an386", &build("measure", target, scene), &options).finish();
    let entry =
        |line: &String| line.split_once(' ').map(|(name, value)| (name.to_owned(), value.parse().unwrap()));
    lines.iter().filter_map(entry).collect()
}
