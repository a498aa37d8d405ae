//! The ranks of an MPI job, and the few ways in which they talk. Every method but `send` and `receive` is collective:
//! all ranks call it, in one order.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::{self, Threading, Universe};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Root, Source};

use super::Parcel;
use crate::Error;

/// MPI counts in 32 bits, so a longer parcel goes as several messages.
const LONGEST_MESSAGE: usize = 1 << 30;

/// What one rank has received.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// In messages and in collective calls.
    pub bytes: u64,
    /// From one other rank.
    pub messages: u64,
    /// Calls in which all ranks take part.
    pub collectives: u64,
}

#[derive(Default)]
struct Tally {
    traffic: Traffic,
    waited: Duration,
}

struct Job {
    /// None if the program started MPI itself.
    universe: Option<Universe>,
    /// Whoever holds it may call MPI.
    tally: Mutex<Tally>,
}

impl Drop for Job {
    fn drop(&mut self) {
        // Ending MPI in good order would wait for ranks that are waiting for this one.
        if self.universe.is_some() && thread::panicking() {
            SimpleCommunicator::world().abort(101);
        }
    }
}

/// This process's place among the ranks of an MPI job. MPI ends with the last clone.
#[derive(Clone)]
pub struct Network {
    job: Arc<Job>,
    rank: usize,
    size: usize,
    cores: usize,
}

impl Network {
    /// Starts MPI, unless the program has, and joins all of its ranks.
    pub fn join() -> Result<Self, Error> {
        if environment::is_finalized() {
            return Err(Error::Mpi("it has already ended, and a process can start it only once"));
        }
        let universe = environment::initialize_with_threading(Threading::Serialized).map(|started| started.0);
        if environment::threading_support() < Threading::Serialized {
            return Err(Error::Mpi("it does not offer MPI_THREAD_SERIALIZED"));
        }
        let world = SimpleCommunicator::world();
        let (rank, size) = (world.rank() as usize, world.size() as usize);
        let mut network =
            Self { job: Arc::new(Job { universe, tally: Mutex::default() }), rank, size, cores: 1 };
        network.cores = (rayon::current_num_threads() / network.count_alike(place_of_cores())).max(1);
        Ok(network)
    }

    /// This rank's number, from 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How many ranks there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// All that this rank has received so far.
    #[doc(hidden)]
    pub fn traffic(&self) -> Traffic {
        self.tally().traffic
    }

    /// How many ranks share this one's memory, itself included.
    #[doc(hidden)]
    pub fn on_this_machine(&self) -> usize {
        self.count_alike(environment::processor_name().ok())
    }

    fn count_alike(&self, own: impl Hash) -> usize {
        let own = BuildHasherDefault::<DefaultHasher>::default().hash_one(own);
        self.gather_each(own).into_iter().filter(|&other| other == own).count()
    }

    /// This rank's part of the cores that it may run on.
    pub(crate) fn cores(&self) -> usize {
        self.cores
    }

