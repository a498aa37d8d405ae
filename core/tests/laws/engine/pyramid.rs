use motes_core::{Body, Floor, Force, Mutual, Plummer, Rules, Softening, Solver, Spline};

use crate::dice::random;
use crate::world::{World, body};

fn cloud(seed: u64, count: usize, center: f64, width: f64) -> Vec<Body> {
    let mut random = random(seed);
    let mut next = || {
        body([(); 3].map(|()| center + width * random()), |body| {
            (body.mass, body.charge) = (10f64.powf(random()), random())
        })
    };
    (0..count).map(|_| next()).collect()
}

/// The median and the 99th percentile of the relative error, against an `f64` direct sum on the same positions.
fn errors<const D: usize>(bodies: &[Body], mut force: Mutual) -> [f64; 2] {
    let world = World::<f32, D>::new(bodies);
    let rounded: Vec<Body> = world.bodies.iter().map(Body::from).collect();
    force.solver = Solver::Direct;
    let exact = World::<f64, D>::new(&rounded).forces(&Rules::new(1.0, &[Force::Mutual(force)]));
    force.solver = Solver::Pyramid;
    let found = world.forces(&Rules::new(1.0, &[Force::Mutual(force)]));
    let mut errors: Vec<f64> =
        found.iter().zip(exact).map(|(found, exact)| found.distance(exact) / exact.length()).collect();
    errors.sort_by(f64::total_cmp);
    [errors[errors.len() / 2], errors[errors.len() * 99 / 100]]
}

fn assert_accurate(bodies: &[Body], softening: Softening) {
    let mut gravity = Mutual::gravity(1.0);
    gravity.softening = softening;
    for [median, tail] in [errors::<2>(bodies, gravity), errors::<3>(bodies, gravity)] {
        assert!(median < 1e-3 && tail < 1.5e-2, "{softening:?}: median {median}, 99th percentile {tail}");
    }
}

#[test]
fn every_softening_is_accurate_with_unequal_masses() {
    let bodies = cloud(1, 2000, 0.0, 1.0);
    assert_accurate(&bodies, Softening::None);
    for length in [0.02, 0.7] {
        assert_accurate(&bodies, Softening::Plummer(Plummer::new(length)));
        assert_accurate(&bodies, Softening::Spline(Spline::new(length)));
    }
    assert_accurate(&bodies, Softening::Floor(Floor::new(0.1, None)));
}

#[test]
fn strays_on_either_side_cost_no_accuracy() {
    for sides in [&[1.0][..], &[-1.0], &[1.0, -1.0]] {
        let mut bodies = cloud(2, 1500, 0.0, 1.0);
        bodies.extend(sides.iter().map(|side| body([2e6 * side; 3], |_| ())));
        assert_accurate(&bodies, Softening::None);
    }
}

#[test]
fn clumps_within_clumps_and_coincident_bodies_cost_no_accuracy() {
    let clumps = [(0.0, 1.0), (0.0, 1e-3), (0.0, 1e-6), (0.5, 0.0)];
    let bodies: Vec<Body> =
        (1..).zip(clumps).flat_map(|(seed, (center, width))| cloud(seed, 400, center, width)).collect();
    assert_accurate(&bodies, Softening::None);
    assert_accurate(&bodies, Softening::Plummer(Plummer::new(0.01)));
}

#[test]
fn the_error_falls_with_the_cube_of_theta_for_either_sign() {
    let bodies = cloud(3, 3000, 0.0, 1.0);
    for mut force in [Mutual::gravity(1.0), Mutual::coulomb(1.0)] {
        force.softening = Softening::Plummer(Plummer::new(0.1));
        let [coarse, fine] = [0.4, 0.2].map(|theta| {
            force.theta = Some(theta);
            errors::<2>(&bodies, force)[0]
        });
        assert!(coarse / fine > 7.0, "{coarse} fell only to {fine}");
    }
}

#[test]
fn the_ends_of_the_range_are_as_accurate_as_the_middle() {
    for (length, mass) in [(1e-6, 1e-12), (1e-4, 1e6), (1e9, 1e12), (1e3, 1e-6)] {
        let mut bodies = cloud(4, 800, 0.0, length);
        bodies.iter_mut().for_each(|body| body.mass *= mass);
        assert_accurate(&bodies, Softening::Plummer(Plummer::new(0.01 * length)));
    }
}
