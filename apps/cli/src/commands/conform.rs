//! `motes conform`.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};

use motes::backend::{Backend, PHYSICS_VERSION, WithBackend};
use motes::{Adapter, BackendKind, Error, Hardware, Precision};
use motes_conformance::{Case, cases};
use serde_json::json;

use crate::{arguments, console, launcher};

/// So that the report stays short enough to paste. The JSON has them all.
const MOST_SHOWN: usize = 5;

enum Verdict {
    Matches,
    /// The first line that differs.
    Differs(String),
    /// What the backend lacks.
    LeftOut(&'static str),
}

struct Trial(&'static Case);

impl WithBackend<(String, Verdict)> for Trial {
    fn run(self, mut backend: impl Backend) -> (String, Verdict) {
        let verdict = match self.0.needs_beyond(backend.supports()) {
            Some(feature) => Verdict::LeftOut(feature),
            None => match self.0.check(&mut backend) {
                Ok(()) => Verdict::Matches,
                Err(failures) => Verdict::Differs(failures.to_string().trim().into()),
            },
        };
        (backend.device().into(), verdict)
    }
}

/// Runs a trial on a backend of some precision and dimension.
type Opener<'a> = &'a dyn Fn(Precision, usize, Trial) -> Result<(String, Verdict), Error>;

#[derive(Default)]
struct Report {
    device: String,
    matched: usize,
    differences: BTreeMap<&'static str, String>,
    left_out: BTreeMap<&'static str, &'static str>,
}

pub fn conform(arguments: &arguments::Conform) -> Result<(), Error> {
    let (hardware, only) = (arguments.placement.hardware(), arguments.only.as_deref().unwrap_or_default());
    let chosen: Vec<_> = cases().filter(|case| case.name().contains(only)).collect();
    let Some(report) = Report::where_started(&hardware, &chosen)? else { return Ok(()) };
    let (differing, scenes) = (report.differences.len(), report.matched + report.differences.len());
    if scenes == 0 {
        return Err(Error::input(format!("no scene that this backend can run has {only:?} in its name")));
    }
    if arguments.json {
        let Report { device, differences, left_out, .. } = &report;
        console::print_json(&json!({
            "identical": differing == 0,
            "scenes": scenes,
            "backend": hardware.backend.name(),
            "device": device,
            "differences": differences,
            "skipped": left_out,
        }))?;
    } else {
        console::print(&report.text(hardware.backend))?;
    }
    match differing {
        0 => Ok(()),
        _ => Err(Error::run(format!("{differing} of {scenes} scenes differ from their snapshots"))),
    }
}

impl Report {
    /// Under an MPI launcher all ranks take the suite together, and only the first has a report.
    fn where_started(hardware: &Hardware, chosen: &[&'static Case]) -> Result<Option<Self>, Error> {
        #[cfg(feature = "mpi")]
        if launcher::ranks().is_some() && hardware.backend == BackendKind::Cpu {
            use motes::cluster::{Rank, RankOptions, join};
            let refused = |error: motes::cluster::RankError| Error::input(error.to_string());
            let (network, mut options) = (join()?, RankOptions::default());
            launcher::check_found(network.size())?;
            (options.threads, options.instructions) = (hardware.threads, hardware.instructions);
            let report = Self::of(hardware, chosen, &|precision, dimensions, trial| {
                Ok(trial.run(Rank::new(&network, precision, dimensions, &options).map_err(refused)?))
            });
            return if network.rank() == 0 { report.map(Some) } else { Ok(None) };
        }
        #[cfg(not(feature = "mpi"))]
        launcher::warning().iter().for_each(console::warn);
        Self::of(hardware, chosen, &|precision, dimensions, trial| {
            hardware.open_for(precision, dimensions, trial)
        })
        .map(Some)
    }

    fn of(hardware: &Hardware, chosen: &[&'static Case], open: Opener<'_>) -> Result<Self, Error> {
        let mut report = Self::default();
        let bar = console::counting_bar("scene", 0, chosen.len() as u64);
        for &case in chosen {
            let scene = case.scene();
            let (precision, dimensions) = (scene.state().precision, scene.state().dimensions);
            let verdict = if hardware.backend == BackendKind::Gpu && precision != Precision::F32 {
                Verdict::LeftOut("f64")
            } else {
                match open(precision, dimensions, Trial(case)) {
                    Ok((device, verdict)) => {
                        report.device = device;
                        verdict
                    }
                    Err(error) if report.device.is_empty() => return Err(error),
                    // A device that was lost may not open again. What has been found so far is still wanted.
                    Err(error) => Verdict::Differs(format!("{}:\n  {error}", case.name())),
                }
            };
            match verdict {
                Verdict::Matches => report.matched += 1,
                Verdict::Differs(line) => drop(report.differences.insert(case.name(), line)),
                Verdict::LeftOut(feature) => drop(report.left_out.insert(case.name(), feature)),
            }
            bar.inc(1);
        }
        Ok(report)
    }

    fn text(&self, backend: BackendKind) -> String {
        let version = env!("CARGO_PKG_VERSION");
        let mut rows = vec![
            ["motes".into(), format!("{version}, physics version {PHYSICS_VERSION}, {ARCH} {OS}")],
            ["backend".into(), backend.to_string()],
            ["device".into(), self.device.clone()],
        ];
        let adapters = if backend == BackendKind::Gpu { motes::adapters() } else { Vec::new() };
        if let Some(Adapter { driver, flushes_subnormals, .. }) =
            adapters.iter().find(|adapter| adapter.to_string() == self.device)
        {
            rows.push(["driver".into(), driver.clone()]);
            rows.push(["subnormals".into(), if *flushes_subnormals { "flushed" } else { "kept" }.into()]);
        }
        rows.push(["scenes".into(), format!("{} match, {} differ", self.matched, self.differences.len())]);
        if !self.left_out.is_empty() {
            let names: Vec<_> =
                self.left_out.iter().map(|(name, lack)| format!("{name} (needs {lack})")).collect();
            rows.push(["left out".into(), names.join(", ")]);
        }
        let mut text = console::table(&rows);
        text.extend(self.differences.values().take(MOST_SHOWN).map(|difference| format!("\n{difference}\n")));
        let others: Vec<_> = self.differences.keys().skip(MOST_SHOWN).copied().collect();
        if !others.is_empty() {
            text += &format!("\nThese differ too: {}\n", others.join(", "));
        }
        text
    }
}
