//! At the default opening angle, the pyramid has the accuracy that the benchmarks and the docs state.

use motes_benches::Workload;
use motes_core::Precision;
use motes_cpu::Cpu;

fn errors(name: &str) -> [f64; 2] {
    let workload = Workload::named(name, 100_000).unwrap();
    workload.errors(&mut Cpu::new(Precision::F32, workload.dimensions, &Default::default()).unwrap())
}

#[test]
fn gravity_with_and_without_a_stray() {
    for name in ["ring", "sphere", "ring-stray", "sphere-stray"] {
        let [median, tail] = errors(name);
        assert!(median <= 1e-3 && tail <= 1.5e-2, "{name}: median {median}, 99th percentile {tail}");
    }
}

#[test]
fn a_neutral_plasma() {
    for (name, most) in [("ring-plasma", 2e-3), ("sphere-plasma", 8e-3)] {
        let [median, tail] = errors(name);
        assert!(median <= most && tail <= 10.0 * most, "{name}: median {median}, 99th percentile {tail}");
    }
}
