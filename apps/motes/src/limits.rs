//! The sizes past which input is refused.

/// The most bodies in a scene, a table or a checkpoint.
pub const MOST_BODIES: usize = 50_000_000;
/// The most steps in a run. Every step number up to it is exact as an `f64`.
pub const MOST_STEPS: u64 = 1_000_000_000_000_000;
/// The most bytes in a scene file.
pub const LARGEST_SCENE_FILE: usize = 16 << 20;
/// The most forces in a scene.
pub const MOST_FORCES: usize = 256;
/// The most conductors in a scene, and the most emitters.
pub const MOST_FIXTURES: usize = 4096;
/// The most planes and points of chains, together.
pub const MOST_WALL_PIECES: usize = 1024;
/// The most bytes in the text of a formula.
pub const LONGEST_FORMULA: usize = 2000;
/// How deep its brackets, signs and powers may be nested.
pub const DEEPEST_FORMULA: usize = 32;
/// The most parameters of one force.
pub const MOST_PARAMETERS: usize = 32;
/// The most operations in the forces of all formulas together. A function counts as 10, and a general power as 20.
pub const MOST_OPERATIONS: usize = 2000;

const _: () = assert!(MOST_FIXTURES <= motes_core::charges::MOST_CONDUCTORS);
