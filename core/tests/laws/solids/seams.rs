//! Butted solids feel like one.

use motes_core::glam::DVec3;
use motes_core::solids::add_grain_forces;
use motes_core::{Body, Contact, Real, Vector};

use super::yard::{Yard, assert_near, fixed, solid};
use crate::dice::random;
use crate::world::rounded;

/// Against a fixed solid, the force on a unit mass at rest is then the overlap.
const CONTACT: Contact = Contact::new(0.5, 0.3);

fn block(min: DVec3, max: DVec3) -> Body {
    fixed(solid(((min + max) / 2.0).into(), ((max - min) / 2.0).into(), [0.0; 3]))
}

/// Cuts a block in two across a random axis, and each part again, so that seams meet in tees and crosses.
fn tiles<const D: usize>(min: DVec3, max: DVec3, cuts: u32, random: &mut impl FnMut() -> f64) -> Vec<Body> {
    if cuts == 0 {
        return vec![block(min, max)];
    }
    let axis = ((random() + 1.0) / 2.0 * D as f64) as usize;
    let share = if random() < 0.0 { 0.5 } else { 0.5 + 0.2 * random() };
    let (mut lower, mut upper) = (max, min);
    lower[axis] = min[axis] + share * (max[axis] - min[axis]);
    upper[axis] = lower[axis];
    let mut parts = [tiles::<D>(min, lower, cuts - 1, random), tiles::<D>(upper, max, cuts - 1, random)];
    parts.rotate_left(usize::from(random() < 0.0));
    parts.concat()
}

fn ball(position: DVec3, radius: f64) -> Body {
    let mut ball = Body::at(position);
    ball.radius = radius;
    ball.velocity = DVec3::new(0.3, -0.2, 0.1);
    ball
}

/// The force on a ball. The solids feel the opposite between them.
fn force<T: Real, const D: usize>(ball: Body, solids: &[Body]) -> DVec3 {
    let bodies = rounded::<T, D>([ball].iter().chain(solids));
    let mut sums = vec![Vector::ZERO; bodies.len()];
    add_grain_forces(
        &CONTACT,
        &bodies,
        &mut sums,
        &mut vec![0; solids.len()],
        &mut vec![Vector::ZERO; solids.len()],
    )
    .unwrap();
    assert!(sums.iter().map(|&sum| DVec3::from(sum)).sum::<DVec3>().length() < 1e-6);
    sums[0].into()
}

/// Anywhere, or exactly in line with a seam on some axes.
fn place<const D: usize>(
    around: DVec3,
    reach: f64,
    tiles: &[Body],
    random: &mut impl FnMut() -> f64,
) -> DVec3 {
    let mut position = DVec3::ZERO;
    let tile = &tiles[((random() + 1.0) / 2.0 * tiles.len() as f64) as usize];
    for axis in 0..D {
        let seam = tile.position[axis] + tile.half[axis];
        let is_inner = tiles.iter().any(|other| other.position[axis] > seam);
        position[axis] = if is_inner && random() < -0.4 { seam } else { around[axis] + reach * random() };
    }
    position
}

fn a_tiled_block_is_a_block<T: Real, const D: usize>(seed: u64, within: f64) {
    let random = &mut random(seed);
    let (min, max) = (DVec3::new(0.3, -1.7, 0.1), DVec3::new(2.4, 0.2, 2.3));
    let (whole, mut touching) = ([block(min, max)], 0);
    for _ in 0..40 {
        let tiles = tiles::<D>(min, max, 4, random);
        for trial in 0..200 {
            let ball = ball(place::<D>((min + max) / 2.0, 1.3, &tiles, random), [0.0, 0.05, 0.4][trial % 3]);
            let (found, expected) = (force::<T, D>(ball, &tiles), force::<T, D>(ball, &whole));
            // Deep inside, two faces can be as near as each other.
            let depths = (ball.position - min)
                .to_array()
                .into_iter()
                .take(D)
                .chain((max - ball.position).to_array().into_iter().take(D));
            if depths.fold(f64::MAX, f64::min) < 0.4 {
                assert!(
                    found.distance(expected) < within,
                    "{found}, not {expected}, at {}, radius {}",
                    ball.position,
                    ball.radius
                );
                touching += usize::from(expected != DVec3::ZERO);
            }
        }
    }
    assert!(touching > 3000, "{touching}");
}

