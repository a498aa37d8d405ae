//! Every backend gives the same bits.

mod random;
#[cfg(feature = "mpi")]
mod ranks;
mod snapshots;
mod threads;
