//! Neighbour lists give the bits of the spatial hash, whatever is done to the bodies between steps.

use motes_embedded::motes_core::glam::DVec3;
use motes_embedded::motes_core::*;
use motes_embedded::{Features, Plan, Storage, World, world};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const HASHED: Plan = {
    let smooth =
        Features::CONTACT.with(Features::BOX_ARENA).with(Features::BALL_ARENA).with(Features::TRACER);
    let mut plan = Plan::with_features(smooth.with(Features::FRICTION).with(Features::SPIN), 100);
    plan.springs = Some(1500);
    plan
};
const LISTED: Plan = {
    let mut plan = HASHED;
    plan.features = plan.features.with(Features::NEIGHBOUR_LISTS);
    plan
};

/// Points, dust, grains and boulders, crowded or not, and some of them fast.
fn body() -> impl Strategy<Value = Body> {
    let radius = prop_oneof![1 => Just(0.0), 1 => 1e-4..0.05, 12 => 0.3..0.5, 1 => 1.0..4.0];
    let vector = || [-1.0..1.0, -1.0..1.0, -1.0..1.0].prop_map(DVec3::from_array);
    (vector(), vector(), radius, 0..20, prop_oneof![Just(0.6), Just(4.0)]).prop_map(
        |(at, heading, radius, odd, spread)| {
            let mut body = Body::at(at * spread);
            (body.radius, body.mass) = (radius, 1.0 + radius);
            (body.velocity, body.fixed, body.tracer) =
                (heading * if odd > 15 { 40.0 } else { 3.0 }, odd == 0, odd == 1);
            body
        },
    )
}

fn hashes<T: Real, const D: usize, S: Storage<T, D>>(
    mut world: impl std::ops::DerefMut<Target = World<T, D, S>>,
    rules: &Rules<'_>,
    bodies: &[Body],
    edits: &[(u32, Body)],
) -> Vec<StateHash> {
    for body in bodies {
        world.add(body.into()).unwrap();
    }
    let play = |&(id, mut body): &(u32, Body)| {
        world.advance(rules, &(), 8).unwrap();
        body.id = id / 4;
        match (id % 4, world.body_mut(body.id)) {
            (0, Some(old)) => old.position = Record::from(&body).position,
            (1, Some(old)) => *old = (&body).into(),
            (2, _) => drop((world.remove(body.id), world.add((&body).into()))),
            _ => drop(world.add((&body).into())),
        }
        world.state_hash()
    };
    edits.iter().map(play).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Default::default() })]

    #[test]
    fn lists_change_no_bit(
        bodies in prop::collection::vec(body(), 0..90),
        edits in prop::collection::vec((0..200u32, body()), 6),
        (is_rough, sticky, arena) in (any::<bool>(), any::<bool>(), 0..3usize),
    ) {
        let mut contact = Contact::new(30.0, 1.0);
        (contact.sticky, contact.friction) = (sticky, if is_rough { 0.5 } else { 0.0 });
        let forces = [Force::Contact(contact)];
        let mut rules = Rules::new(0.01, &forces);
        let shapes = [Shape::Box { min: DVec3::splat(-4.0), max: DVec3::splat(4.5) }, Shape::Ball { center: DVec3::X, radius: 5.0 }];
        rules.arena = shapes.get(arena).copied().map(Arena::new);
        macro_rules! compare {
            ($real:ty, $dimensions:literal) => {
                prop_assert_eq!(
                    hashes(Box::<world!($real, $dimensions, LISTED)>::default(), &rules, &bodies, &edits),
                    hashes(Box::<world!($real, $dimensions, HASHED)>::default(), &rules, &bodies, &edits)
                )
            };
        }
        compare!(f32, 2);
        compare!(f64, 3);
    }
}
