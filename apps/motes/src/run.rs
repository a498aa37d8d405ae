//! A run that writes files as it goes, and can be stopped and resumed.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use motes_core::CustomForces;

use crate::files::{Checkpoint, Mark, Output, Trajectory, check_output, write_state};
use crate::limits::MOST_STEPS;
use crate::picture::{self, View};
use crate::{Error, Scene, Simulation, State};

/// Batches are sized to take about this long, so that the caller can show progress and answer Ctrl-C.
const BATCH: Duration = Duration::from_millis(100);
/// How many frames a trajectory has if the plan does not say.
const FRAMES: u64 = 100;

/// How far to run, and what to write.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The step at which to stop.
    pub until: u64,
    /// Where to write the last state.
    pub last_state: Option<PathBuf>,
    /// Where to draw the last state.
    pub picture: Option<PathBuf>,
    /// How pictures and films show the world.
    pub view: View,
    /// Where to write a frame at each multiple of `every`, step 0 included.
    pub trajectory: Option<PathBuf>,
    /// The steps between frames. Without it, a hundredth of the run.
    pub every: Option<NonZeroU64>,
    /// Where to write a checkpoint at the end, and at each multiple of `checkpoint_every`.
    pub checkpoint: Option<PathBuf>,
    /// The steps between checkpoints.
    pub checkpoint_every: Option<NonZeroU64>,
    /// A checkpoint to carry on from.
    pub resume: Option<PathBuf>,
    /// Files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
}

impl Plan {
    /// The scene's steps and view, with nothing to write.
    pub fn new(scene: &Scene) -> Self {
        Self {
            until: scene.steps(),
            view: scene.view().clone(),
            inputs: scene.inputs().into(),
            ..Self::default()
        }
    }

    /// Refuses a path that cannot be written, or that would overwrite an input or another output.
    pub fn check(&self) -> Result<(), Error> {
        if self.until > MOST_STEPS {
            return Err(Error::input(format!("{} steps is more than the limit of {MOST_STEPS}", self.until)));
        }
        self.view.check()?;
        let mut taken = self.inputs.clone();
        for (path, kind) in [
            (&self.checkpoint, Some(Output::Any)),
            // Only a newer checkpoint may replace the one that is resumed.
            (&self.resume, None),
            (&self.last_state, Some(Output::State)),
            (&self.picture, Some(Output::Picture)),
            (&self.trajectory, Some(Output::Trajectory)),
        ] {
            if let (Some(path), Some(kind)) = (path, kind) {
                check_output(path, kind, &taken)?;
            }
            taken.extend(path.clone());
        }
        Ok(())
    }
}

/// A [`Plan`] under way. Call [`advance`](Self::advance) until it [is done](Self::is_done), then
/// [`finish`](Self::finish).
#[derive(Debug)]
pub struct Run<U = ()> {
    simulation: Simulation<U>,
    plan: Plan,
    trajectory: Option<Trajectory>,
    batch: u64,
    stepping: Duration,
    warnings: Vec<String>,
}

impl<U: CustomForces> Run<U> {
    /// Checks the plan and resumes its checkpoint. No file is touched unless all of that succeeds.
    pub fn start(mut simulation: Simulation<U>, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        let (mut warnings, mut mark) = (Vec::new(), None);
        if let Some(path) = &plan.resume {
            let checkpoint = Checkpoint::read(path)?;
            let refuse = |error| Error::input(format!("cannot resume from {}: {error}", path.display()));
            warnings.extend(simulation.resume(&checkpoint).map_err(refuse)?);
            mark = checkpoint.mark(Trajectory::LABEL).cloned();
        }
        let step = simulation.progress().step;
        if step > plan.until {
            return Err(Error::input(format!("the run is already at step {step}, past step {}", plan.until)));
        }
        if mark.is_some() && plan.trajectory.is_none() {
            warnings.push("the checkpoint's run wrote a trajectory, which this run does not continue".into());
        }
        let trajectory =
            plan.trajectory.as_ref().map(|path| open_trajectory(path, &plan, mark)).transpose()?;
        let mut run = Self { simulation, plan, trajectory, batch: 1, stepping: Duration::ZERO, warnings };
        run.record()?;
        Ok(run)
    }

