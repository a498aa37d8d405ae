//! The ranks of an MPI job, and the few ways in which they talk. Every method but `send` and `receive` is collective:
//! all ranks call it, in one order.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, fs};

use super::{Parcel, Transport};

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

struct Job {
    transport: Box<dyn Transport>,
    traffic: Traffic,
    waited: Duration,
}

/// This process's place among the ranks of an MPI job. MPI ends with the last clone.
#[derive(Clone)]
pub struct Network {
    job: Arc<Mutex<Job>>,
    rank: usize,
    size: usize,
    cores: usize,
}

impl Network {
    /// Joins all ranks of a transport.
    #[doc(hidden)]
    pub fn over(transport: Box<dyn Transport>) -> Self {
        let ((rank, size), cores) = (transport.rank_and_size(), (transport.machine(), allowed_cores()));
        let job = Job { transport, traffic: Traffic::default(), waited: Duration::ZERO };
        let mut network = Self { job: Arc::new(Mutex::new(job)), rank, size, cores: 1 };
        network.cores = (rayon::current_num_threads() / network.count_alike(cores)).max(1);
        network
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
        self.job().traffic
    }

    /// How many ranks share this one's memory, itself included.
    #[doc(hidden)]
    pub fn on_this_machine(&self) -> usize {
        let machine = self.job().transport.machine();
        self.count_alike(machine)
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
        self.job().waited
    }

    fn job(&self) -> MutexGuard<'_, Job> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn call<R>(&self, call: impl FnOnce(&dyn Transport, &mut Traffic) -> R) -> R {
        let (job, start) = (&mut *self.job(), Instant::now());
        let result = call(&*job.transport, &mut job.traffic);
        job.waited += start.elapsed();
        result
    }

    fn collective<R>(&self, bytes: usize, call: impl FnOnce(&dyn Transport) -> R) -> R {
        self.call(|world, traffic| {
            traffic.collectives += 1;
            traffic.bytes += bytes as u64;
            call(world)
        })
    }

    /// Replaces each count with its sum over the ranks.
    #[doc(hidden)]
    pub fn add_up(&self, counts: &mut [u64]) {
        let own = counts.to_vec();
        self.collective(size_of_val(counts), |world| world.add_up(&own, counts));
    }

    /// Replaces each value with the greatest of any rank.
    #[doc(hidden)]
    pub fn maximise(&self, values: &mut [f64]) {
        let own = values.to_vec();
        self.collective(size_of_val(values), |world| world.maximise(&own, values));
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
        self.collective(8 * self.size, |world| world.gather_words(word, &mut words));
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
                world.gather_bytes(own.bytes(), &mut bytes, &counts, &starts);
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
        let mut length = bytes.len().to_ne_bytes();
        self.collective(8, |world| world.broadcast(from, &mut length));
        bytes.resize(usize::from_ne_bytes(length), 0);
        for part in bytes.chunks_mut(LONGEST_MESSAGE) {
            self.collective(part.len(), |world| world.broadcast(from, part));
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
        self.collective(8 * self.size, |world| world.deal_words(&sent, &mut lengths));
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
        let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
        for (rank, (parcel, bytes)) in parcels.iter().zip(&mut received).enumerate() {
            outgoing.extend(parcel.bytes().chunks(LONGEST_MESSAGE).map(|part| (rank, part)));
            incoming.extend(bytes.chunks_mut(LONGEST_MESSAGE).map(|part| (rank, part)));
        }
        self.call(|world, traffic| {
            traffic.messages += incoming.len() as u64;
            traffic.bytes += incoming.iter().map(|(_, part)| part.len() as u64).sum::<u64>();
            world.exchange(outgoing, incoming);
        });
        let mut received: Vec<_> = received.into_iter().map(Parcel::from).collect();
        received[self.rank] = own;
        received
    }

    /// Sends a short parcel to another rank, which [receives](Self::receive) it.
    #[doc(hidden)]
    pub fn send(&self, to: usize, parcel: &Parcel) {
        self.call(|world, _| world.send(to, parcel.bytes()));
    }

    /// See [`send`](Self::send).
    #[doc(hidden)]
    pub fn receive(&self, from: usize) -> Parcel {
        self.call(|world, traffic| {
            let bytes = world.receive(from);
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

/// The same for ranks of one machine that are bound to the same cores, or to none.
fn allowed_cores() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find(|line| line.starts_with("Cpus_allowed:")).map(String::from)
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank, self.size)
    }
}
