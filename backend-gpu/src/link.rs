//! Gathers the declarations that one kernel uses, and numbers its storage buffers.
//!
//! So a kernel compiles only what it needs, its text does not depend on its neighbours' laws, and WGSL names
//! its buffers instead of numbering them in step with Rust.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use crate::Error;

/// A whole shader module with one entry point, `main`.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub entry: Arc<str>,
    /// Standard WGSL. The repeats of a dispatch share it.
    pub text: Arc<str>,
    /// The names of its storage buffers, in the order of their bindings.
    pub buffers: Vec<String>,
}

impl Kernel {
    /// The bindings before the storage buffers: `frame` and `call`.
    pub const UNIFORMS: usize = 2;

    /// The text for a device. WGSL promises that a barrier shows lanes each other's writes, but wgpu keeps that
    /// promise only for buffers that have an attribute of its own.
    pub fn source(&self, coherent_attribute: bool) -> String {
        match coherent_attribute && self.text.contains("storageBarrier") {
            true => self.text.replace("var<storage", "@coherent var<storage"),
            false => self.text.to_string(),
        }
    }

    /// Writes the text into the folder that `MOTES_KERNELS` names, for other compilers to check.
    pub fn save_if_asked(&self) -> Result<(), Error> {
        let Some(folder) = env::var_os("MOTES_KERNELS") else { return Ok(()) };
        let mut hasher = DefaultHasher::new();
        self.text.hash(&mut hasher);
        let path = Path::new(&folder).join(format!("{}-{:016x}.wgsl", self.entry, hasher.finish()));
        fs::create_dir_all(&folder).and_then(|()| fs::write(&path, &*self.text)).map_err(|error| {
            Error::driver(format!("MOTES_KERNELS: cannot write {}: {error}", path.display()))
        })
    }
}

/// Top-level WGSL declarations by name.
#[derive(Clone, Debug, Default)]
pub struct Declarations(pub BTreeMap<String, String>);

impl Declarations {
    /// Adds each declaration in some source, replacing any of the same name.
    pub fn add(&mut self, source: &str) {
        let (mut text, mut depth) = (String::new(), 0);
        let lines = source.lines().filter_map(|line| line.split("//").next()).map(str::trim_end);
        for line in lines.filter(|line| !line.is_empty()) {
            text.extend([line, "\n"]);
            depth = depth + line.matches('{').count() - line.matches('}').count();
            if depth == 0 && line.ends_with([';', '}']) {
                self.0.insert(declared_name(&text).into(), std::mem::take(&mut text));
            }
        }
    }

    /// Only those that some roots use, however indirectly.
    pub fn reached_from(&self, roots: &[&str]) -> Self {
        let (mut wanted, mut reached) = (roots.to_vec(), BTreeMap::new());
        while let Some(name) = wanted.pop() {
            if let Some(text) = self.0.get(name).filter(|_| !reached.contains_key(name)) {
                reached.insert(name.to_string(), text.clone());
                wanted.extend(pieces(text).filter_map(|piece| piece.name));
            }
        }
        Self(reached)
    }

    /// The module that runs one function. One that has a barrier is run by `main_together`.
    pub fn link(&self, entry: &str) -> Kernel {
        let together = self.reached_from(&[entry]).0.values().any(|text| text.contains("Barrier()"));
        let mut whole = self.clone();
        if !self.0.contains_key("main") {
            let main = if together { "main_together" } else { "main_apart" };
            whole.add(&self.0[main].replace(&format!("fn {main}("), "fn main(").replace("ENTRY", entry));
        }
        let (mut module, mut buffers) = (String::new(), Vec::new());
        for (name, text) in whole.reached_from(&["main"]).0 {
            if text.starts_with("var<storage") {
                module += &format!("@group(0) @binding({}) ", Kernel::UNIFORMS + buffers.len());
                buffers.push(name);
            }
            module += &text;
        }
        Kernel { entry: entry.into(), text: module.into(), buffers }
    }
}

fn in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn declared_name(text: &str) -> &str {
    let mut words = text.split_whitespace().skip_while(|word| word.starts_with('@'));
    let mut keyword = words.next().unwrap_or_default();
    while keyword.starts_with("var<") && !keyword.ends_with('>') {
        keyword = words.next().unwrap_or(">");
    }
    words.next().and_then(|word| word.split(|letter| !in_name(letter)).next()).unwrap_or_default()
}

/// A word and the character after it, or that character alone.
pub struct Piece<'a> {
    pub text: &'a str,
    /// The word, unless it names a field or an argument.
    pub name: Option<&'a str>,
}

/// All of some text, in order.
pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut after_dot = false;
    text.split_inclusive(|letter| !in_name(letter)).map(move |text| {
        let field = std::mem::replace(&mut after_dot, text.ends_with('.')) || text.ends_with(':');
        let word = text.trim_end_matches(|letter| !in_name(letter));
        Piece { text, name: Some(word).filter(|word| !field && !word.is_empty()) }
    })
}