    /// Takes a moment's worth of steps, but no more than `most`, and writes whatever falls due.
    pub fn advance(&mut self, most: u64) -> Result<(), Error> {
        let step = self.step();
        let periods = [self.frame_period(), self.checkpoint_period()].into_iter().flatten();
        let most = most.min(self.batch).min(self.plan.until.saturating_sub(step));
        let count = periods.map(|period| period - step % period).fold(most, u64::min);

        let start = Instant::now();
        self.simulation.step(count)?;
        let took = start.elapsed();
        self.stepping += took;
        let fitting = count as f64 * BATCH.as_secs_f64() / took.as_secs_f64().max(1e-9);
        self.batch = (fitting as u64).clamp(1, self.batch.saturating_mul(4));

        self.record()?;
        match self.plan.checkpoint.clone() {
            Some(path) if self.is_due(self.checkpoint_period()) && !self.is_done() => {
                self.write_checkpoint(&path)
            }
            _ => Ok(()),
        }
    }

    /// Whether it has reached the plan's last step.
    pub fn is_done(&self) -> bool {
        self.step() >= self.plan.until
    }

    /// The step that it has reached.
    pub fn step(&self) -> u64 {
        self.simulation.progress().step
    }

    /// The time spent in stepping alone.
    pub fn stepping_time(&self) -> Duration {
        self.stepping
    }

    /// What the user should know about the checkpoint that was resumed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The simulation, to read or edit between batches.
    pub fn simulation(&mut self) -> &mut Simulation<U> {
        &mut self.simulation
    }

    /// Writes a checkpoint now, from which the run and its trajectory can go on.
    pub fn write_checkpoint(&mut self, path: &Path) -> Result<(), Error> {
        let mut checkpoint = self.simulation.checkpoint()?;
        checkpoint.marks.extend(self.trajectory.as_mut().map(Trajectory::mark).transpose()?);
        checkpoint.write(path)
    }

    /// Writes the plan's last files, and returns the state. One file that fails does not cost the others.
    pub fn finish(self) -> Result<State, Error> {
        let Self { simulation, plan, mut trajectory, .. } = self;
        let mut last = simulation.into_checkpoint()?;
        let saved = plan.checkpoint.map(|path| {
            last.marks.extend(trajectory.as_mut().map(Trajectory::mark).transpose()?);
            last.write(&path)
        });
        let draw = |path: PathBuf| picture::draw(&last.state, &last.rules(), &plan.view)?.save(&path);
        let written = plan.last_state.map(|path| write_state(&path, &last.state));
        let outcomes = [saved, trajectory.map(Trajectory::finish), written, plan.picture.map(draw)];
        outcomes.into_iter().flatten().collect::<Result<(), _>>()?;
        Ok(last.state)
    }

    /// Adds the present step to each growing file for which it is due.
    fn record(&mut self) -> Result<(), Error> {
        if self.is_due(self.frame_period())
            && let Some(trajectory) = &mut self.trajectory
        {
            trajectory.write(&self.simulation.state()?, &self.simulation.rules())?;
        }
        Ok(())
    }

    fn frame_period(&self) -> Option<u64> {
        let period = self.plan.every.map_or((self.plan.until / FRAMES).max(1), NonZeroU64::get);
        self.trajectory.as_ref().map(|_| period)
    }

    fn checkpoint_period(&self) -> Option<u64> {
        self.plan.checkpoint.as_ref().and(self.plan.checkpoint_every).map(NonZeroU64::get)
    }

    fn is_due(&self, period: Option<u64>) -> bool {
        period.is_some_and(|period| self.step().is_multiple_of(period))
    }
}

fn open_trajectory(path: &Path, plan: &Plan, mark: Option<Mark>) -> Result<Trajectory, Error> {
    match mark {
        Some(mark) => Trajectory::resume(path, &plan.view, &mark),
        None if plan.resume.is_some() && path.is_file() => Err(Error::input(format!(
            "{} exists, but the checkpoint's run wrote no trajectory; choose a new name",
            path.display()
        ))),
        None => Trajectory::create(path, &plan.view),
    }
}
