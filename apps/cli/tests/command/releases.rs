//! What scripts written for a release rely on. Each wrote the files in its own `tests/release-*`. A hash there
//! changes only with a correction that the manual lists, and nothing else ever does.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Desk;

/// One file of every release, end to end.
macro_rules! frozen {
    ($name:literal) => {
        concat!(include_str!(concat!("../release-1/", $name)), include_str!(concat!("../release-2/", $name)))
    };
}

/// Each command of a file, with the indented lines below it.
fn commands(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(_, Vec<_>)> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix("    ") {
            Some(expected) => commands.last_mut().unwrap().1.push(expected),
            None => commands.push((line, Vec::new())),
        }
    }
    commands
}

#[test]
fn each_built_in_scene_keeps_its_hashes() {
    let (desk, scenes) = (Desk::new(), commands(frozen!("hashes.txt")));
    assert_eq!(scenes.len(), 17 + 24);
    for (line, _) in scenes {
        let [name, first, step, last] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let hashes = ["0", step].map(|step| desk.json(&format!("run {name} --steps {step}"))["hash"].clone());
        assert_eq!(hashes, [first, last], "{name}");
    }
}

fn outline(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            return fields.iter().for_each(|(key, field)| outline(field, &format!("{path}.{key}"), paths));
        }
        Value::Array(items) => {
            paths.insert(format!("{path}[]"));
            return items.iter().for_each(|item| outline(item, &format!("{path}[]"), paths));
        }
        Value::Bool(_) => "flag",
        Value::String(_) => "text",
        Value::Number(_) => "number",
        Value::Null => "null",
    };
    paths.insert(format!("{path}:{kind}"));
}

#[test]
fn json_keeps_its_keys_and_their_types() {
    for (command, mut missing) in commands(frozen!("json.txt")) {
        let mut paths = BTreeSet::new();
        outline(&Desk::new().json(command), "", &mut paths);
        assert!(!missing.is_empty());
        missing.retain(|&path| !paths.contains(path));
        assert_eq!(missing, [""; 0], "{command}");
    }
}

#[test]
fn files_keep_their_heads() {
    for (command, head) in commands(frozen!("heads.txt")) {
        let desk = Desk::new();
        desk.ok(command);
        let file = desk.read(command.rsplit(' ').next().unwrap()).escape_ascii().to_string();
        assert_eq!(file.get(..head[0].len()), Some(head[0]), "{command}");
    }
}
