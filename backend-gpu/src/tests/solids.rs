//! Solids: their sweep, its broadphase and budgets, their impacts, and grains that meet them.

use motes_core::glam::DVec3;
use motes_core::{Arena, Body, Collisions, Contact, Force, Rules, Shape, Solids, Weight};

use super::Twins;

const STILL: [f64; 3] = [0.0; 3];
const WEIGHT: Force = Force::Weight(Weight::new(DVec3::new(0.0, -10.0, 0.0)));

fn solid(position: [f64; 3], half: [f64; 3], velocity: [f64; 3]) -> Body {
    let mut body = Body::at(position.into());
    (body.half, body.velocity) = (half.into(), velocity.into());
    body
}

fn cube(x: f64, y: f64, vx: f64) -> Body {
    solid([x, y, 0.0], [0.5; 3], [vx, 0.0, 0.0])
}

fn fixed(mut body: Body) -> Body {
    body.fixed = true;
    body
}

fn weighing(mass: f64, mut body: Body) -> Body {
    body.mass = mass;
    body
}

/// Its top is at zero, and it is a million bins wide.
fn floor() -> Body {
    fixed(solid([0.0, -0.5, 0.0], [8e6, 0.5, 8e6], STILL))
}

/// Gives the bodies ids with gaps.
fn twins<const D: usize>(bodies: impl IntoIterator<Item = Body>) -> Twins<D> {
    let mut bodies: Vec<_> = bodies.into_iter().collect();
    (0..).zip(&mut bodies).for_each(|(index, body)| body.id = 2 * index + 1);
    Twins::new(&bodies)
}

fn rules(dt: f64, restitution: f64, forces: &[Force]) -> Rules<'_> {
    let (mut rules, mut solids) = (Rules::new(dt, forces), Solids::DEFAULT);
    solids.restitution = restitution;
    rules.collisions = Some(Collisions::Solid(solids));
    rules
}

