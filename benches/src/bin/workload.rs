//! Times Motes on a workload, or writes the workload out for a peer. `benches/peers/compare.py` drives it.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use motes_benches::Workload;
use motes_core::glam::DVec3;
use motes_core::{Backend, Precision};
use motes_cpu::{Cpu, Instructions};
use motes_embedded::HeapWorld;
use motes_gpu::Gpu;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Cpu,
    Gpu,
    Embedded,
}

#[derive(Parser)]
struct Arguments {
    /// Such as ring, sphere, direct-ring, dust-ring or discs
    name: String,
    count: usize,
    #[arg(long, default_value = "cpu")]
    backend: Kind,
    #[arg(long)]
    threads: Option<usize>,
    #[arg(long)]
    theta: Option<f64>,
    #[arg(long)]
    tolerance: Option<f64>,
    /// Sum gravity once in this many steps
    #[arg(long)]
    every: Option<u32>,
    #[arg(long)]
    instructions: Option<Instructions>,
    /// In f64, on the CPU
    #[arg(long)]
    double: bool,
    /// Start from the positions and velocities that --dump wrote
    #[arg(long)]
    from: Option<PathBuf>,
    /// Steps to take first, untimed
    #[arg(long, default_value_t = 0)]
    warm_up: u64,
    /// Time this many whole steps, rather than one evaluation of the field
    #[arg(long)]
    steps: Option<u64>,
    /// Report the best of this many
    #[arg(long, default_value_t = 3)]
    repeats: u32,
    /// Also measure the field's error
    #[arg(long)]
    errors: bool,
    /// Write the bodies after the warm-up, as little-endian f64: x y z vx vy vz mass radius
    #[arg(long)]
    dump: Option<PathBuf>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let mut workload =
        Workload::named(&arguments.name, arguments.count).ok_or("there is no such workload")?;
    if arguments.theta.is_some() {
        workload.mutual().theta = arguments.theta;
    }
    if let Some(tolerance) = arguments.tolerance {
        workload.mutual().tolerance = tolerance;
    }
    if let Some(every) = arguments.every {
        workload.mutual().every = every;
    }
    if let Some(path) = &arguments.from {
        let numbers: Vec<f64> =
            std::fs::read(path)?.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        if numbers.len() != 8 * workload.bodies.len() {
            return Err(format!("{} does not hold {} bodies", path.display(), workload.bodies.len()).into());
        }
        for (body, row) in workload.bodies.iter_mut().zip(numbers.chunks(8)) {
            (body.position, body.velocity) = (DVec3::from_slice(row), DVec3::from_slice(&row[3..]));
        }
    }
    let (dimensions, count) = (workload.dimensions, workload.bodies.len());
    let mut options = motes_cpu::Options::default();
    options.threads = arguments.threads;
    options.instructions = arguments.instructions;
    let precision = if arguments.double { Precision::F64 } else { Precision::F32 };
    match arguments.backend {
        Kind::Cpu => run(&arguments, workload, Cpu::new(precision, dimensions, &options)?),
        Kind::Gpu => run(&arguments, workload, Gpu::new(dimensions, &Default::default())?),
        Kind::Embedded if dimensions == 2 => {
            run(&arguments, workload, HeapWorld::<f32, 2>::with_capacity(count))
        }
        Kind::Embedded => run(&arguments, workload, HeapWorld::<f32, 3>::with_capacity(count)),
    }
}

fn run(
    arguments: &Arguments,
    mut workload: Workload,
    mut backend: impl Backend<Error: 'static>,
) -> Result<(), Box<dyn Error>> {
    workload.load(&mut backend);
    backend.step(&workload.rules(), &(), arguments.warm_up)?;
    workload.bodies.clear();
    backend.read(&mut |body| workload.bodies.push(*body))?;
    if let Some(path) = &arguments.dump {
        let rows = workload.bodies.iter().flat_map(|body| {
            body.position
                .to_array()
                .into_iter()
                .chain(body.velocity.to_array())
                .chain([body.mass, body.radius])
        });
        return Ok(std::fs::write(path, rows.flat_map(f64::to_le_bytes).collect::<Vec<u8>>())?);
    }
    let mut best = f64::INFINITY;
    // The first round allocates and compiles.
    for round in 0..=arguments.repeats {
        workload.load(&mut backend);
        let start = Instant::now();
        match arguments.steps {
            Some(steps) => backend.step(&workload.rules(), &(), steps)?,
            None => backend.forces(&workload.rules(), &(), &mut |_| ())?,
        }
        if round > 0 {
            best = best.min(start.elapsed().as_secs_f64() / arguments.steps.unwrap_or(1) as f64);
        }
    }
    let errors = arguments.errors.then(|| workload.errors(&mut backend));
    println!("{}", serde_json::json!({ "seconds": best, "errors": errors, "device": backend.device() }));
    Ok(())
}
