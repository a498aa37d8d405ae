//! Loading, editing, removing and blowing up.

use motes_core::{Integrator, Leash};

use super::contacts::CONTACT;
use super::*;

#[test]
fn counts_round_a_workgroup_work() {
    let forces = [gravity(Solver::Direct), CONTACT[0], gravity(Solver::Pyramid)];
    let mut rules = Rules::new(0.02, &forces);
    for count in [0, 1, 63, 64, 65] {
        for escape in [None, Some(1.1)] {
            rules.escape = escape;
            Twins::<2>::new(&cloud(count, 0.05)).step(&rules, 6);
        }
    }
}

#[test]
fn every_column_survives_removal_until_no_body_is_left() {
    let mut bodies = cloud(2500, 0.01);
    for (index, body) in bodies.iter_mut().enumerate() {
        body.turn = body.position.y;
        body.half = body.position.abs();
        body.parent = [None, Some(0), Some(u16::MAX)][index % 3];
        body.velocity = body.velocity.normalize();
    }
    let mut rules = Rules::new(0.1, &[]);
    rules.escape = Some(1.5);
    let mut twins = Twins::<3>::new(&bodies);
    assert!((100..2400).contains(&twins.assert_same().step(&rules, 10).progress.escaped));
    assert_eq!(twins.step(&rules, 30).progress.escaped, 2500);
}

#[test]
fn an_edit_finds_its_body_after_removals() {
    let mut rules = Rules::new(0.1, &[]);
    rules.escape = Some(1.0);
    let bodies = cloud(100, 0.0);
    let mut twins = Twins::<2>::new(&bodies);
    twins.step(&rules, 1);
    let gone = bodies.iter().find(|body| twins.records.iter().all(|kept| kept.id != body.id)).unwrap();
    assert!(!twins.gpu.edit(gone).unwrap());
    let mut body = Body::at(DVec3::new(0.1, 0.2, 0.0));
    body.id = twins.records[40].id;
    assert!(twins.gpu.edit(&body).unwrap());
    twins.records[40] = Record::from(&body);
    twins.assert_same().step(&rules, 3);
}

#[test]
fn a_blow_up_names_the_cores_step_and_body() {
    for (stiffness, integrator) in
        [(1e5, Integrator::Leapfrog), (3e38, Integrator::Leapfrog), (1e5, Integrator::Yoshida4)]
    {
        let forces = [Force::Leash(Leash::new(0.9, stiffness)), gravity(Solver::Pyramid), CONTACT[0]];
        let mut rules = Rules::new(0.02, &forces);
        rules.integrator = integrator;
        let bodies = cloud(400, 0.01);
        let mut twins = Twins::<2>::new(&bodies);
        let Err(Fault::BlowUp { step, id }) = twins.step_core(&rules, &(), 100) else { panic!("it held") };
        assert_eq!(twins.gpu.step(&rules, &(), 100), Err(Fault::BlowUp { step, id }));

        let mut fresh = Twins::<2>::new(&bodies);
        twins.gpu.load(fresh.progress, &bodies).unwrap();
        fresh.gpu = twins.gpu;
        fresh.step(&Rules::new(0.02, &[]), 2);
    }
}

#[test]
fn a_blow_up_in_an_earlier_kick_comes_before_a_lower_id() {
    let mut bodies = [1e3, 1e9].map(|x| Body::at(DVec3::new(x, 0.0, 0.0)));
    bodies[1].id = 1;
    let forces = [Force::Leash(Leash::new(0.0, 1e5))];
    let mut rules = Rules::new(1.0, &forces);
    rules.integrator = Integrator::Yoshida4;
    assert_eq!(Twins::<2>::new(&bodies[..1]).gpu.step(&rules, &(), 1), Err(Fault::BlowUp { step: 1, id: 0 }));
    let mut twins = Twins::<2>::new(&bodies);
    assert!(matches!(twins.step_core(&rules, &(), 1), Err(Fault::BlowUp { step: 1, id: 1 })));
    assert_eq!(twins.gpu.step(&rules, &(), 1), Err(Fault::BlowUp { step: 1, id: 1 }));
}

#[test]
fn timing_the_stages_changes_nothing() {
    let mut twins = Twins::<2>::new(&cloud(100, 0.0));
    let timed = twins.gpu.time_stages(true);
    twins.step(&Rules::new(0.01, &[gravity(Solver::Direct)]), 3);
    let times = twins.gpu.stage_times();
    let stages: Vec<_> = times.iter().map(|time| time.stage).collect();
    assert_eq!(stages, if timed { &["direct sum", "move"][..] } else { &[] });
    assert_eq!(times.iter().any(|time| !time.time.is_zero()), timed);
}
