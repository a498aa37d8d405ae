//! Bodies that may be spread over the ranks of an MPI job. The first rank runs the code of one process, and sees them
//! only a page at a time, through a [`BodyList`] or a [`Store`]. The module `ranks` has what stands behind those.

mod list;
mod store;

use std::any::Any;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use motes_core::{Body, ContactSpring, Precision, Progress, Rules};

pub use self::list::{BodyList, Paged};
pub use self::store::{Store, Stretch};

/// What needs all bodies at once, such as a picture or a list of clumps, gathers at most this many on the first rank.
pub const MOST_GATHERED: usize = 250_000;

/// Some items, and where the next page begins if there is one.
pub type Page<I> = (Vec<I>, Option<u32>);

/// Bodies in some order. The first page begins at 0.
pub trait Pages {
    fn count(&self) -> usize;
    fn page(&self, from: u32) -> Page<Body>;
}

/// A state's bodies and springs, each on the rank that owns it. Pages begin at an id.
pub trait Spread: Pages + Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn springs(&self, from: u32) -> Page<ContactSpring>;
    /// Adds the next springs in order. Says whether all of their bodies exist.
    fn add_springs(&self, springs: &[ContactSpring]) -> bool;
    /// Has all ranks measure it together.
    fn answer(&self, question: Question, rules: &Rules<'_>) -> Vec<f64>;
    /// An empty one on the same ranks.
    fn shelf(&self) -> Box<dyn Shelf>;
}

/// Numbered pages of bodies, which the ranks keep for the first.
pub trait Shelf: Debug {
    fn ranks(&self) -> usize;
    fn get(&self, page: usize) -> Vec<Body>;
    /// Replaces a page, or adds the next one.
    fn put(&self, page: usize, bodies: &[Body]);
    /// A state of the bodies on so many pages, whose ids all differ.
    fn spread(&self, pages: usize, kind: (Precision, usize), progress: Progress) -> Box<dyn Spread>;
}

/// A measurement that needs pairs of bodies, and so cannot be made from one page at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Of contacts between bodies, and the energy of all springs.
    Squeeze,
    ContactStress,
    /// Each of the force at this place in the rules.
    PairEnergy(usize),
    MutualEnergy(usize),
    DensityCenter,
}

impl Question {
    #[cfg(feature = "mpi")]
    pub fn needs_neighbours(self) -> bool {
        matches!(self, Self::Squeeze | Self::ContactStress | Self::PairEnergy(_))
    }
}

/// The ranks that answer a question together. Each calls the same methods in the same order.
pub trait Team {
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// Replaces each count with its sum over the ranks, which wraps round.
    fn add_up(&self, counts: &mut [u64]);
    fn maximise(&self, values: &mut [f64]);
    /// The numbers of all ranks, in their order.
    fn gather(&self, own: Vec<f64>) -> Vec<f64>;
    /// Sends each rank its numbers, and returns those from all.
    fn exchange(&self, sent: Vec<Vec<f64>>) -> Vec<f64>;
}

/// One process.
pub struct Alone;

impl Team for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn add_up(&self, _: &mut [u64]) {}

    fn maximise(&self, _: &mut [f64]) {}

    fn gather(&self, own: Vec<f64>) -> Vec<f64> {
        own
    }

    fn exchange(&self, sent: Vec<Vec<f64>>) -> Vec<f64> {
        sent.concat()
    }
}