    /// The time spent in MPI so far.
    pub(crate) fn waited(&self) -> Duration {
        self.tally().waited
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.job.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn call<R>(&self, call: impl FnOnce(&SimpleCommunicator, &mut Traffic) -> R) -> R {
        let (mut tally, start) = (self.tally(), Instant::now());
        let result = call(&SimpleCommunicator::world(), &mut tally.traffic);
        tally.waited += start.elapsed();
        result
    }

    fn collective<R>(&self, bytes: usize, call: impl FnOnce(&SimpleCommunicator) -> R) -> R {
        self.call(|world, traffic| {
            traffic.collectives += 1;
            traffic.bytes += bytes as u64;
            call(world)
        })
    }

    fn reduce<V: Equivalence + Copy>(&self, values: &mut [V], operation: SystemOperation) {
        let own = values.to_vec();
        self.collective(size_of_val(values), |world| world.all_reduce_into(&own[..], values, operation));
    }

    /// Replaces each count with its sum over the ranks.
    #[doc(hidden)]
    pub fn add_up(&self, counts: &mut [u64]) {
        self.reduce(counts, SystemOperation::sum());
    }

    /// Replaces each value with the greatest of any rank.
    #[doc(hidden)]
    pub fn maximise(&self, values: &mut [f64]) {
        self.reduce(values, SystemOperation::max());
    }

    /// The sums of some counts.
    #[doc(hidden)]
    pub fn sums<const N: usize>(&self, mut counts: [u64; N]) -> [u64; N] {
        self.add_up(&mut counts);
        counts
    }

    /// The greatest of some values.
    #[doc(hidden)]
    pub fn maxima<const N: usize>(&self, mut values: [f64; N]) -> [f64; N] {
        self.maximise(&mut values);
        values
    }

    /// Whether something holds on any rank.
    #[doc(hidden)]
    pub fn any(&self, holds: bool) -> bool {
        self.sums([holds.into()]) != [0]
    }

    /// One word from each rank.
    pub(crate) fn gather_each(&self, word: u64) -> Vec<u64> {
        let mut words = vec![0; self.size];
        self.collective(8 * self.size, |world| world.all_gather_into(&word, &mut words[..]));
        words
    }

    /// Gives every rank the parcel of each. Together they are under 2 GB.
    #[doc(hidden)]
    pub fn gather(&self, own: &Parcel) -> Vec<Parcel> {
        let count = |length: u64| i32::try_from(length).expect("what all ranks share is small");
        let lengths = self.gather_each(own.bytes().len() as u64);
        let starts = lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)));
        let starts: Vec<_> = starts.map(count).collect();
        let counts: Vec<_> = lengths.iter().copied().map(count).collect();
        let mut bytes = vec![0u8; lengths.iter().sum::<u64>() as usize];
        if !bytes.is_empty() {
            self.collective(bytes.len() - own.bytes().len(), |world| {
                let mut places = PartitionMut::new(&mut bytes[..], &counts[..], &starts[..]);
                world.all_gather_varcount_into(own.bytes(), &mut places);
            });
        }
        let part = |(&start, &count)| Parcel::from(bytes[start as usize..][..count as usize].to_vec());
        starts.iter().zip(&counts).map(part).collect()
    }

    /// Gives the first rank the parcel of each, and the others none.
    #[doc(hidden)]
    pub fn collect(&self, own: Parcel) -> Vec<Parcel> {
        let mut parcels = self.parcels();
        parcels[0] = own;
        let received = self.exchange(parcels);
        if self.rank == 0 { received } else { Vec::new() }
    }

    /// Gives every rank the parcel of one.
    #[doc(hidden)]
    pub fn broadcast(&self, from: usize, parcel: Parcel) -> Parcel {
        let mut bytes = parcel.into_bytes();
        let mut length = bytes.len() as u64;
        self.collective(8, |world| world.process_at_rank(from as i32).broadcast_into(&mut length));
        bytes.resize(length as usize, 0);
        for part in bytes.chunks_mut(LONGEST_MESSAGE) {
            self.collective(part.len(), |world| world.process_at_rank(from as i32).broadcast_into(part));
        }
        bytes.into()
    }

    /// An empty parcel for each rank.
    #[doc(hidden)]
    pub fn parcels(&self) -> Vec<Parcel> {
        vec![Parcel::default(); self.size]
    }

    /// Sends each rank its parcel, and returns the one from each.
    #[doc(hidden)]
    pub fn exchange(&self, parcels: Vec<Parcel>) -> Vec<Parcel> {
        let sent: Vec<_> = parcels.iter().map(|parcel| parcel.bytes().len() as u64).collect();
        let mut lengths = vec![0u64; self.size];
        self.collective(8 * self.size, |world| world.all_to_all_into(&sent[..], &mut lengths[..]));
        self.exchange_expecting(parcels, lengths.into_iter().map(|length| length as usize))
    }

    /// The same where each rank knows how many bytes will come, so that only neighbours talk.
    pub(crate) fn exchange_expecting(
        &self,
        mut parcels: Vec<Parcel>,
        lengths: impl Iterator<Item = usize>,
    ) -> Vec<Parcel> {
        let own = std::mem::take(&mut parcels[self.rank]);
        let room = |(rank, length)| vec![0u8; if rank == self.rank { 0 } else { length }];
        let mut received: Vec<_> = lengths.enumerate().map(room).collect();
        self.call(|world, traffic| {
            mpi::request::scope(|scope| {
                let mut requests = Vec::new();
                for (rank, bytes) in (0..).zip(&mut received) {
                    for part in bytes.chunks_mut(LONGEST_MESSAGE) {
                        traffic.messages += 1;
                        traffic.bytes += part.len() as u64;
                        requests.push(world.process_at_rank(rank).immediate_receive_into(scope, part));
                    }
                }
                for (rank, parcel) in (0..).zip(&parcels) {
                    let send = |part| world.process_at_rank(rank).immediate_send(scope, part);
                    requests.extend(parcel.bytes().chunks(LONGEST_MESSAGE).map(send));
                }
                requests.into_iter().for_each(|request| request.wait_without_status());
            });
        });
        let mut received: Vec<_> = received.into_iter().map(Parcel::from).collect();
        received[self.rank] = own;
        received
    }

    /// Sends a short parcel to another rank, which [receives](Self::receive) it.
    #[doc(hidden)]
    pub fn send(&self, to: usize, parcel: &Parcel) {
        self.call(|world, _| world.process_at_rank(to as i32).send(parcel.bytes()));
    }

    /// See [`send`](Self::send).
    #[doc(hidden)]
    pub fn receive(&self, from: usize) -> Parcel {
        self.call(|world, traffic| {
            let (bytes, _) = world.process_at_rank(from as i32).receive_vec::<u8>();
            traffic.messages += 1;
            traffic.bytes += bytes.len() as u64;
            bytes.into()
        })
    }

    /// Hands a parcel through the ranks in order, for a sum whose order matters. All get the last one's.
    pub(crate) fn relay(&self, first: Parcel, turn: impl FnOnce(Parcel) -> Parcel) -> Parcel {
        let parcel = turn(if self.rank == 0 { first } else { self.receive(self.rank - 1) });
        if self.rank + 1 < self.size {
            self.send(self.rank + 1, &parcel);
        }
        self.broadcast(self.size - 1, parcel)
    }
}

/// The same for ranks that are on one machine, and bound to the same cores of it or to none.
fn place_of_cores() -> impl Hash {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let cores = status.lines().find(|line| line.starts_with("Cpus_allowed:"));
    (environment::processor_name().ok(), cores.map(String::from))
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank, self.size)
    }
}
