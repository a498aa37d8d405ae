//! Prints the best time, in seconds, of `particular`'s direct sum: `FILE SOFTENING 2|3|gpu`.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use particular::compute_method::{gpu, parallel};
use particular::prelude::*;
use ultraviolet::{Vec2, Vec3};

fn best<R>(repeats: u32, mut evaluate: impl FnMut() -> R) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(evaluate());
        start.elapsed().as_secs_f64()
    };
    (0..repeats).map(time).fold(f64::INFINITY, f64::min)
}

fn on_the_gpu(bodies: &[PointMass<Vec3, f32>], softening: f32) -> Result<f64, Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..Default::default()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options)).ok_or("there is no adapter")?;
    let needs = wgpu::DeviceDescriptor {
        label: None,
        required_features: wgpu::Features::PUSH_CONSTANTS,
        required_limits: adapter.limits(),
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&needs, None))?;
    let times = [gpu::MemoryStrategy::Shared(256), gpu::MemoryStrategy::Global(256)].map(|strategy| {
        let mut resources = gpu::GpuResources::new(strategy);
        best(3, || gpu::BruteForceSoftened::new(&mut resources, &device, &queue, softening).compute(bodies))
    });
    Ok(times[0].min(times[1]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, softening, mode] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: FILE SOFTENING 2|3|gpu".into());
    };
    let softening: f32 = softening.parse()?;
    let numbers: Vec<f32> =
        std::fs::read(file)?.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes) as f32).collect();
    let solid: Vec<_> =
        numbers.chunks(8).map(|row| PointMass::new(Vec3::new(row[0], row[1], row[2]), row[6])).collect();
    let flat: Vec<_> =
        numbers.chunks(8).map(|row| PointMass::new(Vec2::new(row[0], row[1]), row[6])).collect();
    let mut method = parallel::BruteForceSoftenedSIMD::<8, f32> { softening };
    let seconds = match mode.as_str() {
        "2" => best(10, || method.compute(&flat[..])),
        "3" => best(10, || method.compute(&solid[..])),
        _ => on_the_gpu(&solid, softening)?,
    };
    println!("{seconds}");
    Ok(())
}
