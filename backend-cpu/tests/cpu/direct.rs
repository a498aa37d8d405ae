//! The direct sum by strips gives the bits of a plain loop over sources in id order.

use motes_core::glam::DVec3;
use motes_core::{
    Backend, Body, Floor, Force, Mutual, Plummer, Progress, Real, Record, Rules, Softening, Solver, Spline,
    Vector,
};
use motes_cpu::{Cpu, Instructions, Options};

use crate::dice::Dice;

/// Many coordinates are zero, so some bodies share an axis or a point. Only the first 300 differ in mass, so later
/// strips take the path for weights that are alike.
fn scatter(count: u32) -> Vec<Body> {
    let dice = &mut Dice(count.into());
    let body = |id| {
        let mut body = Body::at([(); 3].map(|()| dice.signed(0.01, 10.0)).into());
        (body.id, body.mass, body.charge) = (id, dice.power(0.1, 10.0), dice.signed(0.1, 10.0));
        body.mass = if id < 300 { body.mass } else { 0.7 };
        body
    };
    (0..count).map(body).collect()
}

fn bits(force: DVec3) -> [u64; 3] {
    (force + 0.0).to_array().map(f64::to_bits)
}

fn agrees<T: Real, const D: usize>(count: u32, threads: usize, mut force: Mutual, softening: Softening) {
    (force.softening, force.solver) = (softening, Solver::Direct);
    let bodies = scatter(count);
    let records: Vec<Record<T, D>> = bodies.iter().map(Record::from).collect();
    let amount = |body: &Record<T, D>| force.amount(body.mass, body.charge);
    let plain = |target: &Record<T, D>| {
        let field = records.iter().fold(Vector::ZERO, |sum, source| {
            sum + Mutual::pull(&softening, target.position, source.position, force.weight(amount(source)))
        });
        bits(Mutual::force(field, amount(target)).into())
    };
    let expected: Vec<_> = records.iter().map(plain).collect();
    for instructions in Instructions::available() {
        let mut options = Options::default();
        (options.threads, options.instructions) = (Some(threads), Some(instructions));
        let (cpu, mut found) = (&mut Cpu::new(T::PRECISION, D, &options).unwrap(), Vec::new());
        cpu.load(Progress::start(count), &bodies).unwrap();
        cpu.forces(&Rules::new(1.0, &[Force::Mutual(force)]), &(), &mut |force| found.push(bits(force)))
            .unwrap();
        assert!(found == expected, "{count} bodies, {softening:?}, {instructions}");
    }
}

#[test]
fn every_softening_with_whole_and_broken_strips() {
    let softenings = [
        (512, Softening::None),
        (769, Softening::Floor(Floor::new(0.1, Some(3.0)))),
        (1023, Softening::Plummer(Plummer::new(0.1))),
        (1100, Softening::Spline(Spline::new(2.0))),
    ];
    for (count, softening) in softenings {
        agrees::<f32, 2>(count, 1, Mutual::gravity(1.0), softening);
        agrees::<f32, 3>(count, 1, Mutual::coulomb(2.0), softening);
        agrees::<f64, 2>(count, 1, Mutual::coulomb(2.0), softening);
        agrees::<f64, 3>(count, 1, Mutual::gravity(1.0), softening);
    }
}

#[test]
fn threads_sweep_strips_one_behind_another() {
    agrees::<f32, 3>(2100, 2, Mutual::gravity(1.0), Softening::None);
    agrees::<f32, 2>(5200, 5, Mutual::coulomb(1.0), Softening::Plummer(Plummer::new(0.1)));
}
