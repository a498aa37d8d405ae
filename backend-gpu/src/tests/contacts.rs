//! The broadphase misses no pair, whatever the sizes and however dense the crowd.

use motes_core::Contact;

use super::*;

const SPRING: Contact = Contact::new(400.0, 4.0);
pub const CONTACT: [Force; 1] = [Force::Contact(SPRING)];

/// Checks the pairs against brute force, and then the forces against the core. Returns how many pairs touch.
#[track_caller]
fn assert_same_pairs<const D: usize>(bodies: &[Body]) -> usize {
    let mut twins = Twins::<D>::new(bodies);
    let mut pairs = Vec::new();
    twins.gpu.inspect_pairs(&mut |lower, higher| pairs.push((lower, higher))).unwrap();
    let mut expected = Vec::new();
    for (index, body) in twins.records.iter().enumerate() {
        let touches = |other: &&Record<f32, D>| {
            Contact::touches(other.position - body.position, body.radius + other.radius)
        };
        expected.extend(twins.records[index + 1..].iter().filter(touches).map(|other| (body.id, other.id)));
    }
    assert!(pairs == expected, "{} pairs, not {}", pairs.len(), expected.len());
    twins.step(&Rules::new(1e-4, &CONTACT), 3);
    pairs.len()
}

#[test]
fn pairs_match_brute_force() {
    for count in [100, 400, 2500] {
        assert!(assert_same_pairs::<2>(&cloud(count, 0.04)) > 5);
        assert!(assert_same_pairs::<3>(&cloud(count, 0.1)) > 5);
    }
}

#[test]
fn one_grain_may_be_a_hundred_times_larger() {
    let mut bodies = cloud(2000, 0.008);
    (bodies[900].position, bodies[900].radius) = (DVec3::ZERO, 0.8);
    assert!(assert_same_pairs::<2>(&bodies) > 900);
    assert!(assert_same_pairs::<3>(&bodies) > 400);
}

#[test]
fn sizes_may_differ_widely_and_include_points() {
    let mut bodies = cloud(1500, 1.0);
    for (index, body) in bodies.iter_mut().enumerate() {
        body.radius *= [0.06, 0.0006, 0.0, 1e-7, 0.01][index % 5];
    }
    bodies[1].position.x = 1e11;
    assert!(assert_same_pairs::<2>(&bodies) > 1000);
    assert!(assert_same_pairs::<3>(&bodies) > 50);
}

/// Against all pairs, because the core's hash takes many passes over such a crowd.
#[test]
fn thousands_of_grains_may_coincide() {
    let mut bodies = cloud(2300, 0.01);
    bodies[..2000].iter_mut().for_each(|body| body.position = DVec3::splat(0.5));
    bodies[..2000].iter_mut().step_by(9).for_each(|body| body.position += 0.01 * body.velocity);
    let mut twins = Twins::<2>::new(&bodies);
    let mut sums = Vec::new();
    twins.gpu.forces(&Rules::new(1e-4, &CONTACT), &(), &mut |sum| sums.push(sum)).unwrap();
    let brute_force = |body: &Record<f32, 2>| {
        DVec3::from(twins.records.iter().fold(Vector::ZERO, |sum, other| {
            let (offset, velocity) = (other.position - body.position, other.velocity - body.velocity);
            sum + SPRING.between(
                offset,
                velocity,
                body.radius + other.radius,
                body.mobility() + other.mobility(),
            )
        }))
    };
    assert!(sums[1] != DVec3::ZERO && sums.into_iter().eq(twins.records.iter().map(brute_force)));
}

#[test]
fn lists_grow_until_their_buffer_is_full_and_then_give_way() {
    let (bodies, rules) = (cloud(1000, 0.07), Rules::new(1e-3, &CONTACT));
    assert!(Twins::<2>::new(&bodies).step(&rules, 2).gpu.runner.budgets["listed_partners"] > 12_000);
    let mut twins = Twins::<2>::new(&bodies);
    twins.gpu.runner.limits.buffer = 32_000;
    twins.step(&rules, 2);
}
