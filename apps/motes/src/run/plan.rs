//! How far a run goes, and what it writes.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use super::orbit_plots::MOST_FOLLOWED;
use crate::files::{Format, Output, check_output};
use crate::limits::MOST_STEPS;
use crate::picture::View;
use crate::spread::MOST_GATHERED;
use crate::{Error, Scene, Units};

/// How many frames a trajectory has, and how many rows a series, if the plan does not say.
const FRAMES: u64 = 100;
const ROWS: u64 = 200;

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
    /// Where to write a frame at each multiple of `trajectory_every`, step 0 included.
    pub trajectory: Option<PathBuf>,
    /// The steps between frames. Without it, a hundredth of the run.
    pub trajectory_every: Option<NonZeroU64>,
    /// Where to write energy, momenta and contacts at each multiple of `series_every`, as CSV.
    pub series: Option<PathBuf>,
    /// Where to plot those totals.
    pub plot: Option<PathBuf>,
    /// The steps between totals. Without it, a two-hundredth of the run.
    pub series_every: Option<NonZeroU64>,
    /// Where to write each merge and impact, as CSV.
    pub log: Option<PathBuf>,
    /// Whether that log also has the start and the end of each [contact](crate::TouchEvent).
    pub log_touches: bool,
    /// Where to write the [clumps](crate::measure::clumps) of the last state.
    pub clumps: Option<PathBuf>,
    /// Where to write each body's [orbital elements](crate::measure::elements) in the last state, as CSV.
    pub elements: Option<PathBuf>,
    /// Where to plot e against a in the last state.
    pub eccentricity_plot: Option<PathBuf>,
    /// Where to plot the elements of some bodies at each multiple of `series_every`.
    pub orbit_plot: Option<PathBuf>,
    /// The ids of those bodies, up to 8. With none, the heaviest that have an orbit.
    pub followed: Vec<u32>,
    /// What the plots' axes are labelled with.
    pub units: Option<Units>,
    /// Where to write a checkpoint at the end, and at each multiple of `checkpoint_every`.
    pub checkpoint: Option<PathBuf>,
    /// The steps between checkpoints.
    pub checkpoint_every: Option<NonZeroU64>,
    /// A checkpoint to carry on from.
    pub resume: Option<PathBuf>,
    /// Files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
    /// Whether the run ends with an error, rather than go on with a warning, once it has probably gone wrong.
    pub strict: bool,
}

impl Plan {
    /// The scene's steps and view, with nothing to write.
    pub fn new(scene: &Scene) -> Self {
        Self {
            until: scene.steps(),
            view: scene.view().clone(),
            inputs: scene.inputs().into(),
            units: scene.units(),
            ..Self::default()
        }
    }

    /// Checks it without touching a file.
    ///
    /// # Errors
    ///
    /// If a path cannot be written or would overwrite an input or another output, the view is invalid, or there
    /// are more than 10¹⁵ steps.
    pub fn check(&self) -> Result<(), Error> {
        if self.until > MOST_STEPS {
            return Err(Error::input(format!("{} steps is more than the limit of {MOST_STEPS}", self.until)));
        }
        if self.followed.len() > MOST_FOLLOWED {
            return Err(Error::input(format!(
                "a plot can follow {MOST_FOLLOWED} orbits, not {}",
                self.followed.len()
            )));
        }
        if let Some(index) =
            (1..self.followed.len()).find(|&index| self.followed[..index].contains(&self.followed[index]))
        {
            return Err(Error::input(format!("body {} is to be followed twice", self.followed[index])));
        }
        self.view.check()?;
        let mut taken = self.inputs.clone();
        if let Some(path) = &self.checkpoint {
            check_output(path, Output::Any, &taken)?;
        }
        // Only a newer checkpoint may replace the one that is resumed.
        taken.extend(self.checkpoint.iter().chain(&self.resume).cloned());
        for (path, kind) in self.results() {
            check_output(path, kind, &taken)?;
            taken.push(path.into());
        }
        Ok(())
    }

    /// Refuses what needs all bodies in one place, if more are spread over ranks than one would gather.
    /// Returns a warning about what is done with only some of them.
    pub(super) fn check_on_ranks(&self, bodies: usize) -> Result<Option<String>, Error> {
        let wanted = [
            (self.clumps.is_some(), "a list of clumps"),
            (self.eccentricity_plot.is_some() || self.orbit_plot.is_some(), "a plot of orbits"),
            (self.log.is_some() && self.log_touches, "a log of touches"),
        ];
        match wanted.into_iter().find(|&(is_wanted, _)| is_wanted && bodies > MOST_GATHERED) {
            None => Ok((self.draws() && bodies > MOST_GATHERED).then(|| {
                format!(
                    "on ranks a picture shows at most {MOST_GATHERED} of the {bodies} bodies; for all of them, resume a \
                     checkpoint in one process"
                )
            })),
            Some((_, what)) => Err(Error::input(format!(
                "{what} needs all bodies on one rank, where the limit is {MOST_GATHERED}, and there are {bodies}; \
                 write a checkpoint, and resume that in one process"
            ))),
        }
    }

    fn draws(&self) -> bool {
        self.results().any(|(path, kind)| {
            matches!((kind, kind.format(path)), (Output::Picture, _) | (_, Ok(Format::Gif)))
        })
    }

    /// Every file that it writes.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.results().map(|(path, _)| path).chain(self.checkpoint.as_deref())
    }

    fn results(&self) -> impl Iterator<Item = (&Path, Output)> {
        [
            (&self.last_state, Output::State),
            (&self.picture, Output::Picture),
            (&self.trajectory, Output::Trajectory),
            (&self.series, Output::Csv),
            (&self.plot, Output::Plot),
            (&self.log, Output::Csv),
            (&self.clumps, Output::Csv),
            (&self.elements, Output::Csv),
            (&self.eccentricity_plot, Output::Plot),
            (&self.orbit_plot, Output::Plot),
        ]
        .into_iter()
        .filter_map(|(path, kind)| Some((path.as_deref()?, kind)))
    }

    /// Passes on a warning about accuracy, unless the plan is strict.
    pub(super) fn tolerate(&self, warning: Option<String>) -> Result<Option<String>, Error> {
        match warning {
            Some(warning) if self.strict => Err(Error::run(warning)),
            warning => Ok(warning),
        }
    }

    pub(super) fn frame_period(&self) -> u64 {
        self.trajectory_every.map_or((self.until / FRAMES).max(1), NonZeroU64::get)
    }

    pub(super) fn row_period(&self) -> u64 {
        self.series_every.map_or((self.until / ROWS).max(1), NonZeroU64::get)
    }

    pub(super) fn checkpoint_period(&self) -> Option<u64> {
        self.checkpoint.as_ref().and(self.checkpoint_every).map(NonZeroU64::get)
    }
}
