//! Edits of one body among few and among many, and saving and restoring beside a step. `docs/games.md` has the figures.

use std::time::Duration;

use criterion::Criterion;
use motes::glam::DVec3;
use motes::{Body, Scene, Simulation};

/// A gas of discs with contacts, as in W4.
fn discs(count: u32, friction: f64) -> Simulation {
    let side = 1.15 * f64::from(count).sqrt();
    let text = format!(
        r#"dt = 0.001
        bodies = [{{ shape = "lattice", count = {count}, min = [0, 0], max = [{side}, {side}], radius = 0.5, dispersion = 1 }}]
        forces = [{{ type = "contact", stiffness = 1e4, restitution = 0.9, friction = {friction} }}]
        arena = {{ shape = "box", min = [-1, -1], max = [{0}, {0}] }}"#,
        side + 1.0
    );
    Simulation::new(&Scene::parse(&text).unwrap()).unwrap()
}

fn main() {
    let short = Duration::from_millis(500);
    let mut criterion =
        Criterion::default().warm_up_time(short).measurement_time(2 * short).configure_from_args();
    for count in [1000, 1_000_000] {
        let (mut group, mut world) =
            (criterion.benchmark_group(format!("one of {count}")), discs(count, 0.0));
        // A hundred bodies from all over the world, in turn.
        let mut ids = (0..100).map(|place| place * (count / 100)).cycle();
        let mut id = || ids.next().unwrap();
        group.bench_function("read", |bencher| bencher.iter(|| world.body(id()).unwrap()));
        group.bench_function("change", |bencher| {
            bencher.iter(|| {
                let mut body = world.body(id()).unwrap().unwrap();
                body.position.x += 1e-3;
                world.set_body(body).unwrap();
            });
        });
        group.bench_function("push", |bencher| bencher.iter(|| world.apply_force(id(), DVec3::X).unwrap()));
        group.bench_function("add, then remove it", |bencher| {
            bencher.iter(|| world.add_body(Body::default()).and_then(|id| world.remove_body(id)).unwrap());
        });
        let (mut world, mut oldest) = (discs(count, 0.0), 0..);
        group.bench_function("remove the oldest, then add it", |bencher| {
            bencher.iter(|| {
                world.remove_body(oldest.next().unwrap()).and_then(|body| world.add_body(body)).unwrap()
            });
        });
    }
    for (name, friction) in [("smooth", 0.0), ("rough", 0.5)] {
        let (mut group, mut world) =
            (criterion.benchmark_group(format!("10000 {name} discs")), discs(10_000, friction));
        world.step(500).unwrap();
        let mut snapshot = world.save().unwrap();
        group.bench_function("save and restore", |bencher| {
            bencher.iter(|| world.save_into(&mut snapshot).and_then(|()| world.restore(&snapshot)).unwrap());
        });
        group.bench_function("100 steps", |bencher| {
            bencher.iter(|| world.restore(&snapshot).and_then(|()| world.step(100)).unwrap());
        });
    }
}
