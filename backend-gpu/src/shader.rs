//! A stage's WGSL, with the laws and numbers that it calls.

use std::collections::BTreeMap;

use crate::device::STORAGE_BUFFERS;
use crate::fusion;
use crate::law::{Function, Law};
use crate::link::{Declarations, Kernel};
use crate::program::TIME_ROWS;
use crate::stages::removal::TALLY_NAMES;
use crate::status::{BUDGETS, TALLIES};

/// The threads of a workgroup.
pub const LANES: u32 = 64;

/// Some kernels, and the values that their next dispatch will see.
#[derive(Clone, Debug)]
pub struct Shader {
    declarations: Declarations,
    words: Vec<u32>,
    slots: BTreeMap<String, usize>,
    renamed: BTreeMap<&'static str, &'static str>,
}

impl Shader {
    /// Kernels that do not depend on the dimension.
    pub fn plain(source: &str) -> Self {
        let mut shader = Self {
            declarations: Declarations::default(),
            words: Vec::new(),
            slots: BTreeMap::new(),
            renamed: BTreeMap::new(),
        };
        shader.include(include_str!("prelude.wgsl")).include(include_str!("stages/bodies.wgsl"));
        shader
            .constant("LANES", LANES)
            .constant("TIME_ROWS", TIME_ROWS as u32)
            .constant("TALLIES", TALLIES as u32)
            .constant("BUDGETS", BUDGETS as u32);
        for (place, name) in (0..).zip(TALLY_NAMES) {
            shader.constant(name, place);
        }
        shader.include(source).resize(4);
        shader
    }

    /// Kernels for a world of `D` dimensions. A `Vector` has `D` components; storage always has three.
    pub fn new<const D: usize>(source: &str) -> Self {
        let (axes, padding) = if D == 2 { ("xy", ", 0.0") } else { ("xyz", "") };
        let mut shader = Self::plain(source);
        shader.constant("DIMENSIONS", D as u32).include(&format!(
            "alias Vector = vec{D}<f32>;\n\
             fn narrow(stored: vec3<f32>) -> Vector {{ return stored.{axes}; }}\n\
             fn widen(vector: Vector) -> vec3<f32> {{ return vec3<f32>(vector{padding}); }}"
        ));
        shader
    }

    /// Adds more WGSL.
    pub fn include(&mut self, source: &str) -> &mut Self {
        self.declarations.add(source);
        self
    }

    /// Defines a `u32` that is compiled in.
    pub fn constant(&mut self, name: &str, value: u32) -> &mut Self {
        self.include(&format!("const {name} = {value}u;"))
    }

    /// Defines `fn name() -> u32`, or changes what it returns. A new value needs no new shader.
    pub fn word(&mut self, name: &str, value: u32) -> &mut Self {
        if !self.slots.contains_key(name) {
            let slot = self.words.len();
            self.resize(slot + 1);
            self.slots.insert(name.into(), slot);
            self.include(&format!("fn {name}() -> u32 {{ return call.words[{}][{}]; }}", slot / 4, slot % 4));
        }
        self.words[self.slots[name]] = value;
        self
    }

    /// Defines a function by [recording](Law::record) a closure.
    pub fn law<Arguments>(&mut self, name: &'static str, law: impl Function<Arguments>) -> &mut Self {
        self.recorded(&Law::record(name, law))
    }

    /// Defines a function that has been recorded already.
    pub fn recorded(&mut self, law: &Law) -> &mut Self {
        if !law.parameters.is_empty() {
            let start = self.words.len().next_multiple_of(4);
            self.resize(start + law.parameters.len());
            self.words[start..].copy_from_slice(&law.parameters);
            self.constant(&format!("{}_row", law.name), start as u32 / 4);
        }
        self.include(&law.text)
    }

    /// Binds a storage variable to a buffer of another name.
    pub fn bind(&mut self, variable: &'static str, buffer: &'static str) -> &mut Self {
        self.renamed.insert(variable, buffer);
        self
    }

    /// One kernel, and the contents of `call.words` for it.
    pub fn link(&self, entry: &str) -> (Kernel, Vec<u32>) {
        let mut kernel = self.declarations.link(entry);
        for name in &mut kernel.buffers {
            if let Some(&buffer) = self.renamed.get(name.as_str()) {
                *name = buffer.into();
            }
        }
        let mut words = self.words.clone();
        words.resize(4 * rows(words.len()), 0);
        (kernel, words)
    }

    /// A shader and its entry that run one of this shader's kernels and then one of another's, if that is
    /// possible within a kernel's buffers. When the dispatch is run again, only the second is.
    pub fn fuse(&self, first: &str, other: &Self, second: &str) -> Option<(Self, String)> {
        let (mut fused, row) = (self.clone(), rows(self.words.len()));
        let suffix = format!("_{row}");
        fused.declarations =
            self.declarations.reached_from(&[first, "main_apart", "main_together", "pass_number"]);
        let later = other.declarations.reached_from(&[second]);
        for name in later.0.keys().map(String::as_str) {
            if fused.declarations.0.contains_key(name) && self.renamed.get(name) != other.renamed.get(name) {
                return None;
            }
            fused.renamed.remove(name);
            fused.renamed.extend(other.renamed.get_key_value(name));
        }
        fusion::append(&mut fused.declarations, &later, row, &suffix)?;
        fused.resize(4 * row + other.words.len());
        fused.words[4 * row..].copy_from_slice(&other.words);
        let entry = format!("{first}_then_{second}");
        let condition = if later.0.contains_key("run_again") { "pass_number() == 0u" } else { "true" };
        fused.include(&format!(
            "fn {entry}(thread: Thread) {{ if {condition} {{ {first}(thread); }} {second}{suffix}(thread); }}"
        ));
        let buffers = fused.link(&entry).0.buffers;
        let aliased = (1..buffers.len()).any(|index| buffers[..index].contains(&buffers[index]));
        (buffers.len() <= STORAGE_BUFFERS && !aliased).then_some((fused, entry))
    }

    fn resize(&mut self, words: usize) {
        self.words.resize(words, 0);
        self.constant("WORD_ROWS", rows(words) as u32);
    }
}

/// Rounded up generously, so that one law's parameters seldom change the text of a kernel without it.
fn rows(words: usize) -> usize {
    words.div_ceil(4).next_multiple_of(14)
}
