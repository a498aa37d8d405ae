//! Embeds each scene with its snapshot, so that the suite runs from any folder.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenes");
    println!("cargo::rerun-if-changed=snapshots");
    embed("scenes", "cases.rs")?;
    embed("scenes/extended", "extended.rs")
}

fn embed(folder: &str, list: &str) -> Result<(), Box<dyn Error>> {
    let mut scenes =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    scenes.retain(|path| path.is_file());
    scenes.sort();
    let mut cases = String::from("&[");
    for path in scenes {
        let name = path.file_stem().and_then(|stem| stem.to_str()).ok_or("a scene's name is not text")?;
        // A new scene has no snapshot yet. Every backend fails it until one is accepted.
        let snapshot = fs::read_to_string(format!("snapshots/{name}.snap")).unwrap_or_default();
        writeln!(
            cases,
            "Case {{ name: {name:?}, scene: {:?}, snapshot: {snapshot:?} }},",
            fs::read_to_string(&path)?
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(list), cases + "]")?)
}
