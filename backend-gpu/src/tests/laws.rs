//! Every force, softening, solver, integrator and dimension gives the core's bits.

use motes_core::{
    Arena, Attractor, Contact, Drag, Electric, Floor, ForceLaw, Gas, Integrator, Leash, Number, Particle,
    Shape, Spline, Weight, Wind,
};

use super::*;
use crate::law::{Float, Law};

const SOFTENINGS: [Softening; 4] = [
    Softening::None,
    Softening::Floor(Floor::new(0.1, Some(1.0))),
    Softening::Plummer(Plummer::new(0.05)),
    Softening::Spline(Spline::new(0.4)),
];
const BOX: Shape = Shape::Box { min: DVec3::splat(-1.0), max: DVec3::new(1.0, 1.1, 1.2) };
const BALL: Shape = Shape::Ball { center: DVec3::new(0.1, 0.0, 0.0), radius: 1.3 };

fn local_forces<const D: usize>() {
    let mut forces = vec![
        Force::Wind(Wind::new(DVec3::new(0.001, 0.0, -0.002))),
        Force::Weight(Weight::new(DVec3::new(0.0, -1.0, 0.1))),
        Force::Electric(Electric::new(DVec3::new(2.0, 1.0, 0.5))),
        Force::Leash(Leash::new(0.8, 3.0)),
        Force::Drag(Drag::new(0.1)),
        Force::Gas(Gas::new(0.3, 1.0, 0.05)),
    ];
    for (x, softening) in [2.0, 0.3, -0.2, 0.0].into_iter().zip(SOFTENINGS) {
        let mut attractor = Attractor::new(DVec3::X * x, 0.3);
        attractor.softening = softening;
        forces.push(Force::Attractor(attractor));
    }
    let mut twins = Twins::<D>::new(&cloud(100, 0.02));
    for (integrator, shape) in [(Integrator::Euler, BOX), (Integrator::Leapfrog, BALL)] {
        let mut rules = Rules::new(0.01, &forces);
        let mut arena = Arena::new(shape);
        arena.restitution = 0.8;
        (rules.integrator, rules.arena) = (integrator, Some(arena));
        twins.step(&rules, 300);
    }
}

#[test]
fn local_forces_and_reflecting_walls_match() {
    local_forces::<2>();
    local_forces::<3>();
}

/// Each softening meets each solver and each dimension, with gravity in one and charge in the other.
fn mutual_forces<const D: usize>(solver: Solver) {
    for (index, softening) in SOFTENINGS.into_iter().enumerate() {
        let force = if (index + D).is_multiple_of(2) { Mutual::gravity(0.7) } else { Mutual::coulomb(3.0) };
        let forces = [Force::Mutual(solved(force, solver, softening))];
        Twins::<D>::new(&cloud(300, 0.0)).step(&Rules::new(0.01, &forces), 6);
    }
}

#[test]
fn direct_sums_match() {
    mutual_forces::<2>(Solver::Direct);
    mutual_forces::<3>(Solver::Direct);
}

#[test]
fn pyramid_sums_match() {
    mutual_forces::<2>(Solver::Pyramid);
    mutual_forces::<3>(Solver::Pyramid);
}

#[test]
fn a_chaotic_mix_of_forces_matches_in_the_scenes_order() {
    fn run<const D: usize>(shape: Shape, sticky: bool) {
        let mut contact = Contact::new(400.0, 4.0);
        contact.sticky = sticky;
        let drag = Force::Drag(Drag::new(0.01));
        let forces = [drag, gravity(Solver::Auto), Force::Contact(contact), drag];
        let mut rules = Rules::new(0.005, &forces);
        rules.arena = Some(Arena::new(shape));
        let mut twins = Twins::<D>::new(&cloud(70, 0.08));
        twins.step(&rules, 400);

        let mut sums = Vec::new();
        twins.gpu.forces(&rules, &(), &mut |sum| sums.push(sum)).unwrap();
        with_scratch(70, |scratch| {
            let expected = scalar::net_forces(400, &twins.records, scratch, &rules, &()).unwrap();
            assert_eq!(sums, expected.iter().map(|&sum| sum.into()).collect::<Vec<DVec3>>());
        });
        twins.step(&rules, 1);
    }
    run::<2>(BOX, true);
    run::<3>(BALL, false);
}

