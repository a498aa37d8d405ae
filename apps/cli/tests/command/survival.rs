//! A run that is stopped at any moment goes on to the unbroken run's bits.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use motes::files::Checkpoint;
use motes::measure::clumps;

use crate::{CLOUD, DRUM, Desk, stderr};

const ENDLESS: &str = "--steps 999999999999 --json";

/// Ends the run even if the test fails.
struct Running(Option<Child>);

impl Running {
    /// Returns once the run has made `ready` true.
    fn start(desk: &Desk, line: &str, ready: impl Fn() -> bool) -> Self {
        let mut child = desk.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let start = Instant::now();
        while !ready() && child.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 240 {
            sleep(Duration::from_millis(1));
        }
        if !ready() {
            child.kill().unwrap();
            panic!("motes {line}: {}", stderr(&child.wait_with_output().unwrap()));
        }
        Self(Some(child))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}

fn saved_step(desk: &Desk, name: &str) -> u64 {
    if desk.path(name).exists() { Checkpoint::read(desk.path(name)).unwrap().progress().step } else { 0 }
}

const GROWING: [(&str, &str); 4] =
    [("trajectory", "frames.csv"), ("series", "totals.csv"), ("plot", "totals.svg"), ("log", "events.csv")];

/// Kills a run at random moments, resuming it on each backend in turn. It must end with the hash and the files
/// of an unbroken run. Returns its folder, and the checkpoints from which it was resumed.
fn survive(scene: &str, backends: &[&str], kills: usize) -> (Desk, Vec<Checkpoint>) {
    let (desk, whole, mut checkpoints) = (Desk::new(), Desk::new(), Vec::new());
    let files = GROWING.map(|(option, name)| format!("--{option} {name}")).join(" ");
    let run = format!("run {scene} {files} --every 3 --series-every 2");
    let mut random = 1u64;
    for (kill, backend) in backends.iter().cycle().take(kills).enumerate() {
        let (before, resume) = (saved_step(&desk, "saved"), if kill == 0 { "" } else { "--resume saved" });
        let line =
            format!("{run} {ENDLESS} --checkpoint saved --checkpoint-every 7 --backend {backend} {resume}");
        let running = Running::start(&desk, &line, || saved_step(&desk, "saved") > before);
        random = random * 48271 % 0x7FFF_FFFF;
        sleep(Duration::from_micros(random % 8000));
        drop(running);
        checkpoints.push(Checkpoint::read(desk.path("saved")).unwrap());
    }
    let run = format!("{run} --steps {}", saved_step(&desk, "saved") + 20);
    assert_eq!(desk.json(&format!("{run} --resume saved"))["hash"], whole.json(&run)["hash"]);
    GROWING.iter().for_each(|(_, name)| assert!(desk.read(name) == whole.read(name), "{name} differs"));
    (desk, checkpoints)
}

#[test]
fn fifty_kills_change_neither_the_hash_nor_the_files() {
    let (desk, _) = survive("curvy-gas --set bodies.0.radius=2.2", &["cpu", "embedded"], 50);
    assert!(desk.text("events.csv").lines().count() > 50);
}

#[test]
fn nor_does_a_change_of_backend_amid_contacts() {
    let (_, checkpoints) = survive(CLOUD, &["cpu", "gpu", "embedded"], 6);
    assert!(checkpoints.iter().all(|saved| !clumps(&saved.to_state(), &saved.rules()).is_empty()));
}

#[test]
fn nor_do_kills_while_charges_are_time_shared() {
    let overlapping = "charge-sharing --set conductors.1.center=[-2,0.5] --set bodies.0.count=40";
    let (_, checkpoints) = survive(overlapping, &["cpu", "embedded"], 12);
    let amid_a_turn = |saved: &Checkpoint| {
        let holds = |index| saved.to_state().bodies.iter().any(|body| body.parent == Some(index));
        !saved.progress().step.is_multiple_of(4) && holds(0) && holds(1)
    };
    assert!(checkpoints.iter().any(amid_a_turn));
}

/// Each keeps more between steps than its bodies. `MOTES_KILLS=1000` tries them for longer.
#[test]
fn nor_do_kills_with_friction_multirate_gravity_or_radau() {
    let kills = std::env::var("MOTES_KILLS").map_or(6, |kills| kills.parse().unwrap());
    let (_, checkpoints) = survive(DRUM, &["cpu", "embedded"], kills);
    assert!(checkpoints.iter().all(|saved| !saved.to_state().springs.is_empty()));

    let (_, checkpoints) = survive(&format!("{CLOUD} --set forces.0.every=5"), &["cpu", "embedded"], kills);
    assert!(checkpoints.iter().any(|saved| !saved.progress().step.is_multiple_of(5)));

    survive("comet --set integrator=radau", &["cpu", "embedded"], kills);
}

#[test]
fn an_interruption_saves_a_checkpoint() {
    for (signal, option, name) in
        [("-INT", "", "dust-cloud.checkpoint"), ("-TERM", "--checkpoint saved", "saved")]
    {
        let desk = Desk::new();
        let line = format!("run {CLOUD} {ENDLESS} --trajectory frames.csv {option}");
        let mut running = Running::start(&desk, &line, || desk.path("frames.csv").exists());
        let id = running.0.as_ref().unwrap().id();
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {id}")]).status().unwrap().success());
        let output = running.0.take().unwrap().wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(stderr(&output).contains(&format!("--resume {name}")), "{output:?}");

        let run = format!("run {CLOUD} --steps {}", saved_step(&desk, name) + 5);
        assert_eq!(desk.json(&format!("{run} --resume {name}"))["hash"], desk.json(&run)["hash"]);
    }
}

#[test]
fn a_second_run_cannot_write_a_growing_file() {
    let desk = Desk::new();
    let files = ["--trajectory frames.vtk", "--series totals.csv", "--log events.csv"];
    // It writes step 0, and then nothing for a long time.
    let line = format!("run {CLOUD} {} --every 999999999 --series-every 999999999", files.join(" "));
    desk.json(&format!("{line} --steps 0 --checkpoint saved"));
    let before = desk.read("totals.csv");
    fs::remove_file(desk.path("totals.csv")).unwrap();
    let begun = || fs::read(desk.path("totals.csv")).is_ok_and(|now| now == before);
    let running = Running::start(&desk, &format!("{line} {ENDLESS}"), begun);
    for options in files.into_iter().chain(["--final totals.csv", "--trajectory new.csv --log events.csv"]) {
        desk.fails(&format!("run swarm --no-png {options}"), 2, "in use by another run");
    }
    desk.fails(&format!("{line} --no-png --resume saved"), 2, "in use by another run");
    assert!(begun());
    drop(running);
    desk.json(&format!("{line} --steps 1"));
}

/// A limit on the size of files stands in for the full disk.
#[test]
fn a_full_disk_leaves_whole_frames() {
    let growing = ["csv", "npy", "xyz", "gif"].map(|kind| ("--every 1 --trajectory", format!("out.{kind}")));
    for (option, name) in growing.into_iter().chain([("--series-every 1 --series", "out.csv".into())]) {
        let (desk, line) = (Desk::new(), format!("run swarm --set view.width=64 {option} {name}"));
        let script = format!("trap '' XFSZ; ulimit -f 21; exec \"$0\" {line} {ENDLESS}");
        let mut command = Command::new("sh");
        command.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_motes")]);
        let output = command.output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(&name), "{output:?}");
        let left = desk.read(&name);
        let mut whole = (0..).map(|steps| {
            desk.json(&format!("{line} --steps {steps}"));
            desk.read(&name)
        });
        assert!(whole.find(|whole| whole.len() >= left.len()) == Some(left), "{line}");
    }
}

#[test]
fn a_wrong_checkpoint_is_refused_with_the_reason() {
    let desk = Desk::new();
    desk.json("run swarm --steps 10 --checkpoint saved");
    desk.fails("run swarm --resume saved --set dt=0.5", 2, "different scene");
    let (added, changed) = ("--set escape.radius=900", "--set forces.0.softening.length=3");
    desk.fails(
        &format!("run swarm --resume saved {added}"),
        2,
        "`escape` was not set, and is { radius = 900.0 }",
    );
    desk.fails(&format!("run swarm --resume saved {changed}"), 2, "`forces.0.softening.length` was");
    desk.json("run swarm --steps 10 --checkpoint saved --series first.csv");
    desk.fails("run swarm --resume saved --series second.csv", 2, "name that, or a copy");
    desk.fails("run swarm --resume saved --steps 5", 2, "already at step 10");
    fs::write(desk.path("cut"), &desk.read("saved")[..100]).unwrap();
    desk.fails("run swarm --resume cut", 2, "cut short");
}
