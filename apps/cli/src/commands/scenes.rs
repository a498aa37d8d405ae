//! `motes scenes` and `motes new`.

use std::fs;
use std::path::Path;

use motes::files::{Output, check_output, write_atomically};
use motes::{Builtin, Error};
use serde_json::json;

use crate::console;

const STARTER: &str = include_str!("starter.toml");

pub fn scenes(name: Option<&str>, json: bool) -> Result<(), Error> {
    if let Some(name) = name {
        return console::print(Builtin::named(name)?.text);
    }
    let rows: Vec<_> = Builtin::ALL.iter().map(|scene| [scene.name.into(), scene.description()]).collect();
    if json {
        let scenes: Vec<_> =
            rows.iter().map(|[name, about]| json!({ "name": name, "description": about })).collect();
        return console::print_json(&json!({ "scenes": scenes }));
    }
    console::print(&console::table(&rows))
}

pub fn new(name: &Path, from: Option<&str>) -> Result<(), Error> {
    if name.file_name().is_none() {
        return Err(Error::input(format!("{} is a folder; give the scene a name", name.display())));
    }
    let has_extension = name.extension().is_some_and(|extension| extension == "toml");
    let path = if has_extension { name.into() } else { name.with_added_extension("toml") };
    let builtin = from.map(Builtin::named).transpose()?;
    let mut files = vec![(path.clone(), builtin.map_or(STARTER, |scene| scene.text))];
    for &(table, text) in builtin.iter().flat_map(|scene| scene.tables) {
        let path = path.with_file_name(table);
        if !fs::read(&path).is_ok_and(|there| there == text.as_bytes()) {
            files.push((path, text));
        }
    }
    for (path, _) in &files {
        if path.symlink_metadata().is_ok() {
            return Err(Error::input(format!("{} already exists", path.display())));
        }
        check_output(path, Output::Any, &[])?;
    }
    files.iter().try_for_each(|(path, text)| write_atomically(path, |out| out.write_all(text.as_bytes())))?;
    console::print(&format!("wrote {0}; run it with: motes run {0} --png picture.png\n", path.display()))
}