/// Without the flush, these velocities become subnormal, which some drivers keep and others drop.
#[test]
fn velocities_decay_to_zero_alike() {
    let forces = [Force::Drag(Drag::new(50.0))];
    let mut twins = Twins::<2>::new(&cloud(20, 0.0));
    for _ in 0..8 {
        twins.step(&Rules::new(0.01, &forces), 20);
    }
    assert!(twins.records.iter().all(|body| body.fixed || body.velocity == Vector::ZERO));
}

struct Pulse {
    strength: f64,
}

impl ForceLaw for Pulse {
    const NAME: &'static str = "pulse";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
        let phase = time * N::constant(12_345.0);
        body.position.perp() * (body.mass * N::parameter(self.strength) * (phase - phase.floor()))
    }
}

#[test]
fn parameters_change_without_a_new_shader() {
    let mut twins = Twins::<2>::new(&cloud(10, 0.0));
    let mark = format!("{:#x}", 12_345f32.to_bits());
    for value in [0.5, 0.0, 1.0, -3.0] {
        let forces = [Force::Drag(Drag::new(value))];
        twins.step_with(
            &Rules::new(0.013, &forces),
            &(Pulse { strength: 1.0 }, Pulse { strength: value }),
            9,
        );
        twins.step_with(
            &Rules::new(0.013, &forces),
            &(Pulse { strength: 2.0 }, Pulse { strength: value }),
            9,
        );
        assert_eq!(block_on(twins.gpu.device.session()).kernels_with(&mark), 1);
    }
}

#[test]
fn nor_do_those_of_a_formula() {
    use motes_core::formula::{Code, Operation, Role, Section, Tape};

    // The force along x is a parameter times a constant.
    let operations = [
        Operation(Code::Parameter, 11, [0; 3]),
        Operation(Code::Constant, 12, [1, 0, 0]),
        Operation(Code::Multiply, 13, [11, 12, 0]),
    ];
    let section = Section { bounds: [0, 3, 3], registers: 14, results: [13, 2, 2] };
    let tapes = [Tape { role: Role::Force, first_number: 0, force: section, value: section }];
    let (mut twins, forces) =
        (Twins::<2>::new(&cloud(10, 0.0)), [Force::Formula(motes_core::FormulaForce::new(0))]);
    for value in [0.5, 0.0, 1.0, -3.0] {
        let (mut rules, numbers) = (Rules::new(0.013, &forces), [value, 0.054_321]);
        rules.formulas =
            motes_core::Formulas { tapes: &tapes, operations: &operations, numbers: &numbers, text: "" };
        twins.step(&rules, 9);
        assert_eq!(
            block_on(twins.gpu.device.session()).kernels_with(&format!("{:#x}", 0.054_321f32.to_bits())),
            1
        );
    }
}

#[test]
fn sines_and_cosines_match() {
    struct Waves;
    impl ForceLaw for Waves {
        const NAME: &'static str = "waves";

        fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
            let [x, y] = [body.position.x() * N::constant(900.0), body.position.y() * N::constant(1e9)];
            Vector::new((x + time).sine(), x.cosine() + y.sine(), N::zero())
        }
    }
    Twins::<2>::new(&cloud(300, 0.0)).step_with(&Rules::new(0.01, &[]), &Waves, 20);
}

#[test]
fn the_recorder_shares_repeats_and_drops_what_is_unused() {
    let law = Law::record("square_of_sum", |a: Float, b: Float| {
        let _unused = a - b;
        (a + b) * (a + b)
    });
    assert_eq!([" + ", " * ", " - "].map(|sign| law.text.matches(sign).count()), [1, 1, 0]);
}
