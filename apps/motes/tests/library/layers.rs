//! Each module of the library and of the viewer uses only those below it, so there are no cycles.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. `docs/architecture.md` groups them into layers.
const LIBRARY: &str = "error suggest limits memory units elements column formula settings spread state wrap grids touch view check files \
                       ranks generate scene simulation measure gravity picture recording run cluster firmware verify editor";
const VIEWER: &str = "theme shapes forces wire share web check worker camera render pace scale tool stage plot canvas panels \
                      host gallery bars page";

/// Public paths that `files` lends to items of a higher layer.
const LENT: [&str; 2] = ["Trajectory", "write_clumps"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|&end| end == "rs").map(|_| path.into())),
    }
}

fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that follow `crate::`: one, or the first of each item in braces.
fn named_from_the_root(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let items = path.strip_prefix('{').map_or(vec![path], |list| {
            list.split_once(';').map_or(list, |(list, _)| list).split(',').collect()
        });
        names.extend(items.into_iter().filter_map(|item| words(item).next()));
    }
    names
}

/// Each use of a module by one that comes before it in `order`.
fn upward_uses(folder: &str, order: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let order: Vec<_> = order.split_whitespace().collect();
    let rank = |module: &str| order.iter().position(|&known| known == module);
    let root = code(&folder.join("lib.rs"));
    // A name that the root exports counts as the module that it comes from.
    let home = |name: &str| {
        let exports = root.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
        let mut exports = exports.filter(|export| words(export).any(|word| word == name));
        exports.find_map(|export| words(export).find_map(rank))
    };
    let mut found = Vec::new();
    for path in sources(&folder) {
        let shown = path.strip_prefix(&folder).unwrap().to_string_lossy().into_owned();
        let module = words(&shown).next().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("{module} has no place among the layers"));
        let lends = |line: &str| line.starts_with("pub use") && LENT.iter().any(|name| line.contains(name));
        let code = code(&path).lines().filter(|line| !lends(line)).collect::<Vec<_>>().join("\n");
        // `Output` has a variant of the same name.
        let lent =
            words(&code).filter(|word| LENT.contains(word) && !shown.ends_with("output.rs")).map(|_| "run");
        for name in named_from_the_root(&code).into_iter().chain(lent) {
            let used = rank(name).or_else(|| home(name)).filter(|&used| used > own);
            found.extend(used.map(|used| format!("{shown} uses {}", order[used])));
        }
    }
    found
}

#[test]
fn the_library_is_layered() {
    assert_eq!(upward_uses("src", LIBRARY), [""; 0]);
}

#[test]
fn the_viewer_is_layered() {
    assert_eq!(upward_uses("../viewer/src", VIEWER), [""; 0]);
}

#[test]
fn an_upward_use_is_found() {
    let found = upward_uses("src", &LIBRARY.replace("scene simulation", "simulation scene"));
    assert!(found.iter().any(|line| line.ends_with("builder.rs uses scene")), "{found:?}");
}
