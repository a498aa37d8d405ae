//! Compares the GPU with the CPU on worlds too large for the test suite, and times the GPU.
//!
//! `cargo run --release -p motes-benches --example long_check [NAME]` runs the checks whose names contain NAME.

use std::error::Error;
use std::f64::consts::TAU;
use std::time::Instant;

use motes_core::glam::DVec3;
use motes_core::{
    Attractor, Backend, Body, Contact, Force, Mutual, Plummer, Precision, Progress, Rules, Softening, Solver,
};
use motes_cpu::Cpu;
use motes_gpu::Gpu;

const STAR: f64 = 0.066;

/// Grains that cover 0.3 of a ring round the star, on roughly circular orbits.
fn ring(count: u32) -> Vec<Body> {
    let (inner, outer) = (0.55 * 0.55, 0.85 * 0.85);
    let mut state = 1u64;
    let mut random = || {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let grain = |id| {
        let distance = f64::sqrt(inner + (outer - inner) * random());
        let (sin, cos) = (TAU * random()).sin_cos();
        let mut body = Body::at(DVec3::new(distance * cos, distance * sin, 0.1 * (random() - 0.5)));
        let stir = DVec3::new(random() - 0.5, random() - 0.5, 0.0);
        body.id = id;
        body.velocity = DVec3::new(-sin, cos, 0.0) * (STAR / distance).sqrt() + 0.05 * stir;
        body.mass = 0.12 / f64::from(count);
        body.radius = (0.3 * (outer - inner) / f64::from(count)).sqrt();
        body
    };
    (0..count).map(grain).collect()
}

fn gravity(solver: Solver) -> Force {
    let mut gravity = Mutual::gravity(1.0);
    (gravity.solver, gravity.softening) = (solver, Softening::Plummer(Plummer::new(0.004)));
    Force::Mutual(gravity)
}

fn check(dimensions: usize, bodies: Vec<Body>, forces: &[Force], steps: u64) -> Result<(), Box<dyn Error>> {
    let (rules, count) = (Rules::new(0.002, forces), bodies.len() as u32);
    let mut cpu = Cpu::new(Precision::F32, dimensions, &Default::default())?;
    let cpu: &mut dyn Backend<Error = _> = &mut cpu;
    cpu.load(Progress::start(count), &bodies)?;
    cpu.step(&rules, &(), steps)?;

    let mut gpu = Gpu::new(dimensions, &Default::default())?;
    Backend::<()>::load(&mut gpu, Progress::start(count), &bodies)?;
    gpu.time_stages(true);
    let mut best = f64::INFINITY;
    for _ in 0..steps {
        let start = Instant::now();
        gpu.step(&rules, &(), 1)?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("  {}: fastest of {steps} steps {:.2} ms", gpu.adapter(), 1e3 * best);
    for stage in gpu.stage_times() {
        println!("  {:>14} {:9.2} ms on average", stage.stage, 1e3 * stage.time.as_secs_f64() / steps as f64);
    }
    let (expected, got) = (cpu.hash()?, Backend::<()>::hash(&mut gpu)?);
    println!("  CPU {expected}, GPU {got}");
    if got == expected { Ok(()) } else { Err("the hashes differ".into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let direct = [gravity(Solver::Direct)];
    let dust = [
        Force::Attractor(Attractor::new(DVec3::ZERO, STAR)),
        gravity(Solver::Auto),
        Force::Contact(Contact::new(5000.0, 30.0)),
    ];
    let checks = [
        ("direct-16384", 3, ring(16_384), &direct[..], 6),
        ("direct-66000", 3, ring(66_000), &direct[..], 1),
        ("ring-100", 2, ring(100), &dust[..], 1000),
        ("ring-150000", 2, ring(150_000), &dust[..], 10),
        ("ring-20000", 2, ring(20_000), &dust[..], 1000),
    ];
    for (name, dimensions, bodies, forces, steps) in checks {
        if name.contains(&wanted) {
            println!("{name}");
            check(dimensions, bodies, forces, steps)?;
        }
    }
    Ok(())
}
