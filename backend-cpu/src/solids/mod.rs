//! Boxes of any size and speed: a broadphase that can be used alone, and the stage that moves solids.

mod bins;
mod grains;
mod grid;
mod pairs;
mod search;
mod stage;

pub use bins::{BinsError, Handle, Hit, SweptBins};
#[doc(hidden)]
pub use stage::SolidStage;
