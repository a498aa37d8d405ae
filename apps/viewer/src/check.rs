//! "Check this device": the conformance snapshots and a comparison of backends, in a worker of their own.

use std::time::Duration;

use motes::{BackendKind, Error, Hardware, Instructions, Precision, Scene, Simulation, StateHash};
use motes_conformance::{Case, Subject, cases};
use motes_cpu::Cpu;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::web::card::Card;
use crate::web::child;

pub const ROLE: &str = "check";
const STEPS: usize = 20;

#[derive(Serialize, Deserialize)]
pub enum News {
    Doing(String),
    /// A line of the report.
    Found(String),
    Done,
}

pub async fn run() {
    child::listen::<()>(drop);
    let browser = child::scope().and_then(|scope| scope.navigator().user_agent().ok()).unwrap_or_default();
    let versions = (env!("CARGO_PKG_VERSION"), motes::backend::PHYSICS_VERSION);
    found(format!("Motes {}, physics version {}\n{browser}\n", versions.0, versions.1));

    let mut agree = snapshots("WebAssembly", cases().collect(), async |case, precision, dimensions| {
        let mut cpu =
            Cpu::new(precision, dimensions, &Default::default()).map_err(|error| error.to_string())?;
        case.check(&mut cpu).map_err(|failure| failure.to_string())
    })
    .await;
    let card = Card::open(Precision::F32, 2).await;
    match &card {
        Ok(card) => {
            found(format!("GPU: {}", card.name()));
            let in_f32 = cases().filter(|case| case.scene().state().precision == Precision::F32);
            agree &= snapshots("WebGPU", in_f32.collect(), async |case, precision, dimensions| {
                let mut card = Card::open(precision, dimensions).await.map_err(|error| error.to_string())?;
                case.check_async(&mut card).await.map_err(|failure| failure.to_string())
            })
            .await;
        }
        Err(why) => found(format!("WebGPU was not tried: {why}")),
    }
    agree &= compare(card.ok()).await.inspect_err(|error| found(error.to_string())) == Ok(true);
    found(format!(
        "\n{}",
        if agree { "All that ran gave the same bits." } else { "SOMETHING DIFFERS. Please report this." }
    ));
    child::reply(&News::Done);
}

fn found(line: String) {
    child::reply(&News::Found(line));
}

async fn snapshots(
    name: &str,
    cases: Vec<&Case>,
    check: impl AsyncFn(&Case, Precision, usize) -> Result<(), String>,
) -> bool {
    let mut matched = 0;
    for (number, case) in (1..).zip(&cases) {
        child::reply(&News::Doing(format!("{name}, scene {number} of {}: {}", cases.len(), case.name())));
        let scene = case.scene();
        match check(case, scene.state().precision, scene.state().dimensions).await {
            Ok(()) => matched += 1,
            Err(difference) => found(difference),
        }
    }
    found(format!("{name}: {matched} of {} snapshots match", cases.len()));
    matched == cases.len()
}

/// Says whether all have one hash.
async fn compare(card: Option<Card>) -> Result<bool, Error> {
    child::reply(&News::Doing("Comparing the backends".into()));
    let (scene, mut hashes) = (Scene::load("dust-ring")?, Vec::new());
    found(format!("\ndust-ring after {STEPS} steps:"));
    let mut note = |name: &str, milliseconds: f64, hash: StateHash| {
        found(format!("{name:<12} {hash} {milliseconds:7.1} ms a step"));
        hashes.push(hash);
    };
    for instructions in Instructions::available() {
        let mut hardware = Hardware::from(BackendKind::Cpu);
        hardware.instructions = Some(instructions);
        let mut simulation = Simulation::builder(&scene).hardware(hardware).build()?;
        let time = median_milliseconds(async || simulation.step(1)).await?;
        note(&format!("CPU, {instructions}"), time, simulation.hash()?);
    }
    if let Some(mut card) = card {
        card.load(scene.state().progress, &scene.state().bodies).await.map_err(Error::run)?;
        let time =
            median_milliseconds(async || card.step(&scene.rules(), &(), 1, None).await.map_err(Error::run))
                .await?;
        note("WebGPU", time, card.hash().await.map_err(Error::run)?);
    }
    Ok(hashes.iter().all(|&hash| hash == hashes[0]))
}

/// A median leaves out the steps during which code was compiled, or the page drew.
async fn median_milliseconds(mut step: impl AsyncFnMut() -> Result<(), Error>) -> Result<f64, Error> {
    let mut times = [Duration::ZERO; STEPS];
    for time in &mut times {
        let start = Instant::now();
        step().await?;
        *time = start.elapsed();
    }
    times.sort_unstable();
    Ok(1e3 * times[STEPS / 2].as_secs_f64())
}
