//! Writes `NAME.hlsl` and `NAME.metal` beside each `NAME.wgsl` that is named.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn translate(path: &Path) -> Result<(), Box<dyn Error>> {
    let mut source = fs::read_to_string(path)?;
    // As the backend does wherever the adapter has this attribute.
    if source.contains("storageBarrier") {
        source = source.replace("var<storage", "@coherent var<storage");
    }
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::MEMORY_DECORATION_COHERENT)
        .validate(&module)
        .map_err(|error| error.emit_to_string(&source))?;

    let options = hlsl::Options { zero_initialize_workgroup_memory: false, ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    fs::write(path.with_extension("hlsl"), text)?;

    let options =
        msl::Options { lang_version: (3, 2), zero_initialize_workgroup_memory: false, ..Default::default() };
    let (text, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(fs::write(path.with_extension("metal"), text)?)
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in env::args_os().skip(1).map(PathBuf::from) {
        if let Err(error) = translate(&path) {
            eprintln!("{}: {error}", path.display());
            status = ExitCode::FAILURE;
        }
    }
    status
}
