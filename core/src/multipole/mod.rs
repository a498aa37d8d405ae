//! The fast multipole method: cells act on cells, through Cartesian expansions cut at a total order. The order of
//! its sums is part of the result, so every backend follows this definition.
//!
//! Dehnen, *A hierarchical O(N) force calculation algorithm* (2002). The derivatives of the kernel come from the
//! recurrence of McMurchie and Davidson, *One- and two-electron integrals over Cartesian Gaussian functions* (1978).
//!
//! # Cells
//!
//! The tree is the [pyramid](crate::pyramid)'s, with leaves of up to [`Method::leaf`] bodies. "In order" means by
//! place in its sorted order. [Dominant](dominant) bodies are in it, with no weight.
//!
//! A leaf takes its [`Cell`] and then its [moments](add_body) from its bodies in order, and any other cell from its
//! lower half and then its upper. Each cell has a [`size`], and a [reach](Method::reach).
//!
//! # Pairs of cells
//!
//! The root first meets itself. Two cells that [are far](Method::are_far) [interact]. Two leaves that are not are
//! *near*. Otherwise the larger gives way to its halves, or both do if they are of one size. Nothing here tells
//! source from target, so pulls are equal and opposite and momentum is conserved.
//!
//! # Sums
//!
//! No sum depends on how the work is shared: each cell and each body could find its own alone.
//!
//! 1. A cell's local expansion is the sum from zero over its far cells in order, plus [its parent's](add_parent).
//! 2. A body's field starts from zero. Each near leaf before its own adds, in order, the sum from zero of its
//!    bodies' [pulls](crate::Mutual::pull). This lets a backend work out each distance once for both bodies.
//! 3. The bodies of the other near leaves are dealt in order to [`SLOTS`] sums, whose own sum from zero is added.
//! 4. The [field](field_at) of its leaf's local expansion is added.
//! 5. A dominant body drops all that. It starts from zero again, and each [`dominant::BLOCK`] of bodies adds the
//!    sum from zero of their pulls.
//! 6. Each dominant body adds its pull, in order.

mod cell;
pub mod dominant;
mod expansion;
mod kernel;
mod method;
mod terms;

pub use cell::{Cell, Centering, MEASURED_UP_TO, size};
pub use expansion::{add_body, add_half, add_parent, field_at, interact};
pub use method::{Method, SurfaceField, crowd};
pub use terms::{MOST_ORDER, MOST_TERMS, term_count};

/// How many sums a body deals its later neighbours to: the lanes of the widest vector.
pub const SLOTS: usize = 16;

/// The most bodies in a leaf, at any tolerance.
pub const MOST_LEAF: usize = 32;
