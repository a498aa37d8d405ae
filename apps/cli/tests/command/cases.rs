//! Runs each scene under `tests/cases` and checks its `# expect` lines.

use std::fs;
use std::path::{Path, PathBuf};

use motes::BackendKind;

use crate::{Desk, stderr};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

fn scenes_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| scenes_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "toml") => vec![path.into()],
        Err(_) => Vec::new(),
    }
}

fn check_all(backend: BackendKind) {
    let scenes = scenes_under(Path::new(CASES));
    assert!(!scenes.is_empty());
    let failure = |path: &PathBuf| check(path, backend).err().map(|why| format!("{}: {why}", path.display()));
    let failures: Vec<_> = scenes.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(path: &Path, backend: BackendKind) -> Result<(), String> {
    let text = fs::read_to_string(path).unwrap();
    let mut expectations: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("# expect ")).collect();
    if expectations.is_empty() {
        return Err("it expects nothing".into());
    }
    if backend == BackendKind::Gpu && text.lines().any(|line| line == "precision = \"f64\"") {
        expectations = vec!["error f32"];
    }
    let desk = Desk::new();
    let output =
        desk.command(&format!("run --backend {backend} --final last.csv")).arg(path).output().unwrap();
    // The scene's own name must not stand in for the word.
    let said = stderr(&output).replace(&*path.to_string_lossy(), "");
    for expectation in expectations {
        let warns = |word| said.lines().any(|line| line.contains("warning") && line.contains(word));
        let (refused, ran) = (output.status.code() == Some(2), output.status.success());
        match expectation.split_once(' ').unwrap_or_default() {
            ("error", word) if refused && said.contains(word) && desk.files().is_empty() => {}
            ("failure", word) if output.status.code() == Some(1) && said.contains(word) => {}
            ("warning", word) if ran && warns(word) => {}
            ("no", "warning") if ran && !warns("") => {}
            ("same", "bits") if ran => same_bits(path, backend)?,
            _ if ran && expectation.contains('=') => check_table(&desk.text("last.csv"), expectation)?,
            _ => return Err(format!("expected {expectation}, but got {}: {said}", output.status)),
        }
    }
    Ok(())
}

/// Compares every backend, so it is left to the GPU's test, which is also run on each driver.
fn same_bits(path: &Path, backend: BackendKind) -> Result<(), String> {
    if backend != BackendKind::Gpu {
        return Ok(());
    }
    let output = Desk::new().command("verify --json").arg(path).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("the backends differ: {report}{}", stderr(&output)))
    }
}

fn check_table(table: &str, expectation: &str) -> Result<(), String> {
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    if let Some(count) = expectation.strip_prefix("bodies=") {
        let found = rows.count().to_string();
        return if found == count { Ok(()) } else { Err(format!("{found} bodies, not {count}")) };
    }
    let (values, tolerance) = expectation.split_once(" within ").unwrap();
    let mut values = values.split(' ').map(|pair| pair.split_once('=').unwrap());
    let (_, id) = values.next().unwrap();
    let row = rows.find(|row| row[0] == id).ok_or(format!("body {id} is gone"))?;
    let number = |text: &str| text.parse::<f64>().unwrap();
    values.try_for_each(|(column, expected)| {
        let found = row[header.iter().position(|&name| name == column).unwrap()];
        let near = (number(found) - number(expected)).abs() <= number(tolerance);
        if near { Ok(()) } else { Err(format!("{column}={found}, but expected {expectation}")) }
    })
}

#[test]
fn on_the_cpu() {
    check_all(BackendKind::Cpu);
}

#[test]
fn on_the_gpu() {
    check_all(BackendKind::Gpu);
}

#[test]
fn on_the_embedded_backend() {
    check_all(BackendKind::Embedded);
}

#[test]
fn the_earth_in_si_units_is_refused_in_f32() {
    let desk = Desk::new();
    fs::copy(Path::new(CASES).join("forces/earth-in-si.toml"), desk.path("earth.toml")).unwrap();
    desk.fails("run earth.toml --set precision=f32 --final last.csv", 2, "f64");
}
