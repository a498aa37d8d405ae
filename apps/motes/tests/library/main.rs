//! Scenes, simulations and measurements, through the public API.

mod api;
mod boxes;
mod builtins;
mod columns;
mod declared;
mod diagnostics;
mod docs;
mod editor;
mod edits;
mod energy_watch;
mod formulas;
mod friction;
mod galaxies;
mod generators;
mod kepler;
mod layers;
mod long_rows;
mod magnetic;
mod measurements;
mod orbits;
mod pairs;
mod radau;
mod range;
#[path = "../samples/mod.rs"]
mod samples;
mod scene_files;
mod simulation;
mod solids;
mod solvers;
mod touches;
mod tracers;
mod verify;
mod walls;
mod warnings;
mod wisdom_holman;
mod worlds;

use motes::{BackendKind, ErrorKind, Scene, Simulation, State};

fn scene(text: &str) -> Scene {
    Scene::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The message with which a scene is refused.
fn refusal(text: &str) -> String {
    let Err(error) = Scene::parse(text) else { panic!("accepted:\n{text}") };
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

/// The same scene on each backend. It is in `f32`.
fn on_each_backend(scene: &Scene) -> impl Iterator<Item = Simulation> {
    BackendKind::ALL.iter().map(|&backend| Simulation::builder(scene).backend(backend).build().unwrap())
}

fn last_state(scene: &Scene) -> State {
    let mut simulation = Simulation::new(scene).unwrap();
    simulation.step(scene.steps()).unwrap();
    simulation.state().unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
