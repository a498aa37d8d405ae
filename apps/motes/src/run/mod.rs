//! A run that writes files as it goes, and can be stopped and resumed. It is the loop of `motes run`.
//!
//! ```
//! use motes::run::{Plan, Run};
//! use motes::{Scene, Simulation};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! let scene = Scene::load("swarm")?;
//! let mut plan = Plan::new(&scene);
//! plan.trajectory = Some(folder.join("swarm.xyz"));
//! let mut run = Run::start(Simulation::new(&scene)?, plan)?;
//! while !run.is_done() {
//!     run.advance(u64::MAX)?;
//! }
//! assert_eq!(run.finish()?.progress.step, scene.steps());
//! # Ok::<(), motes::Error>(())
//! ```

pub(crate) mod catalogue;
mod driver;
mod encounters;
mod energy;
mod growing;
mod orbit_plots;
mod plan;
#[cfg(test)]
mod resuming;
mod series;
pub(crate) mod trajectory;
mod watch;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use motes_core::CustomForces;

pub use self::plan::Plan;
#[doc(hidden)]
pub use self::watch::Watch;

use self::catalogue::write_clumps;
use self::driver::Driver;
use self::energy::EnergyWatch;
use self::growing::{Beat, Growing};
use crate::files::{Checkpoint, write_state};
use crate::measure::{Energies, clumps};
use crate::memory::{self, Shortage};
use crate::recording::{Session, Stir};
use crate::{Error, Simulation, State, picture};

/// Batches are sized to take about this long, so that the caller can show progress and answer Ctrl-C.
const BATCH: Duration = Duration::from_millis(100);
/// The most bytes that a run was seen to lose to holes in the heap, and a margin.
const MOST_HOLES: usize = 20 << 20;

/// A [`Plan`] under way. Call [`advance`](Self::advance) until it [is done](Self::is_done), then
/// [`finish`](Self::finish) or [`conclude`](Self::conclude).
#[derive(Debug)]
pub struct Run<U = ()> {
    driver: Driver<U>,
    plan: Plan,
    growing: Growing,
    watch: Watch,
    batch: u64,
    stepping: Duration,
    warnings: Vec<String>,
}

/// How a [`Run`] ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The last state.
    pub state: State,
    /// At the step where the run began or was resumed.
    pub first_energies: Energies,
    /// Of the last state.
    pub energies: Energies,
    /// All of the run's [warnings](Run::warnings), and any about its last state.
    pub warnings: Vec<String>,
}

impl Run<Stir> {
    /// Runs a [replay](Session::replay), with its actions and its checks.
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start), or if the plan has a checkpoint to write or to resume.
    pub fn replay(session: Session, plan: Plan) -> Result<Self, Error> {
        if plan.checkpoint.is_some() || plan.resume.is_some() {
            return Err(Error::input("a replay takes no checkpoint: it always runs from its start"));
        }
        Self::begin(Driver::Replay(Box::new(session)), plan)
    }
}

impl<U: CustomForces> Run<U> {
    /// Checks the plan and resumes its checkpoint.
    ///
    /// # Errors
    ///
    /// If the plan fails its [check](Plan::check), memory is short, or its checkpoint is refused or is past its
    /// last step. No file has then been touched.
    pub fn start(simulation: Simulation<U>, plan: Plan) -> Result<Self, Error> {
        Self::begin(Driver::Free(Box::new(simulation)), plan)
    }

