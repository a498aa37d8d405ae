//! The few bodies that far outweigh the rest, such as a star and its planets. Their pulls, and the pulls on them,
//! are summed directly.
//!
//! Weights are compared by binade, which is the exponent of their bits, so that counting them is all it takes.

use crate::{Precision, Real};

/// The most dominant bodies.
pub const MOST: usize = 64;

/// A dominant weight is at least this many binades above the median one: about 250 times as great.
pub const BINADES_ABOVE: u32 = 8;

/// The pulls on a dominant body are summed in runs of this many bodies, which threads can share.
pub const BLOCK: usize = 1024;

/// One more than the greatest binade.
pub const fn binades<T: Real>() -> u32 {
    match T::PRECISION {
        Precision::F32 => 1 << 8,
        Precision::F64 => 1 << 11,
    }
}

/// The biased exponent of a weight.
#[inline(always)]
pub fn binade<T: Real>(weight: T) -> u32 {
    match T::PRECISION {
        Precision::F32 => (weight.to_f64() as f32).to_bits() << 1 >> 24,
        Precision::F64 => (weight.to_f64().to_bits() << 1 >> 53) as u32,
    }
}

/// The least binade that is dominant. `from` counts the bodies of a binade and all above it.
pub fn threshold<T: Real>(bodies: usize, from: impl Fn(u32) -> usize) -> u32 {
    // The least binade from which there are at most so many.
    let least_with = |most: usize| {
        let (mut low, mut high) = (0, binades::<T>());
        while low < high {
            let middle = (low + high) / 2;
            if from(middle) <= most { high = middle } else { low = middle + 1 }
        }
        low
    };
    (least_with(bodies / 2) + BINADES_ABOVE - 1).max(least_with(MOST))
}
