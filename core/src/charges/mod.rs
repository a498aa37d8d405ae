//! Charges in metal, their recombination and their emission. Every backend follows this definition.
//!
//! # Conductors
//!
//! Each conductor is [placed](Metal::place) for the step. After the arena has acted, each body goes
//! through these stages ([`hold()`]), which look at no other body:
//!
//! 1. A body that metal does not [trap](trappable) has no parent, and is done.
//! 2. A body with no parent, or whose parent is not in the list, takes the conductor with the least
//!    [entry](Metal::entry) below [`MISS`], the lowest index on a tie. If there is none it is done.
//! 3. Its parent [confines](Metal::confine) it.
//! 4. In a step that [ends a time slice](ends_slice), its parent becomes the first other conductor that
//!    [admits](Metal::admits) it, counting upwards from the parent and round through 0.
//!
//! No stage asks whether a body is still inside its parent, so rounding cannot set it free.
//!
//! # Recombination
//!
//! Of all pairs that [recombine](recombines), take them in order of [`pairing_distance`], then lower id, then
//! higher id, and remove each pair whose bodies are both still there.
//!
//! Rounds give the same result. In each, every body that is left chooses its partner of least distance
//! among those left, the lowest id on a tie, and bodies that chose each other are removed. The rounds end
//! when one removes nothing. A row of n evenly spaced charges takes n/2 of them, so [`Pairing`] follows
//! chains of choices instead.
//!
//! # Emission
//!
//! Last in a step, each emitter that is due adds its body with the next id, in the order of the list.

mod emit;
mod hold;
mod metal;
mod recombine;
mod report;

pub use emit::{emissions, emit, emitted_bodies, room_to_emit};
pub(crate) use hold::hold_all;
pub use hold::{Held, MOST_CONDUCTORS, ends_slice, hold, place_all, trappable};
pub use metal::{MISS, Metal};
pub use recombine::{Pairing, pairing_distance, recombination_reach, recombine, recombines};
pub use report::{Probe, holder, pieces};