    fn begin(mut driver: Driver<U>, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        let (simulation, mut warnings, mut marks) = (driver.simulation_mut(), Vec::new(), Vec::new());
        if let Some(path) = &plan.resume {
            let checkpoint = simulation.read_checkpoint(path)?;
            let refuse = |error| Error::input(format!("cannot resume from {}: {error}", path.display()));
            simulation.resume(&checkpoint).map_err(refuse)?;
            warnings.extend(checkpoint.warning());
            marks = checkpoint.marks;
        }
        let step = simulation.progress().step;
        if step > plan.until {
            return Err(Error::input(format!("the run is already at step {step}, past step {}", plan.until)));
        }
        memory::ensure_each(simulation.bodies_here(), bytes_to_come(simulation, &plan), "run")
            .and_then(|()| simulation.provide())
            .map_err(Shortage::before_the_run)?;
        let state = simulation.state_in_place()?;
        if state.spread.is_some() {
            warnings.extend(plan.check_on_ranks(state.body_count())?);
        }
        let (watch, warning) = Watch::start(simulation, &state, plan.until);
        warnings.extend(plan.tolerate(warning)?);
        let exists = |id: &u32| state.has_body(*id);
        if let Some(id) =
            plan.followed.iter().find(|id| step == 0 && !exists(id) && simulation.rules().emitters.is_empty())
        {
            return Err(Error::input(format!(
                "there is no body with the id {id}, whose orbit is to be followed"
            )));
        }
        drop(state);
        let mut growing = Growing::open(&plan, &marks, &mut warnings)?;
        if plan.log.is_some() {
            simulation.keep_events(true);
            simulation.keep_touches(plan.log_touches);
        }
        growing.record(simulation)?;
        Ok(Self { driver, plan, growing, watch, batch: 1, stepping: Duration::ZERO, warnings })
    }

    /// Takes a moment's worth of steps, but no more than `most`, and writes whatever falls due.
    ///
    /// # Errors
    ///
    /// If a [step](Simulation::step) fails, a file cannot be written, or a [strict](Plan::strict) run goes wrong.
    pub fn advance(&mut self, most: u64) -> Result<(), Error> {
        let (step, saves) = (self.now(), self.plan.checkpoint_period().map(Beat::every));
        let stops = self.growing.beats().chain(saves).map(|beat| beat.next_after(step));
        // A program may have stepped the simulation past the watch.
        let stops = stops.chain(self.watch.next().map(|next| next.max(step + 1)));
        let count = stops.fold(self.plan.until, u64::min).saturating_sub(step).min(most).min(self.batch);

        let start = Instant::now();
        let stepped = self.driver.step(count);
        let took = start.elapsed();
        self.stepping += took;
        let fitting = count as f64 * BATCH.as_secs_f64() / took.as_secs_f64().max(1e-9);
        self.batch = (fitting as u64).clamp(1, self.batch.saturating_mul(4));

        // The impacts that led up to a blow-up are worth keeping.
        stepped.and(self.growing.log_events(self.driver.simulation_mut()))?;
        self.growing.record(self.driver.simulation_mut())?;
        if !self.is_done() {
            for warning in self.watch.look(self.driver.simulation_mut(), false)? {
                self.warnings.extend(self.plan.tolerate(Some(warning))?);
            }
        }
        match self.plan.checkpoint.clone() {
            Some(path) if saves.is_some_and(|beat| beat.falls_on(self.now())) && !self.is_done() => {
                self.write_checkpoint(&path)
            }
            _ => Ok(()),
        }
    }

    /// Whether it has reached the plan's last step.
    pub fn is_done(&self) -> bool {
        self.now() >= self.plan.until
    }

    /// The time spent in stepping alone.
    pub fn stepping_time(&self) -> Duration {
        self.stepping
    }

    /// What the user should know so far: about the checkpoint that was resumed, that the energy has gone wrong, or
    /// that an encounter was too close. The list only grows.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The simulation.
    pub fn simulation(&self) -> &Simulation<U> {
        self.driver.simulation()
    }

    /// The simulation, to read its bodies or edit it between batches.
    pub fn simulation_mut(&mut self) -> &mut Simulation<U> {
        self.driver.simulation_mut()
    }

    /// Writes a checkpoint now, from which the run and its growing files can go on.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors), or a file cannot be written.
    pub fn write_checkpoint(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.checkpoint()?.write(path)
    }

