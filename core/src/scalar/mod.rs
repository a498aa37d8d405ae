//! The plain form of each algorithm, one body at a time, over slices that the caller owns. It is the
//! reference for every backend, and it is what a microcontroller runs.

/// Runs an expression with the [geometry](crate::space::Geometry) of some rules at some time.
macro_rules! in_geometry {
    ($set:ty, $rules:expr, $time:expr, |$geometry:ident| $run:expr) => {
        if $crate::features::has!($set, BOUNDARY) {
            let $geometry = $crate::space::Space::<T, D>::at($rules, $time);
            $run
        } else {
            let $geometry = $crate::space::Open;
            $run
        }
    };
}

mod contacts;
mod forces;
mod formulas;
mod granular;
mod hash;
mod multipole;
mod neighbours;
mod orbit;
mod pyramid;
mod step;
mod substeps;
mod tree;
mod world;

pub use forces::Sums;
pub use hash::SpatialHash;
pub use multipole::{Multipoles, Pole};
pub use neighbours::{AnchorGrid, MOST_LISTED, Neighbour, row_length};
pub use pyramid::{Node, Pyramid};
pub use step::{net_forces, net_forces_with, step, step_with};
pub use tree::Keyed;
pub use world::{Extras, Scratch, World};

pub use crate::features::{Everything, FeatureSet, Features, Only};
pub use crate::pairs::Reach;

use core::fmt;

/// Some storage is too small. The state is as it was before the step that needed more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Full {
    /// What there is no room for, such as "bodies".
    pub what: &'static str,
    /// How many of them fit.
    pub capacity: usize,
}

impl Full {
    /// No room for more than `capacity` of `what`.
    #[doc(hidden)]
    pub const fn new(what: &'static str, capacity: usize) -> Self {
        Self { what, capacity }
    }

    /// The first `count` items of some storage, if it has that many.
    #[doc(hidden)]
    pub fn take<'s, S>(what: &'static str, storage: &'s mut [S], count: usize) -> Result<&'s mut [S], Self> {
        let full = Self::new(what, storage.len());
        storage.get_mut(..count).ok_or(full)
    }
}

impl fmt::Display for Full {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is room for only {} {}", self.capacity, self.what)
    }
}

impl core::error::Error for Full {}

/// What a program was built without. The state is as it was before the step that needed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lack {
    /// Room in some storage.
    Room(Full),
    /// The code for something that the world uses, by name.
    Feature(&'static str),
}

impl Lack {
    /// Refuses what is `used` and not in `F`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn check<F: FeatureSet>(used: Features) -> Result<(), Self> {
        used.without(F::FEATURES).name_one().map_or(Ok(()), |name| Err(Self::Feature(name)))
    }
}

impl From<Full> for Lack {
    fn from(full: Full) -> Self {
        Self::Room(full)
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(full) => full.fmt(f),
            Self::Feature(name) => write!(f, "the rules use {name}, which this program was built without"),
        }
    }
}

impl core::error::Error for Lack {}
