//! Being started as one of the ranks of an MPI job.

use std::env;

/// How many ranks the launcher says that there are: Open MPI's, MPICH's or Slurm's.
pub fn ranks() -> Option<usize> {
    let number = |name| env::var(name).ok()?.parse().ok();
    // Any one command may be a step of a Slurm job.
    let in_slurm = || number("SLURM_STEP_NUM_TASKS").filter(|&tasks| tasks > 1);
    number("OMPI_COMM_WORLD_SIZE").or_else(|| number("PMI_SIZE")).or_else(in_slurm)
}

/// Refuses to go on where MPI has not found the launcher's other ranks, as each would then run the whole world.
#[cfg(feature = "mpi")]
pub fn check_found(found: usize) -> Result<(), motes::Error> {
    match ranks().filter(|&started| started != found) {
        None => Ok(()),
        Some(started) => Err(motes::Error::input(format!(
            "{started} ranks were started, but MPI sees {found}; start them with the mpirun of the MPI that motes was \
             built with, or with srun --mpi=pmix"
        ))),
    }
}

/// What to tell the user of a build that cannot join the other ranks.
#[cfg(not(feature = "mpi"))]
pub fn warning() -> Option<String> {
    ranks().filter(|&ranks| ranks > 1).map(|ranks| {
        format!(
            "this is one of {ranks} MPI ranks, but motes was built without the feature `mpi`, so each runs alone"
        )
    })
}
