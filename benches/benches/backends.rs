//! The same worlds on each backend, from 100 to 1,000,000 bodies: `cargo bench -p motes-benches --bench backends`.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use motes_benches::Workload;
use motes_core::{Backend, Precision};
use motes_cpu::Cpu;
use motes_embedded::{HOST_CAPACITY, HeapWorld};
use motes_gpu::Gpu;

/// Times a step, and gives the backend back if the filter chose this benchmark.
fn time<B: Backend>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    backend: &str,
    (name, count): (&str, usize),
    open: impl Fn() -> B,
) -> Option<(B, Workload)> {
    let mut ready = None;
    group.bench_function(BenchmarkId::new(backend, count), |bencher| {
        let (backend, workload) =
            ready.get_or_insert_with(|| (open(), Workload::named(name, count).expect("the name is known")));
        workload.load(backend);
        bencher.iter_custom(|steps| {
            let start = std::time::Instant::now();
            assert!(backend.step(&workload.rules(), &(), steps).is_ok(), "the workload is stable");
            start.elapsed()
        });
    });
    ready
}

fn compare<const D: usize>(criterion: &mut Criterion, name: &str) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(500));
    for count in [100, 1_000, 8_000, 100_000, 1_000_000] {
        time(&mut group, "cpu", (name, count), || {
            Cpu::new(Precision::F32, D, &Default::default()).expect("the CPU opens")
        });
        if count <= HOST_CAPACITY {
            time(&mut group, "embedded", (name, count), || HeapWorld::<f32, D>::with_capacity(count));
        }
        let open = || Gpu::new(D, &Default::default()).expect("there is an adapter");
        if let Some((mut gpu, workload)) = time(&mut group, "gpu", (name, count), open)
            && gpu.time_stages(true)
        {
            gpu.step(&workload.rules(), &(), 1).expect("the workload is stable");
            println!("stages on {}:", gpu.device());
            for stage in gpu.stage_times() {
                println!("  {:<24}{:>12.3?}", stage.stage, stage.time);
            }
        }
    }
}

fn backends(criterion: &mut Criterion) {
    compare::<2>(criterion, "dust-ring");
    compare::<2>(criterion, "discs");
    compare::<3>(criterion, "sphere");
}

criterion_group!(benches, backends);
criterion_main!(benches);
