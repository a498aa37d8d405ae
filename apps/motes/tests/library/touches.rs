//! Contacts as they begin and end, and queries of what is where.

use motes::glam::{DVec3, dvec3};
use motes::{Scene, Simulation, TouchEvent, Touched};

use crate::{assert_near, on_each_backend, scene};

const CONTACT: &str = "dt = 0.001\nforces = [{ type = \"contact\", stiffness = 1e4 }]\n";

/// The events of a run, which are the same on each backend.
fn events(scene: &Scene) -> Vec<TouchEvent> {
    let run = |mut simulation: Simulation| {
        simulation.keep_touches(true);
        simulation.step(scene.steps()).unwrap();
        simulation.take_touches()
    };
    let runs: Vec<_> = on_each_backend(scene).map(run).collect();
    assert!(runs.iter().all(|events| *events == runs[0]));
    runs[0].clone()
}

/// Body 0 meets one thing, at this speed, and bounces off without loss.
#[track_caller]
fn assert_bounce(text: &str, other: Touched, [point, normal]: [[f64; 2]; 2], speed: f64) -> [u64; 2] {
    let events = events(&scene(text));
    let [begin, end] = events[..] else { panic!("{events:#?}") };
    for (event, begins, speed) in [(begin, true, speed), (end, false, -speed)] {
        assert_eq!((event.begins, event.touch.body, event.touch.other), (begins, 0, other));
        assert_near(event.touch.point.distance(dvec3(point[0], point[1], 0.0)), 0.0, 0.06);
        assert_near(event.touch.normal.distance(dvec3(normal[0], normal[1], 0.0)), 0.0, 1e-6);
        assert_near(event.touch.speed, speed, 0.02 * speed.abs());
    }
    [begin.step, end.step]
}

#[test]
fn two_grains_touch_for_half_a_period_of_their_spring() {
    let grains = "steps = 150\nbodies = [{ radius = 0.5, rows = [{ vx = 1 }, { x = 1.201, vx = -1 }] }]";
    let steps =
        assert_bounce(&format!("{CONTACT}{grains}"), Touched::Body(1), [[0.6, 0.0], [-1.0, 0.0]], 2.0);
    assert_eq!(steps, [101, 123]);
}

#[test]
fn a_ball_meets_a_brick_a_wall_an_arena_and_a_copy() {
    let ball = "{ vx = 1, vy = 2, radius = 0.5 }";
    let cases = [
        (
            ", { y = 1.7, hx = 2, hy = 1, fixed = true }",
            "collisions = { type = \"solid\" }",
            Touched::Body(1),
        ),
        (
            "",
            "walls = [{ normal = [1, 0], at = [-9, 0] }, { normal = [0, -3], at = [0, 0.7] }]",
            Touched::Wall(1),
        ),
        ("", "walls = [{ points = [[-3, 0.7], [0.11, 0.7], [3, 0.7]] }]", Touched::Wall(0)),
        ("", "arena = { shape = \"box\", min = [-9, -9], max = [9, 0.7] }", Touched::Arena(3)),
    ];
    for (more, fixture, other) in cases {
        let text = format!("{CONTACT}steps = 150\nbodies = [{{ rows = [{ball}{more}] }}]\n{fixture}");
        assert_bounce(&text, other, [[0.11, 0.7], [0.0, -1.0]], 2.0);
    }
    let across = "steps = 150\nbodies = [{ radius = 0.5, rows = [{ x = 4.4, vx = 1 }, { x = -4.4, vx = -1 }] }]\n\
                  boundary = { type = \"periodic\", min = [-5, -5], max = [5, 5] }";
    assert_bounce(&format!("{CONTACT}{across}"), Touched::Body(1), [[5.0, 0.0], [-1.0, 0.0]], 2.0);
}

#[test]
fn a_bounce_within_one_step_is_heard_of() {
    let solids = "dt = 1\nsteps = 2\ncollisions = { type = \"solid\", restitution = 1 }\n";
    let ball = "{ vx = 4, vy = 1, hx = 0.5, hy = 0.5 }";
    let brick =
        format!("{solids}bodies = [{{ rows = [{ball}, {{ x = 3.5, hx = 1, hy = 5, fixed = true }}] }}]");
    assert_eq!(assert_bounce(&brick, Touched::Body(1), [[2.5, 0.5], [-1.0, 0.0]], 4.0), [1, 1]);
    let edge = format!(
        "{solids}bodies = [{{ rows = [{ball}] }}]\narena = {{ shape = \"box\", min = [-9, -9], max = [2.5, 9] }}"
    );
    assert_eq!(assert_bounce(&edge, Touched::Arena(1), [[2.5, 0.5], [-1.0, 0.0]], 4.0), [1, 1]);
}

