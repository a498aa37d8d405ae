//! The commands other than `run`.

use motes::Builtin;

use crate::{CLOUD, Desk};

#[test]
fn verify_and_compare_use_every_backend() {
    let desk = Desk::new();
    let hash = &desk.json(&format!("run {CLOUD} --steps 12"))["hash"];
    for command in ["verify", "compare"] {
        let report = desk.json(&format!("{command} {CLOUD} --steps 12"));
        assert_eq!(report["identical"], true);
        assert_eq!(report["hashes"], serde_json::json!({ "cpu": hash, "gpu": hash, "embedded": hash }));
    }
}

#[test]
fn verify_names_a_backend_that_cannot_hold_the_scene() {
    let text = Desk::new().ok("verify swarm --set precision=f64");
    assert!(
        text.contains("gpu cannot hold the scene") && text.contains("identical at each of 120 steps"),
        "{text}"
    );
}

#[test]
fn a_new_scene_runs_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.ok("new mine");
    let output = desk.command("run mine.toml --steps 3").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    desk.fails("new mine.toml", 2, "already exists");
    desk.ok("new copy --from swarm");
    assert_eq!(desk.json("run copy.toml")["hash"], desk.json("run swarm")["hash"]);
    assert_eq!(desk.text("copy.toml"), desk.ok("scenes swarm"));
}

#[test]
fn the_lists_are_whole() {
    let desk = Desk::new();
    assert_eq!(desk.ok("scenes").lines().count(), Builtin::ALL.len());
    assert!(desk.ok("completions zsh").contains("--checkpoint-every"));
    let schema: serde_json::Value = desk.ok("schema").parse().unwrap();
    assert_eq!(schema["required"], serde_json::json!(["dt"]));
    let devices = desk.json("devices");
    assert!(devices["cpu"]["instructions"].as_array().unwrap().contains(&"scalar".into()));
    assert!(devices["gpu"].as_array().unwrap().iter().any(|adapter| adapter["passes"] == true), "{devices}");
}

#[test]
fn the_manual_has_every_command_and_option() {
    let (desk, manual) = (Desk::new(), include_str!("../../../../docs/command-line.md"));
    let help = desk.ok("--help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|&command| command != "help").collect();
    assert!(commands.contains(&"run"));
    for command in commands {
        assert!(manual.contains(&format!("motes {command}")), "{command}");
        for option in
            desk.ok(&format!("{command} --help")).split_whitespace().filter(|word| word.starts_with("--"))
        {
            assert!(manual.contains(option.trim_end_matches(']')), "{command} {option}");
        }
    }
}
