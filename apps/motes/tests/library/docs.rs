//! The manual agrees with the reader.

use std::fs;
use std::path::Path;

use motes::glam::DVec3;
use motes::{Builtin, Scene, Simulation};
use serde_json::Value;

use crate::{assert_near, last_state, scene};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");

pub fn page(name: &str) -> String {
    fs::read_to_string(Path::new(DOCS).join(name)).unwrap().replace('\r', "")
}

/// The name and text of every page, and of the README.
fn pages() -> impl Iterator<Item = (String, String)> {
    let names = fs::read_dir(DOCS).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).chain(["../README.md".into()]).map(|name| {
        let text = page(&name);
        (name, text)
    })
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// A page's examples build up one scene, until one starts afresh with its own `dt`. Its `csv` blocks are the
/// files that they name, in order.
#[test]
fn every_example_runs_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut examples) = (folder.path().join("scene.toml"), 0);
    for (name, page) in pages() {
        let (mut text, mut tables) = (String::new(), blocks(&page, "csv\n"));
        let is_for_cargo = |block: &str| block.contains("dependencies]") || block.contains("[build]");
        for block in blocks(&page, "toml\n").filter(|block| !is_for_cargo(block)) {
            if block.lines().any(|line| line.starts_with("dt =")) {
                text.clear();
            }
            text += block;
            for file in block.lines().filter_map(|line| line.strip_prefix("file = ")?.split('"').nth(1)) {
                fs::write(folder.path().join(file), tables.next().expect(&name)).unwrap();
            }
            fs::write(&path, &text).unwrap();
            let scene = Scene::load(&path).unwrap_or_else(|error| panic!("{name}: {error}\n{text}"));
            assert_eq!(scene.warnings(), [""; 0], "{name}");
            Simulation::new(&scene).unwrap().step(20).expect(&name);
            examples += 1;
        }
    }
    assert!(examples >= 11, "only {examples} were found");
}

#[test]
fn examples_end_as_their_pages_say() {
    let end = |name| last_state(&scene(blocks(&page(name), "toml\n").next().unwrap())).bodies;
    assert_near(end("first-scene.md")[0].position.distance(DVec3::X), 0.0, 0.01);
    let [runner, pushed, ..] = end("solids.md")[..] else { panic!("there are too few solids") };
    assert_near(runner.position.distance(DVec3::new(7.5, 1.0, 0.0)), 0.0, 1e-4);
    assert_near(pushed.position.distance(DVec3::new(8.5, 0.5, 0.0)), 0.0, 1e-4);
    let crossed = end("charges.md").iter().filter(|body| body.position.x > 0.0).count();
    assert!((27..=33).contains(&crossed), "{crossed}");
}

#[test]
fn every_built_in_scene_that_is_run_exists_and_takes_the_changes_shown() {
    let mut commands = 0;
    for (name, page) in pages() {
        for command in page.split("motes run ").skip(1) {
            let words: Vec<_> = command.split(['`', '\n', '#']).next().unwrap().split_whitespace().collect();
            let own_file = words[0].contains(|c: char| c == '.' || c.is_uppercase());
            let changes: Vec<_> =
                words.windows(2).filter(|pair| pair[0] == "--set").map(|pair| pair[1]).collect();
            if !own_file {
                let scene = Scene::load_with(words[0], &changes).expect(&name);
                assert_eq!(scene.warnings(), [""; 0], "{name}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 12, "only {commands} were found");
}

/// Every key and every word that the schema allows.
fn vocabulary(schema: &Value, words: &mut Vec<String>) {
    words.extend(schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()));
    let choices = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
    words.extend(choices.filter_map(Value::as_str).map(String::from));
    match schema {
        Value::Object(fields) => fields.values().for_each(|field| vocabulary(field, words)),
        Value::Array(items) => items.iter().for_each(|item| vocabulary(item, words)),
        _ => {}
    }
}

#[test]
fn the_reference_has_every_key_and_every_built_in_scene() {
    let mut words: Vec<_> = Builtin::ALL.iter().map(|builtin| builtin.name.to_owned()).collect();
    vocabulary(&Scene::schema().parse().unwrap(), &mut words);
    assert!(words.iter().any(|word| word == "ceiling"));
    let reference = page("scenes.md") + &page("pictures.md") + &page("orbits.md");
    let code = reference.split('`').skip(1).step_by(2);
    let documented: Vec<_> = code.flat_map(|code| code.split([' ', '[', ']', '"', '\n'])).collect();
    words.retain(|word| !documented.contains(&word.as_str()));
    assert_eq!(words, [""; 0]);
}