#[test]
fn a_box_that_lands_goes_on_touching() {
    let scene = scene(
        r#"dt = 0.01
        steps = 300
        bodies = [{ rows = [{ y = 3.3, hx = 0.5, hy = 0.5 }, { y = 0.1, hx = 2, hy = 0.7, fixed = true }] }]
        forces = [{ type = "weight", acceleration = [0, -4] }]
        collisions = { type = "solid" }"#,
    );
    let [TouchEvent { begins: true, touch, .. }] = events(&scene)[..] else {
        panic!("{:#?}", events(&scene))
    };
    assert_near(touch.speed, 4.0, 0.1);
    let mut simulation = Simulation::new(&scene).unwrap();
    assert_eq!(simulation.touches(0), Ok(Vec::new()));
    simulation.step(300).unwrap();
    let [below] = simulation.touches(1).unwrap()[..] else { panic!() };
    assert_eq!(
        (below.body, below.other, below.normal, below.speed),
        (1, Touched::Body(0), DVec3::NEG_Y, 0.0)
    );
}

#[test]
fn the_events_of_a_heap_add_up_to_its_contacts_and_survive_a_rollback() {
    let mut simulation =
        Simulation::new(&Scene::load_with("pile", &["bodies.0.count=200"]).unwrap()).unwrap();
    let mut open = simulation.contact_count().unwrap() as i64;
    simulation.keep_touches(true);
    let start = simulation.save().unwrap();
    simulation.step(600).unwrap();
    let events = simulation.take_touches();
    let between_bodies = events.iter().filter(|event| matches!(event.touch.other, Touched::Body(_)));
    open += between_bodies.map(|event| if event.begins { 1 } else { -1 }).sum::<i64>();
    assert!(open > 20 && open == simulation.contact_count().unwrap() as i64, "{open}");
    simulation.step(5).and_then(|()| simulation.restore(&start)).and_then(|()| simulation.step(600)).unwrap();
    assert!(simulation.take_touches() == events);
}

fn shapes() -> Simulation {
    let rows = "{ radius = 1 }, { x = 5, y = 0.6, radius = 1, kind = 1 }, { x = 9, hx = 1, hy = 2 }, { x = 3, y = 3 }";
    Simulation::new(&scene(&format!(
        "dt = 1\nbodies = [{{ rows = [{rows}] }}]\ncollisions = {{ type = \"solid\" }}"
    )))
    .unwrap()
}

#[test]
fn a_ray_finds_the_first_body_that_it_enters() {
    let mut world = shapes();
    let mut cast = |from: [f64; 2], to: [f64; 2], kinds: &[u8]| {
        let [from, to] = [from, to].map(|[x, y]| dvec3(x, y, 0.0));
        let hit = world.cast_ray(from, to, |body| kinds.contains(&body.kind)).unwrap();
        hit.map(|hit| {
            (hit.id, [hit.distance, hit.point.x, hit.normal.x, hit.normal.y].map(|value| value as f32))
        })
    };
    let round = cast([0.0, 0.0], [20.0, 0.0], &[0, 1]).unwrap();
    assert_eq!((round.0, round.1.map(|value| (value * 1e4).round())), (1, [42e3, 42e3, -8e3, -6e3]));
    assert_eq!(cast([0.0, 0.0], [20.0, 0.0], &[0]), Some((2, [8.0, 8.0, -1.0, 0.0])));
    assert_eq!(cast([12.0, 6.0], [6.0, -2.0], &[0]), Some((2, [5.0, 9.0, 0.0, 1.0])));
    for (from, to) in [
        ([0.0, 0.0], [4.0, 0.0]),
        ([0.0, 2.5], [20.0, 2.5]),
        ([9.0, 0.0], [20.0, 0.0]),
        ([7.0, 0.0], [7.0, 0.0]),
    ] {
        assert_eq!(cast(from, to, &[0, 1]), None);
    }
}

#[test]
fn bodies_are_found_at_a_point_and_in_a_box() {
    let (mut world, at) = (shapes(), |x, y| dvec3(x, y, 0.0));
    for (point, ids) in
        [(at(0.6, 0.6), &[0][..]), (at(0.8, 0.8), &[]), (at(9.9, -1.9), &[2]), (DVec3::NAN, &[])]
    {
        assert_eq!(world.bodies_at(point).unwrap(), ids);
    }
    assert_eq!(world.bodies_in(at(8.5, 4.0), at(0.8, 0.8)).unwrap(), [1, 2, 3]);
}

#[test]
fn a_ray_from_the_feet_of_a_resting_solid_finds_its_floor() {
    for drop in 0..20 {
        let mut world = Simulation::new(&scene(&format!(
            "dt = 0.01\nforces = [{{ type = 'weight', acceleration = [0, -10] }}]\ncollisions = {{ type = 'solid', restitution = 0 }}
            bodies = [{{ rows = [{{ y = {}, hx = 0.5, hy = 0.5 }}, {{ y = -0.5, hx = 9, hy = 0.5, fixed = true }}] }}]",
            1.0 + 0.137 * f64::from(drop)
        )))
        .unwrap();
        world.step(200).unwrap();
        let feet = world.body(0).unwrap().unwrap().position - 0.5 * DVec3::Y;
        let hit = world.cast_ray(feet, feet - 0.1 * DVec3::Y, |_| true).unwrap().unwrap();
        assert!((hit.id, hit.normal) == (1, DVec3::Y) && (0.0..1e-5).contains(&hit.distance), "{hit:?}");
        assert_eq!(world.cast_ray(feet - 0.01 * DVec3::Y, feet - DVec3::Y, |_| true), Ok(None));
        assert!(world.cast_ray(feet, DVec3::MAX, |_| true).is_err());
    }
}
