//! Worlds large enough for the CPU backend to share every stage between threads, against the scalar reference.

use motes::{BackendKind, Hardware, Instructions, Scene, Simulation, verify};

fn assert_the_cpu_agrees(scene: &str, steps: u64) {
    let scene = Scene::parse(scene).unwrap();
    let on = |hardware: Hardware| Simulation::builder(&scene).hardware(hardware).build().unwrap();
    let mut simulations = vec![on(BackendKind::Embedded.into())];
    for (instructions, threads) in Instructions::available().into_iter().zip([2, 5, 1]) {
        let mut hardware = Hardware::default();
        (hardware.threads, hardware.instructions) = (Some(threads), Some(instructions));
        simulations.push(on(hardware));
    }
    assert_eq!(verify(&mut simulations, steps).unwrap(), None);
}

#[test]
fn a_ring_with_a_stray_and_a_clump() {
    let scene = r#"
        dt = 0.002
        bodies = [
            { shape = "ring", count = 7990, total_mass = 0.12, cover = 0.3, orbit = 1, dispersion = 0.02 },
            { shape = "disc", count = 201, outer = 1e-5, total_mass = 0.001 },
            { rows = [{ x = -2e6 }] },
        ]
        forces = [
            { type = "gravity", softening = { type = "plummer", length = 0.004 } },
            { type = "contact", stiffness = 5000, damping = 30 },
        ]"#;
    assert_the_cpu_agrees(scene, 2);
}

#[test]
fn slow_grains_of_many_sizes_outlive_their_neighbour_lists() {
    let scene = r#"
        dimensions = 3
        dt = 0.001
        bodies = [
            { shape = "lattice", count = 4000, min = [-9, -9, -9], max = [7, 7, 7], radius = 0.45, dispersion = 3 },
            { shape = "ball", count = 300, outer = 6, radius = 0.1, mass = 0.1 },
            { rows = [{ x = 51.9, radius = 45, mass = 1e6, vx = -5 }] },
        ]
        forces = [{ type = "contact", stiffness = 1000, damping = 20 }]"#;
    assert_the_cpu_agrees(scene, 30);
}

#[test]
fn a_gas_of_slow_discs_outlives_its_short_lists() {
    let scene = r#"
        dt = 0.002
        bodies = [{ shape = "lattice", count = 2116, min = [0, 0], max = [53, 53], radius = 0.5, dispersion = 1 }]
        forces = [{ type = "contact", stiffness = 1e4 }]"#;
    assert_the_cpu_agrees(scene, 150);
}

#[test]
fn bodies_escape_from_every_block() {
    let scene = r#"
        dt = 0.05
        precision = "f64"
        bodies = [{ shape = "disc", count = 5000, cover = 0.3, dispersion = 1 }]
        forces = [{ type = "contact", stiffness = 10 }]
        escape = { radius = 1.1 }"#;
    assert_the_cpu_agrees(scene, 60);
}

#[test]
fn a_table_of_128_buckets_with_one_grain_100_times_larger() {
    let scene = r#"
        dt = 0.01
        bodies = [
            { shape = "box", count = 63, min = [-110, -105], max = [-100, -95], radius = 0.5, dispersion = 9 },
            { rows = [{ x = -50.5, y = -100, radius = 50 }] },
        ]
        forces = [{ type = "contact", stiffness = 100 }, { type = "leash", at = [-105, -100], radius = 1, stiffness = 9 }]"#;
    assert_the_cpu_agrees(scene, 300);
}
