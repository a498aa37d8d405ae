//! The pyramid: a Barnes-Hut tree that sums the far field. It is binary and has quadrupoles, and a group of bodies
//! shares one walk. Its shape and the order of its sums are part of the result, so every backend follows this
//! definition.
//!
//! Barnes and Hut, *A hierarchical O(N log N) force-calculation algorithm* (1986). The shared walk is from Barnes,
//! *A modified tree code: don't laugh; it runs* (1990).
//!
//! # Shape
//!
//! The root holds all bodies in id order, each with key 0. A cell of more than [`LEAF`] bodies splits:
//!
//! 1. If its keys are all equal, and its bounds are more than a [point](Bounds::is_point), it keys its bodies
//!    against its own bounds ([`Keying`]) and sorts them by key, then id. So a distant stray or a tight
//!    clump costs one more sort, never accuracy.
//! 2. It divides where its keys' highest differing bit changes or, if they are still all equal, after half
//!    of its bodies, rounded down ([`split`]).
//!
//! # Moments
//!
//! Each cell has [`Bounds`] and a [`Cell`] of moments up to the quadrupole. A leaf takes them from its bodies
//! in order, any other cell from its lower half and then its upper ([`Summing`]). For charges the moments are
//! signed and taken about the centre of the absolute charge, so a neutral cell is nothing special.
//!
//! # Sums
//!
//! A *group* is a largest cell of at most [`GROUP`] bodies. All its bodies share one walk from the root, depth
//! first and lower half first. A cell that [is far](Cell::is_far) from the group's bounds adds its
//! [pull](Cell::pull) to one sum. The bodies of a leaf that is not add [theirs](crate::Mutual::pull), in
//! order, to another. The field is the first sum plus the second.

mod cell;
mod key;

pub use cell::{Bounds, Cell, CellReport, Summing};
pub use key::{KEY_BITS, Keying, interleave, split};

/// The most bodies in a leaf.
pub const LEAF: usize = 12;

/// The most bodies that share one walk.
pub const GROUP: usize = 64;

/// The most cells that a pyramid of this many bodies can have. Most have a quarter as many cells as bodies.
pub const fn most_cells(bodies: usize) -> usize {
    2 * bodies.saturating_sub(LEAF) + 1
}
