//! Asking for memory before it is needed, so that too little is an error and not an abort.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Body, Error};

/// Less is not worth asking about.
const LEAST: usize = 1 << 20;
/// For the small things that come with the large.
const SPARE: usize = 8 << 20;

/// The bytes of a [`State`](crate::State), for each body.
pub const STATE: usize = size_of::<Body>();
/// The bytes for each body that any one measurement or picture takes for a moment.
pub const SCRATCH: usize = 128;

/// The MPI ranks on this machine. Only the first asks, so it asks for all.
static RANKS: AtomicUsize = AtomicUsize::new(1);

#[cfg(feature = "mpi")]
pub(crate) fn share_among(ranks: usize) {
    RANKS.store(ranks, Ordering::Relaxed);
}

/// What was wanted, and could not be had.
#[derive(Debug)]
pub(crate) struct Shortage(String);

impl Shortage {
    /// Nothing has been run yet.
    pub fn before_the_run(self) -> Error {
        Error::input(self.0)
    }
}

impl From<Shortage> for Error {
    fn from(shortage: Shortage) -> Self {
        Self::run(shortage.0)
    }
}

impl Display for Shortage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks that this many more bytes can be had. `purpose` completes "too little memory to".
pub(crate) fn ensure(bytes: usize, purpose: impl Display) -> Result<(), Shortage> {
    if bytes < LEAST {
        return Ok(());
    }
    let megabytes = |bytes: usize| bytes.div_ceil(1_000_000);
    let short = |how: &str| {
        Shortage(format!(
            "too little memory to {purpose}: that needs about {} MB more, {how}",
            megabytes(bytes)
        ))
    };
    let ranks = RANKS.load(Ordering::Relaxed);
    if let Some(free) = free_on_linux(ranks).filter(|&free| free < bytes) {
        let each =
            if ranks > 1 { format!(" for each of the {ranks} ranks on this machine") } else { String::new() };
        return Err(short(&format!("and {} MB is free{each}", megabytes(free))));
    }
    if is_granted(bytes.saturating_add(SPARE)) { Ok(()) } else { Err(short("which the system refuses")) }
}

/// As [`ensure`], with so many bytes for each body. `verb` goes before "N bodies".
pub(crate) fn ensure_each(bodies: usize, bytes: usize, verb: &str) -> Result<(), Shortage> {
    ensure(bodies.saturating_mul(bytes), format_args!("{verb} {bodies} bodies"))
}

/// Finds the limits on address space and on committed memory, without touching a page.
fn is_granted(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let granted = std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok();
    // Once glibc has freed a large block whole, it stops giving blocks of that size back to the system.
    trial.shrink_to(1);
    granted
}

/// Linux grants memory that it does not have, and kills the program that then uses it.
fn free_on_linux(ranks: usize) -> Option<usize> {
    let bytes = |file, label| number_after(file, label).map(|kibibytes| kibibytes.saturating_mul(1024));
    let mut free = bytes("/proc/meminfo", "MemAvailable:")?;
    if let Some(limit) =
        group_limit(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
    {
        free = free.min(limit.saturating_sub(bytes("/proc/self/status", "RssAnon:")?.saturating_mul(ranks)));
    }
    Some(free.saturating_add(bytes("/proc/meminfo", "SwapFree:")?) / ranks)
}

/// The least limit of the control groups round this process, which is how containers and batch queues set theirs.
fn group_limit(memberships: &str, root: &Path) -> Option<usize> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        Path::new(group).ancestors().filter_map(|group| number_after(root.join(group).join(file), "")).min()
    };
    memberships.lines().filter_map(limit).min()
}

fn number_after(file: impl AsRef<Path>, label: &str) -> Option<usize> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    fs::read_to_string(file).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("jobs/memory.max", "500\n"),
            ("jobs/7/memory.max", "max\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, limit)).unwrap();
        }
        let limits = ["0::/jobs/7\n", "3:cpu:/jobs\n2:memory:/old\n", "0::/\n"];
        assert_eq!(limits.map(|text| group_limit(text, root.path())), [Some(500), Some(300), None]);
    }

    #[test]
    fn more_than_the_machine_has_is_refused_with_both_sizes() {
        let message = ensure_each(1 << 40, 1000, "hold").unwrap_err().to_string();
        assert!(message.contains("hold 1099511627776 bodies") && message.contains("MB is free"), "{message}");
        ensure(2 * LEAST, "go on").unwrap();
    }
}
