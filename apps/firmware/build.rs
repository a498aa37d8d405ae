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
    let has_fpu = env::var("TARGET").is_ok_and(|target| target.ends_with("eabihf"));
    let conformance = if has_fpu { "mps2" } else { "microbit" };
    for (image, board) in
        [("conformance", conformance), ("measure", "mps2"), ("oled", "lm3s6965"), ("rp2040", "rp2040")]
    {
        println!("cargo::rustc-link-arg-bin={image}=-L{root}/memory/{board}");
    }
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=--nmagic");
    println!("cargo::rerun-if-changed=memory");
}
