//! Every backend gives the same bits.

mod random;
mod snapshots;
mod threads;
