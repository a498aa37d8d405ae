//! The manual agrees with the reader.

use std::fs;

use motes::{Builtin, Scene};
use serde_json::Value;

const REFERENCE: &str = include_str!("../../../../docs/scenes.md");
const TUTORIAL: &str = include_str!("../../../../docs/first-scene.md");

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// Each page's examples build up one scene, until one starts afresh with its own `dt`.
#[test]
fn every_example_loads_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("comets.csv"), blocks(TUTORIAL, "csv\n").next().unwrap()).unwrap();
    let path = folder.path().join("scene.toml");
    for page in [REFERENCE, TUTORIAL] {
        let mut text = String::new();
        for block in blocks(page, "toml\n") {
            if block.lines().any(|line| line.starts_with("dt =")) {
                text.clear();
            }
            text += block;
            fs::write(&path, &text).unwrap();
            let scene = Scene::load(&path).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(scene.warnings(), [""; 0]);
        }
        assert!(!text.is_empty());
    }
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
    let code = REFERENCE.split('`').skip(1).step_by(2);
    let documented: Vec<_> = code.flat_map(|code| code.split([' ', '[', ']', '"', '\n'])).collect();
    words.retain(|word| !documented.contains(&word.as_str()));
    assert_eq!(words, [""; 0]);
}
