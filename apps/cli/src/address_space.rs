//! Running under a limit on address space, as `ulimit -v` and some batch queues set.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs};

use motes::Error;

const ARENAS: &str = "MALLOC_ARENA_MAX";

/// Settles what the threads take of it, so that the library's estimates of memory hold.
pub fn settle() -> Result<(), Error> {
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let limit = limits.split_once("Max address space").and_then(|(_, rest)| rest.split_whitespace().next());
    if limit.is_none_or(|limit| limit == "unlimited") {
        return Ok(());
    }
    // glibc takes 64 MB for each thread, or failing that a page for each allocation. It reads this setting only at
    // the start, so the program starts again. If it cannot, it goes on as it is.
    let mut line = env::args_os();
    if let (None, Ok(program), Some(name)) = (env::var_os(ARENAS), env::current_exe(), line.next()) {
        // Python finds its virtual environment by that name.
        let _ = Command::new(program).arg0(name).args(line).env(ARENAS, "1").exec();
    }
    rayon::ThreadPoolBuilder::new().build_global().map_err(|error| {
        Error::input(format!(
            "too little memory to start the threads ({error}): set RAYON_NUM_THREADS to fewer"
        ))
    })
}