    /// What [`write_checkpoint`](Self::write_checkpoint) would write.
    #[doc(hidden)]
    pub fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        let mut checkpoint = self.simulation_mut().checkpoint()?;
        checkpoint.marks = self.growing.marks()?;
        Ok(checkpoint)
    }

    /// Writes the plan's last files, and returns the state. On MPI ranks that is [gathered](State::gathered), which
    /// [`conclude`](Self::conclude) avoids.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Simulation#errors), or a file cannot be written. One file that fails does
    /// not cost the others.
    pub fn finish(self) -> Result<State, Error> {
        let state = match self.plan.strict {
            true => self.conclude()?.state,
            false => self.write_last_files()?.0,
        };
        Ok(if state.spread.is_some() { state.gathered().into_owned() } else { state })
    }

    /// [Finishes](Self::finish), and also checks the last state's energy.
    ///
    /// # Errors
    ///
    /// As for [`finish`](Self::finish), or if a [strict](Plan::strict) run has gone wrong. Its files are then written.
    pub fn conclude(self) -> Result<Outcome, Error> {
        let (plan, simulation) = (self.plan.clone(), self.simulation());
        let (settings, edits) = (simulation.settings().clone(), simulation.edits());
        let (state, mut watch, mut warnings) = self.write_last_files()?;
        let (energies, warning) = watch.measure(&state, &settings, edits, true);
        warnings.extend(plan.tolerate(warning)?);
        Ok(Outcome { state, first_energies: watch.first(), energies, warnings })
    }

    fn write_last_files(self) -> Result<(State, EnergyWatch, Vec<String>), Error> {
        let Self { mut driver, plan, mut growing, watch, warnings, .. } = self;
        // The bodies stay packed until the backend is freed, which lowers the peak of memory.
        let mut last = driver.simulation_mut().checkpoint()?;
        drop(driver);
        let saved = plan.checkpoint.map(|path| {
            last.marks = growing.marks()?;
            last.write(path)
        });
        let (state, rules) = (last.try_to_state(memory::SCRATCH)?, &last.rules());
        let trails = std::mem::take(&mut growing.trails);
        let draw = |path: PathBuf| picture::draw_with_trails(&state, rules, &plan.view, &trails)?.save(path);
        let outcomes = [
            saved,
            Some(growing.finish(plan.units)),
            plan.last_state.map(|path| write_state(path, &state)),
            plan.clumps.map(|path| write_clumps(path, &clumps(&state, rules))),
            plan.elements.map(|path| catalogue::write_elements(&path, &state, rules)),
            plan.eccentricity_plot
                .map(|path| orbit_plots::eccentricities(&state.gathered(), rules, plan.units).save(path)),
            plan.picture.map(draw),
        ];
        outcomes.into_iter().flatten().collect::<Result<(), _>>()?;
        Ok((state, watch.energy, warnings))
    }

    fn now(&self) -> u64 {
        self.simulation().progress().step
    }
}

/// What a run will need for each body at its peak, beyond what the simulation holds before its first step.
fn bytes_to_come<U: CustomForces>(simulation: &Simulation<U>, plan: &Plan) -> usize {
    let footprint = simulation.footprint();
    let has_totals = plan.series.is_some() || plan.plot.is_some();
    let counting = if has_totals { footprint.counting } else { 0 };
    // Copies of the state leave holes in the heap between the step's buffers. Large ones are mapped apart, and leave none.
    let copies = has_totals || plan.trajectory.is_some() || plan.orbit_plot.is_some();
    let holes = if copies { memory::SCRATCH.min(MOST_HOLES / simulation.body_count().max(1)) } else { 0 };
    // The watch on the energy keeps the bodies from one measurement to the next, if some may leave.
    let kept = if simulation.rules().removes_bodies() { 2 * footprint.held } else { 0 };
    footprint.stepping + counting + holes + kept + (memory::STATE + memory::SCRATCH).max(2 * footprint.held)
}
