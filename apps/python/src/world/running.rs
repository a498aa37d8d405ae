//! Stepping a moment at a time, so that Python can answer Ctrl-C in between.

use std::time::{Duration, Instant};

use motes::run::Watch;
use motes::{Body, Error, Simulation};

const MOMENT: Duration = Duration::from_millis(40);

pub struct Running {
    simulation: Simulation,
    /// About how many steps take a moment.
    batch: u64,
    watch: Option<Watch>,
}

impl Running {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, batch: 1, watch: None }
    }

    /// For whatever leaves the cost of a step as it is.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    pub fn edited(&mut self) -> &mut Simulation {
        self.batch = 1;
        &mut self.simulation
    }

    /// For what breaks the thread of the run, as going back does.
    pub fn restarted(&mut self) -> &mut Simulation {
        self.watch = None;
        self.edited()
    }

    /// Takes up to `most` steps, and says how many.
    pub fn step(&mut self, most: u64) -> Result<u64, Error> {
        if most <= 1 {
            return self.simulation.step(most).map(|()| most);
        }
        let (count, start) = (most.min(self.batch), Instant::now());
        self.simulation.step(count)?;
        let fitting = count as f64 * MOMENT.div_duration_f64(start.elapsed());
        self.batch = (fitting as u64).clamp(1, self.batch.max(count.saturating_mul(8)));
        Ok(count)
    }

    /// Steps under the watch towards `stop`, in a run that ends at `end`. Returns any warnings.
    pub fn run(&mut self, stop: u64, end: u64) -> Result<Vec<String>, Error> {
        let (step, mut warnings) = (self.simulation.progress().step, Vec::new());
        let mut watch = match self.watch.take() {
            Some(watch) => watch,
            None => {
                let state = self.simulation.state_to_measure()?;
                let (watch, warning) = Watch::start(&self.simulation, &state, end);
                warnings.extend(warning);
                watch
            }
        };
        warnings.extend(watch.extend(&mut self.simulation, end)?);
        let next = watch.next().map_or(stop, |next| stop.min(next.max(step + 1)));
        let now = step + self.step(next.saturating_sub(step))?;
        warnings.extend(watch.look(&mut self.simulation, now == end)?);
        self.watch = Some(watch);
        Ok(warnings)
    }

    /// Changes some bodies in turn. If one is refused, the others are put back.
    pub fn change_each(
        &mut self,
        ids: &[u32],
        mut change: impl FnMut(&mut Simulation, usize, Body) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (simulation, mut before) = (self.edited(), Vec::new());
        let outcome = ids.iter().enumerate().try_for_each(|(row, &id)| {
            let body = simulation.existing_body(id)?;
            change(simulation, row, body).map(|()| before.push(body))
        });
        if outcome.is_err() {
            before.into_iter().rev().try_for_each(|body| simulation.set_body(body))?;
        }
        outcome
    }
}
