//! `motes verify` and `motes compare`, which use every backend that can hold a scene.

use std::time::{Duration, Instant};

use motes::{BackendKind, Difference, Error, Scene, Simulation};
use serde_json::{Map, Value, json};

use crate::arguments::Across;
use crate::console;

/// How many steps `compare` times if it is not told.
const TIMED_STEPS: u64 = 100;

/// `verify` shows its progress about this often: on a terminal, and where each report takes a line.
const BATCH: Duration = Duration::from_millis(200);
const LINE_PERIOD: Duration = Duration::from_secs(5);

struct Field {
    simulations: Vec<Simulation>,
    /// Each backend that cannot hold the scene, and why.
    skipped: Vec<(&'static str, String)>,
}

impl Field {
    fn open(scene: &Scene, arguments: &Across) -> Result<Self, Error> {
        let mut field = Self { simulations: Vec::new(), skipped: Vec::new() };
        for &backend in BackendKind::ALL {
            let hardware = arguments.machine.hardware(backend);
            let asked_for =
                backend == BackendKind::Cpu || (backend == BackendKind::Gpu && hardware.device.is_some());
            match Simulation::builder(scene).hardware(hardware).build() {
                Ok(simulation) => field.simulations.push(simulation),
                Err(error) if asked_for => return Err(error),
                Err(error) => field.skipped.push((backend.name(), error.to_string())),
            }
        }
        Ok(field)
    }

    /// `None` for a backend that has failed.
    fn hashes(&mut self) -> Vec<Option<String>> {
        self.simulations.iter_mut().map(|simulation| Some(simulation.hash().ok()?.to_string())).collect()
    }

    fn by_backend<T: Into<Value>>(&self, values: impl IntoIterator<Item = T>) -> Map<String, Value> {
        self.simulations
            .iter()
            .zip(values)
            .map(|(simulation, value)| (simulation.backend().into(), value.into()))
            .collect()
    }

    fn json(&mut self, steps: u64, identical: bool) -> Value {
        let hashes = self.hashes();
        let skipped: Map<_, _> =
            self.skipped.iter().map(|(name, why)| (name.to_string(), json!(why))).collect();
        let devices = self.by_backend(self.simulations.iter().map(Simulation::device));
        json!({ "identical": identical, "steps": steps, "hashes": self.by_backend(hashes), "devices": devices, "skipped": skipped })
    }

    fn skipped_text(&self) -> String {
        self.skipped.iter().map(|(name, why)| format!("{name} cannot hold the scene: {why}\n")).collect()
    }
}

pub fn verify(arguments: &Across) -> Result<(), Error> {
    let scene = arguments.source.load()?;
    let steps = arguments.steps.unwrap_or(scene.steps());
    let mut field = Field::open(&scene, arguments)?;
    if field.simulations.len() < 2 {
        console::warn("only one backend can hold the scene, so there is nothing to compare it with");
    }
    let difference = first_difference(&mut field.simulations, steps)?;
    if arguments.source.json {
        let mut object =
            field.json(difference.as_ref().map_or(steps, |found| found.step), difference.is_none());
        if let Some(found) = &difference {
            object["difference"] = json!({
                "step": found.step, "body": found.body, "field": found.field, "backends": found.backends, "values": found.values,
            });
        }
        console::print_json(&object)?;
    } else {
        let row = |(hash, simulation): (Option<String>, &Simulation)| {
            [simulation.backend().into(), hash.unwrap_or_else(|| "failed".into()), simulation.device().into()]
        };
        let rows: Vec<_> = field.hashes().into_iter().zip(&field.simulations).map(row).collect();
        let agreed = difference.is_none() && rows.len() > 1;
        let verdict = if agreed { format!("identical at each of {steps} steps\n") } else { String::new() };
        console::print(&(console::table(&rows) + &field.skipped_text() + &verdict))?;
    }
    difference.map_or(Ok(()), |found| Err(Error::run(format!("the backends first differ at {found}"))))
}

fn first_difference(simulations: &mut [Simulation], steps: u64) -> Result<Option<Difference>, Error> {
    let (bar, start) = (console::progress_bar(0, steps), Instant::now());
    let (mut done, mut batch, mut next_line) = (0, 1, LINE_PERIOD);
    loop {
        let (count, began) = (batch.min(steps - done), Instant::now());
        let difference = motes::verify(simulations, count)?;
        done += count;
        if difference.is_some() || done == steps {
            return Ok(difference);
        }
        batch = if began.elapsed() < BATCH { 2 * batch } else { batch.div_ceil(2) };
        bar.set_position(done);
        if bar.is_hidden() && start.elapsed() >= next_line {
            next_line = start.elapsed() + LINE_PERIOD;
            let left = start.elapsed().as_secs_f64() * (steps - done) as f64 / done as f64;
            console::note(format_args!("identical up to step {done} of {steps}, about {left:.0} s left"));
        }
    }
}

pub fn compare(arguments: &Across) -> Result<(), Error> {
    let scene = arguments.source.load()?;
    let steps = arguments.steps.unwrap_or(scene.steps().min(TIMED_STEPS)).max(1);
    let mut field = Field::open(&scene, arguments)?;
    let seconds = field
        .simulations
        .iter_mut()
        .map(|simulation| time(simulation, steps))
        .collect::<Result<Vec<_>, _>>()?;
    let hashes = field.hashes();
    let identical = hashes.iter().all(|hash| *hash == hashes[0]);

    let bodies = scene.state().bodies.len();
    if arguments.source.json {
        let mut object = field.json(steps, identical);
        (object["seconds"], object["bodies"]) = (field.by_backend(seconds).into(), bodies.into());
        console::print_json(&object)?;
    } else {
        let fastest = seconds.iter().copied().fold(f64::MAX, f64::min);
        let mut rows = vec![["backend", "ms a step", "relative", "hash", "device"].map(String::from)];
        for ((simulation, seconds), hash) in field.simulations.iter().zip(seconds).zip(hashes) {
            let (pace, relative) =
                (format!("{:.4}", 1e3 * seconds / steps as f64), format!("{:.1}", seconds / fastest));
            rows.push([
                simulation.backend().into(),
                pace,
                relative,
                hash.unwrap_or_default(),
                simulation.device().into(),
            ]);
        }
        console::print(&format!(
            "{bodies} bodies, {steps} steps\n{}{}",
            console::table(&rows),
            field.skipped_text()
        ))?;
    }
    if identical { Ok(()) } else { Err(Error::run("the backends differ; `motes verify` says where")) }
}

/// The seconds that the steps take, after a first one that compiles shaders and fills caches is undone.
fn time(simulation: &mut Simulation, steps: u64) -> Result<f64, Error> {
    console::note(format_args!("timing {}", simulation.backend()));
    let beginning = simulation.save()?;
    simulation.step(1)?;
    simulation.restore(&beginning)?;
    let start = Instant::now();
    simulation.step(steps)?;
    Ok(start.elapsed().as_secs_f64())
}
