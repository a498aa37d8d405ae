//! What a [`Network`](super::Network) needs of MPI. The crate `motes` supplies it, so that this one, which is slow to
//! compile, is the same with MPI and without.

/// One thread calls it at a time, and no slice is over 2 GB.
pub trait Transport: Send {
    /// This rank's number, and how many there are.
    fn rank_and_size(&self) -> (usize, usize);
    /// The same for all ranks of one machine.
    fn machine(&self) -> Option<String>;
    /// The sums over all ranks.
    fn add_up(&self, own: &[u64], sums: &mut [u64]);
    /// The greatest of all ranks.
    fn maximise(&self, own: &[f64], maxima: &mut [f64]);
    /// One word from each rank, the same to all.
    fn gather_words(&self, own: u64, all: &mut [u64]);
    /// The bytes of each rank, the same to all.
    fn gather_bytes(&self, own: &[u8], all: &mut [u8], counts: &[i32], starts: &[i32]);
    /// A word from each rank to each.
    fn deal_words(&self, sent: &[u64], received: &mut [u64]);
    /// One rank's bytes, in place of all others'.
    fn broadcast(&self, from: usize, bytes: &mut [u8]);
    /// Messages to and from some ranks, all at once.
    fn exchange(&self, sent: Vec<(usize, &[u8])>, received: Vec<(usize, &mut [u8])>);
    /// One message.
    fn send(&self, to: usize, bytes: &[u8]);
    /// One message of any length.
    fn receive(&self, from: usize) -> Vec<u8>;
}
