//! A run's totals over time, as CSV and as a plot.

use std::collections::HashMap;
use std::path::Path;

use crate::files::checkpoint::{Taken, Value, record};
use crate::files::formats::{Kind, Layout};
use crate::files::{Format, Mark, Stream};
use crate::measure::Totals;
use crate::picture::Plot;
use crate::{Error, Units};

/// A chart that has this many rows drops every other one, so that memory does not grow with the run.
const MOST_PLOTTED: usize = 4096;
/// More curves than this could not be told apart.
const MOST_GAUGES: usize = 12;

/// One row of totals after another.
#[derive(Debug)]
pub struct Series {
    stream: Stream,
    memo: Memo,
}

/// What a resumed series must know. Release 1 stored only the step.
#[derive(Debug, Default)]
struct Memo {
    /// The least step that has no row yet.
    next_step: u64,
    /// Whether the file began with the column `elastic`.
    elastic: bool,
    /// The gauges that it began with.
    gauges: Vec<String>,
}

/// The values of the gauges with these names. One that the world no longer has reads zero.
fn readings<'a>(names: impl Iterator<Item = &'a str>, gauges: &[(String, f64)]) -> Vec<(String, f64)> {
    let gauges: HashMap<_, _> = gauges.iter().map(|(name, value)| (name.as_str(), *value)).collect();
    names.map(|name| (name.into(), gauges.get(name).copied().unwrap_or(0.0))).collect()
}

impl Value for Memo {
    fn put(&self, out: &mut Vec<u8>) {
        self.next_step.put(out);
        if self.elastic || !self.gauges.is_empty() {
            self.elastic.put(out);
            self.gauges.put(out);
        }
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (step, rest) = bytes.split_at(bytes.len().min(8));
        let (flag, gauges) = rest.split_at(rest.len().min(1));
        Ok(Self {
            next_step: Value::take(step)?,
            elastic: !flag.is_empty() && Value::take(flag)?,
            gauges: Value::take(gauges)?,
        })
    }
}

impl Series {
    pub const LABEL: &'static str = "series";

    pub fn open(path: &Path, mark: Option<&Mark>) -> Result<Self, Error> {
        let memo = mark.map_or(Ok(Memo::default()), Mark::memo)?;
        let stream = Stream::open(path, mark)?;
        Ok(Self { memo: if stream.is_empty() { Memo::default() } else { memo }, stream })
    }

    /// Adds a row, unless the file already has this step or a later one.
    pub fn write(&mut self, totals: &Totals, gauges: &[(String, f64)]) -> Result<(), Error> {
        if totals.step < self.memo.next_step {
            return Ok(());
        }
        self.memo.next_step = totals.step + 1;
        if self.stream.is_empty() {
            // Only an elastic world needs it to balance its energy. Others keep the columns of release 1.
            self.memo.elastic = totals.undamped;
            self.memo.gauges = gauges.iter().map(|(name, _)| name.clone()).collect();
        }
        let gauges = readings(self.memo.gauges.iter().map(String::as_str), gauges);
        let mut columns: Vec<(&str, f64)> = totals.with_elastic(self.memo.elastic).columns();
        columns.extend(gauges.iter().map(|(name, value)| (name.as_str(), *value)));
        let fields = columns.iter().map(|&(name, _)| (name, Kind::F64)).collect();
        let layout = Layout { fields, format: Format::Csv };
        if self.stream.is_empty() {
            self.stream.append(&layout.head(0))?;
        }
        let row = columns.iter().map(|&(_, value)| value);
        self.stream.append_with(|out| layout.write_rows(out, [row].into_iter()))
    }

    pub fn mark(&mut self) -> Result<Mark, Error> {
        Ok(Mark { memo: self.memo.encoded(), ..self.stream.mark(Self::LABEL)? })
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

    pub fn add(&mut self, totals: &Totals, gauges: &[(String, f64)]) {
        let elastic =
            if self.rows.is_empty() { totals.springy } else { self.names().any(|name| name == "elastic") };
        let columns = totals.with_elastic(elastic).columns();
        let gauges = match self.rows.is_empty() {
            true => gauges.iter().take(MOST_GAUGES).cloned().collect(),
            false => readings(self.names().skip(columns.len()), gauges),
        };
        self.add_row(
            totals.step,
            columns.into_iter().map(|(name, value)| (name.into(), value)).chain(gauges),
        );
    }

    /// Offers a row, unless it already has this step or a later one.
    pub fn add_row(&mut self, step: u64, columns: impl Iterator<Item = (String, f64)>) {
        if step < self.next_step {
            return;
        }
        if self.offered.trailing_zeros() >= self.halvings {
            let row;
            (self.names, row) = columns.unzip();
            self.rows.push(row);
        }
        if self.rows.len() >= MOST_PLOTTED {
            self.rows = std::mem::take(&mut self.rows).into_iter().step_by(2).collect();
            self.halvings = self.halvings.saturating_add(1);
        }
        self.next_step = step + 1;
        self.offered = self.offered.wrapping_add(1);
    }

    pub fn mark(&self, label: &str) -> Mark {
        Mark { label: label.into(), memo: self.encoded(), ..Mark::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn column(&self, name: &str) -> Option<Vec<f64>> {
        let index = self.names().position(|known| known == name)?;
        self.rows.iter().map(|row| row.get(index).copied()).collect()
    }

    pub fn plot(&self, units: Option<Units>) -> Plot {
        let label = |name: &str, powers| label(units, name, powers);
        let (time, column) = (label("time", [0, 0, 1]), |name: &str| self.column(name));
        let times = column("time").unwrap_or_default();
        let panel = |label: &str, names: &[&str]| {
            let curves = names.iter().filter_map(|&name| Some((name, column(name)?)));
            curves.fold(Plot::new("", &time, label), |plot, (name, values)| {
                plot.line(name, times.iter().copied().zip(values))
            })
        };
        let mut energy = panel(&label("energy", [2, 1, -2]), &["energy", "elastic"]);
        if let Some((free, elastic)) = column("energy").zip(column("elastic")) {
            let totals = free.into_iter().zip(elastic).map(|(free, elastic)| free + elastic);
            energy = energy.line("both", times.iter().copied().zip(totals));
        }
        let plot = energy
            .above(panel(&label("momentum", [1, 1, -1]), &["px", "py", "pz"]))
            .above(panel(&label("angular momentum", [2, 1, -1]), &["lx", "ly", "lz"]))
            .above(panel("count", &["contacts", "bodies"]));
        let gauges: [(&[&str], _, _); 3] = [
            (&["wall", "arena"], "force", [1, 1, -2]),
            (&["dispersion"], "dispersion", [1, 0, -1]),
            (&["stress"], "stress", [0, 1, -2]),
        ];
        gauges.into_iter().fold(plot, |plot, (starts, what, powers)| {
            let names: Vec<_> =
                self.names().filter(|name| starts.iter().any(|start| name.starts_with(start))).collect();
            if names.is_empty() { plot } else { plot.above(panel(&label(what, powers), &names)) }
        })
    }
}

/// The name of an axis, with its unit if there is one. `powers` are those of length, mass and time.
pub fn label(units: Option<Units>, name: &str, powers: [i8; 3]) -> String {
    units.map_or(name.into(), |units| format!("{name} ({})", units.label(powers)))
}
