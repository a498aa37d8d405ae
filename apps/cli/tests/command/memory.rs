//! Too little memory is an error. A limit on address space stands in for a small machine.

use std::fs;
use std::process::{Command, Output};

use motes::files::Checkpoint;

use crate::{Desk, stderr};

fn within(desk: &Desk, megabytes: usize, line: &str) -> Output {
    let script = format!("ulimit -v {}; exec \"$0\" {line} --json", megabytes * 1024);
    let mut command = Command::new("sh");
    command.current_dir(desk.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_motes")]);
    command.env("RAYON_NUM_THREADS", "2").output().unwrap()
}

/// What the program takes for a few bodies, in megabytes.
fn floor(desk: &Desk) -> usize {
    (16..).step_by(8).find(|&limit| within(desk, limit, "run swarm --steps 1").status.success()).unwrap()
}

#[track_caller]
fn assert_short(output: &Output, status: i32) {
    assert!(
        output.status.code() == Some(status) && stderr(output).contains("too little memory"),
        "{output:?}"
    );
}

#[test]
fn a_run_that_does_not_fit_is_refused_before_it_starts() {
    const LATTICE: &str = "shape = 'lattice', count = 90000, min = [0, 0], max = [300, 300]";
    let worlds = [
        (
            "radius = 0.51",
            "forces = [{ type = 'gravity' }, { type = 'contact', stiffness = 1 }]",
            "--series out.csv",
        ),
        ("hx = 0.4, hy = 0.4, dispersion = 1", "collisions = { type = 'solid' }", "--checkpoint out"),
        ("radius = 0.1", "precision = 'f64'", "--trajectory out.npy --clumps out.csv"),
    ];
    for (columns, laws, files) in worlds {
        let desk = Desk::new();
        fs::write(desk.path("a.toml"), format!("dt = 0.001\n{laws}\nbodies = [{{ {LATTICE}, {columns} }}]"))
            .unwrap();
        let mut refusals = 0;
        for limit in (floor(&desk)..1000).step_by(6) {
            let output = within(&desk, limit, &format!("run a.toml --steps 1 {files}"));
            if output.status.success() {
                break;
            }
            assert_short(&output, 2);
            assert_eq!(desk.files(), ["a.toml"]);
            refusals += 1;
        }
        // It has been refused, and not for more than a kilobyte a body.
        assert!((2..16).contains(&refusals), "{laws}: {refusals}");
    }
}

#[test]
fn a_run_that_outgrows_memory_keeps_its_last_checkpoint() {
    let emitters = format!("emitters = [{}]", "{ every = 1, body = { vx = 1 } },".repeat(2000));
    let closing_in = "bodies = [{ shape = 'disc', count = 6000, outer = 50, radius = 0.5 }]\n\
                      forces = [{ type = 'contact', stiffness = 1e-6 }, { type = 'leash', radius = 0, stiffness = 1 }]";
    for laws in [&emitters, closing_in] {
        let desk = Desk::new();
        fs::write(desk.path("a.toml"), format!("dt = 0.02\nsteps = 10000\n{laws}")).unwrap();
        assert_short(
            &within(&desk, floor(&desk) + 40, "run a.toml --checkpoint saved --checkpoint-every 10"),
            1,
        );
        assert_eq!(desk.files(), ["a.toml", "saved"]);
        let run = format!(
            "run a.toml --steps {}",
            Checkpoint::read(desk.path("saved")).unwrap().progress().step + 1
        );
        assert_eq!(desk.json(&format!("{run} --resume saved"))["hash"], desk.json(&run)["hash"]);
    }
}

#[test]
fn rows_in_a_scene_take_little_more_than_their_bodies() {
    let desk = Desk::new();
    for text in [
        format!("dt = 1\nbodies = [{{ rows = [{}] }}]", "{x=1},".repeat(100_000)),
        format!("dt = 1\n[[bodies]]\n{}", "[[bodies.rows]]\nx=1\n".repeat(100_000)),
    ] {
        fs::write(desk.path("a.toml"), text).unwrap();
        let output = within(&desk, floor(&desk) + 50, "run a.toml --steps 1");
        assert!(output.status.success(), "{output:?}");
    }
}
