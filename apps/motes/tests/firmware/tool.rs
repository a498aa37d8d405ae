//! Writes the scenes of the images in `apps/firmware` to its `generated` folder.
//!
//! With the argument `figures`, it then prints the table of costs that `docs/boards.md` has.

mod catalog;
mod emulator;

use std::error::Error;
use std::fs;

use motes::firmware::{BoardScene, source};

use catalog::Case;
use emulator::{M0, M4F, measure};

fn main() -> Result<(), Box<dyn Error>> {
    let displayed: Result<Vec<_>, _> = catalog::displayed().iter().map(BoardScene::new).collect();
    // The OLED board has 64 KB, of which its driver and the stack take 8.
    write("display.rs", &source(&displayed?, Some(56 << 10))?)?;
    for scene in catalog::measured() {
        write(&format!("single/{}.rs", scene.name()), &source(&[BoardScene::new(&scene)?], None)?)?;
    }
    write("conformance-m4f.rs", &conformance(catalog::m4f_cases())?)?;
    write("conformance-m0.rs", &conformance(catalog::m0_cases())?)?;
    if std::env::args().nth(1).is_some_and(|argument| argument == "figures") {
        print_figures();
    }
    Ok(())
}

/// Leaves a file alone if it is up to date, so that cargo does not build again.
fn write(name: &str, text: &str) -> std::io::Result<()> {
    let folder = catalog::firmware_folder().join("generated");
    fs::create_dir_all(folder.join("single"))?;
    let path = folder.join(name);
    if fs::read_to_string(&path).is_ok_and(|old| old == text) { Ok(()) } else { fs::write(path, text) }
}

/// A module for each precision and dimension, with the steps at which to print hashes.
fn conformance(mut cases: Vec<Case>) -> Result<String, motes::Error> {
    cases.sort_by_key(|case| case.kind);
    let (mut code, mut names) = (String::new(), String::new());
    for (index, group) in cases.chunk_by(|a, b| a.kind == b.kind).enumerate() {
        let scenes: Vec<_> = group.iter().map(|case| case.board.clone()).collect();
        let stops =
            |case: &Case| format!("&{:?},", case.snapshot.iter().map(|stop| stop.0).collect::<Vec<_>>());
        let (count, stops) = (group.len(), group.iter().map(stops).collect::<String>());
        let scenes = source(&scenes, None)?;
        code +=
            &format!("mod group{index} {{\n{scenes}pub const STOPS: [&[u64]; {count}] = [{stops}];\n}}\n");
        names += &format!(" group{index}");
    }
    Ok(format!("{code}groups!({names});\n"))
}

fn print_figures() {
    println!(
        "| scene | bodies | processor | flash | RAM | of which stack | instructions a step | to draw | bytes sent | steps a frame | frames a second |"
    );
    println!("| --- | ---: | --- |{}", " ---: |".repeat(8));
    for scene in catalog::measured() {
        let (name, bodies) = (scene.name(), scene.state().bodies.len());
        for (processor, target, hertz) in [("M4F", M4F, 168e6), ("M0", M0, 125e6)] {
            // Only what the display images play is worth timing with no floating-point unit.
            if target == M0 && !catalog::displayed().iter().any(|shown| shown.name() == name) {
                continue;
            }
            let cost = measure(name, target, &[]);
            let [flash, stack, step, draw, sent] =
                ["flash", "stack", "step", "draw", "sent"].map(|key| cost[key]);
            let (ram, per_frame) = (cost["statics"] + stack, cost["steps"] / 10);
            // 1.5 cycles an instruction, and a bus of 31.25 MHz that the processor waits for.
            let rate = 1.0 / (1.5 * cost["frame"] as f64 / hertz + 8.0 * sent as f64 / 31.25e6);
            println!(
                "| `{name}` | {bodies} | {processor} | {flash} | {ram} | {stack} | {step} | {draw} | {sent} | {per_frame} | {rate:.0} |"
            );
        }
    }
}
