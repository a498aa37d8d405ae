//! Plots of orbital elements: those of a few bodies over time, and e against a for all.

use super::series::{Chart, label};
use crate::files::Mark;
use crate::picture::Plot;
use crate::{Elements, Error, Rules, State, Units, measure};

/// The most bodies whose elements are followed: each has a colour of its own.
pub const MOST_FOLLOWED: usize = 8;

/// A panel's name, and its value.
type Panel = (&'static str, fn(Elements) -> f64);

const PANELS: [Panel; 4] = [
    ("a", |orbit| orbit.a),
    ("e", |orbit| orbit.e),
    ("inc (degrees)", |orbit| orbit.inc.to_degrees()),
    ("node + peri (degrees)", |orbit| (orbit.node + orbit.peri).to_degrees().rem_euclid(360.0)),
];

/// The elements of a few bodies. A column is named by an id, a space and a panel.
#[derive(Debug)]
pub struct OrbitChart {
    chart: Chart,
    ids: Vec<u32>,
}

impl OrbitChart {
    pub const LABEL: &'static str = "plot of orbits";

    /// With no `ids` it follows the heaviest bodies that have an orbit. A resumed chart keeps those that it had.
    pub fn open(mark: Option<&Mark>, ids: &[u32]) -> Result<Self, Error> {
        let chart = Chart::open(mark)?;
        let mut kept: Vec<u32> =
            chart.names().filter_map(|name| name.split_once(' ')?.0.parse().ok()).collect();
        kept.dedup();
        if !kept.is_empty() && !ids.is_empty() && kept != ids {
            return Err(Error::input(format!(
                "the checkpoint's plot follows the orbits of {kept:?}, not {ids:?}"
            )));
        }
        Ok(Self { chart, ids: if kept.is_empty() { ids.into() } else { kept } })
    }

    pub fn add(&mut self, state: &State, rules: &Rules<'_>) {
        let primary = measure::central_mass(state, rules);
        if self.ids.is_empty() {
            let mut orbiting: Vec<_> = state
                .bodies
                .iter()
                .filter(|body| primary.and_then(|it| it.orbit_of(body)).is_some())
                .collect();
            orbiting.sort_by(|a, b| b.active_mass().total_cmp(&a.active_mass()));
            self.ids = orbiting.iter().take(MOST_FOLLOWED).map(|body| body.id).collect();
            self.ids.sort_unstable();
        }
        let columns = self.ids.iter().flat_map(|id| {
            let orbit = state.body(*id).and_then(|body| primary?.orbit_of(body));
            PANELS.map(|(name, value)| (format!("{id} {name}"), orbit.map_or(f64::NAN, value)))
        });
        let time = ("time".into(), state.progress.step as f64 * rules.dt);
        if !self.ids.is_empty() {
            self.chart.add_row(state.progress.step, [time].into_iter().chain(columns));
        }
    }

    pub fn mark(&self) -> Mark {
        self.chart.mark(Self::LABEL)
    }

    pub fn plot(&self, units: Option<Units>) -> Plot {
        let times = self.chart.column("time").unwrap_or_default();
        let [a, others @ ..] = PANELS.map(|(name, _)| {
            let upright = if name == "a" { label(units, name, [1, 0, 0]) } else { name.into() };
            self.ids.iter().fold(Plot::new("", &label(units, "time", [0, 0, 1]), &upright), |plot, id| {
                let values = self.chart.column(&format!("{id} {name}")).unwrap_or_default();
                // An angle that wraps round leaves a gap, not a line across the panel.
                let wraps = |row: usize| {
                    name.ends_with("(degrees)") && row > 0 && (values[row] - values[row - 1]).abs() > 180.0
                };
                let points = times.iter().zip(&values).enumerate().flat_map(|(row, (&time, &value))| {
                    wraps(row).then_some((time, f64::NAN)).into_iter().chain([(time, value)])
                });
                plot.line(&format!("body {id}"), points)
            })
        });
        others.into_iter().fold(a, Plot::above)
    }
}

/// e against a, for each bound orbit but the few that are so wide that they would squeeze the rest together.
pub fn eccentricities(state: &State, rules: &Rules<'_>, units: Option<Units>) -> Plot {
    let orbits = state.bodies.iter().zip(measure::elements(state, rules));
    let all: Vec<_> = orbits.filter_map(|(body, orbit)| Some((body.tracer, orbit?))).collect();
    let mut sizes: Vec<_> = all.iter().map(|(_, orbit)| orbit.a).filter(|&a| a > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let widest = 2.0 * sizes.get(sizes.len() * 99 / 100).copied().unwrap_or(0.0);
    let shown = || all.iter().filter(|(_, orbit)| orbit.a > 0.0 && orbit.a <= widest);
    let title = match all.len() - shown().count() {
        0 => String::new(),
        hidden => format!("not shown: {hidden} unbound or wider"),
    };
    let points =
        |tracers| shown().filter(move |(tracer, _)| *tracer == tracers).map(|(_, orbit)| (orbit.a, orbit.e));
    let kinds = [("tracers", true), ("bodies", false)]
        .into_iter()
        .filter(|&(_, tracers)| points(tracers).next().is_some());
    kinds.fold(Plot::new(&title, &label(units, "a", [1, 0, 0]), "e"), |plot, (name, tracers)| {
        plot.dots(name, points(tracers))
    })
}
