//! Impacts against results worked out on paper.

use super::yard::{Yard, assert_near, cube, fixed, solid, weighing};

const STILL: [f64; 3] = [0.0; 3];

fn along(x: f64) -> [f64; 3] {
    [x, 0.0, 0.0]
}

#[test]
fn a_thin_wall_stops_a_bullet_of_any_speed() {
    for (speed, distance) in [(1e4, 500.0), (1e9, 500.0), (1e7, 1e6), (1e11, 3.0)] {
        let wall = fixed(solid(along(distance), [0.05, 100.0, 100.0], STILL));
        let mut world: Yard = Yard::new(1.0, 0.0, &[solid(STILL, [0.1; 3], along(speed)), wall]);
        world.run(2).assert_x(0, distance - 0.15, 0.0);
        assert_eq!(world.stalled, 0);
    }
}

#[test]
fn two_bullets_spend_the_rest_of_the_step_rebounding() {
    let bullets = [-1.0, 1.0].map(|x| solid(along(x), [0.01; 3], along(-1000.0 * x)));
    let mut world: Yard = Yard::new(0.01, 1.0, &bullets);
    world.run(1).assert_x(0, -9.02, -1000.0);
    world.assert_x(1, 9.02, 1000.0);
    let [impact] = world.impacts[..] else { panic!("{:?}", world.impacts) };
    assert_eq!((impact.behind, impact.ahead, impact.axis, impact.speed), (Some(0), Some(1), 0, 2000.0));
    assert_near(impact.time, 0.00099, 1e-8);
}

#[test]
fn a_peg_stops_a_needle_anywhere_along_it_whichever_moves() {
    for place in -170..=170 {
        let x = f64::from(place) * 0.25;
        let needle = |speed| solid(STILL, [40.0, 0.5, 0.5], [0.0, speed, 0.0]);
        let peg = |speed| solid([x, 5.0, 0.0], [0.5, 0.5, 3.0], [0.0, speed, 0.0]);
        for (bodies, start, sign) in
            [([needle(2.0), fixed(peg(0.0))], 0.0, 1.0), ([peg(-2.0), fixed(needle(0.0))], 5.0, -1.0)]
        {
            let mover = <Yard>::new(1.0, 0.0, &bodies).run(10).body(0);
            let (travel, speed) = if x.abs() < 40.5 { (4.0, 0.0) } else { (20.0, 2.0) };
            assert_near(mover.position.y, start + sign * travel, 1e-4);
            assert_eq!(mover.velocity.y, sign * speed, "at {x}");
        }
    }
}

#[test]
fn a_small_pusher_shoves_a_door_by_its_corner() {
    let pusher = fixed(solid([0.0, 29.0, 29.0], [1.0; 3], along(1.0)));
    let door = weighing(1000.0, solid(along(4.0), [1.0, 30.0, 30.0], STILL));
    <Yard>::new(1.0, 0.0, &[pusher, door]).run(20).assert_x(1, 22.0, 1.0);
}

#[test]
fn restitution_scales_the_speed_of_parting() {
    for e in [0.0, 0.3, 1.0] {
        // They meet at half time, and their centre of mass moves at 1.
        let bodies = [cube(STILL, along(4.0)), weighing(3.0, cube(along(3.0), STILL))];
        let mut world = Yard::<f64, 2>::new(1.0, e, &bodies);
        world.run(1).assert_x(0, 2.5 - 1.5 * e, 1.0 - 3.0 * e);
        world.assert_x(1, 3.5 + 0.5 * e, 1.0 + e);
    }
}

#[test]
fn a_struck_body_outruns_its_striker_and_still_cannot_tunnel() {
    // The light one leaves at 20, meets the wall at time 0.85 and comes back.
    let wall = fixed(solid(along(17.51), [0.01, 9.0, 9.0], STILL));
    let bodies = [weighing(1e8, cube(STILL, along(10.0))), cube(along(2.0), STILL), wall];
    let mut world: Yard = Yard::new(1.0, 1.0, &bodies);
    world.run(1).assert_x(1, 14.0, -20.0);
    assert_eq!(world.impacts.len(), 2, "an attempt that was thrown away reports nothing");
}

#[test]
fn a_blow_runs_down_a_spaced_row_in_time_order() {
    let row: Vec<_> =
        (0..30).map(|i| cube(along(2.0 * f64::from(i)), along(if i == 0 { 40.0 } else { 0.0 }))).collect();
    let mut world: Yard = Yard::new(1.0, 1.0, &row);
    world.run(1).assert_x(29, 69.0, 40.0);
    (0..29).for_each(|id| world.assert_x(id, 2.0 * id as f64 + 1.0, 0.0));
    assert!(world.impacts.iter().map(|impact| impact.ahead).eq((1..30).map(Some)));
}

#[test]
fn a_touching_row_takes_a_blow_as_one() {
    let mut row: Vec<_> = (0..9).map(|i| cube(along(10.0 - f64::from(i)), STILL)).collect();
    row.push(cube(STILL, along(10.0)));
    let mut world: Yard = Yard::new(1.0, 0.0, &row);
    world.run(1);
    (0..10).for_each(|id| world.assert_x(id, 10.9 - id as f64, 1.0));
    assert_eq!(world.impacts.len(), 1);
}

