//! The multipole solver gives the bits of the core's, which shares no lists and no distances.

use motes_core::glam::DVec3;
use motes_core::multipole::MOST_TERMS;
use motes_core::scalar::{self, Keyed, Pole, Scratch};
use motes_core::{
    Backend, Body, Floor, Force, Mutual, Plummer, Progress, Real, Record, Rules, Softening, Solver, Spline,
    Vector,
};
use motes_cpu::{Cpu, Instructions, Options};

use crate::dice::Dice;

/// Clumps of many sizes, in which bodies share axes and points. A third have one mass, and a few outweigh the rest.
fn lumpy(count: u32) -> Vec<Body> {
    let dice = &mut Dice(count.into());
    let body = |id: u32| {
        let mut body = Body::at([(); 3].map(|()| dice.signed(0.01, 10.0)).into());
        body.position = body.position * 0.03f64.powi(id as i32 % 3) + DVec3::X * f64::from(id % 3);
        (body.id, body.mass, body.charge) = (id, dice.power(0.1, 10.0), dice.signed(0.1, 10.0));
        match (id % 3, id % 401) {
            (_, 7) => (body.mass, body.charge) = (1e5 * body.mass, 1e5 * body.charge),
            (2, _) => body.mass = 0.7,
            _ => {}
        }
        body
    };
    (0..count).map(body).collect()
}

fn agrees<T: Real, const D: usize>(bodies: &[Body], mut force: Mutual, softening: Softening, tolerance: f64) {
    (force.solver, force.softening, force.tolerance) = (Solver::Multipole, softening, tolerance);
    let (forces, count) = ([Force::Mutual(force)], bodies.len());
    let rules = Rules::new(1.0, &forces);
    let records: Vec<Record<T, D>> = bodies.iter().map(Record::from).collect();
    let scratch = &mut Scratch {
        sums: &mut vec![Vector::ZERO; count],
        order: &mut vec![Keyed::EMPTY; count],
        poles: &mut vec![Pole::BLANK; count],
        terms: &mut vec![T::ZERO; count * MOST_TERMS],
        ..Scratch::default()
    };
    let bits = |force: DVec3| force.to_array().map(f64::to_bits);
    let expected = scalar::net_forces(0, &records, scratch, &rules, &()).unwrap();
    let expected: Vec<_> = expected.iter().map(|&force| bits(force.into())).collect();
    for (instructions, threads) in Instructions::available().into_iter().flat_map(|set| [(set, 1), (set, 5)])
    {
        let mut options = Options::default();
        (options.threads, options.instructions) = (Some(threads), Some(instructions));
        let (cpu, mut found) = (&mut Cpu::new(T::PRECISION, D, &options).unwrap(), Vec::new());
        cpu.load(Progress::start(count as u32), bodies).unwrap();
        cpu.forces(&rules, &(), &mut |force| found.push(bits(force))).unwrap();
        assert!(found == expected, "{force:?} in {D}D, {instructions}, {threads} threads");
    }
}

#[test]
fn every_softening_and_order() {
    let cases = [
        (2049, Softening::None, 1e-2),
        (2300, Softening::Floor(Floor::new(0.01, Some(3.0))), 1e-3),
        (4500, Softening::Plummer(Plummer::new(0.01)), 1e-4),
        (2500, Softening::Spline(Spline::new(0.2)), 1e-5),
    ];
    for (count, softening, tolerance) in cases {
        let bodies = lumpy(count);
        agrees::<f32, 2>(&bodies, Mutual::coulomb(1.0), softening, tolerance);
        agrees::<f32, 3>(&bodies, Mutual::gravity(2.0), softening, tolerance);
        agrees::<f64, 2>(&bodies, Mutual::gravity(-2.0), softening, tolerance);
        agrees::<f64, 3>(&bodies, Mutual::coulomb(1.0), softening, tolerance);
    }
}

#[test]
fn a_lattice_ties_every_size_and_a_point_has_none() {
    let mut bodies = lumpy(4096);
    for body in &mut bodies {
        body.position = DVec3::from([0, 4, 8].map(|shift| f64::from(body.id >> shift & 15)));
        body.mass = 1.0;
    }
    agrees::<f32, 3>(&bodies, Mutual::gravity(1.0), Softening::None, 1e-3);
    agrees::<f32, 2>(&bodies, Mutual::gravity(1.0), Softening::None, 1e-3);
    bodies.iter_mut().for_each(|body| body.position = DVec3::ONE);
    agrees::<f32, 3>(&bodies, Mutual::gravity(1.0), Softening::None, 1e-3);
}
