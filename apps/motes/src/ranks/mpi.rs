//! Every call to MPI.

use motes_cpu::ranks::{Network, Transport};
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::{self, Threading, Universe};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};

use crate::Error;

/// Starts MPI, unless the program has, and joins all of its ranks. MPI ends with the last clone of the network.
///
/// ```no_run
/// use motes::cluster::{Rank, RankOptions, join};
/// use motes::{Scene, Simulation};
///
/// let (network, scene) = (join()?, Scene::load("dust-ring")?);
/// let rank = Rank::new(&network, scene.state().precision, 2, &RankOptions::default())?;
/// let mut simulation = Simulation::builder(&scene).build_on("ranks", rank)?;
/// simulation.step(10)?;
/// println!("rank {} has the hash {}", network.rank(), simulation.hash()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If MPI has already ended, or lets only one thread call it.
pub fn join() -> Result<Network, Error> {
    if environment::is_finalized() {
        return Err(Error::input(
            "cannot use MPI: it has already ended, and a process can start it only once",
        ));
    }
    let universe = environment::initialize_with_threading(Threading::Serialized).map(|started| started.0);
    if environment::threading_support() < Threading::Serialized {
        return Err(Error::input("cannot use MPI: it does not offer MPI_THREAD_SERIALIZED"));
    }
    Ok(Network::over(Box::new(Job { universe })))
}

struct Job {
    /// None if the program started MPI itself.
    universe: Option<Universe>,
}

impl Drop for Job {
    fn drop(&mut self) {
        // Ending MPI in good order would wait for ranks that are waiting for this one.
        if self.universe.is_some() && std::thread::panicking() {
            world().abort(101);
        }
    }
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

impl Transport for Job {
    fn rank_and_size(&self) -> (usize, usize) {
        (world().rank() as usize, world().size() as usize)
    }

    fn machine(&self) -> Option<String> {
        environment::processor_name().ok()
    }

    fn add_up(&self, own: &[u64], sums: &mut [u64]) {
        world().all_reduce_into(own, sums, SystemOperation::sum());
    }

    fn maximise(&self, own: &[f64], maxima: &mut [f64]) {
        world().all_reduce_into(own, maxima, SystemOperation::max());
    }

    fn gather_words(&self, own: u64, all: &mut [u64]) {
        world().all_gather_into(&own, all);
    }

    fn gather_bytes(&self, own: &[u8], all: &mut [u8], counts: &[i32], starts: &[i32]) {
        world().all_gather_varcount_into(own, &mut PartitionMut::new(all, counts, starts));
    }

    fn deal_words(&self, sent: &[u64], received: &mut [u64]) {
        world().all_to_all_into(sent, received);
    }

    fn broadcast(&self, from: usize, bytes: &mut [u8]) {
        world().process_at_rank(from as i32).broadcast_into(bytes);
    }

    fn exchange(&self, sent: Vec<(usize, &[u8])>, received: Vec<(usize, &mut [u8])>) {
        let world = world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, bytes) in received {
                requests.push(world.process_at_rank(rank as i32).immediate_receive_into(scope, bytes));
            }
            for (rank, bytes) in sent {
                requests.push(world.process_at_rank(rank as i32).immediate_send(scope, bytes));
            }
            requests.into_iter().for_each(|request| request.wait_without_status());
        });
    }

    fn send(&self, to: usize, bytes: &[u8]) {
        world().process_at_rank(to as i32).send(bytes);
    }

    fn receive(&self, from: usize) -> Vec<u8> {
        world().process_at_rank(from as i32).receive_vec().0
    }
}
