//! The pyramid has the core's order and cells, however the bodies clump.

use motes_core::pyramid::{GROUP, LEAF};

use super::*;

#[track_caller]
fn assert_same_pyramid<const D: usize>(bodies: &[Body]) -> Twins<D> {
    let force = solved(Mutual::gravity(1.0), Solver::Pyramid, Softening::Plummer(Plummer::new(0.05)));
    let mut twins = Twins::<D>::new(bodies);
    let (mut order, mut cells) = (Vec::new(), Vec::new());
    twins.gpu.inspect_pyramid(&force, &mut |id| order.push(id), &mut |cell| cells.push(*cell)).unwrap();
    let (mut core_order, mut core_cells) = (Vec::new(), Vec::new());
    with_scratch(bodies.len(), |scratch| {
        let pyramid = scalar::Pyramid::build(&force, &twins.records, scratch.order, scratch.nodes).unwrap();
        pyramid.inspect(&mut |id| core_order.push(id), &mut |cell| core_cells.push(*cell));
    });
    assert_eq!(order, core_order);
    cells.iter().zip(&core_cells).for_each(|(cell, expected)| assert_eq!(cell, expected));
    assert_eq!(cells.len(), core_cells.len());
    twins.step(&Rules::new(0.001, &[Force::Mutual(force)]), 2);
    twins
}

#[test]
fn order_and_cells_match_at_every_size() {
    for count in [0, 1, LEAF, LEAF + 1, GROUP, GROUP + 1, 256, 257, 3000] {
        assert_same_pyramid::<2>(&cloud(count, 0.0));
        assert_same_pyramid::<3>(&cloud(count, 0.0));
    }
}

#[test]
fn a_stray_costs_another_round_of_keys() {
    let mut bodies = cloud(900, 0.0);
    bodies[7].position.x = 1e9;
    assert!(assert_same_pyramid::<3>(&bodies).gpu.runner.budgets["key_rounds"] > 1);
}

#[test]
fn coincident_bodies_are_halved() {
    let mut bodies = cloud(700, 0.0);
    bodies.iter_mut().step_by(2).for_each(|body| body.position = DVec3::splat(0.25));
    assert_same_pyramid::<2>(&bodies);
    bodies.iter_mut().for_each(|body| body.position = DVec3::ZERO);
    assert_same_pyramid::<3>(&bodies);
}

#[test]
fn nested_clumps_go_as_deep_as_they_need() {
    let mut bodies = cloud(800, 0.0);
    for (index, body) in bodies.iter_mut().enumerate() {
        body.position *= 1e8 * 1e-4f64.powi(index as i32 % 7);
    }
    assert_same_pyramid::<2>(&bodies);
    assert!(assert_same_pyramid::<3>(&bodies).gpu.runner.budgets["key_rounds"] > 3);
}

/// Each cell sheds one body, so there are far more cells and groups than usual.
#[test]
fn a_chain_of_cells_outgrows_its_budgets() {
    let mut bodies = cloud(GROUP + 60, 0.0);
    for (index, body) in bodies.iter_mut().enumerate() {
        body.position = DVec3::X * 0.6f64.powi(index as i32 / 3 - 40) * [1.0, -1.0, 0.0][index % 3];
        body.position.y = 0.6f64.powi(index as i32 / 3 - 40) * [0.0, 0.0, 1.0][index % 3];
    }
    let budgets = assert_same_pyramid::<2>(&bodies).gpu.runner.budgets;
    assert!(budgets.contains_key("cells") && budgets.contains_key("groups"), "{budgets:?}");
}

#[test]
fn auto_changes_solver_in_the_middle_of_a_batch() {
    let mut bodies = cloud(Solver::DIRECT_UP_TO + 2, 0.0);
    for (index, speed) in [(3, 900.0), (1000, 400.0), (2000, 400.0)] {
        (bodies[index].position, bodies[index].velocity) = (DVec3::ZERO, DVec3::X * speed);
    }
    let forces = [gravity(Solver::Auto)];
    let mut rules = Rules::new(0.01, &forces);
    rules.escape = Some(10.0);
    assert_eq!(Twins::<2>::new(&bodies).step(&rules, 5).progress.escaped, 3);
}
