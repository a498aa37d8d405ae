//! What a run gathers as it goes.

use std::path::{Path, PathBuf};

use motes_core::CustomForces;

use super::Plan;
use super::orbit_plots::OrbitChart;
use super::series::{Chart, Series};
use super::trajectory::Trajectory;
use crate::files::{EventLog, Mark};
use crate::measure::{Totals, gauges};
use crate::picture::Trails;
use crate::{Error, Simulation, Units};

/// The most straight pieces in a trail of the last picture.
const TRAIL_PIECES: u64 = 240;

#[derive(Debug)]
pub struct Growing {
    trajectory: Option<Trajectory>,
    series: Option<Series>,
    chart: Option<(Chart, PathBuf)>,
    orbits: Option<(OrbitChart, PathBuf)>,
    log: Option<EventLog>,
    pub trails: Trails,
    frames: Option<Beat>,
    rows: Option<Beat>,
    footprints: Option<Beat>,
}

/// Each multiple of a period, from some step on.
#[derive(Clone, Copy, Debug)]
pub struct Beat {
    period: u64,
    from: u64,
}

impl Beat {
    pub fn every(period: u64) -> Self {
        Self { period, from: 0 }
    }

    pub fn falls_on(self, step: u64) -> bool {
        step >= self.from && step.is_multiple_of(self.period)
    }

    pub fn next_after(self, step: u64) -> u64 {
        (step + 1).max(self.from).checked_next_multiple_of(self.period).unwrap_or(u64::MAX)
    }
}

impl Growing {
    /// Carries on each file that has a mark, and starts the others.
    pub fn open(plan: &Plan, marks: &[Mark], warnings: &mut Vec<String>) -> Result<Self, Error> {
        let mark = |label: &str| marks.iter().find(|mark| mark.label == label);
        let files = [
            (Trajectory::LABEL, &plan.trajectory),
            (Series::LABEL, &plan.series),
            (Chart::LABEL, &plan.plot),
            (OrbitChart::LABEL, &plan.orbit_plot),
            (EventLog::LABEL, &plan.log),
        ];
        for (label, path) in files {
            match (mark(label), path) {
                (Some(_), None) => warnings
                    .push(format!("the checkpoint's run wrote a {label}, which this run does not continue")),
                (None, Some(path)) if plan.resume.is_some() && path.is_file() => {
                    return Err(Error::input(format!(
                        "{} exists, but the checkpoint's run wrote no {label}; choose a new name",
                        path.display()
                    )));
                }
                _ => {}
            }
        }

        let trajectory = |path: &Path| match mark(Trajectory::LABEL) {
            Some(mark) => Trajectory::resume(path, &plan.view, mark),
            None => Trajectory::create(path, &plan.view),
        };
        let chart = |path: PathBuf| Chart::open(mark(Chart::LABEL)).map(|chart| (chart, path));
        let orbits =
            |path| OrbitChart::open(mark(OrbitChart::LABEL), &plan.followed).map(|chart| (chart, path));
        let trail = plan.frame_period().saturating_mul(plan.view.trails as u64).min(plan.until);
        let footprints = Beat { period: trail.div_ceil(TRAIL_PIECES), from: plan.until - trail };
        Ok(Self {
            chart: plan.plot.clone().map(chart).transpose()?,
            orbits: plan.orbit_plot.clone().map(orbits).transpose()?,
            trajectory: plan.trajectory.as_deref().map(trajectory).transpose()?,
            series: plan.series.as_deref().map(|path| Series::open(path, mark(Series::LABEL))).transpose()?,
            log: plan
                .log
                .as_deref()
                .map(|path| EventLog::open(path, mark(EventLog::LABEL), plan.log_touches))
                .transpose()?,
            trails: Trails::new(Trails::MAX_LENGTH),
            frames: plan.trajectory.as_ref().map(|_| Beat::every(plan.frame_period())),
            rows: plan
                .series
                .as_ref()
                .or(plan.plot.as_ref())
                .or(plan.orbit_plot.as_ref())
                .map(|_| Beat::every(plan.row_period())),
            footprints: (plan.picture.is_some() && trail > 0).then_some(footprints),
        })
    }

    pub fn beats(&self) -> impl Iterator<Item = Beat> {
        [self.frames, self.rows, self.footprints].into_iter().flatten()
    }

    pub fn log_events<U: CustomForces>(&mut self, simulation: &mut Simulation<U>) -> Result<(), Error> {
        match &mut self.log {
            Some(log) => {
                log.write(&simulation.take_events(), &simulation.take_touches(), simulation.rules().dt)
            }
            None => Ok(()),
        }
    }

    /// Adds the present step to all for which it is due.
    pub fn record<U: CustomForces>(&mut self, simulation: &mut Simulation<U>) -> Result<(), Error> {
        let step = simulation.progress().step;
        if !self.beats().any(|beat| beat.falls_on(step)) {
            return Ok(());
        }
        let (state, due) =
            (simulation.state_to_measure()?, |beat: Option<Beat>| beat.is_some_and(|b| b.falls_on(step)));
        if let Some(trajectory) = self.trajectory.as_mut().filter(|_| due(self.frames)) {
            trajectory.write(&state, &simulation.rules())?;
        }
        if let Some((chart, _)) = self.orbits.as_mut().filter(|_| due(self.rows)) {
            chart.add(&state.gathered(), &simulation.rules());
        }
        if due(self.rows) && (self.chart.is_some() || self.series.is_some()) {
            let contacts = simulation.contact_count()?;
            let totals = Totals::of(&state, &simulation.rules(), contacts);
            let gauges = gauges(&state, &simulation.rules());
            self.chart.iter_mut().for_each(|(chart, _)| chart.add(&totals, &gauges));
            self.series.iter_mut().try_for_each(|series| series.write(&totals, &gauges))?;
        }
        if due(self.footprints) {
            self.trails.record(&state);
        }
        Ok(())
    }

    /// Waits until all of it is on the disk.
    pub fn marks(&mut self) -> Result<Vec<Mark>, Error> {
        let marks = [
            self.trajectory.as_mut().map(Trajectory::mark),
            self.series.as_mut().map(Series::mark),
            self.chart.as_ref().map(|(chart, _)| Ok(chart.mark(Chart::LABEL))),
            self.orbits.as_ref().map(|(chart, _)| Ok(chart.mark())),
            self.log.as_mut().map(EventLog::mark),
        ];
        marks.into_iter().flatten().collect()
    }

    /// One file that fails does not cost the others.
    pub fn finish(self, units: Option<Units>) -> Result<(), Error> {
        let outcomes = [
            self.trajectory.map(Trajectory::finish),
            self.series.map(Series::finish),
            self.chart.map(|(chart, path)| chart.plot(units).save(&path)),
            self.orbits.map(|(chart, path)| chart.plot(units).save(&path)),
            self.log.map(EventLog::finish),
        ];
        outcomes.into_iter().flatten().collect()
    }
}
