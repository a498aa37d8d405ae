//! Boxes of any size and speed: a broadphase that can be used alone.

mod bins;
mod grains;
mod grid;
mod pairs;
mod search;
mod sleep;
mod stage;
#[cfg(test)]
mod tests;

pub use bins::{BinsError, Handle, Hit, SweptBins};
pub(crate) use stage::SolidStage;