#[test]
fn any_tiling_of_a_block_pushes_as_the_block_does() {
    a_tiled_block_is_a_block::<f64, 2>(1, 1e-7);
    a_tiled_block_is_a_block::<f64, 3>(2, 1e-7);
    a_tiled_block_is_a_block::<f32, 2>(3, 2e-3);
    a_tiled_block_is_a_block::<f32, 3>(4, 2e-3);
}

#[test]
fn a_true_corner_gives_two_contacts_however_it_is_built() {
    let random = &mut random(5);
    let corner = |x: f64, y: f64| DVec3::new(x, y, 0.0);
    // The floor's top is y = 0 and the wall's face is x = 0. Either may run under or behind the other.
    for [floor_end, wall_foot] in [[2.0, 0.0], [0.0, -2.0]] {
        for trial in 0..600 {
            let floor = tiles::<2>(corner(-2.0, -2.0), corner(floor_end, 0.0), trial % 4, random);
            let solids =
                [floor, tiles::<2>(corner(0.0, wall_foot), corner(2.0, 2.0), trial % 4, random)].concat();
            let ball = ball(corner(0.3 * random(), 0.3 * random()), [0.0, 0.4][trial as usize / 4 % 2]);
            let spring =
                |overlap: f64, closing: f64| if overlap > 0.0 { overlap + 0.6 * closing } else { 0.0 };
            let expected = corner(
                -spring(ball.radius + ball.position.x, ball.velocity.x),
                spring(ball.radius - ball.position.y, -ball.velocity.y),
            );
            let found = force::<f64, 2>(ball, &solids);
            assert!(
                found.distance(expected) < 1e-7,
                "{found}, not {expected}, at {}, radius {}",
                ball.position,
                ball.radius
            );
        }
    }
}

#[test]
fn tiles_typed_to_six_digits_still_butt() {
    let solids = [-0.333334, 0.333334].map(|x| fixed(solid([x, -1.0, 0.0], [0.333333, 1.0, 1.0], [0.0; 3])));
    for x in [-0.1, 0.0, 0.01] {
        let found = force::<f64, 2>(ball(DVec3::new(x, 0.3, 0.0), 0.4), &solids);
        assert!(found.distance(DVec3::Y * (0.1 + 0.6 * 0.2)) < 1e-5, "{found} at {x}");
    }
}

#[test]
fn a_ball_in_a_groove_rests_on_both_edges() {
    let solids = [-1.3, 1.3].map(|x| fixed(solid([x, -1.0, 0.0], [1.0; 3], [0.0; 3])));
    let mut ball = ball(DVec3::new(0.0, 0.4, 0.0), 0.6);
    ball.velocity = DVec3::ZERO;
    assert!(force::<f64, 3>(ball, &solids).distance(DVec3::Y * 2.0 * 0.1 * 0.8) < 1e-12);
}

#[test]
fn a_ball_dropped_where_four_tiles_meet_bounces_straight_up_as_from_one() {
    let bounce = |solids: &[Body], x: f64| {
        let mut ball = ball(DVec3::new(x, 0.11, x), 0.1);
        ball.velocity = DVec3::NEG_Y;
        let mut world = Yard::<f64, 3>::new(1e-4, 0.0, &[&[ball], solids].concat());
        world.contact = Some(Contact::new(5e3, 0.0).with_restitution(0.5));
        world.run(600).body(0).velocity
    };
    let four = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|[x, z]| fixed(solid([x, -1.0, z], [1.0; 3], [0.0; 3])));
    for x in [0.0, 0.01, -0.03] {
        let velocity = bounce(&four, x);
        assert!(
            velocity.distance(bounce(&[fixed(solid([0.0, -1.0, 0.0], [2.0, 1.0, 2.0], [0.0; 3]))], x))
                < 1e-12
        );
        assert_near(velocity.y, 0.5, 0.01);
    }
}
