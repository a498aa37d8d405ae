//! How many dispatches a step takes. The manual gives these counts.

use motes_core::{Attractor, Collisions, Integrator, Leash, Weight};

use super::contacts::CONTACT;
use super::*;
use crate::plan::{Budgets, Plan};
use crate::stages::{self, Counts, sums};

const WEIGHT: Force = Force::Weight(Weight::new(DVec3::NEG_Y));

fn dispatches(bodies: u32, forces: &[Force], change: impl FnOnce(&mut Rules<'_>)) -> usize {
    let mut rules = Rules::new(0.01, forces);
    change(&mut rules);
    let mut plan = Plan::new(Twins::<2>::new(&[]).gpu.runner.limits, bodies, &Budgets::new());
    stages::step::<2>(
        &mut plan,
        Counts { fewest: bodies, most: bodies },
        &rules,
        &sums::Custom::record::<2, _>(&()),
    );
    plan.dispatches.len()
}

#[test]
fn kernels_that_touch_only_their_own_body_share_a_dispatch() {
    let star = Force::Attractor(Attractor::new(DVec3::ZERO, 1.0));
    let ring = [star, gravity(Solver::Pyramid), CONTACT[0], Force::Leash(Leash::new(1.5, 2.0))];
    let leapfrog = |rules: &mut Rules<'_>| rules.integrator = Integrator::Leapfrog;
    let counts = [
        dispatches(1000, &[star, WEIGHT], leapfrog),
        dispatches(1000, &[gravity(Solver::Direct)], |_| ()),
        dispatches(300, &[WEIGHT, CONTACT[0]], |_| ()),
        dispatches(3500, &[WEIGHT, CONTACT[0]], |_| ()),
        dispatches(20_000, &ring, |_| ()),
        dispatches(100, &[WEIGHT], |rules| {
            rules.collisions = Some(Collisions::Solid(motes_core::Solids::DEFAULT))
        }),
    ];
    assert_eq!(counts, [1, 2, 2, 9, 26, 14]);
}