#[test]
fn a_plank_does_not_drag_what_outruns_it() {
    let plank = solid(STILL, [0.5, 3.0, 0.5], along(1.0));
    let bodies = [cube([1.0, 2.0, 0.0], along(0.4)), weighing(9.0, cube([1.0, -2.0, 0.0], STILL)), plank];
    let mut world: Yard = Yard::new(1.0, 0.0, &bodies);
    world.run(1).assert_x(0, 1.4, 0.4);
    world.assert_x(2, 0.1, 0.1);
}

#[test]
fn corners_that_meet_exactly_collide() {
    let mut world =
        Yard::<f32, 2>::new(1.0, 0.0, &[cube(STILL, [4.0, 4.0, 0.0]), fixed(cube([3.0, 3.0, 0.0], STILL))]);
    world.run(1).assert_x(0, 2.0, 0.0);
    assert_eq!((world.body(0).position.y, world.stalled), (4.0, 0));
}

#[test]
fn a_small_bullet_does_not_slip_through_the_seam_of_huge_walls() {
    let wall = |y| fixed(solid([5.0, y, 0.0], [0.5, 1e4, 1e4], STILL));
    let bodies = [solid(STILL, [0.005; 3], along(100.0)), wall(1e4), wall(-1e4)];
    <Yard>::new(1.0, 0.0, &bodies).run(1).assert_x(0, 4.495, 0.0);
}

#[test]
fn a_jammed_pusher_keeps_its_velocity_and_makes_no_headway() {
    for e in [0.0, 0.5, 1.0] {
        let mut bodies = vec![fixed(cube(STILL, along(1.0))), fixed(cube(along(5.0), STILL))];
        bodies.extend([1.0, 2.0, 3.0].map(|x| cube(along(x), along(1.0))));
        let mut world: Yard = Yard::new(0.3, e, &bodies);
        world.run(50).assert_x(0, 1.0, 1.0);
        world.assert_x(4, 4.0, 0.0);
        world.bodies.remove(1);
        world.run(10).assert_x(0, 4.0, 1.0);
    }
}

#[test]
fn pushers_jam_each_other_but_are_never_pushed_back() {
    let pusher = |x, speed| fixed(cube(along(x), along(speed)));
    let mut world: Yard =
        Yard::new(1.0, 0.0, &[pusher(0.0, 3.0), cube(along(1.0), STILL), pusher(6.0, -1.0)]);
    world.run(3).assert_x(0, 3.0, 3.0);
    world.assert_x(2, 5.0, -1.0);
    let mut world: Yard = Yard::new(1.0, 0.0, &[pusher(0.0, 3.0), cube(along(1.0), STILL), pusher(2.0, 1.0)]);
    world.run(3).assert_x(0, 3.0, 3.0);
    world.assert_x(1, 4.0, 1.0);
}

#[test]
fn a_box_arena_holds_free_solids_and_lets_fixed_ones_by() {
    let bodies = [cube(STILL, along(100.0)), fixed(cube([0.0, 2.0, 0.0], along(100.0)))];
    let mut world: Yard = Yard::new(1.0, 1.0, &bodies).within(5.0);
    // 100 is five round trips of 18, and 10 more.
    world.run(1).assert_x(0, -1.0, -100.0);
    world.assert_x(1, 100.0, 100.0);
    assert_eq!((world.impacts.len(), world.impacts[0].ahead), (11, None));
}

#[test]
fn a_island_that_spends_its_budget_stops_short_alone() {
    let floor = fixed(solid([0.0, -1.0, 0.0], [100.0, 0.5, 100.0], STILL));
    let wall = |x| fixed(cube(along(x), STILL));
    let bodies = [cube(STILL, along(1e4)), cube([0.0, 0.0, 9.0], along(1.0)), wall(-2.0), wall(2.0), floor];
    let mut world: Yard = Yard::new(1.0, 1.0, &bodies).falling();
    world.run(1).assert_x(1, 1.0, 1.0);
    assert_eq!((world.stalled, world.body(0).velocity.x.abs()), (1, 1e4));
    assert!(world.body(0).position.x.abs() <= 1.0001);
}

#[test]
fn running_out_of_pairs_changes_nothing() {
    let row = [0.0, 2.0, 30.0].map(|x| cube(along(x), STILL));
    let mut world: Yard =
        Yard::new(1.0, 1.0, &[weighing(99.0, cube(along(-2.0), along(20.0))), row[0], row[1], row[2]])
            .falling();
    // The first attempt's three pairs fit.
    world.pair_capacity = 3;
    let start = world.bodies.clone();
    assert_eq!(world.try_step().unwrap_err().to_string(), "there is room for only 3 pairs of solids");
    assert_eq!((&world.bodies, world.impacts.len()), (&start, 0));
}

#[test]
fn a_blown_up_solid_keeps_its_velocity_for_the_check_to_find() {
    for speed in [1e20, f64::INFINITY, f64::NAN] {
        let mut world: Yard =
            Yard::new(1.0, 1.0, &[cube(STILL, along(speed)), cube(along(2.0), along(-2.0))]);
        let blown = world.run(1).bodies[0];
        assert!(motes_core::motion::blown_up(blown.position, blown.velocity));
    }
}

#[test]
fn overlaps_are_named_and_rounding_is_not_one() {
    let mut bodies: Vec<_> =
        (0..99).map(|i| solid(along(0.1 + 0.2 * f64::from(i)), [0.1; 3], STILL)).collect();
    assert_eq!(<Yard>::new(1.0, 0.0, &bodies).overlaps(), []);
    bodies[7].position.x += 0.001;
    assert_eq!(<Yard>::new(1.0, 0.0, &bodies).overlaps(), [(7, 8)]);
}
