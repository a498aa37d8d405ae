//! One world on the ranks of an MPI job, with the bits of one process.
//!
//! Each rank owns the bodies of a stretch of the tree's sorted order, and keeps a halo of *ghosts*, which are
//! exact copies of other ranks' bodies nearby. Its engine steps them all together. No result depends on who owns what.

mod backend;
pub(crate) mod balance;
mod halo;
mod merging;
mod network;
pub(crate) mod pages;
mod parcel;
mod regroup;
mod share;
mod stages;
mod transport;

#[doc(hidden)]
pub use backend::Pairs;
pub use backend::Rank;
pub(crate) use halo::Own;
pub use network::Network;
#[doc(hidden)]
pub use network::Traffic;
#[doc(hidden)]
pub use pages::Page;
#[doc(hidden)]
pub use parcel::{Item, Parcel};
#[doc(hidden)]
pub use transport::Transport;

/// A precision that can be sent.
pub(crate) trait Wired: crate::lanes::Scalar + Item {}

impl Wired for f32 {}
impl Wired for f64 {}
