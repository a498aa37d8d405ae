//! One world on the ranks of an MPI job, with the bits and the files of one process. It needs the feature `mpi`.
//!
//! ```no_run
//! use motes::cluster::Cluster;
//! use motes::run::{Plan, Run};
//! use motes::Simulation;
//!
//! // All ranks but the first stay in this call, and do its bidding.
//! let Some(cluster) = Cluster::lead()? else { return Ok(()) };
//! let scene = cluster.load("dust-ring", &["bodies.0.count=4000000"])?;
//! let mut plan = Plan::new(&scene);
//! plan.checkpoint = Some("ring.checkpoint".into());
//! let mut run = Run::start(Simulation::new(&scene)?, plan)?;
//! while !run.is_done() {
//!     run.advance(u64::MAX)?;
//! }
//! println!("{}", run.conclude()?.state.hash());
//! # Ok::<(), motes::Error>(())
//! ```
//!
//! Forces of your own cannot be sent to other ranks. For those, let every rank run the whole program, and
//! [build on](crate::SimulationBuilder::build_on) a [`Rank`] of the network that [`join`] gives.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[doc(hidden)]
pub use motes_cpu::ranks::Traffic;
pub use motes_cpu::ranks::{Network, Rank};
pub use motes_cpu::{Error as RankError, Options as RankOptions};

use crate::ranks::Leader;
pub use crate::ranks::join;
use crate::spread::Store;
use crate::{Error, Scene, measure};

/// The ranks of an MPI job, as the first one leads them. They are dismissed, and MPI ends, once this and all that was
/// made from it have been dropped.
#[derive(Clone, Debug)]
pub struct Cluster(Arc<Leader>);

impl Cluster {
    /// Starts MPI, unless the program has. The first rank gets the cluster at once, and the others `None` when it has
    /// finished.
    ///
    /// # Errors
    ///
    /// If MPI has already ended, or lets only one thread call it.
    pub fn lead() -> Result<Option<Self>, Error> {
        Self::lead_until(Arc::default())
    }

    /// After each batch of steps, the flag is raised on the first rank if it is on any.
    #[doc(hidden)]
    pub fn lead_until(interrupted: Arc<AtomicBool>) -> Result<Option<Self>, Error> {
        Ok(Leader::start(join()?, measure::answer, interrupted).map(Self))
    }

    /// How many ranks there are.
    pub fn ranks(&self) -> usize {
        self.0.ranks()
    }

    /// [Loads](Scene::load_with) a scene whose bodies are spread over the ranks. A [`Simulation`](crate::Simulation) of
    /// it runs on all of them. Its [`state`](Scene::state) is gathered only if you ask for that.
    ///
    /// # Errors
    ///
    /// As for [`Scene::load_with`], but the limit on bodies is for each rank.
    pub fn load(&self, scene: impl AsRef<Path>, overrides: &[&str]) -> Result<Scene, Error> {
        Scene::load_into(Store::on(Some(self.0.shelf())), scene.as_ref(), overrides)
    }

    /// The same for a scene that this rank already holds.
    pub fn spread(&self, scene: &Scene) -> Scene {
        scene.spread_on(self.0.shelf())
    }

    /// The most that any one rank has received while it took steps.
    #[doc(hidden)]
    pub fn traffic(&self) -> Traffic {
        self.0.traffic()
    }
}
