//! Random worlds, with sizes from 0.01 to 10,000 and speeds up to 1,000 bins a step.

use motes_core::solids::law;
use motes_core::{Body, Real};
use proptest::prelude::*;

use super::yard::{Yard, fixed, solid, weighing};
use crate::dice::seeded;

fn power(from: f64, to: f64) -> impl Strategy<Value = f64> + Clone {
    (from.ln()..to.ln()).prop_map(f64::exp)
}

fn signed(size: impl Strategy<Value = f64>) -> impl Strategy<Value = f64> {
    (size, -1..=1).prop_map(|(size, sign)| size * f64::from(sign))
}

/// Anything, anywhere, often on the border of a bin.
fn wild() -> impl Strategy<Value = Body> {
    let place = || prop_oneof![(-4..4).prop_map(|bin| 16.0 * f64::from(bin)), signed(power(0.01, 1e4))];
    let half = || prop_oneof![4 => power(0.005, 20.0), 1 => power(0.005, 5e3)];
    let speed = || signed(power(0.001, 16e3));
    ([place(), place(), place()], [half(), half(), half()], [speed(), speed(), speed()], power(1e-3, 1e3))
        .prop_map(|(position, half, velocity, mass)| weighing(mass, solid(position, half, velocity)))
}

/// Close together on a grid, so that faces, corners and times coincide.
fn crowded() -> impl Strategy<Value = Body> {
    let tenths = |range: std::ops::Range<i32>| range.prop_map(|count| 0.1 * f64::from(count));
    let three = |range: std::ops::Range<i32>| [(); 3].map(|()| tenths(range.clone()));
    (three(-7..8), three(1..3), three(-3..4), power(0.1, 10.0))
        .prop_map(|(position, half, velocity, mass)| weighing(mass, solid(position, half, velocity)))
}

fn some_fixed(body: impl Strategy<Value = Body>) -> impl Strategy<Value = Body> {
    (body, 0..10).prop_map(|(body, kind)| match kind {
        0 => fixed(body),
        1 => fixed(solid(body.position.into(), body.half.into(), [0.0; 3])),
        _ => body,
    })
}

fn bodies(body: impl Strategy<Value = Body>) -> impl Strategy<Value = Vec<Body>> {
    prop::collection::vec(body, 2..40)
}

fn restitution() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]
}

/// Leaves out each body that overlaps an earlier one.
fn world<T: Real, const D: usize>(restitution: f64, bodies: &[Body]) -> Yard<T, D> {
    let mut world = Yard::new(1.0, restitution, bodies);
    for body in std::mem::take(&mut world.bodies) {
        if !world
            .bodies
            .iter()
            .any(|other| law::overlap(body.position, body.half, other.position, other.half))
        {
            world.bodies.push(body);
        }
    }
    world
}

/// Judges by all pairs in `f64`, without the engine's own law.
fn run_apart<T: Real, const D: usize>(world: &mut Yard<T, D>, steps: usize) {
    for _ in 0..steps {
        let bodies: Vec<Body> = world.run(1).bodies.iter().map(Body::from).collect();
        for (index, a) in bodies.iter().enumerate() {
            for b in &bodies[..index] {
                let depth = a.half + b.half - (a.position - b.position).abs();
                let rounding = 1e-6 * (a.position.abs().max(b.position.abs()) + a.half + b.half);
                assert!((0..D).any(|axis| depth[axis] <= rounding[axis]), "{a:?} is in {b:?}");
            }
        }
    }
}

fn conserves<T: Real, const D: usize>(restitution: f64, bodies: &[Body], rounding: f64) {
    let mut world = world::<T, D>(restitution, bodies);
    let (momentum, energy) = (world.momentum(), world.energy());
    let mass: f64 = bodies.iter().map(|body| body.mass).sum();
    run_apart(&mut world, 4);
    let change = (world.momentum() - momentum).length();
    assert!(change <= rounding * (mass * energy).sqrt(), "momentum changed by {change}");
    assert!(world.energy() <= energy * (1.0 + rounding), "energy rose from {energy} to {}", world.energy());
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(7, 100) })]

    #[test]
    fn wild_solids_never_overlap(e in restitution(), bodies in bodies(some_fixed(wild()))) {
        run_apart(&mut world::<f32, 2>(e, &bodies), 4);
        run_apart(&mut world::<f32, 3>(e, &bodies), 4);
        run_apart(&mut world::<f64, 2>(e, &bodies), 2);
    }

    #[test]
    fn crowded_solids_never_overlap(e in restitution(), bodies in bodies(some_fixed(crowded()))) {
        run_apart(&mut world::<f32, 2>(e, &bodies).within(0.9), 8);
        run_apart(&mut world::<f32, 3>(e, &bodies).within(0.9).falling(), 4);
    }

    #[test]
    fn pushing_never_spends_the_budget(bodies in bodies(some_fixed(crowded()))) {
        prop_assert_eq!(world::<f32, 2>(0.0, &bodies).within(0.9).run(8).stalled, 0);
        prop_assert_eq!(world::<f32, 3>(0.0, &bodies).within(0.9).falling().run(8).stalled, 0);
    }

    #[test]
    fn momentum_is_kept_and_energy_never_gained(
        e in restitution(),
        bodies in bodies(wild()).boxed().prop_union(bodies(crowded()).boxed()),
    ) {
        conserves::<f32, 2>(e, &bodies, 2e-5);
        conserves::<f64, 3>(e, &bodies, 1e-12);
    }

    #[test]
    fn nothing_reaches_the_far_side_of_a_wall(
        e in restitution(),
        at in signed(power(0.01, 1e3)),
        thickness in power(0.005, 1.0),
        mut bodies in bodies(some_fixed(wild())),
    ) {
        bodies.insert(0, fixed(solid([at, 0.0, 0.0], [thickness, 1e10, 1e10], [0.0; 3])));
        let mut world = world::<f32, 2>(e, &bodies);
        let sides = |world: &Yard<f32, 2>| -> Vec<bool> {
            world.bodies.iter().map(|body| body.position[0] < at as f32).collect()
        };
        let start = sides(&world);
        prop_assert_eq!(sides(world.run(5)), start);
    }

    #[test]
    fn an_elastic_gas_keeps_its_energy(speeds in prop::collection::vec([-3.0..3.0, -3.0..3.0], 16)) {
        let place = |index: i32| [f64::from(index % 4) - 1.5, f64::from(index / 4) - 1.5, 0.0];
        let gas: Vec<_> = (0..).zip(speeds).map(|(index, [x, y])| {
            weighing(f64::from(1 + index % 3), solid(place(index), [0.3; 3], [x, y, 0.0]))
        }).collect();
        let mut world = world::<f64, 2>(1.0, &gas).within(2.0);
        let energy = world.energy();
        prop_assert!((world.run(2).energy() / energy - 1.0).abs() < 1e-12);
        prop_assert!(world.impacts.len() > 16);
    }
}
