//! Builds images, and runs them in QEMU.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use motes::firmware::Chip;

use crate::catalog::firmware_folder;

/// A processor that QEMU emulates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Processor {
    pub name: &'static str,
    pub target: &'static str,
    /// Cortex-M0 code is measured on a board with more memory: the count of instructions does not depend on that.
    pub machine: &'static str,
    /// One that has such a processor.
    pub chip: Chip,
}

pub const M0: Processor =
    Processor { name: "M0", target: "thumbv6m-none-eabi", machine: "mps2-an386", chip: Chip::Rp2040 };
pub const M4F: Processor =
    Processor { name: "M4F", target: "thumbv7em-none-eabihf", machine: "mps2-an386", chip: Chip::Stm32F4 };
pub const M33: Processor =
    Processor { name: "M33", target: "thumbv8m.main-none-eabihf", machine: "mps2-an505", chip: Chip::Rp2350 };
pub const RISC_V: Processor =
    Processor { name: "RISC-V", target: "riscv32imc-unknown-none-elf", machine: "virt", chip: Chip::Esp32C3 };

/// How long an image may stay silent.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// Builds an image, and returns a copy that later builds leave alone. Only `measure` looks at `scene`.
pub fn build(image: &str, Processor { target, .. }: Processor, scene: &str) -> PathBuf {
    static BUILT: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let output = firmware_folder().join("target");
    let folder = output.join(target).join("release");
    let copy = folder.join(format!("{image}-{scene}.elf"));
    if !built.contains(&copy) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "--bin", image, "--target", target, "--target-dir"]);
        cargo.arg(&output).current_dir(firmware_folder()).env("MOTES_SCENE", scene);
        if ["rp2040", "rp2350", "esp32c3"].contains(&image) {
            cargo.args(["--features", image]);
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
        let (program, boot): (_, &[_]) = match machine {
            "virt" => ("qemu-system-riscv32", &["-bios", "none"]),
            _ => ("qemu-system-arm", &[]),
        };
        let mut process = Command::new(program)
            .args(boot)
            .args(["-M", machine, "-monitor", "none", "-display", "none", "-nic", "none", "-kernel"])
            .arg(image)
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::inherit())
            .spawn()
            .expect("QEMU is missing: scripts/test-firmware installs it");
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

/// All that an image prints while QEMU counts its instructions.
pub fn count(image: &str, processor: Processor, scene: &str, options: &[&str]) -> Vec<String> {
    let options = [&["-semihosting", "-icount", "shift=0"], options].concat();
    Qemu::start(processor.machine, &build(image, processor, scene), &options).finish()
}

/// The lines that are a name and a number.
pub fn figures(lines: &[String]) -> HashMap<String, u64> {
    let entry = |line: &String| {
        line.split_once(' ').and_then(|(name, value)| Some((name.to_owned(), value.parse().ok()?)))
    };
    lines.iter().filter_map(entry).collect()
}

/// What the `measure` image reports of a scene, by name.
pub fn measure(scene: &str, processor: Processor, options: &[&str]) -> HashMap<String, u64> {
    figures(&count("measure", processor, scene, options))
}
