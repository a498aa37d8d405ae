//! The multipole solver and forces that skip steps.

use motes_core::{Drag, Floor, Integrator};

use super::*;

fn multipole(force: Mutual) -> Mutual {
    solved(force, Solver::Multipole, Softening::Plummer(Plummer::new(0.01)))
}

/// A clump and a stray make each long loop outlast its first pass.
#[test]
fn clumps_and_dominant_bodies() {
    let mut bodies = cloud(2600, 0.0);
    bodies.iter_mut().step_by(3).for_each(|body| body.position *= 0.02);
    bodies.iter_mut().step_by(700).for_each(|body| body.mass *= 1e4);
    bodies[5].position.x = 1e7;
    let mut twins = Twins::<3>::new(&bodies);
    twins.gpu.runner.limits.iterations = 32;
    twins.step(&Rules::new(1e-4, &[Force::Mutual(multipole(Mutual::gravity(1.0)))]), 2);
    assert!(["walk", "far cells", "near leaves"].iter().all(|stage| twins.repeats(stage) > 0));
}

/// Within so wide a floor nearly all leaves are near each other.
#[test]
fn long_lists_outgrow_their_pages() {
    let mut coulomb =
        solved(Mutual::coulomb(1.0), Solver::Multipole, Softening::Floor(Floor::new(1.5, None)));
    coulomb.tolerance = 1e-6;
    let mut twins = Twins::<2>::new(&cloud(4000, 0.0));
    twins.step(&Rules::new(1e-3, &[Force::Mutual(coulomb)]), 1);
    assert!(twins.gpu.runner.budgets.contains_key("pages"));
}

#[test]
fn a_force_skips_steps_wherever_it_stands_and_wherever_a_batch_ends() {
    let mut slow = solved(Mutual::gravity(1.0), Solver::Direct, Softening::Plummer(Plummer::new(0.05)));
    slow.every = 3;
    let (slow, drag) = (Force::Mutual(slow), Force::Drag(Drag::new(0.5)));
    for forces in [&[slow][..], &[slow, drag], &[drag, slow, gravity(Solver::Direct)]] {
        let mut rules = Rules::new(0.01, forces);
        rules.integrator = Integrator::Leapfrog;
        Twins::<2>::new(&cloud(100, 0.0)).step(&rules, 1).step(&rules, 1).step(&rules, 11);
    }
}
