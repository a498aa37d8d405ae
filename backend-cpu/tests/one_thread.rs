//! Asked for one thread, the backend starts no others. This needs a process to itself.

use motes_core::glam::{DVec3, dvec3};
use motes_core::{Backend, Body, Collisions, Contact, Force, Mutual, Precision, Progress, Rules, Solids};
use motes_cpu::{Cpu, Options};

#[test]
fn a_large_world_of_solids_and_grains_leaves_the_shared_pool_unstarted() {
    let body = |id: u32| {
        let mut body = Body::at(dvec3((id % 150).into(), (id / 150).into(), 0.0));
        (body.id, body.velocity.x) = (id, (id % 3).into());
        (body.radius, body.half) =
            if id.is_multiple_of(2) { (0.6, DVec3::ZERO) } else { (0.0, DVec3::splat(0.45)) };
        body
    };
    let bodies: Vec<Body> = (0..20_000).map(body).collect();
    let forces = [Force::Mutual(Mutual::gravity(1e-3)), Force::Contact(Contact::new(1.0, 0.0))];
    let (mut rules, mut options) = (Rules::new(0.1, &forces), Options::default());
    (rules.collisions, options.threads) = (Some(Collisions::Solid(Solids::DEFAULT)), Some(1));
    let cpu = &mut Cpu::new(Precision::F32, 2, &options).unwrap();
    cpu.load(Progress::start(20_000), &bodies).unwrap();
    cpu.step(&rules, &(), 1).unwrap();
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}
