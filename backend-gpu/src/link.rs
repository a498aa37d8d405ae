//! Gathers the declarations that one kernel uses, and numbers its storage buffers.
//!
//! So a kernel compiles only what it needs, its text does not depend on its neighbours' laws, and WGSL names
//! its buffers instead of numbering them in step with Rust.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::device::STORAGE_BUFFERS;

/// A whole shader module with one entry point.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub entry: &'static str,
    /// The repeats of a dispatch share it.
    pub text: Arc<str>,
    /// The names of its storage buffers, in the order of their bindings.
    pub buffers: Vec<String>,
}

impl Kernel {
    /// The bindings before the storage buffers: `frame` and `call`.
    pub const UNIFORMS: usize = 2;
}

/// Top-level WGSL declarations by name.
#[derive(Clone, Debug, Default)]
pub struct Declarations(BTreeMap<String, String>);

impl Declarations {
    /// Adds each declaration in some source, replacing any of the same name. A declaration starts at the
    /// left margin, and all its other lines are indented or start with a closing bracket.
    pub fn add(&mut self, source: &str) {
        let (mut name, mut text) = (None, String::new());
        for line in source.lines().filter_map(|line| line.split("//").next()) {
            if line.starts_with(|first: char| first == '@' || first.is_alphabetic()) {
                if let Some(name) = name.take() {
                    self.0.insert(name, std::mem::take(&mut text));
                }
                name = declared_name(line);
            }
            if !line.trim().is_empty() {
                text.extend([line, "\n"]);
            }
        }
        self.0.extend(name.map(|name| (name, text)));
    }

    /// The module that runs one function.
    pub fn link(&self, entry: &'static str) -> Kernel {
        let (mut module, mut buffers) = (String::new(), Vec::<String>::new());
        let (mut wanted, mut seen) = (vec![entry, "main"], BTreeSet::new());
        while let Some(name) = wanted.pop() {
            let Some(text) = self.0.get(name).filter(|_| seen.insert(name)) else { continue };
            if text.starts_with("var<storage") {
                module += &format!("@group(0) @binding({}) ", Kernel::UNIFORMS + buffers.len());
                buffers.push(name.into());
            }
            module += text;
            wanted.extend(mentions(text));
        }
        assert!(buffers.len() <= STORAGE_BUFFERS, "{entry} uses too many buffers: {:?}", buffers);
        Kernel { entry, text: module.replace("ENTRY", entry).into(), buffers }
    }
}

fn in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn declared_name(line: &str) -> Option<String> {
    let rest = match line.split_once("var<") {
        Some((_, rest)) => rest.split_once("> ")?.1,
        None => ["fn ", "struct ", "const ", "alias "].iter().find_map(|word| line.strip_prefix(word))?,
    };
    rest.split(|letter| !in_name(letter)).next().map(String::from)
}

/// The names in some text, other than those of fields and arguments.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let mut after_dot = false;
    text.split_inclusive(|letter| !in_name(letter)).filter_map(move |piece| {
        let field = std::mem::replace(&mut after_dot, piece.ends_with('.')) || piece.ends_with(':');
        Some(piece.trim_end_matches(|letter| !in_name(letter))).filter(|name| !field && !name.is_empty())
    })
}
