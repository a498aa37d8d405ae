//! Every backend gives the same bits.

mod snapshots;
mod threads;
