//! The columns of a table of bodies.

/// A column of a table of bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {}
