//! Saves a run that cannot go on: one that is interrupted, or whose graphics card fails.

use std::path::PathBuf;
use std::time::Instant;

use motes::files::Checkpoint;
use motes::run::{Plan, Run};
use motes::{CustomForces, Error};

/// Copies are so far apart that they take one part in this many of the run's time.
const RARITY: u32 = 50;

/// A recent copy of a state that would be lost with its device.
#[derive(Default)]
pub struct Backup(Option<(Checkpoint, Instant)>);

impl Backup {
    /// Takes a new copy if one is due. It is never older than the plan's own last checkpoint.
    pub fn refresh(&mut self, run: &mut Run<impl CustomForces>, plan: &Plan) -> Result<(), Error> {
        let (start, step) = (Instant::now(), run.simulation().progress().step);
        let just_saved = plan.checkpoint_every.is_some_and(|every| step % every == 0);
        if just_saved || self.0.as_ref().is_none_or(|(_, due)| *due <= start) {
            let checkpoint = run.checkpoint()?;
            self.0 = Some((checkpoint, start + RARITY * start.elapsed()));
        }
        Ok(())
    }

    /// If the backend failed, writes the copy and says how to carry on from it.
    pub fn rescue(self, error: Error, plan: &Plan, name: &str) -> Error {
        let Some((checkpoint, _)) = self.0.filter(|_| error.is_of_backend()) else { return error };
        let (step, path) = (checkpoint.progress().step, checkpoint_path(plan, name));
        Error::run(match checkpoint.write(&path) {
            Ok(()) => format!(
                "{error}\nstep {step} is saved; to carry on, run it with --backend cpu --resume {}",
                path.display()
            ),
            Err(unsaved) => format!("{error}\nstep {step} could not be saved: {unsaved}"),
        })
    }
}

/// Saves an interrupted run, and says how to carry it on.
pub fn suspend(run: &mut Run<impl CustomForces>, plan: &Plan, name: &str) -> Error {
    let (step, path) = (run.simulation().progress().step, checkpoint_path(plan, name));
    match run.write_checkpoint(&path) {
        Ok(()) => {
            Error::run(format!("interrupted at step {step}; to carry on, add --resume {}", path.display()))
        }
        Err(error) if error.is_of_backend() => error,
        Err(error) => Error::run(format!("interrupted at step {step}, and not saved: {error}")),
    }
}

/// The plan's own, or else a name that is free.
fn checkpoint_path(plan: &Plan, name: &str) -> PathBuf {
    plan.checkpoint.clone().unwrap_or_else(|| {
        let mut path = PathBuf::from(format!("{name}.checkpoint"));
        let mut number = 1;
        while path.exists() {
            number += 1;
            path = format!("{name}-{number}.checkpoint").into();
        }
        path
    })
}
