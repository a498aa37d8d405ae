//! No subnormal shapes a trajectory. Random scenes in extreme units, with components many orders of magnitude
//! apart, give the same bits in `f32` and in a number type that flushes subnormals, as a graphics card may.

use std::ops::Range;

use motes::{ForceLaw, Number, Particle, Real, Scene, Simulation, Vector, verify};
use motes_contracts::flushing::Flushing;
use motes_embedded::HeapWorld;
use motes_embedded::motes_core::subnormal::Flushed;

use super::{scene, seeds};

/// A program's own force, written with no thought for subnormals: it goes through a product far under any force.
#[derive(Clone, Copy)]
struct Careless(f64);

impl ForceLaw for Careless {
    const NAME: &'static str = "careless";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, _time: N) -> Vector<N, D> {
        body.velocity * N::constant(1e-20) * body.mass * N::parameter(-1e20 * self.0)
    }
}

fn open<T: Real>(scene: &Scene, name: &'static str, custom: Careless) -> Simulation<Careless> {
    let (builder, room) =
        (Simulation::builder(scene).custom_forces(custom), 2 * scene.state().bodies.len() + 200);
    let simulation = match scene.state().dimensions {
        2 => builder.build_on(name, HeapWorld::<T, 2>::with_capacity(room)),
        _ => builder.build_on(name, HeapWorld::<T, 3>::with_capacity(room)),
    };
    simulation.unwrap()
}

/// How the two number types first differ, if they do.
fn difference(scene: &Scene, custom: Careless) -> Option<String> {
    let mut pair = [open::<f32>(scene, "keeping", custom), open::<Flushing>(scene, "flushing", custom)];
    for _ in 0..scene.steps() {
        match pair.each_mut().map(|simulation| simulation.step(1)) {
            [Ok(()), Ok(())] => {}
            [keeping, flushing] => {
                return (keeping != flushing).then(|| format!("{keeping:?}, {flushing:?}"));
            }
        }
        if let Some(difference) = verify(&mut pair, 0).unwrap() {
            return Some(difference.to_string());
        }
    }
    None
}

#[test]
fn flushing_subnormals_changes_no_random_scene() {
    hunt(0..500, scene::write_faint);
}

#[test]
fn nor_any_that_the_multipole_solver_sums() {
    hunt(0..16, |seed| scene::write_throng(seed, false, true));
}

#[test]
fn nor_any_under_wisdom_holman() {
    hunt(0..100, |seed| scene::write_orbits(seed, seed, false, true));
}

#[test]
fn nor_any_with_friction_walls_or_a_box() {
    hunt(0..200, |seed| scene::write_granular(seed, seed, false, true));
}

#[test]
fn nor_any_with_formulas() {
    hunt(0..400, |seed| scene::write_formulas(seed, seed, false, true));
}

fn hunt(usual: Range<u64>, write: fn(u64) -> String) {
    let (seeds, mut run, mut failures) = (seeds(usual), 0, Vec::new());
    for seed in seeds.clone() {
        let text = write(seed);
        // Those past the edge of the stated range are refused.
        let Ok(scene) = Scene::parse(&text) else { continue };
        run += 1;
        let rate = if seed % 4 == 0 { 0.1 / scene.settings().dt } else { 0.0 };
        if let Some(difference) = difference(&scene, Careless(rate)) {
            if failures.is_empty() {
                println!("# The scene of seed {seed}\n{text}");
            }
            failures.push(format!("seed {seed}: {difference}"));
        }
    }
    assert!(failures.is_empty(), "of {run}:\n{}", failures.join("\n"));
    assert!(run > seeds.count() / 5, "only {run} scenes were within the range");
}

#[test]
fn the_flushing_type_flushes() {
    fn lifted<N: Number>() -> N {
        N::constant(1e-20) * N::constant(1e-20) * N::constant(1e30)
    }
    assert!(lifted::<f32>() > 0.0 && lifted::<Flushing>() == Flushing::ZERO);
}

#[test]
fn a_law_may_invert_a_huge_number() {
    for power in 0..2500 {
        let huge = (100.0 + f64::from(power) / 100.0).exp2();
        let [keeping, flushing] = [
            Flushed::<f32>::constant(huge).inverse().0.to_f64(),
            Flushed::<Flushing>::constant(huge).inverse().0.to_f64(),
        ];
        assert!(keeping == flushing && (keeping * huge - 1.0).abs() < 3e-7, "{huge:e}");
    }
}
