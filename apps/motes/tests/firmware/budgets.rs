//! What firmware costs in RAM, flash and instructions, from images that step and draw one scene.

use std::collections::HashMap;

use motes::Simulation;
use motes::firmware::BoardScene;

use crate::catalog::measured;
use crate::emulator::{M0, M4F, Processor, RISC_V, measure};

const KB: u64 = 1024;

/// The image must also have done the work: its hash is the CPU backend's.
fn cost(name: &str, processor: Processor) -> HashMap<String, u64> {
    let cost = measure(name, processor, &[]);
    let scene = measured().into_iter().find(|scene| scene.name() == name).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(cost["steps"]).unwrap();
    assert_eq!(cost["hash"], simulation.state().unwrap().hash().0, "{name}");
    let board = BoardScene::new(&scene).unwrap();
    let estimate = board.cost(processor.chip, "240x240".parse().unwrap()).unwrap();
    let ratio =
        estimate.frames_per_second * processor.chip.seconds(cost["frame"] as f64, cost["sent"] as f64);
    assert!((0.67..1.5).contains(&ratio), "{name} on {processor:?} was to cost {estimate:?}: {cost:?}");
    let predicted = board.ram() as u64;
    assert!(predicted.abs_diff(cost["statics"]) <= 32, "{name} was to take {predicted} bytes: {cost:?}");
    assert!(cost["data"] <= 16, "the first values of the statics take flash: {cost:?}");
    cost
}

#[test]
fn the_ring_of_256_fits_64_kb_of_ram_and_of_flash() {
    let cost = cost("ring-256", M4F);
    assert!(cost["statics"] + cost["stack"] <= 64 * KB && cost["flash"] <= 64 * KB, "{cost:?}");
}

#[test]
fn the_swarm_fits_4_kb_of_ram() {
    for target in [M4F, M0] {
        let cost = cost("swarm", target);
        assert!(cost["statics"] + cost["stack"] <= 4 * KB, "{target:?}: {cost:?}");
    }
}

#[test]
fn the_pile_takes_at_most_600_instructions_a_body_and_110_000_a_picture() {
    let on_m4f = cost("pile", M4F);
    assert!(on_m4f["steps"] == 900 && on_m4f["step"] <= 600 * 30 && on_m4f["draw"] <= 110_000, "{on_m4f:?}");
    assert!(cost("pile", RISC_V)["step"] > 4 * on_m4f["step"], "software's floating point is dearer");
}

#[test]
fn a_pair_takes_at_most_45_instructions_with_the_rest_of_the_step_included() {
    let cost = cost("pairs", M4F);
    assert!((20..=45).contains(&cost["step"].div_ceil(256 * 256)), "{cost:?}");
}

#[test]
fn an_image_pays_only_for_what_its_scene_uses() {
    // Each has the same number of bodies as the one before, and more features.
    let [pairs, ring, pyramid] = ["pairs", "ring-256", "ring-256-pyramid"].map(|name| cost(name, M4F));
    for (less, more) in [(&pairs, &ring), (&ring, &pyramid)] {
        assert!(less["flash"] + 2 * KB < more["flash"], "{less:?} {more:?}");
        assert!(less["statics"] + 2 * KB < more["statics"], "{less:?} {more:?}");
    }
}

#[test]
fn parameters_are_not_rounded_in_software_for_each_body() {
    for name in ["ring-256", "ring-256-pyramid"] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let routine = format!("{:#x}+1", measure(name, M4F, &[])["rounding"]);
        let cost = measure(
            name,
            M4F,
            &["-d", "exec,nochain", "-dfilter", &routine, "-D", log.path().to_str().unwrap()],
        );
        let calls =
            std::fs::read_to_string(log).unwrap().lines().filter(|line| line.starts_with("Trace")).count();
        let per_step = calls as u64 / cost["steps"];
        assert!((1..32).contains(&per_step), "{name} rounds {per_step} times a step");
    }
}
