//! A free charge that reaches metal is caught, however fast either moves.

use motes_core::charges::{MISS, Metal, place_all};
use motes_core::glam::DVec3;
use motes_core::scalar::Full;
use motes_core::{Body, Conductor, Electric, Force, Integrator, Rules, Shape, Vector};

use super::bench::*;
use crate::dice::Dice;
use crate::world::World;

fn after_one_step(conductors: &[Conductor], body: Body) -> Body {
    World::<f32, 2>::new([body]).run(&with_metal(Rules::new(1.0, &[]), conductors), 1).body(0)
}

fn sheet(x: f64) -> Conductor {
    slab(xy(x, -1.0), xy(x, 1.0))
}

#[test]
fn a_charge_that_starts_in_metal_or_on_it_cannot_jump_out() {
    for metal in [ball(DVec3::ZERO, 1.0), slab(xy(-1.0, -1.0), xy(1.0, 1.0))] {
        for x in [0.0, 1.0] {
            let body = after_one_step(&[metal], shot(xy(x, 0.0), xy(50.0, 0.0)));
            assert_eq!(body.parent, Some(0));
            assert_near(body.position, xy(1.0, 0.0), 2e-6);
        }
    }
}

#[test]
fn the_first_metal_on_the_path_wins_and_a_tie_goes_to_the_lowest_index() {
    let metals = [sheet(700.0), ball(xy(300.0, 0.0), 0.01), sheet(500.0), sheet(500.0)];
    let parent = |from, speed| after_one_step(&metals, shot(from, xy(speed, 0.0))).parent;
    assert_eq!(parent(xy(0.0, 0.0), 1e4), Some(1));
    assert_eq!(parent(xy(0.0, 0.02), 1e4), Some(2));
    assert_eq!(parent(xy(900.0, 0.0), -1e4), Some(0));
    assert_eq!(parent(xy(0.0, 1.01), 1e4), None);
    assert_eq!(parent(xy(0.0, 0.0), 299.0), None);
    assert_eq!(parent(xy(701.0, 0.0), 1e4), None);
}

#[test]
fn only_motion_relative_to_the_metal_counts() {
    for metal in [sheet(0.0), ball(DVec3::ZERO, 0.1)] {
        let metal = [moving(metal, xy(100.0, 0.0))];
        let swept = after_one_step(&metal, charge(xy(30.0, 0.0), -1.0));
        assert_eq!(swept.parent, Some(0));
        assert_near(swept.position, xy(100.0, 0.0), 0.1);
        assert_near(swept.velocity, xy(100.0, 0.0), 1e-4);
        // It passes where the metal was, but never catches up.
        assert_eq!(after_one_step(&metal, shot(xy(-5.0, 0.0), xy(104.0, 0.0))).parent, None);
    }
}

#[test]
fn nothing_slips_through_a_moving_sheet_or_its_seam() {
    let mut dice = Dice::new(1);
    for _ in 0..50 {
        let velocity = xy(dice.between(-1.0, 1.0), 0.0);
        let halves = [slab(xy(0.7, -9.0), xy(0.7, 0.0)), slab(xy(0.7, 0.0), xy(0.7, 9.0))];
        let halves = halves.map(|half| moving(half, velocity));
        // Each is aimed to reach the seam just as a step ends.
        let mut world = World::<f32, 2>::new((0..100).map(|index| {
            let (from, time) = (dice.within(0.5, 2), 0.1 * f64::from(1 + index % 9));
            shot(from, velocity + (xy(0.7, 0.0) - from) / time)
        }));
        world.run(&with_metal(Rules::new(0.1, &[]), &halves), 10);
        assert!(world.bodies.iter().all(|body| body.parent.is_some()));
    }
}

#[test]
fn a_charge_that_turns_back_short_of_the_metal_stays_free() {
    let (forces, metal) = ([Force::Electric(Electric::new(xy(-2.0, 0.0)))], [sheet(0.5)]);
    let mut rules = with_metal(Rules::new(1.0, &forces), &metal);
    rules.integrator = Integrator::Leapfrog;
    let body = World::<f32, 2>::new([charge(DVec3::ZERO, 1.0)]).run(&rules, 1).body(0);
    assert_eq!((body.parent, body.position), (None, xy(-1.0, 0.0)));
}

#[test]
fn metal_ignores_neutral_and_fixed_bodies() {
    let (mut neutral, mut fixed) = (shot(DVec3::ZERO, xy(2.0, 0.0)), shot(DVec3::ZERO, xy(2.0, 0.0)));
    (neutral.charge, neutral.parent, fixed.fixed) = (0.0, Some(0), true);
    for body in [neutral, fixed].map(|body| after_one_step(&[sheet(1.0)], body)) {
        assert_eq!((body.parent, body.position, body.velocity), (None, xy(2.0, 0.0), xy(2.0, 0.0)));
    }
}

#[test]
fn a_parent_that_is_not_in_the_list_is_no_parent() {
    let mut orphan = shot(DVec3::ZERO, xy(2.0, 0.0));
    orphan.parent = Some(1);
    assert_eq!(after_one_step(&[], orphan).parent, None);
    assert_eq!(after_one_step(&[sheet(9.0)], orphan).parent, None);
    assert_eq!(after_one_step(&[sheet(1.0)], orphan).parent, Some(0));
}

#[test]
fn too_many_conductors_are_refused() {
    let metals = [sheet(0.0); 3];
    let mut storage = [Metal::<f32, 2>::EMPTY; 2];
    let placed = place_all(&mut storage, &with_metal(Rules::new(1.0, &[]), &metals), 1);
    assert_eq!(placed, Err(Full::new("conductors", 2)));
}

#[test]
fn the_entry_is_where_a_march_along_the_path_first_finds_metal() {
    const STRIDES: u32 = 2000;
    let (mut dice, mut hits) = (Dice::new(2), 0);
    for trial in 0..1000 {
        let (center, half) = (dice.within(1.0, 3), dice.within(1.0, 3).abs() + 0.2);
        let metal = if trial % 2 == 0 { ball(center, half.x) } else { slab(center - half, center + half) };
        let metal = moving(metal, dice.within(2.0, 3));
        let (from, to) = (dice.within(2.0, 3), dice.within(2.0, 3));
        let marched = (0..=STRIDES).map(|stride| f64::from(stride) / f64::from(STRIDES)).find(|&share| {
            let offset = from.lerp(to, share) - center - metal.velocity * share;
            match metal.shape {
                Shape::Ball { radius, .. } => offset.length() <= radius,
                _ => offset.abs().cmple(half).all(),
            }
        });
        let entry =
            Metal::<f32, 3>::place(&metal, 1, 1.0).entry(Vector::parameter(from), Vector::parameter(to));
        assert!((f64::from(entry) - marched.unwrap_or(MISS)).abs() < 1e-3, "{entry} for {marched:?}");
        hits += u32::from(marched.is_some());
    }
    assert!((100..900).contains(&hits), "{hits} hits");
}
