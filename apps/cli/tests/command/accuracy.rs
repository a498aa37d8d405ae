//! Warnings about accuracy, and the diagnostics of a run.

use std::fs;

use serde_json::json;

use crate::{CLOUD, Desk};

fn desk_with(case: &str) -> Desk {
    let desk = Desk::new();
    fs::copy(format!("{}/tests/cases/truth/{case}.toml", env!("CARGO_MANIFEST_DIR")), desk.path("case.toml"))
        .unwrap();
    desk
}

#[test]
fn a_warning_is_in_the_json_and_ends_a_strict_run() {
    for (case, word) in [("close-pass", "energy"), ("kick-lost", "f64"), ("ball-through-wall", "stiffness")] {
        let desk = desk_with(case);
        assert!(desk.json("run case.toml")["warnings"][0].as_str().unwrap().contains(word), "{case}");
        desk.fails("run case.toml --strict --final last.csv", 1, word);
    }
}

#[test]
fn a_strict_run_tolerates_what_is_only_odd() {
    let line = "run case.toml --strict --set forces.1.type=coulomb";
    assert!(desk_with("light-rocks").json(line)["warnings"][0].as_str().unwrap().contains("no effect"));
}

#[test]
fn the_summary_names_the_solver() {
    let solver = |line: &str| Desk::new().json(&format!("run {line} --steps 1"))["solver"].clone();
    assert_eq!([CLOUD, "galaxy", "swarm"].map(solver), [json!("direct"), json!("pyramid"), json!(null)]);
    assert!(
        Desk::new()
            .ok(&format!("run {CLOUD} --steps 1"))
            .lines()
            .any(|line| line.starts_with("solver") && line.ends_with("direct"))
    );
}

#[test]
fn elastic_energy_is_in_the_json_the_series_and_the_plot() {
    let desk = Desk::new();
    let report =
        desk.json(&format!("run {CLOUD} --set forces.1.damping=0 --steps 4 --series s.csv --plot p.svg"));
    let series = desk.text("s.csv");
    let last = |line: Option<&str>| line.unwrap().rsplit(',').next().unwrap().to_owned();
    assert_eq!(last(series.lines().next()), "elastic");
    assert_eq!(
        last(series.lines().last()).parse().ok().filter(|&energy: &f64| energy > 0.0),
        report["elastic_energy"].as_f64()
    );
    assert!(desk.text("p.svg").contains("elastic"));
}

/// Release 1 wrote the files in `tests/release-1`, of a world with contacts.
#[test]
fn a_series_and_a_plot_that_release_1_began_keep_their_columns() {
    let desk = Desk::new();
    for name in ["pair.toml", "pair.checkpoint", "pair.csv"] {
        fs::copy(format!("{}/tests/release-1/{name}", env!("CARGO_MANIFEST_DIR")), desk.path(name)).unwrap();
    }
    desk.ok("run pair.toml --resume pair.checkpoint --steps 4 --series pair.csv --plot pair.svg");
    assert_eq!(
        desk.text("pair.csv").lines().map(|line| line.split(',').count()).collect::<Vec<_>>(),
        [10; 6]
    );
    assert!(!desk.text("pair.svg").contains("elastic"));
}
