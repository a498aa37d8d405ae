use motes_core::glam::DVec3;
use motes_core::{Body, Contact, Force, Rules};
use proptest::prelude::*;

use crate::dice::{random, seeded};
use crate::world::{World, body};

proptest! {
    #![proptest_config(seeded(1, 24))]

    #[test]
    fn any_masses_part_with_the_restitution_asked_for(restitution in 0.05..1.0, mass in 0.01..100.0, sticky: bool) {
        let mut contact = Contact::new(1000.0, 0.0);
        contact.sticky = sticky;
        let forces = [Force::Contact(contact.with_restitution(restitution))];
        let striker = body([0.0; 3], |body| (body.radius, body.velocity) = (0.5, DVec3::X));
        let mut world = World::<f64, 2>::new([striker, body([1.0, 0.0, 0.0], |body| (body.radius, body.mass) = (0.5, mass))]);
        world.step(&Rules::new(2e-5, &forces), 8000).unwrap();
        let [a, b] = [0, 1].map(|index| world.body(index).velocity.x);
        prop_assert!((b - a - restitution).abs() < 3e-3, "parted at {}", b - a);
        prop_assert!((a + mass * b - 1.0).abs() < 1e-9);
    }
}

#[test]
fn sticky_restitution_follows_its_formula() {
    let expected = (-std::f64::consts::PI * 30.0 / (2000.0f64 - 900.0).sqrt()).exp();
    assert!((Contact::new(1000.0, 30.0).restitution() - expected).abs() < 1e-15);
}

#[test]
fn a_pair_feels_exactly_opposite_forces() {
    let mut random = random(1);
    for _ in 0..100 {
        let mut grain = || {
            body([random(), random(), random()], |body| {
                (body.radius, body.mass, body.velocity.y) = (2.0, 2.0 + random(), random());
            })
        };
        let forces = World::<f32, 3>::new([grain(), grain()])
            .forces(&Rules::new(1.0, &[Force::Contact(Contact::new(50.0, 3.0))]));
        assert!(forces[0] == -forces[1] && forces[0] != DVec3::ZERO);
    }
}

#[test]
fn a_packed_heap_is_stable_up_to_the_longest_step_and_no_further() {
    let (contact, mut random) = (Contact::new(1000.0, 10.0), random(2));
    let mut heap: Vec<Body> = Vec::new();
    for (row, column) in (0..14).flat_map(|row| (0..14).map(move |column| (row, column))) {
        let position = [f64::from(column) + 0.5 * f64::from(row), f64::from(row) * 0.75f64.sqrt(), 0.0];
        let at_edge = [row, column].iter().any(|&index| index % 13 == 0);
        heap.push(body(position, |body| {
            (body.radius, body.fixed, body.velocity.x) =
                (0.51, at_edge, if at_edge { 0.0 } else { 1e-4 * random() })
        }));
    }
    let fastest = |share: f64| {
        let mut world = World::<f64, 2>::new(&heap);
        world.step(&Rules::new(share * contact.longest_step(2), &[Force::Contact(contact)]), 200).unwrap();
        world.bodies.iter().map(|body| body.velocity.length()).fold(0.0, f64::max)
    };
    // The fixed edge pushes twice as hard as a free neighbour, so even a stable heap is still settling.
    assert!(fastest(0.98) < 1e-2 && fastest(1.2) > 1.0, "{} and {}", fastest(0.98), fastest(1.2));
}
