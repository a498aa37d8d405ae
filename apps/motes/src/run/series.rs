//! A run's totals over time, as CSV and as a plot.

use std::path::Path;

use crate::Error;
use crate::files::checkpoint::{Value, record};
use crate::files::formats::{Kind, Layout};
use crate::files::{Format, Mark, Stream};
use crate::measure::Totals;
use crate::picture::Plot;

/// A chart that has this many rows drops every other one, so that memory does not grow with the run.
const MOST_PLOTTED: usize = 4096;

/// One row of totals after another.
#[derive(Debug)]
pub struct Series {
    stream: Stream,
    /// The least step that has no row yet.
    next_step: u64,
}

impl Series {
    pub const LABEL: &'static str = "series";

    pub fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        let next_step = mark.map_or(Ok(0), |mark| mark.memo())?;
        let stream = Stream::open(path, mark)?;
        Ok(Self { next_step: if stream.is_empty() { 0 } else { next_step }, stream })
    }

    /// Adds a row, unless the file already has this step or a later one.
    pub fn write(&mut self, totals: &Totals) -> Result<(), Error> {
        if totals.step < self.next_step {
            return Ok(());
        }
        self.next_step = totals.step + 1;
        let columns = totals.columns();
        let fields = columns.iter().map(|&(name, _)| (name, Kind::F64)).collect();
        let layout = Layout { fields, format: Format::Csv };
        if self.stream.is_empty() {
            self.stream.append(&layout.head(0))?;
        }
        let row = columns.iter().map(|&(_, value)| value);
        self.stream.append_with(|out| layout.write_rows(out, [row].into_iter()))
    }

    pub fn mark(&mut self) -> Result<Mark, Error> {
        Ok(Mark { memo: self.next_step.encoded(), ..self.stream.mark(Self::LABEL)? })
    }

    pub fn finish(self) -> Result<(), Error> {
        self.stream.finish()
    }
}

/// The rows to plot. They travel in checkpoints, so a plot covers the whole of a resumed run.
#[derive(Debug, Default)]
pub struct Chart {
    names: Vec<String>,
    rows: Vec<Vec<f64>>,
    next_step: u64,
    offered: u64,
    /// How many times the rows have been thinned.
    halvings: u32,
}

record!(Chart = Chart::default(); 1 names = Vec::new(), 2 rows = Vec::new(), 3 next_step = 0, 4 offered = 0,
    5 halvings = 0);

impl Chart {
    pub const LABEL: &'static str = "plot";

    pub fn open(mark: Option<&Mark>) -> Result<Self, Error> {
        mark.map_or(Ok(Self::default()), Mark::memo)
    }

    pub fn add(&mut self, totals: &Totals) {
        if totals.step < self.next_step {
            return;
        }
        if self.offered.trailing_zeros() >= self.halvings {
            let (names, row) = totals.columns().into_iter().map(|(name, value)| (name.into(), value)).unzip();
            self.names = names;
            self.rows.push(row);
        }
        if self.rows.len() >= MOST_PLOTTED {
            self.rows = std::mem::take(&mut self.rows).into_iter().step_by(2).collect();
            self.halvings = self.halvings.saturating_add(1);
        }
        (self.next_step, self.offered) = (totals.step + 1, self.offered.wrapping_add(1));
    }

    pub fn mark(&self) -> Mark {
        Mark { label: Self::LABEL.into(), memo: self.encoded(), ..Mark::default() }
    }

    pub fn plot(&self) -> Plot {
        let column = |name: &str| {
            let index = self.names.iter().position(|known| known == name)?;
            self.rows.iter().map(|row| row.get(index).copied()).collect::<Option<Vec<_>>>()
        };
        let times = column("time").unwrap_or_default();
        let panel = |label: &str, names: &[&str]| {
            let curves = names.iter().filter_map(|&name| Some((name, column(name)?)));
            curves.fold(Plot::new("", "time", label), |plot, (name, values)| {
                plot.line(name, times.iter().copied().zip(values))
            })
        };
        panel("energy", &["energy"])
            .above(panel("momentum", &["px", "py", "pz"]))
            .above(panel("angular momentum", &["lx", "ly", "lz"]))
            .above(panel("count", &["contacts", "bodies"]))
    }
}
