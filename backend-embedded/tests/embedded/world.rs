//! A world refuses what it has no room or code for, and is then as it was.

use motes_embedded::motes_core::glam::DVec3;
use motes_embedded::motes_core::*;
use motes_embedded::{Full, HOST_CAPACITY, HeapWorld, Lack, Plan, Storage, World, world};

const BODIES: usize = 40;
const CONTACT: Force = Force::Contact(Contact::new(50.0, 1.0));
const BOX: Arena = Arena::new(Shape::Box { min: DVec3::splat(-1.0), max: DVec3::splat(6.0) });
const BALL: Arena = Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 7.0 });

const fn gravity(softening: Softening, solver: Solver) -> Force {
    let mut gravity = Mutual::gravity(0.5);
    (gravity.softening, gravity.solver) = (softening, solver);
    Force::Mutual(gravity)
}

const fn attractor(softening: Softening) -> Force {
    let mut attractor = Attractor::new(DVec3::X, 3.0);
    attractor.softening = softening;
    Force::Attractor(attractor)
}

const fn rules(forces: &'static [Force], arena: Option<Arena>, integrator: Integrator) -> Rules<'static> {
    let mut rules = Rules::new(0.02, forces);
    (rules.arena, rules.integrator) = (arena, integrator);
    rules
}

/// Rows of seven, each body overlapping the next in its row.
fn filled<S: Storage<f32, 2>>(mut world: World<f32, 2, S>) -> World<f32, 2, S> {
    for index in 0..BODIES {
        let mut body = Record::new(0, Vector([(index % 7) as f32 * 0.9, (index / 7) as f32 * 1.1]), 1.0);
        (body.radius, body.charge, body.velocity) = (0.5, 1.0, Vector([3.0, -1.0]));
        assert_eq!(world.add(body), Ok(index as u32));
    }
    world
}

#[test]
fn a_world_with_only_what_its_rules_use_gives_the_same_bits() {
    macro_rules! check {
        ($($rules:expr;)*) => {$({
            const RULES: Rules = $rules;
            const PLAN: Plan = Plan::new(&RULES, BODIES);
            let mut small = filled(<world!(f32, 2, PLAN)>::new());
            let [mut whole, mut drifting] = [0, 1].map(|_| filled(HeapWorld::with_capacity(BODIES)));
            small.advance(&RULES, &(), 20).unwrap();
            whole.advance(&RULES, &(), 20).unwrap();
            drifting.advance(&Rules::new(RULES.dt, &[]), &(), 20).unwrap();
            assert_eq!(small.state_hash(), whole.state_hash(), "{RULES:?}");
            assert_ne!(small.state_hash(), drifting.state_hash(), "{RULES:?}");
            assert_eq!(size_of_val(&small), PLAN.ram::<f32, 2>());
        })*};
    }
    use Integrator::{Euler, Leapfrog};
    check! {
        rules(&[Force::Wind(Wind::new(DVec3::X))], None, Leapfrog);
        rules(&[Force::Weight(Weight::new(DVec3::Y))], None, Euler);
        rules(&[Force::Electric(Electric::new(DVec3::Y))], None, Euler);
        rules(&[Force::Leash(Leash::new(1.0, 2.0))], None, Euler);
        rules(&[Force::Drag(Drag::new(0.5))], None, Euler);
        rules(&[Force::Gas(Gas::new(0.5, 1.0, 0.1))], None, Euler);
        rules(const { &[attractor(Softening::None), attractor(Softening::Plummer(Plummer::new(0.5)))] }, None, Euler);
        rules(const { &[gravity(Softening::Floor(Floor::new(0.5, None)), Solver::Auto)] }, None, Euler);
        rules(const { &[gravity(Softening::Spline(Spline::new(0.5)), Solver::Pyramid)] }, None, Euler);
        rules(&[CONTACT], Some(BOX), Euler);
        rules(&[CONTACT], Some(BALL), Euler);
        rules(&[], Some(BOX), Euler);
        rules(&[], Some(BALL), Euler);
        { let mut rules = Rules::new(0.02, &[]); rules.escape = Some(5.0); rules };
    }
}

#[test]
fn rules_outside_the_plan_are_refused_by_name() {
    const PLAN: Plan = Plan::new(&Rules::new(1.0, &[gravity(Softening::None, Solver::Direct)]), BODIES);
    let mut world = filled(<world!(f32, 2, PLAN)>::new());
    let before = world.state_hash();
    for (force, name) in [
        (CONTACT, "contacts"),
        (gravity(Softening::None, Solver::Pyramid), "the pyramid"),
        (gravity(Softening::Spline(Spline::new(1.0)), Solver::Direct), "spline softening"),
    ] {
        let forces = [force];
        let rules = Rules::new(1.0, &forces);
        assert_eq!(world.advance(&rules, &(), 1), Err(Fault::Backend(Lack::Feature(name))));
        assert_eq!(world.forces(&rules, &(), &mut |_| ()), Err(Lack::Feature(name)));
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_full_world_is_left_as_it_was() {
    const PLAN: Plan = Plan::new(&Rules::new(1.0, &[]), BODIES);
    let mut world = filled(<world!(f32, 2, PLAN)>::new());
    let (before, body) = (world.state_hash(), world.bodies()[0]);
    let full = Lack::Room(Full::new("bodies", BODIES));
    assert_eq!(world.add(body), Err(full));
    assert_eq!(world.restore(Progress::start(99), &[body; BODIES + 1]), Err(full));
    assert_eq!(world.load(Progress::start(99), &[Body::default(); BODIES + 1]), Err(full));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_full_pyramid_undoes_the_half_step_of_leapfrog() {
    const RULES: Rules =
        rules(&[CONTACT, gravity(Softening::None, Solver::Pyramid)], None, Integrator::Leapfrog);
    const PLAN: Plan = {
        let mut plan = Plan::new(&RULES, BODIES);
        plan.cells = Some(3);
        plan
    };
    let mut world = filled(<world!(f32, 2, PLAN)>::new());
    let before = world.state_hash();
    let full = Full::new("cells of the pyramid", 3);
    assert_eq!(world.advance(&RULES, &(), 5), Err(Fault::Backend(full.into())));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn pairs_are_listed_with_or_without_a_hash_and_a_full_list_is_an_error() {
    fn check<S: Storage<f32, 2>>(mut world: World<f32, 2, S>) {
        let neighbours: Vec<_> = (1..BODIES as u32).filter(|id| id % 7 != 0).map(|id| (id - 1, id)).collect();
        assert_eq!(world.touching(&mut [(0, 0); 34]), Ok(&neighbours[..]));
        assert_eq!(world.touching(&mut [(0, 0); 50]), Ok(&neighbours[..]));
        assert_eq!(world.touching(&mut [(0, 0); 33]), Err(Full::new("pairs", 33).into()));
    }
    const NO_HASH: Plan = Plan::new(&Rules::new(1.0, &[]), BODIES);
    check(filled(<world!(f32, 2, NO_HASH)>::new()));
    check(filled(HeapWorld::with_capacity(BODIES)));
}

#[test]
fn the_largest_host_world_needs_little_stack() {
    let run = || {
        let mut world = HeapWorld::<f64, 3>::with_capacity(HOST_CAPACITY);
        while world.add(Record::new(0, Vector::ZERO, 2.0)).is_ok() {}
        world.advance(&Rules::new(1.0, &[Force::Wind(Wind::new(DVec3::Z))]), &(), 1).unwrap();
        world.bodies()[HOST_CAPACITY - 1].position
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), Vector([0.0, 0.0, 0.5]));
}

#[test]
fn a_push_needs_its_feature_and_acts_once() {
    const RULES: Rules = Rules::new(0.5, &[]);
    const BARE: Plan = Plan::new(&RULES, BODIES);
    const PUSHED: Plan = Plan::with_features(Features::PUSH, BODIES);
    let refusal = filled(<world!(f32, 2, BARE)>::new()).apply_force(1, DVec3::X);
    assert_eq!(refusal, Err(Lack::Feature("pushes on one body")));

    let mut world = filled(<world!(f32, 2, PUSHED)>::new());
    assert_eq!([1, 1, 99].map(|id| world.apply_force(id, DVec3::X)), [Ok(true), Ok(true), Ok(false)]);
    assert!(world.apply_impulse(2, DVec3::Y) && world.remove(0).is_some() && world.remove(0).is_none());
    world.advance(&RULES, &(), 3).unwrap();
    assert_eq!(
        [0, 1, 2].map(|index| world.bodies()[index].velocity.0),
        [[4.0, -1.0], [3.0, 0.0], [3.0, -1.0]]
    );
}
