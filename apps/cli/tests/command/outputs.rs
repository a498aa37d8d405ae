//! What `motes run` writes, and what it leaves alone.

use std::fs;
use std::process::Stdio;

use motes::Instructions;

use crate::{CLOUD, Desk, stderr};

#[test]
fn results_are_the_same_bytes_for_any_threads_and_instructions() {
    let desk = Desk::new();
    let threads = [1, 2, 3, 7].map(|count| format!("--threads {count}"));
    let sets = Instructions::available().into_iter().map(|set| format!("--instructions {set}"));
    let choices: Vec<_> = threads.into_iter().chain(sets).collect();
    for scene in ["dust-ring", "galaxy --set precision=f64"] {
        let result = |choice: &String| {
            desk.ok(&format!(
                "run {scene} --set bodies.0.count=3000 --steps 4 --no-png --final last.csv {choice}"
            ));
            desk.read("last.csv")
        };
        let first = result(&choices[0]);
        choices[1..].iter().for_each(|choice| assert!(result(choice) == first, "{scene} {choice}"));
    }
}

#[test]
fn a_result_reads_back_exactly() {
    let desk = Desk::new();
    desk.json(&format!("run {CLOUD} --steps 10 --final first.csv"));
    fs::write(desk.path("again.toml"), "dt = 1\nsteps = 0\n[[bodies]]\nfile = 'first.csv'").unwrap();
    desk.ok("run again.toml --final second.csv");
    assert_eq!(desk.text("first.csv"), desk.text("second.csv"));
}

#[test]
fn a_scene_leaves_its_picture_unless_told_otherwise() {
    let desk = Desk::new();
    let run = "run swarm --set view.width=64";
    let report = desk.json(run);
    assert_eq!(
        (&report["steps"], &report["bodies"], &report["backend"]),
        (&120.into(), &24.into(), &"cpu".into())
    );
    assert!(report["seconds"].is_f64() && report["device"].is_string());
    desk.ok(&format!("{run} --no-png"));
    desk.ok(&format!("{run} --png other.png"));
    assert_eq!(desk.files(), ["other.png"]);
    let summary = desk.ok(run);
    assert!(summary.contains("swarm.png") && summary.contains(report["hash"].as_str().unwrap()), "{summary}");
    assert!(desk.read("swarm.png").starts_with(b"\x89PNG"));
}

#[test]
fn bad_outputs_are_refused_before_the_run() {
    let desk = Desk::new();
    desk.ok("new mine --from swarm");
    let table = desk.read("swarm.csv");
    for (options, words) in [
        ("--final swarm.csv", "overwrite"),
        ("--checkpoint mine.toml", "overwrite"),
        ("--final a.csv --trajectory a.csv", "overwrite"),
        ("--trajectory a.csv --png nowhere/a.png", "nowhere/a.png"),
        ("--final a.doc", ".csv"),
        ("--trajectory a.csv --resume absent", "absent"),
        ("--trajectory a.csv --watch 99", "no body"),
        ("--every 5", "--trajectory"),
        ("--threads 0", "--threads"),
    ] {
        desk.fails(&format!("run mine.toml --steps 999999999999 {options}"), 2, words);
    }
    desk.fails("forces mine.toml --out swarm.csv", 2, "overwrite");
    desk.fails("run dust-rign", 2, "did you mean `dust-ring`");
    assert_eq!(desk.read("swarm.csv"), table);
}

#[test]
fn a_blow_up_is_status_1_and_leaves_no_result() {
    Desk::new().fails(
        "run swarm --set forces.1.type=drag --set forces.1.rate=50 --final last.csv",
        1,
        "blew up in step",
    );
}

#[test]
fn watching_prints_a_row_for_each_step() {
    let desk = Desk::new();
    let scene =
        "dt = 1\nbodies = [{ rows = [{}, { mass = 4 }] }]\nforces = [{ type = 'wind', force = [2, 0] }]";
    fs::write(desk.path("wind.toml"), scene).unwrap();
    let text = desk.ok("run wind.toml --steps 2 --watch 1");
    let rows: Vec<_> =
        text.lines().take(4).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        rows,
        ["step fx fy ax ay speed x y", "0 2 0 0.5 0 0 0 0", "1 2 0 0.5 0 0.5 0.5 0", "2 2 0 0.5 0 1 1.5 0"]
    );
    assert_eq!(desk.json("run wind.toml --steps 2 --watch 1")["steps"], 2);

    assert_eq!(desk.json("forces wind.toml --out a.csv")["bodies"], 2);
    assert_eq!(desk.text("a.csv").replace(".0", ""), "id,ax,ay\n0,2,0\n1,0.5,0\n");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for line in [
        "schema",
        "completions bash",
        "run swarm --no-png --set dt=0.1 --watch 0 --steps 999999999",
        "run swarm --set dt=0.1 --watch 0 --no-png --final a.csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {}", stderr(&output));
    }
    assert_eq!(desk.files(), ["a.csv"]);
}

#[test]
fn plots_of_orbits_cover_the_whole_of_a_resumed_run() {
    let desk = Desk::new();
    let run = |files: &str, more: &str| {
        let plots = format!("--orbit-plot {files}-time.svg --eccentricity-plot {files}-e.svg");
        desk.ok(&format!("run comet --no-png --series-every 50 {plots} {more}"))
    };
    run("whole", "--follow 3,1 --steps 600");
    run("parts", "--follow 3,1 --steps 333 --checkpoint half");
    run("parts", "--steps 600 --resume half");
    for (plot, words) in [("time", ["body 3", "a (au)"]), ("e", ["tracers", "bodies"])] {
        let text = desk.text(&format!("whole-{plot}.svg"));
        assert!(words.iter().all(|word| text.contains(word)) && !text.contains("body 2"));
        assert!(text == desk.text(&format!("parts-{plot}.svg")));
    }
    desk.fails("run comet --orbit-plot new.svg --follow 4", 2, "id 4");
    desk.fails("run comet --orbit-plot new.svg --follow 2 --resume half", 2, "[3, 1]");
}
