//! The plain form of each algorithm, one body at a time, over slices that the caller owns. It defines the
//! result that every backend must give, and it is what a microcontroller runs.

mod features;
mod forces;
mod hash;
mod pyramid;
mod step;

pub(crate) use features::has;
pub use features::{Everything, FeatureSet, Features, Lack, Only};
pub use forces::Sums;
pub use hash::{Reach, SpatialHash};
pub use pyramid::{Keyed, Node, Pyramid};
pub use step::{Scratch, World, net_forces, net_forces_with, step, step_with};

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
