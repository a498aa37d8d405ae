//! The project that `docs/boards.md` spells out builds, and prints the CPU's hash.

use std::fs;
use std::path::Path;
use std::process::Command;

use motes::firmware::{BoardScene, source};
use motes::{Scene, Simulation};

use crate::catalog::firmware_folder;
use crate::emulator::{M4F, Qemu};

const FILES: [&str; 5] = ["Cargo.toml", ".cargo/config.toml", "memory.x", "build.rs", "src/main.rs"];

/// The block of the page whose first line is a comment with this name.
fn listing<'a>(page: &'a str, name: &str) -> &'a str {
    let mut blocks = page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    let found = blocks.find(|text| text.split_whitespace().nth(1) == Some(name));
    found.unwrap_or_else(|| panic!("the page has no {name}"))
}

#[test]
fn the_manuals_project_prints_the_hash_of_the_cpu() {
    let (firmware, root) = (firmware_folder(), firmware_folder().join("../..").canonicalize().unwrap());
    let page = fs::read_to_string(root.join("docs/boards.md")).unwrap();
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("toy");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(project.join(name).parent().unwrap()).unwrap();
        fs::write(project.join(name), text).unwrap();
    };
    for name in FILES {
        // It lies inside this workspace's folder, so it has to say that it is no member.
        let ending = if name == "Cargo.toml" { "[workspace]" } else { "" };
        write(name, &(listing(&page, name).replace("../motes", root.to_str().unwrap()) + ending));
    }
    let scene = Scene::load(firmware.join("scenes/ring.toml")).unwrap();
    write("src/scenes.rs", &source(&[BoardScene::new(&scene).unwrap()], Some(20_000)).unwrap());

    // With the images' versions and folder, little is compiled twice.
    fs::copy(firmware.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "-q", "--release", "--target-dir"]).arg(firmware.join("target"));
    let output = cargo.current_dir(&project).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "it must compile with no warning");

    let image = firmware.join("target").join(M4F.target).join("release/toy");
    let printed = Qemu::start("mps2-an386", &image, &["-semihosting"]).finish();
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(scene.steps()).unwrap();
    assert_eq!(printed, [simulation.state().unwrap().hash().to_string()]);
}
