//! Each kind of world at N and 10 N bodies, on one thread of the CPU. It prints the table of `docs/limits.md`.
//!
//! `cargo bench -p motes-benches --bench scaling [-- PART-OF-A-NAME]`
//!
//! Each case runs in a process of its own, whose CPU time and peak memory come from Linux's `/proc`.

mod worlds;

use std::error::Error;
use std::process::{Command, Stdio};
use std::{env, fs};

use motes::{Scene, Simulation, measure, picture};

use crate::worlds::{WORLDS, World};

const STEPS: u64 = 20;
/// A phase is repeated until it has taken this many seconds, since the kernel's count moves in ticks.
const LEAST_SECONDS: f64 = 0.2;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn cpu_seconds() -> Outcome<f64> {
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir("/proc/self/task")? {
        let counts = fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += counts.split(' ').next().ok_or("schedstat is empty")?.parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

fn peak_bytes() -> Outcome<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kilobytes = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(kilobytes.ok_or("there is no VmHWM")?.parse::<f64>()? * 1024.0)
}

fn seconds_of<T>(mut work: impl FnMut() -> Result<T, motes::Error>) -> Outcome<f64> {
    let (start, mut rounds) = (cpu_seconds()?, 0u32);
    while cpu_seconds()? - start < LEAST_SECONDS {
        for _ in 0..=rounds {
            std::hint::black_box(work()?);
        }
        rounds = 2 * rounds + 1;
    }
    Ok((cpu_seconds()? - start) / f64::from(rounds))
}

/// The seconds to read the scene, to take a step, and to report on the last state; then the bytes of a run.
fn measure(world: &World, count: usize) -> Outcome<[f64; 4]> {
    let (text, idle) = (world.text(count), peak_bytes()?);
    let scene = Scene::parse(&text)?;
    let run = || {
        let mut simulation = Simulation::builder(&scene).threads(1).build()?;
        simulation.step(STEPS).map(|()| simulation)
    };
    let mut simulation = run()?;
    let state = simulation.state()?;
    let bytes = peak_bytes()? - idle;
    let report = || {
        let totals = (measure::energy(&state, &scene.rules()), simulation.contact_count()?);
        let image = picture::draw(&state, &scene.rules(), scene.view())?;
        Ok((totals, image, measure::clumps(&state, &scene.rules()), simulation.checkpoint()?.to_bytes()))
    };
    Ok([seconds_of(|| Scene::parse(&text))?, seconds_of(run)? / STEPS as f64, seconds_of(report)?, bytes])
}

fn in_own_process(world: usize, count: usize) -> Outcome<Vec<f64>> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--case", &world.to_string(), &count.to_string()]).env("RAYON_NUM_THREADS", "1");
    let output = command.stderr(Stdio::inherit()).output()?;
    serde_json::from_slice(&output.stdout).map_err(|_| format!("{} failed", WORLDS[world].name).into())
}

fn main() -> Outcome<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [_, world, count] = &arguments[..] {
        println!("{:?}", measure(&WORLDS[world.parse::<usize>()?], count.parse()?)?);
        return Ok(());
    }
    println!("| world | N | reading, ms | a step, ms | reporting, ms | memory, MB |");
    println!("| --- | --- | --- | --- | --- | --- |");
    let chosen = |world: &World| arguments.first().is_none_or(|part| world.name.contains(part));
    for (index, world) in WORLDS.iter().enumerate().filter(|(_, world)| chosen(world)) {
        let (small, large) =
            (in_own_process(index, world.bodies)?, in_own_process(index, 10 * world.bodies)?);
        let cell = |(phase, unit): (usize, &f64)| {
            let value = large[phase] * unit;
            let decimals = (1.0 - value.log10().floor()).max(0.0) as usize;
            format!("{value:.decimals$} (×{:.0})", large[phase] / small[phase])
        };
        let cells: Vec<_> = [1e3, 1e3, 1e3, 1e-6].iter().enumerate().map(cell).collect();
        println!("| {} | {} | {} |", world.name, world.bodies, cells.join(" | "));
    }
    Ok(())
}
