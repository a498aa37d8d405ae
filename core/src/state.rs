//! The part of the state that is not in the bodies, and the hash of the whole.

use core::fmt;

use crate::declare::{FIRST_HASH_TAG, HASH_ORDER, hash_bits};
use crate::granular::Key;
use crate::{Body, ContactSpring};

/// How far a run has come. With the bodies and their [springs](ContactSpring) it is the whole state: everything
/// else is a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Steps taken.
    pub step: u64,
    /// The id that the next emitted body gets.
    pub next_id: u32,
    /// Bodies removed beyond the escape radius.
    pub escaped: u64,
    /// Bodies removed by recombination, two at a time.
    pub recombined: u64,
    /// Bodies that emitters added.
    pub emitted: u64,
    /// Bodies absorbed by another.
    pub merged: u64,
    /// Times that an island of solids spent its budget of impacts and stopped short.
    pub stalled: u64,
}

impl Progress {
    /// Step 0 of a world whose ids are all below `next_id`.
    pub const fn start(next_id: u32) -> Self {
        Self { step: 0, next_id, escaped: 0, recombined: 0, emitted: 0, merged: 0, stalled: 0 }
    }
}

/// Every counter, in the order of the hash.
#[doc(hidden)]
impl Progress {
    pub const WORDS: usize = 7;

    #[inline(always)]
    pub fn to_words(&self) -> [u64; Self::WORDS] {
        let Self { step, next_id, escaped, recombined, emitted, merged, stalled } = *self;
        [step, next_id.into(), escaped, recombined, emitted, merged, stalled]
    }

    pub fn from_words(
        [step, next_id, escaped, recombined, emitted, merged, stalled]: [u64; Self::WORDS],
    ) -> Self {
        Self { step, next_id: next_id as u32, escaped, recombined, emitted, merged, stalled }
    }
}

/// A fingerprint of a state. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateHash(pub u64);

impl StateHash {
    /// The hash of a state whose bodies are in id order, and which has no [springs](StateHasher::add_spring).
    pub fn of<'a>(progress: &Progress, bodies: impl IntoIterator<Item = &'a Body>) -> Self {
        let mut hasher = StateHasher::new(progress);
        bodies.into_iter().for_each(|body| hasher.add(body));
        hasher.finish()
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Computes a [`StateHash`] one body at a time.
///
/// Each field has a fixed tag, and a field at its default is skipped, so a new column changes no old hash.
#[derive(Clone, Debug)]
pub struct StateHasher(u64);

impl StateHasher {
    /// Starts with the counters.
    pub fn new(progress: &Progress) -> Self {
        let mut hasher = Self(0);
        for (tag, count) in (1..).zip(progress.to_words()) {
            hasher.field(tag, count, 0);
        }
        hasher
    }

    /// Adds the next body in id order.
    pub fn add(&mut self, body: &Body) {
        let (bits, defaults) = (hash_bits(body), hash_bits(&Body::default()));
        self.mix(FIRST_HASH_TAG.into(), body.id.into());
        for (tag, place) in (FIRST_HASH_TAG..).zip(HASH_ORDER).skip(1) {
            self.field(tag.into(), bits[usize::from(place)], defaults[usize::from(place)]);
        }
    }

    /// Adds the next spring in order, once all bodies have been added.
    pub fn add_spring(&mut self, spring: &ContactSpring) {
        const FIRST_TAG: u64 = 48;
        let Key { body, class, partner } = Key::new(spring.body, spring.partner);
        self.mix(FIRST_TAG + u64::from(class), u64::from(body) << 32 | u64::from(partner));
        for (tag, value) in
            (FIRST_TAG + 8..).zip([spring.shear.to_array(), spring.roll.to_array()].as_flattened())
        {
            self.field(tag, value.to_bits(), 0);
        }
    }

    /// The hash of all that was added.
    pub fn finish(&self) -> StateHash {
        StateHash(self.0)
    }

    fn field(&mut self, tag: u64, value: u64, default: u64) {
        if value != default {
            self.mix(tag, value);
        }
    }

    /// SplitMix64's finaliser is a bijection, so one changed bit always changes the hash.
    fn mix(&mut self, tag: u64, value: u64) {
        let mut z = self.0.wrapping_add(tag.wrapping_mul(0x9E37_79B9_7F4A_7C15)) ^ value;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        self.0 = z ^ (z >> 31);
    }
}
