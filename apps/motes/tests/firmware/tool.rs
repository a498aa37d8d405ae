//! Writes the scenes of the images in `apps/firmware` to its `generated` folder.
//!
//! With the argument `figures`, it then prints the table of costs that `docs/boards.md` has.

mod catalog;
mod emulator;

use std::error::Error;
use std::fs;

use motes::Scene;
use motes::firmware::{BoardScene, source};

use catalog::Case;
use emulator::{M0, M4F, M33, RISC_V, count, figures, measure};

fn main() -> Result<(), Box<dyn Error>> {
    let playable = |scenes: Vec<Scene>| Vec::from_iter(scenes.iter().map(with_spare_room));
    // The OLED board has 64 KB, of which its driver and the stack take 8.
    write("display.rs", &source(&playable(catalog::displayed()), Some(56 << 10))?)?;
    write("sand.rs", &source(&playable(catalog::with_sand()), None)?)?;
    for scene in catalog::measured() {
        write(&format!("single/{}.rs", scene.name()), &source(&[BoardScene::new(&scene)?], None)?)?;
    }
    for (processor, cases) in [
        ("m33", catalog::all_cases()),
        ("riscv", catalog::risc_v_cases()),
        ("m4f", catalog::m4f_cases()),
        ("m0", catalog::m0_cases()),
    ] {
        write(&format!("conformance-{processor}.rs"), &conformance(cases)?)?;
    }
    if std::env::args().nth(1).is_some_and(|argument| argument == "figures") {
        print_figures();
    }
    Ok(())
}

/// With room for a player to add some bodies.
fn with_spare_room(scene: &Scene) -> BoardScene {
    let mut board = BoardScene::new(scene).unwrap();
    board.capacity += 12;
    board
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
        "| scene | bodies | processor | flash | RAM | of which stack | instructions a step | estimated | to draw | bytes sent | steps a frame | frames a second | estimated |"
    );
    println!("| --- | ---: | --- |{}", " ---: |".repeat(10));
    for scene in catalog::measured() {
        let (name, board) = (scene.name(), BoardScene::new(&scene).unwrap());
        let processors = match name {
            "pile" => &[M33, M4F, RISC_V, M0][..],
            "ring" | "swarm" => &[M4F, RISC_V, M0],
            "sand" => &[RISC_V],
            _ => &[M4F],
        };
        for &processor in processors {
            let cost = measure(name, processor, &[]);
            let [flash, stack, step, draw, sent] =
                ["flash", "stack", "step", "draw", "sent"].map(|key| cost[key]);
            let rate = 1.0 / processor.chip.seconds(cost["frame"] as f64, sent as f64);
            let estimate = board.cost(processor.chip, "240x240".parse().unwrap()).unwrap();
            println!(
                "| `{name}` | {} | {} | {flash} | {} | {stack} | {step} | {:.0} | {draw} | {sent} | {} | {rate:.0} | {:.0} |",
                board.capacity,
                processor.name,
                cost["statics"] + stack,
                estimate.step,
                board.steps_per_frame,
                estimate.frames_per_second,
            );
        }
    }
    let toy = figures(&count("scripted", M33, "all", &[]));
    let rate = |instructions: u64| 1.0 / M33.chip.seconds(instructions as f64, 0.0);
    println!(
        "\nThe toy: {} bytes of flash, {} of RAM, {} instructions and {} bytes a frame, {:.1} frames a second, and {:.1} at the least",
        toy["flash"],
        toy["statics"] - toy["imitations"] + toy["stack"],
        toy["frame"],
        toy["sent"],
        rate(toy["frame"] + toy["waiting"]),
        rate(toy["slowest"]),
    );
}
