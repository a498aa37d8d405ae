//! Gives each image its board's memory map.

use std::env;
use std::path::Path;

fn main() {
    let root = env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    let generated = Path::new(&root).join("generated");
    assert!(
        generated.is_dir(),
        "there are no scenes yet: run `cargo run -p motes --example firmware_scenes` in the repository's root"
    );
    let target = env::var("TARGET").expect("cargo sets it");
    let (processor, machine) = match target.split(['-', '.']).next() {
        Some("thumbv6m") => ("m0", "mps2-an386"),
        Some("thumbv8m") => ("m33", "mps2-an505"),
        Some("riscv32imc") => ("riscv", "virt"),
        _ => ("m4f", "mps2-an386"),
    };
    println!("cargo::rustc-env=MOTES_PROCESSOR={processor}");
    let conformance = if processor == "m0" { "microbit" } else { machine };
    for (image, board) in [
        ("conformance", conformance),
        ("measure", machine),
        ("scripted", machine),
        ("oled", "lm3s6965"),
        ("rp2040", "rp2040"),
        ("rp2350", "rp2350"),
    ] {
        println!("cargo::rustc-link-arg-bin={image}=-L{root}/memory/{board}");
        if processor == "riscv" {
            println!("cargo::rustc-link-arg-bin={image}=-Tmemory.x");
        }
        println!("cargo::rustc-link-arg-bin={image}=-Tlink.x");
        println!("cargo::rustc-link-arg-bin={image}=--nmagic");
    }
    println!("cargo::rustc-link-arg-bin=esp32c3=-Tlinkall.x");
    println!("cargo::rerun-if-changed=memory");
}
