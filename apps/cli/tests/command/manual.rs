//! The commands in the manual name flags, targets, tests and scripts that exist.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Desk, stderr};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn texts_under(path: &Path, extension: &str) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| texts_under(&entry.unwrap().path(), extension)).collect(),
        Err(_) if path.extension().is_some_and(|own| own == extension) => {
            fs::read_to_string(path).into_iter().collect()
        }
        Err(_) => Vec::new(),
    }
}

/// The words of each line of a shell block, and of each piece of code within a sentence.
fn commands() -> Vec<Vec<String>> {
    let mut code = Vec::new();
    for page in ["docs", "README.md"].iter().flat_map(|name| texts_under(&Path::new(ROOT).join(name), "md")) {
        for (index, part) in page.replace("\\\n", " ").split("```").enumerate() {
            match index % 2 {
                0 => code.extend(part.split('`').skip(1).step_by(2).map(String::from)),
                _ => code.extend(part.strip_prefix("sh").unwrap_or("").lines().map(String::from)),
            }
        }
    }
    let ends = |word: &&str| word.starts_with(['#', '>', '|']) || *word == "&&";
    let words =
        |text: &String| text.split_whitespace().take_while(|word| !ends(word)).map(String::from).collect();
    code.iter().map(words).collect()
}

/// The targets of the workspace's and the firmware's packages.
struct Targets(Vec<(String, Value)>);

impl Targets {
    fn new() -> Self {
        let mut targets = Vec::new();
        for folder in ["", "apps/firmware"] {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.current_dir(Path::new(ROOT).join(folder)).args([
                "metadata",
                "--no-deps",
                "--format-version=1",
            ]);
            let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
            for package in metadata["packages"].as_array().unwrap() {
                let named = |target: &Value| (package["name"].as_str().unwrap().into(), target.clone());
                targets.extend(package["targets"].as_array().unwrap().iter().map(named));
            }
        }
        Self(targets)
    }

    /// `words` follow `cargo`.
    fn check(&self, words: &[&str]) -> Result<(), String> {
        let (mut targets, mut filter) = (self.0.iter().collect::<Vec<_>>(), None);
        let mut rest = words.iter().copied().skip(1).take_while(|&word| word != "--");
        while let Some(word) = rest.next() {
            match word {
                "-p" => {
                    let name = rest.next().unwrap_or("");
                    targets.retain(|(package, _)| package == name);
                }
                "--test" | "--bench" | "--example" | "--bin" => {
                    let name = rest.next().unwrap_or("");
                    targets.retain(|(_, target)| target["kind"][0] == word[2..] && target["name"] == name);
                }
                "--path" | "--manifest-path" => exists(rest.next().unwrap_or(""))?,
                "--features" | "--target" => drop(rest.next()),
                _ if words[0] == "test" && !word.starts_with('-') => filter = Some(word),
                _ => {}
            }
        }
        if targets.is_empty() {
            return Err("there is no such package or target".into());
        }
        let has_test = |filter: &str| targets.iter().any(|(_, target)| declares(target, filter));
        filter.filter(|filter| !has_test(filter)).map_or(Ok(()), |filter| Err(format!("no test is {filter}")))
    }
}

/// Whether a filter such as `module::name` fits a function or a module of the target.
fn declares(target: &Value, filter: &str) -> bool {
    let (modules, name) = filter.rsplit_once("::").unwrap_or(("", filter));
    let folder = Path::new(target["src_path"].as_str().unwrap()).with_file_name(modules.replace("::", "/"));
    let fits = |line: &str| {
        let start = line.split(['(', ';']).next().unwrap();
        (start.contains("fn ") || start.contains("mod ")) && start.contains(name)
    };
    let sources = match modules {
        "" => vec![folder],
        _ => vec![folder.with_extension("rs"), folder.join("mod.rs")],
    };
    sources.iter().flat_map(|path| texts_under(path, "rs")).any(|text| text.lines().any(fits))
}

fn exists(path: &str) -> Result<(), String> {
    if Path::new(ROOT).join(path).exists() { Ok(()) } else { Err(format!("there is no {path}")) }
}

/// `--help` stops the program once all before it has been parsed.
fn parses(words: &[&str]) -> Result<(), String> {
    let unquoted = words.iter().map(|word| word.trim_matches(['\'', '"']));
    let output = Desk::new().command("").args(unquoted).arg("--help").output().unwrap();
    let said = stderr(&output);
    let is_placeholder = |word: &str| word.bytes().all(|byte| byte.is_ascii_uppercase());
    let only_a_placeholder =
        said.contains("invalid value") && said.split('\'').nth(1).is_some_and(is_placeholder);
    if output.status.success() || only_a_placeholder { Ok(()) } else { Err(said) }
}

fn check(words: &[&str], targets: &Targets) -> Option<Result<(), String>> {
    Some(match words {
        [setting, rest @ ..] if setting.contains('=') => return check(rest, targets),
        ["cargo", rest @ ..] => targets.check(rest),
        ["motes", rest @ ..] => parses(rest),
        [script, rest @ ..] if script.starts_with("scripts/") || script.starts_with("benches/") => {
            exists(script).and(check(rest, targets).unwrap_or(Ok(())))
        }
        _ => return None,
    })
}

#[test]
fn every_command_exists() {
    let (targets, mut checked, mut failures) = (Targets::new(), 0, Vec::new());
    for command in commands() {
        let words: Vec<_> = command.iter().map(String::as_str).collect();
        let Some(outcome) = check(&words, &targets) else { continue };
        failures.extend(outcome.err().map(|why| format!("{}: {why}", words.join(" "))));
        checked += 1;
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(checked >= 60, "only {checked} were found");
    for stale in [
        "cargo test -p motes-core --test charges",
        "cargo test -p motes-core --test laws curvy::no_such_law",
        "motes run swarm --no-such-flag",
        "scripts/no-such-script",
    ] {
        assert!(check(&stale.split(' ').collect::<Vec<_>>(), &targets).unwrap().is_err(), "{stale}");
    }
}
