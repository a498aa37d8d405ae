//! Living in Python's process: its exceptions, and its forks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use motes::{BackendKind, Error, ErrorKind, Hardware};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::import_exception!(motes.errors, InputError);
pyo3::import_exception!(motes.errors, RunError);

const MOST_THREADS: usize = 1024;
const NEVER: u32 = u32::MAX;

/// How many forks lie between this process and the one that imported the module.
static GENERATION: AtomicU32 = AtomicU32::new(0);
/// The first of them that opened a GPU.
static OPENED_GPU: AtomicU32 = AtomicU32::new(NEVER);

/// Notes that this process is the child of a fork.
#[pyfunction]
pub fn forked() {
    GENERATION.fetch_add(1, Relaxed);
}

pub fn generation() -> u32 {
    GENERATION.load(Relaxed)
}

pub fn raise(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => InputError::new_err(error.to_string()),
        _ => RunError::new_err(error.to_string()),
    }
}

/// Turns errors, and any panic, into the package's own exceptions.
pub fn guarded<R>(work: impl FnOnce() -> Result<R, Error>) -> PyResult<R> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::run(format!("this is a bug in Motes: {}", text.unwrap_or("it panicked"))))
    });
    outcome.map_err(raise)
}

/// The backend, the number of threads and the device, as Python gives them.
pub type Choice = (String, Option<i128>, Option<String>);

/// Where some work runs. No thread outlives a fork, so a child has pools of its own in place of rayon's global one.
pub struct Place {
    hardware: Hardware,
    threads: Option<usize>,
    /// With the generation that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Place {
    pub fn new((backend, threads, device): Choice) -> Result<Self, Error> {
        let mut hardware = Hardware::from(backend.parse::<BackendKind>()?);
        if let Some(count) = threads.filter(|count| !(1..=MOST_THREADS as i128).contains(count)) {
            return Err(Error::input(format!("threads: there can be 1 to {MOST_THREADS}, not {count}")));
        } else if device.is_some() && hardware.backend != BackendKind::Gpu {
            return Err(Error::input("device: it needs backend=\"gpu\""));
        }
        let threads = threads.map(|count| count as usize);
        // With more than one, the backend takes the pool that it is called in.
        (hardware.threads, hardware.device) = (threads.filter(|&count| count == 1), device);
        Ok(Self { hardware, threads, pool: None })
    }

    /// Whether its backend's threads were left behind in a parent process.
    pub fn is_stranded(&self) -> bool {
        self.hardware.backend == BackendKind::Gpu && OPENED_GPU.load(Relaxed) < generation()
    }

    pub fn run<R: Send>(
        &mut self,
        work: impl FnOnce(&Hardware) -> Result<R, Error> + Send,
    ) -> Result<R, Error> {
        let now = generation();
        if self.is_stranded() {
            return Err(Error::run(
                "the GPU was opened before this process was forked, and cannot be used in it; \
                 use multiprocessing's \"spawn\" start method",
            ));
        } else if self.hardware.backend == BackendKind::Gpu {
            OPENED_GPU.fetch_min(now, Relaxed);
        }
        if now == 0 && self.threads.is_none_or(|count| count == 1) {
            return work(&self.hardware);
        }
        self.abandon_inherited_pool();
        let (_, pool) = match &mut self.pool {
            Some(pool) => pool,
            none => {
                let pool = ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build();
                none.insert((
                    now,
                    pool.map_err(|why| Error::run(format!("cannot start the threads: {why}")))?,
                ))
            }
        };
        pool.install(|| work(&self.hardware))
    }

    /// Dropping it would wait for locks that no thread is left to release.
    fn abandon_inherited_pool(&mut self) {
        std::mem::forget(self.pool.take_if(|(born, _)| *born != generation()));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.abandon_inherited_pool();
    }
}
