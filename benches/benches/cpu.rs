//! The CPU backend on each workload: `cargo bench -p motes-benches --bench cpu`.

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use motes_benches::Workload;
use motes_core::{Backend, Precision};
use motes_cpu::{Cpu, Options};

fn loaded(workload: &Workload, warm_up: u64) -> Cpu {
    let mut cpu = Cpu::new(Precision::F32, workload.dimensions, &Options::default()).expect("the CPU opens");
    workload.load(&mut cpu);
    cpu.step(&workload.rules(), &(), warm_up).expect("the workload is stable");
    cpu
}

/// One evaluation of the field, sort and build included.
fn fields(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("field");
    group.sample_size(10);
    let direct = ["direct-ring", "direct-sphere"].map(|name| (name, 16_384));
    let sizes = ["ring", "sphere"].into_iter().flat_map(|name| [(name, 100_000), (name, 1_000_000)]);
    let variants = ["ring-stray", "sphere-stray", "ring-plasma", "sphere-plasma"].map(|name| (name, 100_000));
    for (name, count) in direct.into_iter().chain(sizes).chain(variants) {
        group.bench_function(format!("{name}/{count}"), |bencher| {
            let workload = Workload::named(name, count).expect("the name is known");
            let mut cpu = loaded(&workload, 0);
            bencher.iter(|| cpu.forces(&workload.rules(), &(), &mut |_| ()));
        });
    }
}

/// Fifty whole steps.
fn steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fifty-steps");
    group.sample_size(10);
    for (name, count, warm_up) in [
        ("dust-ring", 20_000, 0),
        ("dust-ring", 150_000, 0),
        ("discs", 100_000, 200),
        ("pucks", 100_000, 200),
    ] {
        group.bench_function(format!("{name}/{count}"), |bencher| {
            let workload = Workload::named(name, count).expect("the name is known");
            let fifty = |cpu: &mut Cpu| cpu.step(&workload.rules(), &(), 50);
            bencher.iter_batched_ref(|| loaded(&workload, warm_up), fifty, BatchSize::PerIteration);
        });
    }
}

criterion_group!(benches, fields, steps);
criterion_main!(benches);
