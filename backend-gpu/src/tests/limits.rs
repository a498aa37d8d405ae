//! An adapter's limits never show in a result: work is divided to fit them, or refused.

use motes_core::Collisions;

use super::contacts::CONTACT;
use super::*;
use crate::batch::{MOST_DISPATCHES, Runner};
use crate::plan::Plan;
use crate::shader::{LANES, Shader};
use crate::stages::scan;

/// Runs some work that fills the buffer `marks`, and reads that.
fn marks(count: u32, record: &dyn Fn(&mut Plan)) -> Result<Vec<u32>, Error> {
    let device = Gpu::new(2, &Options::default())?.device;
    let (mut runner, session) = (Runner::new(device.limits), &mut block_on(device.session()));
    block_on(runner.run_once(session, 0, Default::default(), &|plan| {
        plan.reserve("marks", count, 4);
        record(plan);
    }))?;
    block_on(runner.storage.read(session, "marks", count as usize))
}

fn marking(body: &str) -> Shader {
    Shader::plain(&format!(
        "var<storage, read_write> marks: array<u32>;\nfn mark(thread: Thread) {{ {body} }}"
    ))
}

#[test]
fn more_than_65535_workgroups_run_once_each_and_scan() {
    let count = 66_001 * LANES;
    let sums = marks(count, &|plan| {
        plan.run(&marking("marks[thread.index] += 3u;"), "mark", count);
        scan::exclusive(plan, "marks", count);
    });
    assert!(sums.unwrap().into_iter().eq((0..count).map(|index| 3 * index)));
}

#[test]
fn a_loop_that_the_driver_cuts_is_an_error() {
    let iterations = 100_000;
    let mut shader = marking("for (var i = 0u; i < iterations(); i++) { marks[thread.index] += 1u; }");
    shader.word("iterations", iterations);
    let result = marks(LANES, &|plan| plan.run(&shader, "mark", LANES));
    assert!(result == Err(Error::LoopCut) || result == Ok(vec![iterations; LANES as usize]), "{result:?}");
}

#[test]
fn work_divided_very_finely_gives_the_same_bits() {
    let mut bodies = cloud(700, 0.03);
    bodies[..150].iter_mut().for_each(|body| body.position *= 0.01);
    let forces = [gravity(Solver::Direct), CONTACT[0], gravity(Solver::Pyramid)];
    let mut rules = Rules::new(1e-3, &forces);
    rules.escape = Some(1.3);
    for iterations in [100, 200] {
        let mut twins = Twins::<2>::new(&bodies);
        let limits = &mut twins.gpu.runner.limits;
        limits.iterations = iterations;
        limits.row = 4;
        limits.width = LANES;
        limits.submission = 200 * u64::from(iterations);
        assert!(twins.step(&rules, 2).repeats("walk") > 1 && twins.repeats("contact") > 1);
    }
}

#[test]
fn a_crowded_body_may_outlast_mesas_loops() {
    let mut bodies = cloud(70_000, 1e-4);
    (bodies[9].position, bodies[9].radius) = (DVec3::ZERO, 0.2);
    Twins::<2>::new(&bodies).step(&Rules::new(1e-3, &CONTACT), 1);
}

#[test]
fn too_many_bodies_says_how_many_fit_and_keeps_the_state() {
    let mut twins = Twins::<3>::new(&cloud(1000, 0.0));
    twins.gpu.runner.limits.buffer = 32_000;
    let refused = twins.gpu.load(Progress::start(0), &cloud(1001, 0.0));
    assert_eq!(refused, Err(Error::TooManyBodies { bodies: 1001, fit: 1000 }));

    let mut twins = Twins::<3>::new(&cloud(1000, 0.0));
    let forces = [gravity(Solver::Pyramid)];
    twins.gpu.runner.limits.buffer = 32_000;
    twins.gpu.runner.budgets.insert("cells", 1000);
    let refused = twins.gpu.step(&Rules::new(0.01, &forces), &(), 1);
    assert!(matches!(refused, Err(Fault::Backend(Error::TooManyBodies { bodies: 1000, fit: 1..1000 }))));
    twins.assert_same().step(&Rules::new(0.01, &[]), 1);
}

#[test]
fn a_step_of_too_many_dispatches_is_refused_and_changes_nothing() {
    let (mut twins, mut rules) = (Twins::<2>::new(&cloud(10, 0.1)), Rules::new(0.1, &[]));
    rules.collisions = Some(Collisions::Merge);
    twins.gpu.runner.budgets.insert("merge_rounds", MOST_DISPATCHES as u32);
    assert_eq!(twins.gpu.step(&rules, &(), 1), Err(Fault::Backend(Error::TooMuchWork)));
    twins.assert_same().step(&rules, 1);
}
