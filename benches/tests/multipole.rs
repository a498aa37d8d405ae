//! The multipole solver keeps to its tolerance, against a direct sum in `f64`, and conserves momentum.

use motes_benches::Workload;
use motes_core::glam::DVec3;
use motes_core::{Backend, Floor, Plummer, Precision, Softening, Spline};
use motes_cpu::Cpu;

const BODIES: usize = 20_000;

fn open(name: &str, tolerance: f64) -> (Workload, Cpu) {
    let mut workload = Workload::named(&format!("multipole-{name}"), BODIES).unwrap();
    workload.mutual().tolerance = tolerance;
    let precision = if tolerance < 1e-5 { Precision::F64 } else { Precision::F32 };
    let cpu = Cpu::new(precision, workload.dimensions, &Default::default()).unwrap();
    (workload, cpu)
}

fn median(name: &str, tolerance: f64) -> f64 {
    let (workload, mut cpu) = open(name, tolerance);
    workload.errors(&mut cpu)[0]
}

#[test]
fn every_tolerance_holds_on_smooth_worlds_and_within_twice_on_lumpy_ones() {
    for tolerance in [1e-2, 3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6] {
        for (name, leeway) in
            [("sphere", 1.0), ("ring", 1.0), ("ring-3d", 1.0), ("clumps", 2.0), ("clumps-remote", 2.0)]
        {
            let median = median(name, tolerance);
            // An error far under the tolerance would be time wasted.
            assert!(
                (tolerance / (30.0 * leeway * leeway)..=tolerance * leeway).contains(&median),
                "{name} at {tolerance}: {median}"
            );
        }
    }
}

#[test]
fn a_neutral_plasma() {
    for name in ["ring-plasma", "sphere-plasma"] {
        let median = median(name, 1e-3);
        assert!(median <= 2e-3, "{name}: {median}");
    }
}

#[test]
fn every_softening_from_under_the_spacing_to_the_size_of_the_world() {
    for (name, length) in [("sphere", 0.02), ("sphere", 0.3), ("sphere", 3.0), ("ring", 0.01), ("ring", 0.2)]
    {
        let softenings = [
            Softening::None,
            Softening::Plummer(Plummer::new(length)),
            Softening::Spline(Spline::new(length)),
            Softening::Floor(Floor::new(length, None)),
            Softening::Floor(Floor::new(0.1 * length, Some(length))),
        ];
        for (softening, tolerance) in softenings.into_iter().flat_map(|law| [(law, 1e-3), (law, 3e-5)]) {
            let (mut workload, mut cpu) = open(name, tolerance);
            workload.mutual().softening = softening;
            let [median, _] = workload.errors(&mut cpu);
            // Wide softening weakens the field more than it does the errors.
            let leeway = if length > 0.1 { 2.0 } else { 1.0 };
            assert!(median <= leeway * tolerance, "{name}, {softening:?} at {tolerance}: {median}");
        }
    }
}

#[test]
fn the_net_force_is_lost_in_rounding() {
    for name in ["sphere", "ring", "clumps", "sphere-remote", "sphere-plasma"] {
        let (workload, mut cpu) = open(name, 1e-2);
        let (mut net, mut gross) = (DVec3::ZERO, 0.0);
        workload.load(&mut cpu);
        cpu.forces(&workload.rules(), &(), &mut |force| (net, gross) = (net + force, gross + force.length()))
            .unwrap();
        assert!(net.length() < 2e-7 * gross, "{name}: {:e}", net.length() / gross);
    }
}
