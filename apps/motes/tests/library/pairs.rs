//! Forces of pairs, against brute force and conserved quantities.

use motes::glam::DVec3;
use motes::{BackendKind, Body, Number, Pair, PairLaw, Pairwise, Scene, Simulation, measure};

use crate::{assert_near, assert_says, last_state, refusal, scene};

const SIDE: f64 = 12.0;

/// Two kinds of atom in a periodic box, and some tracers.
fn gas(precision: &str, forces: &str) -> Scene {
    scene(&format!(
        r#"dimensions = 3
        precision = {precision:?}
        integrator = "leapfrog"
        dt = 0.004
        steps = 250
        bodies = [
            {{ shape = "lattice", count = 256, min = [0, 0, 0], max = [6, 12, 12], jitter = 0.2, dispersion = 1, charge = 1 }},
            {{ shape = "lattice", count = 256, min = [6, 0, 0], max = [12, 12, 12], mass = 2, charge = -1, kind = 1 }},
            {{ shape = "box", count = 5, min = [0, 0, 0], max = [12, 12, 12], tracer = true, charge = 1 }},
        ]
        forces = [{forces}]
        boundary = {{ type = "periodic", min = [0, 0, 0], max = [12, 12, 12] }}"#
    ))
}

/// The force on each body, given the repulsion between two, of which the first has the lower id.
fn by_brute_force(bodies: &[Body], cutoff: f64, repulsion: impl Fn(&Body, &Body, f64) -> f64) -> Vec<DVec3> {
    let mut forces = vec![DVec3::ZERO; bodies.len()];
    for (first, a) in bodies.iter().enumerate() {
        for (second, b) in bodies.iter().enumerate().skip(first + 1).filter(|(_, b)| !a.tracer && !b.tracer) {
            let offset = b.position - a.position;
            let (along, distance) = (offset - SIDE * (offset / SIDE).round()).normalize_and_length();
            let force = along * if distance < cutoff { repulsion(a, b, distance) } else { 0.0 };
            (forces[first], forces[second]) = (forces[first] - force, forces[second] + force);
        }
    }
    forces
}

#[track_caller]
fn assert_alike(found: &[DVec3], expected: &[DVec3], tolerance: f64) {
    assert!(expected.iter().any(|force| force.length() > 0.1));
    found
        .iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found.distance(*expected), 0.0, tolerance));
}

#[test]
fn the_lists_miss_no_pair_as_the_bodies_move() {
    let pair =
        r#"{ type = "pair", potential = "(mass1 + 3 * kind2) * r^-9 + charge1 * charge2 / r", cutoff = 3 }"#;
    let mut simulation = Simulation::new(&gas("f64", pair)).unwrap();
    for _ in 0..12 {
        simulation.step(9).unwrap();
        let expected = by_brute_force(&simulation.state().unwrap().bodies, 3.0, |a, b, r| {
            9.0 * (a.mass + 3.0 * f64::from(b.kind)) * r.powi(-10) + a.charge * b.charge / (r * r)
        });
        assert_alike(&simulation.net_forces().unwrap(), &expected, 1e-10);
    }
}

#[test]
fn energy_and_momentum_are_kept() {
    let scene = gas("f64", r#"{ type = "pair", potential = "4 * (r^-12 - r^-6)", cutoff = 2.5 }"#);
    let (start, end) = (scene.state(), last_state(&scene));
    let released =
        measure::potential_energy(start, &scene.rules()) - measure::potential_energy(&end, &scene.rules());
    assert!(released.abs() > 20.0, "{released}");
    assert_near(measure::kinetic_energy(&end) - measure::kinetic_energy(start), released, 0.2);
    assert_near(measure::momentum(&end).distance(measure::momentum(start)), 0.0, 1e-10);
}

#[derive(Clone, Copy)]
struct Screened {
    cutoff: f64,
}

impl PairLaw for Screened {
    const NAME: &'static str = "screened";

    fn cutoff(&self) -> f64 {
        self.cutoff
    }

    fn repulsion<N: Number>(&self, pair: &Pair<N>, _time: N) -> N {
        (pair.charge[0] + pair.kind[1] + pair.distance().logarithm()) * (-pair.distance()).exponential()
    }
}

#[test]
fn laws_in_rust_run_on_every_backend() {
    let scene = gas("f32", "");
    let laws = (Pairwise(Screened { cutoff: 2.0 }), ((), Pairwise(Screened { cutoff: 3.1 })));
    let expected = by_brute_force(&scene.state().bodies, 3.1, |a, b, r| {
        (a.charge + f64::from(b.kind) + r.ln()) * (-r).exp() * if r < 2.0 { 2.0 } else { 1.0 }
    });
    let hashes = BackendKind::ALL.iter().map(|&backend| {
        let mut simulation =
            Simulation::builder(&scene).custom_forces(laws).backend(backend).build().unwrap();
        assert_alike(&simulation.net_forces().unwrap(), &expected, 1e-4);
        simulation.step(20).unwrap();
        let hash = simulation.hash().unwrap();
        simulation.custom_forces_mut().0.0.cutoff = 6.5;
        assert_says(&simulation.step(1).unwrap_err().to_string(), &["cutoff", "half the box"]);
        hash
    });
    assert!(Vec::from_iter(hashes).windows(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn what_a_cutoff_cannot_work_with_is_refused() {
    let pair = "dt = 1\nforces = [{ type = \"pair\", potential = \"r\", cutoff = 3 }]\n";
    let small_box = "boundary = { type = \"periodic\", min = [0, 0], max = [5, 9] }";
    assert_says(&refusal(&format!("{pair}{small_box}")), &["forces.0.cutoff", "half the box"]);
    assert_says(
        &refusal(&format!("{pair}integrator = \"radau\"\nprecision = \"f64\"")),
        &["forces.0", "radau"],
    );
}

#[test]
fn a_body_so_far_away_that_its_cell_wraps_round_hides_no_pair() {
    for far in [-1e30, 1e30, -1e17, 1e17] {
        let rows: String =
            (-8..8).map(|place| format!("{{ x = {}, y = 0.1 }}, ", 0.6 * f64::from(place))).collect();
        let scene = scene(&format!(
            "dt = 1e-3\nprecision = 'f64'\nbodies = [{{ rows = [{{ x = {far:e}, y = 0.1 }}, {rows}] }}]
            forces = [{{ type = 'pair', potential = '-r', cutoff = 0.9 }}]"
        ));
        let forces = Simulation::new(&scene).unwrap().net_forces().unwrap();
        // Only the ends of the row lack a neighbour's push.
        let mut expected = [DVec3::ZERO; 17];
        (expected[1], expected[16]) = (DVec3::NEG_X, DVec3::X);
        assert_alike(&forces, &expected, 1e-12);
    }
}