fn within(reach: f64, mut rules: Rules<'_>) -> Rules<'_> {
    rules.arena = Some(Arena::new(Shape::Box { min: DVec3::splat(-reach), max: DVec3::splat(reach) }));
    rules
}

/// Numbers from 0 to 1.
fn random(seed: u64) -> impl FnMut() -> f64 {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

impl<const D: usize> Twins<D> {
    fn allowance(&self, budget: &str) -> u32 {
        self.gpu.runner.budgets.get(budget).copied().unwrap_or(0)
    }

    #[track_caller]
    fn assert_along(&self, index: usize, axis: usize, position: f32, velocity: f32) {
        let body = &self.records[index];
        assert!((body.position[axis] - position).abs() <= 0.01, "{body:?}");
        assert!((body.velocity[axis] - velocity).abs() <= 0.01, "{body:?}");
    }
}

#[test]
fn a_bullet_a_needle_a_door_and_two_bullets_end_where_they_should() {
    let wall = fixed(solid([500.0, 0.0, 0.0], [0.05, 100.0, 100.0], STILL));
    let bullet = solid(STILL, [0.1; 3], [1e4, 0.0, 0.0]);
    twins::<3>([bullet, wall]).step(&rules(1.0, 0.0, &[]), 2).assert_along(0, 0, 499.85, 0.0);

    let peg = fixed(solid([38.0, 5.0, 0.0], [0.5, 0.5, 3.0], STILL));
    let needle = solid(STILL, [40.0, 0.5, 0.5], [0.0, 2.0, 0.0]);
    twins::<3>([needle, peg]).step(&rules(1.0, 0.0, &[]), 10).assert_along(0, 1, 4.0, 0.0);

    let pusher = fixed(solid([0.0, 29.0, 29.0], [1.0; 3], [1.0, 0.0, 0.0]));
    let door = weighing(1000.0, solid([4.0, 0.0, 0.0], [1.0, 30.0, 30.0], STILL));
    twins::<3>([pusher, door]).step(&rules(1.0, 0.0, &[]), 20).assert_along(1, 0, 22.0, 1.0);

    let mut bullets =
        twins::<3>([-1.0, 1.0].map(|x| solid([x, 0.0, 0.0], [0.01; 3], [-1000.0 * x, 0.0, 0.0])));
    bullets.step(&rules(0.01, 1.0, &[]), 1).assert_along(0, 0, -9.02, -1000.0);
    bullets.assert_along(1, 0, 9.02, 1000.0);
}

/// Boxes of unequal mass whose ids are not in order of height.
fn stack(x: f64, height: u32, gap: f64) -> impl Iterator<Item = Body> {
    (0..height).map(move |index| {
        let y = 0.15 + gap + f64::from(index * 7 % height) * (0.3 + gap);
        weighing(0.3 + f64::from(index), solid([x, y, 0.0], [0.15; 3], STILL))
    })
}

#[test]
fn stacks_fall_and_rest() {
    for restitution in [0.0, 0.5] {
        let mut twins = twins::<2>(stack(0.0, 20, 0.002).chain([floor()]).chain(stack(1.0, 100, 0.0)));
        twins.step(&rules(0.02, restitution, &[WEIGHT]), 15).assert_along(17, 1, 5.85, 0.0);
    }
}

#[test]
fn pushers_gather_rows_and_jam() {
    for restitution in [0.0, 0.5, 1.0] {
        let row = |y: f64| {
            (0..6).map(move |place| {
                weighing(0.7 + f64::from(place), cube(7.0 - 1.1 * f64::from(place), y, 0.0))
            })
        };
        let pushers = [cube(0.0, 0.0, 3.0), cube(0.0, 2.0, 3.0), cube(9.0, 2.0, -1.0), cube(0.0, 4.0, 3.0)];
        let bodies = [0.0, 2.0, 4.0].into_iter().flat_map(row).chain(pushers.map(fixed));
        let mut twins = twins::<2>(bodies.chain([fixed(cube(9.0, 0.0, 0.0))]));
        twins.step(&within(9.5, rules(0.25, restitution, &[])), if restitution == 0.0 { 6 } else { 2 });
        if restitution == 0.0 {
            twins.assert_along(18, 0, 2.0, 3.0);
            twins.assert_along(21, 0, 3.0, 3.0);
        }
    }
}

#[test]
fn an_island_that_spends_its_budget_stops_short_alone() {
    let bodies =
        [cube(0.0, 0.0, 1e4), cube(0.0, 9.0, 1.0), fixed(cube(-2.0, 0.0, 0.0)), fixed(cube(2.0, 0.0, 0.0))];
    let mut twins = twins::<2>(bodies);
    twins.step(&rules(1.0, 1.0, &[]), 2).assert_along(1, 0, 2.0, 1.0);
    assert_eq!(twins.progress.stalled, 2);
}

#[test]
fn a_large_island_goes_on_past_the_limit_on_loops() {
    // The blow runs against the order of the pairs, so each pass over them joins a single pool.
    let row = (0..1000).map(|place| cube(-f64::from(place), 0.0, 0.0));
    let mut twins = twins::<2>(row.chain([weighing(1000.0, cube(-1000.0, 0.0, 2.0))]));
    twins.step(&rules(0.1, 0.0, &[]), 1).assert_along(0, 0, 0.1, 1.0);
    assert!(twins.repeats("solid impacts") > 12);
}

#[test]
fn without_coherent_buffers_every_island_is_resolved_alone() {
    let mut twins = twins::<2>(stack(0.0, 20, 0.002).chain([floor()]));
    twins.gpu.runner.limits.coherent = false;
    assert!(twins.step(&rules(0.02, 0.5, &[WEIGHT]), 5).repeats("solid impacts") > 0);
}

#[test]
fn a_blow_that_travels_takes_more_attempts() {
    let row = (0..12).map(|place| cube(1.5 * f64::from(place), 0.0, if place == 0 { 1.0 } else { 0.0 }));
    let mut twins = twins::<2>(row.chain([weighing(1e4, cube(-2.0, 0.0, 3.0))]));
    twins.step(&rules(1.0, 1.0, &[]), 3);
    assert!(twins.allowance("solid_attempts") > 2);
}

#[test]
fn many_islands_share_a_floor_and_a_shot_crosses_a_million_bins() {
    let heights = [1, 2, 3, 1, 2, 9];
    let stacks =
        (0..240).flat_map(|place| stack(f64::from(place) - 99.0, heights[place as usize % 6], 0.001));
    let shot = solid([-8e6, 8e6, 0.0], [8.0; 3], [8e8, -8e8 + 1e5, 0.0]);
    let mut twins = twins::<2>(stacks.chain([floor(), shot]));
    assert!(twins.step_logged(&rules(0.02, 0.3, &[WEIGHT]), 3).iter().any(|event| event.speed > 1e8));
}

#[test]
fn scattered_solids_are_not_searched_pair_by_pair() {
    let mut random = random(1);
    let scattered = (0..100_000).map(|index| {
        let (x, y) = (f64::from(index * 7919 % 100_000 % 400), f64::from(index * 7919 % 100_000 / 400));
        solid([4.0 * x + 2.0 * random(), 4.0 * y + 2.0, 0.0], [0.5; 3], [2.0 * random() - 1.0, random(), 0.0])
    });
    let mut twins = twins::<2>(scattered.chain([floor(), cube(1e9, 1e9, 0.0)]));
    // One pass of this many iterations must be enough for every search.
    twins.gpu.runner.limits.iterations = 512;
    assert!(!twins.step_logged(&rules(0.8, 1.0, &[]), 1).is_empty());
    assert_eq!(twins.repeats("solid pairs"), 0);
}

/// Solids that do not overlap, with sides from 0.01 to 10,000, some of them walls and some pushers.
fn random_world<const D: usize>(seed: u64, count: usize) -> Twins<D> {
    let (mut random, mut bodies) = (random(seed), Vec::<Body>::new());
    while bodies.len() < count {
        let scale = 10f64.powf(4.0 * random().powi(3));
        let mut vector = |of: &dyn Fn(f64) -> f64| [(); 3].map(|()| of(random()));
        let half = vector(&|share| 0.005 * (100.0 * scale).powf(share.sqrt()));
        let position = vector(&|share| ((share - 0.5) * count as f64 * scale.sqrt()).round() / 2.0);
        let velocity = vector(&|share| (share - 0.5).signum() * 16_000f64.powf((2.0 * share - 1.0).powi(8)));
        let mut body = weighing(100f64.powf(random()), solid(position, half, velocity));
        body.fixed = random() < 0.2;
        body.velocity *= f64::from(!body.fixed || random() < 0.3);
        let apart = |other: &Body| {
            let gap = (body.position - other.position).abs() - (body.half + other.half);
            gap.to_array()[..D].iter().any(|&gap| gap > 0.01)
        };
        if bodies.iter().all(apart) {
            bodies.push(body);
        }
    }
    twins(bodies)
}

#[test]
fn random_worlds_give_the_same_bits_and_impacts() {
    let mut impacts = 0;
    for seed in 0..6 {
        let rules = rules(0.5, [0.0, 0.6, 1.0][seed as usize % 3], &[WEIGHT]);
        let rules = if seed < 3 { rules } else { within(30.0, rules) };
        impacts += random_world::<2>(seed, 16).step_logged(&rules, 3).len();
        impacts += random_world::<3>(seed, 16).step_logged(&rules, 3).len();
    }
    assert!(impacts > 100, "{impacts}");
}

#[test]
fn work_may_be_cut_anywhere() {
    let mut twins = random_world::<3>(7, 150);
    twins.gpu.runner.limits.iterations = 40;
    assert!(!twins.step_logged(&rules(0.5, 0.5, &[WEIGHT]), 2).is_empty());
    assert!(twins.repeats("solid pairs") > 1 && twins.repeats("solid impacts") > 1);
}

/// Grains that rest on a plank, and on or inside a row of small boxes.
fn grains_and_boxes(grains: u32, boxes: u32) -> impl Iterator<Item = Body> {
    let mut random = random(grains.into());
    let grain = move |place: u32| {
        let mut grain = Body::at(DVec3::new(0.19 * f64::from(place), 0.2 * random() - 0.05, 0.1 * random()));
        (grain.radius, grain.velocity.y, grain.fixed) = (0.1 + 0.02 * random(), -random(), place % 9 == 4);
        grain
    };
    let small = |place: u32| solid([0.3 * f64::from(place), 0.25, 0.0], [0.1; 3], STILL);
    let plank = weighing(1e3, solid([0.0, -0.5, 0.0], [1e3, 0.5, 1.0], STILL));
    (0..boxes / 2)
        .map(small)
        .chain((0..grains).map(grain))
        .chain([plank])
        .chain((boxes / 2..boxes).map(small))
}

#[test]
fn grains_and_solids_push_each_other() {
    let forces = [Force::Contact(Contact::new(500.0, 2.0)), WEIGHT];
    let rules = rules(0.002, 0.2, &forces);
    assert!(twins::<3>(grains_and_boxes(60, 9)).step(&rules, 10).records[0].velocity[1] > 0.0);
    twins::<2>(grains_and_boxes(400, 200)).step(&rules, 3);
    let mut crowded = twins::<2>(grains_and_boxes(2000, 2));
    crowded.gpu.runner.limits.iterations = 500;
    assert!(crowded.step(&rules, 3).repeats("grains on solids") > 3);
}

/// Two courses of butted bricks with a gap in the upper one here and there, and grains on, in and between them.
fn grains_in_bricks(across: u32, grains: u32) -> impl Iterator<Item = Body> {
    let mut random = random(across.into());
    let brick = |place: u32| {
        let [x, y, z] = [place / 4, place % 2, place / 2 % 2].map(|count| 0.3 * f64::from(count));
        solid([x, y, z], [0.15; 3], STILL)
    };
    let grain = move |place: u32| {
        let x = 0.15 * f64::from(place % (2 * across))
            + if place.is_multiple_of(3) { 0.0 } else { 0.1 * random() };
        let mut grain = Body::at(DVec3::new(x, 0.3 + 0.3 * random(), 0.15 + 0.2 * random()));
        grain.radius = [0.0, 0.05, 0.05, 0.4][place as usize % 4];
        grain
    };
    (0..4 * across).filter(|place| place % 14 != 5).map(brick).chain((0..grains).map(grain))
}

#[test]
fn seams_are_hidden_as_in_the_core() {
    let forces = [Force::Contact(Contact::new(50.0, 2.0))];
    let rules = rules(1e-4, 0.0, &forces);
    twins::<3>(grains_in_bricks(10, 150)).step(&rules, 2);
    twins::<3>(grains_in_bricks(50, 600)).step(&rules, 2);
    twins::<2>(grains_in_bricks(20, 100).filter(|body| body.half.z == 0.0 || body.position.z == 0.0))
        .step(&rules, 2);
}

#[test]
fn a_world_may_have_no_solids() {
    twins::<2>([]).step(&rules(0.1, 0.0, &[WEIGHT]), 2);
    twins::<2>([Body::default()]).step(&rules(0.1, 0.0, &[WEIGHT]), 2);
}
