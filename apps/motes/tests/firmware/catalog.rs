//! Which scenes go into which image. Each list is a folder, so adding a scene takes no code.

use std::fs;
use std::path::{Path, PathBuf};

use motes::firmware::{BoardScene, fitted};
use motes::{Precision, Scene};

/// The most RAM that a conformance scene may need on any board: that of the largest such chips.
const MOST_RAM: usize = 640 << 10;
/// The micro:bit has 16 KB, and the stack needs some.
const M0_RAM: usize = 10 << 10;
/// The Cortex-M0 runs the smallest scenes, up to this many.
const M0_SCENES: usize = 6;
const RISC_V_WORK: u64 = 3_000_000;

pub fn firmware_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../firmware")
}

fn scene_files(folder: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(firmware_folder().join(folder)).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    files
}

fn load(file: impl AsRef<Path>) -> Scene {
    Scene::load(file).unwrap_or_else(|error| panic!("{error}"))
}

/// The scenes of the display images.
pub fn displayed() -> Vec<Scene> {
    scene_files("scenes").into_iter().map(load).collect()
}

/// Those of the toy on a board with a floating-point unit.
pub fn with_sand() -> Vec<Scene> {
    let others = displayed().into_iter().filter(|scene| ["pile", "ring", "swarm"].contains(&scene.name()));
    [load("sand")].into_iter().chain(others).collect()
}

/// The scenes that the `measure` image can be built with.
pub fn measured() -> Vec<Scene> {
    displayed()
        .into_iter()
        .chain(scene_files("measured").into_iter().map(load))
        .chain([load("sand")])
        .collect()
}

/// A conformance scene and its snapshot.
#[derive(Clone)]
pub struct Case {
    pub board: BoardScene,
    /// Whether it is in `f64`, and its dimension.
    pub kind: (bool, usize),
    /// Steps, with their hashes.
    pub snapshot: Vec<(u64, String)>,
    /// Pairs of bodies, times steps.
    pub work: u64,
}

/// Every conformance scene that fits, smallest first.
pub fn all_cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for scene in ["../conformance/scenes", "../conformance/scenes/extended"]
        .into_iter()
        .flat_map(scene_files)
        .map(load)
    {
        if scene.state().bodies.len() > motes_embedded::HOST_CAPACITY {
            continue;
        }
        let path = firmware_folder().join(format!("../conformance/snapshots/{}.snap", scene.name()));
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let snapshot: Vec<_> = text
            .lines()
            .filter_map(|line| line.strip_prefix("step ")?.split_once(" hash "))
            .map(|(step, hash)| (step.parse().unwrap(), hash.to_owned()))
            .collect();
        assert!(!snapshot.is_empty(), "{} has no hashes", path.display());
        let kind = (scene.state().precision == Precision::F64, scene.state().dimensions);
        let board = fitted(&[BoardScene::new(&scene).unwrap()], Some(MOST_RAM)).remove(0);
        let work = (scene.state().bodies.len() as u64).pow(2) * scene.steps();
        cases.push(Case { board, kind, snapshot, work });
    }
    cases.retain(|case| case.board.ram() <= MOST_RAM);
    cases.sort_by_key(|case| (case.board.ram(), case.kind));
    cases
}

/// The Cortex-M4F has the M33's arithmetic, so it is left the spatial hash and one precision and dimension.
pub fn m4f_cases() -> Vec<Case> {
    let mut cases = all_cases();
    cases.retain(|case| case.kind == (false, 2));
    cases.iter_mut().for_each(|case| case.board.neighbour_lists = false);
    cases
}

/// Its floating point is software, which QEMU takes minutes over. The M33 runs the same software for `f64`.
pub fn risc_v_cases() -> Vec<Case> {
    all_cases().into_iter().filter(|case| !case.kind.0 && case.work <= RISC_V_WORK).collect()
}

pub fn m0_cases() -> Vec<Case> {
    all_cases().into_iter().filter(|case| case.board.ram() <= M0_RAM).take(M0_SCENES).collect()
}
