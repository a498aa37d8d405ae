//! The threads and the instructions that a backend runs on.

use std::fmt;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::instructions::{Instructions, Unit};
use crate::workers::Workers;
use crate::{Error, Options};

/// Smaller worlds step on the caller's thread.
const WORTH_THREADS: usize = 400;
const MOST_THREADS: usize = 1024;

#[derive(Debug)]
pub(crate) struct Pool {
    pub workers: Workers,
    instructions: Instructions,
    /// None for one thread, or for rayon's shared pool.
    threads: Option<ThreadPool>,
}

impl Pool {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let instructions = options.instructions.unwrap_or_else(|| Instructions::available()[0]);
        let unit = Unit::new(instructions).ok_or(Error::Instructions(instructions))?;
        let threads = match options.threads {
            None | Some(1) => None,
            Some(count @ 2..=MOST_THREADS) => Some(
                ThreadPoolBuilder::new()
                    .num_threads(count)
                    .build()
                    .map_err(|error| Error::Threads(error.to_string()))?,
            ),
            Some(count) => {
                return Err(Error::Threads(format!("there can be 1 to {MOST_THREADS}, not {count}")));
            }
        };
        let workers = Workers { unit, threads: options.threads.unwrap_or_else(rayon::current_num_threads) };
        Ok(Self { workers, instructions, threads })
    }

    /// Runs work for so many bodies on a thread of the pool, where the others stay awake from one stage to the next.
    /// Also returns the workers for whatever visits a caller's closure, which stays on the caller's thread.
    pub fn run<R: Send>(&self, bodies: usize, work: impl FnOnce(Workers) -> R + Send) -> (R, Workers) {
        let workers = self.workers.shared_if(bodies >= WORTH_THREADS);
        let result = match &self.threads {
            _ if workers.threads == 1 => work(workers),
            Some(pool) => pool.install(|| work(workers)),
            None => rayon::scope(|_| work(workers)),
        };
        (result, workers.shared_if(false))
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = self.workers.threads;
        write!(f, "{threads} thread{}, {}", if threads == 1 { "" } else { "s" }, self.instructions)
    }
}
